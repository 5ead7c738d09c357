"""Which rank each card of a laid-out suit is. A card whose place is in doubt gets none.

A place is 0 for the ace up to 12 for the king. A witness says, for each card, which place it seems to have
by some sign other than where it lies, or None.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from device.cards import RANKS
from device.errors import BadInput
from device.geometry import Polygon, centre

Witness = Sequence[int | None]

HOW_TO_LAY = "lay one suit face up from ace to king, left to right, in one or more rows"
_NUMBER_CARDS = 10  # court letters differ between languages, so only these fix the order
_FEWEST_ANCHORS = 4
_RELIABLE = 8  # a witness that names this many different numbers understands the deck
_ROW_GAP = 0.6  # in card widths


def place_cards(outlines: Sequence[Polygon], witnesses: Sequence[Witness], firm: Witness) -> dict[int, int]:
    """The index into `outlines` of the card at each place that is certain.

    The `witnesses` may be wrong about a card here and there. Raises BadInput if the `firm` one shows that the
    cards are out of order.
    """
    trials = [(order, witness) for order in _reading_orders(outlines) for witness in witnesses]
    order, witness = max(trials, key=lambda trial: _support(*trial))
    for first, second in pairwise(place for card in order if (place := firm[card]) is not None):
        if fault := _disorder(first, second):
            raise BadInput(f"the cards are not in order: {fault}; {HOW_TO_LAY}").because(
                "lesson-pair", first=RANKS[first], second=RANKS[second]
            )
    anchors = _anchors(order, witness)
    placed = {place: order[at] for at, place in _fill_between(anchors, len(order)).items()}
    jumbled = any(first >= second for first, second in pairwise(anchors.values()))
    astray = any(firm[card] not in (None, place) for place, card in placed.items() if place < _NUMBER_CARDS)
    if jumbled or astray or (not anchors and any(map(reliable, witnesses))):
        raise BadInput(f"the cards are not in order; {HOW_TO_LAY}").because("lesson-order")
    if not placed:
        raise BadInput(
            f"found {len(order)} cards, not {len(RANKS)}, and cannot tell which is which; {HOW_TO_LAY}"
        ).because("lesson-count", found=len(order))
    return placed


def _disorder(first: int, second: int) -> str | None:
    """The fault, in words. Two court letters may be read as one, as the Dutch B and V are."""
    if second == 0 < first:
        return f"the ace lies after the {RANKS[first]}, but must come first"
    if second < first:
        return f"the {RANKS[first]} lies before the {RANKS[second]}"
    if second == first < _NUMBER_CARDS:
        return f"the {RANKS[first]} is there twice"
    return None


def _reading_orders(outlines: Sequence[Polygon]) -> list[list[int]]:
    """In rows as the picture stands first, then as seen from the far side, then in columns."""
    short_edges = np.array([complex(*corners[1]) - complex(*corners[0]) for corners in outlines])
    # Squaring makes a card and its upside-down twin point the same way.
    across = np.exp(0.5j * np.angle(np.sum(short_edges**2)))
    points = np.array([complex(*centre(corners)) for corners in outlines]) / across
    gap = _ROW_GAP * float(np.median(np.abs(short_edges)))
    rows, columns = _in_lines(points.real, points.imag, gap), _in_lines(points.imag, points.real, gap)
    return [rows, rows[::-1], columns, columns[::-1]]


def _in_lines(along: Sequence[float], between: Sequence[float], gap: float) -> list[int]:
    line, lines, last = 0, {}, -math.inf
    for card in sorted(range(len(along)), key=between.__getitem__):
        line += between[card] - last > gap
        lines[card], last = line, between[card]
    return sorted(lines, key=lambda card: (lines[card], along[card]))


def _support(order: Sequence[int], witness: Witness) -> tuple[int, int]:
    return len(_anchors(order, witness)), sum(witness[card] == at for at, card in enumerate(order))


def reliable(witness: Witness) -> bool:
    return len(set(witness) & set(range(_NUMBER_CARDS))) >= _RELIABLE


def _anchors(order: Sequence[int], witness: Witness) -> dict[int, int]:
    """Places by position in the order, for neighbours that count up: one card alone may be misjudged."""
    anchors: dict[int, int] = {}
    for at, (first, second) in enumerate(pairwise(witness[card] for card in order)):
        if first is not None and second == first + 1 < _NUMBER_CARDS:
            anchors |= {at: first, at + 1: first + 1}
    return anchors if len(anchors) >= _FEWEST_ANCHORS else {}


def _fill_between(anchors: dict[int, int], cards: int) -> dict[int, int]:
    """Cards between two anchors are certain only if there are just as many of them as ranks."""
    places = dict(anchors)
    for (start, low), (end, high) in pairwise([(-1, -1), *anchors.items(), (cards, len(RANKS))]):
        if end - start == high - low:
            places |= {start + step: low + step for step in range(1, end - start)}
    return places

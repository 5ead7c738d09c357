"""From sightings to physical cards: which are real, and which belong together."""

import math
from dataclasses import dataclass

import numpy as np

from device.camera.base import Image
from device.vision.read.corners import INSET
from device.vision.read.grouping import BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT, Group, group, median
from device.vision.read.outlines import Outline, round_groups, round_singles
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, grid, on_quad
from device.vision.read.sightings import Sighting, pip_proportion

REAL = 0.5  # the evidence that a card needs
LEGIBLE = 0.42  # a lower template score is no evidence: artwork scores as much
ODD_HEIGHT = 0.45  # logarithm of the ratio to the usual glyph's
LYING_CLEAR = 0.3  # evidence for a card that would explain paper which no other does
OFF_PAPER = 0.14  # and against one that would lie on something else

_STOPS = np.linspace(-0.5, 0.5, 6)
_MARGINS = np.hstack([grid([-0.88, 0.88], _STOPS), grid(_STOPS, [-0.92, 0.92])])
_MIDDLE = 0.5 + 0.5j


def assemble(bgr: Image, sightings: list[Sighting], height: float, size: complex | None) -> list[Outline]:
    """An outline for each card. `height` is the usual glyph's, and `size` the deck's if it is known."""
    groups, singles = group(sightings, size - 2 * INSET * height if size else None)
    fitted = round_groups(bgr, groups)
    usual = _Usual(height, pip_proportion(sightings) * height)
    expected, cards = size or usual_size(fitted), []
    for one, card in zip(groups, fitted, strict=True):
        if expected and not _holds_together(one, card, expected):
            singles += one.members.values()
        elif sum(usual.evidence(index) for index in one.members.values()) > REAL:
            cards.append(card)
    whole = [card for card in cards if card.whole and _is_sure(card)]
    cards = [card for card in cards if not _is_artwork(card, whole)]
    four = not whole or any(len(card.members) > 2 or TOP_RIGHT in card.members for card in whole)
    singles = [one for one in singles if usual.evidence(one) > REAL - LYING_CLEAR]
    singles.sort(key=lambda one: -one.strength)
    for card in round_singles(bgr, singles, size or usual_size(cards), four):
        (index,) = card.members.values()
        if _is_artwork(card, whole) or any(_is_on(index, other, four) for other in cards):
            continue
        evidence = usual.evidence(index)
        if evidence > REAL + OFF_PAPER or evidence + _by_paper(bgr, card, index, cards) > REAL:
            _add(card, index, cards)
    return cards


def _add(card: Outline, index: Sighting, cards: list[Outline]) -> None:
    """Two cards cannot show in one place. Such indices are on one card, however they were read."""
    for row, other in enumerate(cards):
        if set(other.members) == {TOP_LEFT} == set(card.members):
            apart = np.abs(other.corners - card.corners[[2, 3, 0, 1]]).max()
            if apart < 0.6 * index.height:
                cards[row] = Outline({**other.members, BOTTOM_RIGHT: index}, other.corners)
                return
    cards.append(card)


def _by_paper(bgr: Image, card: Outline, index: Sighting, others: list[Outline]) -> float:
    """More evidence: whether there is paper where the rest of this card would be."""
    paper = paper_likeness((on_quad(bgr, card.corners, _MARGINS) / index.paper).T).mean()
    if paper < 0.5:
        return -OFF_PAPER
    alone = not any(_inside(index, other, 0.5) for other in others)
    return LYING_CLEAR if alone and paper > 0.7 and index.score > 0.33 and index.corner > 0.3 else 0.0


def continues(corners: Array, card: Outline) -> bool:
    """Whether a patch is only the far end of a card that is longer than was thought, being nearer."""
    if card.whole or TOP_LEFT not in card.members:
        return False
    places = np.array([card.place(corner) for corner in corners.tolist()])
    flush = np.count_nonzero(np.abs(places.real) < 0.13) == 2
    return bool(flush and 0 < places.imag.min() < 0.4)


def usual_size(cards: list[Outline]) -> complex | None:
    sizes = [card.size for card in cards if card.whole] or [card.size for card in cards]
    return median(sizes) if sizes else None


@dataclass(frozen=True)
class _Usual:
    """The heights of this deck's glyphs and of their pips."""

    glyph: float
    pip: float

    def evidence(self, index: Sighting) -> float:
        """That this is an index. A good glyph, a good pip and a card's corner can make up for each other."""
        glyph = index.score + (0.15 if index.sure else -0.08) if index.score > LEGIBLE else 0.27
        evidence = glyph + 0.6 * min(index.pip_score, 1) + 0.7 * max(index.corner, -0.3) - 0.8
        if abs(math.log(index.height / self.glyph)) > ODD_HEIGHT:
            evidence -= 0.5
        # A half-covered large pip is like a 4, and has another large pip under it.
        pip = index.pip_height / self.pip
        if pip > 1.3 and pip > 1.15 * index.height / self.glyph and index.weight > 0.8:
            evidence -= 0.6
        elif not index.hollow and index.weight > 0.85 and index.score < 0.85:
            evidence -= 0.35
        return evidence


def _holds_together(indices: Group, card: Outline, usual: complex) -> bool:
    """Indices that are askew, or make a card of an odd size, are one card only if its edges show."""
    misfit, members = abs(card.size - usual) / abs(usual), indices.members.values()
    twins = len({one.suits.argmax() for one in members}) == 1 and all(one.sure for one in members)
    return (misfit < 0.2 and indices.twist < 0.17) or (misfit < 0.45 and twins) or card.support > 0.4


def _is_sure(card: Outline) -> bool:
    return any(index.sure for index in card.members.values())


def _inside(index: Sighting, card: Outline, reach: float) -> bool:
    offset = card.place(index.centre) - _MIDDLE
    return max(abs(offset.real), abs(offset.imag)) < reach


def _is_artwork(card: Outline, whole: list[Outline]) -> bool:
    """Whether it is doubtful, and all its indices are well inside another card."""
    indices = card.members.values()
    return not _is_sure(card) and any(all(_inside(one, other, 0.45) for one in indices) for other in whole)


def _is_on(index: Sighting, card: Outline, four: bool) -> bool:
    """Whether an index that joined no group is, all the same, just where this card has one."""
    known = next(iter(card.members.values()))
    alike = index.ranks.argmax() == known.ranks.argmax() and index.suits.argmax() == known.suits.argmax()
    facing = (index.up / known.up).real
    if abs(facing) < 0.7 or (index.sure and not alike):
        return False
    own, other = (card.place(one.centre) - _MIDDLE for one in (known, index))
    if alike and card.whole and _inside(index, card, 0.52):
        return True
    if facing * own.imag * other.imag < 0 or (facing * own.real * other.real < 0 and not four):
        return False
    across, down = abs(own.real) - abs(other.real), abs(own.imag) - abs(other.imag)
    slack = 1.0 if alike else 0.6
    return math.hypot(across * card.size.real, down * card.size.imag) < slack * known.height

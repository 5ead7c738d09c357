"""From indices to physical cards: which are real, which belong together, and what each card is."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from device.camera.base import Image
from device.cards import RANKS, SUITS
from device.vision.read.corners import INSET
from device.vision.read.grouping import TOP_RIGHT, group
from device.vision.read.outlines import Outline, round_groups, round_singles
from device.vision.read.patches import Array
from device.vision.read.sightings import RED, Sighting

NAMED = 0.5  # the least confidence at which a rank is given
_IS_RED = np.array([suit in "HD" for suit in SUITS])


@dataclass(frozen=True)
class Verdict:
    rank: str | None
    suit: str | None
    confidence: float


def assemble(bgr: Image, sightings: list[Sighting], height: float, size: complex | None) -> list[Outline]:
    """An outline for each card. `height` is the usual glyph's, and `size` the deck's if it is known."""
    groups, singles = group(sightings, size - 2 * INSET * height if size else None)
    cards = [card for card in round_groups(bgr, groups) if _is_real(card)]
    whole = [card for card in cards if card.whole and _is_sure(card)]
    cards = [card for card in cards if not _is_artwork(card, whole)]
    four = not whole or any(len(card.members) > 2 or TOP_RIGHT in card.members for card in whole)
    singles = [one for one in singles if not any(_is_on(one, card) for card in cards)]
    for single in round_singles(bgr, singles, size or usual_size(cards), four):
        (index,) = single.members.values()
        if (
            _is_real(single)
            and not _is_artwork(single, whole)
            and not any(_is_on(index, card) for card in cards)
        ):
            cards.append(single)
    return cards


def usual_size(cards: list[Outline]) -> complex | None:
    sizes = [card.size for card in cards if card.whole] or [card.size for card in cards]
    if not sizes:
        return None
    return complex(
        statistics.median(size.real for size in sizes), statistics.median(size.imag for size in sizes)
    )


def _is_on(index: Sighting, card: Outline) -> bool:
    """Whether an index is just where this card has one of its own."""
    known = next(iter(card.members.values()))
    own, other = (card.place(one.centre) - (0.5 + 0.5j) for one in (known, index))
    size = card.size
    off = math.hypot(
        (abs(own.real) - abs(other.real)) * size.real, (abs(own.imag) - abs(other.imag)) * size.imag
    )
    facing = (index.up / known.up).real * math.copysign(1, own.imag * other.imag)
    on_diagonal = own.real * own.imag * other.real * other.imag > 0
    same_rank = index.ranks.argmax() == known.ranks.argmax()
    if same_rank:
        return facing > 0.85 and off < 0.7 * known.height
    return facing > 0.95 and off < 0.5 * known.height and (on_diagonal or card.whole) and not index.sure


def _is_sure(card: Outline) -> bool:
    return any(index.sure for index in card.members.values())


def _is_artwork(card: Outline, whole: list[Outline]) -> bool:
    """Whether it is doubtful, and all its indices are well inside another card."""

    def inside(index: Sighting, other: Outline) -> bool:
        offset = other.place(index.centre) - (0.5 + 0.5j)
        return max(abs(offset.real), abs(offset.imag)) < 0.45

    return not _is_sure(card) and any(
        all(inside(one, other) for one in card.members.values()) for other in whole
    )


def _is_real(card: Outline) -> bool:
    indices = card.members.values()
    evidence = sum(
        max(one.score, 0.25) + 0.4 * min(one.pip_score, 1) + 0.7 * one.corner - 0.65 for one in indices
    )
    return evidence > 0.5


def name_rank(scores: Array, witnesses: int) -> tuple[str | None, float]:
    """The rank and the confidence in it, from its lead over the next best in the witnesses' mean scores."""
    second, best = np.sort(scores)[-2:].tolist()
    lead = (best - max(second, 0)) * witnesses**0.5
    confidence = 1 / (1 + math.exp(-9 * (lead - 0.25)))
    return RANKS[scores.argmax()] if confidence >= NAMED else None, round(confidence, 3)


def judge(card: Outline) -> Verdict:
    indices = list(card.members.values())
    weights = np.array([max(index.score, 0.05) for index in indices])
    ranks = weights @ np.array([index.ranks for index in indices]) / weights.sum()
    rank, confidence = name_rank(ranks, len(indices))
    if rank is None:
        return Verdict(None, None, 0.0)
    red = statistics.fmean(index.redness for index in indices) - RED
    suits = np.mean([index.suits for index in indices], axis=0) + np.where(_IS_RED, 3, -3) * red
    return Verdict(rank, SUITS[suits.argmax()], confidence)

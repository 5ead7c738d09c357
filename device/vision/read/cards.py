"""From indices to physical cards: which are real, which belong together, and what each card is."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from device.camera.base import Image
from device.cards import RANKS, SUITS
from device.vision.read.grouping import TOP_RIGHT, group
from device.vision.read.outlines import INSET, Outline, round_groups, round_singles
from device.vision.read.sightings import RED, Sighting

NAMED = 0.5  # the least confidence at which a rank is given
HEIGHT_SPREAD = 0.4  # logarithm of the ratio to the usual glyph height
_IS_RED = np.array([suit in "HD" for suit in SUITS])


@dataclass(frozen=True)
class Verdict:
    rank: str | None
    suit: str | None
    confidence: float


def assemble(bgr: Image, sightings: list[Sighting], height: float, size: complex | None) -> list[Outline]:
    """An outline for each card. `height` is the usual glyph's, and `size` the deck's if it is known."""
    sightings = [one for one in sightings if one.sure or abs(math.log(one.height / height)) < HEIGHT_SPREAD]
    groups, singles = group(sightings, size - 2 * INSET * height if size else None)
    cards = round_groups(bgr, groups)
    whole = [card for card in cards if card.whole]
    four = not whole or any(len(card.members) > 2 or TOP_RIGHT in card.members for card in whole)
    singles = [one for one in singles if _worth_fitting(one) and not any(_is_on(one, card) for card in cards)]
    for single in round_singles(bgr, singles, size or usual_size(cards), four):
        (index,) = single.members.values()
        if _is_real(single, index, cards) and not any(_is_on(index, card) for card in cards):
            cards.append(single)
    return cards


def usual_size(cards: list[Outline]) -> complex | None:
    sizes = [card.size for card in cards if card.whole] or [card.size for card in cards]
    if not sizes:
        return None
    return complex(
        statistics.median(size.real for size in sizes), statistics.median(size.imag for size in sizes)
    )


def _worth_fitting(index: Sighting) -> bool:
    return index.score > 0.3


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


def _is_real(single: Outline, index: Sighting, cards: list[Outline]) -> bool:
    corner = float(single.support.sum()) / 2
    return index.score + 0.4 * min(index.pip_score, 1) + 0.6 * min(corner, 0.6) > 1.1


def judge(card: Outline) -> Verdict:
    indices = list(card.members.values())
    weights = np.array([max(index.score, 0.05) for index in indices])
    ranks = weights @ np.array([index.ranks for index in indices]) / weights.sum()
    second, best = np.sort(ranks)[-2:].tolist()
    margin = (best - max(second, 0)) * len(indices) ** 0.5
    confidence = 1 / (1 + math.exp(-9 * (margin - 0.25)))
    if confidence < NAMED:
        return Verdict(None, None, 0.0)
    red = statistics.fmean(index.redness for index in indices) - RED
    suits = np.mean([index.suits for index in indices], axis=0) + np.where(_IS_RED, 3, -3) * red
    return Verdict(RANKS[ranks.argmax()], SUITS[suits.argmax()], round(confidence, 3))

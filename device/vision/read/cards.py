"""From sightings to physical cards: which are real, and which belong together."""

import math

from device.camera.base import Image
from device.vision.read.corners import INSET
from device.vision.read.grouping import TOP_RIGHT, Group, group, median
from device.vision.read.outlines import Outline, round_groups, round_singles
from device.vision.read.sightings import Sighting

REAL = 0.5  # the evidence that a card needs
LEGIBLE = 0.42  # a lower template score is no evidence: artwork scores as much
ODD_HEIGHT = 0.45  # logarithm of the ratio to the usual glyph's
_MIDDLE = 0.5 + 0.5j


def assemble(bgr: Image, sightings: list[Sighting], height: float, size: complex | None) -> list[Outline]:
    """An outline for each card. `height` is the usual glyph's, and `size` the deck's if it is known."""
    groups, singles = group(sightings, size - 2 * INSET * height if size else None)
    fitted = round_groups(bgr, groups)
    usual, cards = size or usual_size(fitted), []
    for one, card in zip(groups, fitted, strict=True):
        if usual and not _holds_together(one, card, usual):
            singles += one.members.values()
        elif sum(_evidence(index, height) for index in one.members.values()) > REAL:
            cards.append(card)
    whole = [card for card in cards if card.whole and _is_sure(card)]
    cards = [card for card in cards if not _is_artwork(card, whole)]
    four = not whole or any(len(card.members) > 2 or TOP_RIGHT in card.members for card in whole)
    singles = sorted((one for one in singles if _evidence(one, height) > REAL), key=lambda one: -one.strength)
    for index, card in zip(
        singles, round_singles(bgr, singles, size or usual_size(cards), four), strict=True
    ):
        if not _is_artwork(card, whole) and not any(_is_on(index, other, four) for other in cards):
            cards.append(card)
    return cards


def usual_size(cards: list[Outline]) -> complex | None:
    sizes = [card.size for card in cards if card.whole] or [card.size for card in cards]
    return median(sizes) if sizes else None


def _evidence(index: Sighting, usual_height: float) -> float:
    """A good glyph, a good pip and a card's corner can each make up for another."""
    glyph = index.score + (0.15 if index.sure else -0.08) if index.score > LEGIBLE else 0.27
    odd = abs(math.log(index.height / usual_height)) > ODD_HEIGHT
    return glyph + 0.6 * min(index.pip_score, 1) + 0.7 * max(index.corner, -0.3) - 0.8 - 0.5 * odd


def _holds_together(indices: Group, card: Outline, usual: complex) -> bool:
    """Indices that are askew, or make a card of an odd size, are one card only if its edges show."""
    misfit, members = abs(card.size - usual) / abs(usual), indices.members.values()
    twins = len({one.suits.argmax() for one in members}) == 1 and all(one.sure for one in members)
    return (misfit < 0.2 and indices.twist < 0.17) or (misfit < 0.45 and twins) or card.support > 0.4


def _is_sure(card: Outline) -> bool:
    return any(index.sure for index in card.members.values())


def _is_artwork(card: Outline, whole: list[Outline]) -> bool:
    """Whether it is doubtful, and all its indices are well inside another card."""

    def inside(index: Sighting, other: Outline) -> bool:
        offset = other.place(index.centre) - _MIDDLE
        return max(abs(offset.real), abs(offset.imag)) < 0.45

    indices = card.members.values()
    return not _is_sure(card) and any(all(inside(one, other) for one in indices) for other in whole)


def _is_on(index: Sighting, card: Outline, four: bool) -> bool:
    """Whether an index that joined no group is, all the same, just where this card has one."""
    known = next(iter(card.members.values()))
    alike = index.ranks.argmax() == known.ranks.argmax() and index.suits.argmax() == known.suits.argmax()
    facing = (index.up / known.up).real
    if abs(facing) < 0.85 or (index.sure and not alike):
        return False
    own, other = (card.place(one.centre) - _MIDDLE for one in (known, index))
    if facing * own.imag * other.imag < 0 or (facing * own.real * other.real < 0 and not four):
        return False
    across, down = abs(own.real) - abs(other.real), abs(own.imag) - abs(other.imag)
    slack = 1.2 if alike and card.whole else 0.6
    return math.hypot(across * card.size.real, down * card.size.imag) < slack * known.height

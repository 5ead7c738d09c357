"""From sightings to physical cards: which are real, and which belong together."""

import math

import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.vision.read.index.corners import inset
from device.vision.read.index.sightings import SURE, Sighting, pip_proportion
from device.vision.read.outline.evidence import IN_A_FAN, REAL, Weigher, may_top_a_pile
from device.vision.read.outline.fitting import MIDDLE, Outline, round_groups, round_singles
from device.vision.read.outline.grouping import TOP_LEFT, TOP_RIGHT, Group, group, median_size
from device.vision.read.patches import Array

FLUSH = 0.13  # of a card
NEAR_END = 0.4
ASTRAY = 0.05  # how far an outline from one index may be out
SAME_OUTLINE = 0.08
MISFIT, TWINS_MISFIT = 0.2, 0.5  # as a share of the deck's size; twins are sure, and of one suit
SQUARE = 0.17  # a group's twist
EDGES_SHOW = 0.4  # edge support
IN_LINE = 0.7  # cosine of the angle between two indices of a card
SLACK = 0.6  # glyph heights from where an index should be
TURNED_ROUND = {"6": "9", "9": "6", "8": "8"}


def assemble(bgr: Image, sightings: list[Sighting], height: float, size: complex | None) -> list[Outline]:
    """An outline for each card. `height` is the usual glyph's, and `size` the deck's if it is known."""
    weigher = Weigher(height, pip_proportion(sightings) * height)
    cards, singles = _with_several_indices(bgr, sightings, weigher, size)
    whole = [card for card in cards if card.whole and _is_sure(card)]
    four = not whole or any(len(card.members) > 2 or TOP_RIGHT in card.members for card in whole)
    singles = singles if four else [one.on_the_left() for one in singles]
    singles = [one for one in singles if weigher.weigh(one) > REAL - IN_A_FAN]
    singles.sort(key=lambda one: -one.strength)
    for card in round_singles(bgr, singles, size or usual_size(cards)):
        (index,) = card.members.values()
        explained = _is_artwork(card, whole) or any(_is_on(index, card, other, four) for other in cards)
        if explained or not weigher.is_real(bgr, index, card, cards):
            continue
        if other := next((other for other in cards if _are_ends_of_one_card(card, other)), None):
            cards.remove(other)  # the indices disagree, so the verdict on both will be that it is unread
            card = Outline(other.members | {(min(other.members) + 2) % 4: index}, other.corners)
        cards.append(card)
    return _vouched_for(cards)


def _are_ends_of_one_card(first: Outline, second: Outline) -> bool:
    near = SAME_OUTLINE * first.size.real
    if len(second.members) > 1 or abs(first.middle - second.middle) > near:
        return False
    return bool(np.abs(first.corners - np.roll(second.corners, 2)).max() < near)


def _vouched_for(cards: list[Outline]) -> list[Outline]:
    """A pile has a card on top, which shows plainly. Text and patterned cloth give only doubtful ones."""
    kept = [card for card in cards if may_top_a_pile(card)]
    doubtful = [card for card in cards if not may_top_a_pile(card)]
    for card in kept:  # which grows
        kept += [other for other in doubtful if other.overlaps(card)]
        doubtful = [other for other in doubtful if not other.overlaps(card)]
    return kept


def _with_several_indices(
    bgr: Image, sightings: list[Sighting], weigher: Weigher, size: complex | None
) -> tuple[list[Outline], list[Sighting]]:
    """Those cards, and the sightings left over."""
    groups, singles = group(sightings, size - 2 * inset(weigher.glyph, size.imag) if size else None)
    fitted = round_groups(bgr, groups)
    expected, cards = size or usual_size(fitted), []
    for one, card in zip(groups, fitted, strict=True):
        if expected and not _holds_together(one, card, expected):
            singles += one.members.values()
        elif sum(map(weigher.weigh, one.members.values())) > REAL:
            cards.append(card)
    return cards, singles


def continues(corners: Array, card: Outline) -> bool:
    """Whether a patch is only more of a card that is larger than was thought, being nearer or tilted."""
    if card.whole or TOP_LEFT not in card.members:
        return False
    places = np.array([card.place(corner) for corner in corners.tolist()])
    flush = np.count_nonzero(np.abs(places.real) < FLUSH) == 2
    return bool(flush and 0 < places.imag.min() < NEAR_END)


def usual_size(cards: list[Outline]) -> complex | None:
    sizes = [card.size for card in cards if card.whole] or [card.size for card in cards]
    return median_size(sizes) if sizes else None


def _holds_together(indices: Group, card: Outline, usual: complex) -> bool:
    """Indices that are askew, or make a card of an odd size, are one card only if its edges show."""
    misfit, members = abs(card.size - usual) / abs(usual), indices.members.values()
    if (misfit < MISFIT and indices.twist < SQUARE) or card.support > EDGES_SHOW:
        return True
    twins = len({one.suits.argmax() for one in members}) == 1 and all(one.sure for one in members)
    return twins and misfit < TWINS_MISFIT


def _is_sure(card: Outline) -> bool:
    return any(index.sure for index in card.members.values())


def _is_artwork(card: Outline, whole: list[Outline]) -> bool:
    """Whether it is doubtful, and all its indices are well inside another card."""
    indices = card.members.values()
    return not _is_sure(card) and any(
        all(other.holds(one.centre, margin=0.05) for one in indices) for other in whole
    )


def _is_on(index: Sighting, its_own: Outline, card: Outline, four: bool) -> bool:
    """Whether an index that joined no group is, all the same, just where this card has one."""
    known = next(iter(card.members.values()))
    same_rank = index.ranks.argmax() == known.ranks.argmax()
    alike = same_rank and index.suits.argmax() == known.suits.argmax()
    facing = (index.up / known.up).real
    lone = len(card.members) == 1  # so its size is a guess, and its suit may be misread
    margin = -ASTRAY if lone else 0
    on_each_other = card.holds(index.centre, margin) and its_own.holds(known.centre, margin)
    if facing < -IN_LINE and on_each_other and (alike or (lone and same_rank)):
        return True  # of two cards, one would cover the other's index
    own, other = (card.place(one.centre) - MIDDLE for one in (known, index))
    across, down = abs(own.real) - abs(other.real), abs(own.imag) - abs(other.imag)
    in_a_corner = math.hypot(across * card.size.real, down * card.size.imag) < SLACK * known.height
    opposite = own.real * other.real < 0
    if in_a_corner and own.imag * other.imag < 0 and _is_turned_round(index, known, opposite):
        return True
    if abs(facing) < IN_LINE or (index.sure and not same_rank):  # its pip may be an upper card's
        return False
    taken = (card.place(one.centre) - MIDDLE for one in card.members.values())
    if any(place.real * other.real > 0 and place.imag * other.imag > 0 for place in taken):
        return False  # a corner has one index, so this is the next card of a tight hand
    if alike and card.whole and card.holds(index.centre, margin=-0.02):
        return True
    if facing * own.imag * other.imag < 0 or (facing * own.real * other.real < 0 and not four):
        return False
    return in_a_corner


def _is_turned_round(index: Sighting, known: Sighting, opposite: bool) -> bool:
    """A glyph may be read from the wrong end, which makes a 9 of a 6.

    That happens if its pip is covered, or, in the `opposite` corner, if a lower card's pip shows above it.
    """
    rank, known_rank = (RANKS[one.ranks.argmax()] for one in (index, known))
    return rank == TURNED_ROUND.get(known_rank) and (index.pip_score < SURE or (opposite and rank != "8"))

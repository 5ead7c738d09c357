"""Decides which indices are printed on one card.

Two indices of a card agree in rank and colour, and lie at corners of a card-shaped rectangle, upright along
its top and upside down along its bottom. Where equal cards offer several pairings, the one nearest to the
deck's size and shape wins.
"""

import cmath
import math
from itertools import islice
from statistics import median
from typing import NamedTuple

import numpy as np

from device.vision.read.index.sightings import RED, Sighting

TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT = range(4)

# The rectangle on the glyphs' centres.
USUAL_ASPECT = 0.62
WIDEST_USUAL = 0.72
NARROWED = 0.74  # the most that a tilted camera takes from that
ASPECTS = (0.22, 1.45)  # wide, since a tilted camera skews it
LENGTHS = (1.4, 11.5)  # in glyph heights: from giant indices to the smallest
DIAGONAL = 1.3  # times the length, at most

MOST_TWIST = 0.8  # radians
SIDE_TWIST = 0.25
DIAGONAL_MISFIT = 0.35  # logarithm of the ratio to the deck's size
SIDE_MISFIT = 0.24
WRONG_HAND, OWN_HAND = 0.15, 0.05
RANK_SLACK = 0.3
PLAUSIBLE = 0.25
CLEAR_CORNER = 0.55
MOST_PARTNERS = 16  # four equal cards with four indices each
HEIGHT_MISFIT = 0.7  # logarithm of the ratio of two glyphs
CORNER_MISFIT = 0.3  # of the rectangle's height

# The cost of a grouping. A misfit to the deck's size counts in full, and so do pips that differ.
SHAPE_COST = 0.5  # where that size is not known
HAND_GAIN = 0.3
SURE_GAIN = 0.1
SCORE_GAIN, GOOD_ENOUGH = 0.5, 0.7


class Group(NamedTuple):
    """The indices of one card, by corner, and the rectangle on their centres."""

    members: dict[int, Sighting]
    origin: complex  # its top left corner
    right: complex  # unit vector
    span: complex  # its width + i * its height

    @property
    def twist(self) -> float:
        """The sine of the largest angle by which an index is out of square."""
        return max(abs((member.up / self.right).real) for member in self.members.values())

    @property
    def four_index(self) -> bool:
        return TOP_RIGHT in self.members or BOTTOM_LEFT in self.members

    @property
    def proves_four_index(self) -> bool:
        """Two indices might be those of two like cards."""
        return len(self.members) > 2

    @property
    def aspect(self) -> float:
        return abs(self.spot(TOP_RIGHT) - self.spot(TOP_LEFT)) / self.span.imag

    def spot(self, corner: int) -> complex:
        """Where the index of a corner is, or would be."""
        if corner in self.members:
            return self.members[corner].centre
        return self.origin + self.right * (0, self.span.real, self.span, 1j * self.span.imag)[corner]


def median_size(sizes: list[complex]) -> complex:
    return complex(median(size.real for size in sizes), median(size.imag for size in sizes))


def agree(first: Sighting, second: Sighting) -> bool:
    if abs(math.log(first.height / second.height)) > HEIGHT_MISFIT:
        return False
    if (first.redness > RED) != (second.redness > RED) and abs(first.redness - second.redness) > RED:
        return False
    rank = (first.ranks + second.ranks).argmax()
    return all(one.ranks[rank] >= one.score - RANK_SLACK for one in (first, second))


def group(sightings: list[Sighting], span: complex | None) -> tuple[list[Group], list[Sighting]]:
    """Cards with two or more indices, and the indices left over. `span` is the deck's, if it is known."""
    likely = [
        sighting for sighting in sightings if sighting.score >= PLAUSIBLE or sighting.corner > CLEAR_CORNER
    ]
    pairs = [(one, other) for row, one in enumerate(likely) for other in _partners(one, likely[row + 1 :])]
    partners: dict[Sighting, list[Sighting]] = {sighting: [] for sighting in likely}
    for first, second in pairs:
        partners[first].append(second)
        partners[second].append(first)
    taken: set[Sighting] = set()
    across = [_filled(one, partners[a]) for a, b in pairs if (one := _across(a, b, span))]
    groups = _choose(_wide_enough(across, span), span, taken)
    if not groups or any(one.four_index for one in groups):
        span = median_size([one.span for one in groups]) if groups else span
        sides = [one for a, b in pairs if a not in taken and (one := _along(a, b, span))]
        groups += _choose([one for one in sides if groups or not _may_be_a_row(one)], span, taken)
    return groups, [sighting for sighting in sightings if sighting not in taken]


def _partners(index: Sighting, others: list[Sighting]) -> list[Sighting]:
    """The nearest that could be on one card with it."""
    in_line = [other for other in others if _in_line(index, other)]
    in_line.sort(key=lambda other: abs(other.centre - index.centre))
    return list(islice((other for other in in_line if agree(index, other)), MOST_PARTNERS))


def _wide_enough(options: list[Group], span: complex | None) -> list[Group]:
    """The left indices of equal, stepped, four-index cards make a rectangle too, but a narrow one."""
    aspects = [one.aspect for one in options if one.proves_four_index]
    if not aspects:
        return options
    usual = span.real / span.imag if span else max(USUAL_ASPECT, *aspects)
    return [one for one in options if one.aspect > NARROWED * min(usual, WIDEST_USUAL)]


def _handed(index: Sighting, corner: int) -> float:
    """Positive if the card's side shows where an index in this corner has it."""
    return index.leftness if corner in (TOP_LEFT, BOTTOM_RIGHT) else -index.leftness


def _may_be_a_row(side: Group) -> bool:
    """Equal cards in a row show two upright indices in any deck, but the second has no side on its right."""
    return TOP_RIGHT in side.members and _handed(side.members[TOP_RIGHT], TOP_RIGHT) < OWN_HAND


def _in_line(first: Sighting, second: Sighting) -> bool:
    near = abs(first.centre - second.centre) < DIAGONAL * LENGTHS[1] * first.height
    return near and abs(cmath.phase((first.up / second.up) ** 2)) < 2 * MOST_TWIST


def _shared_frame(first: Sighting, second: Sighting) -> tuple[complex, complex, bool]:
    """The mean direction to the right, where the second lies in that frame, and whether it is inverted."""
    inverted = (first.up / second.up).real < 0
    right = 1j * (first.up - second.up if inverted else first.up + second.up)
    right /= abs(right)
    return right, (second.centre - first.centre) / right, inverted


def _across(first: Sighting, second: Sighting, span: complex | None) -> Group | None:
    """A card with these two at opposite corners."""
    right, offset, inverted = _shared_frame(first, second)
    width, length = abs(offset.real), offset.imag
    if not inverted or not LENGTHS[0] < 2 * length / (first.height + second.height) < LENGTHS[1]:
        return None
    if not ASPECTS[0] < width / length < ASPECTS[1]:
        return None
    if span and abs(math.log(abs(offset) / abs(span))) > DIAGONAL_MISFIT:
        return None
    if offset.real > 0:
        return Group({TOP_LEFT: first, BOTTOM_RIGHT: second}, first.centre, right, offset)
    origin = first.centre - width * right
    return Group({TOP_RIGHT: first, BOTTOM_LEFT: second}, origin, right, complex(width, length))


def _along(first: Sighting, second: Sighting, span: complex | None) -> Group | None:
    """A four-index card with these two at the ends of one side."""
    right, offset, inverted = _shared_frame(first, second)
    if inverted and first.left_corner_lead < second.left_corner_lead:
        first, second, right = second, first, -right
    elif not inverted and offset.real < 0:
        first, second, offset = second, first, -offset
    twist = abs(cmath.phase(offset / 1j if inverted else offset))
    own = complex(USUAL_ASPECT, 1) * abs(offset) / (1 if inverted else USUAL_ASPECT)
    if twist > SIDE_TWIST or not LENGTHS[0] < own.imag / first.height < LENGTHS[1]:
        return None
    if span:
        own = span * abs(offset) / (span.imag if inverted else span.real)
        if abs(math.log(abs(own / span))) > SIDE_MISFIT:
            return None
    right *= (offset / 1j if inverted else offset) / abs(offset)
    return Group({TOP_LEFT: first, BOTTOM_LEFT if inverted else TOP_RIGHT: second}, first.centre, right, own)


def _filled(pair: Group, others: list[Sighting]) -> Group:
    """With whichever of the others lie at its empty corners."""
    members = dict(pair.members)
    for corner in set(range(4)) - set(members):
        up = pair.right * (-1j if corner in (TOP_LEFT, TOP_RIGHT) else 1j)
        facing = [one for one in others if (one.up / up).real > 0 and _handed(one, corner) > -WRONG_HAND]
        nearest = min(facing, key=lambda other: abs(other.centre - pair.spot(corner)), default=None)
        if nearest and abs(nearest.centre - pair.spot(corner)) < CORNER_MISFIT * pair.span.imag:
            members[corner] = nearest
    return Group(members, pair.origin, pair.right, pair.span)


def _rightly_handed(option: Group, span: complex | None) -> bool:
    """The left indices of two equal, four-index cards in a row are not the left and right of one.

    A court card's frame may pass for its side, so less is asked the nearer it is to the deck's size.
    """
    least = 2 * (_misfit(option, span) - WRONG_HAND) if span else -WRONG_HAND
    return all(_handed(index, corner) > least for corner, index in option.members.items())


def _misfit(option: Group, span: complex) -> float:
    return abs(option.span - span) / abs(span)


def _choose(options: list[Group], span: complex | None, taken: set[Sighting]) -> list[Group]:
    """The cheapest that share no index with each other or with `taken`, to which theirs are added."""
    chosen = []
    deck_has_four = any(one.proves_four_index for one in options)
    options = [one for one in options if not (deck_has_four or one.four_index) or _rightly_handed(one, span)]
    for option in sorted(options, key=lambda one: _cost(one, span)) if len(options) > 1 else options:
        indices = set(option.members.values())
        if taken.isdisjoint(indices) and len(indices) == len(option.members):
            chosen.append(option)
            taken |= indices
    return chosen


def _cost(option: Group, span: complex | None) -> float:
    if span:
        misfit = _misfit(option, span)
    else:
        misfit = SHAPE_COST * abs(math.log(option.span.real / option.span.imag / USUAL_ASPECT))
    indices = option.members.values()
    discord = sum(one.pip_score for one in indices) - np.max(sum(one.suits for one in indices))
    handed = sum(_handed(index, corner) for corner, index in option.members.items())
    second_best = sorted(one.score for one in indices)[-2]
    return (
        misfit
        + (discord - HAND_GAIN * handed) / len(indices)
        - SURE_GAIN * sum(one.sure for one in indices)
        - SCORE_GAIN * min(second_best, GOOD_ENOUGH)
    )

"""Decides which indices are printed on one card.

Two indices of a card agree in rank and colour, and lie at corners of a card-shaped rectangle, upright along
its top and upside down along its bottom. Where equal cards offer several pairings, the one nearest to the
deck's size and shape wins.
"""

import cmath
import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from device.vision.read.sightings import RED, Sighting

TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT = range(4)

# The rectangle on the glyphs' centres.
USUAL_ASPECT = 0.62
ASPECTS = (0.22, 1.25)  # wide, since a tilted camera skews it
LENGTHS = (2.3, 11.5)  # in glyph heights: from jumbo indices to the smallest

MOST_TWIST = 0.55  # radians
SIDE_TWIST = 0.25
DIAGONAL_MISFIT = 0.35  # logarithm of the ratio to the deck's size
SIDE_MISFIT = 0.14
RANK_SLACK = 0.3
PLAUSIBLE = 0.25


@dataclass(frozen=True)
class Group:
    """The indices of one card, by corner, and the rectangle on their centres."""

    members: dict[int, Sighting]
    origin: complex  # its top left corner
    right: complex  # unit vector
    span: complex  # its width + i * its height

    def spot(self, corner: int) -> complex:
        return self.origin + self.right * (0, self.span.real, self.span, 1j * self.span.imag)[corner]


def agree(first: Sighting, second: Sighting) -> bool:
    if abs(math.log(first.height / second.height)) > 0.4:
        return False
    if (first.redness > RED) != (second.redness > RED) and abs(first.redness - second.redness) > RED:
        return False
    together = float(np.max(first.ranks + second.ranks))
    return together >= max(first.score + second.score - RANK_SLACK, 0.85)


def group(sightings: list[Sighting], span: complex | None) -> tuple[list[Group], list[Sighting]]:
    """Cards with two or more indices, and the indices left over. `span` is the deck's, if it is known."""
    likely = [sighting for sighting in sightings if sighting.score >= PLAUSIBLE]
    pairs = [(a, b) for a, b in combinations(likely, 2) if _in_line(a, b) and agree(a, b)]
    partners: dict[Sighting, list[Sighting]] = {sighting: [] for sighting in likely}
    for first, second in pairs:
        partners[first].append(second)
        partners[second].append(first)
    taken: set[Sighting] = set()
    across = [_filled(one, partners[a]) for a, b in pairs if (one := _across(a, b, span))]
    groups = _choose(across, span, taken)
    if not groups or any(len(one.members) > 2 or TOP_RIGHT in one.members for one in groups):
        if groups:
            spans = np.array([one.span for one in groups])
            span = complex(np.median(spans.real), np.median(spans.imag))
        groups += _choose([one for a, b in pairs if (one := _along(a, b, span))], span, taken)
    return groups, [sighting for sighting in sightings if sighting not in taken]


def _in_line(first: Sighting, second: Sighting) -> bool:
    near = abs(first.centre - second.centre) < 1.3 * LENGTHS[1] * first.height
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
    """A four-index card with these two at the ends of one side. A long side is taken to be the left."""
    right, offset, inverted = _shared_frame(first, second)
    if not inverted and offset.real < 0:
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
        facing = [other for other in others if (other.up / up).real > 0]
        nearest = min(facing, key=lambda other: abs(other.centre - pair.spot(corner)), default=None)
        if nearest and abs(nearest.centre - pair.spot(corner)) < 0.2 * pair.span.imag:
            members[corner] = nearest
    return Group(members, pair.origin, pair.right, pair.span)


def _choose(options: list[Group], span: complex | None, taken: set[Sighting]) -> list[Group]:
    def cost(option: Group) -> float:
        if span:
            misfit = abs(option.span - span) / abs(span)
        else:
            misfit = abs(math.log(option.span.real / option.span.imag / USUAL_ASPECT)) / 2
            misfit += 0.3 * math.log(abs(option.span))  # of two rectangles alike in shape, the inner one
        members = option.members.values()
        twist = max(abs((member.up / option.right).real) for member in members)
        return misfit + 0.3 * twist - 0.04 * sum(min(member.score, 0.8) for member in members)

    chosen = []
    for option in sorted(options, key=cost):
        if taken.isdisjoint(option.members.values()) and len(set(option.members.values())) == len(
            option.members
        ):
            chosen.append(option)
            taken.update(option.members.values())
    return chosen

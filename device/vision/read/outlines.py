"""Fits a card's outline round its indices, from the card's edges where they show and the deck's size."""

from dataclasses import dataclass

import numpy as np

from device.camera.base import Image
from device.vision.read.edges import Edges, crossings, find_edges
from device.vision.read.grouping import BOTTOM_LEFT, TOP_LEFT, TOP_RIGHT, Group
from device.vision.read.patches import Array
from device.vision.read.sightings import Sighting

INSET = 0.62 + 0.88j  # from a card's corner to the middle of its glyph, in glyph heights
CARD_ASPECT = 0.69  # between bridge and poker cards
CARD_LENGTHS = 4.0 * 1.13 ** np.arange(9)  # in glyph heights
USUAL_LENGTH = 7.5
SEEN = 0.3  # edge support
LEFT_BIAS = 0.1  # cards are fanned to show their left sides

_UNIT = np.array([0, 1, 1 + 1j, 1j])


@dataclass(frozen=True)
class Outline:
    members: dict[int, Sighting]  # by corner
    corners: Array  # clockwise from the top left
    support: Array  # for the top, right, bottom and left edges

    @property
    def size(self) -> complex:
        """Width + i * height."""
        top, right, bottom, left = np.abs(self.corners[[1, 2, 3, 0]] - self.corners).tolist()
        return complex(top + bottom, left + right) / 2

    @property
    def whole(self) -> bool:
        """Whether its indices alone fix its size."""
        return any(corner + 2 in self.members for corner in self.members)

    def place(self, point: complex) -> complex:
        """Where a point is on the card, from 0 at the top left to 1 + i at the bottom right."""
        a, b, c, d = self.corners.tolist()
        across, down, offset = (b - a + c - d) / 2, (d - a + c - b) / 2, point - (a + b + c + d) / 4
        area = (across.conjugate() * down).imag or 1.0
        return (
            complex((offset.conjugate() * down).imag, (across.conjugate() * offset).imag) / area + 0.5 + 0.5j
        )


def rectangle(origin: complex, right: complex, size: complex) -> Array:
    return origin + right * (_UNIT.real * size.real + 1j * _UNIT.imag * size.imag)


def _sides(bgr: Image, quads: Array, indices: list[Sighting], reach: float) -> Edges:
    """The four edges near each quadrilateral, short of its rounded corners."""
    ways = quads[:, [1, 2, 3, 0]] - quads
    heights = np.repeat([index.height for index in indices], 4)
    paper = np.repeat([index.paper for index in indices], 4, axis=0)
    return find_edges(
        bgr, (quads + 0.08 * ways).ravel(), (quads + 0.92 * ways).ravel(), reach * heights, paper
    )


def round_groups(bgr: Image, groups: list[Group]) -> list[Outline]:
    if not groups:
        return []
    options = [option for one in groups for option in _both_ways(one)]
    leaders = [next(iter(one.members.values())) for one in options]
    guesses = np.array([_guess(one) for one in options])
    edges = _sides(bgr, guesses, leaders, reach=0.9)
    support = edges.support.reshape(-1, 4)
    # Only a side with an index at one end is known to be uncovered.
    known = np.array([[k in one.members or (k + 1) % 4 in one.members for k in range(4)] for one in options])
    seen = known & (support > SEEN)
    starts = np.where(seen, edges.starts.reshape(-1, 4), guesses)
    ends = np.where(seen, edges.ends.reshape(-1, 4), guesses[:, [1, 2, 3, 0]])
    best: dict[frozenset[Sighting], tuple[float, Outline]] = {}
    for one, corners, sides in zip(options, crossings(starts, ends), support, strict=True):
        key, merit = frozenset(one.members.values()), float(sides.sum())
        if key not in best or merit > best[key][0]:
            best[key] = merit, Outline(one.members, corners, sides)
    return [outline for _, outline in best.values()]


def _both_ways(one: Group) -> list[Group]:
    """Two indices on a long side do not say on which side of them the card lies."""
    if set(one.members) != {TOP_LEFT, BOTTOM_LEFT}:
        return [one]
    turned = {TOP_LEFT: one.members[BOTTOM_LEFT], BOTTOM_LEFT: one.members[TOP_LEFT]}
    return [one, Group(turned, one.spot(BOTTOM_LEFT), -one.right, one.span)]


def _guess(one: Group) -> Array:
    inset = INSET * sum(member.height for member in one.members.values()) / len(one.members)
    return rectangle(one.origin - one.right * inset, one.right, one.span + 2 * inset)


def round_singles(bgr: Image, indices: list[Sighting], size: complex | None, four: bool) -> list[Outline]:
    """Outlines of cards that show one index. It may be a right-hand one only in a deck with `four`."""
    if not indices:
        return []
    outlines = _at_corner(bgr, indices, size, TOP_LEFT)
    if four:
        others = _at_corner(bgr, indices, size, TOP_RIGHT)
        outlines = [
            other if other.support.sum() > one.support.sum() + LEFT_BIAS else one
            for one, other in zip(outlines, others, strict=True)
        ]
    return outlines


def _at_corner(bgr: Image, indices: list[Sighting], size: complex | None, corner: int) -> list[Outline]:
    hand = 1 if corner == TOP_LEFT else -1
    heights = np.array([index.height for index in indices])
    down = -np.array([index.up for index in indices])
    inward = -1j * hand * down
    tips = np.array([index.centre for index in indices]) - heights * (INSET.real * inward + INSET.imag * down)
    top = (tips + 0.3 * heights * inward, tips + 1.6 * heights * inward)[::hand]
    side = (tips + 3.6 * heights * down, tips + 0.3 * heights * down)[::hand]
    paper = np.array([index.paper for index in indices] * 2)
    starts, ends = (np.concatenate(pair) for pair in zip(top, side, strict=True))
    edges = find_edges(bgr, starts, ends, np.tile(0.5 * heights, 2), paper)
    seen = edges.support > SEEN
    top_start, side_start = np.where(seen, edges.starts, starts).reshape(2, -1)
    top_end, side_end = np.where(seen, edges.ends, ends).reshape(2, -1)
    down = hand * (side_start - side_end) / np.abs(side_start - side_end)
    tips = side_start + down * (((top_start + top_end) / 2 - side_start) / down).real
    outlines = []
    for index, tip, way, (above, aside) in zip(
        indices, tips, down, edges.support.reshape(2, -1).T, strict=True
    ):
        own = size or _size_by_edges(bgr, index, tip, -1j * way, corner)
        support = np.array([above, 0, 0, aside] if corner == TOP_LEFT else [above, aside, 0, 0])
        outlines.append(Outline({corner: index}, _from_corner(tip, -1j * way, own, corner), support))
    return outlines


def _from_corner(tip: complex, right: complex, size: complex, corner: int) -> Array:
    return rectangle(tip if corner == TOP_LEFT else tip - right * size.real, right, size)


def _size_by_edges(bgr: Image, index: Sighting, tip: complex, right: complex, corner: int) -> complex:
    sizes = CARD_LENGTHS * index.height * complex(CARD_ASPECT, 1)
    guesses = np.array([_from_corner(tip, right, size, corner) for size in sizes])
    support = _sides(bgr, guesses, [index] * len(sizes), reach=0.6).support.reshape(-1, 4)
    far = support[:, 2] + support[:, 1 if corner == TOP_LEFT else 3]
    return complex(sizes[np.argmax(far - 0.6 * np.abs(np.log(CARD_LENGTHS / USUAL_LENGTH)))])

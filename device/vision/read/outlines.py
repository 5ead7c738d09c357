"""Fits a card's outline round its indices, from the card's edges where they show and the deck's size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from device.camera.base import Image
from device.vision.read.corners import INSET, LEFT, Corner
from device.vision.read.edges import SEEN, Edges, crossings, find_edges
from device.vision.read.grouping import BOTTOM_RIGHT, CLEAR_CORNER, TOP_LEFT, TOP_RIGHT, Group
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, from_complex, grid, sample
from device.vision.read.sightings import Sighting

CARD_ASPECT = 0.69  # between bridge and poker cards
CARD_LENGTHS = 4.0 * 1.13 ** np.arange(9)  # in glyph heights
USUAL_LENGTH = 7.5
LEFT_BIAS = 0.1  # cards are fanned to show their left sides

MIDDLE = 0.5 + 0.5j  # of a card, as `Outline.place` has it

_PAST_ENDS = grid([0.4], CARD_LENGTHS + 0.6)
_UNIT = np.array([0, 1, 1 + 1j, 1j])


@dataclass(frozen=True)
class Outline:
    members: dict[int, Sighting]  # by corner
    corners: Array  # clockwise from the top left
    support: float = 0.0  # for its edges, where they were looked for all round

    @cached_property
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
        return complex((offset.conjugate() * down).imag, (across.conjugate() * offset).imag) / area + MIDDLE

    def holds(self, point: complex, margin: float = 0.0) -> bool:
        """Whether a point is on the card, by at least this share of its width and height."""
        offset = self.place(point) - MIDDLE
        return max(abs(offset.real), abs(offset.imag)) < 0.5 - margin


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
    guesses = np.array([_guess(one) for one in groups])
    edges = _sides(bgr, guesses, [next(iter(one.members.values())) for one in groups], reach=0.9)
    # Only a side with an index at one end is known to be uncovered.
    known = np.array([[k in one.members or (k + 1) % 4 in one.members for k in range(4)] for one in groups])
    support = edges.support.reshape(-1, 4)
    seen = known & (support > SEEN)
    starts = np.where(seen, edges.starts.reshape(-1, 4), guesses)
    ends = np.where(seen, edges.ends.reshape(-1, 4), guesses[:, [1, 2, 3, 0]])
    return list(
        map(Outline, (one.members for one in groups), crossings(starts, ends), support.mean(axis=1).tolist())
    )


def _guess(one: Group) -> Array:
    """A margin round the indices, skewed as far as the card's corners are seen to be."""
    inset = INSET * sum(member.height for member in one.members.values()) / len(one.members)
    spots = [one.spot(corner) for corner in range(4)]
    if len(one.members) == 2 and {TOP_LEFT, BOTTOM_RIGHT} == set(one.members):
        first, second = (one.members[corner].corners[0] for corner in (TOP_LEFT, BOTTOM_RIGHT))
        across, down = first.inward - second.inward, first.down - second.down
        skew = (across / down / 1j).imag / abs(across / down)
        if min(first.support, second.support) > CLEAR_CORNER and 0.12 < abs(skew) < 0.6:
            share = ((spots[2] - spots[0]) / down).imag / (across / down).imag
            spots[1], spots[3] = spots[0] + share * across, spots[2] - share * across
    return np.array(spots) + rectangle(-one.right * inset, one.right, 2 * inset)


def round_singles(bgr: Image, indices: list[Sighting], size: complex | None, four: bool) -> list[Outline]:
    """Outlines of cards that show one index. It may be a right-hand one only in a deck with `four`."""
    outlines = []
    for index in indices:
        left, right = index.corners
        corner = right if four and right.support > left.support + LEFT_BIAS else left
        quad = _from_corner(corner, size or _size_by_edges(bgr, index, corner))
        outlines.append(Outline({TOP_LEFT if corner is left else TOP_RIGHT: index}, quad))
    return outlines


def _from_corner(corner: Corner, size: complex) -> Array:
    right = -1j * corner.down
    return rectangle(corner.tip if corner.hand == LEFT else corner.tip - right * size.real, right, size)


def _size_by_edges(bgr: Image, index: Sighting, corner: Corner) -> complex:
    sizes = CARD_LENGTHS * index.height * complex(CARD_ASPECT, 1)
    guesses = np.array([_from_corner(corner, size) for size in sizes])
    support = _sides(bgr, guesses, [index] * len(sizes), reach=0.6).support.reshape(-1, 4)
    far = support[:, 2] + support[:, 1 if corner.hand == LEFT else 3]
    # A line of print across the card is no end of it if the margin runs on beyond.
    margin = from_complex(np.array([[corner.inward * index.height, corner.down * index.height, corner.tip]]))
    far -= 0.5 * paper_likeness((sample(bgr, margin, _PAST_ENDS)[0] / index.paper).T)
    return complex(sizes[np.argmax(far - 0.6 * np.abs(np.log(CARD_LENGTHS / USUAL_LENGTH)))])

"""Fits a card's outline round its indices, from the card's edges where they show and the deck's size."""

import cmath
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.vision.read.edges import PLAIN_EDGE, SEEN, Edges, crossings, find_edges, sides_of
from device.vision.read.index.corners import GIANT_LENGTH, LEFT, MARGIN, Corner, inset
from device.vision.read.index.sightings import Sighting
from device.vision.read.outline.grouping import BOTTOM_RIGHT, CLEAR_CORNER, TOP_LEFT, TOP_RIGHT, Group
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, from_complex, grid, sample

CARD_ASPECTS = np.array([[0.69], [0.85], [1.05]])  # between bridge and poker cards, and as a tilt widens them
CARD_LENGTHS = 4.0 * 1.13 ** np.arange(-5, 9)  # in glyph heights
USUAL_LENGTH = 7.5
ASPECT_OVER_GLYPH = 1.2  # the most by which a card is squatter than its glyph
WIDE_GLYPHS = ("A", "10", "Q", "K")  # which are as squat as the card
FARTHEST_EDGE = 0.225  # card widths; a wider search takes the rim of a giant glyph for an edge
MOST_VOTERS = 6
UNUSUAL_LENGTH = 0.6  # weights in the vote on a length
UNUSUAL_SHAPE = 0.5
WIDER_THAN_ITS_GLYPHS = 2.5  # a tilt widens both, but a second card flush with the first widens only one
MARGIN_ENDS = 0.8
LEFT_BIAS = 0.1  # cards are fanned to show their left sides

MIDDLE = 0.5 + 0.5j  # of a card, as `Outline.place` has it

_SIZES = (CARD_ASPECTS + 1j) * CARD_LENGTHS
_ODDNESS = UNUSUAL_LENGTH * np.abs(np.log(CARD_LENGTHS / USUAL_LENGTH)) + UNUSUAL_SHAPE * np.log(
    CARD_ASPECTS / CARD_ASPECTS[0]
)
_PAST_ENDS = grid([0.4], CARD_LENGTHS + 0.6)


@dataclass(frozen=True, eq=False)
class Outline:
    members: dict[int, Sighting]  # by corner
    corners: Array  # clockwise from the top left
    support: float = 0.0  # for its edges, all round

    @cached_property
    def size(self) -> complex:
        """Width + i * height."""
        top, right, bottom, left = np.abs(sides_of(self.corners.tolist())).tolist()
        return complex(top + bottom, left + right) / 2

    @property
    def whole(self) -> bool:
        """Whether its indices alone fix its size."""
        return any(corner + 2 in self.members for corner in self.members)

    @property
    def giant(self) -> bool:
        """Whether its indices leave no room for the pips that would count its rank."""
        return any(self.size.imag < GIANT_LENGTH * index.height for index in self.members.values())

    @cached_property
    def middle(self) -> complex:
        return complex(sum(self.corners.tolist())) / 4

    @cached_property
    def _axes(self) -> tuple[complex, complex]:
        """Across and down, each over the card's area."""
        a, b, c, d = self.corners.tolist()
        across, down = (b - a + c - d) / 2, (d - a + c - b) / 2
        area = (across.conjugate() * down).imag or 1.0
        return across / area, down / area

    def place(self, point: Any) -> Any:
        """Where one point or many are on the card, from 0 at the top left to 1 + i at the bottom right."""
        (across, down), offset = self._axes, point - self.middle
        return (offset.conjugate() * down).imag + 1j * (across.conjugate() * offset).imag + MIDDLE

    def holds(self, point: Any, margin: float = 0.0) -> Any:
        """Whether one point or many are on the card, by at least this share of its width and height."""
        (across, down), offset = self._axes, (point - self.middle).conjugate()
        return (abs((offset * down).imag) < 0.5 - margin) & (abs((offset * across).imag) < 0.5 - margin)

    def overlaps(self, other: "Outline") -> bool:
        """Or touches."""
        if abs(self.middle - other.middle) > abs(self.size + other.size):
            return False
        pairs = (self, other), (other, self)
        return any(one.holds(point, margin=-0.05) for one, two in pairs for point in two.corners.tolist())


def off_cards(cards: list[Outline], points: Array, clearance: float) -> Array:
    """Which points are on none of the cards."""
    covered = np.zeros(len(points), bool)
    for card in cards:
        covered |= card.holds(points, margin=-clearance)
    return ~covered


def rectangle(origin: complex, right: complex, size: complex) -> Array:
    return np.array([origin + right * way for way in (0, size.real, size, 1j * size.imag)])


def sides_near(bgr: Image, quads: Array, reach: Array, paper: Array) -> Edges:
    """The four edges near each quadrilateral, short of its rounded corners."""
    ways = quads.take((1, 2, 3, 0), axis=1) - quads
    starts, ends = (quads + 0.08 * ways).ravel(), (quads + 0.92 * ways).ravel()
    return find_edges(bgr, starts, ends, reach.repeat(4), paper.repeat(4, axis=0))


def _sides(
    bgr: Image, quads: Array, indices: list[Sighting], reach: float, at_most: Array | None = None
) -> Edges:
    """`reach` is in glyph heights, and `at_most` in pixels."""
    pixels = reach * np.array([index.height for index in indices])
    paper = np.array([index.paper for index in indices])
    return sides_near(bgr, quads, pixels if at_most is None else np.minimum(pixels, at_most), paper)


def round_groups(bgr: Image, groups: list[Group]) -> list[Outline]:
    if not groups:
        return []
    guesses = np.array([_guess(one) for one in groups])
    indices = [next(iter(one.members.values())) for one in groups]
    widths = np.abs(guesses[:, 1] - guesses[:, 0])
    edges = _sides(bgr, guesses, indices, reach=0.9, at_most=FARTHEST_EDGE * widths)
    return list(map(_round_group, groups, guesses.tolist(), *in_fours(edges)))


def in_fours(edges: Edges) -> list[Any]:
    """The starts, ends and support of each card's sides, as lists: numpy is slow with so few numbers."""
    return [part.reshape(-1, 4).tolist() for part in edges]


def _round_group(
    one: Group, guess: list[complex], starts: list[complex], ends: list[complex], support: list[float]
) -> Outline:
    for side, following in enumerate((1, 2, 3, 0)):
        # Only a side with an index at one end is known to be uncovered.
        if support[side] <= SEEN or not (side in one.members or following in one.members):
            starts[side], ends[side] = guess[side], guess[following]
    return Outline(one.members, np.array(crossings(starts, ends)), sum(support) / 4)


def _guess(one: Group) -> Array:
    """A margin round the indices, skewed as far as the card's corners are seen to be."""
    height = sum(member.height for member in one.members.values()) / len(one.members)
    margin = inset(height, (one.span.imag + height) / (1 - 2 * MARGIN.imag))
    spots = [one.spot(corner) for corner in range(4)]
    if len(one.members) == 2 and {TOP_LEFT, BOTTOM_RIGHT} == set(one.members):
        first, second = (one.members[corner].corners[0] for corner in (TOP_LEFT, BOTTOM_RIGHT))
        across, down = first.inward - second.inward, first.down - second.down
        skew = (across / down / 1j).imag / abs(across / down)
        if min(first.support, second.support) > CLEAR_CORNER and 0.12 < abs(skew) < 0.6:
            share = ((spots[2] - spots[0]) / down).imag / (across / down).imag
            spots[1], spots[3] = spots[0] + share * across, spots[2] - share * across
    return np.array(spots) + rectangle(-one.right * margin, one.right, 2 * margin)


def round_singles(bgr: Image, indices: list[Sighting], size: complex | None) -> list[Outline]:
    """Outlines of cards that show one index."""
    if not indices:
        return []
    corners = list(map(_own_corner, indices))
    sizes = [size] * len(indices) if size else _sizes_by_edges(bgr, indices, corners)
    quads = list(map(_from_corner, corners, sizes))
    members = [
        {TOP_LEFT if corner.hand == LEFT else TOP_RIGHT: index}
        for index, corner in zip(indices, corners, strict=True)
    ]
    edges = _sides(bgr, np.array(quads), indices, reach=0.5)
    return [
        Outline(one, settled(quad, starts, ends, support), sum(support) / 4)
        for one, quad, starts, ends, support in zip(members, quads, *in_fours(edges), strict=True)
    ]


def settled(quad: Array, starts: list[complex], ends: list[complex], support: list[float]) -> Array:
    """Turned and moved onto those of its sides that show plainly. A corner alone gives a poor direction."""
    weights = {k: (support[k] - SEEN) ** 2 for k in range(4) if support[k] > PLAIN_EDGE}
    if not weights:
        return quad
    corners = quad.tolist()
    ways, middle = sides_of(corners), sum(corners) / 4
    angle = sum(weight * cmath.phase((ends[k] - starts[k]) / ways[k]) for k, weight in weights.items())
    turn = cmath.rect(1, angle / sum(weights.values()))
    corners, shift = [middle + (corner - middle) * turn for corner in corners], 0j
    for k, weight in weights.items():
        outward = -1j * turn * ways[k] / abs(ways[k])
        move = (((starts[k] + ends[k]) / 2 - corners[k]) / outward).real * outward
        shift += move * weight / (weight + weights.get((k + 2) % 4, 0))  # opposite sides share one move
    return np.array(corners) + shift


def _from_corner(corner: Corner, size: complex) -> Array:
    right = -1j * corner.down
    return rectangle(corner.tip if corner.hand == LEFT else corner.tip - right * size.real, right, size)


def _own_corner(index: Sighting) -> Corner:
    left, right = index.corners
    return right if index.left_corner_lead < -LEFT_BIAS else left


def _sizes_by_edges(bgr: Image, indices: list[Sighting], corners: list[Corner]) -> list[complex]:
    """The cards of a deck are all the same number of glyphs long, so the surest indices vote on it."""
    voters = list(zip(indices, corners, strict=True))[:MOST_VOTERS]
    votes = np.average(
        [_ends_at(bgr, *voter) for voter in voters], axis=0, weights=[index.sure + 0.1 for index, _ in voters]
    )
    widest = max(CARD_ASPECTS[0, 0], *(_widest_card(index) for index, _ in voters))
    too_wide = WIDER_THAN_ITS_GLYPHS * np.log(np.maximum(CARD_ASPECTS / widest, 1))
    size = complex(_SIZES.flat[np.argmax(votes - _ODDNESS - too_wide)])
    return [size * index.height for index in indices]


def _widest_card(index: Sighting) -> float:
    """The largest width over length that a card with this glyph may have."""
    return (
        index.width / index.height * (1 if RANKS[index.ranks.argmax()] in WIDE_GLYPHS else ASPECT_OVER_GLYPH)
    )


def _ends_at(bgr: Image, index: Sighting, corner: Corner) -> Array:
    """For each shape and length, the evidence that the card is of that size."""
    guesses = np.array([_from_corner(corner, size * index.height) for size in _SIZES.ravel().tolist()])
    support = _sides(bgr, guesses, [index] * _SIZES.size, reach=0.6).support.reshape(*_SIZES.shape, 4)
    far = support[..., 2] + support[..., 1 if corner.hand == LEFT else 3]
    # A line of print across the card is no end of it if the margin runs on beyond.
    margin = from_complex(np.array([[corner.inward * index.height, corner.down * index.height, corner.tip]]))
    broken = 1 - paper_likeness((sample(bgr, margin, _PAST_ENDS)[0] / index.paper).T)
    return far + MARGIN_ENDS * broken

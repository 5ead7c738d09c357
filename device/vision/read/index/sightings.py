"""Matches candidates against the templates, and keeps the best account of each place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from device.vision.read.index.candidates import Candidates, stand_clear
from device.vision.read.index.corners import Corner, find_corners
from device.vision.read.index.nearby import FEW_PAIRS, neighbours
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.templates import built_in
from device.vision.read.ink import Ink
from device.vision.read.patches import (
    GLYPH,
    PIP,
    Array,
    as_complex,
    boxes,
    from_complex,
    grid,
    sample,
)

LEAST_PIP = 0.25  # template scores
SURE = 0.6
SHARP, SOFT, SOFTEST = 0.07, 0.1, 0.18  # blur, in glyph heights
CORNER_BATCH = 128  # each takes some 50 kB while it is worked on
USUAL_PIP = 0.66
SPECKLED = 0.1  # how far a point inside a pip is from its neighbours' mean, as a share of its darkness
RED, GREENISH, BLUISH = 0.3, -0.22, 0.45  # see `redness`

_PIP_CORE = grid([-0.3, 0, 0.3], [-0.3, 0, 0.3])
_AROUND = np.hstack([grid([-1.3, 0, 1.3], [-1.3, -0.5, 0.5, 1.3, 2]), grid([-0.65, 0.65], [1.3, 2])])


@dataclass(eq=False, slots=True)  # never changed, but a frozen one is several times as slow to make
class Sighting:
    """Something that looks like an index. Points and directions are complex numbers, x + iy."""

    centre: complex
    up: complex
    width: float
    height: float
    pip_centre: complex
    pip_height: float
    ranks: Array  # a template score for each of RANKS
    suits: Array  # and for each of SUITS, by shape alone
    redness: float
    paper: Array  # its colour
    score: float  # the best of `ranks`
    pip_score: float
    hollow: bool  # drawn in strokes, unlike a pip
    weight: float  # how dark the glyph is beside its pip
    blur: float  # the Gaussian sigma that would make its pip as soft as it is, in glyph heights
    corners: tuple[Corner, ...] = ()  # on its left and right, once they have been looked for

    @property
    def corner(self) -> float:
        """Support for a card's corner next to it."""
        return max(self.corners[0].support, self.corners[1].support) if self.corners else 0.0

    @property
    def leftness(self) -> float:
        """Positive if the card's side shows better on its left than on its right."""
        return self.corners[0].aside - self.corners[1].aside

    @property
    def left_corner_lead(self) -> float:
        """Like `leftness`, but for a whole corner, which is not mistaken for the frame of a court card."""
        return self.corners[0].support - self.corners[1].support

    @property
    def pip_beside(self) -> bool:
        """On the glyph's right, and not under it."""
        offset = (self.pip_centre - self.centre) / self.up
        return offset.imag > abs(offset.real)

    @property
    def sure(self) -> bool:
        return self.score >= SURE and self.score + self.pip_score >= 2 * SURE

    @property
    def strength(self) -> float:
        return min(self.score, 1.1) + 0.4 * min(self.pip_score, 1) + 0.5 * self.corner

    def on_the_left(self) -> "Sighting":
        """As it is in a deck with two indices, where a corner on its right is another card's."""
        left, right = self.corners
        return replace(self, corners=(left, right._replace(support=left.support)))


def match(ink: Ink, found: Candidates, matcher: RankMatcher) -> list[Sighting]:
    """The cheap tests come first, so that few glyphs need matching."""
    found = found[stand_clear(ink, boxes(found.centres, found.ups, found.sizes))]
    if not len(found):
        return []
    pips = PIP.patches(ink.flat, found.pip_centres, found.ups, found.pip_sizes)
    speckled = _speckled(pips)
    suits = built_in("pip").scores(PIP.describe(PIP.softened(pips, speckled)))[:, :-1]
    keep = suits.max(axis=1) > LEAST_PIP
    found, suits, pips = found[keep], suits[keep], pips[keep]
    if not len(found):
        return []
    glyphs = GLYPH.patches(ink.flat, found.centres, found.ups, found.sizes)
    ranks = matcher.scores(GLYPH.describe(GLYPH.softened(glyphs, speckled[keep])))
    paper = _paper_colour(ink, found)
    cores = sample(ink.bgr, boxes(found.pip_centres, found.ups, found.pip_sizes), _PIP_CORE)
    centres, ups, pip_centres = (
        as_complex(xy).tolist() for xy in (found.centres, found.ups, found.pip_centres)
    )
    columns = (centres, ups, *found.sizes.T.tolist(), pip_centres, found.pip_sizes[:, 1].tolist())
    reds = map(redness, (cores.sum(axis=1) / cores.shape[1]).tolist(), paper.tolist())
    opinions = (ranks, suits, reds, paper)
    best = (ranks.max(axis=1).tolist(), suits.max(axis=1).tolist())
    prints = (*_strokes(glyphs, pips), (PIP.blur(pips, found.pip_sizes) / found.sizes[:, 1]).tolist())
    return [Sighting(*row) for row in zip(*columns, *opinions, *best, *prints, strict=True)]


def _speckled(pips: Array) -> Array:
    """Ink that glitters under a lamp has edges all over, which drown those of its shape."""
    cores = 255 - pips.reshape(-1, PIP.height, PIP.width)[:, 6:10, 6:10].astype(np.float32)
    steps = np.abs(cores[:, :, 2:] + cores[:, :, :-2] - 2 * cores[:, :, 1:-1]).sum(axis=(1, 2))
    return steps > SPECKLED * cores.sum(axis=(1, 2))


def _strokes(glyphs: Array, pips: Array) -> tuple[list[bool], list[float]]:
    """Whether each glyph is hollow, and its weight."""
    darkness = 255 - glyphs.reshape(-1, GLYPH.height, GLYPH.width)
    # The lighter of its upper and lower halves, so that a neighbour at one end does not count.
    depth = darkness[:, 4:-4, 4:-4].reshape(len(glyphs), 2, -1).max(axis=2).min(axis=1)
    hollow = darkness[:, 10:18, 7:13].min(axis=(1, 2)) < 0.6 * depth
    return hollow.tolist(), (depth / np.maximum(255 - pips.min(axis=1), 1)).tolist()


def _paper_colour(ink: Ink, found: Candidates) -> Array:
    around = sample(ink.bgr, boxes(found.centres, found.ups, found.sizes), _AROUND).astype(np.float32)
    return np.maximum(np.sort(around, axis=1)[:, -5], 1)


def redness(ink: Sequence[float], paper: Sequence[float]) -> float:
    """The share of the light that an ink takes out of green but leaves in red: 0 for black ink.

    It is RED, which decides nothing, in a grey picture and for the blue and green of a four-colour deck.
    """
    blue, green, red = ink[0] / paper[0], ink[1] / paper[1], ink[2] / paper[2]
    taken = max(1 - green, 0.1)
    share, blue_share = (red - green) / taken, (blue - green) / taken
    grey = ink[1] == ink[2] and paper[1] == paper[2]
    return RED if grey or share < GREENISH or blue_share - share > BLUISH else share


def with_corners(ink: Ink, sightings: list[Sighting]) -> list[Sighting]:
    if not sightings:
        return []
    columns = zip(
        *((one.centre, one.up, one.height, one.paper, one.pip_beside) for one in sightings), strict=True
    )
    arrays = list(map(np.array, columns))
    corners = [
        pair
        for start in range(0, len(sightings), CORNER_BATCH)
        for pair in find_corners(ink.bgr, *(array[start : start + CORNER_BATCH] for array in arrays))
    ]
    return [replace(one, corners=pair) for one, pair in zip(sightings, corners, strict=True)]


def glyph_boxes(sightings: list[Sighting]) -> Array:
    rows = [(one.up * 0.5j * one.width, one.up * -0.5 * one.height, one.centre) for one in sightings]
    return from_complex(np.array(rows))


def pip_proportion(sightings: list[Sighting]) -> float:
    """The height of this deck's pips, in glyph heights."""
    return median([one.pip_height / one.height for one in sightings if one.sure] or [USUAL_PIP])


def unclaimed(points: Array, sightings: list[Sighting]) -> Array:
    """Which points are on neither the glyph nor the pip of any of these."""
    spots = np.array([spot for one in sightings for spot in (one.centre, one.pip_centre)], complex)
    radii = np.array([0.55 * size for one in sightings for size in (one.height, one.pip_height)])
    if len(points) * len(spots) <= FEW_PAIRS:
        return (np.abs(points[:, None] - spots) > radii).all(axis=1)
    free = np.ones(len(points), bool)
    places, claims = (np.column_stack([some.real, some.imag]) for some in (points, spots))
    spot, point = neighbours(claims, places, radii)
    free[point[np.abs(points[point] - spots[spot]) <= radii[spot]]] = False
    return free


def best_of_each_place(sightings: list[Sighting]) -> list[Sighting]:
    """Strongest first, without those whose glyph is part of a stronger one's glyph or pip."""
    kept: list[Sighting] = []
    for one in sorted(sightings, key=lambda sighting: -sighting.strength):
        for other in kept:
            near = 0.55 * max(one.height, other.height)
            on_other = abs(one.centre - other.centre) <= near or abs(one.centre - other.pip_centre) <= near
            if on_other or abs(one.pip_centre - other.centre) <= 0.4 * one.height:
                break
        else:
            kept.append(one)
    return kept

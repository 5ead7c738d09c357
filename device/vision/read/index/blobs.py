"""Connected pieces of ink that stand clear on paper: what glyphs and pips are made of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, compress, repeat

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.index.nearby import crowding, neighbours
from device.vision.read.ink import BAND_PIXELS, Ink, above, up_to
from device.vision.read.patches import Array, between, grid, picked, sample, squares

# Cuts between ink and paper, of 255. The light one holds thin strokes together; the dark one parts
# signs that nearly touch.
CUTS = (208, 165, 115)
FAINT_CUT = 235  # for what overexposure leaves of thin strokes
OVEREXPOSED = 228
HULL_POINTS = 24
SAME_BLOB = 0.09  # outlines whose bounds differ by less than this share of their size are one blob
CLEAR = 204
LEAST_ROOM = 0.3
BUSY = 0.1  # share of a picture that is ink, from which it pays to look for texture
CALM = 228  # mean level of a patch of bare paper
CALM_CELL = 5  # pixels
PIP_FILL = 0.3  # of the square on its length
DOT_FILL = 0.45
SOLID_FROM = 16  # pixels; a smaller glyph may blur into a blot
DOTTED = 2500  # blobs in a band; cards alone never make so many
MOST_BLOBS = 10_000

_SPOT = grid([-0.25, 0.25], [-0.25, 0.25])
_SPOT_AND_HEART = np.hstack(
    [_SPOT, grid([-0.3, 0.3], [-0.3, 0.3]), grid([-0.48, 0, 0.48], [0]), grid([0], [-0.48, 0.48])]
)
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_RING = np.stack([np.cos(_TURN), np.sin(_TURN), np.ones(12)]).astype(np.float32)
_DIAGONALS = np.array([[1, 0], [0, 1], [0.7071, 0.7071], [0.7071, -0.7071]], np.float32)


@dataclass(eq=False)
class Blobs:
    """Connected pieces of ink, a row for each."""

    hulls: Array  # HULL_POINTS points round each, as complex numbers
    centres: Array
    lengths: Array  # across the widest way
    areas: Array  # holes included
    cuts: Array  # the cut at which each was found
    room: Array  # the share of a ring round each that is clear paper
    crowds: Array  # how many others are near
    solid: Array  # whether each could be a pip
    stroked: Array  # or a glyph, not being plainly a large pip

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Array) -> "Blobs":
        return Blobs(*picked(vars(self).values(), rows))

    def __add__(self, other: "Blobs") -> "Blobs":
        return Blobs(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


_NO_BLOBS = Blobs(
    np.empty((0, HULL_POINTS), np.complex64),
    np.empty((0, 2), np.float32),
    *np.empty((5, 0), np.float32),
    *np.empty((2, 0), bool),
)


def find_blobs(ink: Ink, shortest: float, longest: float) -> tuple[Blobs, bool]:
    """At most MOST_BLOBS, and whether others that might be glyphs had to be left out."""
    flat = _without_texture(ink.flat, longest)
    faint = ink.paper[::8, ::8].max() > OVEREXPOSED
    rows = max(math.ceil(2 * longest), BAND_PIXELS // flat.shape[1])
    found, incomplete = _NO_BLOBS, False
    for top in range(0, len(flat), rows):  # in bands, since a fine pattern has a million outlines
        band = np.s_[max(0, top - 3) : top + rows + math.ceil(longest) + 3]
        masks = _masks(flat[band], ink.paper[band] if faint else None)
        blobs = _in_band(ink, masks, band.start, (shortest, longest), (top, top + rows))
        if len(found) + len(blobs) > MOST_BLOBS or len(blobs) > DOTTED:
            blobs = _without_dots(ink, blobs)
        found = found + blobs if top else blobs
        if len(found) > MOST_BLOBS:
            found, incomplete = found[least_crowded(found.crowds, MOST_BLOBS)], True
    return found, incomplete


def least_crowded(crowds: Array, count: int) -> Array:
    """Row numbers, in order. A card has bare paper about it; a patterned cloth or a page of text has none."""
    return np.sort(np.argsort(crowds, kind="stable")[:count])


def _in_band(
    ink: Ink,
    masks: Iterator[tuple[int, Image]],
    first_row: int,
    sizes: tuple[float, float],
    tops: tuple[int, int],
) -> Blobs:
    """The blobs of these sizes whose tops are between these rows."""
    outlines: list[Array] = []
    parts, speck = [], 2 * sizes[0] - 3  # a shorter outline cannot span the least size and come back
    for cut, mask in masks:
        found = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(0, first_row))[0]
        found = [outline for outline in found if len(outline) > 3 and cv2.arcLength(outline, True) > speck]
        areas = -np.fromiter(map(cv2.contourArea, found, repeat(True)), float, len(found))
        keep = between(areas, (0, sizes[1] ** 2))  # a hole's area is negative
        outlines += compress(found, keep.tolist())
        parts.append((areas[keep], np.full(np.count_nonzero(keep), cut)))
    if not outlines:
        return _NO_BLOBS
    areas, cuts = map(np.concatenate, zip(*parts, strict=True))
    reach = _reach(outlines)
    lengths = (reach[4:] - reach[:4]).max(axis=0) + 1
    centres = ((reach[:2] + reach[4:6]) / 2).T
    rows = (between(lengths, sizes) & between(reach[1], (tops[0], tops[1] - 1))).nonzero()[0]
    room = (sample(ink.flat, squares(centres[rows], 1.25 * lengths[rows]), _RING) > CLEAR).mean(axis=1)
    rows, room = picked((rows, room), room > LEAST_ROOM)
    rows, room = picked((rows, room), _distinct(*picked((centres, reach.T, lengths), rows)))
    centres, lengths, areas, cuts = picked((centres, lengths, areas, cuts), rows)
    areas += 1.3 * lengths  # outlines run through the middles of the outermost pixels
    shades = sample(ink.flat, squares(centres, lengths), _SPOT_AND_HEART)
    solid = (shades[:, :4].sum(axis=1) < 4 * cuts) & (areas > PIP_FILL * lengths**2)
    stroked = (shades[:, 4:].max(axis=1) >= CUTS[-1]) | (lengths <= SOLID_FROM)
    hulls = _hulls([outlines[row] for row in rows.tolist()])
    return Blobs(hulls, centres, lengths, areas, cuts, room, crowding(centres, sizes[1]), solid, stroked)


def _masks(flat: Image, paper: Image | None) -> Iterator[tuple[int, Image]]:
    """`paper` is given where some of it is overexposed."""
    for cut in CUTS:
        yield cut, up_to(flat, cut)
    if paper is not None:
        yield FAINT_CUT, up_to(flat, FAINT_CUT) & above(paper, OVEREXPOSED)


def _without_dots(ink: Ink, blobs: Blobs) -> Blobs:
    """A solid dot or check is no glyph, so it is of use only next to something that might be one."""
    keep = (sample(ink.flat, squares(blobs.centres, blobs.lengths), _SPOT).max(axis=1) > blobs.cuts) | (
        blobs.areas < DOT_FILL * blobs.lengths**2
    )
    keep[neighbours(blobs.centres[keep], blobs.centres, 1.6 * blobs.lengths[keep])[1]] = True
    return blobs[keep]


def _without_texture(flat: Image, longest: float) -> Image:
    """Blanks cork, carpet and the like, which break into thousands of specks and have no calm paper near."""
    if min(flat.shape) < 4 * CALM_CELL or np.count_nonzero(flat[::7, ::7] < CUTS[0]) < BUSY * flat.size / 49:
        return flat
    cells = cv2.blur(flat, (2 * CALM_CELL, 2 * CALM_CELL))[::CALM_CELL, ::CALM_CELL]
    side = round(0.7 * longest / CALM_CELL) | 1
    rough = cv2.erode(up_to(cells, CALM), np.ones((side, side), np.uint8))
    blank = cv2.resize(rough, flat.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.max(flat, blank, dst=blank)


def _reach(outlines: list[Array]) -> Array:
    """A column for each outline: its least reach in four directions, and then its greatest."""
    starts = np.fromiter(accumulate(map(len, outlines), initial=0), int, len(outlines))
    along = _DIAGONALS @ np.concatenate(outlines).reshape(-1, 2).T.astype(np.float32)
    return np.concatenate([end.reduceat(along, starts, axis=1) for end in (np.minimum, np.maximum)])


def _distinct(centres: Array, reach: Array, lengths: Array) -> Array:
    """False for a blob that an earlier cut gave in much the same shape."""
    first, second = neighbours(centres, centres, np.full(len(centres), 2.0))
    first, second = picked((first, second), first < second)
    alike = np.abs(reach[first] - reach[second]).max(axis=1) <= np.maximum(1.1, SAME_BLOB * lengths[first])
    keep = np.ones(len(centres), bool)
    keep[second[alike]] = False
    return keep


def _hulls(outlines: list[Array]) -> Array:
    if not outlines:
        return _NO_BLOBS.hulls
    hulls = [cv2.convexHull(outline) for outline in outlines]
    counts = np.fromiter(map(len, hulls), int, len(hulls))[:, None]
    picks = counts.cumsum(axis=0) - counts + np.arange(HULL_POINTS) * counts // HULL_POINTS
    return np.concatenate(hulls).astype(np.float32).view(np.complex64).ravel()[picks]

"""Connected pieces of ink that stand clear on paper: what glyphs and pips are made of."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.ink import Ink, above, up_to
from device.vision.read.patches import Array, sample, squares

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
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_RING = np.stack([np.cos(_TURN), np.sin(_TURN), np.ones(12)]).astype(np.float32)
_DIAGONALS = np.array([[1, 0], [0, 1], [0.7071, 0.7071], [0.7071, -0.7071]], np.float32)


@dataclass(frozen=True)
class Blobs:
    """Connected pieces of ink, a row for each."""

    hulls: Array  # HULL_POINTS points round each, as complex numbers
    centres: Array
    lengths: Array  # across the widest way
    areas: Array  # holes included
    cuts: Array  # the cut at which each was found
    room: Array  # the share of a ring round each that is clear paper

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Array) -> "Blobs":
        return Blobs(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Blobs") -> "Blobs":
        return Blobs(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def find_blobs(ink: Ink, shortest: float, longest: float) -> Blobs:
    outlines: list[Array] = []
    cuts: list[int] = []
    for cut, mask in _masks(ink, longest):
        found = [c for c in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0] if len(c) > 3]
        outlines += found
        cuts += [cut] * len(found)
    if not outlines:
        return Blobs(_hulls([]), np.empty((0, 2)), *np.empty((4, 0)))
    reach, areas = _measure(outlines)
    lengths = (reach[:, 4:] - reach[:, :4]).max(axis=1) + 1
    rows = np.flatnonzero((areas >= 0) & (lengths >= shortest) & (lengths <= longest))
    centres = (reach[:, :2] + reach[:, 4:6]) / 2
    room = (sample(ink.flat, squares(centres[rows], 1.25 * lengths[rows]), _RING) > CLEAR).mean(axis=1)
    rows, room = rows[room > LEAST_ROOM], room[room > LEAST_ROOM]
    distinct = _distinct(reach[rows], lengths[rows])
    rows, room = rows[distinct], room[distinct]
    areas = areas[rows] + 1.3 * lengths[rows]  # outlines run through the middles of the outermost pixels
    hulls = _hulls([outlines[row] for row in rows])
    return Blobs(hulls, centres[rows], lengths[rows], areas, np.array(cuts)[rows], room)


def _masks(ink: Ink, longest: float) -> Iterator[tuple[int, Image]]:
    flat = _without_texture(ink.flat, longest)
    for cut in CUTS:
        yield cut, up_to(flat, cut)
    if ink.paper[::8, ::8].max() > OVEREXPOSED:
        yield FAINT_CUT, up_to(flat, FAINT_CUT) & above(ink.paper, OVEREXPOSED)


def _without_texture(flat: Image, longest: float) -> Image:
    """Blanks cork, carpet and the like, which break into thousands of specks and have no calm paper near."""
    if min(flat.shape) < 4 * CALM_CELL or np.count_nonzero(flat[::7, ::7] < CUTS[0]) < BUSY * flat.size / 49:
        return flat
    cells = cv2.blur(flat, (2 * CALM_CELL, 2 * CALM_CELL))[::CALM_CELL, ::CALM_CELL]
    side = round(0.7 * longest / CALM_CELL) | 1
    rough = cv2.erode(up_to(cells, CALM), np.ones((side, side), np.uint8))
    return cv2.max(flat, cv2.resize(rough, flat.shape[::-1], interpolation=cv2.INTER_NEAREST))


def _measure(outlines: list[Array]) -> tuple[Array, Array]:
    """Each outline's least and greatest reach in four directions, and its area: negative for a hole."""
    counts = np.fromiter(map(len, outlines), int, len(outlines))
    starts = np.cumsum(counts) - counts
    points = np.concatenate(outlines).reshape(-1, 2).T
    along = _DIAGONALS @ points.astype(np.float32)
    reach = np.vstack(
        [np.minimum.reduceat(along, starts, axis=1), np.maximum.reduceat(along, starts, axis=1)]
    )
    following = np.arange(1, points.shape[1] + 1)
    following[starts + counts - 1] = starts
    x, y = points
    return reach.T, np.add.reduceat(y * x[following] - x * y[following], starts) / 2


def _distinct(reach: Array, lengths: Array) -> Array:
    """False for a blob that an earlier cut gave in much the same shape."""
    centres = (reach[:, :2] + reach[:, 4:6]) / 2
    first, second = neighbours(centres, centres, np.full(len(centres), 2.0))
    alike = np.abs(reach[first] - reach[second]).max(axis=1) <= np.maximum(1.1, SAME_BLOB * lengths[first])
    keep = np.ones(len(centres), bool)
    keep[second[alike & (first < second)]] = False
    return keep


def _hulls(outlines: list[Array]) -> Array:
    if not outlines:
        return np.empty((0, HULL_POINTS), np.complex64)
    hulls = [cv2.convexHull(outline) for outline in outlines]
    counts = np.fromiter(map(len, hulls), int, len(hulls))[:, None]
    picks = np.cumsum(counts)[:, None] - counts + np.arange(HULL_POINTS) * counts // HULL_POINTS
    return np.concatenate(hulls).astype(np.float32).view(np.complex64).ravel()[picks]


def neighbours(points: Array, others: Array, radii: Array) -> tuple[Array, Array]:
    """Row numbers of every point and other point that is within its radius, in x and in y."""
    order = np.argsort(others[:, 0])
    xs = others[order, 0]
    starts = np.searchsorted(xs, points[:, 0] - radii)
    counts = np.searchsorted(xs, points[:, 0] + radii, side="right") - starts
    first = np.repeat(np.arange(len(points)), counts)
    second = order[np.arange(len(first)) + np.repeat(starts - np.cumsum(counts) + counts, counts)]
    near = np.abs(points[:, 1][first] - others[:, 1][second]) <= radii[first]
    return first[near], second[near]

"""Ink is what is darker than the paper round it in the green channel, where red ink is dark too."""

from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.patches import Array

# Cuts between ink and paper, of 255. The light one holds thin strokes together; the dark one parts
# signs that nearly touch.
CUTS = (208, 165, 115)
DEEPEST_SHADE = 0.4  # of the brightest paper: noise on anything darker is not magnified into ink
HULL_POINTS = 24
SAME_BLOB = 0.09  # outlines whose bounds differ by less than this share of their size are one blob
_DIAGONALS = np.float32([[1, 0], [0, 1], [0.7071, 0.7071], [0.7071, -0.7071]])


class Ink:
    def __init__(self, bgr: Image, widest_blot: float) -> None:
        self.bgr = bgr
        self.green = cv2.extractChannel(bgr, 1)
        side = round(widest_blot) | 1
        self.paper = cv2.morphologyEx(self.green, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
        floor = max(1.0, DEEPEST_SHADE * float(self.green[::8, ::8].max()))
        _, above_floor = cv2.threshold(cv2.subtract(self.paper, (floor,)), 255, 255, cv2.THRESH_TRUNC)
        depth = cv2.divide(self.paper - self.green, above_floor + np.uint8(floor), scale=255)
        self.flat = cv2.bitwise_not(depth)  # the print alone, on white, as if evenly lit


@dataclass(frozen=True)
class Blobs:
    """Connected pieces of ink, a row for each."""

    hulls: Array  # HULL_POINTS points round each
    centres: Array
    lengths: Array  # across the widest way
    areas: Array  # holes included
    cuts: Array  # the cut at which each was found

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Array) -> "Blobs":
        return Blobs(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Blobs") -> "Blobs":
        return Blobs(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def find_blobs(ink: Ink, shortest: float, longest: float) -> Blobs:
    outlines: list[Array] = []
    cuts: list[int] = []
    for cut in CUTS:
        _, mask = cv2.threshold(ink.flat, cut, 255, cv2.THRESH_BINARY_INV)
        found = [c for c in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0] if len(c) > 3]
        outlines += found
        cuts += [cut] * len(found)
    if not outlines:
        return Blobs(np.empty((0, HULL_POINTS, 2)), np.empty((0, 2)), *np.empty((3, 0)))
    reach, areas = _measure(outlines)
    lengths = (reach[:, 4:] - reach[:, :4]).max(axis=1) + 1
    rows = np.flatnonzero((areas >= 0) & (lengths >= shortest) & (lengths <= longest))
    rows = rows[_distinct(reach[rows], lengths[rows])]
    centres = (reach[rows, :2] + reach[rows, 4:6]) / 2
    areas = areas[rows] + 1.3 * lengths[rows]  # outlines run through the middles of the outermost pixels
    return Blobs(_hulls([outlines[row] for row in rows]), centres, lengths[rows], areas, np.array(cuts)[rows])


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
    """False for a blob that a lighter cut gave in much the same shape."""
    centres = (reach[:, :2] + reach[:, 4:6]) / 2
    first, second = neighbours(centres, centres, np.full(len(centres), 2.0))
    alike = np.abs(reach[first] - reach[second]).max(axis=1) <= np.maximum(1.1, SAME_BLOB * lengths[first])
    keep = np.ones(len(centres), bool)
    keep[second[alike & (first < second)]] = False
    return keep


def _hulls(outlines: list[Array]) -> Array:
    if not outlines:
        return np.empty((0, HULL_POINTS, 2), np.float32)
    hulls = [cv2.convexHull(outline) for outline in outlines]
    counts = np.fromiter(map(len, hulls), int, len(hulls))[:, None]
    picks = np.cumsum(counts)[:, None] - counts + np.arange(HULL_POINTS) * counts // HULL_POINTS
    return np.concatenate(hulls).reshape(-1, 2).astype(np.float32)[picks]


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

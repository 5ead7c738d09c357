"""Cuts many small upright patches out of a picture at once, and describes their shapes.

A *box* is a 2x3 matrix from box coordinates to pixels. In box coordinates x runs to the right and y down,
as the print is meant to be seen, and the ink reaches from -1 to 1.
"""

import math
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image

Array = NDArray[Any]

MAX_ROWS = 32000  # cv2.remap's limit, for columns too
DESCRIBED_AT_ONCE = 32  # patches: each takes some 30 kB, and so few stay in the processor's cache
NARROWEST = 0.45  # a narrower shape is not stretched to fill its patch, lest any line become a glyph

_HALF_RIGHT = np.array([-0.5, 0.5], np.float32)


def resized(picture: Image, zoom: float) -> Image:
    while zoom <= 0.5 and min(picture.shape[:2]) > 1:  # halving is much the fastest way to average
        picture, zoom = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), zoom * 2
    if zoom == 1 or min(picture.shape[:2]) < 2:
        return picture
    how = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=how)


def boxes(centres: Array, ups: Array, sizes: Array) -> Array:
    """Boxes from their centres, upward unit vectors, and widths and heights."""
    result = np.empty((len(centres), 2, 3), np.float32)
    result[:, :, 0] = ups[:, ::-1] * sizes[:, :1] * _HALF_RIGHT
    result[:, :, 1] = ups * sizes[:, 1:] / -2
    result[:, :, 2] = centres
    return result


def from_complex(rows: Array) -> Array:
    """Boxes from rows of three complex numbers: half the way across, half the way down, and the centre."""
    return rows.astype(np.complex64, order="C").view(np.float32).reshape(-1, 3, 2).transpose(0, 2, 1)


def as_complex(points: Array) -> Array:
    """A complex number for each pair of x and y."""
    return points.astype(float, order="C").view(complex).ravel()


def as_pairs(points: Array) -> Array:
    """The x and y of each single-precision complex number, along a new last axis."""
    return points.view(np.float32).reshape(*points.shape, 2)


def squares(centres: Array, sides: Array) -> Array:
    result = np.zeros((len(centres), 2, 3), np.float32)
    result[:, 0, 0] = result[:, 1, 1] = sides / 2
    result[:, :, 2] = centres
    return result


def grid(xs: Any, ys: Any) -> Array:
    """Every point of a lattice, row by row, in the form that `sample` takes."""
    points = np.ones((3, len(ys), len(xs)), np.float32)
    points[0] = xs
    points[1] = np.asarray(ys)[:, None]
    return points.reshape(3, -1)


def sample(picture: Image, where: Array, points: Array) -> Array:
    """The picture's values at the same points of each box: a row for a box."""
    if len(where) > MAX_ROWS:
        return np.concatenate([sample(picture, part, points) for part in np.array_split(where, 2)])
    if not len(where):
        return np.empty((0, points.shape[1], *picture.shape[2:]), picture.dtype)
    shape = (len(where), points.shape[1])
    # One long row takes half the time of many short ones.
    rows = 1 if shape[0] * shape[1] <= MAX_ROWS else shape[0]
    maps = where.transpose(1, 0, 2).reshape(-1, 3).dot(points).reshape(2, rows, -1)
    values = cv2.remap(picture, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(shape + picture.shape[2:])


def on_quad(picture: Image, corners: Array, points: Array) -> Array:
    """The picture's values at box points on one quadrilateral, given by its complex corners."""
    x, y = (points[:2] + 1) / 2
    a, b, c, d = corners.astype(np.complex64)
    places = as_pairs(a + (b - a) * x + (d - a + (a - b + c - d) * x) * y).reshape(1, -1, 2)
    return cv2.remap(picture, places, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]


def between(values: Array, limits: tuple[float, float]) -> Array:
    return (values >= limits[0]) & (values <= limits[1])


def picked(columns: Iterable[Array], rows: Array) -> list[Array]:
    """The same rows of each, by number or by mask. `take` is several times as fast as indexing."""
    numbers = rows.nonzero()[0] if rows.dtype == bool else rows
    return [column.take(numbers, axis=0) for column in columns]


def middle_row(rows: Array) -> Array:
    """The median of each column. np.median is far slower, as is the default sort of bytes."""
    return np.sort(rows, axis=0, kind="stable")[len(rows) // 2]


def unit_rows(rows: Array) -> Array:
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + np.float32(1e-6))


class Descriptor:
    """How much edge runs in each of eight directions, in each cell of a coarse grid over the patch."""

    def __init__(self, size: tuple[int, int], cells: tuple[int, int], reach: tuple[float, float]) -> None:
        self.width, self.height = size
        self.points = grid(*(np.linspace(-r, r, n) for r, n in zip(reach, size, strict=True)))
        self._spacing = np.array(reach, np.float32) / (np.array(size) - 1)  # of the points, in box sides
        across, down = (_pooling(n, count) for n, count in zip(size, cells, strict=True))
        self._across, self._down = across, down[1:-1].T.copy()

    def patches(self, picture: Image, centres: Array, ups: Array, sizes: Array) -> Array:
        sizes = np.maximum(sizes, NARROWEST * sizes[:, 1:])
        return sample(picture, boxes(centres, ups, sizes), self.points)

    def softened(self, patches: Array, which: Array) -> Array:
        if not which.any():
            return patches
        soft = cv2.GaussianBlur(patches.reshape(-1, self.width), (3, 3), 0).reshape(patches.shape)
        return np.where(which[:, None], soft, patches)

    def blur(self, patches: Array, sizes: Array) -> Array:
        """The Gaussian sigma, in pixels, that would make each shape's edges as gentle as they are."""
        shades = patches.reshape(-1, self.height, self.width).astype(np.float32)
        depth = shades.max(axis=(1, 2)) - shades[:, 4:-4, 4:-4].min(axis=(1, 2))
        # Only slopes into the shape from the left and from above, where other print is least likely.
        left, top = shades[:, 3:-3, : self.width // 2 + 1], shades[:, : self.height // 2 + 1, 3:-3]
        spacing = np.maximum(sizes, NARROWEST * sizes[:, 1:]) * self._spacing
        across = (left[:, :, :-1] - left[:, :, 1:]).max(axis=(1, 2)) / spacing[:, 0]
        down = (top[:, :-1] - top[:, 1:]).max(axis=(1, 2)) / spacing[:, 1]
        # The steepest slope of a blurred step is its height over sigma times the root of two pi.
        return depth / np.maximum((across + down) / 2, 0.1) / math.sqrt(2 * math.pi)

    def describe(self, patches: Array) -> Array:
        """A unit vector for each patch, the same whatever the contrast."""
        if len(patches) > DESCRIBED_AT_ONCE:
            starts = range(0, len(patches), DESCRIBED_AT_ONCE)
            return np.concatenate([self.describe(patches[at : at + DESCRIBED_AT_ONCE]) for at in starts])
        if not len(patches):
            return np.empty((0, 8 * len(self._down) * self._across.shape[1]), np.float32)
        # Side by side, as one picture. Their first and last columns get no weight.
        strip = patches.reshape(-1, self.height, self.width).swapaxes(0, 1)
        values, row = strip.astype(np.float32, order="C").ravel(), len(patches) * self.width
        slopes = np.empty((2, 2, len(values) - 2 * row), np.float32)  # across and down, each both ways
        np.subtract(values[row + 1 : 1 - row], values[row - 1 : -row - 1], out=slopes[0, 0])
        np.subtract(values[2 * row :], values[: -2 * row], out=slopes[1, 0])
        np.negative(slopes[:, 0], out=slopes[:, 1])
        # Each gradient is split between the axis and the diagonal on either side of it.
        parts = np.empty((2, *slopes.shape), np.float32)
        np.subtract(slopes, np.abs(slopes[::-1, :1]), out=parts[0])
        np.minimum(slopes[0, :, None], slopes[1], out=parts[1])
        edges = parts.reshape(-1, row)
        cv2.threshold(edges, 0, 0, cv2.THRESH_TOZERO, dst=edges)  # ten times the speed of np.maximum
        pooled = (self._down @ edges.reshape(8, -1, row)).reshape(-1, self.width) @ self._across
        pooled[len(pooled) // 2 :] *= np.float32(2**0.5)
        cells = np.sqrt(pooled).reshape(8 * len(self._down), len(patches), -1).swapaxes(0, 1)
        return unit_rows(cells.reshape(len(patches), -1))


def _pooling(pixels: int, cells: int) -> Array:
    """Overlapping bell-shaped weights from a row of pixels to a row of cells. The end pixels get none."""
    step = (pixels - 2) / cells
    middles = 0.5 + step * (np.arange(cells) + 0.5)
    weights = np.exp(-(((np.arange(pixels)[:, None] - middles) / (0.65 * step)) ** 2))
    weights[[0, -1]] = 0
    return np.where(weights > 0.01, weights, 0).astype(np.float32)


GLYPH = Descriptor(size=(20, 28), cells=(6, 8), reach=(1.3, 1.22))
PIP = Descriptor(size=(16, 16), cells=(5, 5), reach=(1.3, 1.3))

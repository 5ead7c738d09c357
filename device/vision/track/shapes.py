"""Boxes of pixels, and how card outlines lie against each other."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.geometry import Point, Polygon, bounds, centre

Motion = NDArray[np.float64]  # a 2x3 affine matrix
Mask = NDArray[np.bool_]
SQUARE = np.ones((3, 3), np.uint8)


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        left, top, right, bottom = bounds(tuple(points))
        return cls(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(0, self.top), max(0, self.bottom)), slice(max(0, self.left), max(0, self.right))

    def grown(self, by_x: float, by_y: float) -> "Box":
        x, y = round(by_x), round(by_y)
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return self.joined(other) == self

    def scaled(self, by_x: float, by_y: float) -> "Box":
        """In other units, rounded outwards."""
        return Box(
            math.floor(self.left * by_x),
            math.floor(self.top * by_y),
            math.ceil(self.right * by_x),
            math.ceil(self.bottom * by_y),
        )


def area(polygon: Polygon) -> float:
    return cv2.contourArea(np.array(polygon, np.float32))


def overlap(first: Polygon, second: Polygon) -> float:
    """The share of the smaller convex polygon that lies in the other."""
    (l1, t1, r1, b1), (l2, t2, r2, b2) = bounds(first), bounds(second)
    if l1 >= r2 or l2 >= r1 or t1 >= b2 or t2 >= b1:
        return 0.0
    # The offset keeps edges from coinciding, which OpenCV's intersection gets wrong.
    nudged = np.array(second, np.float32) + np.array((0.013, 0.029), np.float32)
    shared, _ = cv2.intersectConvexConvex(np.array(first, np.float32), nudged)
    return min(1.0, max(0.0, shared) / max(1.0, min(area(first), area(second))))


def distance(first: Polygon, second: Polygon) -> float:
    return math.dist(centre(first), centre(second))


def short_side(corners: Polygon) -> float:
    return min(math.dist(corners[0], corners[1]), math.dist(corners[1], corners[2]))


def smallest_rectangle(points: Polygon) -> Polygon:
    box = cv2.boxPoints(cv2.minAreaRect(np.array(points, np.float32)))
    return as_card(tuple((x, y) for x, y in box.tolist()))


def as_card(outline: Polygon) -> Polygon:
    """Any outline as four corners, clockwise, starting with a short edge."""
    if len(outline) != 4:
        return smallest_rectangle(outline)
    if cv2.contourArea(np.array(outline, np.float32), oriented=True) < 0:
        outline = outline[::-1]
    if math.dist(outline[0], outline[1]) > math.dist(outline[1], outline[2]):
        outline = outline[1:] + outline[:1]
    return outline


def translation(by_x: float, by_y: float) -> Motion:
    return np.array(((1.0, 0.0, by_x), (0.0, 1.0, by_y)))


def carried(points: Polygon, motion: Motion) -> Polygon:
    (a, b, c), (d, e, f) = motion.tolist()
    return tuple((a * x + b * y + c, d * x + e * y + f) for x, y in points)


def rescaled(motion: Motion, factor: float) -> Motion:
    """The same motion for a picture `factor` times as large."""
    return motion * (1.0, 1.0, factor)


def warped(picture: NDArray, motion: Motion) -> NDArray:
    return cv2.warpAffine(
        picture, motion, picture.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def grow(mask: Mask, pixels: int) -> Mask:
    """Widen a mask, or narrow it when `pixels` is negative."""
    change = cv2.dilate if pixels > 0 else cv2.erode
    return change(mask.view(np.uint8), SQUARE, iterations=abs(pixels)).view(np.bool_)


def hull(mask: Mask) -> Mask:
    filled = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))), (1,))
    return filled.view(np.bool_)


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def share(part: Mask, whole: Mask) -> float:
    return count(part & whole) / max(1, count(whole))


def middle(values: NDArray) -> float:
    """The median, without numpy's overhead, which is most of its cost on small arrays."""
    flat = values.flatten()
    flat.partition(flat.size // 2)
    return float(flat[flat.size // 2])

"""Masks over the thumbnail, the tiny picture in which motion and things on the table are found."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.geometry import Point, Polygon, Transform, rectangle

Mask = NDArray[Any]  # uint8, 0 or 255

LONG_SIDE = 160
SQUARE = np.ones((3, 3), np.uint8)


class Thumbnail:
    """The geometry of the thumbnail of a picture of this size."""

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = (max(1, round(side * LONG_SIDE / max(size))) for side in size)
        self.size = (width, height)
        by_x, by_y = width / size[0], height / size[1]
        self.from_pixels = Transform.scaling(by_x, by_y, ((by_x - 1) / 2, (by_y - 1) / 2))
        self.border = ~self.mask()
        self.border[1:-1, 1:-1] = 0

    def of(self, bgr: NDArray) -> NDArray:
        """Each pixel averages sixteen samples, at a small part of the cost of averaging them all."""
        twice = cv2.resize(bgr, (2 * self.size[0], 2 * self.size[1]))
        return cv2.resize(twice, self.size, interpolation=cv2.INTER_AREA)

    def mask(self, outlines: Iterable[Polygon] = ()) -> Mask:
        mask = np.zeros(self.size[::-1], np.uint8)
        for outline in map(self.from_pixels.polygon, outlines):
            sixteenths = [[int(16 * max(-1e3, min(value, 1e3))) for value in point] for point in outline]
            cv2.fillPoly(mask, [np.array(sixteenths, np.int32)], (255,), shift=4)
        return mask

    def square(self, centre: Point, reach: float) -> Mask:
        x, y = centre
        return self.mask([rectangle(x - reach, y - reach, x + reach, y + reach)])

    def outline(self, mask: Mask) -> Polygon:
        """The smallest rectangle round a mask, in pixels of the picture, from a short side on."""
        middle, (width, height), angle = cv2.minAreaRect(cv2.findNonZero(mask))
        box = cv2.boxPoints((middle, (width + 1, height + 1), angle))
        first = int(np.linalg.norm(box[1] - box[0]) > np.linalg.norm(box[2] - box[1]))
        return self.from_pixels.inverse.polygon(np.roll(box, -first, axis=0).tolist())


def area(mask: Mask) -> int:
    return cv2.countNonZero(mask)


def above(values: Any, limit: Any) -> Mask:
    """Each is a picture, or one of them a number."""
    return cv2.compare(values, limit, cv2.CMP_GT)


def grown(mask: Mask, by: int = 1) -> Mask:
    return cv2.dilate(mask, SQUARE, iterations=by) if by > 0 else cv2.erode(mask, SQUARE, iterations=-by)


def union(masks: Iterable[Mask], start: Mask) -> Mask:
    return reduce(np.bitwise_or, masks, start)


def opened(mask: Mask) -> Mask:
    """Without its thin parts."""
    return grown(grown(mask, -1))


def closed(mask: Mask, by: int = 1) -> Mask:
    """Without its thin gaps."""
    return grown(grown(mask, by), -by)


def share(mask: Mask, of: Mask) -> float:
    return area(mask & of) / max(1, area(of))


def parts(mask: Mask, least_area: float = 1) -> Iterator[Mask]:
    """Each connected piece."""
    while area(mask) >= max(1, least_area):
        rest = mask.copy()
        if _wipe_piece(rest, int(rest.argmax())) >= least_area:
            yield mask ^ rest
        mask = rest


def larger_than(mask: Mask, least_area: float) -> Mask:
    """Without its smaller pieces."""
    return union(parts(mask, least_area), np.zeros_like(mask))


def joined_to(seeds: Mask, mask: Mask) -> Mask:
    """The pieces of a mask that hold any of the seeds."""
    rest = mask.copy()
    while area(held := seeds & rest):
        _wipe_piece(rest, int(held.argmax()))
    return mask ^ rest


def _wipe_piece(mask: Mask, pixel: int) -> int:
    """Gives its area. Pieces are few, so this is quicker than labelling them all."""
    return cv2.floodFill(mask, None, divmod(pixel, mask.shape[1])[::-1], (0,), flags=8)[0]


def contrast(picture: NDArray) -> NDArray:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, SQUARE)


def middle(values: NDArray) -> float:
    """The median. np.median is far slower, and imports much on first use."""
    ordered = values.flatten()
    ordered.sort(kind="stable" if values.dtype == np.uint8 else None)  # whichever is quicker
    return float(ordered[values.size // 2]) if values.size else 0.0

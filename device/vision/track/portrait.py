"""A small flat picture of one card's place, to tell cheaply whether anything there has changed."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, Transform
from device.vision.track.masks import Mask, Thumbnail, above, area, grown

WIDTH, HEIGHT = 32, 44
SLACK = 3  # pixels that the card may have crept
FEW_PIXELS = 4  # less than a pip
SAMPLE_EVERY = 1.3  # pixels of the picture, at most; or fine print would flicker
MOST_SAMPLES = 4  # along each side of a portrait's pixel
BELL_REACH = 5  # pixels over which fine detail is smoothed away
BLURRED = 0.75  # the share of its fine detail that a place keeps
ALIKE = 0.9  # the correlation of two looks at one card, with their fine detail left out
# In grey levels, with the paper made PAPER.
PAPER = 200
CHANGE = 45
INK = 80

_BELL = cv2.getGaussianKernel(2 * BELL_REACH + 1, 1.5, cv2.CV_32F)
_FRAMED = (WIDTH + 2 * SLACK, HEIGHT + 2 * SLACK)
_INNER = np.s_[SLACK:-SLACK, SLACK:-SLACK]


class Change(NamedTuple):
    difference: Image
    corners: Polygon
    creep: tuple[int, int]  # in pixels of the portrait
    in_place: Image  # the difference with no creep, which a card on top may have faked

    def __bool__(self) -> bool:
        return area(above(self.difference, CHANGE)) > FEW_PIXELS

    @property
    def is_of_ink(self) -> bool:
        """More than a shadow makes."""
        return area(above(self.difference, INK)) > FEW_PIXELS

    def is_of_ink_in(self, place: Mask, thumbnail: Thumbnail) -> bool:
        return area(above(self.difference, INK) & self._part_under(place, thumbnail)) > FEW_PIXELS

    def motion(self) -> Transform:
        """How the card has crept in the picture, if it is much as it was."""
        a, b, _, d = np.array(self.corners)
        x, y = ((b - a) * self.creep[0] / WIDTH + (d - a) * self.creep[1] / HEIGHT).tolist()
        return Transform.scaling(1, 1, (x, y))

    def is_explained_by(self, things: Mask, thumbnail: Thumbnail, trust_creep: bool = False) -> bool:
        """Whether all ink that has come or gone is under these things. Their shadows may reach farther."""
        bare = ~grown(self._part_under(things, thumbnail), 3)
        differences = [self.difference] if trust_creep else [self.difference, self.in_place]
        return any(area(above(one, INK) & bare) <= FEW_PIXELS for one in differences)

    def _part_under(self, mask: Mask, thumbnail: Thumbnail) -> Mask:
        return _flattened(mask, thumbnail.from_pixels.polygon(self.corners), zoom=1, slack=0)


class Portrait:
    def __init__(self, bgr: Image, corners: Polygon) -> None:
        self._corners, self._picture_shape = corners, bgr.shape[:2]
        samples = min(MOST_SAMPLES, math.ceil(math.dist(*corners[:2]) / WIDTH / SAMPLE_EVERY) or 1)
        grey = cv2.resize(_flattened(bgr, corners, samples, SLACK), _FRAMED, interpolation=cv2.INTER_AREA)
        levels = np.sort(grey[_INNER][::3, ::3], axis=None, kind="stable")  # the quick sort for bytes
        self.paper_level = float(levels[-len(levels) // 8])
        self._grey = cv2.convertScaleAbs(grey, alpha=PAPER / max(1.0, self.paper_level))

    def change_since(self, earlier: "Portrait") -> Change:
        then, x, y = earlier._grey[_INNER], SLACK, SLACK
        difference = in_place = cv2.absdiff(then, self._grey[_INNER])
        if difference.max() > CHANGE:
            x, y = cv2.minMaxLoc(cv2.matchTemplate(self._grey, then, cv2.TM_SQDIFF))[2]
            difference = _ink_between(then, self._grey[y : y + HEIGHT, x : x + WIDTH])
            in_place = difference if x == y == SLACK else _ink_between(then, self._grey[_INNER])
        return Change(difference, self._corners, (x - SLACK, y - SLACK), in_place)

    def is_as_sharp_as(self, earlier: "Portrait") -> bool:
        return self._fine_detail > BLURRED * earlier._fine_detail

    def is_blur_of(self, earlier: "Portrait") -> bool:
        """Whether it shows the same thing, but out of focus."""
        if self.is_as_sharp_as(earlier):
            return False
        # What lies outside the picture is black, and would make any two looks alike.
        picture = np.broadcast_to(np.uint8(255), self._picture_shape)
        inside = grown(above(_flattened(picture, self._corners, 1, SLACK), 254), -BELL_REACH)[_INNER]
        scores = cv2.matchTemplate(self._soft, earlier._soft[_INNER], cv2.TM_CCOEFF_NORMED, mask=inside)
        return bool((scores[np.isfinite(scores)] > ALIKE).any())

    @cached_property
    def _soft(self) -> Image:
        return cv2.sepFilter2D(self._grey, -1, _BELL, _BELL)  # a quarter of the time of GaussianBlur

    @cached_property
    def _fine_detail(self) -> float:
        return cv2.norm(self._soft, self._grey, cv2.NORM_L1)


def _ink_between(then: Image, now: Image) -> Image:
    """Ink that has come or gone has no ink beside it in the other picture."""
    return cv2.max(cv2.subtract(grown(then, -1), now), cv2.subtract(grown(now, -1), then))


def _flattened(picture: Image, corners: Polygon, zoom: int, slack: int) -> Image:
    """The green of the parallelogram nearest to a card, which is cheaper than its true perspective."""
    a, b, c, d = (complex(*corner) for corner in corners)
    across, down = (b - a + c - d) / (2 * WIDTH * zoom), (d - a + c - b) / (2 * HEIGHT * zoom)
    width, height = zoom * (WIDTH + 2 * slack), zoom * (HEIGHT + 2 * slack)
    middle = (a + b + c + d) / 4
    reach_x = int(abs(across.real) * width + abs(down.real) * height) // 2 + 2
    reach_y = int(abs(across.imag) * width + abs(down.imag) * height) // 2 + 2
    left, top = max(0, int(middle.real) - reach_x), max(0, int(middle.imag) - reach_y)
    part = picture[top : top + 2 * reach_y, left : left + 2 * reach_x]
    if not part.size:
        return np.zeros((height, width), np.uint8)
    origin = middle - complex(left, top) - (across * (width - 1) + down * (height - 1)) / 2
    back = np.array([(across.real, down.real, origin.real), (across.imag, down.imag, origin.imag)])
    green = cv2.extractChannel(part, 1) if part.ndim == 3 else part
    how = cv2.INTER_NEAREST if zoom > 2 else cv2.INTER_LINEAR  # so many samples need no blending of their own
    return cv2.warpAffine(green, back, (width, height), flags=how | cv2.WARP_INVERSE_MAP)

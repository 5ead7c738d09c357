"""A small flat picture of one card's place, to tell cheaply whether anything there has changed."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Polygon, Transform, rectangle
from device.vision.track.masks import Mask, Thumbnail, above, area, grown

WIDTH, HEIGHT = 32, 44
SLACK = 3  # pixels that the card may have crept
FEW_PIXELS = 4  # less than a pip
SAMPLE_EVERY = 1.3  # pixels of the picture, at most; or fine print would flicker
MOST_SAMPLES = 4  # along each side of a portrait's pixel
# In grey levels, with the paper made PAPER.
PAPER = 200
CHANGE = 45
INK = 80

_FRAMED = (WIDTH + 2 * SLACK, HEIGHT + 2 * SLACK)
_CARD = np.array(rectangle(0, 0, WIDTH, HEIGHT), np.float32)
_INNER = np.s_[SLACK:-SLACK, SLACK:-SLACK]


@dataclass(frozen=True)
class Change:
    difference: Image
    corners: Polygon
    creep: tuple[int, int]  # in pixels of the portrait

    def __bool__(self) -> bool:
        return area(above(self.difference, CHANGE)) > FEW_PIXELS

    def motion(self) -> Transform:
        """How the card has crept in the picture, if it is much as it was."""
        a, b, _, d = np.array(self.corners)
        x, y = ((b - a) * self.creep[0] / WIDTH + (d - a) * self.creep[1] / HEIGHT).tolist()
        return Transform.scaling(1, 1, (x, y))

    def is_explained_by(self, things: Mask, thumbnail: Thumbnail) -> bool:
        """Whether all ink that has come or gone is under these things. Their shadows may reach farther."""
        under = _flattened(things, thumbnail.from_pixels.polygon(self.corners), _CARD, (WIDTH, HEIGHT))
        return area(above(self.difference, INK) & ~grown(under, 3)) <= FEW_PIXELS


class Portrait:
    def __init__(self, bgr: Image, corners: Polygon) -> None:
        self._corners = corners
        samples = min(MOST_SAMPLES, math.ceil(math.dist(*corners[:2]) / WIDTH / SAMPLE_EVERY) or 1)
        large = _flattened(
            bgr, corners, (_CARD + SLACK) * samples, (samples * _FRAMED[0], samples * _FRAMED[1])
        )
        grey = cv2.resize(cv2.extractChannel(large, 1), _FRAMED, interpolation=cv2.INTER_AREA)
        levels = np.sort(grey[_INNER][::3, ::3], axis=None)
        self.paper_level = float(levels[-len(levels) // 8])
        self._grey = cv2.convertScaleAbs(grey, alpha=PAPER / max(1.0, self.paper_level))

    def change_since(self, earlier: "Portrait") -> Change:
        then, x, y = earlier._grey[_INNER], SLACK, SLACK
        difference = cv2.absdiff(then, self._grey[_INNER])
        if difference.max() > CHANGE:
            x, y = cv2.minMaxLoc(cv2.matchTemplate(self._grey, then, cv2.TM_SQDIFF))[2]
            now = self._grey[y : y + HEIGHT, x : x + WIDTH]
            # Ink that has come or gone has no ink beside it in the other picture.
            difference = cv2.max(cv2.subtract(grown(then, -1), now), cv2.subtract(grown(now, -1), then))
        return Change(difference, self._corners, (x - SLACK, y - SLACK))


def _flattened(picture: Image, corners: Polygon, onto: NDArray, size: tuple[int, int]) -> Image:
    back = cv2.getPerspectiveTransform(onto - np.float32(0.5), np.array(corners, np.float32))
    return cv2.warpPerspective(picture, back, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

"""A small flat picture of one card's place, to tell cheaply whether anything there has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, Transform, centre, rectangle
from device.vision.plane.overhead import overhead
from device.vision.track.masks import Mask, Thumbnail, above, area, grown

WIDTH, HEIGHT = 32, 44
SLACK = 3  # pixels that the card may have crept
CHANGE = 45  # grey levels, with paper at PAPER
INK = 80
PAPER = 200
FEW_PIXELS = 4  # less than a pip

_FRAMED = (WIDTH + 2 * SLACK, HEIGHT + 2 * SLACK)
_CARD = np.array(rectangle(SLACK - 0.5, SLACK - 0.5, SLACK + WIDTH - 0.5, SLACK + HEIGHT - 0.5), np.float32)
_INNER = np.s_[SLACK:-SLACK, SLACK:-SLACK]
_DOUBLED = Transform.scaling(2, 2, (0.5, 0.5))
_UNFRAMED = Transform.scaling(1, 1, (-SLACK, -SLACK))


@dataclass(frozen=True)
class Change:
    difference: Image
    to_picture: Transform  # from its pixels
    creep: Transform  # how the card has moved in the picture, if it is much as it was

    def __bool__(self) -> bool:
        return area(above(self.difference, CHANGE)) > FEW_PIXELS

    def is_explained_by(self, things: Mask, thumbnail: Thumbnail) -> bool:
        """Whether all ink that has come or gone is under these things. Their shadows may reach farther."""
        where = np.array((thumbnail.from_pixels @ self.to_picture).rows)
        under = cv2.warpPerspective(things, where, (WIDTH, HEIGHT), flags=cv2.WARP_INVERSE_MAP)
        return area(above(self.difference, INK) & ~grown(under, 3)) <= FEW_PIXELS


class Portrait:
    def __init__(self, bgr: Image, corners: Polygon) -> None:
        # Centred first, so that the picture's origin is never beyond the outline's own horizon.
        x, y = centre(corners)
        centred = Transform.scaling(1, 1, (-x, -y))
        flattened = cv2.getPerspectiveTransform(np.array(centred.polygon(corners), np.float32), _CARD)
        self._from_picture = Transform.of(flattened) @ centred
        twice = overhead(bgr, _DOUBLED @ self._from_picture, (2 * _FRAMED[0], 2 * _FRAMED[1]))
        grey = cv2.resize(cv2.extractChannel(twice, 1), _FRAMED, interpolation=cv2.INTER_AREA)
        samples = np.sort(grey[_INNER][::2, ::2], axis=None)
        self.paper_level = float(samples[-len(samples) // 8])
        self._grey = cv2.convertScaleAbs(grey, alpha=PAPER / max(1.0, self.paper_level))

    def change_since(self, earlier: "Portrait") -> Change:
        then = earlier._grey[_INNER]
        x, y = cv2.minMaxLoc(cv2.matchTemplate(self._grey, then, cv2.TM_SQDIFF))[2]
        now = self._grey[y : y + HEIGHT, x : x + WIDTH]
        # Ink that has come or gone has no ink beside it in the other picture.
        differences = (cv2.subtract(grown(first, -1), second) for first, second in ((then, now), (now, then)))
        creep = (
            self._from_picture.inverse @ Transform.scaling(1, 1, (x - SLACK, y - SLACK)) @ self._from_picture
        )
        return Change(cv2.max(*differences), (_UNFRAMED @ self._from_picture).inverse, creep)

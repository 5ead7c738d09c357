"""A copy of a picture to draw on, which remembers what is on it so that captions can keep clear.

Polygons are in 0-to-1 coordinates. Heights are for a picture whose long side is 1280, which a phone
shows at about a third of that.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon, bounds, scaled
from device.vision.draw import Colour, draw_outline
from service.web.tags import Box, Line, Tag, box_for, paste, tag, width_of

_GAP = 6
_CARD_LABEL = 34  # the room that a card's label takes above it
# Few steps, so that tags are reused and do not shimmer.
_SHRINKS, _BROKEN_SHRINKS = (1.0, 0.85, 0.7), (0.7, 0.58, 0.46)
_NUDGES = ((0, 0), (0.2, 0), (0.4, 0), (0.6, 0), (-0.3, 0), (0, 1), (0.4, 1), (0, 2))  # in label sizes
_TAG_WEIGHT = 10  # hiding another tag is far worse than hiding part of a card


class Sheet:
    def __init__(self, picture: Image) -> None:
        self._picture, self.canvas = picture, picture.copy()
        self.height, self.width = picture.shape[:2]
        self.zoom = max(self.width, self.height) / 1280
        self._taken: list[tuple[Box, int]] = []

    def pixels(self, polygon: Polygon) -> Polygon:
        return scaled(polygon, self.width, self.height)

    def outline_card(self, corners: Polygon, colour: Colour) -> None:
        """It wipes the outlines drawn beneath it, as the card itself covers those cards."""
        outline = self.pixels(corners)
        left, top, right, bottom = (max(0, round(side)) for side in bounds(outline))
        window = np.s_[top:bottom, left:right]
        inside = np.zeros(self.canvas[window].shape[:2], np.uint8)
        if inside.size:
            cv2.fillConvexPoly(inside, np.rint(np.subtract(outline, (left, top))).astype(np.int32), (255,))
            cv2.copyTo(self._picture[window], inside, self.canvas[window])
        draw_outline(self.canvas, outline, colour)
        self._taken.append(((left, top, right, bottom), 1))

    def outline_zone(self, zone: Polygon, colour: Colour) -> None:
        if zone:
            points = np.rint(self.pixels(zone)).astype(np.int32)
            cv2.polylines(self.canvas, [points], True, colour, max(1, round(2 * self.zoom)))

    def write(self, line: Line, height: float, at: Point, align: Point = (0, 0)) -> None:
        """`at` is in pixels. An `align` of (1, -1) puts the tag to its right and above it."""
        if line:
            self._put(tag(line, round(height * self.zoom)), at, align)

    def label(self, line: Line, height: float, corner: Point) -> None:
        """A card's label: above its corner, or nudged aside where a tight fan's labels would overlap."""
        label = tag(line, round(height * self.zoom))
        wide, tall = label.size
        spots = [(corner[0] + dx * wide, corner[1] - (dy + 0.5) * tall) for dx, dy in _NUDGES]
        tags = [taken for taken in self._taken if taken[1] == _TAG_WEIGHT]
        clear = (spot for spot in spots if not _covered(box_for(label, spot, self.canvas), tags))
        self._put(label, next(clear, spots[0]), (0, 0))

    def caption(
        self,
        around: Polygon,
        lines: Sequence[tuple[Line, float]],
        widest: float = math.inf,
        beside: bool = False,
    ) -> None:
        """Lines, each with its height, next to some cards: on whichever side they cover least."""
        gap = _GAP * self.zoom
        labels = [label for line, tall in lines if line for label in self._fitted(line, tall, widest - gap)]
        width = max(label.size[0] for label in labels)
        height = sum(label.size[1] + gap / 2 for label in labels)
        left, top, right, bottom = bounds(self.pixels(around))
        x, y = (left + right - width) / 2, (top + bottom - height) / 2
        ends = [(x, bottom + gap), (x, top - _CARD_LABEL * self.zoom - gap - height)]
        sides = [(right + 2 * gap, y), (left - 2 * gap - width, y)]
        # A player's caption stays in line with the cards, as beside them it might be the next player's.
        spots = sides + ends if beside else [*ends, (x, bottom - height)]
        boxes = [self._inside(spot, width, height) for spot in spots]
        left, top, right, _ = min(boxes, key=lambda box: _covered(box, self._taken))
        for label in labels:
            self._put(label, ((left + right) / 2, top), (0, 1))
            top += label.size[1] + gap / 2

    def _fitted(self, line: Line, height: float, widest: float) -> list[Tag]:
        """Shrunk a little if that is enough, else broken into a tag for each piece."""
        if whole := self._largest(line, height, widest, _SHRINKS):
            return [whole]
        smallest = round(height * _BROKEN_SHRINKS[-1] * self.zoom)
        return [
            self._largest((piece,), height, widest, _BROKEN_SHRINKS) or tag((piece,), smallest)
            for piece in line
        ]

    def _largest(self, line: Line, height: float, widest: float, shrinks: Sequence[float]) -> Tag | None:
        for shrink in shrinks:
            if width_of(line, pixels := round(height * shrink * self.zoom)) <= widest:
                return tag(line, pixels)
        return None

    def _put(self, label: Tag, at: Point, align: Point) -> None:
        middle = at[0] + align[0] * label.size[0] / 2, at[1] + align[1] * label.size[1] / 2
        box = box_for(label, middle, self.canvas)
        paste(self.canvas, label, box)
        self._taken.append((box, _TAG_WEIGHT))

    def _inside(self, corner: Point, width: float, height: float) -> Box:
        left = round(max(0, min(corner[0], self.width - width)))
        top = round(max(0, min(corner[1], self.height - height)))
        return left, top, left + round(width), top + round(height)


def _covered(box: Box, taken: list[tuple[Box, int]]) -> int:
    left, top, right, bottom = box
    return sum(
        weight * (min(right, far) - max(left, near)) * (min(bottom, low) - max(top, high))
        for (near, high, far, low), weight in taken
        if near < right and left < far and high < bottom and top < low
    )

"""How large the cards are in this view. Under a tilted camera that depends on where they lie."""

import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import astuple

from device.vision.reading import CardScale
from device.vision.track.shapes import Box

VOTES = 3
OTHER_SIZE = 1.5  # a ratio of glyph heights that means another deck, or a camera that was moved
AREAS = 3  # across and down the picture


class Sizing:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._votes: dict[tuple[int, int] | None, deque[CardScale]] = {}  # None is the whole view
        self.scale: CardScale | None = None

    def at(self, box: Box) -> CardScale | None:
        """The scale in a place, once it is sure enough to spare the reader its search."""
        if len(self._votes.get(None, ())) < VOTES:
            return None
        local = self._votes.get(self._area_of(box))
        return _median(local) if local else self.scale

    def doubt(self) -> None:
        self._votes.clear()

    def vote(self, scale: CardScale, box: Box) -> None:
        usual = self.scale
        if usual and not 1 / OTHER_SIZE < scale.glyph_height / usual.glyph_height < OTHER_SIZE:
            self.doubt()
        settled = len(self._votes.get(None, ())) == VOTES
        for area in {self._area_of(box), None}:
            self._votes.setdefault(area, deque(maxlen=VOTES)).append(scale)
        if not settled:
            self.scale = _median(self._votes[None])

    def _area_of(self, box: Box) -> tuple[int, int] | None:
        width, height = self._size
        if 2 * box.width > width or 3 * box.height > 2 * height:
            return None
        return (box.left + box.right) * AREAS // (2 * width), (box.top + box.bottom) * AREAS // (2 * height)


def _median(scales: Sequence[CardScale]) -> CardScale:
    return CardScale(*map(statistics.median, zip(*map(astuple, scales), strict=True)))

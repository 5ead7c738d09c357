"""How large the cards are in this view, learnt from the first few that are read."""

import statistics
from collections import deque
from dataclasses import astuple

from device.vision.reading import CardScale

VOTES = 3
OTHER_SIZE = 1.25  # a ratio of glyph heights that means another deck, or a camera that was moved


class Sizing:
    def __init__(self) -> None:
        self._votes: deque[CardScale] = deque(maxlen=VOTES)
        self.scale: CardScale | None = None

    @property
    def trusted(self) -> CardScale | None:
        """The scale, once it is sure enough to spare the reader its search."""
        return self.scale if len(self._votes) == VOTES else None

    def doubt(self) -> None:
        self._votes.clear()

    def vote(self, scale: CardScale) -> None:
        if self.scale and not 1 / OTHER_SIZE < scale.glyph_height / self.scale.glyph_height < OTHER_SIZE:
            self.doubt()
        self._votes.append(scale)
        self.scale = CardScale(*map(statistics.median, zip(*map(astuple, self._votes), strict=True)))

"""The last seconds of video, as one whole picture and the tiles that changed since."""

import math
from collections import deque

import cv2
import numpy as np

from device.camera.base import Frame, Image
from device.camera.clip import Step
from device.camera.tiles import Grid, Tiles

MOST_BYTES = 24 * 2**20
_BYTES_PER_TILE = 150  # Python's own
_MOVING_EVERY, _STRAINED_EVERY, _STILL_EVERY = 0.09, 0.24, 1.0  # seconds
_CHANGED_LEVELS = 12
_DRIFTED_LEVELS = 3  # of any colour over a whole tile; any more would show as a seam


def weight(tiles: Tiles) -> int:
    return sum(map(len, tiles.values())) + _BYTES_PER_TILE * len(tiles)


class Footage:
    """Nothing is ever decoded here: a step that grows too old is folded into the first picture."""

    def __init__(self, frame: Frame, now: float) -> None:
        self.grid = Grid.over(frame.size)
        self.latest = {number: self.grid.encode(frame.image(), number) for number in self.grid.numbers}
        self.seen_at = self._start = self._looked_at = now
        self._first = dict(self.latest)
        self._steps: deque[Step] = deque()
        self._bytes = 0  # of the steps
        self._greys, self._colours = _calmed(frame), _colours(frame)  # each tile as it was when last kept
        self._settling: set[int] = set()
        self._rest_until = -math.inf

    def see(self, frame: Frame, now: float, seconds: float, *, busy: bool, strained: bool) -> None:
        self.seen_at = now
        every = _STRAINED_EVERY if strained else _MOVING_EVERY
        if (
            now - self._looked_at >= (every if busy or self._settling else _STILL_EVERY)
            and now >= self._rest_until
        ):
            added = self.catch_up(frame, now)
            # Once memory runs short, fewer frames are better than a shorter clip.
            if self._bytes > MOST_BYTES / 2:
                self._rest_until = now + min(_STILL_EVERY, added * seconds / MOST_BYTES)

    def catch_up(self, frame: Frame, now: float) -> int:
        """Keep what has changed. Gives the bytes that this took."""
        self._looked_at, small = now, _calmed(frame)
        moved = cv2.threshold(cv2.absdiff(small, self._greys), _CHANGED_LEVELS, 1, cv2.THRESH_BINARY)[1]
        if not (cv2.countNonZero(moved) or self._settling):
            return 0
        moved, colours = cv2.dilate(moved, np.ones((3, 3), np.uint8)), _colours(frame)
        drift = cv2.subtract(colours, self._colours, dtype=cv2.CV_16S)
        changed = {number for number in self.grid.numbers if cv2.countNonZero(self.grid.part(moved, number))}
        drifted = {
            number
            for number in self.grid.numbers
            if max(map(abs, cv2.mean(self.grid.part(drift, number)))) > _DRIFTED_LEVELS
        }
        # Once more after it has come to rest, for what the small picture is too coarse to show.
        due, self._settling = changed | drifted | self._settling, changed
        tiles = {number: self.grid.encode(frame.image(), number) for number in sorted(due)}
        for number in due:
            self.grid.part(self._greys, number)[:] = self.grid.part(small, number)
            self.grid.part(self._colours, number)[:] = self.grid.part(colours, number)
        self.latest.update(tiles)
        self._steps.append(Step(now, tiles))
        self._bytes += weight(tiles)
        self.forget_before(-math.inf)
        return weight(tiles)

    def forget_before(self, start: float) -> None:
        self._start = max(self._start, start)
        while self._steps and (self._steps[0].time <= self._start or self._bytes > MOST_BYTES):
            step = self._steps.popleft()
            self._first.update(step.tiles)
            self._start, self._bytes = max(self._start, step.time), self._bytes - weight(step.tiles)

    def steps(self) -> list[Step]:
        return [Step(self._start, dict(self._first)), *self._steps]


def _calmed(frame: Frame) -> Image:
    return cv2.blur(frame.small(), (3, 3))


def _colours(frame: Frame) -> Image:
    return cv2.resize(frame.image(), frame.small().shape[::-1], interpolation=cv2.INTER_NEAREST)

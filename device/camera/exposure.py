"""Exposure for card paper: meter once, hold, and meter again only when the light really changes.

Left to itself a camera makes dark felt mid-grey, which burns out red indices, and it hunts whenever
an arm passes.
"""

import math
from collections import deque
from statistics import median
from typing import Protocol

import cv2
import numpy as np

from device.camera.base import CONTROL_FRAMES, Frame, Image

PAPER_TARGET = 210.0
PAPER_RANGE = (170.0, 240.0)
LASTING_SECONDS = 3.0  # anything shorter is an arm or a shadow
LONGEST_SHUTTER = 1 / 30  # seconds; also keeps exposure the same at the idle frame rate

_LOOK_EVERY = 0.5
_METER_SECONDS = 1.5
_METER_FRAMES = CONTROL_FRAMES + 8  # a camera meters frame by frame, however slowly they come
_LONGEST_RETRY_SECONDS = 3600.0
_SETTLE_SECONDS = 1.2
_GAMMA = 2.2
_GRID = (8, 6)
_CHANGE_RATIO = 1.18
_CHANGED_SHARE = 0.7  # of the grid: more than an arm or a table full of cards covers
_NOISE_FLOOR = 8.0
_BURNT_LEVEL = 250
_BURNT_SHARE = 0.005
_BURNT_STEP = 0.8
_MOST_STEPS = 4
_CLOSE_ENOUGH = 0.08


class Controls(Protocol):
    def automatic(self) -> None:
        """Let the camera find exposure and white balance."""

    def hold(self) -> None:
        """Freeze exposure and white balance."""

    def scale(self, factor: float) -> None:
        """Multiply the held exposure."""


def shutter_for(seconds: float, mains_hz: int) -> float:
    """The longest shutter time within `seconds` that spans whole flickers of a mains lamp."""
    seconds = min(seconds, LONGEST_SHUTTER)
    flickers = math.floor(seconds * 2 * mains_hz + 1e-3)
    return flickers / (2 * mains_hz) if flickers else seconds


class Exposure:
    """Steers the table's median grey to the level at which the paper is right."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._stage = self._start_metering
        self._next_look, self._next_number = -math.inf, 0
        self._metered_level = 0.0
        self._wanted_level: float | None = None  # outlives a change of light: the table is the same
        self._steps = 0
        self._reference: Image = np.zeros(_GRID[::-1], np.float32)
        self._trouble: tuple[str, float] | None = None  # what is wrong, and since when
        self._papers: deque[float] = deque(maxlen=5)
        self._last_report: float | None = None
        self._burnt_steps = 0
        self._retry_after = 0.0

    def paper(self, level: float | None) -> None:
        """A repeated level is the same old reading, which may predate the exposure now held."""
        if level is not None and level != self._last_report:
            self._last_report = level
            if self._stage == self._watch:
                self._papers.append(level)

    def see(self, frame: Frame) -> None:
        """Call for every frame. It asks for pixels twice a second at most."""
        if frame.time >= self._next_look and frame.number >= self._next_number:
            self._next_look = frame.time + _LOOK_EVERY
            self._stage(frame)

    def _wait(self, frame: Frame, seconds: float, frames: int) -> None:
        """Waits for both. At the idle frame rate, a new control can take longer than `seconds` to show."""
        self._next_look, self._next_number = frame.time + seconds, frame.number + frames

    def _start_metering(self, frame: Frame) -> None:
        self._controls.automatic()
        self._stage = self._hold
        self._wait(frame, _METER_SECONDS, _METER_FRAMES)

    def _hold(self, frame: Frame) -> None:
        self._controls.hold()
        self._metered_level = _level(_grid(frame))
        self._aim_for(self._wanted_level or self._metered_level)
        self._wait(frame, _SETTLE_SECONDS, CONTROL_FRAMES)

    def _aim_for(self, level: float) -> None:
        self._wanted_level, self._steps, self._stage = level, 0, self._approach

    def _approach(self, frame: Frame) -> None:
        """Step by step, since a webcam neither reports its exposure nor follows a known curve."""
        grid = _grid(frame)
        level, wanted = _level(grid), self._wanted_level or self._metered_level
        if abs(wanted / level - 1) > _CLOSE_ENOUGH and self._steps < _MOST_STEPS:
            self._controls.scale(min(4.0, max(0.25, (wanted / level) ** _GAMMA)))
            self._steps += 1
            self._wait(frame, _SETTLE_SECONDS, CONTROL_FRAMES)
        elif level < min(wanted, self._metered_level) / 2:
            # The lamp went out meanwhile, or this camera sees better by itself. Try less and less often.
            self._start_metering(frame)
            self._next_look += self._retry_after
            self._retry_after = min(_LONGEST_RETRY_SECONDS, 4 * self._retry_after + _METER_SECONDS)
        else:
            self._retry_after = 0.0
            self._papers.clear()
            self._reference, self._trouble, self._stage = grid, None, self._watch

    def _watch(self, frame: Frame) -> None:
        grid = _grid(frame)
        trouble = self._diagnose(frame, grid)
        if trouble is None or self._trouble is None or trouble != self._trouble[0]:
            self._trouble = (trouble, frame.time) if trouble else None
        elif frame.time - self._trouble[1] >= LASTING_SECONDS:
            self._mend(trouble, frame, _level(grid))

    def _diagnose(self, frame: Frame, grid: Image) -> str | None:
        ratios = (grid + _NOISE_FLOOR) / (self._reference + _NOISE_FLOOR)
        if max(np.mean(ratios > _CHANGE_RATIO), np.mean(ratios < 1 / _CHANGE_RATIO)) >= _CHANGED_SHARE:
            return "light"
        if self._papers:
            return None if PAPER_RANGE[0] <= median(self._papers) <= PAPER_RANGE[1] else "paper"
        # Cards can be too burnt out to be read at all. Glare looks the same, so this is bounded.
        if self._burnt_steps < _MOST_STEPS and np.mean(frame.small() >= _BURNT_LEVEL) > _BURNT_SHARE:
            return "burnt"
        return None

    def _mend(self, trouble: str, frame: Frame, level: float) -> None:
        if trouble == "light":
            self._start_metering(frame)
        else:
            self._burnt_steps += trouble == "burnt"
            paper = median(self._papers) if self._papers else 255.0
            self._aim_for(level * (_BURNT_STEP if paper >= _BURNT_LEVEL else PAPER_TARGET / max(paper, 1.0)))
            self._approach(frame)


def _grid(frame: Frame) -> Image:
    return cv2.resize(frame.small(), _GRID, interpolation=cv2.INTER_AREA).astype(np.float32)


def _level(grid: Image) -> float:
    return max(1.0, median(grid.ravel().tolist()))

"""Focus is found and then held, since a lens left to itself follows every arm.

It is found again when someone asks, after a bump, and when a still picture is soft.
"""

import math
from typing import Protocol

import cv2
import numpy as np

from device.camera.base import CONTROL_FRAMES, Frame, Image
from device.camera.sharpness import is_soft

LONGEST_SCAN = 200  # frames; a contrast scan takes up to 110
_LOOK_EVERY = 0.5  # seconds
_JUDGE_EVERY = 10.0
_FIRST_RETRY, _LONGEST_RETRY = 60.0, 3600.0  # after a scan that did not help, as with a smudged lens
_CHANGED_LEVELS = 16
_STILL_SHARE = 0.002  # of the pixels
_NEW_VIEW_SHARE = 0.5


class Lens(Protocol):
    def scan(self) -> None: ...

    def has_scanned(self, frames: int) -> bool:
        """Whether the scan that began so many frames ago is over."""

    def hold(self) -> bool:
        """Keep the lens where the scan left it. False if the scan found no focus."""


class Focus:
    def __init__(self, lens: Lens) -> None:
        self._lens = lens
        self._stage = self._scan
        self._since = 0  # the frame at which the lens was last told something
        self._found = self._sure = self._bumped = False
        self._next_look = self._next_judgement = -math.inf
        self._retry_after = _FIRST_RETRY
        self._last: Image | None = None
        self._judged: Image | None = None

    @property
    def scanning(self) -> bool:
        """The picture may be blurred meanwhile."""
        return self._stage != self._watch

    @property
    def state(self) -> str:
        return "scanning" if self.scanning else "held" if self._found else "failed"

    def find_now(self) -> None:
        if not self.scanning:
            self._stage, self._retry_after = self._scan, _FIRST_RETRY

    def note_bump(self) -> None:
        """The scan waits for a still picture, or it would find the hand that moved the camera."""
        self._bumped, self._retry_after = True, _FIRST_RETRY

    def see(self, frame: Frame) -> None:
        """Call for every frame. It asks for the small picture twice a second, and the full one seldom."""
        self._stage(frame)

    def _scan(self, frame: Frame) -> None:
        self._lens.scan()
        self._stage, self._since, self._bumped = self._await_scan, frame.number, False

    def _await_scan(self, frame: Frame) -> None:
        frames = frame.number - self._since
        if self._lens.has_scanned(frames) or frames >= LONGEST_SCAN:
            self._found = self._lens.hold()
            self._stage, self._since = self._await_hold, frame.number

    def _await_hold(self, frame: Frame) -> None:
        if frame.number - self._since < CONTROL_FRAMES:
            return
        soft = is_soft(frame)
        self._sure = self._found and soft is False  # a lens reports focus on whatever it sees
        self._stage, self._last, self._judged = self._watch, None, frame.small().copy()
        if soft is None or self._sure:
            self._next_judgement, self._retry_after = frame.time, _FIRST_RETRY
        else:
            self._next_judgement = frame.time + self._retry_after
            self._retry_after = min(_LONGEST_RETRY, 4 * self._retry_after)

    def _watch(self, frame: Frame) -> None:
        if frame.time < self._next_look:
            return
        self._next_look = frame.time + _LOOK_EVERY
        last, self._last = self._last, frame.small().copy()
        if _changed_share(last, self._last) > _STILL_SHARE:
            return
        change = _changed_share(self._judged, self._last)
        if self._bumped:
            self._scan(frame)
        elif change > _NEW_VIEW_SHARE or (change > _STILL_SHARE and frame.time >= self._next_judgement):
            self._judged, self._next_judgement = self._last, frame.time + _JUDGE_EVERY
            soft = is_soft(frame)
            if soft or (soft is not None and not self._sure):
                self._scan(frame)


def _changed_share(earlier: Image | None, later: Image) -> float:
    if earlier is None or earlier.shape != later.shape:
        return 1.0
    return float(np.mean(cv2.blur(cv2.absdiff(earlier, later), (3, 3)) > _CHANGED_LEVELS))

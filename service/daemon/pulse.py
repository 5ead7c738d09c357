"""How the frame loop is doing: its rate, its load, and when a picture is worth copying."""

import math

from device.health import too_hot

_WINDOW = 2.0  # seconds
_STRAINED_SHARE = 0.5  # of the time spent on frames rather than waiting for them
_STRAIN_LASTS = 10.0
_FLOWING_WITHIN = 2.0
_IDLE_AFTER = 15.0
_WANTED_FOR = 2.0
_STILL_PICTURE_EVERY = 0.3  # a still or strained table is streamed at about three pictures a second


class Pulse:
    def __init__(self) -> None:
        self.fps = 0.0
        self._frames, self._worked, self._window_start = 0, 0.0, -math.inf
        self._last_frame = self._last_motion = self._last_picture = -math.inf
        self._strained_until = self._wanted_until = -math.inf

    def note_frame(self, taken: float, done: float, motion: bool) -> None:
        if not self.flowing(taken):
            self._frames, self._worked, self._window_start = -1, 0.0, taken
        self._frames, self._worked, self._last_frame = self._frames + 1, self._worked + done - taken, done
        if motion:
            self._last_motion = taken
        span = taken - self._window_start
        if span >= _WINDOW or (not self.fps and self._frames > 2 and span > 0):
            self.fps = self._frames / span
        if span >= _WINDOW:
            if self._worked / span > _STRAINED_SHARE:
                self._strained_until = done + _STRAIN_LASTS
            self._frames, self._worked, self._window_start = 0, 0.0, taken

    def note_loss(self) -> None:
        self.fps, self._last_frame = 0.0, -math.inf

    def want_pictures(self, now: float) -> None:
        self._wanted_until = now + _WANTED_FOR

    def watched(self, now: float) -> bool:
        return now < self._wanted_until

    def take_picture(self, now: float, motion: bool) -> bool:
        """Whether to hand this frame to the viewers."""
        lively = motion and not self.strained(now)
        due = self.watched(now) and (lively or now - self._last_picture >= _STILL_PICTURE_EVERY)
        if due:
            self._last_picture = now
        return due

    def flowing(self, now: float) -> bool:
        return now - self._last_frame < _FLOWING_WITHIN

    def idle(self, now: float) -> bool:
        return now - self._last_motion > _IDLE_AFTER and not self.watched(now)

    def strained(self, now: float) -> bool:
        return now < self._strained_until or too_hot()

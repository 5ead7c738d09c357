"""Takes frames at the wanted rate from a camera whose own rate is left alone."""

from collections.abc import Callable

from device.camera.base import IDLE_FPS

_EARLY = 0.75  # of a frame period: ask before the frame is due, or every other one would be missed


class Pace:
    def __init__(self, fps: int, clock: Callable[[], float], sleep: Callable[[float], None]) -> None:
        self._fps, self._clock, self._sleep = fps, clock, sleep
        self._taken_at = 0.0
        self.idle = False

    def wait(self) -> None:
        rate = min(self._fps, IDLE_FPS) if self.idle else self._fps
        self._sleep(max(0.0, self._taken_at + _EARLY / rate - self._clock()))

    def taken(self) -> float:
        """Note that a frame has come, and give its time."""
        self._taken_at = self._clock()
        return self._taken_at

"""How fast one viewer can be fed.

Sending only the newest frame is not enough: a slow phone's own buffers hold a second or two of video.
So a viewer that makes a write wait is given less than it was taking, which empties them, and then
slowly more again.
"""

import math

_BLOCKED_SECONDS = 0.15
_BACK_OFF = 0.5
_GROWTH_PER_SECOND = 0.04
_LEAST_RATE = 10_000  # bytes a second
_SLOW_RATE = 300_000  # below this, small pictures often are better than large ones seldom


class Pace:
    def __init__(self) -> None:
        self._rate = math.inf
        self._due = -math.inf

    @property
    def slow(self) -> bool:
        return self._rate < _SLOW_RATE

    def is_due(self, now: float) -> bool:
        return now >= self._due

    def note(self, size: int, began: float, ended: float) -> None:
        """Record one write."""
        if ended - began > _BLOCKED_SECONDS:
            self._rate = max(_LEAST_RATE, _BACK_OFF * min(self._rate, size / (ended - began)))
        else:
            self._rate *= 1 + _GROWTH_PER_SECOND * min(1.0, ended - self._due)
        self._due = ended + size / self._rate

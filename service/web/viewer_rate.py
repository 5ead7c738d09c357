"""How fast one viewer can be fed.

Sending only the newest frame is not enough: a slow phone's own buffers hold a second or two of video.
So a viewer that makes a write wait is given less than it was taking, which empties them, and then
slowly more again.
"""

import math

_BLOCKED_SECONDS = 0.15
_BACK_OFF, _DEEPEST_CUT = 0.5, 0.2
_GROWTH_PER_SECOND = 0.05
_LEAST_RATE = 15_000  # bytes a second
_SLOW_RATE = 300_000  # below this, small pictures often are better than large ones seldom


class ViewerRate:
    def __init__(self) -> None:
        self._rate = math.inf
        self._written = self._due = -math.inf

    @property
    def slow(self) -> bool:
        return self._rate < _SLOW_RATE

    def is_due(self, now: float) -> bool:
        return now >= self._due

    def note(self, size: int, began: float, ended: float) -> None:
        """Record one write."""
        if ended - began > _BLOCKED_SECONDS:
            taken = min(self._rate, size / (ended - began))
            # One long hiccup on a good network must not cost minutes of poor video.
            least = max(_LEAST_RATE, _DEEPEST_CUT * min(self._rate, _SLOW_RATE))
            self._rate = max(least, _BACK_OFF * taken)
        else:
            self._rate *= 1 + _GROWTH_PER_SECOND * min(1.0, ended - self._written)
        self._written, self._due = ended, ended + size / self._rate

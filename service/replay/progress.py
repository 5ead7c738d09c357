"""How far a replay has come, on standard error. A short one says nothing."""

import time
from collections.abc import Callable
from typing import TextIO

_ON_A_TERMINAL = (1.0, 0.25)  # seconds before the first report, and between reports
_IN_A_LOG = (10.0, 10.0)


def minutes(seconds: float) -> str:
    whole, tenths = divmod(round(seconds * 10), 600)
    return f"{whole}:{tenths / 10:04.1f}"


class Progress:
    """A terminal gets one line that is written over; anything else gets a line now and then."""

    def __init__(self, length: float, stream: TextIO, clock: Callable[[], float] = time.monotonic) -> None:
        self._length, self._stream, self._clock = length, stream, clock
        self._in_place = stream.isatty()
        first, self._every = _ON_A_TERMINAL if self._in_place else _IN_A_LOG
        self._began = clock()
        self._due, self._shown = self._began + first, 0

    def reach(self, position: float) -> None:
        now = self._clock()
        if now < self._due:
            return
        self._due = now + self._every
        line = f"replayed {minutes(position)}"
        if 0 < position <= self._length:
            left = (now - self._began) * (self._length / position - 1)
            line += f" of {minutes(self._length)} ({position / self._length:.0%}), about {left:.0f} s to go"
        if self._in_place:
            self._write(f"\r{line:{self._shown}}")
            self._shown = max(self._shown, len(line))
        else:
            self._write(line + "\n")

    def clear(self) -> None:
        """Call before anything else is printed."""
        if self._shown:
            self._write(f"\r{'':{self._shown}}\r")
            self._shown = 0

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()

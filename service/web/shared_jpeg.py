"""The JPEG that all viewers share. It is made only when someone asks, and only if something changed."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from service.web.backend import Backend
from service.web.overlay import FULL, LIGHT, Quality, drawn_from, encode, render

_INTERVAL, _STRAINED_INTERVAL = 0.1, 0.25
_FLOWING_SECONDS = 1.5  # pictures flow for two seconds after each request for them
_WAKING_SECONDS = 1.5


@dataclass(frozen=True)
class _Made:
    jpeg: bytes
    at: float
    facts: object  # while these stay equal, so does the JPEG


class SharedJpeg:
    def __init__(self, backend: Backend, clock: Callable[[], float] = time.monotonic) -> None:
        self._backend, self._clock = backend, clock
        self._wanted_at = -math.inf
        self._lock = threading.Lock()
        self._made: dict[tuple[bool, Quality], _Made] = {}

    def interval(self) -> float:
        """Seconds from one streamed frame to the next."""
        return _STRAINED_INTERVAL if self._backend.strained() else _INTERVAL

    def _wake(self) -> bool:
        """Whether there is a view of the camera's, and not just one left over from an earlier viewer."""
        backend = self._backend
        serial, _ = backend.pictures.wait(-1, 0)
        backend.want_pictures()
        if not backend.healthy():
            return False
        if self._clock() - self._wanted_at > _FLOWING_SECONDS:
            backend.pictures.wait(serial, _WAKING_SECONDS)
        self._wanted_at = self._clock()
        return True

    def frame(self, overlay: bool, slow_viewer: bool) -> bytes:
        """For streams. Viewers ask out of step, so a frame is reused until nearly the next is due."""
        quality = LIGHT if slow_viewer or self._backend.strained() else FULL
        return self._jpeg(overlay, quality, reuse_for=0.8 * self.interval())

    def snapshot(self, overlay: bool) -> bytes:
        return self._jpeg(overlay, FULL, reuse_for=0)

    def _jpeg(self, overlay: bool, quality: Quality, reuse_for: float) -> bytes:
        live = self._wake()
        with self._lock:
            made, now = self._made.get((overlay, quality)), self._clock()
            if made and now - made.at < reuse_for:
                return made.jpeg
            with self._backend.pictures.lent() as (serial, picture):
                picture = picture if live else None
                state, table = self._backend.states.value, self._backend.settings.table
                drawn = drawn_from(state, table) if overlay or picture is None else None
                facts = None if picture is None else serial, drawn
                if made and made.facts == facts:
                    return made.jpeg
                canvas = render(picture, state, table, quality.most_pixels, overlay)
            made = self._made[overlay, quality] = _Made(encode(canvas, quality), now, facts)
            return made.jpeg

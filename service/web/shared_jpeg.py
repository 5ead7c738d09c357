"""The JPEG that all viewers share. It is made only when someone asks, and only if something changed."""

import math
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass

from device.camera.base import Image
from service.web.backend import Backend
from service.web.overlay import FULL, LIGHT, Quality, drawn_from, render_jpeg

_INTERVAL, _STRAINED_INTERVAL = 0.1, 0.25
_FLOWING_SECONDS = 1.5  # pictures flow for two seconds after each request for them
_WAKING_SECONDS = 1.5


@dataclass(frozen=True)
class _Made:
    jpeg: bytes
    at: float
    picture: Callable[[], Image | None] | None  # weak, so that a full picture is not kept for nobody
    facts: object

    def shows(self, picture: Image | None, facts: object) -> bool:
        if picture is None or self.picture is None:
            return picture is None and self.picture is None and facts == self.facts
        return self.picture() is picture and facts == self.facts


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
            picture = self._backend.pictures.value if live else None  # so that waiting viewers hold none
            state, table = self._backend.states.value, self._backend.settings.table
            facts = drawn_from(state, table) if overlay or picture is None else None
            made, now = self._made.get((overlay, quality)), self._clock()
            if made is None or not (now - made.at < reuse_for or made.shows(picture, facts)):
                jpeg = render_jpeg(picture, state, table, quality, overlay)
                made = _Made(jpeg, now, None if picture is None else weakref.ref(picture), facts)
                self._made[overlay, quality] = made
            return made.jpeg

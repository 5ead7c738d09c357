"""Keeps the recent video and each round's last picture: the frame loop adds, and the web app reads."""

import math
import threading
from dataclasses import asdict
from typing import Any

from device.camera.base import Frame
from device.camera.clip import clip_parts
from device.errors import NotFound
from service.look_back.endings import Ending, Endings, Shot
from service.look_back.footage import Footage
from service.settings.schema import Settings
from service.table.notation import one_line
from service.table.state import State


class Keeper:
    """Safe to call from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._footage: Footage | None = None
        self._endings = Endings()

    def see(
        self,
        frame: Frame,
        state: State,
        settings: Settings,
        now: float,
        *,
        busy: bool,
        strained: bool,
        flipped: bool,
    ) -> None:
        """`frame` is as the camera gave it, before it is turned or `flipped`."""
        if not settings.camera.keep_seconds:
            return
        with self._lock:
            if self._footage is None or self._footage.grid[:2] != frame.size:
                self._footage = Footage(frame, now)
            footage = self._footage

            def look() -> Shot:
                footage.catch_up(frame, now)
                return Shot(footage.grid, dict(footage.latest), settings.camera.rotate, flipped)

            self._endings.see(state, settings, now, busy, look)
            footage.see(frame, now, settings.camera.keep_seconds, busy=busy, strained=strained)

    def forget_old(self, settings: Settings, now: float) -> None:
        """Call every few seconds, camera or not, and when the settings change."""
        seconds = settings.camera.keep_seconds
        with self._lock:
            self._endings.forget_old(now if seconds else math.inf)
            if self._footage and seconds and now - self._footage.seen_at < seconds:
                self._footage.forget_before(now - seconds)
            else:
                self._footage = None

    def endings(self) -> list[Ending]:
        with self._lock:
            return self._endings.newest_first()

    def clip(self, state: State, settings: Settings, now: float) -> list[bytes]:
        """The file in pieces. Raises NotFound."""
        self.forget_old(settings, now)
        with self._lock:
            if not settings.camera.keep_seconds:
                raise NotFound("no video is being kept; set camera.keep_seconds first")
            if not self._footage:
                raise NotFound("the camera has sent no picture lately")
            grid, steps, end = self._footage.grid, self._footage.steps(), self._footage.seen_at
        notes = {"table": one_line(state), "settings": _for_replay(settings)}
        return clip_parts(grid, steps, end, settings.camera.fps, notes)


def _for_replay(settings: Settings) -> dict[str, Any]:
    """What bears on the table, and nothing about the device or its network."""
    return {
        "rules": asdict(settings.rules),
        "table": asdict(settings.table),
        "camera": {"rotate": settings.camera.rotate},
        "leds": {"seat": settings.leds.seat},
    }

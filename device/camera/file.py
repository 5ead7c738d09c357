"""A video, a clip or a still picture as a camera."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import cv2

from device.camera.base import USUAL_FPS, EndOfVideo, Frame
from device.camera.containers import Container, describe
from device.camera.frames import ArrayFrame, shrink
from device.errors import BadInput

_PICTURE_ENDINGS = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"}
_STILL_FRAMES = 45  # long enough for the tracker to agree with itself
_LONGEST_WAIT = 1.0


class Reel(Protocol):
    """One pass through a file."""

    period: float  # seconds from one frame to the next
    seconds: float  # the whole length; 0 if it is not known
    number: int  # of the current frame, those that could not be decoded counted
    damage: list[tuple[float, float]]  # from when to when nothing could be decoded, so far

    def advance(self) -> float | None:
        """Move on one frame. Its time in the file, or None at the end."""

    def frame(self, number: int, time: float) -> Frame: ...

    def rewind(self) -> None: ...

    def close(self) -> None: ...


class FileCamera:
    """`live` paces the file in real time and loops it; otherwise it runs flat out, to EndOfVideo."""

    name = "file"

    def __init__(
        self,
        path: str | Path,
        *,
        live: bool,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.reel = _open_reel(Path(path))
        self._live, self._clock, self._sleep = live, clock, sleep
        self._number, self._time = -1, 0.0
        self._lap_number, self._lap_start = 0, 0.0
        self._started: float | None = None

    def read(self) -> Frame:
        self._advance()
        if self._live:
            self._keep_pace()
        return self.reel.frame(self._number, self._time)

    @property
    def notes(self) -> dict[str, Any]:
        """What a clip says of the table that it shows; empty for any other file."""
        return getattr(self.reel, "notes", {})

    def set_idle(self, idle: bool) -> None:
        """A video must be decoded frame by frame however little happens in it."""

    def meter(self, paper_level: float | None) -> None:
        """A recording's exposure cannot be changed."""

    def close(self) -> None:
        self.reel.close()

    def _advance(self) -> None:
        following = self._time + self.reel.period if self._number >= 0 else 0.0
        while (position := self.reel.advance()) is None:
            if not self._live:
                raise EndOfVideo
            self.reel.rewind()
            self._lap_number, self._lap_start = self._number + 1, following
        stamped = self._lap_start + position
        self._time = stamped if stamped > self._time else following  # some files have no time stamps
        self._number = self._lap_number + self.reel.number

    def _keep_pace(self) -> None:
        """Wait for this frame's moment, or skip frames to catch up, as a real camera would."""
        now = self._clock()
        if self._started is None or abs(now - self._started - self._time) > _LONGEST_WAIT:
            early = self._started is not None and self._started + self._time > now
            self._started = now - self._time + (_LONGEST_WAIT if early else 0.0)
        while self._started + self._time + self.reel.period < now:
            self._advance()
        self._sleep(min(_LONGEST_WAIT, max(0.0, self._started + self._time - self._clock())))


class _Still:
    period, seconds = 1 / USUAL_FPS, _STILL_FRAMES / USUAL_FPS

    def __init__(self, path: Path) -> None:
        from device.pictures import load_picture

        self._image = load_picture(path)
        self._small = shrink(self._image)
        self.number = -1
        self.damage: list[tuple[float, float]] = []

    def advance(self) -> float | None:
        self.number += 1
        return self.number * self.period if self.number < _STILL_FRAMES else None

    def frame(self, number: int, time: float) -> Frame:
        return ArrayFrame(number, time, self._image, self._small)

    def rewind(self) -> None:
        self.number = -1

    def close(self) -> None:
        pass


def load_decoder_for(source: str) -> None:
    """Ahead of time, if it may be a video. Any fault is named when the file is opened."""
    with suppress(OSError, ImportError):
        if (path := Path(source)).is_file() and path.suffix.lower() not in _PICTURE_ENDINGS:
            import_module("device.camera.video")


def _open_reel(path: Path) -> Reel:
    container = _examine(path)
    if container.is_clip:
        from device.camera.clip import Clip

        return Clip(path)
    if path.suffix.lower() in _PICTURE_ENDINGS:
        return _Still(path)
    if not str(path.absolute()).isprintable():  # OpenCV crashes on a name that is not valid UTF-8
        raise BadInput(f"{os.fsencode(path)!r} has a name that cannot be opened; rename it")
    if cv2.haveImageReader(str(path)):
        return _Still(path)
    try:
        from device.camera.video import Video
    except ImportError as error:
        raise BadInput(f"a video needs PyAV, which does not load ({error}); install Upcard again") from None
    return Video(path, container)


def _examine(path: Path) -> Container:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path} is not a video or picture file")
        if not found.st_size:
            raise BadInput(f"{path} is empty")
        with path.open("rb") as file:
            container = describe(file, found.st_size)
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if container.cut_short:
        raise BadInput(f"{path} is truncated: its end is missing; copy it again")
    return container

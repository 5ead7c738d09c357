"""A video or a still picture as a camera."""

import os
import stat
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from device.camera.base import EndOfVideo, Frame, Image
from device.camera.containers import cut_short
from device.camera.frames import ArrayFrame, LazyFrame, shrink
from device.errors import BadInput, CameraError

_PICTURE_ENDINGS = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"}
_USUAL_FPS = 15.0
_STILL_FRAMES = 45  # long enough for the tracker to agree with itself
_LONGEST_WAIT = 1.0
_TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays any .txt file as a video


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
        self._reel = _open_reel(Path(path))
        self._live, self._clock, self._sleep = live, clock, sleep
        self._number, self._time = -1, 0.0
        self._lap_start = 0.0
        self._started: float | None = None

    def read(self) -> Frame:
        self._advance()
        if self._live:
            self._keep_pace()
        return self._reel.frame(self._number, self._time)

    def set_idle(self, idle: bool) -> None:
        """A video must be decoded frame by frame however little happens in it."""

    def meter(self, paper_level: float | None) -> None:
        """A recording's exposure cannot be changed."""

    def close(self) -> None:
        self._reel.close()

    def _advance(self) -> None:
        following = self._time + self._reel.period if self._number >= 0 else 0.0
        while (position := self._reel.advance()) is None:
            if not self._live:
                raise EndOfVideo
            self._reel.rewind()
            self._lap_start = following
        stamped = self._lap_start + position
        self._time = stamped if stamped > self._time else following  # some files have no time stamps
        self._number += 1

    def _keep_pace(self) -> None:
        """Wait for this frame's moment, or skip frames to catch up, as a real camera would."""
        now = self._clock()
        if self._started is None or abs(now - self._started - self._time) > _LONGEST_WAIT:
            early = self._started is not None and self._started + self._time > now
            self._started = now - self._time + (_LONGEST_WAIT if early else 0.0)
        while self._started + self._time + self._reel.period < now:
            self._advance()
        self._sleep(min(_LONGEST_WAIT, max(0.0, self._started + self._time - self._clock())))


class _Still:
    period = 1 / _USUAL_FPS

    def __init__(self, path: Path) -> None:
        from device.pictures import load_picture

        self._image = load_picture(path)
        self._small = shrink(self._image)
        self._shown = 0

    def advance(self) -> float | None:
        self._shown += 1
        return (self._shown - 1) * self.period if self._shown <= _STILL_FRAMES else None

    def frame(self, number: int, time: float) -> Frame:
        return ArrayFrame(number, time, self._image, self._small)

    def rewind(self) -> None:
        self._shown = 0

    def close(self) -> None:
        pass


class _Video:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._open()

    def _open(self) -> None:
        # Decoder threads cost more CPU than they save. OpenCV 4.6 has no such setting.
        options = [cv2.CAP_PROP_N_THREADS, 1] if hasattr(cv2, "CAP_PROP_N_THREADS") else []
        self._capture = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG, options)
        found, first = self._capture.read()
        if not found or self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
            self.close()
            raise BadInput(f"{self._path} is not a video or picture that can be read")
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.period = 1 / (fps if 0.1 <= fps <= 480 else _USUAL_FPS)
        self.size = (first.shape[1], first.shape[0])
        self._buffer: Image | None = first
        self._at_start = self._retrieved = True

    def advance(self) -> float | None:
        """Move on one frame without converting it. Its time in the file, or None at the end."""
        if self._at_start:
            self._at_start = False
            return 0.0
        self._retrieved = False
        return self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if self._capture.grab() else None

    def frame(self, number: int, time: float) -> Frame:
        return _VideoFrame(number, time, self)

    def pixels(self, *, keep: bool) -> Image:
        """The current frame. Unless it is kept, its memory serves the next one, which saves a third.

        Taking only the luma plane would be cheaper still, but OpenCV fixes the conversion at a
        capture's first frame, and the reader needs colour.
        """
        if self._buffer is None or not self._retrieved:
            self._retrieved, self._buffer = self._capture.retrieve(self._buffer)
        picture = self._buffer
        if picture is None or not self._retrieved:
            raise CameraError(f"{self._path} has a frame that cannot be decoded")
        if keep:
            self._buffer = None
        return picture

    def rewind(self) -> None:
        self.close()
        try:
            self._open()  # not every format can seek
        except BadInput as error:
            raise CameraError(str(error)) from None

    def close(self) -> None:
        self._capture.release()


class _VideoFrame(LazyFrame):
    def __init__(self, number: int, time: float, video: _Video) -> None:
        super().__init__(number, time, video.size)
        self._video = video

    def _make_small(self) -> Image:
        return shrink(self._video.pixels(keep=False) if self._image is None else self._image)

    def _make_image(self) -> Image:
        return self._video.pixels(keep=True)


def _open_reel(path: Path) -> _Still | _Video:
    _check_whole(path)
    if path.suffix.lower() in _PICTURE_ENDINGS:
        return _Still(path)
    if not str(path.absolute()).isprintable():  # OpenCV crashes on a name that is not valid UTF-8
        raise BadInput(f"{os.fsencode(path)!r} has a name that cannot be opened; rename it")
    return _Still(path) if cv2.haveImageReader(str(path)) else _Video(path)


def _check_whole(path: Path) -> None:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path} is not a video or picture file")
        if not found.st_size:
            raise BadInput(f"{path} is empty")
        with path.open("rb") as file:
            if cut_short(file, found.st_size):
                raise BadInput(f"{path} is truncated: its end is missing; copy it again")
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None

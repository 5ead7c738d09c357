"""A replay's picture with the table drawn on it, written as a video."""

import math
import os
from pathlib import Path

import cv2

from device.camera.base import Frame, Image
from device.camera.containers import describe
from device.errors import BadInput, StorageError
from service.files import storage_error
from service.settings.schema import TableSettings
from service.table.state import State
from service.web.overlay import FULL, render

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_MOST_FPS = 30
_LONGEST_PAUSE = 60.0  # seconds; a wild time stamp must not fill the disk


class Film:
    """At a steady rate on the source's clock. The file takes its name only once it has been closed whole."""

    def __init__(self, path: Path, source: Path, period: float, table: TableSettings) -> None:
        if path.suffix.lower() not in _CODECS or not str(path.absolute()).isprintable():
            raise BadInput(f"--overlay needs a plain file name that ends in one of {', '.join(_CODECS)}")
        if path.exists() and (path.samefile(source) or not path.is_file()):
            raise BadInput(f"--overlay would replace {path}; choose another name")
        self._path, self._table = path, table
        self._partial = path.with_name(f".{path.stem}.{os.urandom(4).hex()}.partial{path.suffix}")
        try:
            self._partial.touch()
        except OSError as error:
            raise storage_error("write", path, error) from None
        self._fps = round(min(_MOST_FPS, max(1.0, 1 / period)), 2)
        self._writer: cv2.VideoWriter | None = None
        self._last: Image | None = None
        self._places = 0

    def add(self, frame: Frame, state: State) -> None:
        place = round(frame.time * self._fps)
        if place < self._places:
            return
        picture = render(frame.image(), state, self._table, FULL.most_pixels)
        picture = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]  # as codecs need
        writer = self._writer or self._open(picture)
        for _ in range(min(place - self._places, math.ceil(_LONGEST_PAUSE * self._fps))):
            writer.write(picture if self._last is None else self._last)
        writer.write(picture)
        self._last, self._places = picture, place + 1

    def finish(self) -> None:
        """OpenCV reports no failed write, so the file is read back."""
        if self._writer:
            self._writer.release()
        try:
            with self._partial.open("rb") as file:
                cut_short = describe(file, self._partial.stat().st_size).cut_short
            written = cv2.VideoCapture(str(self._partial.absolute()), cv2.CAP_FFMPEG)
            frames = written.get(cv2.CAP_PROP_FRAME_COUNT)
            written.release()
            if cut_short or frames < 1:
                raise StorageError(f"{self._path} could not be written whole; is the disk full?")
            self._partial.replace(self._path)
        except OSError as error:
            raise storage_error("write", self._path, error) from None

    def close(self) -> None:
        if self._writer:
            self._writer.release()
        self._partial.unlink(missing_ok=True)

    def _open(self, picture: Image) -> cv2.VideoWriter:
        codec = int.from_bytes(_CODECS[self._path.suffix.lower()].encode(), "little")
        size = picture.shape[1], picture.shape[0]
        self._writer = cv2.VideoWriter(str(self._partial.absolute()), cv2.CAP_FFMPEG, codec, self._fps, size)
        if not self._writer.isOpened():
            raise StorageError(f"this OpenCV cannot write {self._path.suffix} files; try .avi")
        return self._writer

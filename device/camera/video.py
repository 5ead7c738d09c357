"""A video file's frames through FFmpeg: upright, converted only when used, and read on past damage."""

from pathlib import Path

import cv2
import numpy as np

from device.camera.base import USUAL_FPS, Frame, Image
from device.camera.containers import Container
from device.camera.frames import LazyFrame, rotated
from device.errors import BadInput, CameraError
from device.system.heap import return_free_memory
from device.system.libraries import unmap_libraries

# Decoder threads cost more CPU than they save, and delay each frame. OpenCV 4.6 has no such setting.
ONE_THREAD = [cv2.CAP_PROP_N_THREADS, 1] if hasattr(cv2, "CAP_PROP_N_THREADS") else []

_TEXT_CODEC = int.from_bytes(b"ansi", "little")  # FFmpeg plays any .txt file as a video
_MOST_FAILURES = 10_000  # in a row; at the real end of a file each takes microseconds
_MISSING_END = 1.0  # seconds


class Video:
    def __init__(self, path: Path, container: Container) -> None:
        self._path, self._container = path, container
        self.damage: list[tuple[float, float]] = []
        self._picture: Image = np.empty(0, np.uint8)
        self._open()

    def _open(self) -> None:
        self._capture = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG, ONE_THREAD)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        fps, self._frames = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.period = 1 / (fps if 0.1 <= fps <= 480 else USUAL_FPS)
        self.seconds = self._container.seconds or max(0.0, self._frames * self.period)
        self.number, self._position = -1, -self.period
        self.damage.clear()
        if not (self._grab() and self._retrieve()) or self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
            self.close()
            raise BadInput(f"{self._path} is not a video or picture that can be read")
        self.size = (self._picture.shape[1], self._picture.shape[0])
        self._at_start = True

    def advance(self) -> float | None:
        """Move on one frame without converting it. Its time in the file, or None at the end."""
        if self._at_start:
            self._at_start = False
            return self._position if self.damage else 0.0
        self._retrieved = False
        return self._position if self._grab() else None

    def _grab(self) -> bool:
        """OpenCV fails in the same way at a damaged frame and at the end, so the frames due are all tried."""
        due, left = self._position + self.period, self._frames - self.number - 1
        for failures in range(round(min(max(1, left), _MOST_FAILURES))):
            if self._capture.grab():
                self.number += 1 + failures
                self._position = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                if failures:
                    self.damage.append((due, max(due, self._position)))
                return True
        if left > 0 and (self._container.seconds or 0.0) - due > _MISSING_END:
            self.damage.append((due, self.seconds))
        return False

    def frame(self, number: int, time: float) -> Frame:
        return rotated(_VideoFrame(number, time, self), self._container.turn)

    def pixels(self) -> Image:
        """The current frame.

        Taking only the luma plane would be cheaper still, but OpenCV fixes the conversion at a
        capture's first frame, and the reader needs colour.
        """
        if not (self._retrieved or self._retrieve()):
            raise CameraError(f"{self._path} has a frame that cannot be decoded")
        return self._picture

    def _retrieve(self) -> bool:
        """Into the last picture's memory."""
        self._retrieved, picture = self._capture.retrieve(self._picture)
        self._picture = picture if self._retrieved else self._picture
        return self._retrieved

    def rewind(self) -> None:
        self.close()
        return_free_memory()  # the new decoder's pictures will not fall where the old one's were
        try:
            self._open()  # not every format can seek
        except BadInput as error:
            raise CameraError(str(error)) from None
        unmap_libraries()  # opening a file runs a little of every format's code

    def close(self) -> None:
        self._capture.release()


class _VideoFrame(LazyFrame):
    def __init__(self, number: int, time: float, video: Video) -> None:
        super().__init__(number, time, video.size)
        self._video = video

    def _make_image(self) -> Image:
        return self._video.pixels()

"""A video file's frames through PyAV: upright, converted only when used, and read on past damage.

OpenCV can decode too, but it makes every frame that the gate looks at in colour, and then copies it.
"""

from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from device.camera.base import USUAL_FPS, Frame, Image
from device.camera.containers import Container
from device.camera.decoding import decoded, if_known
from device.camera.frames import LazyFrame, rotated, shrink
from device.errors import BadInput, CameraError
from device.system.heap import return_free_memory
from device.system.libraries import unmap_libraries

_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")  # FFmpeg plays any .txt file as a video
_MISSING_END = 1.0  # seconds
_WITH_LUMA = {f"{kind}{chroma}p" for kind in ("yuv", "yuvj") for chroma in (420, 422, 444)}
_FULL_RANGE = 2  # FFmpeg's number for it
_STRETCHED = np.interp(np.arange(256), (16, 235), (0, 255)).round().astype(np.uint8)  # a video's usual range
_NO_PICTURE = av.VideoFrame(2, 2, "gray")


class Video:
    def __init__(self, path: Path, container: Container) -> None:
        self._path, self._container = path, container
        self.damage: list[tuple[float, float]] = []
        self._reformatter = VideoReformatter()
        self._open()

    def _open(self) -> None:
        refusal = BadInput(f"{self._path} is not a video or picture that can be read")
        try:
            self._file = if_known(av.open, str(self._path.absolute()), metadata_errors="ignore")
        except (av.FFmpegError, OSError):
            raise refusal from None
        stream = next(iter(self._file.streams.video), None)
        if not (stream and stream.codec_context) or stream.codec_context.name in _TEXT_CODECS:
            self._file.close()
            raise refusal
        # A bare stream has no length, and FFmpeg gives it an average of 25.
        rates = (
            float(rate or 0) for rate in (self._file.duration and stream.average_rate, stream.guessed_rate)
        )
        self.period = 1 / next((fps for fps in rates if 0.1 <= fps <= 480), USUAL_FPS)
        self.seconds = self._container.seconds or max(0, self._file.duration or 0) / av.time_base
        self._frames = stream.frames or round(self.seconds / self.period)
        self._start = float((stream.start_time or 0) * (stream.time_base or 0))
        self.number, self._position, self._decoded = -1, -self.period, decoded(self._file, stream)
        self.damage.clear()
        if not self._grab():
            self.close()
            raise refusal
        self._size, self._at_start = (self._picture.width, self._picture.height), True
        # Only a recent PyAV can convert into memory that is already there, and only at such a width.
        may_reuse = hasattr(self._reformatter, "reformat_to") and self._size[0] % 16 == 0
        self._colours = av.VideoFrame(*self._size, "bgr24") if may_reuse else None
        unmap_libraries()  # opening a file runs a little of every format's code

    def advance(self) -> float | None:
        """Move on one frame without converting it. Its time in the file, or None at the end."""
        if self._at_start:
            self._at_start = False
            return self._position if self.damage else 0.0
        return self._position if self._grab() else None

    def _grab(self) -> bool:
        due, failures = self._position + self.period, 0
        self._picture = _NO_PICTURE  # so that the decoder may use its memory again
        for picture in self._decoded:
            if picture is None:
                failures += 1
                continue
            self._picture, self.number = picture, self.number + 1 + failures
            self._position = due if picture.time is None else picture.time - self._start
            if failures:
                self.damage.append((due, max(due, self._position)))
            return True
        declared = self._container.seconds if self.number + 1 < self._frames else None
        if (end := max(declared or 0.0, due + failures * self.period)) - due > _MISSING_END:
            self.damage.append((due, end))
        return False

    def frame(self, number: int, time: float) -> Frame:
        return rotated(_VideoFrame(number, time, self._size, self), self._container.turn)

    def luma(self) -> Image | None:
        """A small grey copy of the current frame, if it can be had with no conversion."""
        picture = self._picture
        if picture.format.name not in _WITH_LUMA:
            return None
        plane = picture.planes[0]
        small = shrink(
            np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1))
        )
        is_full = "j" in picture.format.name or getattr(picture, "color_range", None) == _FULL_RANGE
        return small if is_full else cv2.LUT(small, _STRETCHED)

    def pixels(self) -> Image:
        """The current frame, at the size of the first."""
        reformatter, colours = self._reformatter, self._colours
        try:
            if colours:
                reformatter.reformat_to(self._picture, colours, threads=1)
            else:
                colours = if_known(reformatter.reformat, self._picture, *self._size, "bgr24", threads=1)
        except (av.FFmpegError, ValueError):
            raise CameraError(f"{self._path} has a frame that cannot be decoded") from None
        return colours.to_ndarray()

    def rewind(self) -> None:
        self.close()
        return_free_memory()  # the new decoder's pictures will not fall where the old one's were
        try:
            self._open()  # not every format can seek
        except BadInput as error:
            raise CameraError(str(error)) from None

    def close(self) -> None:
        self._picture, self._colours = _NO_PICTURE, None
        self._decoded.close()
        self._file.close()


class _VideoFrame(LazyFrame):
    def __init__(self, number: int, time: float, size: tuple[int, int], video: Video) -> None:
        super().__init__(number, time, size)
        self._video = video

    def _make_small(self) -> Image:
        small = self._video.luma()
        return super()._make_small() if small is None else small

    def _make_image(self) -> Image:
        return self._video.pixels()

"""Frames that stay as the camera sent them until their pixels are asked for."""

from typing import NamedTuple

import cv2

from device.camera.base import Image
from device.camera.frames import SMALL_WIDTH, LazyFrame, shrink
from device.errors import CameraError

# At an eighth of the size, libjpeg skips nearly all of its work.
_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
}


class Raw(NamedTuple):
    data: Image  # JPEG bytes, or rows of YUYV pairs or BGR triples
    size: tuple[int, int]

    @property
    def is_jpeg(self) -> bool:
        return self.data.ndim < 3


class RawFrame(LazyFrame):
    def __init__(self, number: int, time: float, raw: Raw) -> None:
        super().__init__(number, time, raw.size)
        self._raw = raw

    def _make_small(self) -> Image:
        data = self._raw.data
        if self._raw.is_jpeg:
            fitting = (how for times, how in _REDUCTIONS.items() if self.size[0] >= times * SMALL_WIDTH)
            return shrink(self._from_jpeg(next(fitting, cv2.IMREAD_GRAYSCALE)))
        return shrink(data[:, :, 0] if data.shape[2] == 2 else data)

    def _make_image(self) -> Image:
        data = self._raw.data
        if self._raw.is_jpeg:
            return self._from_jpeg(cv2.IMREAD_COLOR)
        return cv2.cvtColor(data, cv2.COLOR_YUV2BGR_YUYV) if data.shape[2] == 2 else data

    def _from_jpeg(self, how: int) -> Image:
        picture = cv2.imdecode(self._raw.data.reshape(-1), how | cv2.IMREAD_IGNORE_ORIENTATION)
        if picture is None:
            raise CameraError("the camera sent a damaged frame; check its cable or its network")
        return picture

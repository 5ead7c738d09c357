"""A picture as a grid of small JPEGs, so that only the part that changed has to be encoded again."""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.camera.jpegs import JpegSplitter
from device.errors import CameraError

Tiles = Mapping[int, bytes]  # by their numbers, which run across and then down

_ALONG_LONGER_SIDE = 10
_JPEG_BLOCK = 16  # tiles of whole blocks leave no seams
_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 85)


class Grid(NamedTuple):
    width: int
    height: int
    side: int

    @classmethod
    def over(cls, size: tuple[int, int]) -> "Grid":
        return cls(*size, _JPEG_BLOCK * -(-max(size) // (_JPEG_BLOCK * _ALONG_LONGER_SIDE)))

    @property
    def columns(self) -> int:
        return -(-self.width // self.side)

    @property
    def numbers(self) -> range:
        return range(self.columns * -(-self.height // self.side))

    def part(self, picture: Image, number: int) -> Image:
        """That tile's part of the picture, or of a smaller copy of it."""
        row, column = divmod(number, self.columns)
        height, width = picture.shape[:2]
        left, top = column * self.side * width // self.width, row * self.side * height // self.height
        right = -(-(column + 1) * self.side * width // self.width)
        bottom = -(-(row + 1) * self.side * height // self.height)
        return picture[top:bottom, left:right]

    def encode(self, picture: Image, number: int) -> bytes:
        return cv2.imencode(".jpg", self.part(picture, number), _QUALITY)[1].tobytes()

    def blank(self) -> Image:
        return np.zeros((self.height, self.width, 3), np.uint8)

    def paint(self, picture: Image, tiles: Tiles) -> bool:
        """False if a tile was damaged; its place is left as it was."""
        whole = True
        for number, jpeg in tiles.items():
            part = self.part(picture, number)
            pixels = _decoded(jpeg, (part.shape[1], part.shape[0]))
            if pixels is None:
                whole = False
            else:
                part[:] = pixels
        return whole


def _decoded(jpeg: bytes, size: tuple[int, int]) -> Image | None:
    try:
        raw = JpegSplitter().feed(jpeg)
    except CameraError:
        return None
    how = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    return cv2.imdecode(raw.data, how) if raw and raw.size == size else None

"""Frames made from arrays, and the smaller pictures that the motion gate and the stream need."""

import math

import cv2

from device.camera.base import Frame, Image

SMALL_WIDTH = 160
STREAMED_PIXELS = 1280 * 720
_NEARLY_HALF = 0.6
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def shrink(image: Image) -> Image:
    """A small grey copy. Each pixel averages four samples: a tenth of the cost of averaging them all."""
    height = max(1, round(SMALL_WIDTH * image.shape[0] / image.shape[1]))
    samples = cv2.resize(image, (2 * SMALL_WIDTH, 2 * height), interpolation=cv2.INTER_NEAREST)
    if samples.ndim == 3:
        samples = cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY)
    return cv2.resize(samples, (SMALL_WIDTH, height), interpolation=cv2.INTER_AREA)


def within_pixels(image: Image, most: int) -> Image:
    return image if image.shape[0] * image.shape[1] <= most else copy_within(image, most)


def copy_within(image: Image, most: int, over: Image | None = None) -> Image:
    """A copy of at most so many pixels, written over another picture if that has the right shape.

    Linear, because area averaging would cost more than drawing and encoding the result.
    """
    height, width = image.shape[:2]
    zoom = min(1, math.sqrt(most / (width * height)))
    if 0.5 < zoom < _NEARLY_HALF:
        zoom = 0.5  # OpenCV halves by averaging, and in less time
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    return cv2.resize(image, size, over, interpolation=cv2.INTER_LINEAR)


class LazyFrame:
    """A frame that makes each of its pictures once, when it is first asked for."""

    def __init__(self, number: int, time: float, size: tuple[int, int]) -> None:
        self.number, self.time, self.size = number, time, size
        self._small: Image | None = None
        self._image: Image | None = None

    def small(self) -> Image:
        if self._small is None:
            self._small = self._make_small()
        return self._small

    def image(self) -> Image:
        if self._image is None:
            self._image = self._make_image()
        return self._image

    def _make_small(self) -> Image:
        return shrink(self.image())

    def _make_image(self) -> Image:
        raise NotImplementedError


class ArrayFrame(LazyFrame):
    """A picture that is already in memory. A source that repeats one can pass its `small` too."""

    def __init__(self, number: int, time: float, image: Image, small: Image | None = None) -> None:
        super().__init__(number, time, (image.shape[1], image.shape[0]))
        self._image, self._small = image, small


class _RotatedFrame(LazyFrame):
    def __init__(self, frame: Frame, degrees: int) -> None:
        width, height = frame.size
        super().__init__(frame.number, frame.time, frame.size if degrees == 180 else (height, width))
        self._frame, self._turn = frame, _TURNS[degrees]

    def _make_small(self) -> Image:
        turned = cv2.rotate(self._frame.small(), self._turn)
        if SMALL_WIDTH <= turned.shape[1] <= 2 * SMALL_WIDTH:
            return turned
        return cv2.resize(turned, (SMALL_WIDTH, max(1, round(SMALL_WIDTH * self.size[1] / self.size[0]))))

    def _make_image(self) -> Image:
        return cv2.rotate(self._frame.image(), self._turn)


class _MirroredFrame(LazyFrame):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.number, frame.time, frame.size)
        self._frame = frame

    def _make_small(self) -> Image:
        return cv2.flip(self._frame.small(), 1)

    def _make_image(self) -> Image:
        return cv2.flip(self._frame.image(), 1)


def mirrored(frame: Frame) -> Frame:
    return _MirroredFrame(frame)


def rotated(frame: Frame, degrees: int) -> Frame:
    """The frame turned clockwise by 0, 90, 180 or 270 degrees. Its pixels still cost nothing until used."""
    return _RotatedFrame(frame, degrees) if degrees else frame

"""Smooth outlines from short path strings, and a canvas that is measured in millimetres."""

import re
from functools import cache

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point

Colour = tuple[int, int, int]  # blue, green, red

_CURVE_STEPS = 10
_FRACTION_BITS = 4  # OpenCV draws to a sixteenth of a pixel

SUIT_OUTLINES = {  # each fills a box from -50 to 50
    "H": "M0 50 C-14 24 -50 4 -50 -22 C-50 -56 -8 -60 0 -24 C8 -60 50 -56 50 -22 C50 4 14 24 0 50",
    "D": "M0 -52 C12 -32 28 -14 44 0 C28 14 12 32 0 52 C-12 32 -28 14 -44 0 C-28 -14 -12 -32 0 -52",
    "S": "M0 -52 C14 -26 48 -10 48 14 C48 40 14 42 4 22 C6 36 10 44 20 50 L-20 50 C-10 44 -6 36 -4 22 "
    "C-14 42 -48 40 -48 14 C-48 -10 -14 -26 0 -52",
    "C": "M-11 -7 C-38 -26 -20 -50 0 -50 C20 -50 38 -26 11 -7 C32 -22 52 -8 52 11 C52 38 14 44 4 17 "
    "C5 34 10 44 20 50 L-20 50 C-10 44 -5 34 -4 17 C-14 44 -52 38 -52 11 C-52 -8 -32 -22 -11 -7",
}


@cache
def strokes(path: str) -> tuple[Image, ...]:
    """The points of each stroke of a path in SVG's notation, of which M, L and C are understood."""
    found: list[list[Image]] = []
    along = np.linspace(0, 1, _CURVE_STEPS + 1)[1:, None]
    weights = np.hstack(
        [(1 - along) ** 3, 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along), along**3]
    )
    for verb, numbers in re.findall(r"([MLC])([^MLC]+)", path):
        points = np.array(numbers.split(), float).reshape(-1, 2)
        if verb == "M":
            found.append([])
        if verb == "C":
            points = weights @ np.vstack([found[-1][-1], points])
        found[-1].extend(points)
    return tuple(np.array(points) for points in found)


def _fixed(points: Image) -> Image:
    return np.rint(points * 2**_FRACTION_BITS).astype(np.int32)


class Canvas:
    """A BGR picture to draw on, with (0, 0) in its middle."""

    def __init__(self, image: Image, per_mm: float) -> None:
        self.image, self._per_mm = image, per_mm
        self._middle = np.array([image.shape[1] - 1, image.shape[0] - 1]) / 2

    @classmethod
    def blank(cls, width: float, height: float, per_mm: float, colour: Colour) -> "Canvas":
        image = np.zeros((round(height * per_mm), round(width * per_mm), 3), np.uint8)
        return cls(cv2.rectangle(image, (0, 0), image.shape[1::-1], colour, cv2.FILLED), per_mm)

    def _placed(self, path: str, at: Point, scale: float) -> list[Image]:
        return [_fixed((points * scale + at) * self._per_mm + self._middle) for points in strokes(path)]

    def fill(self, path: str, colour: Colour, at: Point = (0, 0), scale: float = 1) -> None:
        cv2.fillPoly(self.image, self._placed(path, at, scale), colour, cv2.LINE_AA, _FRACTION_BITS)

    def line(self, path: str, colour: Colour, width: float, at: Point = (0, 0), closed: bool = False) -> None:
        thickness = max(1, round(width * self._per_mm))
        points = self._placed(path, at, 1)
        cv2.polylines(self.image, points, closed, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)

    def disc(self, at: Point, radius: float, colour: Colour, ring: float | None = None) -> None:
        x, y = _fixed(np.array(at) * self._per_mm + self._middle).tolist()
        size = round(radius * self._per_mm * 2**_FRACTION_BITS)
        thickness = cv2.FILLED if ring is None else max(1, round(ring * self._per_mm))
        cv2.circle(self.image, (x, y), size, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)

    def pip(self, suit: str, at: Point, height: float, colour: Colour) -> None:
        """A negative height draws it upside down."""
        self.fill(SUIT_OUTLINES[suit], colour, at, height / 100)

    def stamp(self, ink: Image, at: Point, height: float, colour: Colour, degrees: float = 0) -> None:
        """Print a bitmap (255 is ink) with its middle at `at`, turned clockwise."""
        shrink = height * self._per_mm / ink.shape[0]
        ink = cv2.resize(
            ink,
            (max(1, round(ink.shape[1] * shrink)), max(1, round(ink.shape[0] * shrink))),
            interpolation=cv2.INTER_AREA,
        )
        middle = (ink.shape[1] - 1) / 2, (ink.shape[0] - 1) / 2
        target = np.array(at) * self._per_mm + self._middle
        reach = np.hypot(*ink.shape) / 2 + 1
        left, top = np.maximum(target - reach, 0).astype(int)
        right, bottom = np.maximum(target + reach + 1, 0).astype(int)
        window = self.image[top:bottom, left:right]
        if window.size:
            turn = cv2.getRotationMatrix2D(middle, -degrees, 1)
            turn[:, 2] += target - middle - (left, top)
            share = cv2.warpAffine(ink, turn, window.shape[1::-1])[..., None] / np.float32(255)
            window[:] = window + (np.array(colour, np.float32) - window) * share + 0.5

    def turn_over(self) -> None:
        """Half a turn: cards are drawn one end at a time."""
        self.image = cv2.flip(self.image, -1)


def rounded_box(width: float, height: float, radius: float) -> str:
    x, y, bend = width / 2, height / 2, radius * 0.45
    return (
        f"M{radius - x} {-y} L{x - radius} {-y} C{x - bend} {-y} {x} {bend - y} {x} {radius - y} "
        f"L{x} {y - radius} C{x} {y - bend} {x - bend} {y} {x - radius} {y} "
        f"L{radius - x} {y} C{bend - x} {y} {-x} {y - bend} {-x} {y - radius} "
        f"L{-x} {radius - y} C{-x} {bend - y} {bend - x} {-y} {radius - x} {-y}"
    )

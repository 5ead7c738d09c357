"""What light and a camera do to the picture of a table."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon

WARM = (0.62, 0.86, 1.0)
COOL = (1.0, 0.9, 0.72)
_SPARE_NOISE_ROWS = 64


@dataclass(frozen=True)
class Look:
    brightness: float = 1.0
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)  # gains of blue, green and red
    shadow: float = 0.0  # the share of the light lost in a soft band across the table
    glare: tuple[float, float, float] | None = None  # x, y and radius of a lamp's reflection
    tilt: float = 0.0  # degrees; the top of the picture is farther away
    shift: Point = (0.0, 0.0)  # of the whole view, as after a bump
    blur: float = 0.0  # Gaussian sigma in pixels
    noise: float = 0.0  # standard deviation in grey levels

    def seen_at(self, points: Polygon, size: tuple[int, int]) -> Polygon:
        """Where points of the table appear once the view is tilted and shifted."""
        moved = cv2.perspectiveTransform(np.array([points], float), self._view(size))
        return tuple((x, y) for x, y in moved[0].tolist())

    def _view(self, size: tuple[int, int]) -> Image:
        x, y = size[0] / 2, size[1] / 2
        tilt, distance = math.radians(self.tilt), max(size) * 0.85  # a lens that sees about 60 degrees
        lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
        to_middle = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
        back = np.array([[1, 0, x + self.shift[0]], [0, 1, y + self.shift[1]], [0, 0, 1]])
        return back @ lean @ to_middle

    def photograph(self, table: Image, seed: int = 0) -> Image:
        """The table as this camera sees it. `table` is left alone, and returned if nothing applies."""
        image, size = table, (table.shape[1], table.shape[0])
        if self.shadow:
            image = cv2.multiply(image, _shadow_band(size, self.shadow), scale=1 / 255)
        if self.glare:
            image = cv2.add(image, _reflection(size, *self.glare))
        if self.tilt:
            image = cv2.warpPerspective(image, self._view(size), size, borderMode=cv2.BORDER_REPLICATE)
        elif any(self.shift):
            image = _shifted(image, round(self.shift[0]), round(self.shift[1]))
        if self.blur:
            image = cv2.GaussianBlur(image, (0, 0), self.blur)
        if self.tint != (1, 1, 1):
            image = cv2.transform(image, np.diag(self.tint) * self.brightness)
        elif self.brightness != 1:
            image = cv2.convertScaleAbs(image, alpha=self.brightness)
        if self.noise:
            start = seed * 37 % _SPARE_NOISE_ROWS
            image = cv2.add(image, _grain(size, self.noise)[start : start + size[1]], dtype=cv2.CV_8U)
        return image


def _shifted(image: Image, right: int, down: int) -> Image:
    height, width = image.shape[:2]
    kept = image[max(0, -down) : height - max(0, down), max(0, -right) : width - max(0, right)]
    return cv2.copyMakeBorder(
        kept, max(0, down), max(0, -down), max(0, right), max(0, -right), cv2.BORDER_REPLICATE
    )


def _spread(levels: Image, size: tuple[int, int]) -> Image:
    return cv2.cvtColor(cv2.resize(np.clip(levels, 0, 255).astype(np.uint8), size), cv2.COLOR_GRAY2BGR)


@lru_cache(maxsize=1)
def _shadow_band(size: tuple[int, int], depth: float) -> Image:
    y, x = np.mgrid[0:1:90j, 0:1:160j]
    inside = np.clip((0.16 - abs(x + 0.35 * y - 0.6)) / 0.04, 0, 1)
    return _spread(255 * (1 - depth * inside), size)


@lru_cache(maxsize=1)
def _reflection(size: tuple[int, int], x: float, y: float, radius: float) -> Image:
    rows, columns = np.mgrid[0 : size[1] : 4, 0 : size[0] : 4]
    return _spread(235 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius**2), size)


@lru_cache(maxsize=1)
def _grain(size: tuple[int, int], strength: float) -> Image:
    """Made once; each frame takes it from another row on."""
    grain = np.random.default_rng(0).standard_normal((size[1] + _SPARE_NOISE_ROWS, size[0], 3), np.float32)
    return np.clip(np.rint(grain * strength), -127, 127).astype(np.int8)

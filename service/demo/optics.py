"""What light and a camera do to the picture of a table."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon
from service.demo.perspective import leaning, mapped, moving

WARM = (0.62, 0.86, 1.0)
COOL = (1.0, 0.9, 0.72)
_SPARE_NOISE_ROWS = 64
_DRIFT_RADIUS = 18.0  # pixels; a drift goes round in a circle, so that the table never leaves the picture
_PATCHES = (4, 6)  # down and across, each with a light of its own
_WANDER_SECONDS = (5.0, 14.0)  # for a patch's light to swing there and back
_LIGHTS_A_SECOND = 5  # wandering light moves in steps too small to see, so that pictures can be used again
_SETTLING_SECONDS = 0.5
_EXPOSURE_SHARE, _BALANCE_SHARE = 0.7, 0.25  # of a change in the picture that the camera undoes
_GAINS = (0.6, 1.8)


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
    roll: float = 0.0  # degrees clockwise about the middle, as after a bump
    drift: float = 0.0  # pixels a second
    wander: float = 0.0  # the most that a patch of the picture gains or loses of each colour, such as 0.1

    def seen_at(self, points: Polygon, size: tuple[int, int], seconds: float = 0.0) -> Polygon:
        """Where points of the table appear in the picture, this long into the film."""
        return mapped(points, self._view(size, seconds))

    def _view(self, size: tuple[int, int], seconds: float) -> Image:
        around = self.drift * seconds / _DRIFT_RADIUS
        drifted = moving(_DRIFT_RADIUS * math.sin(around), _DRIFT_RADIUS * (1 - math.cos(around)))
        rolled = np.vstack([cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), -self.roll, 1), (0, 0, 1)])
        return drifted @ moving(*self.shift) @ rolled @ leaning(size, self.tilt)

    def moment(self, frame: int, fps: float) -> int:
        """Frames of one moment give the same picture of the same table."""
        if self.noise or self.drift:
            return frame
        return int(frame / fps * _LIGHTS_A_SECOND) if self.wander else 0

    def photograph(self, table: Image, frame: int = 0, fps: float = 15) -> Image:
        """The table as this camera sees it. `table` is left alone, and returned if nothing applies."""
        image, size, seconds = table, (table.shape[1], table.shape[0]), frame / fps
        if self.shadow:
            image = cv2.multiply(image, _shadow_band(size, self.shadow), scale=1 / 255)
        if self.glare:
            image = cv2.add(image, _reflection(size, *self.glare))
        if self.tilt:
            image = cv2.warpPerspective(
                image, self._view(size, seconds), size, borderMode=cv2.BORDER_REPLICATE
            )
        elif self.roll or self.drift:
            image = cv2.warpAffine(
                image, self._view(size, seconds)[:2], size, borderMode=cv2.BORDER_REPLICATE
            )
        elif any(self.shift):
            image = shifted(image, round(self.shift[0]), round(self.shift[1]))
        if self.blur:
            image = cv2.GaussianBlur(image, (0, 0), self.blur)
        if self.tint != (1, 1, 1):
            image = cv2.transform(image, np.diag(self.tint) * self.brightness)
        elif self.brightness != 1:
            image = cv2.convertScaleAbs(image, alpha=self.brightness)
        if self.wander:
            light = _patchy_light(size, self.wander, int(seconds * _LIGHTS_A_SECOND))
            image = cv2.multiply(image, light, scale=1 / 128)
        if self.noise:
            start = frame * 37 % _SPARE_NOISE_ROWS
            image = cv2.add(image, _grain(size, self.noise)[start : start + size[1]], dtype=cv2.CV_8U)
        return image


class AutoExposure:
    """A camera that pulls its picture's mean brightness and colour back towards those of its first one."""

    def __init__(self) -> None:
        self._wanted: Image | None = None
        self._gains, self._seconds = np.ones(3), 0.0

    def adjust(self, look: Look, table: Image, seconds: float) -> Look:
        """The look with the camera's gains in it. They lag, so an arm that has left still shows in them."""
        mean = table[::16, ::16].mean(axis=(0, 1)) * look.tint * look.brightness + 1
        if self._wanted is None:
            self._wanted = mean
        lacking = self._wanted.sum() / mean.sum()
        gains = lacking**_EXPOSURE_SHARE * (self._wanted / mean / lacking) ** _BALANCE_SHARE
        share = 1 - math.exp((self._seconds - seconds) / _SETTLING_SECONDS)
        self._gains += share * (np.clip(gains, *_GAINS) - self._gains)
        self._seconds = seconds
        blue, green, red = (self._gains.round(2) * look.tint).tolist()
        return replace(look, tint=(blue, green, red))


def shifted(image: Image, right: int, down: int) -> Image:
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
def _patchy_light(size: tuple[int, int], strength: float, step: int) -> Image:
    """Gains, where 128 changes nothing. Each patch has a swing of brightness, and one for each colour."""
    random, shape = np.random.default_rng(0), (*_PATCHES, 4)
    turns = random.random(shape) + step / _LIGHTS_A_SECOND / random.uniform(*_WANDER_SECONDS, shape)
    swings = np.sin(2 * math.pi * turns)
    gains = 128 * (1 + strength * (0.6 * swings[..., 3:] + 0.4 * swings[..., :3]))
    return cv2.resize(np.clip(np.rint(gains), 0, 255).astype(np.uint8), size)


@lru_cache(maxsize=1)
def _grain(size: tuple[int, int], strength: float) -> Image:
    """Made once; each frame takes it from another row on."""
    grain = np.random.default_rng(0).standard_normal((size[1] + _SPARE_NOISE_ROWS, size[0], 3), np.float32)
    return np.clip(np.rint(grain * strength), -127, 127).astype(np.int8)

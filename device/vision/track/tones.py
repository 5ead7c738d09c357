"""Colour thumbnails as logarithms of a tint of blue, the brightness and a tint of red.

A difference is then a ratio, and means the same on dark felt as on white paper.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.vision.track.masks import Mask

BLACK = 16.0  # added before the logarithm, so that noise in the dark stays small
NOISE_MARGINS = np.array((1.5, 3.0, 1.5))  # times the median difference

_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + BLACK)
_TINTS = np.array([[1, -1, 0], [0, 1, 0], [0, -1, 1]], np.float32)  # blue and red against green
_COLOURS = np.linalg.inv(_TINTS)
_NO_LIMIT = np.full(3, -np.inf)
_SAMPLES = np.s_[::5, ::5]


def tones_of(colours: Image) -> NDArray:
    return cv2.transform(cv2.LUT(colours, _LOGARITHMS), _TINTS)


def brightness(tones: NDArray) -> NDArray:
    return tones[..., 1].copy()


def shifted(tones: NDArray, by: NDArray) -> NDArray:
    return cv2.add(tones, np.array((*by, 0)))  # far quicker than numpy


def medians(tones: NDArray) -> NDArray:
    return _middle(tones[_SAMPLES])


def noise_in(change: NDArray) -> NDArray:
    """Each tone on its own: a flickering lamp changes no tint."""
    return NOISE_MARGINS * _middle(np.abs(change[_SAMPLES]))


def within(difference: NDArray, allowed: NDArray, more: NDArray) -> Mask:
    """`allowed` holds for every pixel, and `more` is for each."""
    excess = np.abs(difference)
    excess -= more
    return cv2.inRange(excess, _NO_LIMIT, allowed)


def has_tint(tones: NDArray, colour: NDArray, allowed: float) -> Mask:
    """However bright."""
    reach = np.array((allowed, np.inf, allowed))
    return cv2.inRange(tones, colour - reach, colour + reach)


def dimming(tones: NDArray) -> NDArray:
    """How fast each colour follows the light, against green. BLACK does not, so weak colours lag."""
    lit = np.maximum(0.1, 1 - BLACK * cv2.exp(-cv2.transform(tones, _COLOURS)))
    return lit / lit[..., 1:2]


def change_in_light(dimming: NDArray, brightened: NDArray) -> NDArray:
    """How the tones change where more or less light has changed the brightness by so much."""
    gain = cv2.cvtColor(cv2.exp(brightened) - 1, cv2.COLOR_GRAY2BGR)
    return cv2.transform(cv2.log(np.maximum(1 + dimming * gain, 0.05)), _TINTS)


def _middle(samples: NDArray) -> NDArray:
    return np.sort(samples.reshape(-1, 3), axis=0)[samples.size // 6].astype(float)

"""Undoes an index's blur, to show the small strokes by which a 3 differs from a J, and measures its smear."""

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.index.nudging import nudge
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.sightings import Sighting, glyph_boxes
from device.vision.read.patches import Array, from_complex, grid, sample

NOISE = 0.01  # power, beside the print's; detail that blur has made fainter than this is left alone
OVERSHOOT = 1.05  # a pip's blur is measured a little short
LOPSIDED = 1.7  # a pip's steepest edge over the steepest in its gentlest direction; a diamond's is 1.4

_FREQUENCIES = (np.arange(32) + 0.5) / 64
_WAYS = np.exp(1j * np.pi * np.arange(16) / 16)
_STOPS, _STEP = np.linspace(-0.625, 0.625, 17, retstep=True)  # in pip heights
_ROUND_PIP = grid(_STOPS, _STOPS)


def sharpened_ranks(flat: Image, index: Sighting, matcher: RankMatcher) -> Array:
    """A template score for each rank."""
    half = round(1.5 * index.height)
    around = cv2.getRectSubPix(flat, (2 * half + 1,) * 2, (index.centre.real, index.centre.imag))
    kernel = _wiener(OVERSHOOT * index.blur * index.height)
    sharp = np.minimum(cv2.sepFilter2D(around, cv2.CV_32F, kernel, kernel), 255)
    box = glyph_boxes([index]).copy()
    box[:, :, 2] = half
    return nudge(sharp, box, matcher)[1][0]


def smear_of(flat: Image, index: Sighting) -> float:
    """How far the index moved while the shutter was open, in pixels, or 0 if it is as sharp every way."""
    box = from_complex(np.array([[index.pip_height, 1j * index.pip_height, index.pip_centre]]))
    pip = sample(flat, box, _ROUND_PIP).reshape(len(_STOPS), -1).astype(np.float32)
    rises = pip[1:-1, 2:] - pip[1:-1, :-2] + 1j * (pip[2:, 1:-1] - pip[:-2, 1:-1])
    steepest = np.abs((rises.reshape(-1, 1) / _WAYS).real).max(axis=0) + 1
    if steepest.max() < LOPSIDED * steepest.min():
        return 0.0
    # A smear spreads an edge across its own length, on top of the blur that all directions share.
    spreads = (pip.max() - pip[5:-5, 5:-5].min()) / steepest * 2 * _STEP * index.pip_height
    return float(np.sqrt(spreads.max() ** 2 - spreads.min() ** 2))


def _wiener(sigma: float) -> Array:
    """The filter that best undoes a Gaussian blur along one axis."""
    left = np.exp(-2 * (np.pi * sigma * _FREQUENCIES) ** 2)
    offsets = np.arange(-round(4 * sigma), round(4 * sigma) + 1)
    kernel = np.cos(2 * np.pi * offsets[:, None] * _FREQUENCIES) @ (left / (left**2 + NOISE))
    return kernel / kernel.sum()

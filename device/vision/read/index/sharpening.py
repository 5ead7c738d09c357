"""Undoes an index's blur, to show the small strokes by which a 3 differs from a J."""

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.index.nudging import nudge
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.sightings import Sighting, glyph_boxes
from device.vision.read.patches import Array

NOISE = 0.01  # power, beside the print's; detail that blur has made fainter than this is left alone
OVERSHOOT = 1.05  # a pip's blur is measured a little short

_FREQUENCIES = (np.arange(32) + 0.5) / 64


def sharpened_ranks(flat: Image, index: Sighting, matcher: RankMatcher) -> Array:
    """A template score for each rank."""
    half = round(1.5 * index.height)
    around = cv2.getRectSubPix(flat, (2 * half + 1,) * 2, (index.centre.real, index.centre.imag))
    kernel = _wiener(OVERSHOOT * index.blur * index.height)
    sharp = np.minimum(cv2.sepFilter2D(around, cv2.CV_32F, kernel, kernel), 255)
    box = glyph_boxes([index]).copy()
    box[:, :, 2] = half
    return nudge(sharp, box, matcher)[1][0]


def _wiener(sigma: float) -> Array:
    """The filter that best undoes a Gaussian blur along one axis."""
    left = np.exp(-2 * (np.pi * sigma * _FREQUENCIES) ** 2)
    offsets = np.arange(-round(4 * sigma), round(4 * sigma) + 1)
    kernel = np.cos(2 * np.pi * offsets[:, None] * _FREQUENCIES) @ (left / (left**2 + NOISE))
    return kernel / kernel.sum()

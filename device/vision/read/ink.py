"""Ink of any colour is what is darker than the paper round it."""

import cv2
import numpy as np

from device.camera.base import Image

DEEPEST_SHADE = 0.4  # of the brightest paper: noise on anything darker is not magnified into ink
STRONGEST_CAST = 1.5  # a lamp leaves paper's blue and red no darker than its green over this
NOISY = 0.025  # of the brightest paper
ABOVE_NOISE = 18
BAND_PIXELS = 400_000  # worked on at once


def above(picture: Image, level: float) -> Image:
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1]


def up_to(picture: Image, level: float) -> Image:
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY_INV)[1]


def lightness(bgr: Image) -> Image:
    """The green channel, which is sharpest and shows red ink; but darker for yellow and cyan."""
    darkest, channel = cv2.extractChannel(bgr, 0), cv2.extractChannel(bgr, 2)
    cv2.convertScaleAbs(cv2.min(darkest, channel, dst=darkest), darkest, STRONGEST_CAST)
    return cv2.min(cv2.extractChannel(bgr, 1, channel), darkest, dst=darkest)


class Ink:
    def __init__(self, bgr: Image, widest_blot: float) -> None:
        self.bgr = bgr
        self.grey = lightness(bgr)
        brightest, noise = float(self.grey[::8, ::8].max()), _noise(self.grey)
        if noise > NOISY * brightest:
            self.grey, noise = cv2.GaussianBlur(self.grey, (3, 3), 0), noise / 2
        # The opening drops the glint of a card's edge, which is brighter than its paper.
        matt = cv2.morphologyEx(self.grey, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        blot = np.ones((round(widest_blot) | 1,) * 2, np.uint8)
        # In place from here on: these planes are the daemon's peak memory.
        self.paper = cv2.morphologyEx(matt, cv2.MORPH_CLOSE, blot, dst=matt)
        floor = max(1.0, DEEPEST_SHADE * brightest, min(brightest, ABOVE_NOISE * noise))
        self.flat = np.empty_like(self.grey)  # the print alone, on white, as if evenly lit
        rows = 1 + BAND_PIXELS // self.grey.shape[1]
        for band in (np.s_[top : top + rows] for top in range(0, len(self.grey), rows)):
            depth = cv2.subtract(self.paper[band], self.grey[band], dst=self.flat[band])
            cv2.divide(depth, cv2.max(self.paper[band], np.array([int(floor)], float)), dst=depth, scale=255)
            cv2.bitwise_not(depth, dst=depth)


def _noise(grey: Image) -> float:
    """The usual difference between pixels close together, where the picture is calmest."""
    rows = grey[:: 1 + len(grey) // 24]
    if rows.shape[1] < 32:
        return 0.0
    steps = cv2.resize(cv2.absdiff(rows[:, 2:], rows[:, :-2]), (16, len(rows)), interpolation=cv2.INTER_AREA)
    return float(np.sort(steps, axis=None)[steps.size // 4])

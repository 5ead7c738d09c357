"""Tells whether a card-shaped patch is a card's face, a card's back, or no card."""

from typing import Literal

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.patches import Array, grid, sample

Side = Literal["face", "back"]

COLUMNS, ROWS = 50, 70
REACH = 1.2  # the patch takes in some table all round
_XS, _YS = np.linspace(-REACH, REACH, COLUMNS), np.linspace(-REACH, REACH, ROWS)
_POINTS = grid(_XS, _YS)
_DEPTH = np.minimum(1 - np.abs(_XS), 1.4 * (1 - np.abs(_YS))[:, None]).ravel() / 2  # in card widths
_AROUND, _RIM, _MIDDLE = _DEPTH < -0.05, (_DEPTH > 0) & (_DEPTH < 0.09), _DEPTH > 0.09


def which_side(bgr: Image, corners: Array, known: Image, zoom: float, paper: Array | None) -> Side | None:
    """`known` marks, at `zoom`, where other cards lie."""
    columns = np.array([corners[1] - corners[0], corners[3] - corners[0], corners[0] + corners[2]]) / 2
    box = np.array([[columns.real, columns.imag]], np.float32)
    patch = sample(bgr, box, _POINTS)[0].astype(np.float32) + 1
    showing = sample(known, box * np.float32(zoom), _POINTS)[0] < 128
    middle, rim, around = (showing & part for part in (_MIDDLE, _RIM, _AROUND))
    if middle.sum() < 60 or rim.sum() < 30 or around.sum() < 30:
        return None
    table = np.median(patch[around], axis=0)
    lightest = patch[rim][np.argsort(patch[rim].min(axis=1))[int(0.6 * rim.sum()) :]].mean(axis=0)
    shades = patch / lightest
    low, high = shades.min(axis=1), shades.max(axis=1)
    blank = ((low > 0.8) & (high - low < 0.15)).astype(np.uint8)
    wide_blank = cv2.erode(blank.reshape(ROWS, COLUMNS), np.ones((3, 3), np.uint8)).ravel()
    cast = lightest / (lightest.max() if paper is None else paper)
    white_rim = bool(cast.min() / cast.max() > (0.62 if paper is None else 0.85) and cast.max() > 0.65)
    open_paper = float(wide_blank[middle].mean())
    inked = float((shades[middle, 1] < 0.65).mean())
    inner = patch[middle].mean(axis=0)
    unlike_table = float(np.abs(np.log(inner / table)).max())
    green = patch[:, 1].reshape(ROWS, COLUMNS)
    grain = float(np.median(np.abs(green - cv2.blur(green, (5, 5))).ravel()[middle]) / inner[1])
    soft = cv2.blur(shades.reshape(ROWS, COLUMNS, 3), (9, 9)).reshape(-1, 3)[middle]
    mottle = float((soft[:, 2] - soft[:, 0]).std() + (soft[:, 2] - soft[:, 1]).std())
    share = float(middle.sum() / _MIDDLE.sum())
    side: Side | None = None
    if white_rim and open_paper > 0.25:
        side = "face" if 0.015 < inked < 0.55 else None
    elif unlike_table > 0.2 and grain > 0.012 and (white_rim or share > 0.7):
        side = "back" if mottle < 0.2 else "face" if white_rim else None
    return side

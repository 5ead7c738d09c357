"""Counts the large pips of a card that lies wholly in view: a second opinion on a doubtful index."""

from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.index.templates import built_in
from device.vision.read.patches import PIP, Array, grid, on_quad

COLUMNS, ROWS = 80, 112
MOST_PIPS = 10
RADII = (1.5, 13)  # of the largest disc inside a pip, in pixels of the flattened card
ASTRAY = 0.08 * COLUMNS  # how far a pip may be from its place
FORESHORTENED = 2 * ASTRAY  # and from its twin's at the other end, under a tilted camera
LEAST_SCORE = 0.5
_FACE = grid(np.linspace(-0.94, 0.94, COLUMNS), np.linspace(-0.96, 0.96, ROWS))
_MIDDLE = complex(COLUMNS - 1, ROWS - 1) / 2
_PAPER_KERNEL = np.ones((27, 27), np.uint8)


@dataclass(frozen=True)
class Pips:
    count: int
    suits: Array  # a template score for each
    span: float  # from the first row to the last, as a share of the card's length


def count_pips(grey: Image, corners: Array) -> Pips | None:
    """None unless they are plainly a card's pips."""
    face = on_quad(grey, corners, _FACE).reshape(ROWS, COLUMNS)
    flat = cv2.divide(face, cv2.morphologyEx(face, cv2.MORPH_CLOSE, _PAPER_KERNEL), scale=255)
    _, ink = cv2.threshold(flat, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    depth = cv2.GaussianBlur(cv2.distanceTransform(ink, cv2.DIST_L2, 3), (0, 0), 2)
    radius = float(depth.max())
    # Pips may touch, but their middles do not.
    count, _, _, centres = cv2.connectedComponentsWithStats((depth > 0.72 * radius).astype(np.uint8))
    centres = centres[1:]
    if not (RADII[0] < radius < RADII[1] and count - 1 <= MOST_PIPS and _balanced(centres @ (1, 1j))):
        return None
    suits = _suits(flat, centres, radius)
    if suits.max() > LEAST_SCORE and _all_ink_is_pips(ink, centres, radius):
        return Pips(len(centres), suits, float(np.ptp(centres[:, 1])) / ROWS)
    return None


def _balanced(centres: Array) -> bool:
    """Laid out evenly about the middle, the same to left and right, and but for a 7 the same at both ends."""
    middle = complex(centres.real.min() + centres.real.max(), centres.imag.min() + centres.imag.max()) / 2
    offsets = centres - middle
    across, along = (np.abs(offsets[:, None] + way * offsets.conj()).min(axis=1).max() for way in (1, -1))
    return bool(max(across, abs(middle - _MIDDLE)) < ASTRAY and (len(centres) == 7 or along < FORESHORTENED))


def _all_ink_is_pips(ink: Image, centres: Array, radius: float) -> bool:
    """Between the indices, that is. Glare may have faded some pips, and artwork is no pip at all."""
    rest = ink.copy()
    for centre in np.rint(centres).astype(int).tolist():
        cv2.circle(rest, centre, round(2.6 * radius + 2), (0,), cv2.FILLED)
    rest = cv2.erode(rest, np.ones((2, 2), np.uint8))
    return cv2.countNonZero(rest[:, COLUMNS // 5 : -COLUMNS // 5]) < 0.25 * cv2.countNonZero(ink) / len(
        centres
    )


def _suits(flat: Image, centres: Array, radius: float) -> Array:
    """Each pip is tried both ways up and at a few sizes."""
    tries = [(way, size) for way in (-1, 1) for size in (3.2, 4.0, 5.0, 6.2)]
    ups = np.repeat([(0, way) for way, _ in tries], len(centres), axis=0)
    sizes = np.repeat([(0.85 * size * radius, size * radius) for _, size in tries], len(centres), axis=0)
    patches = PIP.patches(flat, np.tile(centres, (len(tries), 1)), ups, sizes)
    scores = built_in("pip").scores(PIP.describe(patches))[:, :-1]
    return scores.reshape(len(tries), len(centres), -1).max(axis=0).mean(axis=0)

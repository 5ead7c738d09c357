"""The pictures that cost the reader most: small print from edge to edge."""

import random
import string

import cv2
import numpy as np

from device.camera.base import Image

_PAPER = 240


def tiled(tile: Image, size: tuple[int, int]) -> Image:
    width, height = size
    return np.tile(tile, (height // len(tile) + 1, width // tile.shape[1] + 1, 1))[:height, :width].copy()


def dotted(size: tuple[int, int], pitch: int) -> Image:
    """A cloth with red dots this many pixels apart."""
    tile = np.full((100, 100, 3), _PAPER, np.uint8)
    cv2.circle(tile, (50, 50), 30, (20, 20, 190), cv2.FILLED)
    return tiled(cv2.resize(tile, (pitch, pitch), interpolation=cv2.INTER_AREA), size)


def fine_print(size: tuple[int, int]) -> Image:
    """Letters and figures of about the size of a card's glyphs."""
    page, chance = np.full((size[1], size[0], 3), _PAPER, np.uint8), random.Random(0)
    for y in range(16, size[1], 21):
        line = "".join(chance.choices(string.ascii_letters + 2 * string.digits, k=size[0] // 9))
        cv2.putText(page, line, (0, y), cv2.FONT_HERSHEY_SIMPLEX, 0.65, (20, 20, 20), 1, cv2.LINE_AA)
    return page

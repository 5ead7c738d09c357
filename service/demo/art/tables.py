"""Table tops, and the chips that lie on them."""

import math

import cv2
import numpy as np

from device.camera.base import Image
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, Colour

CHIP_MM = 39.0

_COLOURS: dict[str, Colour] = {
    "felt": (66, 108, 24),
    "blue-felt": (122, 72, 26),
    "red-felt": (44, 34, 122),
    "wood": (66, 112, 164),
    "cloth": (150, 138, 126),
    "white": (222, 226, 228),
}
SURFACES = tuple(_COLOURS)
_PRINT: Colour = (120, 204, 226)
_CHIP_COLOURS: dict[int, Colour] = {5: (44, 40, 190), 10: (168, 92, 32), 25: (70, 140, 40)}
_CHIP_WHITE: Colour = (232, 236, 236)


def table_top(surface: str, size: tuple[int, int], seed: int, motto: str = "BLACKJACK PAYS 3 TO 2") -> Image:
    """A bare table filling the picture. A felt is printed with the motto."""
    random = np.random.default_rng(seed)
    canvas = Canvas.blank(size[0] / size[1] * 100, 100, size[1] / 100, _COLOURS[surface])  # 100 units high
    if surface.endswith("felt"):
        _print_arc(canvas, motto, 146, 4.2)
        _print_arc(canvas, "INSURANCE PAYS 2 TO 1", 153.2, 2.6)
        for radius in (150.4, 156):
            points = (
                f"{radius * math.sin(a):.2f} {radius * math.cos(a):.2f}" for a in np.linspace(-0.5, 0.5, 60)
            )
            canvas.line("M" + " L".join(points), _PRINT, 0.25, (0, -156))
    texture = _texture(surface, size, random)
    texture *= _lamp(size)
    return cv2.merge([cv2.multiply(plane, texture, dtype=cv2.CV_8U) for plane in cv2.split(canvas.image)])


def _blotches(size: tuple[int, int], across: int, down: int, random: np.random.Generator) -> Image:
    return cv2.resize(random.standard_normal((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)


def _texture(surface: str, size: tuple[int, int], random: np.random.Generator) -> Image:
    """What the colour is multiplied by at each pixel."""
    fibres = _blotches(size, size[0] // 2, size[1] // 2, random)
    if surface == "wood":
        rings = np.linspace(0, 150, size[1], dtype=np.float32)[:, None] + 4 * _blotches(size, 4, 9, random)
        return 1 + 0.07 * np.sin(rings) + 0.06 * _blotches(size, 12, size[1] // 3, random) + 0.01 * fibres
    if surface == "cloth":
        across, down = (np.sign(np.sin(np.arange(side, dtype=np.float32) * 50 / size[1])) for side in size)
        return 1 + 0.11 * (across + down[:, None]) + 0.04 * fibres
    fibres *= 0.004 if surface == "white" else 0.025
    fibres += 1
    return fibres


def _lamp(size: tuple[int, int]) -> Image:
    """Light falls off towards the corners."""
    offset = np.linspace(-1, 1, 33, dtype=np.float32) ** 2
    return cv2.resize(1.04 - 0.11 * (offset + offset[:, None]), size)


def _print_arc(canvas: Canvas, text: str, radius: float, height: float) -> None:
    """Along a circle round the dealer."""
    pitch = 0.92 * height / radius
    for place, letter in enumerate(text):
        angle = (place - (len(text) - 1) / 2) * pitch
        if letter != " ":
            at = radius * math.sin(angle), radius * math.cos(angle) - 156
            canvas.stamp(lettering(letter, "serif"), at, height, _PRINT, -math.degrees(angle))


def chip_picture(value: int, per_mm: float) -> Image:
    """A chip worth 5, 10 or 25, filling a square."""
    canvas = Canvas.blank(CHIP_MM, CHIP_MM, per_mm, _CHIP_COLOURS[value])
    for angle in np.arange(6) * math.pi / 3:
        x, y = math.cos(angle), math.sin(angle)
        canvas.line(f"M{17.5 * x:.2f} {17.5 * y:.2f} L{21 * x:.2f} {21 * y:.2f}", _CHIP_WHITE, 4.5)
    canvas.disc((0, 0), 13.4, _CHIP_WHITE, ring=0.5)
    canvas.disc((0, 0), 11.5, _CHIP_WHITE)
    canvas.stamp(lettering(str(value)), (0, 0), 11, (40, 36, 36))
    return canvas.image

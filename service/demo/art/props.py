"""What lies on a table besides cards."""

import math

import numpy as np

from device.camera.base import Image
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, Colour

CHIP_MM = 39.0

_CHIP_COLOURS: dict[int, Colour] = {5: (44, 40, 190), 10: (168, 92, 32), 25: (70, 140, 40)}
_CHIP_WHITE: Colour = (232, 236, 236)
_CHINA: Colour = (230, 235, 238)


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


def mug_picture(per_mm: float) -> tuple[Image, Image]:
    """A mug of coffee, as white as a card: its colours, and its mask."""
    colours, mask = (Canvas.blank(130, 90, per_mm, (0, 0, 0)) for _ in range(2))
    for canvas, colour in ((colours, _CHINA), (mask, (255, 255, 255))):
        canvas.line("M36 0 L56 0", colour, 13)
        canvas.disc((0, 0), 41, colour)
    colours.disc((0, 0), 36, (178, 186, 192))
    colours.disc((1, 2), 32, (22, 38, 66))
    colours.line("M-18 -12 C-14 -20 -8 -22 -2 -22", (150, 160, 170), 2.5)
    return colours.image, mask.image[..., 0]

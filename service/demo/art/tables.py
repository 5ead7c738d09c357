"""Table tops."""

import math

import cv2
import numpy as np

from device.camera.base import Image
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, Colour, rounded_box
from service.demo.perspective import in_view, leaning, moving

MOTTO = "BLACKJACK PAYS 3 TO 2"

_COLOURS: dict[str, Colour] = {
    "felt": (66, 108, 24),
    "blue-felt": (122, 72, 26),
    "red-felt": (44, 34, 122),
    "casino-felt": (92, 116, 48),
    "wood": (66, 112, 164),
    "cloth": (150, 138, 126),
    "checked": (222, 220, 216),
    "white": (222, 226, 228),
}
SURFACES = tuple(_COLOURS)
_PRINT: Colour = (120, 204, 226)
_PALE_PRINT: Colour = (206, 222, 228)
_DARK_PRINT: Colour = (96, 36, 92)
_CHECK_DYE = (0.86, 0.66, 0.52)  # what each of a checked cloth's stripes leaves of blue, green and red


def table_top(surface: str, size: tuple[int, int], seed: int, motto: str = MOTTO, tilt: float = 0.0) -> Image:
    """A bare table filling the picture of a camera with that tilt. A felt is printed with the motto."""
    (left, top), _, (_, bottom), _ = in_view(size, tilt)
    beside, beyond = math.ceil(-left), math.ceil(max(-top, bottom - size[1]))
    whole = _from_above(surface, (size[0] + 2 * beside, size[1] + 2 * beyond), size[1], seed, motto)
    if not tilt:
        return whole
    lean = leaning(size, tilt) @ moving(-beside, -beyond)
    return cv2.warpPerspective(whole, lean, size, borderMode=cv2.BORDER_REPLICATE)


def _from_above(surface: str, size: tuple[int, int], depth: int, seed: int, motto: str) -> Image:
    """The pattern is drawn for a table `depth` pixels deep, which is 100 of the canvas's units."""
    canvas = Canvas.blank(size[0] / depth * 100, size[1] / depth * 100, depth / 100, _COLOURS[surface])
    if surface == "casino-felt":
        _print_house_marks(canvas)
    if surface.endswith("felt"):
        _print_arc(canvas, motto, 146, 4.2)
        _print_arc(canvas, "INSURANCE PAYS 2 TO 1", 153.2, 2.6)
        for radius in (150.4, 156):
            points = (
                f"{radius * math.sin(a):.2f} {radius * math.cos(a):.2f}" for a in np.linspace(-0.5, 0.5, 60)
            )
            canvas.line("M" + " L".join(points), _PRINT, 0.25, (0, -156))
    if surface == "checked":
        _dye_checks(canvas.image, max(2, round(depth / 22)))
    texture = _texture(surface, size, depth, np.random.default_rng(seed))
    texture *= _lamp(size)
    return cv2.merge([cv2.multiply(plane, texture, dtype=cv2.CV_8U) for plane in cv2.split(canvas.image)])


def _print_house_marks(canvas: Canvas) -> None:
    """Ranks, suits and pale boxes, as a casino prints them where the cards will lie."""
    _print_arc(canvas, "DEALER STANDS ON ALL 17", 163, 5.5, _PALE_PRINT)
    for place, suit in enumerate("SHDCS"):
        x, y = 32 * (place - 2), 36 - 2.5 * (place - 2) ** 2
        canvas.disc((x, y), 10, _DARK_PRINT)
        canvas.disc((x, y), 10, _PRINT, ring=0.5)
        canvas.pip(suit, (x, y), 9, _PALE_PRINT)
        canvas.fill(rounded_box(8, 10, 1.5), _PALE_PRINT, (x + 16, y - 12))
        canvas.stamp(lettering("21", "serif"), (x + 16, y - 12), 3.6, _DARK_PRINT)
    for row, text in enumerate(("A K SUITED 50 TO 1", "7 7 7 PAYS 25 TO 1", "Q Q PAYS 10 TO 1")):
        for x in (-56, 56):
            for place, letter in enumerate(text):
                if letter != " ":
                    canvas.stamp(lettering(letter), (x + 1.7 * (place - 8.5), 3.4 * row - 34), 2.1, _PRINT)


def _dye_checks(cloth: Image, stripe: int) -> None:
    for lines in (cloth, cloth.swapaxes(0, 1)):
        dyed = np.arange(len(lines)) // stripe % 2 == 0
        lines[dyed] = lines[dyed] * np.array(_CHECK_DYE, np.float32)


def _blotches(size: tuple[int, int], across: int, down: int, random: np.random.Generator) -> Image:
    return cv2.resize(random.standard_normal((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)


def _texture(surface: str, size: tuple[int, int], depth: int, random: np.random.Generator) -> Image:
    """What the colour is multiplied by at each pixel."""
    fibres = _blotches(size, size[0] // 2, size[1] // 2, random)
    if surface == "wood":
        rings = np.linspace(0, 150 * size[1] / depth, size[1], dtype=np.float32)[:, None]
        rings = rings + 4 * _blotches(size, 4, 9, random)
        return 1 + 0.07 * np.sin(rings) + 0.06 * _blotches(size, 12, size[1] // 3, random) + 0.01 * fibres
    if surface == "cloth":
        across, down = (np.sign(np.sin(np.arange(side, dtype=np.float32) * 50 / depth)) for side in size)
        return 1 + 0.11 * (across + down[:, None]) + 0.04 * fibres
    fibres *= 0.004 if surface == "white" else 0.025
    fibres += 1
    return fibres


def _lamp(size: tuple[int, int]) -> Image:
    """Light falls off towards the corners."""
    offset = np.linspace(-1, 1, 33, dtype=np.float32) ** 2
    return cv2.resize(1.04 - 0.11 * (offset + offset[:, None]), size)


def _print_arc(canvas: Canvas, text: str, radius: float, height: float, colour: Colour = _PRINT) -> None:
    """Along a circle round the dealer."""
    pitch = 0.92 * height / radius
    for place, letter in enumerate(text):
        angle = (place - (len(text) - 1) / 2) * pitch
        if letter != " ":
            at = radius * math.sin(angle), radius * math.cos(angle) - 156
            canvas.stamp(lettering(letter, "serif"), at, height, colour, -math.degrees(angle))

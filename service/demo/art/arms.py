"""A forearm and the back of a hand, seen from above with the fingers pointing up."""

import cv2
import numpy as np

from device.camera.base import Image
from service.demo.art.pen import Canvas, Colour

SKINS: tuple[Colour, ...] = ((188, 208, 240), (150, 182, 226), (112, 150, 200), (74, 108, 156), (44, 62, 96))
# A bare arm, then dark, white, red, blue and felt-green sleeves.
SLEEVES: tuple[Colour | None, ...] = (
    None,
    (44, 40, 38),
    (228, 230, 230),
    (48, 44, 150),
    (150, 100, 60),
    (70, 104, 36),
)

WIDTH_MM, LENGTH_MM = 170, 1100
PALM_MM = 120  # from the top of the picture to the middle of the hand

_PALM = (0, PALM_MM - LENGTH_MM / 2)
_HAND = (
    "M-40 -22 C-20 -38 20 -36 42 -14 C46 20 36 50 29 72 L42 260 L50 980 "
    "L-50 980 L-42 260 L-29 72 C-44 46 -44 10 -40 -22"
)
_FINGERS = (  # from the knuckle to the tip, and the width
    ((-30, -18), (-34, -88), 19),
    ((-9, -24), (-11, -101), 20),
    ((12, -22), (12, -94), 19),
    ((32, -12), (35, -70), 17),
    ((-30, 42), (-62, -14), 22),
)
_SLEEVE = "M-38 96 L38 96 L52 230 L62 980 L-62 980 L-52 230"
_CREASES = "M-38 122 L38 122 M-40 190 C-10 170 10 210 36 196 M-46 300 C-10 330 20 280 44 310 M-44 420 L30 390"


def _shade(colour: Colour, by: float) -> Colour:
    blue, green, red = (min(255, round(part * by)) for part in colour)
    return blue, green, red


def arm_picture(
    skin: Colour, sleeve: Colour | None, per_mm: float, textured: bool = False
) -> tuple[Image, Image]:
    """Its colours, and its mask."""
    canvas = Canvas.blank(WIDTH_MM, LENGTH_MM, per_mm, (0, 0, 0))
    for (x, y), (tip_x, tip_y), width in _FINGERS:
        finger = f"M{x} {y} L{tip_x} {tip_y}"
        canvas.line(finger, _shade(skin, 0.74), width + 2, _PALM)
        canvas.line(finger, skin, width - 2, _PALM)
        canvas.line(
            f"M{tip_x} {tip_y} L{tip_x + (x - tip_x) / 16} {tip_y + 4}", _shade(skin, 1.12), 10, _PALM
        )
    canvas.fill(_HAND, skin, _PALM)
    for (x, y), _, _ in _FINGERS[:4]:
        canvas.line(f"M{x} {y} L{x / 2} 40", _shade(skin, 1.04), 5, _PALM)
    if sleeve is not None:
        canvas.fill(_SLEEVE, sleeve, _PALM)
        canvas.line(_CREASES, _shade(sleeve, 0.82), 3, _PALM)
    if textured:
        _add_detail(canvas, skin, sleeve)
    mask = cv2.compare(cv2.cvtColor(canvas.image, cv2.COLOR_BGR2GRAY), np.array([12.0]), cv2.CMP_GT)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (26 * per_mm)
    rounded = 0.8 + 0.2 * np.sqrt(np.minimum(depth, 1))
    if textured:
        rounded *= _mottling(mask.shape[1], mask.shape[0], per_mm)
    return (canvas.image * rounded[..., None]).astype(np.uint8), mask


def _add_detail(canvas: Canvas, skin: Colour, sleeve: Colour | None) -> None:
    for (x, y), (tip_x, tip_y), width in _FINGERS:
        for along in (0.35, 0.42, 0.7):
            joint = x + (tip_x - x) * along, y + (tip_y - y) * along + _PALM[1]
            canvas.line(f"M{-width / 3} 0 L{width / 3} 0", _shade(skin, 0.7), 0.9, joint)
    canvas.line("M-26 80 L26 80", (40, 44, 52), 13, _PALM)
    canvas.disc((0, _PALM[1] + 80), 15, (214, 216, 216))
    canvas.line("M0 70 L0 80 L8 84", (30, 30, 30), 1.5, _PALM)
    if sleeve is not None:
        thread = _shade(sleeve, 0.6 if max(sleeve) > 100 else 2.4)
        for y in range(112, 980, 26):
            half = float(np.interp(y, (96, 230, 980), (36, 50, 60)))
            canvas.line(f"M{-half} {y} L{half} {y}", thread, 3, _PALM)
        for x in (-30, -10, 10, 30):
            canvas.line(f"M{x} 98 L{1.36 * x} 230 L{1.6 * x} 980", thread, 3, _PALM)


def _mottling(width: int, height: int, per_mm: float) -> Image:
    """What the colour is multiplied by: blotches a few millimetres wide, from 0.84 to 1."""
    cells = max(1, round(height / per_mm / 4)), max(1, round(width / per_mm / 4))
    return cv2.resize(0.84 + 0.16 * np.random.default_rng(0).random(cells, np.float32), (width, height))

"""What is wrong with a picture of the table, in terms of what a person can change."""

from typing import TypedDict

import cv2
import numpy as np

from device.camera.base import Image
from device.camera.frames import ArrayFrame, shrink
from device.camera.sharpness import blur
from device.vision.reading import CardScale

ADVICE = {
    "no-cards": "no card could be read: lay a few face up in view",
    "too-small": "the cards are too small: lower the camera, raise its resolution or use jumbo-index cards",
    "blurred": "the picture is out of focus: focus the lens, or move the camera farther away",
    "dark": "the picture is too dark: add light",
    "glare": "there is glare: move the lamp to one side, or shade it",
    "cluttered": "unsure: the picture is too busy to search in full, so cards may be missing; "
    "use a plain cloth, or aim at the cards alone",
}

SMALLEST_GLYPH = 11.0  # pixels
_GLYPH_PER_CARD_WIDTH = 0.16  # of a standard index
_DARKEST_PAPER = 60
_MOST_BLUR = 0.085  # Gaussian sigma, in glyph heights
_LENS_BLUR = 1.2  # pixels; even a sharp picture has this much
_OVERVIEW_WIDTH = 640
_NARROWEST_PATCH = 12  # pixels of the overview
_BURNT_OUT = 250
_WASHED_OUT = (150, 225)
_SMALLEST_GLARE = 0.5  # in squares of a glyph's height


class Assessment(TypedDict):
    problems: list[str]  # keys of ADVICE
    glyph_height: float | None


def assess(picture: Image, scale: CardScale | None, incomplete: bool = False) -> Assessment:
    """`scale` is what the reader measured, or None if it read no card; `incomplete` is as it reported."""
    zoom = min(1.0, _OVERVIEW_WIDTH / max(picture.shape))
    size = max(1, round(picture.shape[1] * zoom)), max(1, round(picture.shape[0] * zoom))
    blue, overview, red = cv2.split(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
    paper = float(np.percentile(overview, 99.8))
    # Cards that are too small or blurred to be read can still be seen as pale patches.
    glyph = scale.glyph_height if scale else _GLYPH_PER_CARD_WIDTH * _pale_patch_width(overview, paper) / zoom
    faults = {
        "too-small": 0 < glyph < SMALLEST_GLYPH,
        "blurred": glyph > 0 and _blur(picture, paper) > max(_LENS_BLUR, _MOST_BLUR * glyph),
        "dark": paper < _DARKEST_PAPER,
        "glare": _has_glare(cv2.min(cv2.min(blue, red), overview), max(glyph, SMALLEST_GLYPH) * zoom),
        "cluttered": incomplete,
    }
    problems = [name for name, found in faults.items() if found]
    if scale is None and not (faults["too-small"] or faults["blurred"] or incomplete):
        problems.insert(0, "no-cards")
    return {"problems": problems, "glyph_height": round(float(scale.glyph_height), 1) if scale else None}


def _pale_patch_width(overview: Image, paper: float) -> float:
    """The usual width of the patches shaped like a card or a hand of cards; 0 if there are none."""
    pale = (overview > 0.72 * paper).astype(np.uint8)
    widths = []
    for outline in cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        short, long = sorted(cv2.minAreaRect(outline)[1])
        area = cv2.contourArea(outline)
        oblong = short >= _NARROWEST_PATCH and 1.15 < long / short < 2.2 and area > 0.72 * short * long
        if oblong and area < overview.size / 3 and _is_solid(pale, outline):
            widths.append(short)
    return float(np.median(widths)) if widths else 0.0


def _is_solid(pale: Image, outline: Image) -> bool:
    """Unlike a letter printed on the felt."""
    x, y, width, height = cv2.boundingRect(outline)
    inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], (1,), offset=(-x, -y))
    return cv2.mean(pale[y : y + height, x : x + width], inside)[0] > 0.7


def _blur(picture: Image, paper: float) -> float:
    """The edges to measure are chosen as if the picture were well lit."""
    small = cv2.convertScaleAbs(shrink(picture), alpha=255 / max(paper, _DARKEST_PAPER))
    return blur(ArrayFrame(0, 0, picture, small)) or 0.0


def _has_glare(whiteness: Image, glyph: float) -> bool:
    """Glare burns out a patch and turns the ink or table beside it pale. Mere white paper does not."""
    side = max(3, round(glyph))
    near, speck = np.ones((side, side), np.uint8), np.ones((3, 3), np.uint8)
    # The edge of one card on another, and the rim of any sharp mark, are pale too, but thin.
    unlined = cv2.morphologyEx(whiteness, cv2.MORPH_CLOSE, speck)
    pale_near = (cv2.erode(whiteness, near) > _WASHED_OUT[0]) & (cv2.erode(unlined, near) < _WASHED_OUT[1])
    washed = cv2.erode((pale_near & (whiteness >= _BURNT_OUT)).astype(np.uint8), speck)
    return cv2.countNonZero(washed) > _SMALLEST_GLARE * glyph**2

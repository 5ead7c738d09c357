"""Marks where a small picture stands out from the table as a card would."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.ink import above, up_to
from device.vision.read.paper import DEEP_SHADE
from device.vision.read.patches import Array, middle_row
from device.vision.read.unindexed.sides import Inspection

BORDER = 0.06  # round the pattern of a back, in card widths
PANEL_SHADE = 0.88  # the pattern is darker than this share of the border
DARK_PANEL_SHADE = 0.68  # a dark pattern is, even where something whiter lies beside the border
DIMMEST_BORDER = 0.33  # of the paper's brightness
TINT = 0.11  # the least difference in colour from the table, likewise
DIMMEST_PAPER = 0.6  # likewise
THIN_THING = 0.16  # such as a cable or a pen, which cuts a card in two; in card widths
SMOOTH = 0.07  # the most that bare paper changes from pixel to pixel, as a share of its brightness
SMOOTHER = 0.035  # likewise, to part it from a table of nearly its own colour

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)
_LIFTED = np.array(
    [[1, 0, 0, 128], [0, 1, 0, 128], [0, 0, 1, 128]], float
)  # so that a byte holds either sign


class Cue(NamedTuple):
    pixels: Image
    believes: Callable[[Inspection], bool]  # the more else that shows in a mask, the less is believed
    border: float = 0.0  # how far a card reaches beyond its patch, in card widths


class Overview:
    """A small copy of the picture."""

    def __init__(self, bgr: Image, card_width: float, paper: Array | None) -> None:
        self.bgr, self.card_width = bgr, card_width
        planes = cv2.split(bgr)
        self.steps = reduce(cv2.max, (cv2.morphologyEx(one, cv2.MORPH_GRADIENT, _CROSS) for one in planes))
        self.white = reduce(cv2.min, planes)
        self.paper = float(self.white.max() if paper is None else paper.min())  # its level in `white`
        self.panels = _panels(self.white, card_width, self.paper)


def bare_paper(small: Overview) -> list[Image]:
    """Even in deep shade. The first is cut at plain edges, and the second at faint ones too."""
    light = above(small.white, DEEP_SHADE * small.paper)
    return [up_to(small.steps, most * small.paper) & light for most in (SMOOTH, SMOOTHER)]


def cues(small: Overview, known: Image) -> Iterator[Cue]:
    """Ways in which a card stands out: by its edge, as a dark panel in a light border, or by its colour."""
    table = _table_colour(small.bgr, known)
    if table is None:
        return
    top, darkest = small.paper, min(table)
    # First, lest the framed picture of a court card be taken for a back.
    yield Cue(_smooth_paper(small, top), Inspection.is_plain_face)
    yield from (Cue(dark, Inspection.is_back, BORDER) for dark in small.panels)
    if top > 1.06 * darkest:
        yield from _whiter(small.white, 0.55 * darkest + 0.45 * top, known, small.card_width)
    yield Cue(_tinted(small.bgr, table, max(8.0, TINT * top)), Inspection.is_card)


def _whiter(white: Image, level: float, known: Image, card_width: float) -> Iterator[Cue]:
    whiter = cv2.morphologyEx(above(white, level), cv2.MORPH_OPEN, _SQUARE)
    yield Cue(whiter, Inspection.is_card)
    bridge = np.ones((round(THIN_THING * card_width) | 1,) * 2, np.uint8)
    yield Cue(
        cv2.morphologyEx(cv2.subtract(whiter, known), cv2.MORPH_CLOSE, bridge), Inspection.is_whole_face
    )


def _tinted(small: Image, table: list[int], tint: float) -> Image:
    """Where much is left of a pixel once its share of the table's colour is taken out."""
    along = np.array([*table, 0]) / math.hypot(*table)
    rest = cv2.transform(small, _LIFTED - along[:3, None] * along)
    plain = cv2.inRange(rest, np.array([128 - tint] * 3), np.array([128 + tint] * 3))
    return cv2.morphologyEx(cv2.bitwise_not(plain, dst=plain), cv2.MORPH_OPEN, _SQUARE, dst=plain)


def _smooth_paper(small: Overview, paper: float) -> Image:
    """Cut at every edge, however faint. That parts a card from a pale table, a finger or a printed line."""
    smooth = above(cv2.addWeighted(small.white, SMOOTH, small.steps, -1, 0), 0)
    return smooth & above(small.white, DIMMEST_PAPER * paper)


def _table_colour(small: Image, known: Image) -> list[int] | None:
    """Next to the known cards if there are any, since the picture may take in the floor too."""
    step = 1 + len(small) // 60
    cards = np.ascontiguousarray(known[::step, ::step])
    near = cv2.dilate(cards, _SQUARE, iterations=3) > cards if cv2.countNonZero(cards) else cards == 0
    colours = small[::step, ::step].reshape(-1, 3).compress(near.ravel(), axis=0)
    return [level + 1 for level in middle_row(colours).tolist()] if len(colours) else None


def _panels(white: Image, card_width: float, paper: float) -> tuple[Image, Image]:
    """What is darker than paper close by, and what is much darker."""
    lightest = cv2.dilate(white, np.ones((round(0.3 * card_width) | 1,) * 2, np.uint8))
    darker = above(cv2.addWeighted(lightest, PANEL_SHADE, white, -1, 0), 0.04 * paper)
    darker &= above(lightest, DIMMEST_BORDER * paper)
    return darker, darker & above(cv2.addWeighted(lightest, DARK_PANEL_SHADE, white, -1, 0), 0)

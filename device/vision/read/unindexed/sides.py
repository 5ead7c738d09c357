"""Tells whether a card-shaped patch is a card's face, a card's back, or no card."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.paper import is_paper
from device.vision.read.patches import Array, grid, middle_row, on_quad

Side = Literal["face", "back"]

# Distances are in card widths, and a card is 1.4 of them long.
COLUMNS, ROWS = 36, 48
_XS, _YS = np.linspace(-0.84, 0.84, COLUMNS), np.linspace(-0.87, 0.87, ROWS)
_INTERIOR = grid(_XS, _YS)
_MARGINS = np.tile(np.abs(_XS) > 0.76, (ROWS, 1))  # bare on a face, inside the pattern on a back
_DEPTHS = np.array([-0.13, -0.09, *np.linspace(-0.03, 0.075, 7), 0.12, 0.16])
_OUTSIDE, _RIM, _INSIDE = slice(0, 2), slice(2, 9), slice(9, 11)
_STOPS = np.linspace(-0.75, 0.75, 10)
_CROSSINGS = np.hstack(
    [
        part
        for x, y in zip(1 - 2 * _DEPTHS, 1 - _DEPTHS / 0.7, strict=True)
        for part in (grid(_STOPS, [-y, y]), grid([-x, x], _STOPS))
    ]
)
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Survey:
    """Shares, from 0 to 1, are of the part that shows."""

    showing: float
    rim: float  # how much of the outline is paper
    edge: float  # how much of that differs from what lies outside
    framed: float  # and is lighter than what lies inside
    cut: float  # how much of the outline parts the card's mean colour from another
    margin: float  # how much of the side margins is bare paper
    bare: float
    inked: float
    unlike_table: float
    grain: float  # fine pattern
    table_grain: float
    mottle: float  # how colour varies from place to place
    patchiness: float  # and brightness

    @property
    def side(self) -> Side | None:
        patterned = self.grain > (0.008 if self.unlike_table > 0.12 else 0.012 + self.table_grain)
        patterned &= self.mottle < 0.45
        if self.rim < (0.7 if self.grain > 0.08 and self.showing > 0.9 else 0.8):
            plain = self.mottle < 0.14 and self.patchiness < 0.12
            return "back" if patterned and plain and self.cut > 0.85 and self.showing > 0.5 else None
        if self.framed > 0.7 and self.bare < 0.1 and (self.margin < 0.4 or self.inked > 0.72):
            return "back" if patterned else None
        papery = self.rim > 0.8 and self.bare > (0.1 if self.margin > 0.45 else 0.2)
        return (
            "face"
            if papery
            and self.edge > (0.6 if self.rim > 0.93 and self.inked > 0.1 else 0.75)
            and 0.015 < self.inked < 0.65
            else None
        )


def _difference(first: Array, second: Array) -> Array:
    return (np.abs(first - second) / np.maximum(first, second)).max(axis=-1)


def _look(bgr: Image, corners: Array, points: Array, known: Image, zoom: float) -> tuple[Array, Array]:
    """Colours at points of a card, and which of them no known card covers."""
    return on_quad(bgr, corners, points).astype(np.float32) + 4, on_quad(known, corners * zoom, points) < 128


def survey(bgr: Image, corners: Array, known: Image, zoom: float, paper: Array | None) -> Survey | None:
    """`known` marks, at `zoom`, where other cards lie. None if too little of this one shows."""
    across, open_to_view = _look(bgr, corners, _CROSSINGS, known, zoom)
    across = across.reshape(len(_DEPTHS), -1, 3)[:, open_to_view.reshape(len(_DEPTHS), -1)[1:9].all(axis=0)]
    patch, showing = _look(bgr, corners, _INTERIOR, known, zoom)
    patch, showing = patch.reshape(ROWS, COLUMNS, 3), showing.reshape(ROWS, COLUMNS)
    if across.shape[1] < 8 or np.count_nonzero(showing & _MARGINS) < 20:
        return None
    outside, inside = across[_OUTSIDE].mean(axis=0), across[_INSIDE].mean(axis=0)
    rim = across[_RIM][across[_RIM].min(axis=2).argmax(axis=0), np.arange(across.shape[1])]
    border, inner = middle_row(rim), patch[showing].mean(axis=0)
    white = is_paper(rim, (0.75 * border + 0.25 * border.max() if paper is None else paper)[None])
    white &= rim[:, 1] > 0.55 * border[1]
    blue, green, red = cv2.split(patch / border)
    low, high = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
    blank = (low > 0.75) & (high - low < 0.16)
    weights = cv2.blur(showing.astype(np.float32), (9, 9))[showing][:, None]
    soft = cv2.blur(patch * showing[..., None], (9, 9))[showing] / weights / inner
    return Survey(
        showing=float(showing.mean()),
        rim=float(white.mean()),
        edge=float((_difference(rim, outside) > 0.08).mean()),
        framed=float((inside.min(axis=1) < 0.85 * rim.min(axis=1)).mean()),
        cut=float((_difference(outside, inner) > np.maximum(0.2, 2 * _difference(inside, inner))).mean()),
        margin=float(blank[showing & _MARGINS].mean()),
        bare=float(cv2.erode(blank.view(np.uint8), _SQUARE)[showing].mean()),
        inked=float((green[showing] < 0.72).mean()),
        unlike_table=float(_difference(middle_row(patch[showing][::7]), middle_row(outside))),
        grain=float(middle_row(np.abs(green - cv2.blur(green, (3, 3)))[showing]) * border[1] / inner[1]),
        table_grain=float(middle_row(_difference(across[0], across[1]))),
        mottle=float((soft[:, 2] - soft[:, 0]).std() + (soft[:, 2] - soft[:, 1]).std()),
        patchiness=float(soft[:, 1].std()),
    )

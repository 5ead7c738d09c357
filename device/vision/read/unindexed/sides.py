"""Tells whether a card-shaped patch is a card's face, a card's back, or no card."""

from typing import Literal, NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.paper import OTHER_LIGHT, is_paper
from device.vision.read.patches import Array, grid, middle_row, on_quad

Side = Literal["face", "back"]

# Distances are in card widths, and a card is 1.4 of them long.
COLUMNS, ROWS = 36, 48
_XS, _YS = np.linspace(-0.84, 0.84, COLUMNS), np.linspace(-0.87, 0.87, ROWS)
_INTERIOR = grid(_XS, _YS)
_MARGINS = np.tile(np.abs(_XS) > 0.76, (ROWS, 1))  # bare on a face, inside the pattern on a back
_MIDDLE = (np.abs(_XS) < 0.62) & (np.abs(_YS) < 0.7)[:, None]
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

# Limits on the measures of an `Inspection`, in the order of its fields.
HALF_VIEW, FULL_VIEW = 0.5, 0.9
RIMMED, WHOLE_RIM, RIM_SLACK = 0.8, 0.93, 0.1
EDGED, WHOLE_EDGE, EDGE_SLACK = 0.75, 0.93, 0.15
FAINTLY_FRAMED, FRAMED = 0.3, 0.7
CLEAN_CUT = 0.85
BARE_MARGINS, CROSSED_MARGINS, CLEAN_MARGINS = 0.42, 0.8, 0.85
SOME_BARE, MUCH_BARE = 0.1, 0.2
SOME_INK, PLAIN_INK, MOST_INK, SOLID_INK, DEEP_INK = 0.015, 0.1, 0.65, 0.72, 0.82
OTHER_COLOUR = 0.12
FAINT_GRAIN, PLAIN_GRAIN, BOLD_GRAIN, GRAIN_OVER_TABLE = 0.008, 0.04, 0.08, 0.012
EVEN_COLOUR, FEW_COLOURS, MANY_COLOURS = 0.14, 0.3, 0.45
EVEN_BRIGHTNESS = 0.12

# What those measures count, as shares of the border's brightness.
DIMMEST_RIM = 0.55
OWN_COLOUR = 0.75  # with no paper to compare it with, the rest of a border's colour is taken to be white
BLANK, BLANK_CAST = 0.75, 0.16
INK = 0.72
INSIDE_FRAME = 0.85
EDGE_STEP, CUT_STEP = 0.08, 0.2
FEWEST_CROSSINGS, FEWEST_MARGIN_POINTS = 8, 20


class Inspection(NamedTuple):
    """Shares, from 0 to 1, are of the part that shows."""

    showing: float
    rim: float  # how much of the outline is paper
    own_rim: float  # or is of one colour, which another lamp could make of paper
    edge: float  # how much of that differs from what lies outside
    framed: float  # and is lighter than what lies inside
    cut: float  # how much of the outline parts the card's mean colour from another
    margin: float  # how much of the side margins is bare paper
    bare: float
    bare_middle: float
    inked: float
    inked_middle: float  # well away from the outline, which may have strayed onto something dark
    unlike_table: float
    grain: float  # fine pattern
    table_grain: float
    mottle: float  # how colour varies from place to place
    patchiness: float  # and brightness

    @property
    def side(self) -> Side | None:
        if self.rim < RIMMED - RIM_SLACK * (self.grain > BOLD_GRAIN and self.in_full_view):
            return (
                "back" if self._is_borderless_back() else "face" if self._is_face_in_other_light() else None
            )
        if self._is_even_pattern() or self._is_framed_panel():
            return "back" if self._is_patterned() else None
        return "face" if self._is_printed_paper() else None

    @property
    def in_full_view(self) -> bool:
        return self.showing > FULL_VIEW

    @property
    def may_be_a_court(self) -> bool:
        """Taken for a back, but of more colours than most backs have."""
        return self.side == "back" and self.mottle > EVEN_COLOUR

    def is_one_pattern(self) -> bool:
        return self.bare_middle < SOME_BARE and self._is_even()

    def is_card(self) -> bool:
        return self.side is not None

    def is_back(self) -> bool:
        return self.side == "back"

    def is_solid_back(self) -> bool:
        """With more ink than any court card."""
        return self.side == "back" and self.inked > DEEP_INK

    def is_whole_face(self) -> bool:
        """With a border all round, unlike the pale specks of a cloth when they are joined."""
        bordered = self.rim > WHOLE_RIM and self.edge > WHOLE_EDGE and self.margin > CROSSED_MARGINS
        return self.side == "face" and self.in_full_view and bordered

    def is_plain_face(self) -> bool:
        """Print inside bare margins, which a piece of white table between other things has not."""
        printed = self.margin > CLEAN_MARGINS and self.inked_middle > SOME_INK
        return self.side == "face" and printed and self.edge > EDGED

    def _is_face_in_other_light(self) -> bool:
        """With its colour in doubt, it must stand out all round."""
        printed = self.bare > MUCH_BARE and SOME_INK < self.inked < MOST_INK
        return self.own_rim > RIMMED and self.edge > WHOLE_EDGE and self.cut > CLEAN_CUT and printed

    def _is_patterned(self) -> bool:
        """A box on the felt has only the felt's own grain; part of a court card has many colours."""
        least = FAINT_GRAIN if self.unlike_table > OTHER_COLOUR else self.table_grain + GRAIN_OVER_TABLE
        is_no_court = self.in_full_view or self.inked > DEEP_INK
        return self.grain > least and self.mottle < (MANY_COLOURS if is_no_court else FEW_COLOURS)

    def _is_even(self) -> bool:
        return self.mottle < EVEN_COLOUR and self.patchiness < EVEN_BRIGHTNESS

    def _is_even_pattern(self) -> bool:
        """However pale it is, or however wide its border."""
        is_all_over = self.bare < SOME_BARE and self.grain > PLAIN_GRAIN and self.framed > FAINTLY_FRAMED
        return self._is_even() and (is_all_over or (self.framed > FRAMED and self.bare_middle < MUCH_BARE))

    def _is_framed_panel(self) -> bool:
        """A court card's picture is one too, but leaves wide margins bare."""
        is_wide = self.margin < BARE_MARGINS or self.inked > SOLID_INK
        return self.framed > FRAMED and self.bare < SOME_BARE and is_wide

    def _is_borderless_back(self) -> bool:
        all_over = self._is_patterned() and self._is_even() and self.bare < MUCH_BARE
        return all_over and self.cut > CLEAN_CUT and self.showing > HALF_VIEW

    def _is_printed_paper(self) -> bool:
        """What shows of a covered card may be blank."""
        papery = self.rim > RIMMED and self.bare > SOME_BARE
        printed = self.inked < MOST_INK and (self.inked > SOME_INK or self.showing < HALF_VIEW)
        plain = self.rim > WHOLE_RIM and self.inked > PLAIN_INK
        return papery and printed and self.edge > EDGED - EDGE_SLACK * plain


def _difference(first: Array, second: Array) -> Array:
    return (np.abs(first - second) / np.maximum(first, second)).max(axis=-1)


def _share(which: Array) -> float:
    return np.count_nonzero(which) / which.size


def _look(bgr: Image, corners: Array, points: Array, known: Image, zoom: float) -> tuple[Array, Array]:
    """Colours at points of a card, and which of them no known card covers."""
    return on_quad(bgr, corners, points).astype(np.float32) + 4, on_quad(known, corners * zoom, points) < 128


def inspect(bgr: Image, corners: Array, known: Image, zoom: float, paper: Array | None) -> Inspection | None:
    """`known` marks, at `zoom`, where other cards lie. None if too little of this one shows."""
    across, open_to_view = _look(bgr, corners, _CROSSINGS, known, zoom)
    across = across.reshape(len(_DEPTHS), -1, 3)[:, open_to_view.reshape(len(_DEPTHS), -1)[1:9].all(axis=0)]
    patch, showing = _look(bgr, corners, _INTERIOR, known, zoom)
    patch, showing = patch.reshape(ROWS, COLUMNS, 3), showing.reshape(ROWS, COLUMNS)
    if across.shape[1] < FEWEST_CROSSINGS or np.count_nonzero(showing & _MARGINS) < FEWEST_MARGIN_POINTS:
        return None
    outside, inside = across[_OUTSIDE].mean(axis=0), across[_INSIDE].mean(axis=0)
    rim = across[_RIM][across[_RIM].min(axis=2).argmax(axis=0), np.arange(across.shape[1])]
    shown = patch.reshape(-1, 3).compress(showing.ravel(), axis=0)
    border, inner = middle_row(rim), shown.mean(axis=0)
    papers = (OWN_COLOUR * border + (1 - OWN_COLOUR) * border.max() if paper is None else paper)[None]
    lit = rim[:, 1] > DIMMEST_RIM * border[1]
    even = is_paper(rim, border[None], OTHER_LIGHT) & is_paper(border[None], papers, OTHER_LIGHT)
    blue, green, red = (plane / level for plane, level in zip(cv2.split(patch), border, strict=True))
    low, high = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
    blank = (low > BLANK) & (high - low < BLANK_CAST)
    bare, inner_showing = cv2.erode(blank.view(np.uint8), _SQUARE), showing & _MIDDLE
    weights = cv2.blur(showing.astype(np.float32), (9, 9))[showing]
    blurred = cv2.split(cv2.blur(cv2.copyTo(patch, showing.view(np.uint8)), (9, 9)))
    soft = [plane[showing] / weights / level for plane, level in zip(blurred, inner, strict=True)]
    return Inspection(
        showing=_share(showing),
        rim=_share(is_paper(rim, papers) & lit),
        own_rim=_share(even & lit),
        edge=_share(_difference(rim, outside) > EDGE_STEP),
        framed=_share(inside.min(axis=1) < INSIDE_FRAME * rim.min(axis=1)),
        cut=_share(_difference(outside, inner) > np.maximum(CUT_STEP, 2 * _difference(inside, inner))),
        margin=_share(blank[showing & _MARGINS]),
        bare=_share(bare[showing]),
        bare_middle=_share(bare[inner_showing]) if inner_showing.any() else 1.0,
        inked=_share(green[showing] < INK),
        inked_middle=_share(((green < INK) & _MIDDLE)[showing]),
        unlike_table=float(_difference(middle_row(shown[::7]), middle_row(outside))),
        grain=float(middle_row(np.abs(green - cv2.blur(green, (3, 3)))[showing]) * border[1] / inner[1]),
        table_grain=float(middle_row(_difference(across[0], across[1]))),
        mottle=float((soft[2] - soft[0]).std() + (soft[2] - soft[1]).std()),
        patchiness=float(soft[1].std()),
    )

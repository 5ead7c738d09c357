"""The faces and backs of a poker-size deck."""

from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from service.demo.art import courts
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, Colour, rounded_box

WIDTH_MM, HEIGHT_MM, CORNER_MM = 63.5, 88.9, 3.5
BACK = "back"
RED_BACK: Colour = (52, 40, 176)
BLUE_BACK: Colour = (140, 70, 30)

_PAPER: Colour = (238, 241, 242)
_BLACK: Colour = (34, 30, 30)
_RED: Colour = (44, 34, 204)


@dataclass(frozen=True)
class _Proportions:
    """In millimetres. The index is placed from the card's corner, the pips from its middle."""

    glyph: float
    index_x: float
    index_pip: float
    pip: float
    pips_x: float
    pips_y: float
    court_width: float


_STYLES = {
    "standard": _Proportions(10.0, 6.9, 6.6, 12.8, 12.0, 28.5, 36.5),
    "four-index": _Proportions(9.2, 6.6, 6.2, 12.5, 11.8, 26.0, 37.0),
    "jumbo": _Proportions(15.5, 9.4, 10.0, 8.2, 8.0, 19.5, 28.0),
}
STYLES = tuple(_STYLES)
_INDEX_TOP_MM = 4.2
_INDEX_GAP_MM = 1.6

# Pips as (column, row), each from -1 to 1.
_CORNERS = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Deck:
    style: str = "standard"  # or "jumbo" or "four-index"
    typeface: str = "slab"  # or "serif", "sans" or the novelty "carved"
    letters: str = "AJQK"  # what the ace, jack, queen and king are marked: "ABDK" is German, "1VDR" French
    back: Colour = RED_BACK

    def glyph_height(self, card_width: float) -> float:
        return _STYLES[self.style].glyph * card_width / WIDTH_MM


def card_picture(name: str, deck: Deck, per_mm: float) -> Image:
    """A card such as "10H", or BACK, upright and with square corners."""
    canvas = Canvas.blank(WIDTH_MM, HEIGHT_MM, per_mm, _PAPER)
    if name == BACK:
        _draw_back(canvas, deck.back)
        return canvas.image
    rank, suit = name[:-1], name[-1]
    ink, sizes = _RED if suit in "HD" else _BLACK, _STYLES[deck.style]
    if rank == "A":
        canvas.pip(suit, (0, 0), sizes.pip * (2.2 if suit == "S" else 1.4), ink)
    elif rank in _PIPS:
        for x, y in _PIPS[rank]:
            canvas.pip(suit, (x * sizes.pips_x, y * sizes.pips_y), -sizes.pip if y > 0 else sizes.pip, ink)
    else:
        figure = courts.court(rank, suit, ink, _PAPER, per_mm * sizes.court_width / courts.WIDTH)
        top, left = (np.subtract(canvas.image.shape, figure.shape) // 2)[:2]
        canvas.image[top : top + figure.shape[0], left : left + figure.shape[1]] = figure
    _draw_indices(canvas, dict(zip("AJQK", deck.letters, strict=True)).get(rank, rank), suit, ink, deck)
    return canvas.image


def _draw_indices(canvas: Canvas, mark: str, suit: str, ink: Colour, deck: Deck) -> None:
    sizes = _STYLES[deck.style]
    glyph = lettering(mark, deck.typeface)
    widest = round(glyph.shape[0] * 0.74)
    if glyph.shape[1] > widest:
        glyph = cv2.resize(glyph, (widest, glyph.shape[0]), interpolation=cv2.INTER_AREA)
    left, top = sizes.index_x - WIDTH_MM / 2, _INDEX_TOP_MM - HEIGHT_MM / 2
    for _ in range(2):
        for x in (left, -left) if deck.style == "four-index" else (left,):
            canvas.stamp(glyph, (x, top + sizes.glyph / 2), sizes.glyph, ink)
            canvas.pip(
                suit, (x, top + sizes.glyph + _INDEX_GAP_MM + sizes.index_pip / 2), sizes.index_pip, ink
            )
        canvas.turn_over()


def _draw_back(canvas: Canvas, colour: Colour) -> None:
    canvas.fill(rounded_box(WIDTH_MM - 8, HEIGHT_MM - 8, 2), colour)
    canvas.line(rounded_box(WIDTH_MM - 12, HEIGHT_MM - 12, 1.5), _PAPER, 0.4)
    for row in range(-7, 8):
        for column in range(-5 + (row + 1) % 2, 6, 2):
            at = column * 4.4, row * 4.7
            canvas.line("M0 -3.4 L3.1 0 L0 3.4 L-3.1 0", _PAPER, 0.3, at, closed=True)
            canvas.disc(at, 0.55, _PAPER)
    canvas.disc((0, 0), 13, colour)
    for radius in (12, 10.6, 3):
        canvas.disc((0, 0), radius, _PAPER, ring=0.4)
    for angle in np.arange(10) * np.pi / 5:
        canvas.disc((6.6 * np.cos(angle), 6.6 * np.sin(angle)), 3, _PAPER, ring=0.3)

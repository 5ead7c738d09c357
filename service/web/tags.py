"""Rounded text tags for the overlay. Each is drawn once, smoothly, and from then on only pasted."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point
from device.vision.draw import Colour
from service.demo.art.pen import SUIT_OUTLINES, strokes

Box = tuple[int, int, int, int]  # left, top, right, bottom

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_FINE = 96  # a tag is drawn this high and then reduced; the sizes below are at this height
_CAPITAL, _WEIGHT, _MARGIN, _CORNER = 54, 9, 22, 22
_FONT_SCALE = cv2.getFontScaleFromHeight(_FONT, _CAPITAL, 1)


@dataclass(frozen=True)
class Piece:
    """One colour's stretch of a tag: ASCII text or accented capitals, and perhaps a suit sign after it."""

    text: str
    ink: Colour
    ground: Colour
    suit: str | None = None


Line = tuple[Piece, ...]


@dataclass(frozen=True, eq=False)
class Tag:
    colours: Image  # already multiplied by the opacity
    clearness: Image  # grey

    @property
    def size(self) -> tuple[int, int]:
        return self.colours.shape[1], self.colours.shape[0]


@lru_cache(maxsize=96)
def tag(pieces: Line, height: int) -> Tag:
    colours = np.hstack([_painted(piece) for piece in pieces])
    shape = _rounded(colours.shape[1])
    size = max(1, round(colours.shape[1] * height / _FINE)), max(1, height)
    colours, shape = (cv2.resize(fine, size, interpolation=cv2.INTER_AREA) for fine in (colours, shape))
    opacity = cv2.cvtColor(shape, cv2.COLOR_GRAY2BGR)
    return Tag(cv2.multiply(colours, opacity, scale=1 / 255), 255 - shape)


def width_of(pieces: Line, height: int) -> float:
    return sum(map(_fine_width, pieces)) * height / _FINE


def box_for(label: Tag, centre: Point, canvas: Image) -> Box:
    """Where a tag centred there lies, once moved into the picture."""
    width, height = label.size
    left = max(0, min(round(centre[0] - width / 2), canvas.shape[1] - width))
    top = max(0, min(round(centre[1] - height / 2), canvas.shape[0] - height))
    return left, top, left + width, top + height


def paste(canvas: Image, label: Tag, box: Box) -> None:
    left, top, right, bottom = box
    under = canvas[top:bottom, left:right]
    fits = np.s_[: under.shape[0], : under.shape[1]]
    clearness = cv2.cvtColor(label.clearness[fits], cv2.COLOR_GRAY2BGR)
    under[:] = cv2.add(cv2.multiply(under, clearness, scale=1 / 255), label.colours[fits])


def filled(width: int, height: int, colour: Colour) -> Image:
    """Many times faster than numpy at spreading a colour."""
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, cv2.FILLED)


def _margin(piece: Piece) -> int:
    return _MARGIN // 2 if piece.suit else _MARGIN  # the labels of overlapped cards have little room


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()


def _text_width(text: str) -> int:
    return cv2.getTextSize(_unaccented(text), _FONT, _FONT_SCALE, _WEIGHT)[0][0]


@lru_cache(maxsize=256)
def _fine_width(piece: Piece) -> int:
    return _text_width(piece.text) + 2 * _margin(piece) + (_CAPITAL if piece.suit else 0)


def _painted(piece: Piece) -> Image:
    width, margin = _fine_width(piece), _margin(piece)
    painted = filled(width, _FINE, piece.ground)
    baseline = (_FINE + _CAPITAL) // 2 - _WEIGHT // 2
    cv2.putText(
        painted,
        _unaccented(piece.text),
        (margin + _WEIGHT // 2, baseline),
        _FONT,
        _FONT_SCALE,
        piece.ink,
        _WEIGHT,
        cv2.LINE_AA,
    )
    for at, letter in enumerate(piece.text):
        if not letter.isascii():  # the font has no accents
            x = margin + (_text_width(piece.text[:at]) + _text_width(piece.text[: at + 1])) // 2
            cv2.line(painted, (x - 3, 14), (x + 9, 6), piece.ink, _WEIGHT - 2, cv2.LINE_AA)
    if piece.suit:
        middle = (width - margin - _CAPITAL / 2, _FINE / 2)
        for outline in strokes(SUIT_OUTLINES[piece.suit]):
            cv2.fillPoly(painted, [np.rint(outline * _CAPITAL / 100 + middle).astype(np.int32)], piece.ink)
    return painted


def _rounded(width: int) -> Image:
    shape = np.zeros((_FINE, width), np.uint8)
    near, far = (_CORNER, _CORNER), (width - 1 - _CORNER, _FINE - 1 - _CORNER)
    cv2.rectangle(shape, near, far, (255,), 2 * _CORNER)  # a thick pen rounds the corners
    cv2.rectangle(shape, near, far, (255,), cv2.FILLED)
    return shape

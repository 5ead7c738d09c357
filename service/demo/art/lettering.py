"""Typefaces made by running a pen along letter skeletons. They share nothing with the reader's templates."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from device.camera.base import Image
from service.demo.art.pen import strokes

_RING = "M30 0 C6 0 0 16 0 50 C0 84 6 100 30 100 C54 100 60 84 60 50 C60 16 54 0 30 0"
_BOWL = "M2 100 L2 0 L30 0 C68 0 68 52 30 52 L2 52"

_SKELETONS = {  # 60 wide and 100 high
    "0": _RING,
    "1": "M30 0 L30 100",
    "2": "M2 24 C2 -8 58 -8 58 26 C58 54 6 62 2 100 L60 100",
    "3": "M4 0 L56 0 L26 40 C70 36 72 100 30 100 C14 100 5 93 1 82",
    "4": "M46 100 L46 0 L-2 70 L62 70",
    "5": "M54 0 L8 0 L4 46 C24 28 60 34 60 67 C60 106 10 108 1 82",
    "6": "M52 8 C28 -12 0 6 0 58 C0 90 12 100 30 100 C70 100 70 38 31 38 C16 38 4 46 0 62",
    "7": "M0 0 L60 0 C38 32 24 62 22 100",
    "8": "M30 45 C-4 45 -4 0 30 0 C64 0 64 45 30 45 C-10 45 -10 100 30 100 C70 100 70 45 30 45",
    "9": "M8 92 C32 112 60 94 60 42 C60 10 48 0 30 0 C-10 0 -10 62 29 62 C44 62 56 54 60 38",
    "A": "M-2 100 L30 0 L62 100 M10 70 L50 70",
    "B": "M2 46 L30 46 C64 46 64 0 30 0 L2 0 L2 100 L32 100 C70 100 70 46 30 46",
    "C": "M58 20 C52 -8 0 -14 0 50 C0 114 52 108 58 80",
    "D": "M2 0 L2 100 L24 100 C52 100 60 80 60 50 C60 20 52 0 24 0 L2 0",
    "E": "M56 0 L4 0 L4 100 L56 100 M4 48 L46 48",
    "F": "M56 0 L4 0 L4 100 M4 48 L46 48",
    "H": "M2 0 L2 100 M58 0 L58 100 M2 48 L58 48",
    "I": "M30 0 L30 100",
    "J": "M48 0 L48 72 C48 110 2 108 2 74",
    "K": "M4 0 L4 100 M56 0 L6 60 M24 42 L58 100",
    "L": "M6 0 L6 100 L56 100",
    "M": "M-6 100 L-6 0 L30 76 L66 0 L66 100",
    "N": "M2 100 L2 0 L58 100 L58 0",
    "O": _RING,
    "P": _BOWL,
    "Q": "M30 0 C6 0 0 16 0 46 C0 78 6 92 30 92 C54 92 60 78 60 46 C60 16 54 0 30 0 "
    "M28 66 C42 74 44 98 66 100",
    "R": _BOWL + " M30 54 L58 100",
    "S": "M56 18 C48 -8 3 -6 3 25 C3 54 58 44 58 74 C58 108 8 106 1 80",
    "T": "M0 0 L60 0 M30 0 L30 100",
    "U": "M2 0 L2 68 C2 110 58 110 58 68 L58 0",
    "V": "M-2 0 L30 100 L62 0",
    "Y": "M0 0 L30 54 L60 0 M30 54 L30 100",
}
_SERIFS = {
    "2": "M60 100 L60 86",
    "3": "M4 0 L4 12",
    "4": "M34 100 L58 100",
    "7": "M0 0 L0 14",
    "A": "M-12 100 L10 100 M50 100 L72 100",
    "B": "M-10 0 L2 0 M-10 100 L2 100",
    "D": "M-10 0 L2 0 M-10 100 L2 100",
    "J": "M32 0 L62 0",
    "K": "M-8 0 L16 0 M-8 100 L16 100 M44 0 L66 0 M46 100 L70 100",
    "R": "M-10 0 L2 0 M-10 100 L14 100 M50 100 L68 100",
    "V": "M-12 0 L10 0 M50 0 L72 0",
}
# A novelty face, as if carved with a knife. It is unlike ordinary indices, and so has to be taught.
_CARVED = {
    "0": "M30 0 L60 50 L30 100 L0 50 L30 0",
    "2": "M0 34 L34 0 L60 26 L0 74 L26 100 L60 72",
    "3": "M4 0 L60 24 L14 50 L60 76 L4 100",
    "4": "M0 0 L0 30 L60 60 M60 0 L60 100",
    "5": "M60 0 L0 24 L60 64 L0 100",
    "6": "M0 0 L0 100 L60 70 L0 42",
    "7": "M0 36 L36 0 L36 100 M10 64 L60 52",
    "8": "M0 0 L60 0 L0 100 L60 100 L0 0",
    "9": "M60 100 L60 0 L0 30 L60 58",
    "A": "M0 100 L0 40 L60 0 L60 100 M0 56 L60 76",
    "J": "M20 22 L60 0 L60 60 L26 100 L0 68",
    "Q": "M0 100 L60 36 L30 0 L0 36 L60 100",
    "K": "M0 0 L0 100 M60 20 L60 0 M60 20 L0 50 L60 80 L60 100",
}


@dataclass(frozen=True)
class _Typeface:
    stem: float  # the pen's width and height, where a skeleton is 100 high
    bar: float
    width: float  # 1 leaves the skeletons as they are
    serifs: bool = False
    own: dict[str, str] = field(default_factory=dict)


_TYPEFACES = {
    "slab": _Typeface(17, 15, 0.88, serifs=True),
    "serif": _Typeface(19, 9, 0.92, serifs=True),
    "sans": _Typeface(
        17,
        16,
        0.92,
        own={"3": "M3 18 C10 -8 56 -6 56 24 C56 40 42 47 26 47 C72 47 68 100 30 100 C14 100 4 93 1 80"},
    ),
    "carved": _Typeface(14, 14, 0.95, own=_CARVED),
}
ORDINARY_TYPEFACES = ("slab", "serif", "sans")
_NARROW = 0.62  # a ten is squeezed to about the width of one letter
_MARGIN = 30


@cache
def _letter(letter: str, typeface: str, squeeze: float) -> Image:
    face = _TYPEFACES[typeface]
    path = face.own.get(letter) or _SKELETONS[letter]
    if face.serifs:
        path += " " + _SERIFS.get(letter, "")
    # A round pen on a stretched sheet is a flat pen once the sheet is let go.
    stretch, half = face.stem / face.bar, face.stem / 2
    sheet = np.zeros((round(100 * stretch + face.stem), 60 + 2 * _MARGIN), np.uint8)
    for skeleton in strokes(path):
        points = skeleton * (face.width * squeeze, stretch) + (_MARGIN, half)
        cv2.polylines(sheet, [np.rint(points).astype(np.int32)], False, (255,), round(face.stem), cv2.LINE_AA)
        if not np.allclose(points[0], points[-1]):
            _square_off(sheet, points[0], points[1], half)
            _square_off(sheet, points[-1], points[-2], half)
    left, _, width, _ = cv2.boundingRect(sheet)
    return cv2.resize(
        sheet[:, left : left + width], (width, round(100 + face.bar)), interpolation=cv2.INTER_AREA
    )


def _square_off(sheet: Image, end: Image, before: Image, half: float) -> None:
    out = (end - before) * half / np.linalg.norm(end - before)
    across = np.array([-out[1], out[0]])
    cap = np.array([end + across, end + across + out, end - across + out, end - across])
    cv2.fillConvexPoly(sheet, np.rint(cap).astype(np.int32), (255,), cv2.LINE_AA)


def lettering(text: str, typeface: str = "sans") -> Image:
    """The text as a bitmap about 115 pixels high, in which 255 is ink."""
    squeeze = _NARROW if text == "10" else 1.0
    letters = [_letter(letter, typeface, squeeze) for letter in text]
    gap = np.zeros((letters[0].shape[0], 14), np.uint8)
    return np.hstack([part for letter in letters for part in (gap, letter)][1:])

"""The cards in a teaching picture, each with upright bitmaps of its rank glyph, known or not."""

import cmath
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, centre, separation
from device.vision.read.index.ranks import BITMAP_MARGIN, BITMAP_ROWS
from device.vision.reader import Glyph, Reader
from device.vision.reading import Index

_SIZE_TOLERANCE = 0.25  # the rank glyphs of one deck are much the same height
_SAME_CARD = 0.12  # in card widths: two outlines whose middles are nearer than this
_FIRM = 0.99  # confidence
_MOST_TWIST = 0.4  # radians between a glyph and its card
_FAINTEST_INK = 0.75  # of the paper's level


@dataclass(frozen=True)
class LaidCard:
    corners: Polygon
    glyphs: tuple[Glyph, ...] = ()
    seems: str | None = None  # the rank that the built-in templates give it
    firm: bool = False  # beyond doubt

    def lies_apart(self, other: "LaidCard") -> bool:
        return separation(self.corners, other.corners) > -_SAME_CARD * math.dist(*self.corners[:2])


def laid_cards(picture: Image) -> list[LaidCard]:
    """A card with no index in view, or one face down, still holds its place in the row."""
    reader = Reader()
    glyphs = reader.glyphs(picture)
    if not glyphs:
        return []
    usual = float(np.median([glyph.index.height for glyph in glyphs]))
    glyphs = [glyph for glyph in glyphs if abs(glyph.index.height / usual - 1) <= _SIZE_TOLERANCE] or glyphs
    reading, cards = reader.read(picture), []
    for corners in dict.fromkeys(glyph.card for glyph in glyphs):
        own = tuple(_upright(one) for one in glyphs if one.card == corners)
        read = next((card for card in reading.cards if _same_card(card.corners, corners)), None)
        cards.append(
            LaidCard(corners, own, read.rank, read.confidence >= _FIRM) if read else LaidCard(corners, own)
        )
    inset = _usual_inset(glyphs)
    others = [LaidCard(card.corners, _cut_out(picture, card.corners, inset, usual)) for card in reading.cards]
    for other in [*others, *map(LaidCard, reading.backs)]:
        if all(other.lies_apart(card) for card in cards):
            cards.append(other)
    return cards


def _same_card(first: Polygon, second: Polygon) -> bool:
    return math.dist(centre(first), centre(second)) < _SAME_CARD * math.dist(first[0], first[1])


def _ends(corners: Polygon) -> list[tuple[complex, complex]]:
    """For each end of a card, its top left corner and the top edge from there."""
    points = [complex(*corner) for corner in corners]
    return [(points[0], points[1] - points[0]), (points[2], points[3] - points[2])]


def _own_end(glyph: Glyph) -> tuple[complex, complex]:
    return min(_ends(glyph.card), key=lambda end: abs(complex(*glyph.index.centre) - end[0] - end[1] / 2))


def _usual_inset(glyphs: list[Glyph]) -> complex:
    """From a card's corner to the middle of its glyph, in card widths."""
    places = [(complex(*glyph.index.centre) - _own_end(glyph)[0]) / _own_end(glyph)[1] for glyph in glyphs]
    across = np.median([min(place.real, 1 - place.real) for place in places])
    return complex(across, np.median([place.imag for place in places]))


def _cut_out(picture: Image, corners: Polygon, inset: complex, height: float) -> tuple[Glyph, ...]:
    """For a shape that the reader passed over: whatever is printed where the others have their glyphs."""
    glyphs = []
    for corner, edge in _ends(corners):
        middle, up = corner + inset * edge, -1j * edge / abs(edge)
        zoom = (BITMAP_ROWS - 2 * BITMAP_MARGIN) / height
        turn = cv2.getRotationMatrix2D((middle.real, middle.imag), math.degrees(cmath.phase(edge)), zoom)
        turn[:, 2] += BITMAP_ROWS / 2 - np.array([middle.real, middle.imag])
        green = cv2.warpAffine(picture, turn, (BITMAP_ROWS, BITMAP_ROWS))[..., 1]
        bitmap = cv2.convertScaleAbs(green, alpha=255 / max(1.0, float(np.percentile(green, 85))))
        if bitmap.min() < _FAINTEST_INK * 255:
            index = Index((middle.real, middle.imag), (up.real, up.imag), height)
            glyphs.append(Glyph(index, _framed(bitmap), None, None, corners))
    return tuple(glyphs)


def _upright(glyph: Glyph) -> Glyph:
    """The reader may have turned and shifted an unknown glyph to suit a template. Its card knows better."""
    twist = cmath.phase(1j * complex(*glyph.index.up) / _own_end(glyph)[1])
    height, width = glyph.bitmap.shape
    degrees = -math.degrees(twist) if abs(twist) < _MOST_TWIST else 0
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    turn[0, 2] += BITMAP_MARGIN
    turned = cv2.warpAffine(glyph.bitmap, turn, (width + 2 * BITMAP_MARGIN, height), borderValue=(255,))
    return replace(glyph, bitmap=_framed(turned))


def _framed(bitmap: Image) -> Image:
    """Centred on its own ink, with the usual margin."""
    ink = (bitmap < (int(bitmap.min()) + int(bitmap.max())) / 2).astype(np.uint8)
    _, parts = cv2.connectedComponents(ink)
    middle = parts[2 * BITMAP_MARGIN : -2 * BITMAP_MARGIN, 2 * BITMAP_MARGIN : -2 * BITMAP_MARGIN]
    own = np.isin(parts, middle[middle > 0])  # without the tip of the pip or the card's edge
    if not own.any():
        return bitmap
    left, top, width, height = cv2.boundingRect(own.astype(np.uint8))
    zoom = (BITMAP_ROWS - 2 * BITMAP_MARGIN) / height
    size = round(width * zoom) + 2 * BITMAP_MARGIN, BITMAP_ROWS
    x, y = (BITMAP_MARGIN - 0.5 - (edge - 0.5) * zoom for edge in (left, top))
    return cv2.warpAffine(bitmap, np.array([(zoom, 0, x), (0, zoom, y)]), size, borderValue=(255,))

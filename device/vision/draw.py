"""Card outlines and labels, drawn in place on a BGR picture. Positions are its pixels."""

from collections.abc import Iterable

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon
from device.vision.reading import Reading

Colour = tuple[int, int, int]

READ: Colour = (120, 255, 140)
UNREAD: Colour = (0, 170, 255)
FACE_DOWN: Colour = (255, 200, 120)
_LABEL_INK: Colour = (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def _zoom(image: Image) -> float:
    """Marks keep their share of the picture, whatever its size."""
    return max(0.7, max(image.shape[:2]) / 1280)


def draw_outline(image: Image, corners: Polygon, colour: Colour) -> None:
    points = np.rint(corners).astype(np.int32)
    cv2.polylines(image, [points], True, colour, max(1, round(1.6 * _zoom(image))), cv2.LINE_AA)


def draw_label(image: Image, text: str, at: Point, colour: Colour, size: float = 1.0) -> None:
    """ASCII text on a coloured tag whose bottom left is `at`, moved as needed to stay in the picture."""
    zoom = size * _zoom(image)
    scale, weight, pad = 0.55 * zoom, max(1, round(1.4 * zoom)), round(4 * zoom)
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, weight)
    width, height = width + 2 * pad, height + 2 * pad
    left = max(0, min(round(at[0]), image.shape[1] - width))
    bottom = max(height, min(round(at[1]), image.shape[0]))
    cv2.rectangle(image, (left, bottom - height), (left + width, bottom), colour, cv2.FILLED)
    cv2.putText(image, text, (left + pad, bottom - pad), _FONT, scale, _LABEL_INK, weight, cv2.LINE_AA)


def draw_cards(
    image: Image, cards: Iterable[tuple[Polygon, str | None, str | None]], backs: Iterable[Polygon] = ()
) -> None:
    """Each card is its corners, rank and suit. An unread one is marked "?" in a warning colour."""
    marks = [(corners, "down", FACE_DOWN) for corners in backs]
    marks += [
        (corners, rank + (suit or ""), READ) if rank else (corners, "?", UNREAD)
        for corners, rank, suit in cards
    ]
    for corners, _, colour in marks:
        draw_outline(image, corners, colour)
    # Labels go on last, and at a corner: overlapped cards share their middles but not their corners.
    for corners, text, colour in marks:
        draw_label(image, text, min(corners, key=sum), colour)


def annotated(image: Image, reading: Reading) -> Image:
    """A copy of the picture with everything that was read marked on it."""
    marked = image.copy()
    draw_cards(marked, [(card.corners, card.rank, card.suit) for card in reading.cards], reading.backs)
    return marked

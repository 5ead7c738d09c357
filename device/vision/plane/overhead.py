"""Shows part of the table as if from straight above, and carries what is read there back."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, Transform, bounds, rectangle
from device.vision.reading import FaceUpCard, Index, Reading

AnyCard = TypeVar("AnyCard", bound=FaceUpCard)


def cut_out(bgr: Image, left: int, top: int, right: int, bottom: int) -> tuple[Image, tuple[int, int]]:
    """That part of the picture, and where it begins. Never empty, even for a box beside the picture."""
    left, top = min(max(0, left), bgr.shape[1] - 1), min(max(0, top), len(bgr) - 1)
    return bgr[top : max(top + 1, bottom), left : max(left + 1, right)], (left, top)


def overhead(bgr: Image, to_view: Transform, size: tuple[int, int]) -> Image:
    """The picture as `to_view` maps its pixels. What the camera does not see is black."""
    left, top, right, bottom = bounds(to_view.inverse.polygon(rectangle(-2, -2, size[0] + 2, size[1] + 2)))
    part, origin = cut_out(bgr, math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
    to_view @= Transform.scaling(1, 1, origin)
    while min(part.shape[:2]) > 1 and to_view.zooms((part.shape[1] / 2, len(part) / 2))[1] < 0.6:
        part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # or fine print breaks up
        to_view @= Transform.scaling(2, 2, (0.5, 0.5))
    return cv2.warpPerspective(part, np.array(to_view.rows), size)


def distortion(transform: Transform, places: Iterable[Polygon]) -> float:
    """By how much it changes shapes and relative sizes in these places: 0 for not at all."""
    zooms = [zoom for place in places for corner in place for zoom in transform.zooms(corner)]
    return max(zooms) / max(min(zooms), 1e-9) - 1 if zooms else 0.0


def carried(reading: Reading, transform: Transform) -> Reading:
    """The same cards in other coordinates."""
    cards = tuple(carried_card(card, transform) for card in reading.cards)
    return replace(reading, cards=cards, backs=tuple(map(transform.polygon, reading.backs)))


def carried_card(card: AnyCard, transform: Transform) -> AnyCard:
    indices = tuple(carried_index(index, transform) for index in card.indices)
    return replace(card, corners=transform.polygon(card.corners), indices=indices)


def carried_index(index: Index, transform: Transform) -> Index:
    (x, y), (up_x, up_y), half = index.centre, index.up, index.height / 2
    top, foot = (complex(*transform.point((x + way * up_x, y + way * up_y))) for way in (half, -half))
    height = abs(top - foot) or 1e-9
    up = (top - foot) / height
    return Index(transform.point(index.centre), (up.real, up.imag), height)

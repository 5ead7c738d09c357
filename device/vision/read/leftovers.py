"""Finds the cards that no index accounts for: face-down ones, and face-up ones that were not read."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.outlines import rectangle
from device.vision.read.patches import Array
from device.vision.read.search import resized
from device.vision.read.sides import Side, which_side

CARD_PIXELS = 28  # a card's width in the small picture searched
UNSCALED_PIXELS = 320  # that picture's long side when no card's size is known
LEAST_SHOWING = 0.13  # of a card's area
MOST_CARDS = 2.3  # in one patch; anything larger is an arm, a sheet or the table
COVERED = 0.88
CARD_ASPECTS = (0.56, 0.82)
TINT = 22  # difference in colour from the table, of 255


@dataclass(frozen=True)
class Leftover:
    corners: Array
    side: Side


def find_leftovers(
    bgr: Image, cards: list[Array], size: complex | None, paper: Array | None
) -> list[Leftover]:
    """`cards` are the outlines already explained, `size` the deck's and `paper` its colour, if known."""
    wanted = CARD_PIXELS / size.real if size else UNSCALED_PIXELS / max(bgr.shape[:2])
    zoom = 2.0 ** min(0, round(np.log2(wanted)))
    small = resized(bgr, zoom)
    known = np.zeros(small.shape[:2], np.uint8)
    for corners in cards:
        _paint(known, corners * zoom)
    found = []
    for mask in _masks(small, known, paper):
        for corners in _card_shapes(mask, known, size * zoom if size else None):
            side = which_side(bgr, corners / zoom, known, zoom, paper)
            if side:
                found.append(Leftover(corners / zoom, side))
                _paint(known, corners)
    return found


def _pixels(corners: Array) -> Array:
    return np.rint(np.stack([corners.real, corners.imag], axis=1) - 0.4).astype(np.int32)


def _paint(mask: Image, corners: Array) -> None:
    points = _pixels(corners)
    cv2.fillConvexPoly(mask, points, (255,))
    cv2.polylines(mask, [points], True, (255,), 2)


def _masks(small: Image, known: Image, paper: Array | None) -> Iterator[Image]:
    """Ways in which a card may stand out from the table: whiter, of another colour, or darker."""
    free = small[::4, ::4][known[::4, ::4] == 0]
    if not len(free):
        return
    table = np.sort(free, axis=0)[len(free) // 2].astype(float) + 1
    blue, green, red = cv2.split(small)
    white = cv2.min(cv2.min(blue, green), red)
    top = float(white.max() if paper is None else paper.min())
    if top > 1.15 * table.min():
        yield cv2.compare(white, (0.55 * table.min() + 0.45 * top,), cv2.CMP_GT)
    # What is left of each pixel once its share of the table's colour is taken out.
    along = table / np.linalg.norm(table)
    rest = cv2.transform(small, np.column_stack([np.eye(3) - np.outer(along, along), np.full(3, 128)]))
    tint = max(8.0, TINT * top / 200)
    yield cv2.bitwise_not(cv2.inRange(rest, np.full(3, 128 - tint), np.full(3, 128 + tint)))
    yield cv2.compare(green, (0.7 * table[1],), cv2.CMP_LT)


def _card_shapes(mask: Image, known: Image, size: complex | None) -> Iterator[Array]:
    least = LEAST_SHOWING * size.real * size.imag if size else 0.002 * mask.size
    filled = np.zeros_like(mask)
    outlines = cv2.findContours(mask | known, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    most = (MOST_CARDS * size.real * size.imag if size else 0.8 * mask.size) + cv2.countNonZero(known)
    for outline in outlines:
        if least < -cv2.contourArea(outline, oriented=True) < most:
            cv2.drawContours(filled, [outline], 0, (255,), cv2.FILLED)
    thinnest = max(3, round(0.13 * size.real)) | 1 if size else 5
    rest = cv2.morphologyEx(filled & ~known, cv2.MORPH_OPEN, np.ones((thinnest, thinnest), np.uint8))
    for outline in cv2.findContours(rest, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(outline)
        if area < least:
            continue
        if size is None:
            yield from _whole_card(outline, area)
        elif area < MOST_CARDS * size.real * size.imag:
            yield from _cards_over(outline, filled, known, size)


def _whole_card(outline: Array, area: float) -> Iterator[Array]:
    corners = cv2.boxPoints(cv2.minAreaRect(outline)) @ (1, 1j)
    first, second = corners[1] - corners[0], corners[2] - corners[1]
    short, long = sorted((first, second), key=abs)
    if area > 0.9 * abs(short) * abs(long) and CARD_ASPECTS[0] < abs(short / long) < CARD_ASPECTS[1]:
        size, right = complex(abs(short) + 1, abs(long) + 1), short / abs(short)
        yield rectangle(corners.mean() + 0.5 + 0.5j - right * size / 2, right, size)


def _cards_over(outline: Array, filled: Image, known: Image, size: complex) -> Iterator[Array]:
    """Cards of the deck's size that have a corner of this patch, and lie under known cards for the rest."""
    points = outline.reshape(-1, 2) @ (1, 1j) + 0.5 + 0.5j
    polygon = cv2.approxPolyDP(outline, 0.06 * size.real, True).reshape(-1, 2) @ (1, 1j)
    sides = np.roll(polygon, 1) - polygon
    box = cv2.boxPoints(cv2.minAreaRect(outline)) @ (1, 1j)
    ways = np.append(sides[np.argsort(-np.abs(sides))[:3]], box[1] - box[0])
    ways = ways[np.abs(ways) > 0]
    rights = np.concatenate([ways, ways * 1j]) / np.tile(np.abs(ways), 2)
    turned = points / rights[:, None]
    xs = (turned.real.min(axis=1) - 0.5, turned.real.max(axis=1) + 0.5 - size.real)
    ys = (turned.imag.min(axis=1) - 0.5, turned.imag.max(axis=1) + 0.5 - size.imag)
    origins = np.concatenate([(x + 1j * y) * rights for x in xs for y in ys])
    rights = np.tile(rights, 4)
    spots = origins[:, None] + rights[:, None] * (_INSIDE.real * size.real + 1j * _INSIDE.imag * size.imag)
    beyond = origins[:, None] + rights[:, None] * (_OUTSIDE.real * size.real + 1j * _OUTSIDE.imag * size.imag)
    on_card = _look_up(filled, spots)
    spill = (_look_up(filled & ~known, beyond)).mean(axis=1)
    for _ in range(2):
        covered = (on_card | _look_up(known, spots)).mean(axis=1)
        showing = (on_card & ~_look_up(known, spots)).mean(axis=1)
        merit = np.where(
            (covered >= COVERED) & (showing >= LEAST_SHOWING) & (spill < 0.45), 2 * covered + showing, 0
        )
        best = int(np.argmax(merit - 0.3 * spill))
        if not merit[best]:
            return
        before = cv2.countNonZero(known)
        yield rectangle(origins[best], rights[best], size)
        if cv2.countNonZero(known) == before:
            return


def _look_up(mask: Image, points: Array) -> Array:
    xs, ys = ((part - 0.5).astype(np.float32) for part in (points.real, points.imag))
    return cv2.remap(mask, xs, ys, cv2.INTER_NEAREST) > 0


_INSIDE = (np.linspace(0.07, 0.93, 8) + 1j * np.linspace(0.05, 0.95, 10)[:, None]).ravel()
_STOPS = np.linspace(0.1, 0.9, 5)
_OUTSIDE = np.concatenate([_STOPS - 0.12j, _STOPS + 1.12j, 1j * _STOPS - 0.16, 1j * _STOPS + 1.16])

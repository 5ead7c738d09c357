"""Proposes card-shaped patches of a small picture, outside the cards already known."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.edges import crossings
from device.vision.read.outlines import rectangle
from device.vision.read.patches import Array, middle_row

LEAST_SHOWING = 0.12  # of a card's area
MOST_CARDS = 2.3  # in one patch; anything larger is an arm, a sheet or the table
COVERED = 0.85
CARD_ASPECTS = (0.55, 0.83)
PERSPECTIVE = 0.28  # how much larger or smaller than the others a card may look
TINT = 0.11  # difference in colour from the table, as a share of the paper's brightness
PANEL_SHADE = 0.88  # of the border
DIMMEST_BORDER = 0.33  # of the paper
BORDER = 0.06  # round the pattern of a back, in card widths

_SQUARE = np.ones((3, 3), np.uint8)
_INSIDE = (np.linspace(0.08, 0.92, 8) + 1j * np.linspace(0.06, 0.94, 10)[:, None]).ravel()
_STOPS = np.linspace(0.1, 0.9, 5)
_OUTSIDE = np.concatenate([_STOPS - 0.12j, _STOPS + 1.12j, 1j * _STOPS - 0.16, 1j * _STOPS + 1.16])


@dataclass(frozen=True)
class Mask:
    pixels: Image
    border: float = 0.0  # how far a card reaches beyond its patch, in card widths


def _table_colour(small: Image, known: Image) -> Array | None:
    """Next to the known cards if there are any, since the picture may take in the floor too."""
    step = 1 + len(small) // 60
    cards = np.ascontiguousarray(known[::step, ::step])
    near = cv2.dilate(cards, _SQUARE, iterations=3) > cards if cards.any() else cards == 0
    colours = small[::step, ::step][near]
    return middle_row(colours).astype(float) + 1 if len(colours) else None


def masks(small: Image, known: Image, card_width: float, paper: Array | None) -> Iterator[Mask]:
    """Ways in which a card stands out: as a dark panel in a light border, whiter, or of another colour."""
    table = _table_colour(small, known)
    if table is None:
        return
    blue, green, red = cv2.split(small)
    white = cv2.min(cv2.min(blue, green), red)
    top = float(white.max() if paper is None else paper.min())
    side = round(0.3 * card_width) | 1
    lightest = cv2.dilate(white, np.ones((side, side), np.uint8))
    panel = cv2.compare(cv2.addWeighted(lightest, PANEL_SHADE, white, -1, 0), (0.04 * top,), cv2.CMP_GT)
    yield Mask(panel & cv2.compare(lightest, (DIMMEST_BORDER * top,), cv2.CMP_GT), BORDER)
    if top > 1.06 * table.min():
        whiter = cv2.compare(white, (0.55 * table.min() + 0.45 * top,), cv2.CMP_GT)
        yield Mask(cv2.morphologyEx(whiter, cv2.MORPH_OPEN, _SQUARE))
    # What is left of each pixel once its share of the table's colour is taken out.
    along = table / np.linalg.norm(table)
    rest = cv2.transform(small, np.column_stack([np.eye(3) - np.outer(along, along), np.full(3, 128)]))
    tint = max(8.0, TINT * top)
    tinted = cv2.bitwise_not(cv2.inRange(rest, np.full(3, 128 - tint), np.full(3, 128 + tint)))
    yield Mask(cv2.morphologyEx(tinted, cv2.MORPH_OPEN, _SQUARE))


def card_shapes(mask: Mask, known: Image, size: complex | None) -> Iterator[Array]:
    """Corners of likely cards. The caller marks in `known` each one that it accepts."""
    card = size.real * size.imag if size else 0
    least, most = (
        (LEAST_SHOWING * card, MOST_CARDS * card) if size else (0.002 * known.size, 0.8 * known.size)
    )
    for outline in cv2.findContours(mask.pixels & ~known, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(outline) < 4:
            continue
        _, _, width, height = cv2.boundingRect(outline)
        if width * height < least or cv2.contourArea(outline, oriented=True) > 0:  # small, or a hole
            continue
        hull = cv2.convexHull(outline)
        if not least < cv2.contourArea(hull) < most:
            continue
        # A pattern fills its outline, but a face's paper may be only a margin round artwork.
        patch = outline if mask.border else hull
        inner = size and size - 2 * mask.border * size.real * (1 + 1j)
        shapes = chain(_whole(patch, inner), _cards_over(patch, known, inner) if inner else ())
        yield from (_grown(corners, mask.border) for corners in shapes)


def _grown(corners: Array, border: float) -> Array:
    across = corners[1] - corners[0]
    return corners + across * border / (1 - 2 * border) * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


def _whole(outline: Array, expected: complex | None) -> Iterator[Array]:
    """The patch itself, if it has four sides and about the expected size, or else a card's shape."""
    hull = cv2.convexHull(outline)
    corners = _four_corners(hull)
    if corners is None or cv2.contourArea(outline) < 0.9 * cv2.contourArea(hull):
        return
    top, right, bottom, left = np.abs(corners[[1, 2, 3, 0]] - corners).tolist()
    if top + bottom > left + right:
        corners, (top, right, bottom, left) = corners[[1, 2, 3, 0]], (right, bottom, left, top)
    size = complex(top + bottom, left + right) / 2
    if abs(top - bottom) + abs(left - right) > 0.2 * abs(size):
        return
    if expected is None:
        fits = CARD_ASPECTS[0] < size.real / size.imag < CARD_ASPECTS[1]
    else:
        fits = abs(size - expected) < PERSPECTIVE * abs(expected) and size.real > 0.72 * expected.real
    if fits:
        yield corners


def _four_corners(hull: Array) -> Array | None:
    """Clockwise. Rounded corners are restored by moving each side out to the hull."""
    quad = cv2.approxPolyDP(hull, 0.045 * cv2.arcLength(hull, True), True).reshape(-1, 2) @ (1, 1j)
    if len(quad) != 4:
        return None
    points = hull.reshape(-1, 2) @ (1, 1j) + 0.5 + 0.5j
    ways = quad[[1, 2, 3, 0]] - quad
    ways /= np.abs(ways)
    starts = (np.min((points / ways[:, None]).imag, axis=1) - 0.5) * 1j * ways
    corners = crossings(starts[None], (starts + ways)[None])[0]
    area = ((corners[2] - corners[0]).conjugate() * (corners[3] - corners[1])).imag / 2
    return corners if cv2.contourArea(hull) > 0.82 * area > 0 else None


def _cards_over(outline: Array, known: Image, size: complex) -> Iterator[Array]:
    """Cards of this size that have a corner of the patch, and lie under known cards for the rest."""
    x, y, width, height = cv2.boundingRect(outline)
    patch = np.zeros((height, width), np.uint8)
    cv2.drawContours(patch, [outline], 0, (255,), cv2.FILLED, offset=(-x, -y))
    patch &= ~known[y : y + height, x : x + width]
    thinnest = np.ones((max(3, round(0.11 * size.real)) | 1,) * 2, np.uint8)
    patch = cv2.morphologyEx(patch, cv2.MORPH_OPEN, thinnest, borderValue=(0,))
    if cv2.countNonZero(patch) < LEAST_SHOWING * size.real * size.imag:
        return
    pieces = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))[0]
    origins, rights = _placings(max(pieces, key=cv2.contourArea), size)
    spots, beyond = (
        origins[:, None] + rights[:, None] * (unit.real * size.real + 1j * unit.imag * size.imag)
        for unit in (_INSIDE, _OUTSIDE)
    )
    on_patch, spill = (
        look_up(patch, spots - complex(x, y)),
        look_up(patch, beyond - complex(x, y)).mean(axis=1),
    )
    before = -1
    while before != (before := cv2.countNonZero(known)):
        under = look_up(known, spots)
        covered, showing = (on_patch | under).mean(axis=1), (on_patch & ~under).mean(axis=1)
        fits = (covered >= COVERED) & (showing >= LEAST_SHOWING) & (spill < 0.45)
        if fits.any():
            best = np.argmax(np.where(fits, covered + 2 * showing - 0.3 * spill, 0))
            yield rectangle(origins[best], rights[best], size)


def _placings(outline: Array, size: complex) -> tuple[Array, Array]:
    """Top left corners and directions of cards square to the outline's longest sides, and flush with it."""
    polygon = cv2.approxPolyDP(outline, 0.06 * size.real, True).reshape(-1, 2) @ (1, 1j)
    sides = np.roll(polygon, 1) - polygon
    box = cv2.boxPoints(cv2.minAreaRect(outline)) @ (1, 1j)
    ways = np.exp(1j * np.angle(np.append(sides[np.argsort(-np.abs(sides))[:3]], box[1] - box[0])))
    rights = np.concatenate([ways, ways * 1j])
    turned = (outline.reshape(-1, 2) @ (1, 1j) + 0.5 + 0.5j) / rights[:, None]
    xs = (turned.real.min(axis=1) - 0.5, turned.real.max(axis=1) + 0.5 - size.real)
    ys = (turned.imag.min(axis=1) - 0.5, turned.imag.max(axis=1) + 0.5 - size.imag)
    return np.concatenate([(x + 1j * y) * rights for x in xs for y in ys]), np.tile(rights, 4)


def look_up(mask: Image, points: Array) -> Array:
    xs, ys = ((part - 0.5).astype(np.float32) for part in (points.real, points.imag))
    return cv2.remap(mask, xs, ys, cv2.INTER_NEAREST) > 0

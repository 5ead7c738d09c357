"""Fits cards to the patches of a mask that lie outside the cards already known."""

import cmath
from collections.abc import Iterator
from itertools import chain

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.edges import crossings, sides_of
from device.vision.read.patches import Array, as_complex
from device.vision.read.unindexed.masks import BORDER, Cue

LEAST_SHOWING = 0.12  # of a card's area
ALONE_SHOWING = 0.55  # likewise, where no known card could cover the rest
MOST_CARDS = 2.3  # in one patch; anything larger is an arm, a sheet or the table
UNSCALED_AREAS = (0.002, 0.8)  # of the picture, for when no card's size is known
LEAST_FILL = 0.3  # of its hull; less is a line or lettering
COVERED = 0.85  # of a fitted card, by its patch or by known cards
MOST_SPILL = 0.45  # of the way round a fitted card, by its patch
WHOLE_PANEL = (0.75, 1.3)  # of a back's usual pattern; a court card's picture is smaller
CARD_ASPECTS = (0.55, 0.83)
PERSPECTIVE = 0.28  # how much larger or smaller than the others a card may look

_INSIDE = (np.linspace(0.08, 0.92, 8) + 1j * np.linspace(0.06, 0.94, 10)[:, None]).ravel()
_OUTWARDS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
_STOPS = np.linspace(0.1, 0.9, 5)
_OUTSIDE = np.concatenate([_STOPS - 0.12j, _STOPS + 1.12j, 1j * _STOPS - 0.16, 1j * _STOPS + 1.16])


def card_shapes(cue: Cue, known: Image, size: complex | None, tried: set[object]) -> Iterator[Array]:
    """Corners of likely cards. The caller marks in `known` each one that it accepts.

    `tried` gathers the patches seen so far, since several masks often give the same one.
    """
    shares, unit = (
        ((LEAST_SHOWING, MOST_CARDS), size.real * size.imag) if size else (UNSCALED_AREAS, known.size)
    )
    least, most = shares[0] * unit, shares[1] * unit
    inner = size - 2 * cue.border * size.real * (1 + 1j) if size else None
    for outline in patches(cv2.subtract(cue.pixels, known), least, most):
        x, y, width, height = box = cv2.boundingRect(outline)
        cut = min(x, y, known.shape[1] - x - width, known.shape[0] - y - height) == 0
        if (cut and cue.border) or (key := (box, cue.believes)) in tried:
            continue
        tried.add(key)
        hull = cv2.convexHull(outline)
        if not least < cv2.contourArea(hull) < min(most, cv2.contourArea(outline) / LEAST_FILL):
            continue
        # A pattern fills its outline, but a face's paper may be only a margin round artwork.
        whole = _whole(outline if cue.border else hull, inner)
        shapes = chain(whole, _cards_over(hull, known, inner)) if inner else whole
        yield from (_grown(corners, cue.border) for corners in shapes)


def whole_panels(panels: Image, size: complex) -> Iterator[Array]:
    """Corners of the cards whose patterns fill patches of this mask from side to side."""
    inner = size - 2 * BORDER * size.real * (1 + 1j)
    least, most = (share * inner.real * inner.imag for share in WHOLE_PANEL)
    for outline in patches(panels, least, most):
        if cv2.contourArea(outline) > least:
            yield from (_grown(corners, BORDER) for corners in _whole(outline, inner))


def patches(mask: Image, least: float, most: float) -> Iterator[Array]:
    """Outlines of the patches that may have such an area. Tracing every speck would fill the memory."""
    if cv2.countNonZero(mask) < LEAST_FILL * least:
        return
    left, top, width, height = cv2.boundingRect(mask)
    _, labels, boxes, _ = cv2.connectedComponentsWithStatsWithAlgorithm(
        mask[top : top + height, left : left + width],
        8,
        cv2.CV_32S,
        cv2.CCL_BBDT,  # twice the default's speed
    )
    spans = boxes[:, cv2.CC_STAT_WIDTH] * boxes[:, cv2.CC_STAT_HEIGHT]
    for label in (spans > least).nonzero()[0][::-1].tolist():
        x, y, width, height, area = boxes[label].tolist()
        if label and area < most and width * height * LEAST_FILL < 2 * most:
            patch = (labels[y : y + height, x : x + width] == label).view(np.uint8)
            offset = (left + x, top + y)
            yield cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=offset)[0][0]


def _grown(corners: Array, border: float) -> Array:
    across = corners[1] - corners[0]
    return corners + across * border / (1 - 2 * border) * _OUTWARDS


def _whole(outline: Array, expected: complex | None) -> Iterator[Array]:
    """The patch itself, if it has four sides and about the expected size, or else a card's shape."""
    hull = cv2.convexHull(outline)
    if cv2.contourArea(outline) < 0.9 * cv2.contourArea(hull) or not (corners := _four_corners(hull)):
        return
    top, right, bottom, left = map(abs, sides_of(corners))
    if top + bottom > left + right:
        corners, (top, right, bottom, left) = corners[1:] + corners[:1], (right, bottom, left, top)
    size = complex(top + bottom, left + right) / 2
    if abs(top - bottom) + abs(left - right) > 0.2 * abs(size):
        return
    if expected is None:
        fits = CARD_ASPECTS[0] < size.real / size.imag < CARD_ASPECTS[1]
    else:
        fits = abs(size - expected) < PERSPECTIVE * abs(expected) and size.real > 0.72 * expected.real
    if fits:
        yield np.array(corners)


def _four_corners(hull: Array) -> list[complex] | None:
    """Clockwise. Rounded corners are restored by moving each side out to the hull."""
    quad = cv2.approxPolyDP(hull, 0.045 * cv2.arcLength(hull, True), True)
    if len(quad) != 4:
        return None
    ways = [side / abs(side) for side in sides_of(as_complex(quad).tolist())]
    depths = ((as_complex(hull) + (0.5 + 0.5j)) / np.array(ways)[:, None]).imag.min(axis=1).tolist()
    starts = [(depth - 0.5) * 1j * way for depth, way in zip(depths, ways, strict=True)]
    corners = crossings(starts, [start + way for start, way in zip(starts, ways, strict=True)])
    area = ((corners[2] - corners[0]).conjugate() * (corners[3] - corners[1])).imag / 2
    return corners if cv2.contourArea(hull) > 0.82 * area > 0 else None


def _cards_over(hull: Array, known: Image, size: complex) -> Iterator[Array]:
    """Cards of this size that have a corner of the patch, and lie under known cards for the rest."""
    if cv2.contourArea(hull) < ALONE_SHOWING * size.real * size.imag and not _touches(hull, known):
        return
    x, y, patch = _uncovered(hull, known, thinnest=0.11 * size.real)
    cards = cv2.countNonZero(patch) / (size.real * size.imag)
    if cards < LEAST_SHOWING:
        return
    pieces = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))[0]
    quads = _placings(max(pieces, key=cv2.contourArea), size)
    origins, across, down = quads[:, :1], quads[:, 1:2] - quads[:, :1], quads[:, 3:] - quads[:, :1]
    spots, beyond = (origins + across * unit.real + down * unit.imag for unit in (_INSIDE, _OUTSIDE))
    on_patch = look_up(patch, spots - complex(x, y))
    spill = look_up(patch, beyond - complex(x, y)).mean(axis=1)
    areas = np.abs(across * down)[:, 0] / (size.real * size.imag)
    explains_patch = on_patch.mean(axis=1) * areas > 0.8 * min(0.95, cards)
    for _ in range(int(MOST_CARDS)):
        under, known_area = look_up(known, spots), cv2.countNonZero(known)
        covered, showing = (on_patch | under).mean(axis=1), (on_patch & ~under).mean(axis=1)
        fits = (covered >= COVERED) & (showing >= LEAST_SHOWING) & explains_patch & (spill < MOST_SPILL)
        if fits.any():
            yield quads[np.argmax(np.where(fits, covered + 2 * showing * areas - 0.3 * spill, 0))]
        if cv2.countNonZero(known) == known_area:  # nothing was accepted
            return


def _touches(hull: Array, known: Image) -> bool:
    x, y, width, height = cv2.boundingRect(hull)
    return bool(known[max(0, y - 3) : y + height + 3, max(0, x - 3) : x + width + 3].any())


def _uncovered(hull: Array, known: Image, thinnest: float) -> tuple[int, int, Image]:
    """The left, top and mask of what known cards leave of a hull, less the slivers along their edges."""
    x, y, width, height = cv2.boundingRect(hull)
    patch = np.zeros((height, width), np.uint8)
    cv2.drawContours(patch, [hull], 0, (255,), cv2.FILLED, offset=(-x, -y))
    patch &= ~known[y : y + height, x : x + width]
    square = np.ones((max(3, round(thinnest)) | 1,) * 2, np.uint8)
    return x, y, cv2.morphologyEx(patch, cv2.MORPH_OPEN, square, borderValue=(0,))


def _placings(outline: Array, size: complex) -> Array:
    """Corners of cards square to the outline's longest sides, and flush with it."""
    polygon = as_complex(cv2.approxPolyDP(outline, 0.06 * size.real, True)).tolist()
    box = as_complex(cv2.boxPoints(cv2.minAreaRect(outline))).tolist()
    sides = [polygon[k - 1] - point for k, point in enumerate(polygon)]
    ways = [
        cmath.rect(1, cmath.phase(side))
        for side in (*sorted(sides, key=abs, reverse=True)[:3], box[1] - box[0])
    ]
    rights = np.array(ways + [way * 1j for way in ways])[:, None]
    turned = (as_complex(outline) + (0.5 + 0.5j)) / rights
    xs = _spans(turned.real, size.real).take((0, 1, 1, 0), axis=2)
    ys = _spans(turned.imag, size.imag).take((0, 0, 1, 1), axis=2)
    return ((xs[:, None] + 1j * ys) * rights).reshape(-1, 4)


def _spans(positions: Array, length: float) -> Array:
    """For each row, a stretch flush with its low end; and for each, one flush with its high end."""
    low, high = positions.min(axis=1) - 0.5, positions.max(axis=1) + 0.5
    lengths = np.where(np.abs(high - low - length) < 0.17 * length, high - low, length)  # for perspective
    return np.array([[low, low + lengths], [high - lengths, high]]).swapaxes(1, 2)


def look_up(mask: Image, points: Array) -> Array:
    xs, ys = ((part - 0.5).astype(np.float32) for part in (points.real, points.imag))
    return cv2.remap(mask, xs, ys, cv2.INTER_NEAREST) > 0

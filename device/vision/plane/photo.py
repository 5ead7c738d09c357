"""Reads a single picture, which has to show by its own cards how the camera was tilted."""

import math
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, Transform, bounds, centre, contains, rectangle, separation
from device.vision.plane.borders import measure
from device.vision.plane.fit import fit
from device.vision.plane.overhead import carried, distortion, overhead
from device.vision.read.mirror import flipped
from device.vision.read.unindexed.leftovers import nearly_inside
from device.vision.read.verdicts import BEYOND_DOUBT
from device.vision.reader import Reader
from device.vision.reading import FaceUpCard, Reading

TILTED = 0.2  # the distortion from which the reader does better from above
ROUNDS = 2  # a better reading gives a better plane
GLYPH_PIXELS = 22
MOST_PIXELS = 2.5e6
REACH = 8.0  # card widths beyond the cards found; the far end of a table may go on for ever


def read_photo(reader: Reader, picture: Image) -> Reading:
    """Positions are pixels of the picture as it was given."""
    first = reading = reader.read(picture)
    size, to_view = (picture.shape[1], picture.shape[0]), Transform()
    for attempt in range(ROUNDS):
        named = [card for card in reading.cards if card.rank and card.indices]
        borders = [found for card in named if (found := measure(picture, card))]
        if not borders or not first.scale or first.incomplete:
            break
        to_table = fit(borders, size, first.scale.card_width)
        if distortion(to_table @ to_view.inverse, (to_view.polygon(card.corners) for card in named)) < TILTED:
            break
        to_view, view_size = _framed(to_table, size, reading)
        from_above = carried(
            _read(reader, overhead(picture, to_view, view_size), first.mirrored), to_view.inverse
        )
        from_above = _in_picture(from_above, size)
        gain = len(_not_in(reading, from_above)) - len(_not_in(from_above, reading))
        split = attempt and len(from_above.cards) > len(reading.cards) + gain
        if gain < 0 or split:
            reading = _completed(reading, from_above)
            break
        reading = _completed(from_above, reading)
    return replace(
        reading, scale=first.scale, mirrored=first.mirrored, incomplete=reading.incomplete or first.incomplete
    )


def _read(reader: Reader, view: Image, mirrored: bool) -> Reading:
    """A view known to be mirrored is turned over in place, which saves the reader finding out."""
    return flipped(reader.read(cv2.flip(view, 1, dst=view)), view.shape[1]) if mirrored else reader.read(view)


def _not_in(reading: Reading, other: Reading) -> list[FaceUpCard]:
    """The cards that only the other reading is sure of. Two halves of a card that were joined are no loss."""
    return [
        card
        for card in other.cards
        if card.confidence > BEYOND_DOUBT
        and not any(
            own.rank == card.rank and separation(own.corners, card.corners) < 0 for own in reading.cards
        )
    ]


def _completed(reading: Reading, other: Reading) -> Reading:
    """With the cards whose indices only the other reading found, in place of unread ones that lie there.

    An unread card that only the other listed is kept too, lest it be missed without notice.
    """
    seen = [index for card in reading.cards if card.rank for index in card.indices]
    missed = [
        card
        for card in _not_in(reading, other)
        if card.indices
        and all(math.dist(one.centre, own.centre) > own.height / 2 for one in card.indices for own in seen)
    ]
    kept = [
        card
        for card in reading.cards
        if card.rank or not any(contains(one.corners, centre(card.corners)) for one in missed)
    ]
    taken = [card.corners for card in kept + missed] + list(reading.backs)
    unread = [
        card
        for card in other.cards
        if not card.rank and not any(contains(corners, centre(card.corners)) for corners in taken)
    ]
    return replace(reading, cards=(*kept, *missed, *unread))


def _framed(
    to_table: Transform, size: tuple[int, int], reading: Reading
) -> tuple[Transform, tuple[int, int]]:
    """From the picture to an overhead view of its cards and the table round them, and that view's size."""
    cards = carried(reading, to_table).cards
    near = bounds(tuple(corner for card in cards for corner in card.corners))
    seen = bounds(to_table.polygon(rectangle(0, 0, *size)))
    left, top = (max(seen[side], near[side] - REACH) for side in (0, 1))
    width, height = (
        max(1.0, min(seen[side], near[side] + REACH) - low) for side, low in ((2, left), (3, top))
    )
    glyph = median(index.height for card in cards for index in card.indices)
    zoom = min(GLYPH_PIXELS / glyph, math.sqrt(MOST_PIXELS / (width * height)))
    to_view = Transform.scaling(zoom, zoom, (-left * zoom, -top * zoom)) @ to_table
    return to_view, (math.ceil(width * zoom), math.ceil(height * zoom))


def _in_picture(reading: Reading, size: tuple[int, int]) -> Reading:
    """The picture's own border can cut a card's shape out of anything."""

    def inside(corners: Polygon) -> bool:
        return nearly_inside(np.array([complex(*corner) for corner in corners]), size)

    return replace(
        reading,
        cards=tuple(card for card in reading.cards if card.indices or inside(card.corners)),
        backs=tuple(filter(inside, reading.backs)),
    )

"""Has the reader read parts of the table, as if from straight above."""

import math
from collections.abc import Iterable
from dataclasses import replace

from device.camera.base import Image
from device.geometry import Polygon, Transform, bounds, centre, rectangle
from device.vision.plane.overhead import carried, carried_index, cut_out, distortion, overhead
from device.vision.plane.photo import read_photo
from device.vision.plane.survey import Survey
from device.vision.read.index.search import LEFT_ALONE
from device.vision.reader import Reader
from device.vision.reading import CardScale, Index, Reading
from device.vision.track.detections import Detection, detections_in, merged, overlap

# In card widths.
MARGIN = 0.22  # of table round what is read
TILE = 9.0  # larger parts are read in pieces, which bounds the memory
TILE_OVERLAP = 2.0
FARTHEST = 20.0
# Glyph heights in pixels.
ENLARGED = 18
REDUCED = 22
UPRIGHT = 0.08  # the distortion below which a plain crop serves
WHOLE = 0.93  # the share of an outline that must be in the crop
CUT_CONFIDENCE = 0.85  # the most for a card that the crop cuts, perhaps through its index
SYMMETRIC = ("A", "8")

Box = tuple[float, float, float, float]  # left, top, right and bottom on the table


class Scanner:
    def __init__(self, reader: Reader, size: tuple[int, int]) -> None:
        self.reader, self.survey = reader, Survey(size)
        self.picture = rectangle(0, 0, *size)
        self.unfinished: list[Polygon] = []  # the places that were too busy to search in full
        self._mirrored_lead = 0  # of cards read in a mirror over cards read plainly

    @property
    def mirrored(self) -> bool:
        return self._mirrored_lead > 0

    def boxes_round(self, outlines: Iterable[Polygon]) -> list[Box]:
        """As few as hold these outlines with a margin and do not overlap."""
        to_table = self.survey.to_table
        in_view = _common(bounds(to_table.polygon(self.picture)), _grown((0, 0, 0, 0), FARTHEST))
        boxes: list[Box] = []
        for outline in outlines:
            box = _common(_grown(bounds(to_table.polygon(outline)), MARGIN), in_view)
            while met := next((other for other in boxes if _has_area(_common(box, other))), None):
                boxes.remove(met)
                box = bounds((box[:2], box[2:], met[:2], met[2:]))
            if _has_area(box):
                boxes.append(box)
        return boxes

    def outline(self, box: Box) -> Polygon:
        return self.survey.to_table.inverse.polygon(rectangle(*box))

    def read(self, bgr: Image, box: Box, any_size: bool = False) -> list[Detection]:
        """The cards in a box. One that the box cuts is given only if it was named."""
        deck = self.survey.deck
        if deck is None or any_size:
            return self._read_at_any_size(bgr, box)
        found: list[Detection] = []
        for tile in _tiles(box):
            crop, to_crop, zoom = self._crop(bgr, tile, deck)
            reading = self.reader.read(crop, CardScale(*(zoom * length for length in deck)))
            found = merged(found, self._detections(carried(reading, to_crop.inverse), self.outline(tile)))
        return found

    def index_shows(self, bgr: Image, indices: Iterable[Index], rank: str | None) -> bool:
        """Whether one of these indices names this rank now. Far cheaper than a reading."""
        return bool(rank) and any(self._rank_at(bgr, index) == rank for index in indices)

    def _rank_at(self, bgr: Image, index: Index) -> str | None:
        flat = carried_index(index, self.survey.to_table)
        (x, y), zoom = flat.centre, REDUCED / flat.height
        to_patch = (
            Transform.scaling(zoom, zoom, (REDUCED - zoom * x, REDUCED - zoom * y)) @ self.survey.to_table
        )
        return self.reader.rank_at(
            overhead(bgr, to_patch, (2 * REDUCED,) * 2), carried_index(index, to_patch)
        )

    def _read_at_any_size(self, bgr: Image, box: Box) -> list[Detection]:
        crop, to_crop = _plain_crop(bgr, self.outline(box))
        reading = carried(read_photo(self.reader, crop), to_crop.inverse)
        telling = sum(card.rank not in (None, *SYMMETRIC) for card in reading.cards)
        self._mirrored_lead += telling if reading.mirrored else -telling
        found = self._detections(reading, self.outline(box))
        if (sure := [card for card in found if card.sure and card.indices]) and not any(
            map(self.survey.fits, sure)
        ):
            self.survey.forget()
        return found

    def _detections(self, reading: Reading, crop: Polygon) -> list[Detection]:
        if reading.incomplete and crop not in self.unfinished:
            self.unfinished.append(crop)
        found = []
        for card in detections_in(reading):
            in_crop, in_picture = overlap(card.corners, crop), overlap(card.corners, self.picture)
            if card.rank and in_crop < WHOLE * in_picture:
                found.append(replace(card, confidence=min(card.confidence, CUT_CONFIDENCE), is_cut=True))
            elif card.rank or min(in_crop, in_picture) > WHOLE:
                found.append(card)
        return found

    def _crop(self, bgr: Image, box: Box, deck: CardScale) -> tuple[Image, Transform, float]:
        """A picture of the box, the map to it from the whole picture, and its pixels to a card width."""
        to_picture, outline = self.survey.to_table.inverse, rectangle(*box)
        coarsest, finest = to_picture.zooms(centre(outline))
        glyph = deck.glyph_height * (coarsest + finest) / 2
        if distortion(to_picture, [outline]) < UPRIGHT and glyph >= LEFT_ALONE[0]:
            return *_plain_crop(bgr, self.outline(box)), glyph / deck.glyph_height
        zoom = min(max(glyph, ENLARGED), REDUCED) / deck.glyph_height
        to_crop = Transform.scaling(zoom, zoom, (-zoom * box[0], -zoom * box[1])) @ self.survey.to_table
        size = (math.ceil(zoom * (box[2] - box[0])), math.ceil(zoom * (box[3] - box[1])))
        return overhead(bgr, to_crop, size), to_crop, zoom


def _plain_crop(bgr: Image, outline: Polygon) -> tuple[Image, Transform]:
    crop, (left, top) = cut_out(bgr, *map(round, bounds(outline)))
    return crop, Transform.scaling(1, 1, (-left, -top))


def _tiles(box: Box) -> list[Box]:
    """They overlap by enough for every card to be whole in one of them."""

    def spans(low: float, high: float) -> list[tuple[float, float]]:
        count = max(1, math.ceil((high - low - TILE_OVERLAP) / (TILE - TILE_OVERLAP)))
        step = (high - low - TILE_OVERLAP) / count
        return [(low + place * step, low + (place + 1) * step + TILE_OVERLAP) for place in range(count)]

    return [
        (left, top, right, bottom) for left, right in spans(*box[::2]) for top, bottom in spans(*box[1::2])
    ]


def _grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def _common(first: Box, second: Box) -> Box:
    return (
        max(first[0], second[0]),
        max(first[1], second[1]),
        min(first[2], second[2]),
        min(first[3], second[3]),
    )


def _has_area(box: Box) -> bool:
    return box[0] < box[2] and box[1] < box[3]

"""Has the reader read a place, frame after frame, until the readings agree."""

from dataclasses import replace
from typing import Protocol

from device.camera.base import Image
from device.geometry import Polygon, centre, contains, scaled
from device.vision.reading import CardScale, Index, Reading
from device.vision.track.inquiry import Inquiry
from device.vision.track.shapes import Box
from device.vision.track.sightings import Sighting, sightings_in
from device.vision.track.sizing import Sizing
from device.vision.track.tracker import Tracker

NARROWEST = 0.3  # card widths, for something without an index to count as a card
LOOSE_OUTLINE = 0.1  # card widths by which an outline may overhang a crop that holds the card
SAME_GLYPH = 0.1  # share by which the glyph heights of one deck may seem to differ


class CardReader(Protocol):
    def read(self, bgr: Image, scale: CardScale | None = None) -> Reading: ...

    def rank_at(self, bgr: Image, index: Index) -> str | None: ...


class Reads:
    def __init__(self, reader: CardReader, size: tuple[int, int], tracker: Tracker) -> None:
        self._size, self._tracker = size, tracker
        self.sizing = Sizing(size)
        self.paper_level: float | None = None
        self.configure(reader, (), ())

    def configure(self, reader: CardReader, region: Polygon, ignore: Polygon) -> None:
        self._reader = reader
        self._region, self._ignore = scaled(region, *self._size), scaled(ignore, *self._size)
        picture = Box(0, 0, *self._size)
        self.bounds = Box.around(self._region).within(picture) if region else picture
        self.sizing.doubt()

    def in_play(self, card: Sighting) -> bool:
        middle = centre(card.corners)
        if self._region and not contains(self._region, middle):
            return False
        return self.bounds.holds(Box.around([middle])) and not contains(self._ignore, middle)

    def is_whole(self, card: Sighting, box: Box) -> bool:
        """Whether a crop holds all of a card that can be seen at all."""
        overhang = LOOSE_OUTLINE * card.width
        return box.holds(card.box.grown(-overhang, -overhang).within(self.bounds))

    def read(self, inquiry: Inquiry, image: Image, box: Box) -> list[Sighting] | None:
        """Add one reading to the inquiry's poll, and return the cards agreed on, if they are."""
        scale = inquiry.scale or (None if inquiry.any_size else self.sizing.at(box))
        reading = self._reader.read(image[box.slices], scale)
        seen = [card for card in sightings_in(reading, box) if self.in_play(card) and self._is_sizeable(card)]
        if any(card.rank for card in seen):
            self.paper_level = reading.paper_level or self.paper_level
            inquiry.scale = inquiry.scale or self._scale_of(reading, box)
        cut = [card for card in seen if not self.is_whole(card, box)]
        unknown = [c for c in cut if not any(c.overlap(track.card) > 0.5 for track in self._tracker.tracks)]
        inquiry.poll.add([card for card in seen if card not in cut or (card.rank and card in unknown)])
        if unknown and inquiry.poll.readings == 1:
            for card in unknown:
                inquiry.core = inquiry.core.joined(card.box)
            inquiry.patch = None
            return None
        return self._result(inquiry, box)

    def confirm(self, inquiry: Inquiry, image: Image, box: Box) -> list[Sighting] | None:
        """The cheap second vote: in a later frame, each new card's index names the same rank again."""
        if inquiry.poll.readings != 1:
            return None
        seen = inquiry.poll.latest
        for card in seen:
            named_again = (self._reader.rank_at(image, index) == card.rank for index in card.sure_indices)
            if not self._tracker.knows(card) and (self._tracker.contradicts(card) or not any(named_again)):
                return None
        inquiry.poll.add(seen)
        return self._result(inquiry, box)

    def _scale_of(self, reading: Reading, box: Box) -> CardScale | None:
        """A lone index cannot measure a card, so with the usual glyphs the usual size is the better guess."""
        found, usual = reading.scale, self.sizing.at(box)
        if not (found and usual) or any(len(card.indices) > 1 for card in reading.cards):
            return found
        if abs(found.glyph_height / usual.glyph_height - 1) > SAME_GLYPH:
            return found
        return replace(usual, glyph_height=found.glyph_height)

    def _result(self, inquiry: Inquiry, box: Box) -> list[Sighting] | None:
        agreed = inquiry.poll.result(self._tracker.knows)
        # One index gives the size of a glyph, but it takes two to measure a card.
        measured = agreed and any(card.rank and len(card.indices) > 1 for card in agreed)
        if inquiry.scale and (measured or (agreed and self.sizing.scale is None)):
            self.sizing.vote(inquiry.scale, box)
        return agreed

    def _is_sizeable(self, card: Sighting) -> bool:
        scale = self.sizing.scale
        return bool(card.rank) or scale is None or card.width > NARROWEST * scale.card_width

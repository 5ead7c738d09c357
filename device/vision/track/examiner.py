"""Takes a closer look at the places that the gate points to, and reads them if anything there is new."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from device.camera.base import Image
from device.geometry import Polygon, centre, contains, scaled
from device.vision.reading import CardScale, Reading
from device.vision.track.review import FEW_PIXELS, Fate, Findings, Review
from device.vision.track.shapes import Box, Motion, grow, share
from device.vision.track.sightings import Poll, Sighting, sightings_in
from device.vision.track.sizing import Sizing
from device.vision.track.surface import Patch, Surface
from device.vision.track.tracker import Tracker
from device.vision.track.tracks import Track, lowest_first

MARGIN = 0.3  # card widths of table round what is examined
USUAL_CARD = 0.1  # a card's width as a share of the picture's, until one has been read
SMALLEST_CROP = 16  # pixels
MOST_WIDENINGS = 1  # of a crop, to take in a card that it cut
NARROWEST = 0.3  # card widths, for something without an index to count as a card
HELD_WAIT = 0.4  # seconds that a card must stay put in someone's hand before it counts as laid
CLUTTER_WAIT = 3.0  # seconds after which a still thing that hides no card counts as part of the table
UNREAD_WAITS = (0.5, 1.0, 2.0, 4.0, 8.0)  # seconds between further tries at an unread card


class CardReader(Protocol):
    def read(self, bgr: Image, scale: CardScale | None = None) -> Reading: ...


@dataclass(eq=False)
class Inquiry:
    """A place to examine. The cards that touch `core` are judged."""

    core: Box
    since: float  # when it was first disturbed
    due: float
    must_read: bool = False  # even if it looks as it did
    tries: int = 0  # earlier inquiries that left something to come back for
    any_size: bool = False  # have the reader search for the cards' size, in case it is what went wrong
    at_rest: bool = False  # nothing in the place has moved for CLUTTER_WAIT
    poll: Poll = field(default_factory=Poll)
    waited_for_hand: bool = False
    scale: CardScale | None = None


class Examiner:
    def __init__(self, reader: CardReader, size: tuple[int, int], tracker: Tracker) -> None:
        self._size, self._tracker = size, tracker
        self._surface: Surface | None = None
        self.sizing = Sizing()
        self.paper_level: float | None = None
        self.configure(reader, (), ())

    def configure(self, reader: CardReader, region: Polygon, ignore: Polygon) -> None:
        self._reader = reader
        self._region, self._ignore = scaled(region, *self._size), scaled(ignore, *self._size)
        picture = Box(0, 0, *self._size)
        self.bounds = Box.around(self._region).within(picture) if region else picture
        self.sizing.doubt()

    @property
    def ready(self) -> bool:
        return self._surface is not None

    def in_play(self, card: Sighting) -> bool:
        middle = centre(card.corners)
        if self._region and not contains(self._region, middle):
            return False
        return self.bounds.holds(Box.around([middle])) and not contains(self._ignore, middle)

    def follow(self, motion: Motion) -> None:
        if self._surface:
            self._surface.follow(motion)

    def with_piles(self, core: Box) -> Box:
        for track in self._tracker.piles_at(core):
            core = core.joined(track.card.box)
        return core

    def box_for(self, core: Box) -> Box:
        """What to crop. A small core gets more room: of a card on white, only the ink may have shown."""
        scale = self.sizing.scale
        width = scale.card_width if scale else USUAL_CARD * max(self._size)
        core = self.with_piles(core)
        by_x, by_y = (max(MARGIN * width, 1.3 * width - side) for side in (core.width, core.height))
        return core.grown(by_x, by_y).within(self.bounds)

    def examine(self, inquiry: Inquiry, image: Image, now: float) -> Inquiry | None:
        """Take one step. Returns the inquiry if it needs another frame, or one for later, or None."""
        box = self.box_for(inquiry.core)
        if self._surface is None:
            return self._first_look(inquiry, image, box, now)
        if min(box.width, box.height) < SMALLEST_CROP:
            return None
        lit = self._surface.relight(image)
        patch = self._surface.patch(image, box)
        seen: list[Sighting] | None = []
        reading = inquiry.must_read or inquiry.poll.readings > 0 or self._shows_news(patch)
        if reading:
            seen = self._read(inquiry, image, box)
        if seen is None:
            return inquiry
        if not lit:
            if not any(card.rank for card in seen):
                self._tracker.hide_all(inquiry.since)
                return None
            self._surface.relight(image, cards_in_view=True)
            patch = self._surface.patch(image, box)
        return self._conclude(inquiry, patch, box, seen if reading else None, now)

    def _first_look(self, inquiry: Inquiry, image: Image, box: Box, now: float) -> Inquiry | None:
        seen = self._read(inquiry, image, box) if min(box.width, box.height) >= SMALLEST_CROP else []
        if seen is None:
            return inquiry
        self._surface = Surface(image, [card.corners for card in seen])
        earlier = self._tracker.tracks  # from before a change of the picture's size
        self._tracker.apply(Findings(dict.fromkeys(earlier, Fate.GONE), {}, lowest_first(seen)), now, now)
        return self._sequel(inquiry, self._tracker.tracks, False, now)

    @staticmethod
    def _shows_news(patch: Patch) -> bool:
        return np.count_nonzero(patch.changed & ~patch.bare) >= FEW_PIXELS

    def _read(self, inquiry: Inquiry, image: Image, box: Box) -> list[Sighting] | None:
        """Add one reading to the inquiry's poll, and return the cards agreed on, if they are."""
        trusted = None if inquiry.any_size else self.sizing.trusted
        reading = self._reader.read(image[box.slices], inquiry.scale or trusted)
        seen = [card for card in sightings_in(reading, box) if self.in_play(card) and self._is_sizeable(card)]
        if any(card.rank for card in seen):
            self.paper_level = reading.paper_level or self.paper_level
            if not trusted:
                inquiry.scale = inquiry.scale or reading.scale
        cut = [card for card in seen if self._is_cut(card, box)]
        unknown = [c for c in cut if not any(c.overlap(track.card) > 0.5 for track in self._tracker.tracks)]
        inquiry.poll.add([card for card in seen if card not in cut or (card.rank and card in unknown)])
        if unknown and inquiry.poll.readings <= MOST_WIDENINGS:
            for card in unknown:
                inquiry.core = inquiry.core.joined(card.box)
            return None
        agreed = inquiry.poll.result(self._tracker.knows)
        if agreed and inquiry.scale and any(card.rank for card in agreed):
            self.sizing.vote(inquiry.scale)
        return agreed

    def _is_sizeable(self, card: Sighting) -> bool:
        scale = self.sizing.scale
        return bool(card.rank) or scale is None or card.width > NARROWEST * scale.card_width

    def _is_cut(self, card: Sighting, box: Box) -> bool:
        """Whether a card may go on beyond the crop. The outline of an unread one is only what was seen."""
        spare = (-0.1 if card.rank else 0.05) * card.width
        return not box.holds(card.box.grown(spare, spare).within(self.bounds))

    def _conclude(
        self, inquiry: Inquiry, patch: Patch, box: Box, seen: list[Sighting] | None, now: float
    ) -> Inquiry | None:
        core = inquiry.core
        for card in seen or ():
            if not self._tracker.knows(card):
                core = core.joined(card.box)
        judged = [
            t
            for t in self._tracker.piles_at(core)
            if box.holds(t.card.box.grown(-0.1 * t.card.width, -0.1 * t.card.width).within(self.bounds))
        ]
        bystanders = [t for t in self._tracker.tracks if t not in judged and t.card.box.meets(box)]
        if seen is None:  # nothing was read, because whatever has not become bare table is as it was
            seen = [
                t.card
                for t in judged
                if not t.buried and not (patch.changed & patch.mask([t.card.corners])).any()
            ]
        review = Review(patch, judged, bystanders, seen)
        found = review.findings()
        if found.held and not inquiry.waited_for_hand:
            inquiry.waited_for_hand, inquiry.due = True, now + HELD_WAIT
            inquiry.poll = Poll()
            inquiry.poll.add(seen)
            return inquiry
        self._tracker.apply(found, inquiry.since, now)
        here = [track for track in self._tracker.tracks if track.card.box.meets(box)]
        cluttered = self._learn(patch, here, bystanders, settled=inquiry.at_rest)
        return self._sequel(inquiry, [track for track in here if track not in bystanders], cluttered, now)

    @staticmethod
    def _learn(patch: Patch, tracks: list[Track], bystanders: list[Track], *, settled: bool) -> bool:
        """Remember how the place looks. True if something that is neither card nor table lies in it."""
        hidden = [track for track in tracks if track.hidden_since is not None]
        cards = grow(patch.mask(track.card.corners for track in tracks), 2)
        clutter = ~patch.bare & ~cards
        is_table = ~cards & ~patch.changed if settled and not hidden else ~cards & ~grow(clutter, 2)
        cluttered = not hidden and share(grow(clutter & ~is_table, -1), ~cards) > 0.005
        patch.remember(~patch.mask(track.card.corners for track in hidden + bystanders))
        if settled:
            patch.learn_table(is_table)
        return cluttered

    @staticmethod
    def _sequel(inquiry: Inquiry, tracks: list[Track], cluttered: bool, now: float) -> Inquiry | None:
        """Come back to an unread card, and to clutter, which may be there to stay."""
        unread = [t.card.box for t in tracks if t.card.unread and t.hidden_since is None]
        if unread and inquiry.tries < len(UNREAD_WAITS):
            core = Box.around(corner for box in unread for corner in (box[:2], box[2:]))
            return Inquiry(
                core, now, now + UNREAD_WAITS[inquiry.tries], True, inquiry.tries + 1, inquiry.tries == 1
            )
        if cluttered and not inquiry.at_rest:
            return Inquiry(inquiry.core, now, now + CLUTTER_WAIT, True, len(UNREAD_WAITS), any_size=True)
        return None

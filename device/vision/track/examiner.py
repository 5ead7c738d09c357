"""Takes a closer look at the places that the gate points to, and reads them if anything there is new."""

from collections.abc import Iterable, Sequence

from device.camera.base import Image
from device.vision.track.evidence import FEW_PIXELS, Evidence
from device.vision.track.inquiry import Inquiry
from device.vision.track.reads import Reads
from device.vision.track.review import Fate, Findings, Review
from device.vision.track.shapes import Box, Mask, Motion, count, grow
from device.vision.track.sightings import Poll, Sighting
from device.vision.track.surface import Patch, Surface
from device.vision.track.tracker import Tracker
from device.vision.track.tracks import Track, lowest_first

MARGIN = 0.3  # card widths of table round what is examined
LEAST_REACH = 1.3  # card widths: a small core gets more room, for of a card on white only the ink may show
USUAL_CARD = 0.1  # a card's width as a share of the picture's, until one has been read
SMALLEST_CROP = 16  # pixels
LEAST_CLUTTER = 0.03  # square card widths
# In seconds.
HELD_WAIT = 0.4  # that a card must stay put in someone's hand before it counts as laid
REST = 3.0  # after which a still thing that hides no card counts as part of the table
UNREAD_WAITS = (0.5, 1.0, 2.0, 4.0, 8.0)  # between further tries at an unread card


class Examiner:
    def __init__(self, reads: Reads, tracker: Tracker) -> None:
        self._reads, self._tracker = reads, tracker
        self._surface: Surface | None = None

    @property
    def ready(self) -> bool:
        return self._surface is not None

    def follow(self, motion: Motion) -> None:
        if self._surface:
            self._surface.follow(motion)

    def with_piles(self, core: Box) -> Box:
        tracks = self._tracker.piles_at(core)
        return _round([core, *(t.card.box for t in tracks), *(t.hidden_in for t in tracks if t.hidden_in)])

    def examine(self, inquiry: Inquiry, image: Image, now: float) -> Inquiry | None:
        """Take one step. Returns the inquiry if it needs another frame, or one for later, or None."""
        box = self.crop_for(inquiry.core)
        if self._surface is None:
            return self._first_look(inquiry, image, box, now)
        if min(box.width, box.height) < SMALLEST_CROP:
            return None
        if inquiry.patch and (seen := self._reads.confirm(inquiry, image, box)) is not None:
            return self._conclude(inquiry, inquiry.patch, seen, now)
        table_in_view = self._surface.relight(image)
        patch = self._surface.patch(image, box)
        inquiry.patch = patch if table_in_view else None
        if inquiry.must_read or inquiry.poll.readings or count(patch.changed & ~patch.bare) >= FEW_PIXELS:
            seen = self._reads.read(inquiry, image, box)
        else:
            seen = self._unchanged_cards(patch)
        if seen is None:
            return inquiry
        if table_in_view:
            return self._conclude(inquiry, patch, seen, now)
        if inquiry.poll.readings and any(card.rank for card in seen):
            self._surface.relight(image, cards_in_view=True)
            return self._conclude(inquiry, self._surface.patch(image, box), seen, now)
        self._tracker.hide_all(inquiry.since)
        return Inquiry(self._reads.bounds, now, now + REST)

    @property
    def _card_width(self) -> float:
        scale, bounds = self._reads.sizing.scale, self._reads.bounds
        return scale.card_width if scale else USUAL_CARD * max(bounds.width, bounds.height)

    def crop_for(self, core: Box) -> Box:
        core, width = self.with_piles(core), self._card_width
        by_x, by_y = (max(MARGIN * width, LEAST_REACH * width - side) for side in (core.width, core.height))
        return core.grown(by_x, by_y).within(self._reads.bounds)

    def _first_look(self, inquiry: Inquiry, image: Image, box: Box, now: float) -> Inquiry | None:
        seen = self._reads.confirm(inquiry, image, box)
        if seen is None:
            seen = (
                self._reads.read(inquiry, image, box) if min(box.width, box.height) >= SMALLEST_CROP else []
            )
        if seen is None:
            return inquiry
        self._surface = Surface(image, [card.corners for card in seen])
        earlier = dict.fromkeys(self._tracker.tracks, Fate.GONE)  # from before the picture changed size
        self._tracker.apply(Findings(earlier, arrivals=lowest_first(seen)), now, now)
        return _sequel(inquiry, self._tracker.tracks, None, now)

    def _unchanged_cards(self, patch: Patch) -> list[Sighting]:
        """In place of a reading, when whatever has not become bare table is just as it was."""
        cards = [t.card for t in self._tracker.tracks if not t.buried and t.card.box.meets(patch.box)]
        return [card for card in cards if count(patch.changed & patch.mask([card.corners])) < FEW_PIXELS]

    def _conclude(self, inquiry: Inquiry, patch: Patch, seen: list[Sighting], now: float) -> Inquiry | None:
        tracker = self._tracker
        core = _round(
            [self.with_piles(inquiry.core), *(card.box for card in seen if not tracker.knows(card))]
        )
        judged = [track for track in tracker.piles_at(core) if self._reads.is_whole(track.card, patch.box)]
        bystanders = [t for t in tracker.tracks if t not in judged and t.card.box.meets(patch.box)]
        patch = patch.without_ghosts(card.corners for card in [*seen, *(t.card for t in bystanders)])
        evidence = Evidence(patch, [*seen, *(track.card for track in judged + bystanders)])
        found = Review(evidence, judged, bystanders, seen).findings()
        if found.held and not inquiry.waited_for_hand:
            inquiry.waited_for_hand, inquiry.due = True, now + HELD_WAIT
            inquiry.poll, inquiry.patch = Poll(), None
            inquiry.poll.add(seen)
            return inquiry
        tracker.apply(found, inquiry.since, now)
        for track in judged:
            track.hidden_in = None if track.hidden_since is None else track.hidden_in or core
        here = [track for track in tracker.tracks if track.card.box.meets(patch.box)]
        unseen = [t.card for t in here if t.hidden_since is not None or t in bystanders]
        fingered = [t.card for t in judged if evidence.arm_share(t.card)]
        spared = evidence.mask(unseen) | (evidence.mask(fingered) & ~evidence.mask(found.arrivals))
        clutter = self._learn(patch, here, spared, at_rest=inquiry.at_rest)
        puzzling = clutter or any(track.hidden_since is not None for track in judged)
        if puzzling and not inquiry.must_read and not evidence.arm.any():
            return Inquiry(
                core.joined(clutter or core), now, now, must_read=True
            )  # a card may have been missed
        return _sequel(inquiry, [track for track in here if track not in bystanders], clutter, now)

    def _learn(self, patch: Patch, tracks: list[Track], spared: Mask, at_rest: bool) -> Box | None:
        """Remember how all but `spared` looks. Returns where there is something besides cards and table."""
        hidden = [track for track in tracks if track.hidden_since is not None]
        cards = grow(patch.mask(track.card.corners for track in tracks), 2)
        clutter = ~patch.bare & ~cards
        is_table = ~cards & ~(grow(clutter, 2) if hidden else patch.changed) if at_rest else None
        patch.remember(~spared)
        if is_table is not None:
            patch.learn_table(is_table)
            clutter &= ~is_table
        solid = grow(clutter, -1)
        if count(solid) <= LEAST_CLUTTER * patch.pixels(self._card_width) ** 2:
            return None
        return Box.around(patch.outline(solid)).within(patch.box)


def _sequel(inquiry: Inquiry, tracks: Sequence[Track], clutter: Box | None, now: float) -> Inquiry | None:
    """Come back to an unread card, to a hidden one, and to clutter, which may be there to stay."""
    unread = [track.card.box for track in tracks if track.card.unread and track.hidden_since is None]
    hidden = [track.card.box for track in tracks if track.hidden_since is not None]
    tries = inquiry.tries
    if unread and tries < len(UNREAD_WAITS):
        return Inquiry(_round(unread), now, now + UNREAD_WAITS[tries], True, tries + 1, any_size=tries == 1)
    if hidden:
        return Inquiry(_round(hidden), now, now + REST, tries=tries)
    if clutter:
        return Inquiry(clutter, now, now + REST, True, len(UNREAD_WAITS), any_size=True)
    return None


def _round(boxes: Iterable[Box]) -> Box:
    return Box.around(corner for box in boxes for corner in (box[:2], box[2:]))

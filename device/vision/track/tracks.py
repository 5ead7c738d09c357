"""One card for as long as it stays in its place. Positions are pixels of the picture."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from device.geometry import Polygon, Transform
from device.vision.plane.overhead import carried_card
from device.vision.track.detections import Detection
from device.vision.track.masks import Mask, Thumbnail, area, union
from device.vision.track.portrait import Portrait
from device.vision.track.votes import Votes

# Seconds from each reading of a card that has no name yet to the next.
READ_AGAIN = (0.06, 0.06, 0.4, 1.0, 2.0, 4.0, 8.0)
UNSEEN_WAIT = 0.4  # seconds between tries at a new card that was covered before it had a name
PROMPT_READINGS = 3  # after which it is published as unread
SECOND_OPINION = 0.6  # seconds after which a card that was named with some doubt is read once more
UNMOVED = 0.1  # glyph heights
UNTURNED = 0.17  # radians


@dataclass(eq=False)
class Track:
    card: Detection  # its pose, from the latest reading
    portrait: Portrait
    thumbnail: Thumbnail
    first_read: float
    votes: Votes = field(default_factory=Votes)
    id: int = 0  # until it is published
    readings: int = 0
    outlined_by: int = 0  # indices; a reading with fewer has to guess more of the outline
    misses: int = 0  # readings in a row that did not find it, with nothing to explain that
    confirmed: bool = False  # its place looked the same in a frame after its latest reading
    needs_review: bool = True  # no pause has come since it got its name
    surveyed: bool = False  # the plane has learnt from it
    buried: bool = False
    hidden_since: float | None = None
    touched_at: float | None = None  # something has moved over it since it was last checked
    due_at: float = math.inf  # when it is to be read again
    lost_name: str | None = None  # the rank that it was surely read as, before it became unreadable
    still_since: float = field(init=False)  # when it came, or last moved
    portrayed_at: float = field(init=False)
    footprint: Mask = field(init=False)

    def __post_init__(self) -> None:
        self.still_since = self.portrayed_at = self.first_read
        self.place(self.card)

    @property
    def corners(self) -> Polygon:
        return self.card.corners

    @property
    def named(self) -> bool:
        return self.votes.face[0] is not None

    @property
    def was_seen_whole(self) -> bool:
        """As it lies now, with two indices or more."""
        return self.outlined_by > 1

    @property
    def is_believed(self) -> bool:
        if self.card.face_down:
            return self.confirmed
        return self.named or self.readings >= PROMPT_READINGS

    @property
    def is_in_plain_view(self) -> bool:
        return not self.buried and self.hidden_since is None and self.touched_at is None

    def came_after(self, other: "Track") -> bool:
        """Of cards that were published together, the upper has the higher id."""
        return (self.id or math.inf) > other.id

    def is_due(self, now: float) -> bool:
        """The reading of a hidden card waits until it is uncovered."""
        return self.due_at <= now and not (self.id and self.hidden_since is not None)

    def last_seen(self, now: float) -> float:
        return now if self.hidden_since is None else self.hidden_since

    def hide(self, now: float) -> None:
        if self.hidden_since is None:
            self.hidden_since = now if self.touched_at is None else self.touched_at

    def place(self, card: Detection) -> None:
        self.card, self.footprint = card, self.thumbnail.mask([card.corners])

    def move(self, motion: Transform) -> None:
        self.place(carried_card(self.card, motion))

    def forget_name(self, now: float) -> None:
        """Its place still shows a card, but perhaps not the one that was read."""
        self.lost_name = self.votes.leader if self.votes.sure else None
        self.card = self.card.unnamed()
        self.votes, self.readings, self.due_at = Votes(), 0, now + READ_AGAIN[0]
        self.buried, self.hidden_since, self.misses = False, None, 0

    def confirm(self, index_shows: bool) -> None:
        self.confirmed = True
        if index_shows:
            self.votes.confirm()
        if self.named or self.card.face_down:
            self.due_at = math.inf

    def has_face_of(self, card: Detection) -> bool:
        suits = self.votes.suits
        return card.is_like(self.card) and (card.suit in suits or not (suits and card.suit))

    def is_contradicted_by(self, card: Detection) -> bool:
        may_be_it = self.has_face_of(card) if card.is_clear else card.is_like(self.card)
        return self.named and card.sure and not may_be_it and card.offset(self.card) is not None

    def shows_elsewhere(self, found: list[Detection]) -> bool:
        """A like face was found, but none at its own index."""
        like = [card for card in found if self.named and card.is_like(self.card)]
        return bool(like) and not any(map(self.card.shares_index, like))

    def see(self, card: Detection, now: float, has_changed: bool = False) -> bool:
        """Take in a reading of it, and say whether that has moved it."""
        old, was_blank, was_named = self.card, not (self.votes.leader or self.card.face_down), self.named
        self.votes.add(card)
        has_moved = not old.shares_index(card, within=UNMOVED)
        adds = has_moved or has_changed or card.rank != old.rank or len(card.indices) >= len(old.indices)
        if card.rank == self.votes.leader and adds:
            lies_as_before = old.shares_index(card, within=UNMOVED, turned=UNTURNED)
            self.outlined_by = max(len(card.indices), self.outlined_by if lies_as_before else 0)
            self.place(replace(card, corners=old.corners) if len(card.indices) < self.outlined_by else card)
            self.still_since = now if has_moved else self.still_since
        if (was_blank and not card.unread) or (was_named and not self.named):
            self.readings = 0  # the votes begin here
        self.needs_review |= not was_named
        self.confirmed = self.named or (card.face_down and self.readings > 0)
        self.buried, self.hidden_since = False, None
        self.misses, self.readings = 0, self.readings + 1
        given_up = self.readings > len(READ_AGAIN)
        self.due_at = math.inf if self.confirmed or given_up else now + READ_AGAIN[self.readings - 1]
        return has_moved


def places_of(tracks: Iterable[Track], thumbnail: Thumbnail) -> Mask:
    return union((track.footprint for track in tracks), thumbnail.mask())


def piles(tracks: list[Track], seeds: list[Track]) -> list[list[Track]]:
    """The groups of overlapping cards that hold any of the seeds."""
    rest, found = list(tracks), []
    for seed in seeds:
        if seed in rest:
            rest.remove(seed)
            found.append(pile := [seed])
            for member in pile:
                pile += (touching := [track for track in rest if area(track.footprint & member.footprint)])
                rest = [track for track in rest if track not in touching]
    return found

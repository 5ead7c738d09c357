"""Weighs what was read in one place against the cards believed to lie there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from device.geometry import contains
from device.vision.track.shapes import Mask, area, distance, grow, hull, share
from device.vision.track.sightings import Sighting, pair_up
from device.vision.track.surface import Patch
from device.vision.track.tracks import Track, lowest_first, piles

FEW_PIXELS = 3  # of the reduced picture: less than one suit pip
LEAST_EXPOSED = 0.02  # of a card: a thinner sliver tells nothing
SLIGHT = 0.03  # of the pixels in question
PHANTOM = 0.6  # of a card: with this much in view and no mark on it, it was never there
OVERLOOKED = 0.08  # of a card
ARM_AREA = 0.08  # of a card
RING = 0.12  # card widths round a card in which an arm counts as touching it
HELD = 0.2  # of that ring
STEADY = 0.03  # card widths that an outline may seem to move without being redrawn
SAME_COLOUR = ({"S", "C"}, {"H", "D"})


class Fate(Enum):
    SEEN = auto()  # read again where it lay
    INTACT = auto()  # not read, but what shows of it is just as it was
    PRESENT = auto()  # not read, and neither plainly the same nor plainly gone
    COVERED = auto()  # other cards fill its place
    VEILED = auto()  # unrecognisable, though nothing is seen to reach over it
    HIDDEN = auto()
    GONE = auto()


@dataclass
class Findings:
    fates: dict[Track, Fate] = field(default_factory=dict)
    updates: dict[Track, Sighting] = field(default_factory=dict)
    arrivals: list[Sighting] = field(default_factory=list)
    held: bool = False  # an arrival is in someone's hand
    displaced: list[Track] = field(default_factory=list)  # gone, with other cards in their place


class Review:
    """Changes nothing. `tracks` are judged, lowest first; `bystanders` only reach into the patch."""

    def __init__(
        self, patch: Patch, tracks: Sequence[Track], bystanders: Sequence[Track], seen: Sequence[Sighting]
    ) -> None:
        self._patch, self._tracks, self._bystanders, self._seen = patch, tracks, bystanders, seen
        self._found = Findings()

    def findings(self) -> Findings:
        found = self._found
        strangers = self._recognise()
        found.arrivals = lowest_first([card for card in strangers if self._is_arrival(card)])
        found.arrivals += self._overlooked()
        for place in reversed(range(len(self._tracks))):
            track = self._tracks[place]
            if track not in found.fates:
                found.fates[track] = self._fate(track, self._tracks[place + 1 :])
        for pile in piles(self._tracks):
            self._reconcile(pile)
        found.held = any(self._arm_share(card) > 0 for card in found.arrivals)
        return found

    @cached_property
    def cards(self) -> Mask:
        """Wherever a card is or was, with a margin for its edge and shadow."""
        everything = [*self._seen, *(track.card for track in (*self._tracks, *self._bystanders))]
        return grow(self._patch.mask(card.corners for card in everything), 2)

    @cached_property
    def arm(self) -> Mask:
        cards = [*self._seen, *(track.card for track in self._tracks)]
        size = max((self._size(card) for card in cards), default=0.0)
        return self._patch.reaching_in(self.cards, ARM_AREA * size)

    @cached_property
    def _reach(self) -> Mask:
        """All that the arm may cover. Of a sleeve in the table's colour only the edges show."""
        return hull(self.arm | (self._patch.sharp & ~grow(self.cards, 1)))

    def _recognise(self) -> list[Sighting]:
        """Match what was read to the cards that have not moved. Returns the rest."""
        known = [*self._tracks, *self._bystanders]
        pairs = pair_up(self._seen, [track.card for track in known])
        strangers = [card for i, card in enumerate(self._seen) if i not in pairs]
        doubtful = []
        for i, j in pairs.items():
            card, track = self._seen[i], known[j]
            if j >= len(self._tracks):
                continue
            if card.same_face(track.card) and not card.unread:
                self._confirm(track, card)
            else:
                doubtful.append((track, card))
        # One changed face may be a better reading. Several at once are a new deal in the same places.
        renamed = sum(bool(card.rank and track.card.rank) for track, card in doubtful)
        redealt = renamed > 1 and not all(self._untouched(track.card, strangers) for track, _ in doubtful)
        for track, card in doubtful:
            if (redealt and not self.arm.any()) or not self._settle_doubt(track, card, strangers):
                strangers.append(card)
        return [card for card in strangers if not self._is_second_look(card, strangers)]

    def _confirm(self, track: Track, card: Sighting) -> None:
        old = track.card
        self._found.fates[track] = Fate.SEEN
        card = replace(card, suit=card.suit or (old.suit if card.rank == old.rank else None))
        # A card's outline is best known from when it lay on top, so it is kept unless the card has moved.
        nudged = distance(card.corners, old.corners) > STEADY * old.width and not self._untouched(old, [])
        if old.unread or (nudged and len(card.indices) >= len(old.indices)):
            if nudged or not card.unread:
                self._found.updates[track] = card
        elif (card.rank, card.suit, card.face_down) != (old.rank, old.suit, old.face_down):
            self._found.updates[track] = replace(
                old, rank=card.rank, suit=card.suit, face_down=card.face_down
            )

    def _settle_doubt(self, track: Track, card: Sighting, strangers: Sequence[Sighting]) -> bool:
        """A place reads otherwise than before. False if that is because it holds another card."""
        old = track.card
        if self._untouched(old, strangers) or (
            old.unread and not card.face_down and self._lies_as(old, card)
        ):
            if card.unread and not old.unread:
                self._found.fates[track] = Fate.INTACT
            else:
                self._confirm(track, card)
            return True
        if self._arm_share(old) > 0 and len(card.indices) < 2 and not (old.face_down and card.rank):
            return True  # a finger over an index makes another glyph of it
        in_company = any(
            fate is Fate.SEEN and other.card.overlap(old) > 0 for other, fate in self._found.fates.items()
        )
        if card.rank and card.rank == old.rank and {card.suit, old.suit} in SAME_COLOUR and in_company:
            self._found.fates[track] = Fate.SEEN
            return True
        if card.unread and not old.face_down and share(self._patch.changed, self._mask(old)) < 0.05:
            self._found.fates[track] = Fate.PRESENT
            return True
        return False

    def _lies_as(self, old: Sighting, card: Sighting) -> bool:
        return card.overlap(old) > 0.85 or share(self._patch.changed, self._mask(card)) < 0.1

    def _is_second_look(self, card: Sighting, strangers: Sequence[Sighting]) -> bool:
        """Whether a card that seems new is a known one with its outline drawn otherwise."""
        if card.unread or not self._untouched(card, [other for other in strangers if other is not card]):
            return False
        for track in self._tracks:
            old, matched = track.card, track in self._found.fates
            if card.same_face(old) and card.overlap(old) > (0.7 if matched else 0.3):
                self._found.fates[track] = Fate.SEEN
                return True
            if matched and old.rank and self._repeats_index(card, old):
                return True
            if old.unread and not matched and card.overlap(old) > 0.3:
                self._confirm(track, card)
                return True
        return False

    def _repeats_index(self, card: Sighting, old: Sighting) -> bool:
        own_index = card.rank == old.rank and all(contains(old.corners, index) for index in card.indices)
        return card.overlap(old) > 0.9 or (own_index and len(card.indices) == 1)

    def _is_arrival(self, card: Sighting) -> bool:
        patch = self._patch
        if card.rank:
            return not self._floats(card)
        held = self._arm_share(card)
        if held > HELD or (held and any(card.overlap(track.card) > 0.1 for track in self._tracks)):
            return False  # a cuff, a patterned sleeve, or fingers on a known card
        named = [other for other in self._seen if other.rank]
        own = self._mask(card) & ~grow(patch.mask(other.corners for other in named), 2) & ~patch.bare
        if self._count(own & patch.changed) >= LEAST_EXPOSED * self._size(card):
            return True
        known = grow(patch.mask(track.card.corners for track in (*self._tracks, *self._bystanders)), 2)
        return self._count(own & patch.foreign & ~known) >= 2 * OVERLOOKED * self._size(card)

    def _floats(self, card: Sighting) -> bool:
        """An index of one card, taken for the opposite corner of another that would lie on bare table."""
        others = [other for other in self._seen if other is not card and other.rank == card.rank]
        if len(card.indices) != 1 or not any(contains(other.corners, card.indices[0]) for other in others):
            return False
        own = self._mask(card) & ~self._patch.mask(other.corners for other in others)
        paper = self._patch.mask(other.corners for other in others)
        return share(self._patch.bare, own) > 0.7 and share(self._patch.bare, paper) < 0.3

    def _fate(self, track: Track, later: Sequence[Track]) -> Fate:
        patch, card, fates = self._patch, track.card, self._found.fates
        above = [t.card for t in later if fates[t] is not Fate.GONE] + self._found.arrivals
        beside = [t.card for t in self._tracks if fates.get(t) is Fate.SEEN]
        beside += [t.card for t in self._bystanders]
        showing = grow(self._mask(card), -1) & ~grow(patch.mask(c.corners for c in above), 1)
        alone = showing & ~patch.mask(c.corners for c in beside)
        least = max(FEW_PIXELS, LEAST_EXPOSED * self._size(card))
        if self._count(showing) < least:
            return Fate.COVERED
        telling = self._count(alone & patch.marked) >= least
        never_there = not telling and self._count(alone) > PHANTOM * self._size(card)
        if (never_there or self._count(alone & patch.changed) >= least) and self._shows_table(card, alone):
            return Fate.GONE
        changed = share(patch.changed, showing)
        if changed < SLIGHT:
            return Fate.INTACT if telling else Fate.COVERED
        if self._is_touched(card):
            return Fate.HIDDEN
        index_shows = any(not any(contains(c.corners, i) for c in above) for i in card.indices)
        if changed > 0.1 and index_shows and self._count(alone) < least:
            return Fate.GONE  # drawn out from the middle of a fan
        lone = not any(card.overlap(other) > 0 for other in beside)
        return Fate.VEILED if lone and share(patch.changed, alone & patch.marked) > 0.6 else Fate.PRESENT

    def _shows_table(self, card: Sighting, place: Mask) -> bool:
        """Whether the table is seen in `place`, the part of a card that no other card covers."""
        patch, ring = self._patch, self._ring(card)
        marks = place & patch.marked
        parts = (place, marks) if self._count(marks) >= FEW_PIXELS else (place,)

        def mostly(mask: Mask, least: float) -> bool:
            return all(share(mask, part) > least for part in parts)

        if not patch.has_grain(place, ring):
            return False
        if self.arm.any() and share(self._reach, place) > 0.8:
            return False
        if mostly(patch.exact, 0.85):
            return True
        if self._is_touched(card):
            return False
        if mostly(patch.bare, 0.6) or (share(patch.changed, parts[-1]) > 0.4 and patch.blends(place, ring)):
            return True
        only_shade = share(patch.sharp, ~grow(self.cards, 1)) < SLIGHT / 3
        return only_shade and mostly(~patch.foreign, 0.7)

    def _is_touched(self, card: Sighting) -> bool:
        if self._arm_share(card) > 0:
            return True
        return share(self._patch.sharp, self._ring(card) & ~grow(self.cards, 1)) > SLIGHT

    def _overlooked(self) -> list[Sighting]:
        """Card paper that has landed on a known card, and that the reader said nothing of."""
        patch = self._patch
        named = [card for card in self._seen if card.rank]
        fresh = patch.changed & ~grow(self.cards, 1)
        size = max((self._size(track.card) for track in self._tracks), default=0.0)
        if not named or not size or self._count(fresh) < OVERLOOKED * size or self.arm.any():
            return []
        known = grow(patch.mask(track.card.corners for track in self._tracks), -1)
        explained = grow(patch.mask(card.corners for card in self._found.arrivals), 2)
        paper = grow(grow(fresh & ~patch.bare & patch.like(patch.mask(c.corners for c in named)), -1), 1)
        upon = patch.changed & known & ~explained & ~patch.bare
        if self._count(paper) < OVERLOOKED * size or self._count(upon) < LEAST_EXPOSED * size:
            return []
        outline = patch.outline(paper | upon)
        return [Sighting(None, None, outline)] if area(outline) * patch.pixels(1) ** 2 < 2 * size else []

    def _reconcile(self, pile: Sequence[Track]) -> None:
        """Decide, for a pile as a whole, between cards added to it and cards that took its place."""
        found, fates = self._found, self._found.fates
        landed = [card for card in found.arrivals if any(card.overlap(t.card) > 0.1 for t in pile)]
        for track in pile:
            if fates[track] in (Fate.PRESENT, Fate.COVERED) and self._turned_or_slid(track, landed):
                fates[track] = Fate.GONE
        states = {fates[track] for track in pile}
        anchored = Fate.SEEN in states or (Fate.INTACT in states and len(landed) < 2)
        if not anchored and Fate.HIDDEN in states:
            fates.update({track: Fate.HIDDEN for track in pile if fates[track] is Fate.COVERED})
        elif not anchored and (
            Fate.GONE in states or len(landed) > 1 or (landed and states <= {Fate.COVERED, Fate.VEILED})
        ):
            doomed = [t for t in pile if fates[t] is not Fate.INTACT or Fate.GONE in states]
            if landed or Fate.INTACT not in states:
                fates.update(dict.fromkeys(doomed, Fate.GONE))
        fates.update({track: Fate.HIDDEN for track in pile if fates[track] is Fate.VEILED})
        if landed and all(fates[track] is Fate.GONE for track in pile):
            found.displaced += pile

    def _turned_or_slid(self, track: Track, landed: Sequence[Sighting]) -> bool:
        old = track.card
        if old.face_down:
            return any(card.overlap(old) > 0.3 for card in landed)
        return not track.buried and any(card.same_face(old) and card.overlap(old) > 0.3 for card in landed)

    def _untouched(self, card: Sighting, covering: Sequence[Sighting]) -> bool:
        showing = grow(self._mask(card), -1)
        if covering:
            showing = showing & ~grow(self._patch.mask(other.corners for other in covering), 2)
        return showing.any() and self._count(showing & self._patch.changed) < FEW_PIXELS

    def _arm_share(self, card: Sighting) -> float:
        return share(self.arm, self._ring(card)) if self.arm.any() else 0.0

    def _ring(self, card: Sighting) -> Mask:
        return grow(self._mask(card), 2 + max(2, round(self._patch.pixels(RING * card.width)))) & ~self.cards

    def _mask(self, card: Sighting) -> Mask:
        return self._patch.mask([card.corners])

    def _size(self, card: Sighting) -> float:
        return area(card.corners) * self._patch.pixels(1) ** 2

    @staticmethod
    def _count(mask: Mask) -> int:
        return int(np.count_nonzero(mask))

"""Weighs what was read in one place against the cards believed to lie there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from device.geometry import contains
from device.vision.track.arrivals import arrivals_among
from device.vision.track.evidence import FEW_PIXELS, SLIGHT, Evidence
from device.vision.track.shapes import count, distance, share
from device.vision.track.sightings import NEARLY_UPON, Sighting, pair_up
from device.vision.track.tracks import Track, piles

# Shares of a card.
LEAST_EXPOSED = 0.02  # a thinner sliver tells nothing
PHANTOM = 0.6  # with this much in view and no mark on it, the card was never there
UPON = 0.3  # the overlap of a card that lies on another, or in its stead
STEADY = 0.04  # card widths that an outline may seem to move without being redrawn
LEAST_STRIP = 2 * FEW_PIXELS
SAME_COLOUR = ({"S", "C"}, {"H", "D"})


class Fate(Enum):
    SEEN = auto()  # read again where it lay
    INTACT = auto()  # not read, but what shows of it is just as it was
    PRESENT = auto()  # not read, and neither plainly the same nor plainly gone
    COVERED = auto()  # other cards fill its place
    VEILED = auto()  # unrecognisable, though nothing is seen to reach over it; ends as HIDDEN or GONE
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
        self,
        evidence: Evidence,
        tracks: Sequence[Track],
        bystanders: Sequence[Track],
        seen: Sequence[Sighting],
    ) -> None:
        self._evidence, self._tracks, self._bystanders, self._seen = evidence, tracks, bystanders, seen
        self._known = [track.card for track in (*tracks, *bystanders)]
        self._found = Findings()

    def findings(self) -> Findings:
        found = self._found
        strangers, redealt = self._recognise()
        found.arrivals = arrivals_among(strangers, self._seen, self._known, self._evidence, redealt)
        for place, track in reversed(list(enumerate(self._tracks))):
            if track not in found.fates:
                found.fates[track] = self._fate(track, self._tracks[place + 1 :])
        for pile in piles(self._tracks):
            self._reconcile(pile)
        found.held = any(self._evidence.arm_share(card) > 0 for card in found.arrivals)
        return found

    def _recognise(self) -> tuple[list[Sighting], bool]:
        """Match what was read to the cards that have not moved. Returns the rest, and if it is a new deal."""
        pairs = pair_up(self._seen, self._known)
        strangers = [card for i, card in enumerate(self._seen) if i not in pairs]
        doubtful = []
        for track, card in (
            (self._tracks[j], self._seen[i]) for i, j in pairs.items() if j < len(self._tracks)
        ):
            if card.same_face(track.card) and self._lies_upon_twin(track.card, card):
                self._found.fates[track] = Fate.INTACT
                strangers.append(card)
            elif card.same_face(track.card) and not card.unread:
                self._confirm(track, card)
            elif not self._is_cut_index(track.card, card):
                doubtful.append((track, card))
        redealt = self._is_redealt(doubtful, strangers)
        for track, card in doubtful:
            if redealt or not self._settle_doubt(track, card, strangers):
                strangers.append(card)
        return [card for card in strangers if not self._is_second_look(card, strangers)], redealt

    def _confirm(self, track: Track, card: Sighting) -> None:
        old, found = track.card, self._found
        found.fates[track] = Fate.SEEN
        card = replace(card, suit=card.suit or (old.suit if card.rank == old.rank else None))
        # A card's outline is best known from when it lay on top, so it is kept unless the card has moved.
        nudged = distance(card.corners, old.corners) > STEADY * old.width
        nudged = nudged and len(card.indices) >= len(old.indices) and not self._evidence.is_unchanged(old)
        if nudged or (old.unread and not card.unread):
            found.updates[track] = card
        elif (card.rank, card.suit, card.face_down) != (old.rank, old.suit, old.face_down):
            found.updates[track] = replace(old, rank=card.rank, suit=card.suit, face_down=card.face_down)

    def _lies_upon_twin(self, old: Sighting, card: Sighting) -> bool:
        """A card seems to have been nudged, but the strip that it would have left is still card."""
        motion = old.motion_to(card)
        if motion is None:
            return False
        evidence, patch = self._evidence, self._evidence.patch
        others = [other for other in (*self._known, *self._seen) if other is not old and other is not card]
        strip = evidence.mask([old], -1) & ~evidence.mask([old.moved(motion), *others], 1)
        if count(strip) < LEAST_STRIP or evidence.arm.any():
            return False
        return share(patch.foreign & ~patch.changed, strip) > 0.8

    def _is_cut_index(self, old: Sighting, card: Sighting) -> bool:
        """A later card over part of a known card's index makes another glyph of it."""
        if not (old.rank and card.doubtful):
            return False
        return any(len(top.indices) > 1 and top.overlap(old) > NEARLY_UPON for top in self._seen)

    def _is_redealt(self, doubtful: Sequence[tuple[Track, Sighting]], strangers: Sequence[Sighting]) -> bool:
        """One changed face may be a better reading. Several at once are a new deal in the same places."""
        renamed = {track.card: card for track, card in doubtful if card.rank and track.card.rank}
        if len(renamed) < 2:
            return False
        # Fingers can make another glyph of one index, but not the same glyph of two.
        sure = [len(card.sure_indices) for card in renamed.values()]
        if self._evidence.arm.any() and not (all(sure) and max(sure) > 1):
            return False
        return not all(self._evidence.is_unchanged(card, strangers) for card in renamed)

    def _settle_doubt(self, track: Track, card: Sighting, strangers: Sequence[Sighting]) -> bool:
        """A place reads otherwise than before. False if that is because it holds another card."""
        old, evidence, fates = track.card, self._evidence, self._found.fates
        was_it = old.unread and (card.overlap(old) > 0.85 or evidence.changed_share(card) < 0.1)
        if was_it or evidence.is_unchanged(old, strangers):
            if card.unread and not old.unread:
                fates[track] = Fate.INTACT
            else:
                self._confirm(track, card)
        elif evidence.arm_share(old) > 0 and len(card.indices) < 2 and not (old.face_down and card.rank):
            pass  # a finger over an index makes another glyph of it
        elif self._is_suit_slip(old, card, strangers):
            fates[track] = Fate.SEEN
        elif card.unread and not old.face_down and evidence.changed_share(old) < 0.05:
            fates[track] = Fate.PRESENT
        else:
            return False
        return True

    def _is_suit_slip(self, old: Sighting, card: Sighting, strangers: Sequence[Sighting]) -> bool:
        """A finger or a later card over part of an index can make a heart of a diamond."""
        alike = card.rank == old.rank and {card.suit, old.suit} in SAME_COLOUR
        if alike and self._evidence.arm.any():
            return True
        excused = any(old.overlap(new) for new in strangers) or self._evidence.changed_share(old) < SLIGHT / 2
        return alike and excused and self._has_company(old)

    def _has_company(self, card: Sighting) -> bool:
        """Whether it overlaps a card that was read again where it lay."""
        return any(fate is Fate.SEEN and t.card.overlap(card) > 0 for t, fate in self._found.fates.items())

    def _is_second_look(self, card: Sighting, strangers: Sequence[Sighting]) -> bool:
        """Whether a card that seems new is a known one with its outline drawn otherwise."""
        others = [other for other in strangers if other is not card]
        if card.unread or not self._tracks or not self._evidence.is_unchanged(card, others):
            return False
        for track in self._tracks:
            old, matched = track.card, track in self._found.fates
            if card.same_face(old) and card.overlap(old) > (0.7 if matched and old.rank else UPON):
                self._found.fates[track] = Fate.SEEN
                return True
            if matched and old.rank and _repeats_index(card, old):
                return True
            if old.unread and not matched and card.overlap(old) > UPON:
                self._confirm(track, card)
                return True
        return False

    def _fate(self, track: Track, later: Sequence[Track]) -> Fate:
        """What became of a card that was not read."""
        evidence, patch, card, fates = self._evidence, self._evidence.patch, track.card, self._found.fates
        above = [t.card for t in later if fates[t] is not Fate.GONE] + self._found.arrivals
        beside = [t.card for t in self._tracks if fates.get(t) is Fate.SEEN]
        beside += [t.card for t in self._bystanders]
        showing = evidence.mask([card], -1) & ~evidence.mask(above, 1)
        alone = showing & ~evidence.mask(beside)
        least = max(FEW_PIXELS, LEAST_EXPOSED * evidence.size(card))
        if count(showing) < least:
            return Fate.COVERED
        telling = count(alone & patch.marked) >= least
        never_there = not telling and count(alone) > PHANTOM * evidence.size(card)
        if (never_there or count(alone & patch.changed) >= least) and evidence.shows_table(card, alone):
            return Fate.GONE
        changed = share(patch.changed, showing)
        if changed < SLIGHT:
            return Fate.INTACT if telling else Fate.COVERED
        if evidence.is_touched(card):
            return Fate.HIDDEN
        index_shows = any(not any(contains(c.corners, i) for c in above) for i in card.indices)
        if changed > 0.1 and index_shows and count(alone) < least:
            return Fate.GONE  # drawn out from the middle of a fan
        lone = not any(card.overlap(other) > 0 for other in beside)
        return Fate.VEILED if lone and share(patch.changed, alone & patch.marked) > 0.6 else Fate.PRESENT

    def _reconcile(self, pile: Sequence[Track]) -> None:
        """Decide, for a pile as a whole, between cards added to it and cards that took its place."""
        found, fates = self._found, self._found.fates
        landed = [card for card in found.arrivals if any(card.overlap(t.card) > 0.1 for t in pile)]
        for track in pile:
            unsure = fates[track] in (Fate.PRESENT, Fate.COVERED)
            if unsure and (_turned_or_slid(track, landed) or self._is_explained_away(track, landed)):
                fates[track] = Fate.GONE
        states = {fates[track] for track in pile}
        anchored = Fate.SEEN in states or (Fate.INTACT in states and len(landed) < 2)
        if not anchored and Fate.HIDDEN in states:
            fates.update({track: Fate.HIDDEN for track in pile if fates[track] is Fate.COVERED})
        elif not anchored and _has_given_way(states, len(landed)):
            fates.update({t: Fate.GONE for t in pile if fates[t] is not Fate.INTACT or Fate.GONE in states})
        fates.update({track: Fate.HIDDEN for track in pile if fates[track] is Fate.VEILED})
        if landed and all(fates[track] is Fate.GONE for track in pile):
            found.displaced += pile

    def _is_explained_away(self, track: Track, landed: Sequence[Sighting]) -> bool:
        """What was taken for an unread card or a back has proved to be part of the cards round it."""
        suspect = not track.card.rank and not track.buried and not landed
        return suspect and self._found.fates[track] is Fate.COVERED and self._has_company(track.card)


def _repeats_index(card: Sighting, old: Sighting) -> bool:
    own_index = card.rank == old.rank and len(card.indices) == 1 and contains(old.corners, card.indices[0])
    return own_index or card.overlap(old) > 0.9


def _turned_or_slid(track: Track, landed: Sequence[Sighting]) -> bool:
    old = track.card
    upon = [card for card in landed if card.overlap(old) > UPON]
    return bool(upon) if old.face_down else not track.buried and any(c.same_face(old) for c in upon)


def _has_given_way(states: set[Fate], landed: int) -> bool:
    """Whether a pile of which no card is recognised has been taken away."""
    if not landed:
        return Fate.GONE in states and Fate.INTACT not in states
    return landed > 1 or Fate.GONE in states or states <= {Fate.COVERED, Fate.VEILED}

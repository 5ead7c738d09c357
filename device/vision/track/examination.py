"""One frame's closer look at the places that have changed: what lies there now?"""

import math
from collections.abc import Iterable

from device.geometry import Polygon, rectangle
from device.vision.track.agenda import Agenda
from device.vision.track.backdrop import Comparison
from device.vision.track.detections import Detection, merged, overlap
from device.vision.track.layers import (
    has_lost_its_indices,
    has_turned_up,
    is_anchored,
    is_crowded_out,
    is_part_of,
)
from device.vision.track.masks import Mask, area, closed, grown, opened, share, union
from device.vision.track.newcomers import Newcomers
from device.vision.track.pairing import Pairing, is_misjoined
from device.vision.track.portrait import Portrait
from device.vision.track.presence import Presence, Signs, presence
from device.vision.track.scanner import WHOLE, Scanner
from device.vision.track.things import Things
from device.vision.track.tracks import READ_AGAIN, UNSEEN_WAIT, Track, piles, places_of

# Shares of a card's place.
WHITE_TABLE = 0.6
UPON = 0.85  # from which an unread outline is the known card itself, not a card on it

MOST_MISSES = 2


class Examination:
    """Updates the tracks that it is given. Its other findings are its public attributes."""

    def __init__(
        self, compared: Comparison, scanner: Scanner, tracks: list[Track], agenda: Agenda, now: float
    ) -> None:
        self._compared, self._scanner, self._agenda, self._now = compared, scanner, agenda, now
        self._image, self._thumbnail = compared.image, compared.thumbnail
        self._changes = dict(agenda.changes)
        self.tracks = list(tracks)
        self.retracted: list[Track] = []
        self.unexplained = self._thumbnail.mask()  # what may be a card, although none was read there
        self.sees_table = True  # False if something may be filling the picture
        self.parts_read: list[Polygon] = []
        one_card = scanner.survey.to_table.inverse.polygon(rectangle(-0.5, -0.7, 0.5, 0.7))
        self._things = Things(
            compared, self._places_of(tracks), max(1, area(self._thumbnail.mask([one_card])))
        )

    @property
    def arms(self) -> Mask:
        return self._things.arms

    def run(self) -> None:
        found = self._read(self._agenda.to_read(self._things, self.tracks))
        if self._has_all_moved(found):
            found = self._read([self._scanner.picture])
        self._check_contradicted(found)
        self.sees_table = self._sees_table(found)
        if self.parts_read:
            found += self._newcomers().presumed(found, self._scanner.survey.to_table)
        matches, strangers = Pairing(found, self.tracks, self._changes, self._compared).sort()
        for track, card in matches.items():
            self._update(track, card, strangers)
        if lost := [track for track in self._expected(matches) if track not in matches]:
            self._account_for(lost, found, strangers)
        for card in sorted(strangers, key=lambda card: card.unread):  # the others may explain an unread one
            if self._newcomers().is_a_card(card, strangers):
                track = Track(card, Portrait(self._image, card.corners), self._thumbnail, self._now)
                track.see(card, self._now)
                self.tracks.append(track)
        self._drop_left_behind()
        if self.parts_read:
            self._note_unexplained()

    def _read(self, places: list[Polygon]) -> list[Detection]:
        found: list[Detection] = []
        odd = self._agenda.of_any_size(self._thumbnail)
        for box in self._scanner.boxes_round(places):
            self.parts_read.append(part := self._scanner.outline(box))
            any_size = area(odd & self._thumbnail.mask([part])) > 0
            found = merged(found, self._scanner.read(self._image, box, any_size))
        return [card for card in found if not is_misjoined(card, found, self.tracks, self._scanner.survey)]

    def _has_all_moved(self, found: list[Detection]) -> bool:
        """As after a bump that was not measured. The backdrop is then no guide to where the cards are."""
        if self._agenda.due.backstop or not len(self._changes) == len(self.tracks) > 1:
            return False
        moved = [card for card in found if any(card.is_like(track.card) for track in self.tracks)]
        stayed = any(card.shares_index(track.card) for card in moved for track in self.tracks)
        return bool(moved) and not stayed

    def _check_contradicted(self, found: list[Detection]) -> None:
        """A card that the reading contradicts is checked now, even if its pile has not come to rest."""
        for track in [track for track in self.tracks if track not in self._changes]:
            if track.shows_elsewhere(found) or any(map(track.is_contradicted_by, found)):
                change = Portrait(self._image, track.corners).change_since(track.portrait)
                self._changes |= {track: change} if change else {}

    def _sees_table(self, found: list[Detection]) -> bool:
        untouched = any(track not in self._changes and track.hidden_since is None for track in self.tracks)
        return not self.tracks or untouched or any(card.rank for card in found) or self._compared.is_table

    def _newcomers(self) -> Newcomers:
        return Newcomers(self._things, self.tracks, self._changes, self._agenda)

    def _beside(self, tracks: list[Track]) -> Mask:
        return self._things.near(self._places_of(tracks))

    def _update(self, track: Track, card: Detection, strangers: list[Detection]) -> None:
        """A doubtful reading would be outvoted by the old ones, even if another card lies there now."""
        change = self._changes.get(track)
        if change and track.named and not track.buried and card.rank != track.votes.leader:
            new = [*strangers, *(other.card for other in self.tracks if not other.id)]
            covers = self._things.arms | self._thumbnail.mask(one.corners for one in new)
            is_excused = card.unread or area(covers & track.footprint)
            if not (
                is_excused and change.is_explained_by(covers, self._thumbnail, trust_creep=not card.unread)
            ):
                track.forget_name(self._now)
        is_current = not track.buried and (track.touched_at is None or track in self._agenda.checked)
        is_telling = card.sure or not (track.named or card.unread)
        if change or track in self._agenda.cards or (is_telling and is_current):
            self._portray(track, has_moved=track.see(card, self._now, bool(change)))
        elif card.sure:
            track.hidden_since = None

    def _portray(self, track: Track, has_moved: bool = False) -> None:
        """Not under an arm, since what the arm leaves behind must count as a change."""
        if has_moved or not area(self._things.arms & track.footprint):
            track.portrait, track.portrayed_at = Portrait(self._image, track.corners), self._now

    def _expected(self, matches: dict[Track, Detection]) -> list[Track]:
        """The cards that must be found or accounted for."""
        asked = [*self._changes, *self._agenda.cards]
        asked += [track for pile in piles(self.tracks, [*asked, *matches]) for track in pile if track.buried]
        asked += [t for t in self.tracks if not t.id and any(map(t.card.shares_index, matches.values()))]
        plain = [track for track in self.tracks if track.named and track.is_in_plain_view]
        asked += [t for t in plain if any(overlap(t.corners, part) > WHOLE for part in self.parts_read)]
        return [track for track in self.tracks if track in asked]

    def _account_for(self, lost: list[Track], found: list[Detection], strangers: list[Detection]) -> None:
        staying = [track for track in self.tracks if track not in lost]
        newly_covered = self._thumbnail.mask(card.corners for card in strangers if not card.unread)
        covers = self._things.beside(newly_covered).covers
        showing = [track for track in staying if not track.buried]
        others, anchors = newly_covered | self._places_of(showing), list(showing)
        # The most open first, since one that stays may vouch for those that it touches.
        for track in sorted(lost, key=lambda track: share(others, track.footprint)):
            claims = [card for card in found if not card.unread and card.shares_index(track.card)]
            index_shows = not claims and self._index_shows(track, strangers)
            itself = [one for one in strangers if one.unread and overlap(one.corners, track.corners) >= UPON]
            new = [one for one in strangers if one not in itself]
            signs = self._signs(track, new, showing, others, covers)
            if is_part_of(track, [card for card in claims if card not in strangers]):
                self._note_miss(track)
            elif (
                track in self._changes or track.buried or index_shows or is_crowded_out(track, staying, signs)
            ):
                anchored = is_anchored(track, self._beside([track]), anchors, self._now)
                turned_up = not itself and has_turned_up(track, staying, strangers, self._now)
                self._accept_fate(track, presence(signs, index_shows, anchored, turned_up))
                if track in self.tracks:
                    staying.append(track)
                    anchors += [track] if signs.shows_a_card or not track.buried else []
            else:
                self._note_miss(
                    track, signs.shows_a_card and self._compared.is_solid(track.footprint, others)
                )

    def _index_shows(self, track: Track, strangers: list[Detection]) -> bool:
        """Only for a card that was read surely: a scrap that once passed for an index would pass for ever.

        If its face has turned up elsewhere, a new card's pip in that place may pass for one too.
        """
        upon = [card for card in strangers if card.sure] if any(map(track.card.is_like, strangers)) else []
        uncovered = [one for one in track.card.indices if not any(card.encloses(one) for card in upon)]
        indices = self._things.may_show(uncovered, track.footprint)
        return track.votes.sure and self._scanner.index_shows(self._image, indices, track.votes.leader)

    def _signs(
        self, track: Track, new: list[Detection], showing: list[Track], others: Mask, covers: Mask
    ) -> Signs:
        compared, place, change = self._compared, grown(track.footprint, -1), self._changes.get(track)
        later = [other for other in self.tracks if other.came_after(track)]
        upon = self._thumbnail.mask(one.corners for one in new + [t.card for t in later if t in showing])
        telling = place & ~grown(others | upon) & ~compared.papery_table
        if share(compared.papery_table, place) > WHITE_TABLE:  # on which a white sleeve may not show either
            covers = grown(covers, self._things.card_width)
        has_any_colour = track.card.may_be_back or (track.named and not change)
        # A court card is half ink. Until paper is known, light print on the cloth would pass for one.
        paper = compared.paper if compared.paper_colour is None else closed(compared.paper)
        its_own = compared.foreign if has_any_colour else paper
        # A table that was only guessed may have any print.
        bare = ~compared.foreign | (compared.guessed & ~its_own & ~covers)
        return Signs(
            under_cards=share(upon, place),
            open=share(telling, place),
            bare=share(bare, telling) if self.sees_table else 0.0,
            paper=share(its_own, telling),
            under_cover=area(covers & track.footprint) > 0 or not self.sees_table,
            lost_indices=bool(change and has_lost_its_indices(track, change, later, new, self._things)),
        )

    def _accept_fate(self, track: Track, fate: Presence) -> None:
        if fate is Presence.VANISHED:  # until the next pause, a hit that was overlooked may yet be read
            fate = Presence.GONE if self._agenda.due.routine else Presence.HIDDEN
        if fate is Presence.UNREADABLE and track.named and track.id:
            self._note_miss(track, shows_a_card=True)
        elif fate in (Presence.GONE, Presence.UNREADABLE):
            self.tracks.remove(track)
            if track.named:  # it may have been slid
                self.unexplained |= track.footprint & self._compared.paper
        elif fate is Presence.HIDDEN:
            track.hide(self._now)
            track.due_at = track.due_at if track.id else self._now + UNSEEN_WAIT
        elif not track.id:
            self._note_miss(track)
        else:
            track.buried, track.hidden_since, track.due_at = fate is Presence.BURIED, None, math.inf
            track.needs_review |= fate is Presence.SEEN  # noise can pass for an index
            self._portray(track)

    def _note_miss(self, track: Track, shows_a_card: bool = False) -> None:
        """Nothing explains why it was not found. One reading may fail, so the second decides."""
        if shows_a_card and not (track.named or track.card.face_down):
            track.see(track.card.unnamed(), self._now)
        elif track.misses + 1 < MOST_MISSES:
            track.misses, track.due_at = track.misses + 1, self._now + READ_AGAIN[0]
        elif shows_a_card and track.named:
            track.forget_name(self._now)
            self._portray(track)
        else:
            self.tracks.remove(track)
            self.retracted.append(track)

    def _drop_left_behind(self) -> None:
        """What was presumed to be a card of a hand is none if it stays when the hand has gone."""
        named = [track for track in self.tracks if track.named]
        for track in [track for track in self.tracks if track.card.presumed and track.hidden_since is None]:
            if not area(track.footprint & self._beside(named)):
                self.tracks.remove(track)
                self.retracted.append(track)

    def _note_unexplained(self) -> None:
        """What looks like a card but was not read, and whatever changed a card that has stayed."""
        places = self._places_of(self.tracks)
        things = self._things.beside_only(places)
        unread = things.card_like(self._thumbnail.mask(self.parts_read))
        self.unexplained = union(unread, opened(self.unexplained & ~places))
        causes = things.arms | self._places_of(track for track in self.tracks if not track.id)
        for track, change in self._changes.items():
            stayed = track in self.tracks and overlap(track.corners, change.corners) > WHOLE
            if stayed and change.is_of_ink and not (track.card.unread or area(causes & track.footprint)):
                self.unexplained |= things.near(track.footprint)

    def _places_of(self, tracks: Iterable[Track]) -> Mask:
        return places_of(tracks, self._thumbnail)

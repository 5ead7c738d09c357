"""One frame's closer look at the places that have changed: what lies there now?"""

import math
from dataclasses import dataclass

from device.camera.base import Image
from device.geometry import Polygon, rectangle
from device.vision.track.backdrop import View
from device.vision.track.detections import Detection, overlap, pair_up
from device.vision.track.masks import Mask, Thumbnail, area, grown, parts, share
from device.vision.track.portrait import Change, Portrait
from device.vision.track.presence import LEAST_OPEN, Evidence, Presence, presence
from device.vision.track.scanner import WHOLE, Scanner
from device.vision.track.things import PAPERY, Things
from device.vision.track.tracks import READ_AGAIN, UNSEEN_WAIT, Track, piles

# Shares of a card's place.
NOT_BARE = 0.3  # for it to be worth reading
STANDS_OUT = 0.4  # for an outline with no index to be a new thing; the rest may happen to match the cloth
WHITE_TABLE = 0.6
UPON = 0.85  # from which an unread outline is the known card itself, not a card on it

UNMOVED = 0.1  # glyph heights
MOST_MISSES = 2
ANY_SIZE_AT = 2  # the reading of an unread card after which the deck's known size is set aside once


@dataclass(frozen=True)
class Agenda:
    changes: dict[Track, Change]  # known cards whose places look different
    due: list[Track]  # cards to read, changed or not
    places: list[Polygon]  # to read, changed or not
    settled: Mask  # what has changed and come to rest


class Examination:
    """Updates the tracks that it is given. Its other findings are its public attributes."""

    def __init__(
        self,
        image: Image,
        now: float,
        view: View,
        scanner: Scanner,
        thumbnail: Thumbnail,
        tracks: list[Track],
    ) -> None:
        self._image, self._now, self._view = image, now, view
        self._scanner, self._thumbnail = scanner, thumbnail
        self.tracks = list(tracks)
        self.retracted: list[Track] = []
        self.unexplained = thumbnail.mask()  # paper in the places of cards that have gone
        self.sees_table = True  # False if something may be filling the picture
        self._parts_read: list[Polygon] = []
        one_card = scanner.survey.to_table.inverse.polygon(rectangle(-0.5, -0.7, 0.5, 0.7))
        card_area = max(1, area(thumbnail.mask([one_card])))
        self._things = Things(view, self._places_of(tracks), card_area, thumbnail.border)

    def run(self, agenda: Agenda) -> None:
        if not (agenda.changes or agenda.due or agenda.places or area(agenda.settled)):
            self.sees_table = self._sees_table(agenda, [])
            return
        found = self._read(agenda)
        self.sees_table = self._sees_table(agenda, found)
        certain = [card for card in found if not card.unread]
        faces = [card for card in found if card.unread]
        unread = faces + self._overlooked(found, agenda)
        matches = self._matches(certain, self.tracks)
        turned_over = [track for track in agenda.changes if track.card.face_down and track not in matches]
        matches |= self._matches(faces, turned_over)
        # An index that is now too soft to read is still that card's, unless it was out of sight meanwhile.
        nameless = [
            track
            for track in self.tracks
            if not (track in matches or track.card.face_down)
            and (
                not track.named or (track.hidden_since is None and any(map(track.card.shares_index, unread)))
            )
        ]
        matches |= self._matches([card for card in unread if card not in matches.values()], nameless)
        strangers = [
            card
            for card in certain + unread
            if card not in matches.values()
            # Each index of one card may have been given an outline of its own, and even another name.
            and not any(
                card.shares_index(track.card) and (card.is_like(track.card) or track not in agenda.changes)
                for track in matches
            )
        ]
        for track, card in matches.items():
            if track in agenda.changes or track in agenda.due:
                self._see(track, card, track in agenda.changes)
            elif card.sure and not track.buried:
                track.note_reading(card, self._now)
        if lost := [track for track in self._expected(agenda) if track not in matches]:
            self._account_for(lost, agenda, certain, strangers)
        for card in strangers:
            if card.rank or self._is_new_thing(card, agenda.settled):
                self.tracks.append(
                    track := Track(card, Portrait(self._image, card.corners), self._thumbnail, self._now)
                )
                track.note_reading(card, self._now)
        self._drop_left_behind()

    def _sees_table(self, agenda: Agenda, found: list[Detection]) -> bool:
        untouched = any(track not in agenda.changes and track.hidden_since is None for track in self.tracks)
        return not self.tracks or untouched or any(card.rank for card in found) or self._view.is_table

    def _read(self, agenda: Agenda) -> list[Detection]:
        """Whatever is new, due or changed, with the cards that touch it."""
        news = self._things.news(agenda.settled, self._places_of(list(agenda.changes)))
        wanted = agenda.due + [
            track for track, change in agenda.changes.items() if self._is_worth_reading(track, change)
        ]
        unclear = grown(news | self._places_of([track for track in wanted if track.card.unread]), 2)
        wanted += [track for track in self.tracks if area(unclear & track.footprint)]
        places = [
            *agenda.places,
            *map(self._thumbnail.outline, parts(grown(news))),
            *(t.corners for t in wanted),
        ]
        odd = [track for track in agenda.due if not track.named and track.readings == ANY_SIZE_AT]
        found = []
        for box in self._scanner.boxes_round(places):
            self._parts_read.append(part := self._scanner.outline(box))
            found += self._scanner.read(self._image, box, any(overlap(track.corners, part) for track in odd))
        return found

    def _is_worth_reading(self, track: Track, change: Change) -> bool:
        """Not if its place is bare, nor if all that has happened is that an arm lies over it."""
        view, arms = self._view, self._things.arms
        if area(arms & track.footprint):
            return share(view.paper, track.footprint) > PAPERY and not change.is_explained_by(
                arms, self._thumbnail
            )
        return share(view.foreign | view.papery_table, track.footprint) > NOT_BARE

    def _overlooked(self, found: list[Detection], agenda: Agenda) -> list[Detection]:
        """Things that the reader says nothing about. One that has landed on a card is taken for a card."""
        if not self._parts_read or self._view.paper_colour is None:
            return []
        known = [track.corners for track in self.tracks if not track.card.unread]
        things = self._things.beside_only(self._thumbnail.mask([*known, *(card.corners for card in found)]))
        disturbed = grown(self._places_of([track for track in agenda.changes if track.named]), 2)
        found = []
        for part, is_small in things.unexplained(self._thumbnail.mask(self._parts_read)):
            on_a_card = is_small and area(part & disturbed) > 0
            outline = self._thumbnail.outline(part)
            found.append(Detection(None, None, 0.0, outline, guessed=not on_a_card, on_a_card=on_a_card))
        return found

    def _drop_left_behind(self) -> None:
        """What was taken for a card because it lay on one is no card if it stays when that has gone."""
        for track in [track for track in self.tracks if track.card.on_a_card and track.hidden_since is None]:
            if not area(grown(track.footprint, 2) & self._places_of([t for t in self.tracks if t.named])):
                self.tracks.remove(track)
                self.retracted.append(track)

    def _matches(self, found: list[Detection], tracks: list[Track]) -> dict[Track, Detection]:
        pairs = ((tracks[j], found[i]) for i, j in pair_up(found, [track.card for track in tracks]).items())
        return {track: card for track, card in pairs if not self._replaces(card, track, found)}

    def _replaces(self, card: Detection, track: Track, found: list[Detection]) -> bool:
        """Another face in a card's very place is another card, unless these pixels were misread before."""
        if not card.sure or not track.named or card.is_like(track.card):
            return False
        change = Portrait(self._image, track.corners).change_since(track.portrait)
        upon = [
            one.corners for one in found if not any(one.shares_index(known.card) for known in self.tracks)
        ]
        is_unchanged = change.is_explained_by(self._thumbnail.mask(upon), self._thumbnail)
        return bool(change) and not (
            is_unchanged and card.suit == track.card.suit and track.hidden_since is None
        )

    def _see(self, track: Track, card: Detection, has_changed: bool) -> None:
        track.note_reading(card, self._now)
        track.buried, track.hidden_since = False, None
        has_moved = not track.card.shares_index(card, within=UNMOVED)
        shows_less = len(card.indices) < len(track.card.indices) and not (has_changed or has_moved)
        if card.rank == track.votes.leader and not (card.guessed or shows_less):
            track.place(card)
        self._portray(track, anyway=has_moved)

    def _portray(self, track: Track, anyway: bool = False) -> None:
        """Not under an arm, since what the arm leaves behind must count as a change."""
        if anyway or not area(self._things.arms & track.footprint):
            track.portrait = Portrait(self._image, track.corners)

    def _expected(self, agenda: Agenda) -> list[Track]:
        """The cards that must be found or accounted for."""
        stirred = piles(self.tracks, [*agenda.changes, *agenda.due])
        shaken = [track for pile in stirred for track in pile if track.buried]
        read = [
            track
            for track in self.tracks
            if track.is_plainly_there
            and any(overlap(track.corners, part) > WHOLE for part in self._parts_read)
        ]
        return [track for track in self.tracks if track in (*agenda.changes, *agenda.due, *shaken, *read)]

    def _account_for(
        self, lost: list[Track], agenda: Agenda, certain: list[Detection], strangers: list[Detection]
    ) -> None:
        staying = [track for track in self.tracks if track not in lost]
        arrivals = [card for card in strangers if not card.unread]
        newly_covered = self._thumbnail.mask(card.corners for card in arrivals)
        covers = self._things.beside(newly_covered).covers
        under_others = newly_covered | self._places_of([track for track in staying if not track.buried])
        # The most open first, since one that stays may vouch for those that it touches.
        for track in sorted(lost, key=lambda track: share(under_others, track.footprint)):
            claims = [card for card in certain if card.shares_index(track.card)]
            may_show = (
                not claims and share(self._view.foreign | self._view.papery_table, track.footprint) > NOT_BARE
            )
            index_shows = may_show and self._scanner.index_shows(self._image, track.card, track.votes.leader)
            is_duplicate = any(card.is_like(track.card) and card not in arrivals for card in claims)
            if is_duplicate or not (track in agenda.changes or track.buried or index_shows):
                evidence = self._evidence(track, under_others, covers, anchored=False, index_shows=False)
                self._doubt(track, evidence.shows_a_card and not is_duplicate)
                continue
            upon = [
                c
                for c in strangers
                if c.unread and not c.guessed and overlap(c.corners, track.corners) < UPON
            ]
            newer = [*arrivals, *(other.card for other in staying if other.first_read > track.seen_at)]
            touched = any(overlap(track.corners, other.corners) for other in staying if not other.buried)
            anchored = (
                touched and not track.card.face_down and not any(card.is_like(track.card) for card in newer)
            )
            cards = under_others | self._thumbnail.mask(card.corners for card in upon)
            self._settle(track, presence(self._evidence(track, cards, covers, anchored, index_shows)))
            if track in self.tracks:
                staying.append(track)

    def _evidence(
        self, track: Track, cards: Mask, covers: Mask, anchored: bool, index_shows: bool
    ) -> Evidence:
        view, place = self._view, grown(track.footprint, -1)
        telling = place & ~grown(cards) & ~view.papery_table
        if share(view.papery_table, place) > WHITE_TABLE:  # on which a white sleeve may not show either
            covers = grown(covers, self._things.card_width)
        return Evidence(
            index_shows=index_shows,
            under_cards=share(cards, place),
            open=share(telling, place),
            bare=share(~view.foreign, telling) if self.sees_table else 0.0,
            paper=share(view.foreign if track.card.face_down else view.paper, telling),
            under_cover=area(covers & track.footprint) > 0 or not self.sees_table,
            anchored=anchored,
        )

    def _settle(self, track: Track, fate: Presence) -> None:
        track.read_at = math.inf if track.id else self._now + UNSEEN_WAIT
        if fate is Presence.UNREADABLE and track.named and track.id:
            track.forget_name(self._now)
            self._portray(track)
        elif fate in (Presence.GONE, Presence.UNREADABLE) or track.card.guessed:
            self.tracks.remove(track)
            if track.named:
                self.unexplained |= track.footprint & self._view.paper
        elif fate is Presence.HIDDEN:
            track.hide(self._now)
        elif not track.id:
            self._doubt(track)
        else:
            track.buried, track.hidden_since = fate is Presence.BURIED, None
            self._portray(track)

    def _doubt(self, track: Track, shows_a_card: bool = False) -> None:
        """Nothing has changed where it was read, yet it is not found there."""
        track.misses, track.read_at = track.misses + 1, self._now + READ_AGAIN[0]
        if track.misses < MOST_MISSES:
            return
        if shows_a_card and track.named:
            track.forget_name(self._now)
        else:
            self.tracks.remove(track)
            self.retracted.append(track)

    def _is_new_thing(self, card: Detection, settled: Mask) -> bool:
        """For a card that was not named: it must not be part of the table, of known cards, or of an arm."""
        place, view = self._thumbnail.mask([card.corners]), self._view
        if view.is_first:  # with no card to compare it with, it may as well be print on the felt
            return bool(card.indices) or any(track.card.rank for track in self.tracks)
        showing = place & ~grown(self._places_of(self.tracks))
        stands_out = card.guessed or share(view.foreign | view.papery_table | settled, showing) > STANDS_OUT
        is_held = card.unread and area(place & self._things.beside(place).arms)
        return share(showing, place) > LEAST_OPEN and stands_out and not is_held

    def _places_of(self, tracks: list[Track]) -> Mask:
        mask = self._thumbnail.mask()
        for track in tracks:
            mask |= track.footprint
        return mask

"""One frame's closer look at the places that have changed: what lies there now?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from device.geometry import Polygon, rectangle
from device.vision.track.backdrop import Comparison
from device.vision.track.detections import Detection, overlap, same_places
from device.vision.track.masks import Mask, area, grown, parts, share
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

MOST_MISSES = 2
ANY_SIZE_AT = 2  # the reading of an unread card after which the deck's known size is set aside once


@dataclass(frozen=True)
class Agenda:
    checked: list[Track]  # known cards that were compared with their portraits
    changes: dict[Track, Change]  # those whose places look different
    due: list[Track]  # cards to read, changed or not
    places: list[Polygon]  # to read, changed or not
    settled: Mask  # what has changed and come to rest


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
        self.unexplained = self._thumbnail.mask()  # paper in the places of cards that have gone
        self.sees_table = True  # False if something may be filling the picture
        self._parts_read: list[Polygon] = []
        one_card = scanner.survey.to_table.inverse.polygon(rectangle(-0.5, -0.7, 0.5, 0.7))
        self._things = Things(
            compared, self._places_of(tracks), max(1, area(self._thumbnail.mask([one_card])))
        )

    def run(self) -> None:
        found = self._read()
        self._check_contradicted(found)
        self.sees_table = self._sees_table(found)
        found += self._overlooked(found)
        matches = self._matches(found)
        strangers = [card for card in found if self._is_stranger(card, matches)]
        for track, card in matches.items():
            is_current = not track.buried and (track.touched_at is None or track in self._agenda.checked)
            if track in self._changes or track in self._agenda.due or (card.sure and is_current):
                self._portray(track, has_moved=track.see(card, self._now, track in self._changes))
        if lost := [track for track in self._expected() if track not in matches]:
            self._account_for(lost, found, strangers)
        for card in strangers:
            if card.rank or self._is_new_thing(card):
                track = Track(card, Portrait(self._image, card.corners), self._thumbnail, self._now)
                track.see(card, self._now)
                self.tracks.append(track)
        self._drop_left_behind()

    def _read(self) -> list[Detection]:
        """Whatever is new, due or changed, with the cards that touch it."""
        agenda = self._agenda
        news = self._things.news(agenda.settled, self._places_of(self._changes))
        wanted = agenda.due + [track for track in self._changes if self._is_worth_reading(track)]
        unclear = grown(news | self._places_of(track for track in wanted if track.card.unread), 2)
        wanted += [track for track in self.tracks if area(unclear & track.footprint)]
        places = [*agenda.places, *map(self._thumbnail.outline, parts(grown(news)))]
        odd = [track for track in agenda.due if not track.named and track.readings == ANY_SIZE_AT]
        found = []
        for box in self._scanner.boxes_round(places + [track.corners for track in wanted]):
            self._parts_read.append(part := self._scanner.outline(box))
            found += self._scanner.read(self._image, box, any(overlap(track.corners, part) for track in odd))
        return found

    def _is_worth_reading(self, track: Track) -> bool:
        """Not if its place is bare, nor if all that has happened is that an arm lies over it."""
        arms = self._things.arms
        if not area(arms & track.footprint):
            return self._may_be_there(track)
        paper_shows = share(self._compared.paper, track.footprint) > PAPERY
        return paper_shows and not self._changes[track].is_explained_by(arms, self._thumbnail)

    def _may_be_there(self, track: Track) -> bool:
        return share(self._compared.foreign | self._compared.papery_table, track.footprint) > NOT_BARE

    def _check_contradicted(self, found: list[Detection]) -> None:
        """A card with another face in its place is checked now, even if its pile has not come to rest."""
        for track in self.tracks:
            if track not in self._changes and any(map(track.is_contradicted_by, found)):
                change = Portrait(self._image, track.corners).change_since(track.portrait)
                self._changes |= {track: change} if change else {}

    def _sees_table(self, found: list[Detection]) -> bool:
        untouched = any(track not in self._changes and track.hidden_since is None for track in self.tracks)
        return not self.tracks or untouched or any(card.rank for card in found) or self._compared.is_table

    def _overlooked(self, found: list[Detection]) -> list[Detection]:
        """Things that the reader says nothing about. One that has landed on a card is taken for a card."""
        if not self._parts_read or self._compared.paper_colour is None:
            return []
        known = [track.corners for track in self.tracks if not track.card.unread]
        things = self._things.beside_only(self._thumbnail.mask([*known, *(card.corners for card in found)]))
        disturbed = grown(self._places_of(track for track in self._changes if track.named), 2)
        overlooked = []
        for part, is_small in things.unexplained(self._thumbnail.mask(self._parts_read)):
            on_a_card = is_small and area(part & disturbed) > 0
            outline = self._thumbnail.outline(part)
            overlooked.append(Detection(None, None, 0.0, outline, guessed=not on_a_card, on_a_card=on_a_card))
        return overlooked

    def _matches(self, found: list[Detection]) -> dict[Track, Detection]:
        known = [track.card for track in self.tracks]
        pairs = same_places(found, known, lambda i, j: self._may_be(self.tracks[j], found[i], found))
        return {self.tracks[j]: found[i] for i, j in pairs.items()}

    def _may_be(self, track: Track, card: Detection, found: list[Detection]) -> bool:
        """Whether what was found in a known card's place can be that card."""
        change, stayed_in_sight = self._changes.get(track), track.hidden_since is None
        if card.unread and track.card.face_down:  # it was turned over, if the reader says so
            return bool(change) and not (card.guessed or card.on_a_card)
        if card.unread and track.named:  # its index has become too soft to read
            return stayed_in_sight and card.shares_index(track.card)
        if not (change and track.is_contradicted_by(card)):
            return True
        # Its rank was misread before, if all that has changed there is that new cards lie on it.
        new = [one.corners for one in found if not any(one.shares_index(old.card) for old in self.tracks)]
        is_unchanged = change.is_explained_by(self._thumbnail.mask(new), self._thumbnail)
        return is_unchanged and stayed_in_sight and card.suit == track.card.suit

    def _is_stranger(self, card: Detection, matches: dict[Track, Detection]) -> bool:
        """Each index of one card may have been given an outline of its own, and even another name."""
        return card not in matches.values() and not any(
            card.shares_index(track.card) and (card.is_like(track.card) or track not in self._changes)
            for track in matches
        )

    def _portray(self, track: Track, has_moved: bool = False) -> None:
        """Not under an arm, since what the arm leaves behind must count as a change."""
        if has_moved or not area(self._things.arms & track.footprint):
            track.portrait = Portrait(self._image, track.corners)

    def _expected(self) -> list[Track]:
        """The cards that must be found or accounted for."""
        asked = [*self._changes, *self._agenda.due]
        asked += [track for pile in piles(self.tracks, asked) for track in pile if track.buried]
        return [
            track
            for track in self.tracks
            if track in asked
            or (track.is_plainly_there and any(overlap(track.corners, at) > WHOLE for at in self._parts_read))
        ]

    def _account_for(self, lost: list[Track], found: list[Detection], strangers: list[Detection]) -> None:
        staying = [track for track in self.tracks if track not in lost]
        arrivals = [card for card in strangers if not card.unread]
        unread = [card.corners for card in strangers if card.unread and not card.guessed]
        newly_covered = self._thumbnail.mask(card.corners for card in arrivals)
        covers = self._things.beside(newly_covered).covers
        under_others = newly_covered | self._places_of(track for track in staying if not track.buried)
        # The most open first, since one that stays may vouch for those that it touches.
        for track in sorted(lost, key=lambda track: share(under_others, track.footprint)):
            claims = [card for card in found if not card.unread and card.shares_index(track.card)]
            index_shows = not claims and self._may_be_there(track) and self._index_shows(track)
            if any(card.is_like(track.card) and card not in arrivals for card in claims):
                self._doubt(track)  # another track is the same card
            elif track in self._changes or track.buried or index_shows:
                upon = self._thumbnail.mask(one for one in unread if overlap(one, track.corners) < UPON)
                evidence = self._evidence(track, under_others | upon, covers)
                self._settle(track, presence(evidence, index_shows, _is_anchored(track, staying, arrivals)))
                staying += [track] if track in self.tracks else []
            else:
                self._doubt(track, self._evidence(track, under_others, covers).shows_a_card)

    def _index_shows(self, track: Track) -> bool:
        return self._scanner.index_shows(self._image, track.card, track.votes.leader)

    def _evidence(self, track: Track, cards: Mask, covers: Mask) -> Evidence:
        compared, place = self._compared, grown(track.footprint, -1)
        telling = place & ~grown(cards) & ~compared.papery_table
        if share(compared.papery_table, place) > WHITE_TABLE:  # on which a white sleeve may not show either
            covers = grown(covers, self._things.card_width)
        return Evidence(
            under_cards=share(cards, place),
            open=share(telling, place),
            bare=share(~compared.foreign, telling) if self.sees_table else 0.0,
            paper=share(compared.foreign if track.card.face_down else compared.paper, telling),
            under_cover=area(covers & track.footprint) > 0 or not self.sees_table,
        )

    def _settle(self, track: Track, fate: Presence) -> None:
        track.due_at = math.inf if track.id else self._now + UNSEEN_WAIT
        if fate is Presence.UNREADABLE and track.named and track.id:
            track.forget_name(self._now)
            self._portray(track)
        elif fate in (Presence.GONE, Presence.UNREADABLE) or track.card.guessed:
            self.tracks.remove(track)
            if track.named:
                self.unexplained |= track.footprint & self._compared.paper
        elif fate is Presence.HIDDEN:
            track.hide(self._now)
        elif not track.id:
            self._doubt(track)
        else:
            track.buried, track.hidden_since = fate is Presence.BURIED, None
            self._portray(track)

    def _doubt(self, track: Track, shows_a_card: bool = False) -> None:
        """Nothing has changed where it was read, yet it is not found there."""
        track.misses, track.due_at = track.misses + 1, self._now + READ_AGAIN[0]
        if track.misses < MOST_MISSES:
            return
        if shows_a_card and track.named:
            track.forget_name(self._now)
        else:
            self.tracks.remove(track)
            self.retracted.append(track)

    def _is_new_thing(self, card: Detection) -> bool:
        """For a card that was not named: it must not be part of the table, of known cards, or of an arm."""
        place, compared = self._thumbnail.mask([card.corners]), self._compared
        if compared.is_first:  # with no card to compare it with, it may as well be print on the felt
            return bool(card.indices) or any(track.card.rank for track in self.tracks)
        showing = place & ~grown(self._places_of(self.tracks))
        differs = compared.foreign | compared.papery_table | self._agenda.settled
        stands_out = card.guessed or share(differs, showing) > STANDS_OUT
        is_held = card.unread and area(place & self._things.beside(place).arms)
        return share(showing, place) > LEAST_OPEN and stands_out and not is_held

    def _drop_left_behind(self) -> None:
        """What was taken for a card because it lay on one is no card if it stays when that has gone."""
        for track in [track for track in self.tracks if track.card.on_a_card and track.hidden_since is None]:
            if not area(grown(track.footprint, 2) & self._places_of(t for t in self.tracks if t.named)):
                self.tracks.remove(track)
                self.retracted.append(track)

    def _places_of(self, tracks: Iterable[Track]) -> Mask:
        mask = self._thumbnail.mask()
        for track in tracks:
            mask |= track.footprint
        return mask


def _is_anchored(track: Track, staying: list[Track], arrivals: list[Detection]) -> bool:
    """A card that it touched is still there, and its own face has not turned up elsewhere."""
    newer = [*arrivals, *(other.card for other in staying if other.first_read > track.seen_at)]
    touched = any(overlap(track.corners, other.corners) for other in staying if not other.buried)
    return touched and not track.card.face_down and not any(card.is_like(track.card) for card in newer)

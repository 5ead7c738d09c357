"""One frame's closer look at the places that have changed: what lies there now?"""

import math
from collections.abc import Iterable

from device.geometry import Polygon, rectangle
from device.vision.track.agenda import Agenda
from device.vision.track.backdrop import Comparison
from device.vision.track.detections import Detection, overlap
from device.vision.track.layers import has_turned_up, is_anchored, is_crowded_out
from device.vision.track.masks import Mask, area, closed, grown, opened, share, union
from device.vision.track.pairing import Pairing, joins_two
from device.vision.track.portrait import Portrait
from device.vision.track.presence import LEAST_OPEN, MOSTLY_BARE, MOSTLY_PAPER, Presence, Signs, presence
from device.vision.track.scanner import WHOLE, Scanner
from device.vision.track.things import BESIDE, NOT_BARE, PAPERY, Things
from device.vision.track.tracks import READ_AGAIN, UNSEEN_WAIT, Track, piles, places_of

# Shares of a card's place.
STANDS_OUT = 0.4  # for an outline with no index to be a new thing; the rest may happen to match the cloth
ON_CARDS = 0.5  # from which a back is known by the print that it covers
MOSTLY_OPEN = 0.65  # a narrower strip of a back may match a cloth's checks by chance
SOME_RIM = 0.05  # beyond the other cards, for a lack of paper there to tell
WHITE_TABLE = 0.6
HELD = 0.04  # under an arm, from which an unread outline may be part of that arm
UPON = 0.85  # from which an unread outline is the known card itself, not a card on it

WIDEST_CHIP = 0.85  # card widths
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
        self._parts_read: list[Polygon] = []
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
        found += self._presumed(found)
        matches, strangers = Pairing(found, self.tracks, self._changes, self._compared).sort()
        for track, card in matches.items():
            self._update(track, card, strangers)
        if lost := [track for track in self._expected(matches) if track not in matches]:
            self._account_for(lost, found, strangers)
        for card in sorted(strangers, key=lambda card: card.unread):  # the others may explain an unread one
            is_a_card = not self._is_table_print(card) if card.rank else self._is_new_thing(card)
            if is_a_card:
                track = Track(card, Portrait(self._image, card.corners), self._thumbnail, self._now)
                track.see(card, self._now)
                self.tracks.append(track)
        self._drop_left_behind()
        if self._parts_read:
            self._note_unexplained()

    def _read(self, places: list[Polygon]) -> list[Detection]:
        found, odd = [], self._agenda.of_any_size(self._thumbnail)
        for box in self._scanner.boxes_round(places):
            self._parts_read.append(part := self._scanner.outline(box))
            found += self._scanner.read(self._image, box, area(odd & self._thumbnail.mask([part])) > 0)
        return [card for card in found if not joins_two(card, self.tracks, self._scanner.survey)]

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

    def _presumed(self, found: list[Detection]) -> list[Detection]:
        """Unread cards that the reader says nothing of: what has landed on a card, and paper beside one."""
        if not self._parts_read:
            return []
        due, named = self._agenda.due, [track for track in self.tracks if track.named]
        touched = self._places_of(one for one in named if one in self._changes and not one.is_in_plain_view)
        beside = self._beside(named)
        given_up = due.again & beside if due.last_try else self._thumbnail.mask()
        known = [track.corners for track in self.tracks if not track.card.unread]
        known += [card.corners for card in found if not card.face_down or self._is_new_thing(card)]
        things = self._things.beside_only(self._thumbnail.mask(known))
        parts = [
            part
            for part in filter(things.may_be_one_card, things.card_like(grown(touched, BESIDE) | given_up))
            if things.is_a_face(part) or (things.lies_on(part, touched) and not self._is_a_chip(part))
        ]
        parts += things.cut_cards(self._agenda.settled & beside)
        return [Detection(None, None, 0.0, self._thumbnail.outline(part), presumed=True) for part in parts]

    def _is_a_chip(self, part: Mask) -> bool:
        """A card's corner may be as small, but is nearly all paper."""
        a, b, c, _ = self._scanner.survey.to_table.polygon(self._thumbnail.outline(part))
        is_small = max(math.dist(a, b), math.dist(b, c)) < WIDEST_CHIP
        return is_small and share(self._compared.paper, part) < MOSTLY_PAPER

    def _beside(self, tracks: list[Track]) -> Mask:
        return grown(self._places_of(tracks), self._things.card_width // 2)

    def _update(self, track: Track, card: Detection, strangers: list[Detection]) -> None:
        """A doubtful reading would be outvoted by the old ones, even if another card lies there now."""
        change = self._changes.get(track)
        if change and track.named and not track.buried and card.rank != track.votes.leader:
            new = [*strangers, *(other.card for other in self.tracks if not other.id)]
            covers = self._things.arms | self._thumbnail.mask(one.corners for one in new)
            is_excused = card.unread or area(covers & track.footprint)
            if not (is_excused and change.is_explained_by(covers, self._thumbnail)):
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
            track.portrait = Portrait(self._image, track.corners)

    def _expected(self, matches: dict[Track, Detection]) -> list[Track]:
        """The cards that must be found or accounted for."""
        asked = [*self._changes, *self._agenda.cards]
        asked += [track for pile in piles(self.tracks, [*asked, *matches]) for track in pile if track.buried]
        asked += [t for t in self.tracks if not t.id and any(map(t.card.shares_index, matches.values()))]
        plain = [track for track in self.tracks if track.named and track.is_in_plain_view]
        asked += [t for t in plain if any(overlap(t.corners, part) > WHOLE for part in self._parts_read)]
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
            index_shows = not claims and self._things.may_be_at(track.footprint) and self._index_shows(track)
            itself = [one for one in strangers if one.unread and overlap(one.corners, track.corners) >= UPON]
            later = [one for one in strangers if one not in itself]
            later += [other.card for other in showing if other.came_after(track)]
            upon = self._thumbnail.mask(card.corners for card in later)
            signs = self._signs(track, others | upon, upon, covers)
            wholes = [card for card in claims if card.is_whole_of(track.card)]
            if any(card.is_like(track.card) and card not in strangers for card in wholes):
                self._note_miss(track)  # it is a part of another track's card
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

    def _index_shows(self, track: Track) -> bool:
        """Only for a card that was read surely: a scrap that once passed for an index would pass for ever."""
        return track.votes.sure and self._scanner.index_shows(self._image, track.card, track.votes.leader)

    def _signs(self, track: Track, cards: Mask, later_cards: Mask, covers: Mask) -> Signs:
        compared, place = self._compared, grown(track.footprint, -1)
        telling = place & ~grown(cards) & ~compared.papery_table
        if share(compared.papery_table, place) > WHITE_TABLE:  # on which a white sleeve may not show either
            covers = grown(covers, self._things.card_width)
        has_any_colour = track.card.may_be_back or (track.named and track not in self._changes)
        # A court card is half ink. Until paper is known, light print on the cloth would pass for one.
        paper = compared.paper if compared.paper_colour is None else closed(compared.paper)
        its_own = compared.foreign if has_any_colour else paper
        # A table that was only guessed may have any print.
        bare = ~compared.foreign | (compared.guessed & ~its_own & ~covers)
        return Signs(
            under_cards=share(later_cards, place),
            open=share(telling, place),
            bare=share(bare, telling) if self.sees_table else 0.0,
            paper=share(its_own, telling),
            under_cover=area(covers & track.footprint) > 0 or not self.sees_table,
        )

    def _accept_fate(self, track: Track, fate: Presence) -> None:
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

    def _is_table_print(self, card: Detection) -> bool:
        """The table is unchanged at its one index and wherever it would show, as for a number on the felt.

        The backdrop may hold a card that was missed, so little of that place may look like paper.
        """
        compared, place = self._compared, self._thumbnail.mask([card.corners])
        if compared.paper_colour is None or len(card.indices) != 1:
            return False
        (index,), others = card.indices, self._places_of(self.tracks)
        is_off_cards = all(track.card.depth_of(index) < 0 for track in self.tracks)
        paper_may_show = area(place & ((compared.foreign & ~others) | compared.papery_table))
        if is_off_cards and share(~others, place) > SOME_RIM and not paper_may_show:
            return True  # an index beside the other cards would have some paper round it
        showing = place & ~grown(others)
        if share(showing, place) < LEAST_OPEN:
            return False
        (x, y), half = index.centre, index.height / 3
        showing |= self._thumbnail.mask([rectangle(x - half, y - half, x + half, y + half)])
        return not area(compared.foreign & showing) and share(compared.papery_table, place) < NOT_BARE

    def _is_new_thing(self, card: Detection) -> bool:
        """For a card that was not named: it must not be part of the table, of known cards, or of an arm."""
        place, compared = self._thumbnail.mask([card.corners]), self._compared
        if compared.is_first:  # with no card to compare it with, it may as well be print on the felt
            return bool(card.indices) or any(track.card.rank for track in self.tracks)
        inked = (track for track in self.tracks if track in self._changes and self._changes[track].is_of_ink)
        if card.face_down and share(self._places_of(inked), place) > ON_CARDS:
            return True  # the print that it has covered vouches for it
        showing = place & ~grown(self._places_of(self.tracks))
        is_open_back = card.face_down and share(showing, place) > MOSTLY_OPEN
        if is_open_back and compared.shows_table_print(showing & grown(place, -1)):
            return False
        # Pale print may itself pass for a blank face, so a face is excused only well inside a white area.
        white = compared.papery_table if card.face_down else grown(compared.papery_table, -1)
        differs = compared.foreign | white
        stands_out = share(differs, showing) > (LEAST_OPEN if card.face_down else MOSTLY_BARE)
        came = self._agenda.settled & ~self._places_of(self._changes)  # and not a change that a card left
        stands_out &= share(differs | came, showing) > STANDS_OUT
        stands_out |= len(card.indices) > 1
        signs_of_a_face = len(card.indices) + (share(compared.paper, showing) > PAPERY)
        may_be_skin = card.unread and signs_of_a_face < 2
        is_held = may_be_skin and share(opened(self._things.beside(place).arms), place) > HELD
        return share(showing, place) > LEAST_OPEN and stands_out and not is_held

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
        unread = things.card_like(self._thumbnail.mask(self._parts_read))
        self.unexplained = union(unread, opened(self.unexplained & ~places))
        causes = things.arms | self._places_of(track for track in self.tracks if not track.id)
        for track, change in self._changes.items():
            stayed = track in self.tracks and overlap(track.corners, change.corners) > WHOLE
            if stayed and change.is_of_ink and not (track.card.unread or area(causes & track.footprint)):
                self.unexplained |= grown(track.footprint, things.card_width // 2)

    def _places_of(self, tracks: Iterable[Track]) -> Mask:
        return places_of(tracks, self._thumbnail)

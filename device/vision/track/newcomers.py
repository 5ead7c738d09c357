"""Whether something that is no known card is a new one, and not print, a chip or an arm."""

import math
from dataclasses import dataclass
from functools import cached_property

from device.geometry import Transform
from device.vision.reading import Index
from device.vision.track.agenda import Agenda
from device.vision.track.detections import Detection
from device.vision.track.layers import CLEAR_OF
from device.vision.track.masks import Mask, area, grown, opened, share
from device.vision.track.portrait import Change
from device.vision.track.presence import LEAST_OPEN, MOSTLY_BARE, MOSTLY_PAPER
from device.vision.track.things import BESIDE, NOT_BARE, PAPERY, Things
from device.vision.track.tracks import Track, places_of

# Shares of a card's place.
STANDS_OUT = 0.4  # for an outline with no index to be a new thing; the rest may happen to match the cloth
ON_CARDS = 0.5  # from which a card is known by the print that it covers
MOSTLY_OPEN = 0.65  # a narrower strip of a back may match a cloth's checks by chance
SOME_RIM = 0.05  # beyond the other cards, for a lack of paper there to tell
HELD = 0.04  # under an arm, from which an unread outline may be part of that arm

WIDEST_CHIP = 0.85  # card widths


@dataclass(frozen=True)
class Newcomers:
    """For one moment's tracks: once a card has been added, make another."""

    things: Things
    tracks: list[Track]
    changes: dict[Track, Change]
    agenda: Agenda

    def presumed(self, found: list[Detection], to_table: Transform) -> list[Detection]:
        """Unread cards that the reader says nothing of: what has landed on a card, and paper beside one."""
        thumbnail, due = self.things.compared.thumbnail, self.agenda.due
        named = [track for track in self.tracks if track.named]
        touched = places_of((t for t in named if t in self.changes and not t.is_in_plain_view), thumbnail)
        beside = self.things.near(places_of(named, thumbnail))
        given_up = due.again & beside if due.last_try else thumbnail.mask()
        known = [track.corners for track in self.tracks if not track.card.unread]
        known += [card.corners for card in found if not card.face_down or self._is_new_thing(card)]
        things = self.things.beside_only(thumbnail.mask(known))
        parts = [
            part
            for part in filter(things.may_be_one_card, things.card_like(grown(touched, BESIDE) | given_up))
            if things.is_a_face(part) or (things.lies_on(part, touched) and not self._is_chip(part, to_table))
        ]
        parts += things.cut_cards(self.agenda.settled & beside)
        return [Detection(None, None, 0.0, thumbnail.outline(part), presumed=True) for part in parts]

    def is_a_card(self, card: Detection, strangers: list[Detection]) -> bool:
        if not card.rank:
            return self._is_new_thing(card)
        if len(card.indices) != 1:
            return True
        return not (self._is_table_print(card) or self._is_number_on_a_hand(card, strangers))

    @cached_property
    def _known(self) -> Mask:
        return places_of(self.tracks, self.things.compared.thumbnail)

    def _is_chip(self, part: Mask, to_table: Transform) -> bool:
        """A card's corner may be as small, but is nearly all paper."""
        a, b, c, _ = to_table.polygon(self.things.compared.thumbnail.outline(part))
        is_small = max(math.dist(a, b), math.dist(b, c)) < WIDEST_CHIP
        return is_small and share(self.things.compared.paper, part) < MOSTLY_PAPER

    def _is_table_print(self, card: Detection) -> bool:
        """The table is unchanged at its one index and wherever it would show, as for a number on the felt.

        The backdrop may hold a card that was missed, so little of that place may look like paper.
        """
        compared, (index,) = self.things.compared, card.indices
        if compared.paper_colour is None:
            return False
        place = compared.thumbnail.mask([card.corners])
        is_off_cards = all(track.card.depth_of(index) < 0 for track in self.tracks)
        paper_may_show = area(place & ((compared.foreign & ~self._known) | compared.papery_table))
        if is_off_cards and share(~self._known, place) > SOME_RIM and not paper_may_show:
            return True  # an index beside the other cards would have some paper round it
        showing = place & ~grown(self._known)
        if share(showing, place) < LEAST_OPEN:
            return False
        showing |= self._place_of(index)
        return not area(compared.foreign & showing) and share(compared.papery_table, place) < NOT_BARE

    def _is_number_on_a_hand(self, card: Detection, strangers: list[Detection]) -> bool:
        """As a chip's is: it has no suit, and no more of a card shows or has changed the cards round it."""
        compared, thumbnail, (index,) = self.things.compared, self.things.compared.thumbnail, card.indices
        if card.suit or all(track.card.depth_of(index) < CLEAR_OF for track in self.tracks):
            return False
        others, place = [other for other in strangers if other is not card], thumbnail.mask([card.corners])
        causes = self.things.near(self._place_of(index)) | thumbnail.mask(other.corners for other in others)
        changes = [change for track, change in self.changes.items() if area(track.footprint & place)]
        return (
            all(change.is_explained_by(causes, thumbnail) for change in changes)
            and all(other.depth_of(card.far_end(index)) < 0 for other in others)
            and share(compared.paper & ~grown(self._known), place) < LEAST_OPEN
        )

    def _is_new_thing(self, card: Detection) -> bool:
        """For a card that was not named: it must not be part of the table, of known cards, or of an arm."""
        compared, thumbnail = self.things.compared, self.things.compared.thumbnail
        place = thumbnail.mask([card.corners])
        if compared.is_first:  # with no card to compare it with, it may as well be print on the felt
            return bool(card.indices) or any(track.card.rank for track in self.tracks)
        if self.agenda.view_is_lost:
            return bool(card.indices)
        inked = (track for track in self.tracks if track in self.changes and self.changes[track].is_of_ink)
        has_new_indices = len(card.indices) > 1 and not any(card.shares_index(t.card) for t in self.tracks)
        if (card.face_down or has_new_indices) and share(places_of(inked, thumbnail), place) > ON_CARDS:
            return True  # the print that it has covered vouches for it
        showing = place & ~grown(self._known)
        is_open_back = card.face_down and share(showing, place) > MOSTLY_OPEN
        if is_open_back and compared.shows_table_print(showing & grown(place, -1)):
            return False
        if not card.indices and compared.is_surely_bare(showing):  # pale checks in glare have a card's shape
            return False
        differs = compared.foreign | compared.papery_table
        if not card.face_down:  # pale print may itself pass for a blank face, above all in a shadow
            differs = (compared.foreign & ~compared.shadows.mask) | grown(compared.papery_table, -1)
        stands_out = share(differs, showing) > (LEAST_OPEN if card.face_down else MOSTLY_BARE)
        came = self.agenda.settled & ~places_of(self.changes, thumbnail)  # and not a change that a card left
        stands_out &= share(differs | came, showing) > STANDS_OUT
        stands_out |= len(card.indices) > 1
        signs_of_a_face = len(card.indices) + (share(compared.paper, showing) > PAPERY)
        may_be_skin = card.unread and signs_of_a_face < 2
        is_held = may_be_skin and share(opened(self.things.beside(place).arms), place) > HELD
        return share(showing, place) > LEAST_OPEN and stands_out and not is_held

    def _place_of(self, index: Index) -> Mask:
        return self.things.compared.thumbnail.square(index.centre, index.height / 3)

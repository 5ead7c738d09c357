"""Which known card, if any, each of the tracker's new cards is: one assignment, with one cost.

The tracker's ids last only while a card stays in its place. A card that was slid, picked up, found after a
restart or added by a person is known again here, so it keeps its hand and its correction, and counts once.
"""

import math
from typing import NamedTuple

from device.cards import are_alike
from device.geometry import Polygon, centre
from device.vision.scene import TrackedCard
from service.blackjack.rules import Rules
from service.table.follow.seats import Seats
from service.table.lifecycle import Phase, may_go_on_unseen, phase_of
from service.table.model import SAME_SPOT, TOUCHING, WITHIN_REACH, Card, Hand, Round, nearest

# For each way in which two faces agree: its cost, and the distance at which the cost reaches the limit, 1.
_SAME_FACE = (0.0, 40.0)
_BOTH_UNREAD = (0.3, 4.0)
_ALIKE = (0.5, 4.0)  # as far as a split moves a card
_ONE_UNREAD = (0.7, 0.5)
_BURIED = 0.05  # added, since of two like cards the upper is the likelier to show

CATCH_UP = 10.0  # seconds in which the camera may still find a card that was added by hand
_NUDGED_WITHIN = 0.5  # seconds
_STIRRED_FOR = 1.5  # seconds after one card of a hand has moved, in which the others may show
_START_REACH = 1.6  # card widths from where a hand began to where the next round's first card may land

Matches = dict[TrackedCard, Card]


class Matcher(NamedTuple):
    round: Round
    rules: Rules
    seats: Seats
    now: float

    def match(self, arrivals: list[TrackedCard]) -> Matches:
        """Cheapest first. A hidden card may have been moved too, but a missing one comes before it."""
        unseen = [card for card in self.round.known_cards() if card.buried or not card.watched]
        options = [
            (card.in_place, cost, tracked, card)
            for tracked in arrivals
            for card in unseen
            if (cost := self._cost(card, tracked, arrivals)) < 1 and self._can_be(card, tracked, arrivals)
        ]
        matches: Matches = {}
        for _, _, tracked, card in sorted(options, key=lambda option: option[:2]):
            if tracked not in matches and card not in matches.values():
                matches[tracked] = card
        return matches

    @property
    def _phase(self) -> Phase:
        return phase_of(self.round, self.rules)

    def _cost(self, card: Card, tracked: TrackedCard, arrivals: list[TrackedCard]) -> float:
        if not (agreement := self._agreement(card, tracked)):
            return math.inf
        least, reach = agreement
        places = [card.corners] if card.corners else []
        if agreement is _BOTH_UNREAD:
            places += self._places_of_its_hand(card, arrivals)
        distance = min((math.dist(centre(one), centre(tracked.corners)) for one in places), default=0.0)
        return least + (1 - least) * distance / reach + _BURIED * card.buried

    def _places_of_its_hand(self, card: Card, arrivals: list[TrackedCard]) -> list[Polygon]:
        """With no face to be known by, a card that has left is known by the cards that it went with."""
        if card.present or card not in self.round.cards():
            return []
        holder = self.round.holder_of(card)
        faces = [own.read for own in holder.cards if own.rank and not own.present and own.read[0]]
        moved = [one.corners for one in arrivals if (one.rank, one.suit) in faces]
        return moved + [own.corners for own in holder.located]

    def _agreement(self, card: Card, tracked: TrackedCard) -> tuple[float, float] | None:
        face = (tracked.rank, tracked.suit)
        if tracked.rank and (face == card.read or card.told in (face, (tracked.rank, None))):
            return _SAME_FACE
        if not card.corners:
            return None
        if tracked.rank and not card.illegible:
            if not are_alike(face, card.read):
                return None
            return _SAME_FACE if self._is_on_a_heap(tracked.corners) else _ALIKE
        if tracked.rank or card.buried:
            return _ONE_UNREAD
        return _BOTH_UNREAD if card.illegible else None

    def _can_be(self, card: Card, tracked: TrackedCard, arrivals: list[TrackedCard]) -> bool:
        """Whether the game lets that card be there, rather than another with its face."""
        round_, outline, agreement = self.round, tracked.corners, self._agreement(card, tracked)
        if card in round_.taken_back:
            return True
        if card.removed:  # on a mere likeness it would swallow a hit
            return agreement in (_SAME_FACE, _BOTH_UNREAD) and not card.watched
        if agreement is _ALIKE and self._was_swept(card, arrivals):
            return False  # the next deal may well put that rank there
        if card in round_.spent:
            return bool(card.corners) and self._is_discarded_at(card, outline, arrivals)
        if not card.corners:
            return self._catches_up_with(card, outline)
        if card.lies_buried:
            return self._comes_out_at(card, outline, is_its_face=agreement is _SAME_FACE)
        return self._phase >= Phase.SETTLED or not self._is_dealt_again(card, outline, arrivals)

    def _catches_up_with(self, added: Card, outline: Polygon) -> bool:
        """The camera may still find a card that a person added, in or beside its hand."""
        holder, joins = self.round.holder_of(added), self._joins(outline)
        in_time = bool(added.suit) or self.now - added.arrived < CATCH_UP
        has_no_place = not holder.located and holder is not self.round.dealer
        beside = joins is None and (has_no_place or holder.gap_to(outline) < WITHIN_REACH)
        return in_time and (joins is holder or beside)

    def _comes_out_at(self, buried: Card, outline: Polygon, is_its_face: bool) -> bool:
        """A buried card shows again when its hand is gathered, laid out anew or split."""
        holder, joins = self.round.holder_of(buried), self._joins(outline)
        is_stirred = not holder.is_whole or any(
            self.now - own.found_again_at < _STIRRED_FOR for own in holder.cards
        )
        if self._phase >= Phase.SETTLED:
            return is_stirred
        if joins is holder:
            return is_stirred and (is_its_face or buried.track is None)
        return joins is None and buried in holder.opening_pair

    def _is_dealt_again(self, card: Card, outline: Polygon, arrivals: list[TrackedCard]) -> bool:
        """Its face comes to someone else, while it is only covered or after its whole hand has left."""
        round_, holder, joins = self.round, self.round.holder_of(card), self._joins(outline)
        if _stayed(card, outline) or joins is holder:
            return False
        if holder.located or len(holder.cards) == 1:
            return joins is not None and card.present
        others = [one for one in round_.holders if one is not holder and any(own.rank for own in one.cards)]
        reach = min(WITHIN_REACH, holder.gap_to_place(outline))
        is_upcard = joins is round_.dealer and not joins.cards
        is_theirs = is_upcard or any(other.gap_to_place(outline) < reach for other in others)
        return is_theirs and _count_like(holder.cards, arrivals) < 2

    def _is_on_a_heap(self, outline: Polygon) -> bool:
        """On discards, or on a dealer who has finished. There a like face is an old one, misread."""
        on_dealer = self._phase >= Phase.SETTLED and self.round.dealer.gap_to(outline) < 0
        return on_dealer or bool(self.round.discards_under(outline))

    def _was_swept(self, card: Card, arrivals: list[TrackedCard]) -> bool:
        """The players have finished, and no card of its hand lies there or has come back.

        Before they have, it takes a round of which no card is in view or has come back.
        """
        if card in self.round.spent:
            return True
        if may_go_on_unseen(self.round, self.rules):
            return not _count_like(list(self.round.cards()), arrivals)
        holder = self.round.holder_of(card)
        is_there = holder.lying or _count_like(holder.cards, arrivals)
        return self._phase > Phase.PLAYING and not is_there

    def _joins(self, outline: Polygon) -> Hand | None:
        gap, touched = nearest(self.round.holders, outline)
        if gap < TOUCHING:
            return touched
        return self.round.dealer if self.seats.is_dealers(self.round, outline) else None

    def _is_discarded_at(self, card: Card, outline: Polygon, arrivals: list[TrackedCard]) -> bool:
        """A swept face is the same card if it was only nudged, or lies where nobody is dealt one."""
        just_left = card.left_at is None or self.now - card.left_at < _NUDGED_WITHIN
        if just_left and card.distance_to(centre(outline)) < WITHIN_REACH:
            return True
        if _stayed(card, outline) or nearest(self.round.holders, outline)[0] < TOUCHING:
            return False
        # One face may well be dealt again; several at once are the same cards, put down.
        with_others = _count_like(self.round.spent, arrivals) == len(arrivals) > 1
        starts = (*self.round.last_starts, *self.seats.centres.values())
        return with_others or all(math.dist(start, centre(outline)) >= _START_REACH for start in starts)


def _stayed(card: Card, outline: Polygon) -> bool:
    return card.distance_to(centre(outline)) < SAME_SPOT


def _count_like(cards: list[Card], arrivals: list[TrackedCard]) -> int:
    """How many of the arrivals have the very face of one of these cards."""
    faces = [card.read for card in cards]
    return sum((one.rank, one.suit) in faces for one in arrivals)

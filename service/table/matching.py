"""Which known card, if any, each of the tracker's new cards is: one assignment, with one cost.

The tracker's ids last only while a card stays in its place. A card that was slid, picked up, found after a
restart or added by a person is known again here, so it keeps its hand and its correction, and counts once.
"""

import math
from dataclasses import dataclass

from device.geometry import Polygon, centre
from device.vision.scene import TrackedCard
from service.blackjack.rules import Rules
from service.table.model import SAME_SPOT, TOUCHING, WITHIN_REACH, Card, Round, nearest
from service.table.seats import Seats

# For each way in which two faces agree: its cost, and the distance at which the cost reaches the limit, 1.
_SAME_FACE = (0.0, 40.0)
_BOTH_UNREAD = (0.3, 4.0)
_SAME_RANK = (0.5, 1.0)
_ONE_UNREAD = (0.7, 0.5)
_PER_SECOND_AWAY = 0.002
_LONGEST_AWAY = 60.0

CATCH_UP = 10.0  # seconds in which the camera may still find a card that was added by hand
_AT_ONCE = 0.5  # seconds
_START_REACH = 1.6  # card widths from where a hand began to where the next round's first card may land

Matches = dict[TrackedCard, Card]


@dataclass(frozen=True)
class Matcher:
    round: Round
    rules: Rules
    seats: Seats
    now: float

    def match(self, arrivals: list[TrackedCard]) -> Matches:
        """Cheapest first. A hidden card may have been moved too, but a missing one comes before it."""
        unseen = [card for card in self.round.known_cards() if not card.in_view]
        # One swept face may well be dealt again; several at once are the same cards, put down.
        swept_faces = [card.read for card in self.round.spent]
        put_down = len(arrivals) > 1 and all((one.rank, one.suit) in swept_faces for one in arrivals)
        options = [
            (card.present and card.track is not None, cost, tracked, card)
            for tracked in arrivals
            for card in unseen
            if (cost := self._cost(card, tracked)) < 1 and self._can_lie_at(card, tracked.corners, put_down)
        ]
        matches: Matches = {}
        for _, _, tracked, card in sorted(options, key=lambda option: option[:2]):
            if tracked not in matches and card not in matches.values():
                matches[tracked] = card
        return matches

    def _cost(self, card: Card, tracked: TrackedCard) -> float:
        if not (agreement := _agreement(card, tracked)):
            return math.inf
        (least, reach), away = agreement, 0.0 if card.left_at is None else self.now - card.left_at
        distance = card.distance_to(centre(tracked.corners)) if card.corners else 0.0
        return least + (1 - least) * distance / reach + _PER_SECOND_AWAY * min(away, _LONGEST_AWAY)

    def _can_lie_at(self, card: Card, outline: Polygon, put_down: bool) -> bool:
        """Whether the game lets that card be there, rather than another with its face."""
        round_ = self.round
        if card in round_.taken_back:
            return True
        stayed = bool(card.corners) and card.distance_to(centre(outline)) < SAME_SPOT
        if card in round_.spent:
            starts = (*round_.last_starts, *self.seats.centres.values())
            at_a_start = any(math.dist(start, centre(outline)) < _START_REACH for start in starts)
            dealt = nearest(round_.holders, outline)[0] < TOUCHING or (at_a_start and not put_down) or stayed
            just_left = card.left_at is None or self.now - card.left_at < _AT_ONCE
            return (
                card.removed or (just_left and card.distance_to(centre(outline)) < WITHIN_REACH) or not dealt
            )
        holder = round_.holder_of(card)
        gap, touched = nearest(round_.holders, outline)
        joins = (
            touched if gap < TOUCHING else round_.dealer if self.seats.is_dealers(round_, outline) else None
        )
        if not card.corners:
            in_time = bool(card.suit) or self.now - card.arrived < CATCH_UP
            beside = holder.gap_to(outline) < WITHIN_REACH or (
                not holder.located and holder is not round_.dealer
            )
            return in_time and (joins is holder or (joins is None and beside))
        if stayed or joins in (None, holder) or round_.dealer_has_finished(self.rules):
            return True
        # It would be changing hands. But if its hand left whole, the shoe has dealt its face again.
        is_cleared = not holder.located and len(holder.cards) > 1 and bool(round_.dealer.located)
        return not card.present and not is_cleared


def _agreement(card: Card, tracked: TrackedCard) -> tuple[float, float] | None:
    face = (tracked.rank, tracked.suit)
    if tracked.rank and (face == card.read or card.told in (face, (tracked.rank, None))):
        return _SAME_FACE
    if tracked.rank:
        return (
            _SAME_RANK
            if tracked.rank == card.read[0]
            else _ONE_UNREAD
            if card.corners and not card.read[0]
            else None
        )
    if not card.corners:
        return None
    return _BOTH_UNREAD if not card.read[0] else _ONE_UNREAD if card.buried else None

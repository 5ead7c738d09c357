"""Knowing a card of this round when the tracker brings it as a new one, so that it counts once."""

from dataclasses import dataclass

from device.geometry import centre
from device.vision.scene import TrackedCard
from service.blackjack.hands import is_pair
from service.blackjack.rules import Rules
from service.table import neighbours
from service.table.layout import SAME_SPOT, TOUCHING, Card, Round
from service.table.seats import Seats

_CATCH_UP = 10.0  # seconds in which the camera may still find a card that was added by hand

Returns = dict[TrackedCard, Card]


@dataclass(frozen=True)
class Recogniser:
    round: Round
    rules: Rules
    seats: Seats

    def match(self, arrivals: list[TrackedCard]) -> Returns:
        """The arrivals that are cards of this round, put down or uncovered again."""
        away = [card for card in self.round.cards() if card.corners and not (card.present and card.track)]
        pairs = [
            (card.track != tracked.id, card.distance_to(centre(tracked.corners)), tracked, card)
            for tracked in arrivals
            for card in away
            if self._may_be(card, tracked)
        ]
        returns: Returns = {}
        for _, _, tracked, card in sorted(pairs, key=lambda pair: pair[:2]):
            if tracked not in returns and card not in returns.values():
                returns[tracked] = card
        return returns

    def _may_be(self, card: Card, tracked: TrackedCard) -> bool:
        same_place = card.distance_to(centre(tracked.corners)) < SAME_SPOT
        if card.track != tracked.id:
            if None in (card.read[0], tracked.rank):
                return same_place and card.track is None
            suit_unsure = same_place and None in (card.read[1], tracked.suit, card.track)
            if card.read[0] != tracked.rank or not (suit_unsure or card.read[1] == tracked.suit):
                return False
        if same_place or card.present:
            return same_place
        holder = self.round.holder_of(card)
        if holder is self.round.dealer or holder.located or self.round.dealer_has_finished(self.rules):
            return True
        # A bust or surrendered hand is cleared at once, and a shoe may deal one of its faces again.
        joins_play = self.seats.is_dealers(tracked.corners) or any(
            own.gap_to(tracked.corners) < TOUCHING for hand in self.round.hands for own in hand.located
        )
        playing_on = bool(self.round.dealer.located) and len(holder.cards) > 1
        return not (playing_on and joins_play)


def release_late_readings(round_: Round, face_up: dict[int, TrackedCard]) -> None:
    """An unread card that turns out to have a missing card's face arrives afresh, to be matched with it."""
    missing = {card.read for card in round_.cards() if not card.present and card.read[0]}
    for card in list(round_.cards()):
        tracked = face_up.get(card.track or 0)
        if tracked and not (card.read[0] or card.told) and (tracked.rank, tracked.suit) in missing:
            round_.take_out(card)


def merge_with_early_twin(round_: Round, card: Card) -> None:
    """Half of a pair may be seen in its new place while an arm still covers the old one."""
    if is_pair(round_.holder_of(card).ranks or []):
        for twin in [hand.cards[0] for hand in neighbours.lone_hands(round_)]:
            if twin.read == card.read and twin.turn == round_.last_turn:
                round_.take_out(twin)
                card.track, card.gone_since = twin.track, None
                return


def forget_taken_back(round_: Round, arrival: Card) -> None:
    earlier = next((card for card in round_.taken_back if card.read == arrival.read), None)
    if earlier:
        round_.taken_back.remove(earlier)


def merge_with_added(round_: Round) -> None:
    """The camera may find a card after a person has added it."""
    for holder in round_.holders:
        for added in [card for card in holder.cards if not card.corners]:
            found = next((card for card in holder.located if _may_be_added(card, added)), None)
            if found and (added.suit or found.arrived - added.arrived < _CATCH_UP):
                holder.cards.remove(found)
                added.read, added.track = found.read, found.track
                added.corners, added.placed_at = found.corners, found.placed_at
            elif found:
                found.doubted = True


def _may_be_added(card: Card, added: Card) -> bool:
    same_face = card.rank == added.rank and added.suit in (None, card.suit)
    return same_face and card.turn > added.turn and not card.told

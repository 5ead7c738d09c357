"""Cards laid side by side are one hand, but first cards of neighbouring seats look just the same."""

import math

from service.blackjack.hands import is_pair
from service.table.follow.contested import may_be_anothers
from service.table.follow.seats import Seats
from service.table.model import CLOSE, NEAR, ON_TOP, TOUCHING, WITHIN_REACH, Card, Hand, Round, nearest

_ROOM_FOR_A_CARD = 1.0  # card widths
_SECOND_CARD_WITHIN = 2.0  # seconds, for a player who is dealt in after the others
_PATIENCE = 4.0  # seconds after which a lone card is no longer waiting for its second


def lone_hands(round_: Round) -> list[Hand]:
    return [
        hand
        for hand in round_.hands
        if len(hand.cards) == 1 and hand.located and not hand.cards[0].pinned and not round_.is_split(hand)
    ]


def join_lone_cards(round_: Round, seats: Seats, now: float) -> None:
    for lone in sorted(lone_hands(round_), key=lambda hand: -hand.id):
        if len(lone.cards) > 1:
            continue
        card = lone.cards[0]
        others = [hand for hand in round_.hands if hand is not lone and hand.located]
        gap, other = nearest(others, card.corners)
        if other is None or seats.are_apart(card, other.located[0]):
            continue
        between_hands = may_be_anothers(round_, seats, card, other) or any(
            len(hand.cards) > 1 and hand.gap_to(card.corners) < gap + CLOSE
            for hand in others
            if hand is not other
        )
        if not between_hands and gap < _reach(round_, card, other, now):
            round_.take_out(card)
            round_.give(other, card)
            if len(other.cards) == 2:
                round_.unseat(other)  # the lone card's number is free again


def may_own_a_stray(round_: Round, seats: Seats, hand: Hand, now: float) -> bool:
    """A lone card beside it; or one that came after the deal and got no second, if this hand is nearest."""
    dealt = [other for other in round_.hands if len(other.cards) > 1]
    for card in (lone.cards[0] for lone in lone_hands(round_)):
        thrown_wide = (
            bool(card.rank)
            and now - card.arrived > _SECOND_CARD_WITHIN
            and nearest(dealt, card.corners)[1] is hand
            and card.order > hand.cards[1].order
        )
        is_near = thrown_wide or hand.gap_to(card.corners) < WITHIN_REACH
        came_in_play = len(round_.dealer.before(card)) < 2
        if is_near and came_in_play and not seats.are_apart(card, hand.located[0]):
            return True
    return False


def part_two_hands(round_: Round, hand: Hand, newest: Card) -> None:
    """Two cards side by side were two hands after all if cards then pile up on the earlier one."""
    if hand is round_.dealer or len(hand.located) != len(hand.cards) or len(hand.cards) not in (3, 4):
        return
    first, second, *drawn = hand.cards
    apart = first.gap_to(second.corners)
    if apart > ON_TOP and _came_in_one_pass(round_, hand.cards):
        on_first = [card for card in drawn if card.gap_to(first.corners) < card.gap_to(second.corners)]
    elif apart < CLOSE:
        return
    else:
        on_first = [c for c in drawn if c.gap_to(first.corners) < ON_TOP < c.gap_to(second.corners)]
    if len(on_first) != 1 or newest.order <= second.order or second.pinned:
        return
    upcard = round_.upcard
    one_seat = round_.is_split(hand) or (upcard is not None and first.order < upcard.order < second.order)
    if one_seat and not (first.rank and second.rank and is_pair([first.rank, second.rank])):
        return
    parted = [card for card in drawn if card not in on_first]
    hand.cards = [first, second]
    other = round_.split(hand, second) if one_seat else round_.new_hand(hand.cards.pop())
    hand.cards += on_first
    other.cards += parted


def _came_in_one_pass(round_: Round, cards: list[Card]) -> bool:
    """Whether the other hands show that the first two of three cards were dealt to two players.

    After the second, someone got a first card and no more, or an earlier player a second.
    """
    if len(cards) != 3 or round_.splits or round_.hole_card_is_down or not cards[0].order < cards[1].order:
        return False
    first, second = cards[0].order, cards[1].order
    dealt = ([card.order for card in hand.cards[:2] if card.rank] for hand in round_.hands if hand.located)
    return any(second < orders[-1] and (len(orders) == 1 or orders[0] < first) for orders in dealt if orders)


def _reach(round_: Round, card: Card, other: Hand, now: float) -> float:
    """How far from `other` a lone card may lie and still be part of it."""
    upcard = round_.upcard
    waited = now - max(own.arrived for own in round_.cards()) > _PATIENCE
    if len(other.cards) > 1 and card.order < other.last_order and not (waited or round_.hole_card_is_down):
        return -CLOSE  # it may be a neighbour's first card, which that hand's second only grazes
    if upcard is None:
        return NEAR if waited else CLOSE
    if len(other.cards) > 1 or round_.is_split(other):
        if card.order < other.last_order:
            return CLOSE
        spacing = min(other.gap_to(own.corners, without=own) for own in other.located)
        went_round = len(other.cards) > 1 and other.cards[0].order < upcard.order < other.cards[1].order
        if (waited or went_round) and card.order > other.last_order:
            return WITHIN_REACH
        return min(WITHIN_REACH, spacing + NEAR) if TOUCHING < spacing < math.inf else CLOSE
    earlier, later = sorted((card.order, other.last_order))
    if earlier <= upcard.order < later:  # it came on the second pass
        return WITHIN_REACH
    if earlier == later:
        return WITHIN_REACH if waited else NEAR
    return _ROOM_FOR_A_CARD if waited else CLOSE

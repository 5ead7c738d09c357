"""Which hand a card belongs to, from where and when it was laid. Gaps are in card widths."""

import math

from device.geometry import centre
from service.blackjack.hands import VALUES, is_pair
from service.table.layout import NEAR, ON_TOP, TOUCHING, WITHIN_REACH, Card, Hand, Round, nearest
from service.table.neighbours import part_two_hands
from service.table.seats import Seats

_SPLIT_SPREAD = 0.3  # how much further apart a pair must get


def place(round_: Round, seats: Seats, cards: list[Card]) -> None:
    """Give each card to the hand that it touches, else to the dealer or a new hand."""
    gaps = {card: nearest(round_.holders, card)[0] for card in sorted(cards, key=lambda card: card.corners)}
    while gaps:
        # Outwards from what is placed, so that a stepped hand seen all at once stays one hand.
        card = min(gaps, key=lambda card: min(gaps[card], TOUCHING))
        del gaps[card]
        card.placed_at = centre(card.corners)
        gap, holder = nearest(round_.holders, card)
        if holder and gap < TOUCHING:
            round_.give(holder, card)
            part_two_hands(round_, holder, card)
        else:
            _place_apart(round_, seats, card)
        gaps = {other: min(gap, other.gap_to(card.corners)) for other, gap in gaps.items()}


def follow_moves(round_: Round, seats: Seats, moved: list[Card], most_hands: int) -> None:
    """A pair that moves apart is split; a card that leaves its hand is placed again."""
    for hand in [hand for hand in round_.hands if any(card in moved for card in hand.cards)]:
        if len(round_.family_of(hand)) < most_hands and _has_moved_apart(round_, seats, hand):
            round_.split(hand, hand.cards[1])
    leaving = [card for card in moved if not card.pinned and _has_left(round_, seats, card)]
    for card in moved:
        card.placed_at = centre(card.corners)
        holder = round_.holder_of(card)
        if all(own in moved for own in holder.cards) and not (holder.seat_chosen or round_.is_split(holder)):
            holder.seat = 0
    for card in leaving:
        round_.take_out(card)
    place(round_, seats, leaving)


def follow_zones(round_: Round, seats: Seats) -> None:
    """The zones were redrawn under the cards."""
    crossed = [
        card
        for holder in round_.holders
        if any(seats.is_dealers(card.corners) != (holder is round_.dealer) for card in holder.located)
        for card in holder.located
        if not card.pinned
    ]
    for card in crossed:
        round_.take_out(card)
    place(round_, seats, crossed)
    for hand in round_.hands:
        if hand.present and not hand.seat_chosen:
            hand.seat = 0


def _place_apart(round_: Round, seats: Seats, card: Card) -> None:
    if seats.is_dealers(card.corners):
        round_.give(round_.dealer, card)
        return
    seat = seats.surely_at(card) if seats.are_set else None
    seated = [
        hand for hand in round_.hands if hand.located and seat and seats.surely_at(hand.located[0]) == seat
    ]
    gap, closest = nearest(seated or round_.hands, card)
    by_hand = [hand for hand in round_.hands if hand.present and not hand.located]
    if closest and NEAR < gap < WITHIN_REACH and _is_resplit(round_, closest, card):
        round_.new_hand(card, split_from=closest)
    elif closest and seated:
        round_.give(closest, card)
    elif by_hand and not closest:
        round_.give(by_hand[0], card)
    else:
        round_.new_hand(card)


def _is_resplit(round_: Round, hand: Hand, card: Card) -> bool:
    """Dealers often lay a third card of the split rank straight into a place of its own."""
    first = hand.cards[0].rank
    return bool(round_.is_split(hand) and first and card.rank and VALUES[first] == VALUES[card.rank])


def _has_moved_apart(round_: Round, seats: Seats, hand: Hand) -> bool:
    if len(hand.located) != 2 or not is_pair(hand.ranks or []):
        return False
    first, second = hand.cards
    spread = (
        first.distance_to(centre(second.corners)) - math.dist(first.placed_at, second.placed_at) / first.width
    )
    others = [holder for holder in round_.holders if holder is not hand]
    return (
        spread > _SPLIT_SPREAD
        and first.gap_to(second.corners) > -TOUCHING
        and not any(
            seats.is_dealers(card.corners) or nearest(others, card)[0] < ON_TOP for card in hand.cards
        )
    )


def _has_left(round_: Round, seats: Seats, card: Card) -> bool:
    holder = round_.holder_of(card)
    own = holder.gap_to(card)
    is_dealer = holder is round_.dealer
    if all(seats.is_dealers(mate.corners) != is_dealer for mate in holder.located):
        return True
    if own < TOUCHING:
        return False
    if nearest([other for other in round_.holders if other is not holder], card)[0] < ON_TOP:
        return True
    if seats.is_dealers(card.corners) != is_dealer:
        return True
    return not is_dealer and WITHIN_REACH < own < math.inf

"""Which hand a card belongs to, from where and when it was laid. Gaps are in card widths."""

import math

from device.geometry import centre
from service.blackjack.hands import VALUES, is_pair
from service.table.layout import Card, Hand, Round
from service.table.seats import Seats

TOUCHING = 0.05
_ON_TOP = -0.3
_CLOSE = 0.2
_NEAR = 0.5
_WITHIN_REACH = 1.5
_SPLIT_SPREAD = 0.3  # how much further apart a pair must get
_PATIENCE = 4.0  # seconds after which a lone card is no longer waiting for its second


def place(round_: Round, seats: Seats, cards: list[Card]) -> None:
    """Give each card to the hand that it touches, else to the dealer or a new hand."""
    gaps = {card: _nearest(round_.holders, card) for card in sorted(cards, key=lambda card: card.corners)}
    while gaps:
        # Outwards from what is placed, so that a stepped hand seen all at once stays one hand.
        card = min(gaps, key=lambda card: min(gaps[card][0], TOUCHING))
        gap, holder = gaps.pop(card)
        card.placed_at = centre(card.corners)
        if holder and gap < TOUCHING:
            round_.give(holder, card)
            _part_two_seats(round_, holder, card)
        else:
            _place_apart(round_, seats, card)
        holder = round_.holder_of(card)
        for other, (best, _) in gaps.items():
            if (gap := other.gap_to(card.corners)) < best:
                gaps[other] = gap, holder


def follow_moves(round_: Round, seats: Seats, moved: list[Card]) -> None:
    """A pair that moves apart is split; a card that leaves its hand is placed again."""
    for hand in [hand for hand in round_.hands if any(card in moved for card in hand.cards)]:
        if _has_moved_apart(round_, seats, hand):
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


def join_lone_cards(round_: Round, seats: Seats, hole_card_down: bool, now: float) -> None:
    """Cards laid side by side are one hand, but first cards of neighbouring seats look just the same."""
    for lone in sorted(lone_hands(round_), key=lambda hand: -hand.id):
        card = lone.cards[0]
        if len(lone.cards) > 1:
            continue
        gap, other = _nearest([hand for hand in round_.hands if hand is not lone], card)
        if other and gap < _reach(round_, seats, card, other, hole_card_down, now):
            round_.take_out(card)
            round_.give(other, card)


def lone_hands(round_: Round) -> list[Hand]:
    return [
        hand
        for hand in round_.hands
        if len(hand.cards) == 1 and hand.located and not hand.cards[0].pinned and not round_.is_split(hand)
    ]


def may_own_a_stray(round_: Round, hand: Hand) -> bool:
    """A card that came later lies within reach and has no hand yet."""
    return any(
        lone.last_turn > hand.last_turn and hand.gap_to(lone.cards[0]) < _WITHIN_REACH
        for lone in lone_hands(round_)
    )


def _nearest(holders: list[Hand], card: Card) -> tuple[float, Hand | None]:
    gaps = [(holder.gap_to(card), holder) for holder in holders if holder.located]
    return min(gaps, key=lambda pair: pair[0], default=(math.inf, None))


def _place_apart(round_: Round, seats: Seats, card: Card) -> None:
    if seats.is_dealers(card.corners):
        round_.give(round_.dealer, card)
        return
    seat = seats.surely_at(card) if seats.are_set else None
    seated = [
        hand for hand in round_.hands if hand.located and seat and seats.surely_at(hand.located[0]) == seat
    ]
    gap, nearest = _nearest(seated or round_.hands, card)
    by_hand = [hand for hand in round_.hands if hand.present and not hand.located]
    if nearest and _NEAR < gap < _WITHIN_REACH and _is_resplit(round_, nearest, card):
        round_.new_hand(card, split_from=nearest)
    elif nearest and seated:
        round_.give(nearest, card)
    elif by_hand and not nearest:
        round_.give(by_hand[0], card)
    else:
        round_.new_hand(card)


def _is_resplit(round_: Round, hand: Hand, card: Card) -> bool:
    """Dealers often lay a third card of the split rank straight into a place of its own."""
    first = hand.cards[0].rank
    return bool(round_.is_split(hand) and first and card.rank and VALUES[first] == VALUES[card.rank])


def _part_two_seats(round_: Round, hand: Hand, newest: Card) -> None:
    """Two cards side by side were two seats after all if the next lands on the earlier one alone."""
    if hand is round_.dealer or len(hand.located) != 3 or len(hand.cards) != 3 or round_.is_split(hand):
        return
    first, second, third = hand.cards
    if third is not newest or second.pinned or not first.turn < second.turn < third.turn:
        return
    if first.gap_to(second.corners) > _CLOSE and newest.gap_to(first.corners) < _ON_TOP < newest.gap_to(
        second.corners
    ):
        hand.cards.remove(second)
        round_.new_hand(second)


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
            seats.is_dealers(card.corners) or _nearest(others, card)[0] < _ON_TOP for card in hand.cards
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
    if _nearest([other for other in round_.holders if other is not holder], card)[0] < _ON_TOP:
        return True
    if seats.is_dealers(card.corners) != is_dealer:
        return True
    return not is_dealer and _WITHIN_REACH < own < math.inf


def _reach(round_: Round, seats: Seats, card: Card, other: Hand, hole_card_down: bool, now: float) -> float:
    """How far from `other` a lone card may lie and still be part of it."""
    here, there = seats.surely_at(card), seats.surely_at(other.located[0])
    upcard = round_.upcard
    if here and there and here != there:
        return -math.inf
    if upcard is None:
        return _CLOSE
    waited = now - max(own.arrived for own in round_.cards()) > _PATIENCE
    if round_.is_split(other) or any(other.gap_to(own) < 0 for own in other.located):
        if card.turn < other.last_turn:
            return _CLOSE
        return _WITHIN_REACH if waited else _NEAR
    earlier, later = sorted((card.turn, other.last_turn))
    second_pass = earlier <= upcard.turn <= later and (earlier == later or upcard.turn < later)
    deal_done = hole_card_down and later <= upcard.turn and len(round_.hands) == 2
    return _WITHIN_REACH if len(other.cards) > 1 or second_pass or deal_done or waited else _CLOSE

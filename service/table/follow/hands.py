"""Which hand a card belongs to, from where it lies and who may still draw."""

import math
from collections.abc import Collection

from device.geometry import Polygon, centre
from service.blackjack.hands import VALUES, is_pair, total
from service.table.follow.contested import may_be_anothers
from service.table.follow.neighbours import part_two_hands
from service.table.follow.seats import Seats
from service.table.legality import hint_if_impossible, out_of_row
from service.table.model import CLOSE, NEAR, ON_TOP, TOUCHING, WITHIN_REACH, Card, Hand, Round, nearest

# In card widths.
_GRAZING = -0.15  # a hand that overlaps a card by less has no better claim to it than the dealer's row
_OUT_OF_TURN = 0.3  # added to the gap from a holder who cannot be drawing
_SPLIT_SPREAD = 0.3  # how much further apart a pair must get


def place(round_: Round, seats: Seats, cards: list[Card], players: Collection[Card] = ()) -> None:
    """Give each card to the holder with the best claim to it, or else to a new hand.

    The dealer gets one of the `players` cards only if it touches the row.
    """
    for card in cards:
        round_.take_out(card)
    gaps = {card: nearest(round_.holders, card.corners)[0] for card in cards}
    # From the players' side and then outwards, so that a hand stepped up to the dealer's row stays whole.
    order = {
        card: (seats.is_dealers(round_, card.corners), -round(card.depth), card.corners) for card in cards
    }
    # A found dealer has no side of the table, so then every hand grows by its nearest card.
    far = math.inf if seats.settings.find_dealer else _GRAZING
    alone = len(cards) == 1
    while gaps:
        card = min(gaps, key=lambda card: (min(gaps[card], far), order[card]))
        del gaps[card]
        card.placed_at = centre(card.corners)
        claims = {one: _claim(round_, seats, one, card, alone) for one in (*round_.hands, round_.dealer)}
        if card in players and round_.dealer.gap_to(card.corners) >= TOUCHING:
            claims[round_.dealer] = math.inf
        holder = min(claims, key=claims.__getitem__)
        is_contested = claims[holder] > ON_TOP and may_be_anothers(round_, seats, card, holder)
        if claims[holder] > NEAR and (split := _resplit_by(round_, card)):
            round_.new_hand(card, split_from=split)
        elif claims[holder] < math.inf and not is_contested:
            round_.give(holder, card)
            part_two_hands(round_, holder, card)
        else:
            round_.new_hand(card)
        gaps = {other: min(gap, other.gap_to(card.corners)) for other, gap in gaps.items()}


def mend_dealers_row(round_: Round, seats: Seats) -> None:
    """A hand that reaches over the dealer's line passes for the dealer's until the real row shows."""
    cards = sorted((one for one in round_.dealer.located if one.rank), key=lambda card: card.depth)
    if seats.settings.find_dealer or not cards:
        return
    upcard, *others = cards
    firsts = [
        card
        for card in others
        if card.order <= upcard.order
        and round_.is_past_the_row(card.corners)
        and seats.is_near_the_line(card.placed_at)
    ]
    in_the_deal = all(len(hand.before(upcard)) < 2 for hand in round_.hands)
    if firsts and in_the_deal and all(seats.is_near_the_line(hand.first_place) for hand in round_.hands):
        place(round_, seats, [card for card in others if not card.pinned], players=firsts)
    place(round_, seats, out_of_row(round_.dealer))  # a hand may also be read from its top card down


def follow_moves(round_: Round, seats: Seats, moved: list[Card], most_hands: int) -> None:
    """A pair that moves apart is split; a card that leaves its hand is placed again."""
    for hand in list(round_.hands):
        if len(round_.family_of(hand)) < most_hands and _has_moved_apart(round_, seats, hand):
            drawn, hand.cards = hand.cards[2:], hand.cards[:2]
            round_.split(hand, hand.cards[1])
            place(round_, seats, drawn)
    leaving = [card for card in moved if not card.pinned and _has_left(round_, seats, card)]
    for card in moved:
        holder = round_.holder_of(card)
        if holder.is_whole and holder.ranks:  # until then it is not known whether this was a split
            card.placed_at = centre(card.corners)
        if all(own in moved for own in holder.cards):
            round_.unseat(holder)
    place(round_, seats, leaving)


def place_again(round_: Round, seats: Seats, seats_redrawn: bool = False) -> None:
    """The set-up has changed under the cards: those that it may bear on are placed as if newly seen."""
    loose = [
        card
        for holder in round_.holders
        for card in _loosened(round_, seats, holder, seats_redrawn)
        if not card.pinned
    ]
    place(round_, seats, loose)
    _rejoin_families(round_)
    for hand in round_.holders:
        if not hand.seat_chosen and (hand.lying or hand is round_.dealer):
            hand.seat = 0


def part_dealers_cards(round_: Round, seats: Seats) -> None:
    """The dealer is to be found from now on, and what lay in the dealer's area may be several hands."""
    if round_.dealer_has_played and not hint_if_impossible(round_, seats.settings):
        return
    place(round_, seats, [card for card in round_.dealer.located if not card.pinned])


def give_backs(round_: Round, seats: Seats, backs: list[Polygon]) -> None:
    """A back beside the dealer's cards is the hole card; one far from every card is the pack."""
    for holder in round_.holders:
        holder.backs = []
    dealer = round_.dealer
    for back in backs:
        gap, hand = nearest(round_.hands, back)
        beside_dealer = (
            dealer.gap_to(back) < WITHIN_REACH if dealer.located else any(h.located for h in round_.hands)
        )
        if beside_dealer and seats.is_dealers(round_, back) and gap > min(_GRAZING, dealer.gap_to(back)):
            dealer.backs.append(back)
        elif hand and gap < NEAR:
            hand.backs.append(back)


def _loosened(round_: Round, seats: Seats, holder: Hand, seats_redrawn: bool) -> list[Card]:
    """A hand keeps its first card where it can, and with that whatever a person said of it."""
    cards, is_dealer = holder.located, holder is round_.dealer
    crossed = [card for card in cards if seats.is_dealers(round_, card.corners) != is_dealer]
    if cards[:1] == crossed[:1]:
        return cards
    if seats_redrawn and not is_dealer and not round_.is_split(holder):
        return cards[1:] or cards  # a drawn seat makes one hand of all that is in it
    return crossed


def _rejoin_families(round_: Round) -> None:
    """The hands of a split may have been taken for the dealer's for a while."""
    begun_by = {hand.cards[0].id: hand for hand in round_.hands}
    for first, second in round_.splits:
        if first in begun_by and second in begun_by:
            begun_by[second].family = begun_by[first].family


def _claim(round_: Round, seats: Seats, holder: Hand, card: Card, alone: bool) -> float:
    """The less, the better: about the gap to the card, with more for a holder who may not draw."""
    gap, reach, may_draw = holder.gap_to(card.corners), TOUCHING, _may_draw(round_, holder)
    if holder is round_.dealer:
        in_reach = gap < reach or seats.is_dealers(round_, card.corners)
        return min(gap, _GRAZING) + _OUT_OF_TURN * round_.hole_card_is_down if in_reach else math.inf
    seat = seats.are_set and seats.surely_at(card)
    if holder.is_held and may_draw and alone:
        gap, reach = holder.gap_to_place(card.corners), min(NEAR, nearest(round_.hands, card.corners)[0])
    elif holder.lying and not any(hand.located for hand in round_.hands):  # a person entered it
        gap, reach = WITHIN_REACH, math.inf
    elif seat and holder.located and seats.surely_at(holder.located[0]) == seat:
        reach = math.inf
    elif holder.is_being_turned:
        reach = WITHIN_REACH
    return gap + _OUT_OF_TURN * (gap > ON_TOP and not may_draw) if gap < reach else math.inf


def _may_draw(round_: Round, hand: Hand) -> bool:
    return total(hand.ranks or [])[0] < 21 and not (hand.surrendered or round_.dealer_has_played)


def _resplit_by(round_: Round, card: Card) -> Hand | None:
    """Dealers often lay a third card of the split rank straight into a place of its own."""
    gap, hand = nearest(round_.hands, card.corners)
    if not (hand and round_.is_split(hand) and NEAR < gap < WITHIN_REACH):
        return None
    was_owed = any(len(one.before(card)) < 2 for one in round_.family_of(hand))
    return hand if was_owed and is_pair([one.rank for one in (hand.cards[0], card) if one.rank]) else None


def _has_moved_apart(round_: Round, seats: Seats, hand: Hand) -> bool:
    """An arm may hide the split until one of the pair has drawn."""
    if not (pair := hand.opening_pair) or hand.located != hand.cards:
        return False
    first, second, *drawn = hand.cards
    spread = first.distance_to(centre(second.corners)) - math.dist(first.placed_at, second.placed_at)
    others = [holder for holder in round_.holders if holder is not hand]
    given_away = any(
        seats.is_dealers(round_, card.corners) or nearest(others, card.corners)[0] < ON_TOP for card in pair
    )
    drawn_to_one = all(sum(card.gap_to(own.corners) < 0 for own in pair) == 1 for card in drawn)
    # Fives and tens are seldom split, so with them a hand that was only spread out is the likelier.
    least_gap = CLOSE if drawn or VALUES[first.rank or ""] in (5, 10) else -TOUCHING
    apart = spread > _SPLIT_SPREAD and first.gap_to(second.corners) > least_gap
    return apart and drawn_to_one and not given_away


def _has_left(round_: Round, seats: Seats, card: Card) -> bool:
    holder = round_.holder_of(card)
    own, is_dealer = holder.gap_to(card.corners, without=card), holder is round_.dealer
    if own < TOUCHING or not holder.is_whole:
        return False
    to_others = nearest([other for other in round_.holders if other is not holder], card.corners)[0]
    if to_others < (CLOSE if NEAR < own < math.inf else ON_TOP):
        return True
    if seats.is_dealers(round_, card.corners) != is_dealer:
        return True
    return not is_dealer and WITHIN_REACH < own < math.inf

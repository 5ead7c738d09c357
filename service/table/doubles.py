"""Whether a hand was doubled, as far as the way its third card lies shows it."""

import cmath
import math

from service.blackjack.hands import total
from service.table.model import ON_TOP, TOUCHING, Card, Hand, Round

# Degrees by which the third card may be off square to the first two. A thrown card can land any way, so the
# less a hand invites a double, the more deliberate it must look.
_INVITING = 35  # a hard 9 to 11
_POSSIBLE = 20  # any other hand that cannot bust
_RECKLESS = 10


def note_face_down_doubles(round_: Round, in_sight: bool) -> None:
    """A back that comes onto a hand of two closes it, unless it leaves again before the dealer plays.

    The first look after a restart changes nothing, since it may miss a back or take print for one.
    """
    for hand in round_.hands:
        if not in_sight:
            hand.under_back = None
        elif len(hand.cards) == 2 and hand.located:
            was, hand.under_back = hand.under_back, any(hand.gap_to(back) < TOUCHING for back in hand.backs)
            if was not in (None, hand.under_back) and (hand.under_back or not round_.dealer_has_played):
                hand.doubled_face_down = hand.under_back
            # A back beside a hand may be the pack, but not if the hand would otherwise have stood on nothing.
            hand.doubled_face_down |= bool(hand.backs) and round_.dealer_has_played and _must_draw(hand)


def _must_draw(hand: Hand) -> bool:
    points, soft = total(hand.ranks or [])
    return hand.ranks is not None and points <= (17 if soft else 11)


def is_doubled(hand: Hand, sideways_double: bool) -> bool:
    if hand.told_doubled is not None:
        return hand.told_doubled
    if hand.doubled_face_down:
        return len(hand.cards) in (2, 3)
    located = [card for card in hand.cards if card.corners]
    if not sideways_double or len(hand.cards) != 3 or len(located) < 2:
        return False
    # The outline of an unread card is a guess, and may be that of a resting hand.
    return any(card.rank and card.order == hand.last_order and _lies_across(card, hand) for card in located)


def is_closed(hand: Hand, sideways_double: bool) -> bool:
    """It may draw no more, whatever its total."""
    return hand.surrendered or is_doubled(hand, sideways_double)


def _lies_across(third: Card, hand: Hand) -> bool:
    first_two = [card for card in hand.cards if card is not third]
    points, soft = total([card.rank or "5" for card in first_two])
    ways = [_way(card) / _way(third) for card in first_two if card.corners]
    if 9 <= points <= 11:
        return _off_square(sum(ways)) < _INVITING
    if soft or points < 9:
        return max(map(_off_square, ways)) < _POSSIBLE
    stacked = len(ways) == 2 and first_two[0].gap_to(first_two[1].corners) < ON_TOP
    return stacked and max(map(_off_square, ways)) < _RECKLESS


def _way(card: Card) -> complex:
    """Twice the angle at which it lies, so that a card turned end for end lies the same way."""
    return cmath.rect(1, 2 * cmath.phase(complex(*card.corners[2]) - complex(*card.corners[1])))


def _off_square(way: complex) -> float:
    return math.degrees(math.pi - abs(cmath.phase(way))) / 2

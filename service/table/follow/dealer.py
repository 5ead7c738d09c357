"""Finds the dealer from the cards, for a table where the deal passes on."""

from itertools import pairwise
from statistics import median_high

from service.table.follow.neighbours import lone_hands
from service.table.model import NEAR, WITHIN_REACH, Card, Hand, Round, nearest

# The deal is over when no card has come for a little longer than the dealer usually takes over one.
_LONGER = 1.5
_SHORTEST_WAIT, _LONGEST_WAIT = 0.8, 4.0  # seconds
_IN_ONE_ROW = 0.3  # card widths between cards that are laid side by side


def find_dealer(round_: Round, back_in_view: bool, now: float) -> None:
    """The dealer is whoever has the hole card, or one card when the others have two."""
    dealer = round_.dealer
    if _is_open_to_doubt(round_) and not all(
        _may_be_a_hit(round_, hand.cards[0], WITHIN_REACH) for hand in _candidates(round_)
    ):
        _hand_over(dealer, round_.new_hand(dealer.cards[0]))
    if not dealer.cards and (found := _likely_dealer(round_, back_in_view, now)):
        round_.hands.remove(found)
        _hand_over(found, dealer)
    dealer.had_hole_card = bool(dealer.cards) and (dealer.had_hole_card or _has_hole_card(dealer))


def _candidates(round_: Round) -> list[Hand]:
    return [hand for hand in lone_hands(round_) if hand.cards[0].rank]


def _likely_dealer(round_: Round, back_in_view: bool, now: float) -> Hand | None:
    lone = _candidates(round_)
    if len(with_hole_card := [hand for hand in lone if hand.backs]) == 1:
        return with_hole_card[0]
    if len(lone) != 1 or _may_be_a_hit(round_, lone[0].cards[0], _IN_ONE_ROW):
        return None
    others_have_two = any(len(hand.cards) > 1 for hand in round_.hands)
    return lone[0] if others_have_two and _deal_is_over(round_, lone[0], back_in_view, now) else None


def _hand_over(old: Hand, new: Hand) -> None:
    new.cards, new.backs, new.seat = old.cards, old.backs, old.seat
    old.cards, old.backs, old.seat = [], [], 0


def _has_hole_card(dealer: Hand) -> bool:
    return len(dealer.cards) == 1 and any(dealer.gap_to(back) < NEAR for back in dealer.backs)


def _deal_is_over(round_: Round, lone: Hand, back_in_view: bool, now: float) -> bool:
    """Until then the lone card may get its second, and the upcard follow it."""
    times = sorted(card.arrived for card in round_.cards())
    in_first_pass = all(lone.last_order <= hand.last_order for hand in round_.hands)
    upcard_may_follow = back_in_view or not in_first_pass  # the back may be a hole card that came first
    pace = median_high(later - earlier for earlier, later in pairwise(times)) if upcard_may_follow else 0.0
    latest = max(card.left_at or card.arrived for card in round_.cards())
    return now - latest > min(max(_LONGER * pace, _SHORTEST_WAIT), _LONGEST_WAIT)


def _is_open_to_doubt(round_: Round) -> bool:
    """Another lone card may be the real upcard, unless the hole card has shown or play has begun."""
    dealer = round_.dealer
    if not dealer.located or any(card.pinned for card in dealer.cards):
        return False
    is_in_play = any(len(hand.cards) > 2 or round_.is_split(hand) for hand in round_.holders)
    return not (dealer.had_hole_card or _has_hole_card(dealer) or is_in_play)


def _may_be_a_hit(round_: Round, card: Card, reach: float) -> bool:
    dealt = [hand for hand in round_.hands if len(hand.cards) > 1 and hand.cards[1].order <= card.order]
    return nearest(dealt, card.corners)[0] < reach

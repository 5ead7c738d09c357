"""A table that the rules cannot produce is a misreading, or has the dealer in the wrong place."""

import itertools
import math
from collections.abc import Callable

from device.geometry import Point, centre
from service.blackjack.hands import total
from service.settings.schema import MAX_SEATS, TableSettings
from service.table.model import Card, Hand, Round, dealer_may_draw

# In card widths between centres.
_ROWS_APART = 1.7  # more than a card's length
_ASIDE = 1.0  # enough while the hole card is still down
_LOOSEST_ROW = 2.5

# In seconds.
_READ_LATE = 0.5  # by which one of the cards that were uncovered together may trail the others
_COVERED_FOR = 2.0  # that the hand which laid a card may stay over it, while the other lays the next

Cards = list[str | None]  # None is an unread one


def hint_if_impossible(round_: Round, settings: TableSettings) -> str | None:
    """What a person should try: "find-dealer" (or turn the picture) or "check-cards"."""
    if round_.void:
        return None
    dealer = round_.dealer
    in_two_rows = not settings.find_dealer and bool(out_of_row(dealer))
    if in_two_rows or _drew_when_done(dealer, dealer_may_draw) or _dealer_played_first(round_):
        return "check-cards" if settings.find_dealer else "find-dealer"
    seated = round_.holders if settings.find_dealer else round_.hands
    too_many_people = len({hand.family for hand in seated if hand.lying and hand.ranks}) > MAX_SEATS
    overdrew = any(_drew_when_done(hand, _player_may_draw) for hand in round_.hands)
    out_of_place = bool(dealer.backs and out_of_row(dealer, _ASIDE)) or _lies_in_two_places(dealer)
    has_anothers_card = out_of_place and not settings.find_dealer
    return "check-cards" if too_many_people or overdrew or has_anothers_card else None


def _lies_in_two_places(dealer: Hand) -> bool:
    """Then one is a discard, or a player's hand in the dealer's area. A row may be tidied, or gathered."""
    if not _places_tell(cards := dealer.cards):
        return False
    as_dealt, now = [card.placed_at for card in cards], [centre(card.corners) for card in cards]
    return not (_form_a_row(as_dealt) or _form_a_row(now))


def _places_tell(cards: list[Card]) -> bool:
    """Not once a person has added one of these cards, or chosen its hand."""
    return all(card.corners and not card.pinned for card in cards)


def _form_a_row(places: list[Point]) -> bool:
    row = places[:1]
    for place in row:  # which grows
        row += [other for other in places if other not in row and math.dist(place, other) < _LOOSEST_ROW]
    return all(place in row for place in places)


def out_of_row(dealer: Hand, step: float = _ROWS_APART) -> list[Card]:
    """The dealer's cards that lie past so wide a step towards the players."""
    depths = {card: card.depth for card in dealer.located if card.rank and not card.pinned}
    steps = itertools.pairwise(sorted(depths.values()))
    beyond = next((near for far, near in steps if near - far > step), math.inf)
    return [card for card in depths if depths[card] >= beyond]


def drew_too_many(dealer: Cards, hands: list[Cards]) -> bool:
    return _overdrew(dealer, dealer_may_draw) or any(_overdrew(hand, _player_may_draw) for hand in hands)


def _drew_when_done(holder: Hand, may_draw: Callable[[list[str]], bool]) -> bool:
    if (ranks := holder.ranks) and len(ranks) > 2 and _was_dealt_last(holder.cards[-1], holder.cards[:-1]):
        return not may_draw(ranks[:-1])
    return _overdrew([card.rank for card in holder.cards], may_draw)


def _was_dealt_last(card: Card, others: list[Card]) -> bool:
    """And not just read last, as a covered one is: it came well after the others, at an end of their row."""
    if not _places_tell([card, *others]):
        return False
    if any(one.order >= card.order or 0 < card.arrived - one.arrived < _COVERED_FOR for one in others):
        return False
    length = max(one.distance_to(centre(other.corners)) for one, other in itertools.combinations(others, 2))
    return any(card.distance_to(centre(one.corners)) > length for one in others)


def _player_may_draw(ranks: list[str]) -> bool:
    return total(ranks)[0] <= 21


def _overdrew(cards: Cards, may_draw: Callable[[list[str]], bool]) -> bool:
    """Whichever card came last."""
    ranks = [rank for rank in cards if rank]
    return len(ranks) > 2 and not any(
        may_draw(ranks[:last] + ranks[last + 1 :]) for last in range(len(ranks))
    )


def _dealer_played_first(round_: Round) -> bool:
    """Before some player who was dealt in had two cards. That one may be the real dealer."""
    if not round_.dealer_has_played or (played := round_.dealer.cards[1]).pinned:
        return False

    def came_before(card: Card) -> bool:
        return card.pinned or card.order <= played.order or 0 < card.arrived - played.arrived < _READ_LATE

    served = [
        hand for hand in round_.hands if round_.is_split(hand) or any(map(came_before, hand.cards[1:2]))
    ]
    if not served:
        return bool(round_.hands)
    end_of_deal = max(hand.cards[:2][-1].order for hand in served)
    firsts = [hand.cards[0] for hand in round_.hands if hand not in served]
    return any(card.rank and not card.pinned and card.order < end_of_deal for card in firsts)

"""Decisions that a correction has changed. They were never advised as they really were, so they are now."""

from collections import Counter
from collections.abc import Iterator

from service.blackjack.hands import is_pair, legal_moves
from service.settings.schema import Settings
from service.table.counsel.advisor import TableQuestion
from service.table.doubles import is_doubled
from service.table.model import Card, Round
from service.table.review.decisions import Offer, Situation, situation_of
from service.table.shoe import Shoe


def unjudged(
    round_: Round, shoe: Shoe, offers: list[Offer], settings: Settings
) -> dict[Situation, TableQuestion]:
    """Each is asked with the cards that had been dealt by then."""
    upcard, questions = round_.upcard, {}
    advised = {offer.situation for offer in offers}
    for cards, hands, until in _past_decisions(round_, settings):
        situation = situation_of(cards, upcard)
        if not situation or situation in advised or not legal_moves(settings.rules, situation.cards, hands):
            continue
        dealt = [card.rank for card in round_.cards() if card.order < until and card not in (*cards, upcard)]
        seen = Counter(rank for rank in (*shoe.past, *dealt) if rank)
        questions[situation] = TableQuestion(
            settings.rules, situation.cards, situation.upcard, tuple(sorted(seen.elements())), hands
        )
    return questions


def _past_decisions(round_: Round, settings: Settings) -> Iterator[tuple[list[Card], int, int]]:
    """The cards held, how many hands the seat had, and the order of the card that came next."""
    by_id = {card.id: card for card in round_.cards()}
    splits: Counter[int] = Counter()
    for ids in round_.splits:
        pair = [by_id[card_id] for card_id in ids if card_id in by_id]
        if is_pair([card.rank for card in pair if card.rank]):
            family = round_.holder_of(pair[0]).family
            splits[family] += 1
            yield pair, splits[family], max(card.order for card in pair) + 1
    for hand in round_.hands:
        hands = len(round_.family_of(hand))
        for held in range(2, len(hand.cards)):
            # Of cards that were first seen together, nobody knows which came last.
            if hand.cards[held].order > hand.cards[held - 1].order:
                yield hand.cards[:held], hands, hand.cards[held].order
        closed = len(hand.cards) < 2 or is_doubled(hand, settings.table.sideways_double)
        if round_.dealer_has_played and not closed:
            yield hand.cards, hands, round_.dealer.cards[1].order

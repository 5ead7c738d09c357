"""What cards leaving the table mean: a sweep, a new deal, or one card taken back."""

from device.vision.scene import TrackedCard
from service.blackjack.rules import Rules
from service.table.identity import Returns
from service.table.layout import Card, Hand, Round
from service.table.seats import Seats

GLIMPSE = 1.0  # seconds; a card that was there for less was a misreading
_LINGER = 3.0  # seconds that an unfinished round waits for its cards to be put down again
_TAKEN_BACK_AFTER = 5.0  # seconds that a hand waits for one missing card
_MOST = 2 / 3


def is_swept(round_: Round) -> bool:
    """Something unread that stays behind, such as a scrap of paper, does not hold a round open."""
    located = [card for card in round_.cards() if card.corners]
    telling = [card for card in located if card.rank] or located
    return bool(telling) and not any(card.present and card.track for card in telling)


def has_ended(round_: Round, rules: Rules, now: float) -> bool:
    if is_swept(round_):
        left = max(card.gone_since or 0.0 for card in round_.cards())
        return round_.is_over(rules) or now - left > _LINGER
    return round_.void and not any(card.track for card in round_.cards())


def is_new_deal(
    round_: Round, rules: Rules, seats: Seats, fresh: list[TrackedCard], returns: Returns
) -> bool:
    """Whether these cards, which the round does not know, begin the next one."""
    back = set(returns.values())
    if is_swept(round_):
        # A few faces recur by chance; most of them coming back is the same round going on.
        if len(back) >= _MOST * sum(bool(card.corners) for card in round_.cards()):
            return False
        weight = 3 if round_.dealer_has_finished(rules) else 1
        return bool(fresh) and weight * len(fresh) >= len(back)

    def half_gone(cards: list[Card]) -> bool:
        return 0 < len(cards) <= 2 * sum(not card.present and card not in back for card in cards)

    named = [tracked for tracked in fresh if tracked.rank]
    dealer = [card for card in round_.dealer.cards if card.track]
    players = [card for hand in round_.hands for card in hand.cards if card.track]
    if not named or not dealer:
        return False
    if not any(card.present for card in dealer) and not back.issuperset(dealer):
        return round_.is_over(rules) or half_gone(players)
    if any(not seats.is_dealers(tracked.corners) for tracked in named):
        return round_.is_over(rules) and half_gone(players)
    return round_.dealer_has_played and half_gone(dealer) and not _hands_are_untouched(round_)


def take_back_missing(round_: Round, rules: Rules, hole_card_down: bool, now: float) -> None:
    for holder in round_.holders:
        for card in list(holder.cards):
            if card.gone_since is None or now - card.gone_since <= _TAKEN_BACK_AFTER:
                continue
            glimpsed = card.gone_since - card.arrived < GLIMPSE
            replaced = any(own.arrived >= card.gone_since for own in holder.present)
            misread = glimpsed and not round_.dealer_has_played
            if (holder.present and (misread or replaced)) or _plays_on(round_, rules, holder, hole_card_down):
                round_.take_out(card)
                if card.rank and not glimpsed:
                    round_.taken_back.append(card)


def _plays_on(round_: Round, rules: Rules, holder: Hand, hole_card_down: bool) -> bool:
    """False where a missing card is rather the start of a slow sweep."""
    if round_.void:
        return False
    if holder is not round_.dealer:
        return bool(holder.present) and not round_.dealer_has_played and not round_.outcome_of(holder, rules)
    if round_.dealer_has_played:
        hole_card_turned_back = hole_card_down and holder.present == holder.cards[:1]
        return hole_card_turned_back and _hands_are_untouched(round_)
    return not round_.is_over(rules) and any(hand.present for hand in round_.hands)


def _hands_are_untouched(round_: Round) -> bool:
    return all(card.present for hand in round_.hands for card in hand.cards)

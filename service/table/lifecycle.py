"""How far a round has come. It is worked out from the cards, so a correction or an undo can take it back."""

from dataclasses import replace
from enum import IntEnum

from service.blackjack.hands import dealer_draws
from service.blackjack.rules import Rules
from service.table.model import Round


class Phase(IntEnum):
    """In their order. A sweep is no phase, since it may come in any of them."""

    PLAYING = 1  # the deal, and the players' turns
    DEALERS_TURN = 2  # no player has a decision, but a card may still come
    SETTLED = 3  # no card is still to come
    CLEARING = 4  # and a player's card has left since the dealer's last


def phase_of(round_: Round, rules: Rules) -> Phase:
    if not (round_.void or round_.dealer_has_played):
        if not is_decided(round_, rules):
            return Phase.PLAYING
        return Phase.DEALERS_TURN if rules.peek else Phase.SETTLED  # a hole card may still be shown
    if _is_being_cleared(round_, rules):
        return Phase.CLEARING
    return Phase.SETTLED if _is_dealt_out(round_, rules) else Phase.DEALERS_TURN


def is_decided(round_: Round, rules: Rules) -> bool:
    """Every hand has its outcome. If all have bust, the dealer may play all the same."""
    return bool(round_.hands) and all(round_.outcome_of(hand, rules) for hand in round_.hands)


def is_swept(round_: Round) -> bool:
    """Cards have left, and none is in view. Something unread that stays, such as a scrap, is no card."""
    located = [card for card in round_.cards() if card.corners]
    telling = [card for card in located if card.rank] or located
    return any(not card.present for card in telling) and not any(card.watched for card in telling)


def may_be_hidden(round_: Round) -> bool:
    """For a swept round: something covers a card of it, which may yet be there."""
    return any(card.track and card.rank for card in round_.cards())


def may_go_on_unseen(round_: Round, rules: Rules) -> bool:
    """It seems swept before its end, but a card of it may be hidden."""
    return is_swept(round_) and phase_of(round_, rules) is Phase.PLAYING and may_be_hidden(round_)


def _is_dealt_out(round_: Round, rules: Rules) -> bool:
    ranks = [card.last_rank for card in round_.dealer.cards if card.last_rank]
    dealer_is_done = len(ranks) == len(round_.dealer.cards) and not dealer_draws(rules, ranks)
    return round_.void or (dealer_is_done and not any(hand.awaits_turning for hand in round_.hands))


def _is_being_cleared(round_: Round, rules: Rules) -> bool:
    left = [card.left_at for hand in round_.hands for card in hand.cards if card.left_at is not None]
    if not (round_.dealer_has_played and any(time > round_.dealer.cards[-1].arrived for time in left)):
        return False
    rules = replace(rules, hit_soft_17=True)  # the dealer may, whatever the setting
    return _is_dealt_out(round_, rules) or is_decided(round_, rules)

"""Whose turn it is within a seat, as far as the cards show it."""

import math

from service.blackjack.hands import legal_moves
from service.settings.schema import Settings
from service.table.doubles import is_closed
from service.table.lifecycle import Phase, phase_of
from service.table.model import Hand, Round


def may_have_decision(round_: Round, hand: Hand, settings: Settings) -> bool:
    """False only when the cards rule a decision out."""
    closed = is_closed(hand, settings.table.sideways_double)
    if closed or len(hand.cards) < 2 or phase_of(round_, settings.rules) > Phase.PLAYING:
        return False
    return hand.ranks is None or bool(legal_moves(settings.rules, hand.ranks, len(round_.family_of(hand))))


def has_stood(round_: Round, hand: Hand, later_cards: int = 2) -> bool:
    """A camera cannot see a player stand: a later split hand drawing shows it, or someone says so."""
    if len(hand.cards) < 2:
        return False
    family = in_playing_order(round_.family_of(hand))
    later = family[family.index(hand) + 1 :]
    return hand.said_stand or any(
        len(other.cards) >= later_cards and other.last_order > hand.last_order for other in later
    )


def active_hand(round_: Round, seat: int, settings: Settings) -> Hand | None:
    """The seat's first unfinished hand."""
    if phase_of(round_, settings.rules) > Phase.PLAYING:
        return None
    for hand in in_playing_order([hand for hand in round_.hands if hand.seat == seat and hand.lying]):
        if len(hand.cards) < 2 or (may_have_decision(round_, hand, settings) and not has_stood(round_, hand)):
            return hand
    return None


def led_seat(round_: Round, settings: Settings) -> int:
    """A hand that was cleared away still holds the LEDs, so that they never jump to a neighbour."""
    read = [
        hand.seat for hand in round_.hands if any(card.rank for card in hand.cards) and not hand.never_began
    ]
    return settings.leds.seat or min(read or [hand.seat for hand in round_.hands], default=0)


def in_playing_order(hands: list[Hand]) -> list[Hand]:
    """Left to right, unless the dealer shows another order by serving a hand first."""
    return sorted(
        hands, key=lambda hand: (hand.cards[1].order if len(hand.cards) > 1 else math.inf, hand.first_place)
    )

"""Old cards on their way off the table, in heaps and among discards, where they are often misread."""

import math

from device.cards import are_alike
from device.geometry import Polygon
from device.vision.scene import TrackedCard
from service.blackjack.rules import Rules
from service.table.follow.seats import Seats
from service.table.lifecycle import Phase, is_decided, phase_of
from service.table.model import NEAR, WITHIN_REACH, Card, Hand, Round, nearest

GATHERED_WITHIN = 5.0  # seconds for which swept cards may show again
_OUT_OF_THE_ROW = 3.0  # card widths from the nearest of the dealer's cards


def is_being_gathered(round_: Round, rules: Rules, tracked: TrackedCard) -> bool:
    """Whether an unknown card is rather an old one, unread or misread."""
    if not tracked.rank and phase_of(round_, rules) > Phase.PLAYING and not round_.dealer.is_whole:
        return True
    whole = [hand for hand in round_.hands if hand.is_whole]
    return phase_of(round_, rules) is Phase.CLEARING and nearest(whole, tracked.corners)[0] > NEAR


def is_on_discards(round_: Round, tracked: TrackedCard) -> bool:
    """One discard alone may be the first card of a new hand, so a card that is read needs two."""
    return sum(card.watched for card in round_.discards_under(tracked.corners)) > bool(tracked.rank)


def is_discarded(round_: Round, rules: Rules, card: Card, outline: Polygon) -> bool:
    """A card of a finished hand shows far from where any hand lay."""
    finished = round_.holders if is_decided(round_, rules) else _finished_hands(round_, rules)
    return any(card in holder.cards for holder in finished) and _lies_apart(round_, outline)


def is_an_unknown_discard(round_: Round, rules: Rules, seats: Seats, outline: Polygon) -> bool:
    """Once a hand is over, what shows far out of the dealer's row is one, whatever it is read as."""
    is_far = _OUT_OF_THE_ROW < round_.dealer.gap_to(outline) < math.inf and _lies_apart(round_, outline)
    return is_far and bool(_finished_hands(round_, rules)) and seats.is_dealers(round_, outline)


def mistaken_discards(round_: Round) -> list[Card]:
    """Those that were known by their place alone, if the dealer's row has come to them after all."""
    unknown = [card for card in round_.spent if card.was_never_dealt]
    return [card for card in unknown if round_.dealer.gap_to(card.corners) < WITHIN_REACH]


def undo_gathering(closed: Round) -> None:
    """Cards blur as they are gathered up, and may show again after their round has closed."""
    was_no_deal = sum(bool(holder.cards) for holder in closed.holders) < 2 and not closed.void
    for card in list(closed.cards()):
        card.illegible = not card.read[0]
        may_be_old = card.illegible or any(are_alike(card.read, old) for old in closed.last_faces)
        if was_no_deal and may_be_old and not card.told and card.arrived < closed.opened_at + GATHERED_WITHIN:
            closed.take_out(card)


def _finished_hands(round_: Round, rules: Rules) -> list[Hand]:
    return [hand for hand in round_.hands if round_.outcome_of(hand, rules)]


def _lies_apart(round_: Round, outline: Polygon) -> bool:
    return all(holder.gap_to_place(outline) > WITHIN_REACH for holder in round_.holders)

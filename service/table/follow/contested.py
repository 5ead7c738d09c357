"""A hit that lies between two hands is given to neither, since a guess would be advised on."""

from service.blackjack.hands import total
from service.table.doubles import is_closed
from service.table.follow.seats import Seats
from service.table.model import CLOSE, WITHIN_REACH, Card, Hand, Round


def may_be_anothers(round_: Round, seats: Seats, card: Card, hand: Hand) -> bool:
    """A neighbour who may draw lies as near to it, or has a last card that does: hits follow on."""
    gaps = _gaps_to_dealt_hands(round_, seats, card)
    rivals = [gaps[other] for other in gaps if other is not hand and _could_draw(seats, other, card)]
    return hand in gaps and any(
        min(theirs) < min(gaps[hand]) + CLOSE or theirs[-1] < gaps[hand][-1] + CLOSE for theirs in rivals
    )


def strays(round_: Round, seats: Seats) -> dict[Hand, list[Hand]]:
    """Each hand that such a card began, even if it has more by now, and the hands that may have drawn it."""
    found = {}
    for hand in [hand for hand in round_.hands if hand.located and not round_.is_split(hand)]:
        gaps = _gaps_to_dealt_hands(round_, seats, hand.located[0])
        if len(gaps) > 1 and (drawers := [one for one in gaps if _could_draw(seats, one, hand.located[0])]):
            found[hand] = drawers
    return found


def note_doubt(round_: Round, found: dict[Hand, list[Hand]]) -> None:
    """A heap can look like a stray between hands, so after the dealer's play doubt only ends."""
    in_doubt = set(found).union(*found.values())
    for hand in round_.hands:
        if hand.lying:
            hand.is_contested = hand in in_doubt and (hand.is_contested or not round_.dealer_has_played)


def _gaps_to_dealt_hands(round_: Round, seats: Seats, card: Card) -> dict[Hand, list[float]]:
    """From each card, in the order dealt, of the hands within reach that were in play when this one came."""
    if card.pinned or len(round_.dealer.before(card)) != 1:
        return {}
    gaps = {}
    for hand in round_.hands:
        held = [own for own in hand.before(card) if own.corners]
        if len(held) > 1 and not seats.are_apart(card, held[0]):
            gaps[hand] = [own.gap_to(card.corners) for own in held]
    return {hand: each for hand, each in gaps.items() if min(each) < WITHIN_REACH}


def _could_draw(seats: Seats, hand: Hand, card: Card) -> bool:
    points, _ = total([own.rank for own in hand.before(card) if own.rank])
    return points < 21 and not is_closed(hand, seats.settings.sideways_double)

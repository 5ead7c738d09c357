"""Describes cards and hands in the published state's shape."""

from device.geometry import Polygon
from service.blackjack.hands import is_natural, total
from service.settings.schema import Settings
from service.table.layout import Card, Hand, Round
from service.table.state import CardState, DealerState, HandState
from service.table.turns import active_hand

Size = tuple[int, int]


def rounded(polygon: Polygon, size: Size = (1, 1)) -> Polygon:
    return tuple((round(x / size[0], 4), round(y / size[1], 4)) for x, y in polygon)


def dealer_state(round_: Round, backs: list[Polygon], size: Size) -> DealerState:
    ranks = round_.dealer.ranks if round_.dealer.present else None
    points, soft = total(ranks) if ranks else (None, False)
    return {
        "cards": [_card_state(card, size) for card in round_.dealer.present],
        "face_down": len(backs),
        "backs": [rounded(back, size) for back in backs],
        "total": points,
        "soft": soft,
        "natural": is_natural(ranks or []),
        "bust": (points or 0) > 21,
    }


def hand_state(round_: Round, hand: Hand, settings: Settings, size: Size) -> HandState:
    """Without advice, which the table adds."""
    points, soft = total(hand.ranks) if hand.ranks else (None, False)
    outcome = round_.outcome_of(hand, settings.rules)
    return {
        "id": hand.id,
        "seat": hand.seat,
        "active": hand is active_hand(round_, hand.seat, settings),
        "cards": [_card_state(card, size) for card in hand.present],
        "total": points,
        "soft": soft,
        "natural": is_natural(hand.ranks or [], len(round_.family_of(hand))),
        "bust": (points or 0) > 21,
        "stood": hand.said_stand,
        "doubled": hand.is_doubled(settings.table.sideways_double),
        "split": round_.is_split(hand),
        "ahead": _ahead(points, round_.dealer.ranks, outcome),
        "outcome": outcome,
        "advice": None,
        "withheld": None,
    }


def _card_state(card: Card, size: Size) -> CardState:
    return {
        "id": card.id,
        "rank": card.rank,
        "suit": card.suit,
        "corners": rounded(card.corners, size) or None,
        "corrected": card.told is not None,
    }


def _ahead(points: int | None, dealer: list[str] | None, outcome: str | None) -> str | None:
    if outcome:
        return {"win": "player", "blackjack": "player", "push": "level", "void": None}.get(outcome, "dealer")
    if points is None or not dealer:
        return None
    against = total(dealer)[0]
    return "level" if points == against else "player" if points > against else "dealer"

"""Describes the table in the published state's shape. It only reads."""

from device.geometry import Polygon, Transform
from service.blackjack.hands import is_charlie, is_natural, total
from service.settings.schema import Settings
from service.table.counsel.advice import Counsel
from service.table.doubles import is_doubled
from service.table.follow.missing import may_be_under_its_hand
from service.table.follow.seats import Seats
from service.table.model import Card, Hand, Round
from service.table.state import CardState, DealerState, HandState, ShoeState, TableState
from service.table.turns import active_hand, led_seat

_INSURANCE_TURN = 2.0  # seconds that the LEDs give to insurance, then to the move
_FAULTS = ("no-camera", "error")
_IMPOSSIBLE = ("impossible-shoe", "impossible-table")


def describe(
    round_: Round, seats: Seats, shoe: ShoeState, counsel: Counsel, settings: Settings, now: float
) -> TableState:
    to_picture = seats.plane.to_picture
    lying = sorted((hand for hand in round_.hands if hand.lying), key=seats.left_to_right)
    hands = [_hand_state(round_, hand, counsel, settings, to_picture) for hand in lying]
    seat = led_seat(round_, settings)
    return {
        "status": counsel.status,
        "hint": counsel.hint,
        "led": _led([hand for hand in hands if hand["seat"] == seat], counsel, now),
        "round": round_.number,
        "insurance": counsel.insurance,
        "dealer": _dealer_state(round_, hands, counsel, to_picture),
        "hands": hands,
        "seats": [{"seat": seat, "zone": _rounded(zone)} for seat, zone in sorted(seats.zones.items())],
        "shoe": shoe,
        "practice": None,
        "undo": None,
    }


def _rounded(polygon: Polygon) -> Polygon:
    return tuple((round(x, 4), round(y, 4)) for x, y in polygon)


def _listed(round_: Round, holder: Hand, is_over: bool) -> list[Card]:
    """An outcome rests on all of a hand's cards, so one that may be out of sight is still shown with it."""
    return [c for c in holder.cards if c.present or (is_over and may_be_under_its_hand(round_, holder, c))]


def _dealer_state(
    round_: Round, hands: list[HandState], counsel: Counsel, to_picture: Transform
) -> DealerState:
    dealer, is_over = round_.dealer, round_.dealer_has_played and any(hand["outcome"] for hand in hands)
    ranks = dealer.ranks if dealer.lying else None
    points, soft = total(ranks) if ranks else (None, False)
    return {
        "seat": dealer.seat or None,
        "cards": [_card_state(card, to_picture) for card in _listed(round_, dealer, is_over)],
        "face_down": len(dealer.backs),
        "backs": [_rounded(to_picture.polygon(back)) for back in dealer.backs],
        "total": points,
        "soft": soft,
        "natural": is_natural(ranks or []),
        "bust": (points or 0) > 21 and not counsel.hint,
    }


def _hand_state(
    round_: Round, hand: Hand, counsel: Counsel, settings: Settings, to_picture: Transform
) -> HandState:
    points, soft = total(hand.ranks) if hand.ranks else (None, False)
    charlie = is_charlie(settings.rules, hand.ranks or [])
    outcome = None if counsel.hint or hand in counsel.withheld else round_.outcome_of(hand, settings.rules)
    return {
        "id": hand.id,
        "seat": hand.seat,
        "active": hand is active_hand(round_, hand.seat, settings),
        "cards": [_card_state(card, to_picture) for card in _listed(round_, hand, outcome is not None)],
        "total": points,
        "soft": soft,
        "natural": is_natural(hand.ranks or [], len(round_.family_of(hand))),
        "bust": (points or 0) > 21 and not charlie,
        "charlie": charlie,
        "stood": hand.said_stand,
        "doubled": is_doubled(hand, settings.table.sideways_double),
        "split": round_.is_split(hand),
        "ahead": None
        if counsel.hint or (hand.backs and not outcome)
        else _ahead(points, round_.dealer.ranks, outcome),
        "outcome": outcome,
        "advice": counsel.advice.get(hand),
        "withheld": counsel.withheld.get(hand),
    }


def _card_state(card: Card, to_picture: Transform) -> CardState:
    return {
        "id": card.id,
        "rank": card.rank,
        "suit": card.suit,
        "corners": _rounded(to_picture.polygon(card.corners)) or None,
        "corrected": card.told is not None,
    }


def _ahead(points: int | None, dealer: list[str] | None, outcome: str | None) -> str | None:
    if outcome:
        return {"win": "player", "blackjack": "player", "push": "level", "void": None}.get(outcome, "dealer")
    if points is None or not dealer:
        return None
    against = total(dealer)[0]
    return "level" if points == against else "player" if points > against else "dealer"


def _led(own: list[HandState], counsel: Counsel, now: float) -> str:
    """For the hands of the LEDs' seat."""
    if counsel.status in _FAULTS:
        return "fault"
    active = next((hand for hand in own if hand["active"]), None)
    in_doubt = active and (
        active["withheld"] not in (None, "thinking", "no-upcard") or active["total"] is None
    )
    if in_doubt or counsel.status in _IMPOSSIBLE:
        return "unsure"
    move = active["advice"]["action"] if active and active["advice"] else "idle"
    insurance_turn = move == "idle" or now // _INSURANCE_TURN % 2 == 0
    return "insurance" if own and counsel.insurance and counsel.insurance["take"] and insurance_turn else move

"""The advice that each hand was given, beside the move that the cards then showed."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypedDict

from service.blackjack.hands import is_natural
from service.settings.schema import Settings
from service.store.records import ROUND_RULES
from service.table.doubles import is_doubled
from service.table.legality import hint_if_impossible
from service.table.model import Card, Hand, Round
from service.table.state import AdviceState
from service.table.turns import has_stood


class Decision(TypedDict):
    seat: int
    cards: list[str]
    upcard: str
    best: str
    basic: str | None  # what the chart says
    ev: dict[str, float]
    move: str | None
    cost: float | None


class Situation(NamedTuple):
    card_ids: tuple[int, ...]
    cards: tuple[str, ...]
    upcard: str


@dataclass
class Offer:
    situation: Situation
    basic: str | None
    evs: list[dict[str, float]] = field(default_factory=list)  # they change as other seats draw


def situation_of(cards: list[Card], upcard: Card | None) -> Situation | None:
    """None while any of them is unread."""
    ranks = tuple(card.rank for card in cards if card.rank)
    if not (upcard and upcard.rank) or len(ranks) < len(cards):
        return None
    return Situation(tuple(card.id for card in cards), ranks, upcard.rank)


def note_advice(offers: list[Offer], situation: Situation, advice: AdviceState) -> None:
    offer = next((offer for offer in offers if offer.situation == situation), None)
    if offer is None:
        ids = situation.card_ids
        # One that is judged in hindsight goes before those that followed from it.
        later = (at for at, other in enumerate(offers) if other.situation.card_ids[:-1][: len(ids)] == ids)
        offers.insert(next(later, len(offers)), offer := Offer(situation, advice["basic"]))
    if advice["ev"] not in offer.evs[-1:]:
        offer.evs.append(advice["ev"])


def decisions_of(offers: list[Offer], round_: Round, settings: Settings) -> dict[Situation, Decision]:
    """Worked out afresh from the cards, so that corrections carry through."""
    by_id = {card.id: card for card in round_.cards()}
    decisions: dict[Situation, Decision] = {}
    for offer in offers:
        ids, ranks, upcard = offer.situation
        cards = [by_id[card_id] for card_id in ids if card_id in by_id]
        if situation_of(cards, round_.upcard) != offer.situation:
            continue
        hand = round_.holder_of(cards[0])
        if ids in round_.splits and round_.is_split(hand):
            move: str | None = "split"
        elif hand.card_ids[: len(ids)] == ids:
            move = _move_made(round_, hand, len(ids), settings)
        else:
            continue
        # When a player stood is not known, so a stand is judged on the shoe that suits it best.
        ev = min(offer.evs, key=lambda ev: cost_of(ev, "stand") or 0.0) if move == "stand" else offer.evs[-1]
        decisions[offer.situation] = {
            "seat": hand.seat,
            "cards": list(ranks),
            "upcard": upcard,
            "best": max(ev, key=ev.__getitem__),
            "basic": offer.basic,
            "ev": ev,
            "move": move,
            "cost": cost_of(ev, move),
        }
    return decisions


def record_of(
    round_: Round, offers: list[Offer], settings: Settings, running_count: int | None, new_shoe: bool
) -> dict[str, Any]:
    """A closed round as the history keeps it."""
    return {
        "ended": datetime.now(UTC).isoformat(timespec="seconds"),
        "void": round_.void,
        "dealer": [card.rank for card in round_.dealer.cards],
        "dealer_seat": round_.dealer.seat or None,
        "running_count": running_count,
        "number": round_.number,
        "new_shoe": new_shoe,
        "rules": {key: getattr(settings.rules, key) for key in ROUND_RULES},
        "names": list(settings.night.names),
        "stakes": list(settings.night.stakes),
        "hands": [
            {
                "seat": hand.seat,
                "cards": [card.rank for card in hand.cards],
                "doubled": is_doubled(hand, settings.table.sideways_double),
                "outcome": _final_outcome(round_, hand, settings),
            }
            for hand in round_.hands
        ],
        "decisions": list(decisions_of(offers, round_, settings).values()),
    }


def cost_of(ev: dict[str, float], move: str | None) -> float | None:
    return max(ev.values()) - ev[move] if move in ev else None


def _move_made(round_: Round, hand: Hand, held: int, settings: Settings) -> str | None:
    if round_.void:
        return None
    if held == 2 and is_doubled(hand, settings.table.sideways_double):
        return "double"
    if len(hand.cards) > held:
        return "hit"
    if hand.surrendered or _was_given_up(round_, hand, settings):
        return "surrender"
    ended_by_peek = settings.rules.peek and is_natural(round_.dealer.ranks or [])
    played_on = round_.dealer_has_played and not ended_by_peek and not hand.cleared_early
    # Some dealers give every split hand its second card before the first is played.
    return "stand" if played_on or has_stood(round_, hand, later_cards=3) else None


def _was_given_up(round_: Round, hand: Hand, settings: Settings) -> bool:
    first_two = len(hand.cards) == 2 and not round_.is_split(hand) and not is_natural(hand.ranks or [])
    return settings.rules.surrender and first_two and hand.cleared_early


def _final_outcome(round_: Round, hand: Hand, settings: Settings) -> str:
    if hint_if_impossible(round_, settings.table) or (hand.is_contested and not hand.is_bust):
        return "void"
    if not round_.void and _was_given_up(round_, hand, settings):
        return "surrender"
    return round_.outcome_of(hand, settings.rules) or "void"

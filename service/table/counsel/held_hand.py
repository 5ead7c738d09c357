"""Advice on a hand that someone describes, since the camera cannot see cards that are held."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from device.errors import BadInput
from service.blackjack.hands import VALUES, is_charlie, is_natural, legal_moves, total
from service.blackjack.question import Question, answer
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.table.state import CardState, TableState


def advise_held(
    rules: Rules,
    table: TableState,
    counted: Sequence[str],
    player: list[str],
    upcard: str | None = None,
    seen: Sequence[str] = (),
    hands: int = 1,
) -> dict[str, Any]:
    """`counted` is every card in the shoe's count, and `seen` any more that the camera missed.

    A hand with no decision has no action. Raises BadInput.
    """
    upcard = upcard or _upcard_on(table)
    showing = _already_showing(table, player, upcard)
    others = [*(Counter(counted) - Counter(showing)).elements(), *seen]
    points, soft = total(player)
    natural, charlie = is_natural(player, hands), is_charlie(rules, player)
    advice: dict[str, Any] = {"action": None, "ev": {}, "basic": None, "deviates": False, "insurance": None}
    try:
        unseen(rules.decks, [*player, upcard, *others])
        if legal_moves(rules, player, hands) or (natural and upcard == "A"):
            found = answer(rules, Question(player, upcard), others, hands)
            advice["insurance"] = found.insurance and found.insurance._asdict()
            if not natural:
                advice.update(action=found.action, ev=found.ev, basic=found.basic)
                advice["deviates"] = found.basic != found.action
    except BadInput as error:
        raise error.because("impossible-cards") from None
    return advice | {
        "dealer": upcard,
        "total": points,
        "soft": soft,
        "natural": natural,
        "charlie": charlie,
        "bust": points > 21 and not charlie,
        "other_cards": len(others),
        "confirmed": table["shoe"]["confirmed"],
    }


def _upcard_on(table: TableState) -> str:
    cards = table["dealer"]["cards"]
    if len(cards) != 1 or not (rank := cards[0]["rank"]):
        raise BadInput("the table does not show one upcard; give it as dealer")
    return rank


def _already_showing(table: TableState, player: list[str], upcard: str) -> list[str]:
    """The question's own cards that lie on the table, which must not leave the shoe twice.

    They are the upcard, and a hand that is the player's own so far, or cards that were drawn to it face up.
    """
    own = [
        ranks
        for ranks in (_ranks(hand["cards"]) for hand in table["hands"])
        if _values(ranks) == _values(player[: max(2, len(ranks))]) or _values(ranks) <= _values(player[2:])
    ]
    dealer = [rank for rank in _ranks(table["dealer"]["cards"][:1]) if VALUES[rank] == VALUES[upcard]]
    return dealer + max(own, key=len, default=[])


def _ranks(cards: list[CardState]) -> list[str]:
    return [card["rank"] for card in cards if card["rank"]]


def _values(ranks: Sequence[str]) -> Counter[int]:
    return Counter(VALUES[rank] for rank in ranks)

"""A question as people type it (`A,7 9`, `16 10`, `soft 18 vs 9`, `A7v9`), and its answer."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from device.errors import BadInput
from service.blackjack.chart import basic_action, basic_in_row, row_values
from service.blackjack.counting import at_true_count
from service.blackjack.hands import is_natural
from service.blackjack.notation import parse_cards
from service.blackjack.rules import Rules
from service.blackjack.shoe import Counts, unseen
from service.blackjack.solver import SideBet, advise_on, best_move, even_money, insurance_on
from service.checks import shown

_AGAINST = r"versus|against|contra|(?<!fi)(?<!se)vs?\.?"  # not the v of five or seven
_DEALER = r"(?:the |el )?(?:dealer|crupier)(?:['’]s)?"
_VERSUS = re.compile(rf"(?:{_AGAINST})(?: ?{_DEALER})?|{_DEALER}", re.IGNORECASE)
_SOFT, _HARD = "soft|blando|blanda|suave", "hard|duro|dura"
_TOTAL = re.compile(
    rf"(?:(?P<soft>{_SOFT}|s)|{_HARD}|h)?[ -]?(?P<points>[0-9]{{1,2}})(?: (?:(?P<after>{_SOFT})|{_HARD}))?"
)
_PAIR = re.compile(r"(?:pair|pareja|par)(?: of| de)? ?(10|[2-9atjqk])(?:'?s|ces|ses)?")
_HOW = "give a hand of two or more cards or a total, then the dealer's one upcard: upcard advise A,7 9"


class Total(NamedTuple):
    points: int
    soft: bool


class Question(NamedTuple):
    hand: list[str] | Total
    upcard: str


class Answer(NamedTuple):
    action: str
    ev: dict[str, float]
    basic: str  # the chart's move
    insurance: SideBet | None = None
    even_money: SideBet | None = None


def parse_question(words: Sequence[str]) -> Question:
    """Cards are tried before a total, so `22 5` is a pair of twos against a five. Raises BadInput."""
    text = " ".join(unicodedata.normalize("NFKC", " ".join(words)).split())
    with suppress(BadInput):
        *cards, upcard = parse_cards(text) or [""]
        if len(cards) > 1 and (len(words) == 1 or _one_card(words[-1])):
            return Question(cards, upcard)
    sides = _VERSUS.split(text)
    if len(sides) == 1:
        sides = list(words) if len(words) == 2 else text.rsplit(" ", 1)
    if len(sides) != 2 or not _one_card(sides[1]):
        raise BadInput(_HOW)
    return Question(_parse_hand(sides[0].strip(" ,;/")), parse_cards(sides[1])[0])


def answer(
    rules: Rules, question: Question, seen: Sequence[str] = (), hands: int = 1, count: float | None = None
) -> Answer:
    """`count` is the true count with the hand and the upcard in it. Raises BadInput."""
    hand, upcard = question

    def left_after(cards: Sequence[str]) -> Counts:
        left = unseen(rules.decks, [*cards, upcard, *seen])
        return left if count is None else at_true_count(left, count)

    offered = upcard == "A" and hands == 1
    if isinstance(hand, Total):
        row = "soft" if hand.soft else "hard", str(hand.points)
        ev = row_values(rules, *row, upcard, seen, hands, count)
        insurance = insurance_on(left_after(())) if offered else None
        return Answer(best_move(ev), ev, basic_in_row(rules, *row, upcard, list(ev)), insurance)
    left = left_after(hand)
    if offered and is_natural(hand):
        sure_thing, gain = even_money(rules, left)
        return Answer("stand", {"stand": gain}, "stand", insurance_on(left), sure_thing)
    action, ev = advise_on(rules, hand, upcard, left, hands)
    insurance = insurance_on(left) if offered and len(hand) == 2 else None
    return Answer(action, ev, basic_action(rules, hand, upcard, hands), insurance)


def _one_card(text: str) -> bool:
    return len(parse_cards(text)) == 1


def _parse_hand(text: str) -> list[str] | Total:
    if pair := _PAIR.fullmatch(text.lower()):
        return parse_cards(pair[1]) * 2
    found = _TOTAL.fullmatch(text.lower())
    if not found or re.fullmatch("[2-9]{2}", text):
        cards = parse_cards(text)
        if len(cards) < 2:
            raise BadInput(_HOW)
        return cards
    points, soft = int(found["points"]), bool(found["soft"] or found["after"])
    lowest = 12 if soft else 4
    if points == 21:
        raise BadInput("there is no decision to make: the hand has 21")
    if not lowest <= points <= 20:
        raise BadInput(f"{shown(text)} is no hand: a {'soft' if soft else 'hard'} total is {lowest} to 20")
    return Total(points, soft)

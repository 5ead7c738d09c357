"""Practice mode: a verdict after each move, and a question about the count now and then."""

from dataclasses import dataclass, field

from device.errors import BadInput
from service.blackjack.rules import Rules
from service.table.lifecycle import is_decided
from service.table.model import Round
from service.table.review.decisions import Decision, Situation
from service.table.state import CountAnswerState, PracticeState, TableState, VerdictState

_ASK_EVERY = 3  # rounds
_MOST_PHONES = 32
_NO_COST = 1e-9
_NO_PHONE = ""  # whoever answers without saying which phone they are


@dataclass
class _CountQuestion:
    round: int
    count: int  # when it was asked
    answers: dict[str, CountAnswerState] = field(default_factory=dict)


class Practice:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[Situation, str], VerdictState] = {}  # by move too, for this round
        self._last_round: list[VerdictState] = []
        self._last_id = 0
        self._question: _CountQuestion | None = None

    def follow(self, decisions: dict[Situation, Decision], round_: Round, rules: Rules, count: int) -> None:
        verdicts: dict[tuple[Situation, str], VerdictState] = {}
        for situation, decision in decisions.items():
            move, cost = decision["move"], decision["cost"]
            if move and cost is not None:
                known = self._verdicts.get((situation, move))
                verdicts[situation, move] = known or self._judge(decision, move, cost)
        self._verdicts = verdicts
        if any(round_.seen()):
            self._last_round = []
            if self._question and (self._question.round != round_.number or not is_decided(round_, rules)):
                self._question = None
        hole_card_may_show = not round_.dealer_has_played and (rules.peek or round_.dealer.backs)
        if not hole_card_may_show:
            self._ask_if_due(round_, rules, count)

    def close_round(self, round_: Round, rules: Rules, count: int) -> None:
        """The verdicts and the question stay up until the next deal."""
        self._last_round, self._verdicts = self._latest(), {}
        self._ask_if_due(round_, rules, count)  # the hole card may never have been shown

    def answer(self, said: int, phone: str | None) -> None:
        question, phone = self._question, phone or _NO_PHONE
        if not question or phone in question.answers or len(question.answers) >= _MOST_PHONES:
            raise BadInput("the count is not being asked for").because("not-asked")
        question.answers[phone] = {"said": said, "count": question.count, "right": said == question.count}

    def hide(self, state: TableState) -> None:
        """Take everything that gives the move or the count away out of a state about to be published."""
        for hand in state["hands"]:
            if hand["advice"] or hand["withheld"] == "thinking":
                hand["advice"], hand["withheld"] = None, "practice"
        state["insurance"] = state["shoe"]["running_count"] = state["shoe"]["true_count"] = None
        if state["led"] not in ("unsure", "fault"):
            state["led"] = "idle"
        answers = dict(self._question.answers) if self._question else {}
        shared = answers.pop(_NO_PHONE, None)
        practice: PracticeState = {
            "verdicts": self._latest(),
            "ask_count": self._question is not None and shared is None,
            "count_answer": shared,
            "count_answers": answers if self._question else None,
        }
        state["practice"] = practice

    def _ask_if_due(self, round_: Round, rules: Rules, count: int) -> None:
        due = round_.number % _ASK_EVERY == 0 and is_decided(round_, rules) and not round_.void
        if due and not self._question:
            self._question = _CountQuestion(round_.number, count)

    def _latest(self) -> list[VerdictState]:
        by_seat = {verdict["seat"]: verdict for verdict in sorted(self._verdicts.values(), key=_id)}
        return sorted(by_seat.values(), key=_id) or self._last_round

    def _judge(self, decision: Decision, move: str, cost: float) -> VerdictState:
        self._last_id += 1
        return {
            "id": self._last_id,
            "seat": decision["seat"],
            "cards": decision["cards"],
            "upcard": decision["upcard"],
            "move": move,
            "best": decision["best"],
            "basic": decision["basic"],
            "right": cost < _NO_COST,
            "cost": cost,
        }


def _id(verdict: VerdictState) -> int:
    return verdict["id"]

"""Puts the table's questions to the solver: at once for a replay, on a worker for the daemon."""

import logging
import threading
from dataclasses import dataclass

from device.errors import BadInput
from service.blackjack.chart import basic_action
from service.blackjack.rules import Rules
from service.blackjack.solver import advise
from service.table.counsel.edge import BackgroundEdges, Edges
from service.table.state import AdviceState

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TableQuestion:
    rules: Rules
    player: tuple[str, ...]
    upcard: str
    seen: tuple[str, ...]  # sorted
    hands: int


# A question that is absent is still being worked on. A word says why there is no advice.
Answers = dict[TableQuestion, AdviceState | str]


def solve(question: TableQuestion) -> AdviceState | str:
    rules, player, upcard, hands = question.rules, question.player, question.upcard, question.hands
    try:
        best = advise(rules, player, upcard, question.seen, hands)
        basic = basic_action(rules, player, upcard, hands)
    except BadInput:
        return "impossible-shoe"
    except Exception:
        log.exception("the solver failed on %s against %s", player, upcard)
        return "error"
    return {"action": best.action, "ev": dict(best.ev), "basic": basic, "deviates": basic != best.action}


class Advisor:
    """Answers before it returns. Without `edges`, the next round's edge stays unknown."""

    def __init__(self, edges: Edges | None = None) -> None:
        self.edges = edges
        self._answers: Answers = {}
        self.serial = 0  # rises when an answer comes in later than its question

    def ask(self, questions: list[TableQuestion]) -> Answers:
        known = self._answers
        self._answers = {
            question: known[question] if question in known else solve(question) for question in questions
        }
        return self._answers

    def close(self) -> None:
        if self.edges:
            self.edges.close()


class BackgroundAdvisor(Advisor):
    """Works through the newest questions in their order. A superseded answer is dropped."""

    def __init__(self) -> None:
        super().__init__(BackgroundEdges(self._count_answer))
        self._wanted: list[TableQuestion] = []
        self._changed = threading.Condition()
        self._closed = False
        self._worker = threading.Thread(target=self._work, name="solver", daemon=True)
        self._worker.start()

    def ask(self, questions: list[TableQuestion]) -> Answers:
        with self._changed:
            self._wanted = questions
            self._answers = {
                question: self._answers[question] for question in questions if question in self._answers
            }
            self._changed.notify()
            return dict(self._answers)

    def close(self) -> None:
        super().close()
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._worker.join(timeout=0.5)

    def _count_answer(self) -> None:
        with self._changed:
            self.serial += 1

    def _next(self) -> TableQuestion | None:
        with self._changed:
            while not self._closed:
                for question in self._wanted:
                    if question not in self._answers:
                        return question
                self._changed.wait()
        return None

    def _work(self) -> None:
        while question := self._next():
            answer = solve(question)
            with self._changed:
                self._answers[question] = answer
                self.serial += 1

"""Puts the table's questions to the solver: each hand's best move, and the next round's edge."""

import logging
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from device.errors import BadInput
from service.blackjack.chart import basic_action, edge_in_steps
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.blackjack.solver import advise
from service.table.counsel.worker import Worker
from service.table.state import AdviceState

log = logging.getLogger(__name__)


class TableQuestion(NamedTuple):
    rules: Rules
    player: tuple[str, ...]
    upcard: str
    seen: tuple[str, ...]  # sorted
    hands: int


class NextRound(NamedTuple):
    rules: Rules
    seen: tuple[str, ...]  # sorted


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


def _advice(question: TableQuestion) -> Iterator[AdviceState | str]:
    yield solve(question)


def _edge_so_far(wanted: NextRound) -> Iterator[float | None]:
    """In steps, since it costs as much as a whole chart and a new deal makes it useless."""
    try:
        yield from accumulate(
            edge_in_steps(wanted.rules, unseen(wanted.rules.decks, wanted.seen)), initial=0.0
        )
    except BadInput:
        yield None  # the shoe is impossible, or could run out
    except Exception:
        log.exception("the solver failed on the edge after %d cards", len(wanted.seen))
        yield None


class Advisor:
    """Moves and the edge have a worker each, so that advice never queues behind the edge."""

    def __init__(self, *, with_edge: bool = False, in_background: bool = False) -> None:
        self._with_edge = with_edge
        self._moves = Worker(_advice, "solver" if in_background else None)
        self._edges = Worker(_edge_so_far, "edge" if in_background else None)

    @property
    def serial(self) -> int:
        return self._moves.serial + self._edges.serial

    def ask(self, questions: list[TableQuestion]) -> Answers:
        return self._moves.ask(questions)

    def edge(self, wanted: NextRound | None) -> float | None:
        """None while it is not known. Asking for another, or for none, ends the work on the last."""
        return next(iter(self._edges.ask([wanted] if wanted and self._with_edge else []).values()), None)

    def close(self) -> None:
        self._moves.close()
        self._edges.close()

"""Practice mode: a verdict after each move, and a question about the count now and then."""

from device.errors import BadInput
from service.table.decisions import Decision
from service.table.state import CountAnswerState, PracticeState, TableState, VerdictState

_ASK_EVERY = 3  # rounds
_NO_COST = 1e-9


class Practice:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[int, str], VerdictState] = {}  # by offer and move, for this round
        self._last_round: list[VerdictState] = []
        self._last_id = 0
        self._asked_in_round = 0
        self._asking = False
        self._answer: CountAnswerState | None = None

    def follow(self, decisions: dict[int, Decision], round_number: int, settled: bool) -> None:
        verdicts: dict[tuple[int, str], VerdictState] = {}
        for position, decision in decisions.items():
            move, cost = decision["move"], decision["cost"]
            if move and cost is not None:
                verdicts[position, move] = self._verdicts.get((position, move)) or self._judge(
                    decision, move, cost
                )
        self._verdicts = verdicts
        if decisions:
            self._last_round = []
        if settled and round_number != self._asked_in_round:
            self._asked_in_round, self._answer = round_number, None
            self._asking = round_number % _ASK_EVERY == 0

    def close_round(self, count_carries_on: bool) -> None:
        """The verdicts stay up until the next round has a decision."""
        self._last_round, self._verdicts = self._latest(), {}
        self._asking = self._asking and count_carries_on

    def answer(self, said: int, count: int) -> None:
        if not self._asking:
            raise BadInput("the count is not being asked for")
        self._asking, self._answer = False, {"said": said, "count": count, "right": said == count}

    def hide(self, state: TableState) -> None:
        """Take everything that gives the move or the count away out of a state about to be published."""
        for hand in state["hands"]:
            if hand["advice"] or hand["withheld"] == "thinking":
                hand["advice"], hand["withheld"] = None, "practice"
        state["insurance"] = state["shoe"]["running_count"] = state["shoe"]["true_count"] = None
        if state["led"] not in ("unsure", "fault"):
            state["led"] = "idle"
        practice: PracticeState = {
            "verdicts": self._latest(),
            "ask_count": self._asking,
            "count_answer": self._answer,
        }
        state["practice"] = practice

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
            "right": cost < _NO_COST,
            "cost": cost,
        }


def _id(verdict: VerdictState) -> int:
    return verdict["id"]

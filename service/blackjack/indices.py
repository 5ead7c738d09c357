"""Index plays: the true counts at which the best move changes, worked out for the house rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

import numpy as np

from service.blackjack.chart import ROWS, UPCARDS, Deals, cell_values, hands_of, solve_deals
from service.blackjack.counting import at_true_count, true_count
from service.blackjack.hands import VALUES
from service.blackjack.rules import Rules
from service.blackjack.shoe import Counts, unseen, without
from service.blackjack.solver import TWO_CARDS, TwoCards, insurance_on

FARTHEST = 8  # true counts beyond this are too rare to learn a play for
INSURANCE = "insurance"
# The order in which a player thinks: each move is weighed against the best of those after it.
PRECEDENCE = ("surrender", "split", "double", "stand", "hit")
# Before the deal, which can move the count of one deck by three.
_SOLVED_COUNTS = (-11, -7, -3.5, 0, 2.5, 4.5, 6.5, 8.5, 11)
_COUNTS = np.linspace(-FARTHEST, FARTHEST, 20 * FARTHEST + 1)
# Only for putting the plays in order: how often a count comes, times what a counter bets on it.
_STAKED = np.exp(-((_COUNTS / 3) ** 2) / 2) * np.clip(_COUNTS, 1, None)


class IndexPlay(TypedDict):
    hand: str  # "16", "A-7", "10-10" or "insurance"
    dealer: str
    play: str
    at_or_above_true_count: float
    below: str  # the play at lower counts


class _Curves(NamedTuple):
    """One cell of the chart at each of `_COUNTS`."""

    chance: np.ndarray
    ev: dict[str, np.ndarray]


def _hand_name(table: str, row: str) -> str:
    return f"{row}-{row}" if table == "pairs" else f"A-{int(row) - 11}" if table == "soft" else row


def cell_of(index: IndexPlay) -> tuple[str, str, str]:
    """The table, row and upcard of any index but insurance."""
    first, _, second = index["hand"].partition("-")
    if second and first != second:
        return "soft", str(11 + int(second)), index["dealer"]
    return "pairs" if second else "hard", first, index["dealer"]


def indices_json(rules: Rules) -> dict[str, Any]:
    return {"rules": asdict(rules), "indices": indices(rules)}


@lru_cache(maxsize=2)
def indices(rules: Rules) -> tuple[IndexPlay, ...]:
    """The plays that gain most come first. A count includes the hand's own cards and the upcard."""
    full = unseen(rules.decks, ())
    shoes = [at_true_count(full, count) for count in _SOLVED_COUNTS]
    solved = [(shoe, solve_deals(rules, shoe)) for shoe in shoes]
    basic = solved[_SOLVED_COUNTS.index(0)][1]

    insured = _curves(solved, TWO_CARDS, "A", insuring=True)
    found = list(_crossings(INSURANCE, "A", insured, "insure", ["decline"], {"insure": 0, "decline": 1}))
    for table, rows in ROWS.items():
        for row, upcard in ((row, upcard) for row in rows if row != "21" for upcard in UPCARDS):
            curves, ev = _curves(solved, hands_of(table, row), upcard), cell_values(basic[upcard], table, row)
            moves = [move for move in PRECEDENCE if move in ev]
            for place, move in enumerate(moves[:-1]):
                # A pair that is not split is played by its total.
                if table != "pairs" or (move in ("surrender", "split") and "split" in moves):
                    found += _crossings(_hand_name(table, row), upcard, curves, move, moves[place + 1 :], ev)
    return tuple(index for _, index in sorted(found, key=lambda pair: -pair[0]))


def _curves(
    solved: Sequence[tuple[Counts, Deals]], hands: Sequence[TwoCards], upcard: str, insuring: bool = False
) -> _Curves:
    """Each hand's values by the count once it is dealt, averaged over the hands."""
    chance, sums = np.zeros(len(_COUNTS)), dict[str, np.ndarray]()
    for cards in hands:
        lefts = [without(shoe, [*cards, upcard]) for shoe, _ in solved]
        counts = [true_count(left) for left in lefts]
        dealt = [deals[upcard][cards] for _, deals in solved]
        if insuring:
            evs = [{"insure": insurance_on(left).ev, "decline": 0} for left in lefts]
        else:
            evs = [opening.ev for opening in dealt]
        chances = [
            shoe[VALUES[upcard] - 1] * (opening.chance if insuring else opening.played)
            for (shoe, _), opening in zip(solved, dealt, strict=True)
        ]
        weight = np.interp(_COUNTS, counts, chances)
        chance += weight
        for move in evs[0]:
            sums[move] = sums.get(move, 0) + weight * np.interp(_COUNTS, counts, [ev[move] for ev in evs])
    return _Curves(chance, {move: total / chance for move, total in sums.items()})


def _crossings(
    hand: str, upcard: str, curves: _Curves, move: str, others: Sequence[str], basic: Mapping[str, float]
) -> Iterator[tuple[float, IndexPlay]]:
    """Where `move` passes the best of the others, with what knowing that gains over basic strategy."""
    rivals = np.array([curves.ev[other] for other in others])
    lead = curves.ev[move] - rivals.max(axis=0)
    ahead = lead > 0
    departs = ahead != (basic[move] > max(basic[other] for other in others))
    worth = float((np.abs(lead) * curves.chance * _STAKED)[departs].sum())
    for at in np.flatnonzero(ahead[1:] != ahead[:-1]) + 1:
        rival = others[int(rivals[:, at].argmax())]
        play, below = (move, rival) if ahead[at] else (rival, move)
        count = round(float(_COUNTS[at]), 1) + 0.0  # never -0.0
        yield worth, IndexPlay(hand=hand, dealer=upcard, play=play, at_or_above_true_count=count, below=below)

"""The strategy chart and the edge, worked out by the solver. For a full shoe the chart is basic strategy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from device.errors import BadInput
from service.blackjack.counting import at_true_count
from service.blackjack.hands import VALUES, legal_moves, total
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, Counts, too_few_cards, unseen, without
from service.blackjack.solver import TWO_CARDS, Opening, TwoCards, advise_on, openings

Deals = dict[str, dict[TwoCards, Opening]]  # by upcard; what the shoe cannot deal is left out

UPCARDS = (*VALUE_NAMES[1:], "A")
ROWS = {
    "hard": tuple(map(str, range(5, 22))),
    "soft": tuple(map(str, range(13, 22))),
    "pairs": UPCARDS,
}
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
NOT_DEALT = "-"


def basic_action(rules: Rules, player: Sequence[str], upcard: str, hands: int = 1) -> str:
    """The chart's move for this hand, or its fallback where that move is not legal."""
    moves = legal_moves(rules, player, hands)
    return basic_in_row(rules, *row_of(player, "split" in moves), upcard, moves) if moves else "stand"


def basic_in_row(rules: Rules, table: str, row: str, upcard: str, moves: Sequence[str]) -> str:
    """The best of these moves by the chart."""
    ev = _basic_values(rules, table, row, VALUE_NAMES[VALUES[upcard] - 1])
    return max((move for move in moves if move in ev), key=ev.__getitem__)


def row_of(player: Sequence[str], may_split: bool) -> tuple[str, str]:
    """The table and the row in which a hand is looked up."""
    if may_split:
        return "pairs", VALUE_NAMES[VALUES[player[0]] - 1]
    points, soft = total(player)
    return "soft" if soft else "hard", str(points)


@cache
def hands_of(table: str, row: str) -> tuple[TwoCards, ...]:
    """The first two cards that a row stands for; pairs count as a total only if nothing else makes it."""
    if table == "pairs":
        return ((row, row),)
    hands = tuple(cards for cards in TWO_CARDS if total(cards) == (int(row), table == "soft"))
    return tuple(cards for cards in hands if cards[0] != cards[1]) or hands


def chart_json(rules: Rules, shoe: Counts | None = None) -> dict[str, Any]:
    """`shoe` is what is left before the deal; by default every card."""
    deals, gain = _full_shoe(rules) if shoe is None else _solved(rules, shoe)

    def code(table: str, row: str, upcard: str) -> str:
        return "S" if row == "21" else _code(cell_values(deals.get(upcard, {}), table, row))

    return {
        "rules": asdict(rules),
        "dealer": list(UPCARDS),
        **{
            table: {row: [code(table, row, upcard) for upcard in UPCARDS] for row in rows}
            for table, rows in ROWS.items()
        },
        "house_edge_percent": -100 * gain,
    }


def player_edge(rules: Rules, shoe: Counts | None = None) -> float:
    """The gain on a first bet of 1 in the next round, with the solver's play, never insured.

    Raises BadInput if the shoe could run out.
    """
    return (_full_shoe(rules) if shoe is None else _solved(rules, shoe))[1]


def edge_in_steps(rules: Rules, shoe: Counts) -> Iterator[float]:
    """Each upcard's share of `player_edge`, for a caller that has more urgent work to do in between."""
    for upcard in _upcards(shoe):
        yield _share(shoe, upcard, openings(rules, upcard, shoe))


def solve_deals(rules: Rules, shoe: Counts) -> Deals:
    return {upcard: openings(rules, upcard, shoe) for upcard in _upcards(shoe)}


def cell_values(dealt: Mapping[TwoCards, Opening], table: str, row: str) -> dict[str, float]:
    """Each move's value, averaged over the ways to be dealt this row. Empty if there is none."""
    hands = [dealt[cards] for cards in hands_of(table, row) if cards in dealt and dealt[cards].ev]
    return _average([(hand.played, hand.ev) for hand in hands], table)


def row_values(
    rules: Rules,
    table: str,
    row: str,
    upcard: str,
    seen: Sequence[str] = (),
    hands: int = 1,
    count: float | None = None,
) -> dict[str, float]:
    """As `cell_values`, but quicker for one cell. `count` is the true count once the hand is dealt."""
    shoe, weighted = unseen(rules.decks, [upcard, *seen]), []
    for low, high in hands_of(table, row):
        ways = shoe[VALUES[low] - 1] * without(shoe, [low])[VALUES[high] - 1]
        if ways:
            left = without(shoe, [low, high])
            blackjack = {1: left[-1], 10: left[0]}.get(VALUES[upcard], 0) / max(1, sum(left))
            left = left if count is None else at_true_count(left, count)
            # The high card first, so that a soft total after a split is not taken for a split ace.
            ev = advise_on(rules, [high, low], upcard, left, hands).ev
            weighted.append((ways * (1 - rules.peek * blackjack), ev))
    if not weighted:
        raise BadInput(f"impossible cards: no two of those left make {table} {row}; name the hand's cards")
    return _average(weighted, table)


def _solved(rules: Rules, shoe: Counts) -> tuple[Deals, float]:
    deals = solve_deals(rules, shoe)
    return deals, sum(_share(shoe, upcard, dealt) for upcard, dealt in deals.items())


def _upcards(shoe: Counts) -> list[str]:
    if not sum(shoe):
        raise too_few_cards()
    return [upcard for upcard, copies in zip(VALUE_NAMES, shoe, strict=True) if copies]


def _share(shoe: Counts, upcard: str, dealt: Mapping[TwoCards, Opening]) -> float:
    return shoe[VALUES[upcard] - 1] / sum(shoe) * sum(hand.chance * hand.gain for hand in dealt.values())


@lru_cache(maxsize=2)
def _full_shoe(rules: Rules) -> tuple[Deals, float]:
    return _solved(rules, unseen(rules.decks, ()))


@lru_cache(maxsize=600)
def _basic_values(rules: Rules, table: str, row: str, upcard: str) -> Mapping[str, float]:
    return row_values(rules, table, row, upcard)


def _average(weighted: Sequence[tuple[float, Mapping[str, float]]], table: str) -> dict[str, float]:
    whole = sum(weight for weight, _ in weighted)
    values: dict[str, float] = {}
    for weight, ev in weighted:
        for move, value in ev.items():
            if move != "split" or table == "pairs":
                values[move] = values.get(move, 0) + value * weight / whole
    return values


def _code(ev: Mapping[str, float]) -> str:
    """The best move's letter and, after a double or a surrender, what to do where that is not allowed."""
    if not ev:
        return NOT_DEALT
    best = max(ev, key=ev.__getitem__)
    if best not in ("double", "surrender"):
        return LETTERS[best]
    others = ("hit", "stand") if best == "double" or "split" not in ev else ("hit", "stand", "split")
    return LETTERS[best] + LETTERS[max(others, key=ev.__getitem__)].lower()

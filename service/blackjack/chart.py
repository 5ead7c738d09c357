"""Basic strategy and the house edge, worked out by the solver for a full shoe."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from service.blackjack.hands import VALUES, is_natural, legal_moves, total
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, unseen
from service.blackjack.solver import TWO_CARDS, TwoCards, advise, opening_values

# Each first move's expected value, for two cards and an upcard from a full shoe.
Solve = Callable[[Rules, TwoCards, str], Mapping[str, float]]

UPCARDS = (*VALUE_NAMES[1:], "A")
HARD_TOTALS = range(5, 22)
SOFT_TOTALS = range(13, 22)
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}


def basic_action(rules: Rules, player: Sequence[str], upcard: str, hands: int = 1) -> str:
    """The chart's move for this hand, or its fallback where that move is not legal."""
    moves = legal_moves(rules, player, hands)
    if not moves:
        return "stand"
    upcard = VALUE_NAMES[VALUES[upcard] - 1]
    if "split" in moves:
        rank = VALUE_NAMES[VALUES[player[0]] - 1]
        ev = _solve_one(rules, (rank, rank), upcard)
    else:
        ev = _total_values(_solve_one, rules, *total(player), upcard)
    return max((move for move in moves if move in ev), key=ev.__getitem__)


def chart_json(rules: Rules) -> dict[str, Any]:
    def total_row(points: int, soft: bool) -> list[str]:
        return [
            "S" if points == 21 else _code(_total_values(_solve_all, rules, points, soft, up))
            for up in UPCARDS
        ]

    def pair_row(rank: str) -> list[str]:
        return [_code(_solve_all(rules, (rank, rank), up)) for up in UPCARDS]

    return {
        "rules": asdict(rules),
        "dealer": list(UPCARDS),
        "hard": {str(points): total_row(points, False) for points in HARD_TOTALS},
        "soft": {str(points): total_row(points, True) for points in SOFT_TOTALS},
        "pairs": {rank: pair_row(rank) for rank in UPCARDS},
        "house_edge_percent": 100 * house_edge(rules),
    }


def house_edge(rules: Rules) -> float:
    """The share of the first bet lost on a round from a full shoe, with the solver's play, never insured."""
    size = 52 * rules.decks
    gain = 0.0
    for upcard, copies in zip(VALUE_NAMES, unseen(rules.decks, ()), strict=True):
        for cards in TWO_CARDS:
            gain += copies * _ways(rules, cards, upcard) * _deal_value(rules, cards, upcard)
    return -gain / (size * (size - 1) * (size - 2))


def _deal_value(rules: Rules, cards: TwoCards, upcard: str) -> float:
    blackjack = _blackjack_chance(rules, cards, upcard)
    if is_natural(cards):
        return (1 - blackjack) * rules.blackjack_pays
    best = max(_solve_all(rules, cards, upcard).values())
    return (1 - blackjack) * best - blackjack if rules.peek else best


def _blackjack_chance(rules: Rules, cards: TwoCards, upcard: str) -> float:
    shoe = unseen(rules.decks, [*cards, upcard])
    return {"A": shoe[-1], "10": shoe[0]}.get(upcard, 0) / sum(shoe)


def _ways(rules: Rules, cards: TwoCards, upcard: str) -> int:
    shoe = unseen(rules.decks, [upcard])
    first, second = (shoe[VALUES[card] - 1] for card in cards)
    return first * (first - 1) if cards[0] == cards[1] else 2 * first * second


_openings = lru_cache(maxsize=20)(opening_values)  # two whole charts


def _solve_all(rules: Rules, cards: TwoCards, upcard: str) -> Mapping[str, float]:
    """The quicker way when every hand is wanted."""
    return _openings(rules, upcard)[cards]


@lru_cache(maxsize=600)
def _solve_one(rules: Rules, cards: TwoCards, upcard: str) -> Mapping[str, float]:
    return advise(rules, cards, upcard).ev


@lru_cache(maxsize=600)
def _total_values(solve: Solve, rules: Rules, points: int, soft: bool, upcard: str) -> Mapping[str, float]:
    """Each move's value summed over the ways to be dealt this total; pairs only if nothing else is."""
    deals = [cards for cards in TWO_CARDS if total(cards) == (points, soft)]
    deals = [cards for cards in deals if cards[0] != cards[1]] or deals
    values: dict[str, float] = {}
    for cards in deals:
        weight = _ways(rules, cards, upcard) * (1 - rules.peek * _blackjack_chance(rules, cards, upcard))
        for move, value in solve(rules, cards, upcard).items():
            values[move] = values.get(move, 0) + weight * value
    values.pop("split", None)
    return values


def _code(ev: Mapping[str, float]) -> str:
    """The best move's letter and, after a double or a surrender, what to do where that is not allowed."""
    best = max(ev, key=ev.__getitem__)
    if best not in ("double", "surrender"):
        return LETTERS[best]
    others = ("hit", "stand") if best == "double" or "split" not in ev else ("hit", "stand", "split")
    return LETTERS[best] + LETTERS[max(others, key=ev.__getitem__)].lower()

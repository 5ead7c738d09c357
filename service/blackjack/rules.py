"""House rules, checked once when they are made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from service.checks import Check, boolean, checked, choice, known_key, number, whole


def _rule(default: Any, check: Check, about: str) -> Any:
    return field(default=default, metadata={"check": check, "about": about})


def _payout(value: object) -> float:
    odds = re.fullmatch(r"([0-9]{1,2}):([1-9][0-9]?)", value.strip()) if isinstance(value, str) else None
    return number(1, 2)(int(odds[1]) / int(odds[2]) if odds else value)


@dataclass(frozen=True)
class Rules:
    decks: int = _rule(1, whole(1, 8), "Decks in the shoe, 1 to 8.")
    shuffle: str = _rule(
        "every-round", choice("every-round", "shoe"), "every-round, or shoe to carry the count on."
    )
    hit_soft_17: bool = _rule(False, boolean, "The dealer hits soft 17.")
    double: str = _rule("any", choice("any", "9-11", "10-11"), "Hands that may double: any, 9-11 or 10-11.")
    double_after_split: bool = _rule(True, boolean, "A split hand may double.")
    split_hands: int = _rule(4, whole(1, 4), "Most hands after splitting, 1 to 4; 1 forbids it.")
    resplit_aces: bool = _rule(False, boolean, "Split aces may be split again.")
    surrender: bool = _rule(False, boolean, "Late surrender is offered.")
    peek: bool = _rule(True, boolean, "The dealer checks a hole card; off for the European game.")
    blackjack_pays: float = _rule(1.5, _payout, "What a blackjack pays: 1 to 2, or odds such as 6:5.")
    charlie: int = _rule(
        0, choice(0, 5, 6, 7), "A hand of this many cards wins at once: 5 to 7, or 0 for no."
    )
    dealer_wins_ties: bool = _rule(False, boolean, "The dealer wins every tie, two blackjacks too.")
    hit_split_aces: bool = _rule(False, boolean, "Split aces are played like any other split hand.")

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """A copy with these unchecked values. Raises BadInput naming the key."""
        checks = {rule.name: rule.metadata["check"] for rule in fields(self)}
        named = {known_key(key, checks, "rule"): value for key, value in changes.items()}
        return replace(self, **{key: checked(key, checks[key], value) for key, value in named.items()})

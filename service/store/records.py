"""What a stored round must look like. A text that does not fit has been damaged."""

import json
import math
from datetime import datetime
from typing import Any

from device.cards import RANKS

Record = dict[str, Any]

# The rules that decide what a round's cards pay and which moves were best, which are stored with it.
ROUND_RULES = {
    "blackjack_pays": (float, int),
    "hit_soft_17": bool,
    "peek": bool,
    "charlie": int,
    "dealer_wins_ties": bool,
    "decks": tuple(range(1, 9)),
    "double": ("any", "9-11", "10-11"),
    "double_after_split": bool,
    "split_hands": (1, 2, 3, 4),
    "resplit_aces": bool,
    "hit_split_aces": bool,
    "surrender": bool,
}

_CARDS = [(*RANKS, None)]
# A dict lists the fields, a list gives the shape of its items, and a tuple lists choices.
# A field that ends in ? may be absent: the first release's rounds have none of them.
_PLAY = {
    "dealer": _CARDS,
    "hands": [{"seat": int, "cards": _CARDS, "doubled": bool, "outcome": (str, None), "told?": (str, None)}],
    "decisions": [
        {
            "seat": int,
            "cards": _CARDS,
            "upcard": RANKS,
            "best": str,
            "ev": dict,
            "move": (str, None),
            "cost": (float, int, None),
        }
    ],
}
_ROUND = {
    "ended": str,
    "source": str,
    "void": bool,
    "running_count": (int, None),
    **_PLAY,
    "dealer_seat?": (int, None),
    "number?": int,  # the table's own number for it
    "new_shoe?": bool,  # no earlier round's cards are in its running count
    "rules?": {f"{name}?": shape for name, shape in ROUND_RULES.items()},
    "names?": [str],  # seat 1 first
    "stakes?": [(float, int)],
    "ends_night?": bool,  # someone began a new night after it
    "revision?": int,  # how often it has been corrected
    "counted?": bool,  # false if its cards never left the shoe
    "as_seen?": _PLAY,  # before any correction
}


def as_text(value: Record) -> str:
    return json.dumps(value, separators=(",", ":"))


def mark_of(record: Record) -> str | None:
    """How the shoe knows a round, which has no id until it is written. None for the first release's."""
    return f"{record['number']} {record['ended']}" if "number" in record else None


def parse_object(text: object) -> Record | None:
    """None if it is damaged."""
    if not isinstance(text, bytes):
        return None
    try:
        found = _DECODER.decode(text.decode("ascii"))
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


def parse_round(text: object) -> Record | None:
    """None if it is damaged."""
    record = parse_object(text)
    if record is None or not _fits(record, _ROUND):
        return None
    try:
        datetime.fromisoformat(record["ended"]).astimezone()
    except (ValueError, OverflowError, OSError):
        return None
    return record


def _fits(value: object, shape: object) -> bool:
    if isinstance(shape, tuple):
        return value in shape or type(value) in shape
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            _fits(value[name], part) if (name := key.removesuffix("?")) in value else name != key
            for key, part in shape.items()
        )
    return type(value) is shape


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise ValueError(digits)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)

"""What a stored round must look like. A text that does not fit has been damaged."""

import json
import math
from datetime import datetime
from typing import Any

from device.cards import RANKS

Record = dict[str, Any]

_CARDS = [(*RANKS, None)]
# A dict lists the fields that must be there, a list gives the shape of its items, and a tuple lists choices.
# Only the first release's fields belong here, since its rounds have no others.
_ROUND = {
    "ended": str,
    "source": str,
    "void": bool,
    "dealer": _CARDS,
    "running_count": (int, None),
    "hands": [{"seat": int, "cards": _CARDS, "doubled": bool, "outcome": (str, None)}],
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


def as_text(value: Record) -> str:
    return json.dumps(value, separators=(",", ":"))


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
            key in value and _fits(value[key], part) for key, part in shape.items()
        )
    return type(value) is shape


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise ValueError(digits)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)

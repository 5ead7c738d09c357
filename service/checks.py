"""Checks for values from outside. Each returns the clean value or raises BadInput with the limits."""

import math
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from device.camera.address import without_secrets
from device.errors import BadInput

Check = Callable[[object], Any]

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def shown(value: object) -> str:
    """A value as it is quoted in an error: short, on one line, and with no password."""
    text = without_secrets(repr(value)[:2000])
    return text if len(text) <= 40 else text[:37] + "..."


def checked(name: str, check: Check, value: object) -> Any:
    try:
        return check(value)
    except BadInput as error:
        raise BadInput(f"{name} {error}").because(error.reason, **error.values) from None


def nearest_name(name: str, known: Collection[str]) -> str | None:
    """What a misspelt name was probably meant to be."""
    from difflib import get_close_matches  # only a mistake needs it

    return next(iter(get_close_matches(name, list(known), n=1)), None)


def known_key(key: object, known: Collection[str], kind: str) -> str:
    """The key in its usual spelling, whatever its letter case; an unknown one gets a suggestion."""
    name = str(key).strip().lower().replace("-", "_")
    if name in known:
        return name
    near = nearest_name(name[:40], known)
    hint = f"did you mean {near}?" if near else f"use one of {', '.join(known)}"
    raise BadInput(f"unknown {kind} {shown(key)}; {hint}")


def boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.strip().lower() in _TRUTH:
        return _TRUTH[value.strip().lower()]
    raise BadInput(f"must be true or false, not {shown(value)}")


def _as_float(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return math.nan
    try:
        return float(value)
    except (ValueError, OverflowError):
        return math.nan


def number(low: float, high: float) -> Callable[[object], float]:
    def check(value: object) -> float:
        found = _as_float(value)
        if not low <= found <= high:
            raise BadInput(f"must be a number from {low:g} to {high:g}, not {shown(value)}")
        return found

    return check


def whole(low: int, high: int) -> Callable[[object], int]:
    def check(value: object) -> int:
        found = _as_float(value)
        if not (low <= found <= high and found.is_integer()):
            raise BadInput(f"must be a whole number from {low} to {high}, not {shown(value)}")
        return int(found)

    return check


def choice(*options: Any) -> Check:
    def check(value: object) -> Any:
        for option in options:
            if str(value).strip().lower() == str(option).lower():
                return option
        raise BadInput(f"must be one of {', '.join(map(str, options))}, not {shown(value)}")

    return check


def list_of(check: Check, most: int, what: str) -> Check:
    def check_all(value: object) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) > most:
            raise BadInput(f"must be a list of at most {most} {what}, not {shown(value)}")
        return tuple(check(item) for item in value)

    return check_all


def _is_text(character: str) -> bool:
    """Emoji are joined and tagged with unprintable marks, and a phone may know newer ones than Python."""
    in_emoji = character == "\u200d" or "\U000e0020" <= character <= "\U000e007f"
    new_emoji = "\U0001f000" <= character <= "\U0001faff" and unicodedata.category(character) == "Cn"
    return character.isprintable() or in_emoji or new_emoji


def text(longest: int) -> Callable[[object], str]:
    def check(value: object) -> str:
        if not isinstance(value, str) or len(value) > longest or not all(map(_is_text, value)):
            problem = f"must be one line of text, at most {longest} characters, not {shown(value)}"
            raise BadInput(problem).because("bad-text", longest=longest)
        return value.strip()

    return check

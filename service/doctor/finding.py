"""What one check found."""

from typing import NamedTuple

OK, NOTE, FAULT = "ok", "note", "FAULT"


class Finding(NamedTuple):
    level: str
    text: str
    fix: str = ""


def ok(text: str) -> Finding:
    return Finding(OK, text)


def note(text: str, fix: str = "") -> Finding:
    """Worth knowing, but Upcard can work."""
    return Finding(NOTE, text, fix)


def fault(text: str, fix: str) -> Finding:
    return Finding(FAULT, text, fix)


def from_error(message: object, otherwise: str) -> Finding:
    """Upcard's errors read "cause; fix" where they know the fix."""
    cause, _, fix = str(message).partition("; ")
    return fault(cause, fix or otherwise)

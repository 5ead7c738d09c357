"""Answers from a pipe, one to a line, or from a terminal, key by key. None depends on typing speed."""

import codecs
import re
from collections import deque
from collections.abc import Callable

from device.system.console import read_input
from service.game.look import to_ascii

LONGEST_ANSWER = 24
_ENTER, _END, _RUB_OUT, _WIPE = "\r\n", "\x04", "\x7f\b", "\x15"
_ESCAPE_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|O.)?")  # arrows, function keys and the like


def tidy(typed: str) -> str:
    """An answer without its case, accents and stray spaces. Other scripts stay, and so match nothing."""
    return " ".join("".join(to_ascii(char) or char for char in typed.strip("\ufeff")).lower().split())


class Keys:
    """The characters that arrive on a file descriptor. Raises EOFError at the end."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._decode = codecs.getincrementaldecoder("utf-8")(errors="replace").decode
        self._waiting: deque[str] = deque()

    def peek(self, seconds: float | None) -> str:
        """The next character, left in place; "" if none comes in time."""
        while not self._waiting:
            data = read_input(self._descriptor, seconds)
            if data is None:
                return ""
            if not data:
                raise EOFError
            self._waiting.extend(_ESCAPE_CODE.sub("", self._decode(data)))
        return self._waiting[0]

    def take(self) -> str:
        self.peek(None)
        return self._waiting.popleft()


def read_line(keys: Keys) -> str:
    """Only the start of an endless line is kept. A last line needs no line break."""
    typed = ""
    try:
        while (key := keys.take()) != "\n":
            if len(typed) <= LONGEST_ANSWER and not (key.isspace() and not typed[-1:].strip()):
                typed += key
    except EOFError:
        if not typed:
            raise
    return tidy(typed)


def read_keys(keys: Keys, at_once: Callable[[str], bool], echo: Callable[[str], None]) -> str:
    """An answer ends with Enter, unless its first key is one that answers `at_once`."""
    typed = ""
    while (key := keys.take()) not in _ENTER:
        if key == _END:
            raise EOFError
        if key in _RUB_OUT + _WIPE:
            kept = typed[:-1] if key in _RUB_OUT else ""
            echo("\b \b" * (len(typed) - len(kept)))
            typed = kept
        elif key.isprintable() and len(typed) < LONGEST_ANSWER and (typed or key != " "):
            typed += to_ascii(key)[:1] or "*"
            echo(typed[-1])
            if len(typed) == 1 and at_once(typed.lower()):
                break
    return tidy(typed)

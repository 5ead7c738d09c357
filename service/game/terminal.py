"""The player's terminal: shows a picture, asks a question, and is always left as it was found."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from typing import Literal, NamedTuple, TextIO

from rich.console import Console
from rich.text import Text

from device.system.console import polite_endings, single_keys
from service.game.keyboard import Keys, read_keys, read_line
from service.game.look import Look, Words

# Given the columns and rows that are free, the lines to show.
Picture = Callable[[int, int], list[Text]]

WIDEST = 79
_TALL = 1000  # a transcript scrolls, so height is no limit
_HOME, _ERASE_LINE, _ERASE_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"

DRILLS = ("hard", "soft", "pairs", "count", "mixed", "true-count", "indices", "countdown")
# Every way to give each answer, in either language so that scripts work. The first is shown.
SPELLINGS = {
    "hit": ("h", "hit", "pedir", "pedir carta", "carta"),
    "stand": ("s", "stand", "stay", "plantarse", "plantar"),
    "double": ("d", "double", "double down", "doblar"),
    "split": ("p", "split", "dividir"),
    "surrender": ("r", "surrender", "rendirse"),
    "hint": ("c", "coach", "hint", "consejo", "pista"),
    "show_count": ("k", "count", "cuenta"),
    "insure": ("i", "y", "yes", "si", "insure", "insurance", "seguro"),
    "decline": ("n", "no", ""),
    "deal": ("", "deal", "new", "new game", "juego nuevo", "nuevo"),
    "train": ("t", "train", "drill", "drills", "entrenar"),
    "reset": ("b", "reset", "reiniciar"),
    "confirm": ("y", "yes", "si"),
    "next": ("",),
    "skip": ("", "skip", "saltar"),
    "back": ("x", "back", "volver"),
    "hard": ("1", "hard", "duras"),
    "soft": ("2", "soft", "blandas"),
    "pairs": ("3", "pairs", "parejas"),
    "count": ("4", "count", "conteo"),
    "mixed": ("5", "mixed", "mezcla"),
    "true-count": ("6", "true count", "cuenta real"),
    "indices": ("7", "indices", "index", "index plays"),
    "countdown": ("8", "countdown", "contrarreloj"),
    "help": ("?", "help", "ayuda"),
    "quit": ("q", "quit", "exit", "salir"),
}
# Not in English, where a script's "s" for stand must not buy insurance.
_SPANISH_YES = {"insure": ("s",), "confirm": ("s",)}
_NUMBER_STARTS = "0123456789+-$"


class Leave(BaseException):
    """The player has quit, or is gone. A signal can raise it anywhere, so `except Exception` must miss it."""


class Answer(NamedTuple):
    choice: str | None  # None for anything that is not among the choices
    typed: str


def make_console(look: Look, file: TextIO) -> Console:
    colours: Literal["256", "standard"] = "256" if "256" in os.environ.get("TERM", "") else "standard"
    return Console(file=file, color_system=colours if look.screen else None, highlight=False)


class Terminal:
    def __init__(self, words: Words, keys: Keys, at_keyboard: bool, one_key: bool = False) -> None:
        self.words, self.look = words, words.look
        self._keys, self.at_keyboard = keys, at_keyboard
        self._one_key = one_key
        self.redraws = at_keyboard and self.look.screen
        self._console = make_console(self.look, StringIO())  # only lays out; `_write` does the writing
        self._last_picture: list[Text] = []
        self._first_picture = True

    @property
    def width(self) -> int:
        return max(20, min(self._console.width - 1, WIDEST))

    @property
    def _height(self) -> int:
        return self._console.height if self.at_keyboard else _TALL

    def ask(
        self, picture: Picture, notes: Sequence[Text], choices: Sequence[str], prompt: str = ""
    ) -> Answer:
        """Raises Leave on "quit", which is always a choice."""
        choices = [*choices, "quit"]
        gap = [Text()] if notes else []
        self._show(picture, [*self.wrap(notes), *gap, *self._menu(choices)])
        if self.at_keyboard and not self._one_key and "next" not in choices:
            prompt = prompt or self.words("then_enter")
        self._write(f"{prompt} > ".lstrip())
        known = {spelling: choice for choice in choices for spelling in self._spellings(choice)}
        typed = self._read(known)
        if known.get(typed) == "quit":
            raise Leave
        return Answer(known.get(typed), typed)

    def flash(self, picture: Picture, seconds: float, spare: int) -> None:
        """One frame of an animation, with `spare` lines left free. A transcript leaves it out."""
        if self.redraws:
            self._show(picture, [Text()] * spare)
            with suppress(EOFError, OSError):
                self._keys.peek(seconds)  # a key ends the wait

    def page(self, paragraphs: Sequence[Text]) -> None:
        """Show a long text, a screenful at a time."""
        self._last_picture = []
        if not self.at_keyboard:
            self.say(paragraphs)
            return
        room = max(5, self._height - 4)
        pages: list[list[Text]] = [[]]
        for paragraph in paragraphs:
            lines = self.wrap([paragraph])
            if pages[-1] and len(pages[-1]) + len(lines) > room:
                pages.append([])
            pages[-1] += lines
        for lines in pages:
            self.ask(still([*lines, Text()]), [], ["next"])

    def say(self, paragraphs: Sequence[Text]) -> None:
        self._write("\n" + self._render(self.wrap(paragraphs)))

    def wrap(self, paragraphs: Sequence[Text]) -> list[Text]:
        return [line for paragraph in paragraphs for line in paragraph.wrap(self._console, self.width)]

    def _spellings(self, choice: str) -> tuple[str, ...]:
        return (_SPANISH_YES.get(choice, ()) if self.words.lang == "es" else ()) + SPELLINGS[choice]

    def _menu(self, choices: Sequence[str]) -> list[Text]:
        lines = [Text()]
        for choice in choices:
            key = self._spellings(choice)[0] or self.words("enter")
            item = Text.assemble((f"[{key}]", "bold cyan"), " ", self.words(f"choice.{choice}"))
            if lines[-1] and len(lines[-1]) + 2 + len(item) > self.width:
                lines.append(Text())
            lines[-1].append(Text("  " if lines[-1] else "") + item)
        return lines

    def _show(self, picture: Picture, below: list[Text]) -> None:
        lines = picture(self.width, self._height - len(below) - 1)
        if self.redraws:
            # Scrolling first keeps what the shell showed. There is no second screen or hidden cursor
            # to switch back from, because a dropped connection could not.
            start = "\n" * self._height * self._first_picture + _HOME
            self._write(start + self._render(lines + below).replace("\n", _ERASE_LINE + "\n") + _ERASE_BELOW)
        else:
            self._write(self._render(below if lines == self._last_picture else [Text(), *lines, *below]))
        self._last_picture, self._first_picture = lines, False

    def _read(self, known: Mapping[str, str]) -> str:
        def at_once(key: str) -> bool:
            # Every other letter starts some word: "s" must wait, since it may become "split".
            return key == "q" or (self._one_key and (key in known or key not in _NUMBER_STARTS))

        try:
            return read_keys(self._keys, at_once, self._write) if self.at_keyboard else read_line(self._keys)
        except (EOFError, OSError):
            raise Leave from None
        finally:
            self._write("\r" if self.redraws else "\n")

    def _render(self, lines: Sequence[Text]) -> str:
        with self._console.capture() as capture:
            for line in lines:
                line.rstrip()
                self._console.print(line, soft_wrap=True)
        return capture.get()

    def _write(self, text: str) -> None:
        """Unbuffered, so that nothing is left to fail at exit once the reader has gone."""
        data = text.encode()
        try:
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]
        except OSError:
            raise Leave from None


def still(lines: list[Text]) -> Picture:
    return lambda _width, _height: lines


@contextmanager
def open_terminal(words: Words, one_key: bool) -> Iterator[Terminal]:
    """A hang-up or a polite kill ends the game as quitting does."""

    def leave(*_: object) -> None:
        for number in polite_endings():
            signal.signal(number, signal.SIG_IGN)  # a second one must not cut the tidying short
        raise Leave

    descriptor = 0
    for number in polite_endings():
        signal.signal(number, leave)
    with suppress(Leave), single_keys(descriptor) as at_keyboard:
        yield Terminal(words, Keys(descriptor), at_keyboard, one_key)

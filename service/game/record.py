"""The bankroll and the drill record, kept between games."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from device.errors import StorageError
from device.system.console import uninterrupted
from device.system.files import locked
from service.files import storage_error, write_whole
from service.game.look import CHIP

VERSION = 2  # version 1 has no best times
FILE_NAME = "game.json"
STARTING_BANKROLL = 1000 * CHIP
_LARGEST_FILE = 64 * 1024
_LARGEST_NUMBER = 10**15
_LOCK_SECONDS = 10


@dataclass
class Saved:
    bankroll: int = STARTING_BANKROLL
    asked: dict[str, int] = field(default_factory=dict)  # by drill
    right: dict[str, int] = field(default_factory=dict)
    owed: dict[str, int] = field(default_factory=dict)  # by missed decision: right answers still due
    best_ms: dict[str, int] = field(default_factory=dict)  # by timed drill


class Record:
    """Each change is made to what the file holds at that moment, so two games at once both count.

    Once the file cannot be read or written it is left alone, and the game goes on in memory.
    """

    def __init__(self, home: Path) -> None:
        self._path = home / FILE_NAME
        self.saved = Saved()
        self.fault: str | None = None
        self.refresh()

    def refresh(self) -> None:
        if not self.fault:
            try:
                self.saved = _load(self._path)
            except StorageError as error:
                self.fault = str(error)

    def add(self, amount: int) -> None:
        self.change(lambda saved: setattr(saved, "bankroll", saved.bankroll + amount))

    def reset_bankroll(self) -> None:
        self.change(lambda saved: setattr(saved, "bankroll", STARTING_BANKROLL))

    def change(self, edit: Callable[[Saved], None]) -> None:
        if not self.fault:
            try:
                with _locked(self._path):
                    saved = _load(self._path)
                    edit(saved)
                    write_whole(self._path, json.dumps({"version": VERSION, **asdict(saved)}).encode())
                    self.saved = saved
                return
            except StorageError as error:
                self.fault = str(error)
        edit(self.saved)


def _load(path: Path) -> Saved:
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_LARGEST_FILE))
        version = content.pop("version")
        if version > VERSION:
            raise StorageError(f"{path} was written by a newer Upcard")
        saved = Saved(**content)
        numbers = [content["bankroll"]]
        for table in (saved.asked, saved.right, saved.owed, saved.best_ms):
            numbers += table.values()
        if not all(type(number) is int and abs(number) < _LARGEST_NUMBER for number in numbers):
            raise ValueError
    except FileNotFoundError:
        return Saved()
    except OSError as error:
        raise storage_error("read", path, error) from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise StorageError(f"{path} is damaged; move it away to start a new record") from None
    return saved


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keeps other games out, and holds back Ctrl-C and hang-ups until the write is over."""
    try:
        with uninterrupted(), locked(path, _LOCK_SECONDS):
            yield
    except TimeoutError:
        raise StorageError(f"another program keeps {path} locked") from None
    except OSError as error:
        raise storage_error("write", path.parent, error) from None

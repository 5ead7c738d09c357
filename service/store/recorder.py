"""Writes the history on a thread of its own, since an SD card can stall for seconds."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from device.errors import StorageError
from service.store.database import Damaged, Database

log = logging.getLogger(__name__)

_RETRY_SECONDS = 15.0
_MOST_WAITING = 500  # rounds held in memory while the disk refuses them
_LAST_WRITE_SECONDS = 1.0


class Recorder:
    """Never raises: trouble shows in `fault`, and the advice goes on."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name
        self._changed = threading.Condition()
        self._rounds: list[dict[str, Any]] = []
        self._table: dict[str, Any] | None = None
        self._written: dict[str, Any] | None = None
        self._failure: str | None = None
        self._notice: str | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="history", daemon=True)

    @property
    def fault(self) -> str | None:
        return self._failure or self._notice

    def start(self, restore: Callable[[dict[str, Any]], None]) -> None:
        """Hand the saved table, if there is one, to `restore`, and begin to write."""
        try:
            self._database.check()
            if saved := self._database.saved_table(self._name):
                try:
                    restore(saved)
                except StorageError as error:
                    raise Damaged(f"{self._database.path} is damaged: {error}") from None
        except StorageError as error:
            self._fail(error)
        self._thread.start()

    def note(self, closed_rounds: list[dict[str, Any]], table: dict[str, Any]) -> None:
        with self._changed:
            if closed_rounds or table != self._table:
                self._rounds += closed_rounds[: max(0, _MOST_WAITING - len(self._rounds))]
                self._table = table
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(_LAST_WRITE_SECONDS)

    def flush(self) -> None:
        with self._changed:
            rounds, table = list(self._rounds), self._table
        if table is None:
            return
        try:
            self._database.write(rounds, self._name, table)
        except StorageError as error:
            self._fail(error)
            return
        with self._changed:
            del self._rounds[: len(rounds)]
            self._written, self._failure = table, None

    def _is_behind(self) -> bool:
        return bool(self._rounds) or self._table is not self._written

    def _work(self) -> None:
        closed = False
        while not closed:
            with self._changed:
                if self._failure:
                    self._changed.wait(_RETRY_SECONDS)
                else:
                    self._changed.wait_for(lambda: self._closed or self._is_behind())
                closed, behind = self._closed, self._is_behind()
            if behind:
                self.flush()

    def _fail(self, error: StorageError) -> None:
        earlier = self.fault
        try:
            if not isinstance(error, Damaged):
                raise error
            kept = self._database.set_aside()
            self._notice = f"the history was damaged; it is kept as {kept}, and a new one was started"
            self._failure = None
        except StorageError as lasting:
            self._failure = f"rounds are not being saved: {lasting}"
        if self.fault != earlier:
            log.error("%s", self.fault)

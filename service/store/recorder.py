"""The daemon's history. It writes on a thread of its own, since an SD card can stall for seconds."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from device.errors import StorageError
from service.store.database import Damaged, Database
from service.store.records import Record
from service.store.salvage import repair, salvage
from service.store.selection import Rounds
from service.store.tenure import Tenure

log = logging.getLogger(__name__)

T = TypeVar("T")

_RETRY_SECONDS = 15.0
_MOST_WAITING = 500  # rounds held in memory while the disk refuses them
_LAST_WRITE_SECONDS = 5.0  # a stalling card, within the 10 s that systemd allows for stopping


class Recorder:
    """Recording never raises: trouble shows in `fault`, and the advice goes on."""

    def __init__(self, database: Database, name: str, tenure: Tenure) -> None:
        self._database, self._name, self._tenure = database, name, tenure
        self._changed = threading.Condition()
        self._writing = threading.RLock()  # a repair must not lose a round that is written meanwhile
        self._rounds: list[Record] = []
        self._table: Record | None = None
        self._written: Record | None = None
        self._failure: str | None = None
        self._notice: str | None = None
        self._closed = False
        self.serial = 0  # rises whenever the stored rounds change
        self._thread = threading.Thread(target=self._work, name="history", daemon=True)

    @property
    def fault(self) -> str | None:
        return self._tenure.refusal or self._failure or self._notice

    def start(self, restore: Callable[[Record], None]) -> None:
        """Hand the saved table, if there is one, to `restore`, and begin to write."""
        if not self._tenure.refusal:  # else the saved table is the other daemon's
            try:
                self._resume(restore)
            except StorageError as error:
                self._fail(error)
        self._thread.start()

    def note(self, closed_rounds: list[Record], table: Record) -> None:
        if self._tenure.refusal:
            return
        with self._changed:
            if closed_rounds or table != self._table:
                self._rounds += closed_rounds[: max(0, _MOST_WAITING - len(self._rounds))]
                self._table = table
                self._changed.notify()

    def read(self, use: Callable[[Rounds], T]) -> T:
        """`use` is called again if it meets damage. Raises StorageError."""
        try:
            return use(self._database)
        except Damaged:
            if self._tenure.refusal:
                return use(salvage(self._database))
            return self._mending(lambda: use(self._database))

    def amend(self, edit: Callable[[Database], list[Record]]) -> list[Record]:
        """Store the rounds that `edit` gives in place of their old selves. Raises StorageError."""

        def edit_and_store() -> list[Record]:
            if changed := edit(self._database):
                self._database.replace(changed)
                self.serial += 1
            return changed

        with self._writing:
            self.flush()
            if self._failure:
                raise StorageError(self._failure)
            return self._mending(edit_and_store)

    def clear(self) -> int:
        """Raises StorageError."""
        with self._writing:
            count = self._mending(self._database.clear)
            with self._changed:
                self._rounds.clear()
            self.serial += 1
            return count

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(_LAST_WRITE_SECONDS)

    def flush(self) -> None:
        with self._writing:
            with self._changed:
                rounds, table = list(self._rounds), self._table
            if table is None:
                return
            try:
                self._mending(lambda: self._database.write(rounds, self._name, table))
            except StorageError as error:
                self._fail(error)
                return
            with self._changed:
                del self._rounds[: len(rounds)]
                self._written, self._failure = table, None
            self.serial += bool(rounds)

    def _resume(self, restore: Callable[[Record], None]) -> None:
        self._mending(self._database.check_pages)
        if saved := self._mending(lambda: self._database.saved_table(self._name)):
            try:
                restore(saved)
            except StorageError:
                self._repair(bad_table=self._name)

    def _mending(self, use: Callable[[], T]) -> T:
        with self._writing:
            try:
                return use()
            except Damaged:
                self._repair()
                return use()

    def _repair(self, bad_table: str | None = None) -> None:
        self._notice = repair(self._database, bad_table)
        log.error("%s", self._notice)

    def _is_behind(self) -> bool:
        return bool(self._rounds) or self._table is not self._written

    def _work(self) -> None:
        closed = False
        while not closed:
            with self._changed:
                if not self._failure:
                    self._changed.wait_for(lambda: self._closed or self._is_behind())
                elif not self._closed:
                    self._changed.wait(_RETRY_SECONDS)
                closed, behind = self._closed, self._is_behind()
            if behind:
                self.flush()

    def _fail(self, error: StorageError) -> None:
        earlier, self._failure = self._failure, f"rounds are not being saved: {error}"
        if self._failure != earlier:
            log.error("%s", self._failure)

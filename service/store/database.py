"""history.db: closed rounds, and the table as it last stood."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from device.errors import StorageError
from service.files import storage_error

FILE_NAME = "history.db"
VERSION = 1
MOST_ROUNDS = 20_000
_BUSY_SECONDS = 2.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rounds (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS tables (name TEXT PRIMARY KEY, saved TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Damaged(StorageError):
    """The file is not a sound history, and waiting will not mend it."""


class Database:
    """Each call opens the file afresh, so any thread or process may make it. All raise StorageError."""

    def __init__(self, home: Path) -> None:
        self.path = home / FILE_NAME

    def check(self) -> None:
        with self._reading() as database:
            if database and database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Damaged(f"{self.path} is damaged")

    def rounds(self, limit: int) -> list[dict[str, Any]]:
        """Newest first."""
        with self._reading() as database:
            query = "SELECT id, record FROM rounds ORDER BY id DESC LIMIT ?"
            rows = database.execute(query, (limit,)) if database else []
            return [{"id": round_id, **json.loads(record)} for round_id, record in rows]

    def saved_table(self, name: str) -> dict[str, Any] | None:
        with self._reading() as database:
            row = database and database.execute("SELECT saved FROM tables WHERE name = ?", (name,)).fetchone()
            return json.loads(row[0]) if row else None

    def write(self, rounds: list[dict[str, Any]], name: str, table: dict[str, Any]) -> None:
        """One transaction, so that a round is never both in the history and still on the table."""
        with self._connection("write", "rwc") as database:
            if not self._version(database):
                database.executescript(_SCHEMA)
            with database:
                database.executemany(
                    "INSERT INTO rounds (record) VALUES (?)", [(_compact(r),) for r in rounds]
                )
                database.execute(
                    "DELETE FROM rounds WHERE id <= (SELECT max(id) FROM rounds) - ?", (MOST_ROUNDS,)
                )
                database.execute("INSERT OR REPLACE INTO tables VALUES (?, ?)", (name, _compact(table)))

    def set_aside(self) -> Path:
        """Keep a damaged file under a name of its own, and make room for a new one."""
        names = (self.path.with_name(f"{FILE_NAME}.damaged-{number}") for number in range(1, 10**6))
        kept = next(name for name in names if not name.exists())
        journal = Path(f"{self.path}-journal")
        try:
            if journal.exists():
                journal.rename(f"{kept}-journal")
            self.path.rename(kept)
        except OSError as error:
            raise storage_error("set aside the damaged", self.path, error) from None
        return kept

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """None when nothing was ever stored. Opened for writing if allowed, to undo a write that was cut."""
        try:
            self.path.stat()  # not open(): closing any descriptor drops this process's locks on the file
            if not os.access(self.path, os.R_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        except FileNotFoundError:
            yield None
            return
        except OSError as error:
            raise storage_error("read", self.path, error) from None
        with self._connection("read", "rw") as database:
            yield database if self._version(database) else None

    @contextmanager
    def _connection(self, verb: str, mode: str) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            uri = f"{self.path.as_uri()}?mode={mode}"
            with closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)) as database:
                yield database
        except OSError as error:
            raise storage_error(verb, self.path, error) from None
        except (sqlite3.Error, ValueError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise Damaged(f"{self.path} is damaged: {error}") from None
            raise StorageError(f"cannot {verb} {self.path}: {error}") from None

    def _version(self, database: sqlite3.Connection) -> int:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise StorageError(f"{self.path} was written by a newer Upcard (format {version}); upgrade")
        return version


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))

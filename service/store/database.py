"""history.db: closed rounds, and the table as it last stood."""

import errno
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from device.errors import StorageError
from device.system.files import disk_of
from service.files import replacing, storage_error
from service.store.records import Record, as_text, parse_object, parse_round
from service.store.selection import Selection

FILE_NAME = "history.db"
VERSION = 2
MOST_ROUNDS = 20_000
LONGEST_ROW = 1_000_000
_BATCH = 200
_LAST_VERSION = 31  # a higher number is damage, not the future
_LAST_WRITABLE = b"\2\2"  # past this mark in the header, SQLite reads a file but will never write it
_BUSY_SECONDS = 10.0  # a backup keeps writers waiting while it reads
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG)
_SCHEMA = (
    "CREATE TABLE rounds (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL)",
    "CREATE TABLE tables (name TEXT PRIMARY KEY, saved TEXT NOT NULL)",
)
# Closing any descriptor of a file drops all of this process's locks on it, SQLite's too.
_in_use = threading.RLock()


class Damaged(StorageError):
    """The file is not a sound history, and waiting will not mend it."""


class Newer(StorageError):
    """The file is in a later release's format."""


class Database:
    """Each call opens the file afresh, so any thread or process may make it. All raise StorageError."""

    def __init__(self, home: Path) -> None:
        self.path = home / FILE_NAME

    def check_pages(self) -> None:
        """Quick, but blind to damage inside a round."""
        with self._reading() as database:
            if database and database.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
                raise self._damaged("some of its pages are broken")
        if database:
            with self.raw() as file:
                if file.read(20)[18:] > _LAST_WRITABLE:
                    raise self._damaged("its header is broken")

    def check(self) -> None:
        self.check_pages()
        if not all(parse_round(text) for _, text in self.round_texts()):
            raise self._damaged("a round cannot be read")
        if None in map(parse_object, self.table_texts().values()):
            raise self._damaged("the saved shoe cannot be read")

    def scan(self, selection: Selection, oldest_first: bool = False, after: int = 0) -> Iterator[Record]:
        """It reads a few rounds at a time, so a slow reader keeps no writer waiting."""
        order, before = "ASC" if oldest_first else "DESC", selection.before
        query = f"SELECT id, record FROM rounds WHERE id > ? AND id < ? ORDER BY id {order} LIMIT {_BATCH}"
        while True:
            with self._reading() as database:
                rows = database.execute(query, (after, before)).fetchall() if database else []
            for round_id, text in rows:
                if not after < round_id < before:  # or the next batch might be this one again
                    raise self._damaged("its rounds are out of order")
                after, before = (round_id, before) if oldest_first else (after, round_id)
                if not selection.may_take(text):
                    continue
                if (record := parse_round(text)) is None:
                    raise self._damaged("a round cannot be read")
                if selection.takes(record):
                    yield {"id": round_id, **record}
            if len(rows) < _BATCH:
                return

    def saved_table(self, name: str) -> Record | None:
        if (text := self.table_texts().get(name.encode())) is None:
            return None
        if (table := parse_object(text)) is None:
            raise self._damaged("the saved shoe cannot be read")
        return table

    def round_texts(self, limit: int = -1) -> Iterator[tuple[int, bytes]]:
        with self._reading() as database:
            if database:
                yield from database.execute("SELECT id, record FROM rounds ORDER BY id DESC LIMIT ?", [limit])

    def table_texts(self) -> dict[bytes, bytes]:
        with self._reading() as database:
            return dict(database.execute("SELECT name, saved FROM tables")) if database else {}

    def write(self, rounds: list[Record], name: str, table: Record) -> None:
        """One transaction, so that a round is never both in the history and still on the table."""
        if not self._exists():
            self.rewrite([], {})
        with self._connection("write") as database, database:
            is_older = self._check_format(database) < VERSION
            database.executemany("INSERT INTO rounds (record) VALUES (?)", [(as_text(r),) for r in rounds])
            database.execute(
                "DELETE FROM rounds WHERE id <= (SELECT max(id) FROM rounds) - ?", (MOST_ROUNDS,)
            )
            database.execute("INSERT OR REPLACE INTO tables VALUES (?, ?)", (name, as_text(table)))
            if is_older:
                database.execute(f"PRAGMA user_version = {VERSION}")

    def replace(self, rounds: list[Record]) -> None:
        """Each in place of the round with its `id`, in one transaction."""
        rows = [(as_text({key: r[key] for key in r if key != "id"}), r["id"]) for r in rounds]
        with self._connection("write") as database, database:
            self._check_format(database)
            database.executemany("UPDATE rounds SET record = ? WHERE id = ?", rows)

    def clear(self) -> int:
        """Delete every round, leaving no trace in the file, and say how many. The saved tables stay."""
        if not self._exists():
            return 0
        with self._connection("clear") as database:
            self._check_format(database)
            database.execute("PRAGMA secure_delete = OFF")  # it needs room, and the disk may be full
            with database:
                count = database.execute("DELETE FROM rounds").rowcount
                database.execute("DELETE FROM sqlite_sequence")
            database.execute("VACUUM")
        return count

    def rewrite(self, rounds: Iterable[tuple[int, bytes]], tables: Mapping[bytes, bytes]) -> None:
        """Put a new file in place, whole. So an empty file is damage, never a first write cut short."""
        with (
            _in_use,
            replacing(self.path) as new,
            self._connection("write", Path(new.name)) as database,
            database,
        ):
            database.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA user_version = {VERSION}; BEGIN; {';'.join(_SCHEMA)}"
            )
            database.executemany("INSERT INTO rounds VALUES (?, CAST(? AS TEXT))", rounds)
            database.executemany(
                "INSERT INTO tables VALUES (CAST(? AS TEXT), CAST(? AS TEXT))", tables.items()
            )
            Path(f"{self.path}-journal").unlink(missing_ok=True)  # or it would be played into the new file

    def copy_to(self, other: "Database") -> None:
        """As it stands at one moment, even while it is being written. A broken file is copied as it is."""
        try:
            with self._connection("copy") as source, closing(sqlite3.connect(other.path)) as copy:
                source.execute("BEGIN")
                if not source.execute("PRAGMA page_count").fetchone()[0]:
                    raise self._damaged("it is empty")
                source.backup(copy)
        except Damaged:
            with self.raw() as file, other.path.open("wb") as plain_copy:
                shutil.copyfileobj(file, plain_copy)

    def take_from(self, other: "Database") -> None:
        """Replace everything. In a sound file that is one transaction, which a running daemon waits for."""

        def give_up_if_busy(status: int, _left: int, _pages: int) -> None:
            if status == sqlite3.SQLITE_BUSY:
                raise StorageError(f"cannot write {self.path}: another program keeps it locked")

        with suppress(Damaged, Newer):
            self.check_pages()
            if self._exists():
                with other._connection("read") as source, self._connection("write") as database:
                    source.backup(database, progress=give_up_if_busy)
                return
        self.rewrite(other.round_texts(), other.table_texts())

    @contextmanager
    def raw(self) -> Iterator[BinaryIO]:
        try:
            with _in_use, self.path.open("rb", buffering=0) as file:
                yield file
        except OSError as error:
            raise storage_error("read", self.path, error) from None

    def _exists(self) -> bool:
        try:
            self.path.stat()
            if not os.access(self.path, os.R_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        except FileNotFoundError:
            return False
        except OSError as error:
            raise storage_error("read", self.path, error) from None
        return True

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """None when nothing was ever stored."""
        if not self._exists():
            yield None
            return
        with self._connection("read") as database:
            self._check_format(database)
            yield database

    @contextmanager
    def _connection(self, verb: str, path: Path | None = None) -> Iterator[sqlite3.Connection]:
        """Even a reader opens for writing if it is allowed to, to undo a write that was cut."""
        uri = f"{(path or self.path).absolute().as_uri()}?mode=rw"
        try:
            with _in_use, closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)) as database:
                database.text_factory = bytes  # a damaged text must not end the whole query
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_ROW)
                yield database
        except (sqlite3.Error, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in _DAMAGE:
                raise self._damaged(str(error)) from None
            denied = code == sqlite3.SQLITE_READONLY and not disk_of(self.path.parent).read_only
            cause = PermissionError(error) if denied else OSError(error)
            raise storage_error(verb, self.path, cause) from None

    def _check_format(self, database: sqlite3.Connection) -> int:
        """Gives its version. The tables must be ours, since a file from elsewhere can define any query."""
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if VERSION < version <= _LAST_VERSION:
            raise Newer(f"{self.path} was written by a newer Upcard (format {version}); upgrade")
        defined = {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")}
        if not 1 <= version <= VERSION or not defined.issuperset(sql.encode() for sql in _SCHEMA):
            raise self._damaged("it is not laid out as a history" if defined else "it is empty")
        return version

    def _damaged(self, cause: str) -> Damaged:
        return Damaged(f"{self.path} is damaged: {cause}")

"""Getting what can still be read out of a damaged history."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from device.errors import StorageError
from service.files import replacing, unused_name
from service.store.database import LONGEST_ROW, MOST_ROUNDS, Damaged, Database
from service.store.export import counted
from service.store.pages import loose_rows
from service.store.records import Record, parse_object, parse_round
from service.store.selection import LAST_ID, Selection


@dataclass(frozen=True)
class Salvage:
    texts: dict[int, bytes]  # the readable rounds by id, oldest first
    tables: dict[bytes, bytes]
    lost: int
    empty: bool  # the file has no bytes at all
    exact: bool  # else the loss was worked out from the gaps in the rounds' numbers

    def scan(self, selection: Selection, oldest_first: bool = False) -> Iterator[Record]:
        for round_id in self.texts if oldest_first else reversed(self.texts):
            record = parse_round(self.texts[round_id])
            if record and round_id < selection.before and selection.takes(record):
                yield {"id": round_id, **record}

    def __str__(self) -> str:
        if self.empty:
            return "the file is empty, so any rounds that it had are lost"
        if not self.texts and not self.exact:
            return "no round could be read"
        read = f"{counted(len(self.texts), 'round')} could be read"
        if not self.lost:
            return f"{read}, and none {'is' if self.exact else 'seems to be'} missing"
        return f"{read}, and {'' if self.exact else 'about '}{self.lost:,} could not"


def salvage(database: Database) -> Salvage:
    """Changes nothing. Raises StorageError, but never for damage."""
    tables = {}
    with suppress(Damaged):
        # Never from loose pages, which may hold an older shoe.
        found = database.table_texts().items()
        tables = {
            name: text for name, text in found if isinstance(name, bytes) and parse_object(text) is not None
        }
    try:
        database.check_pages()
        rows = list(database.round_texts(MOST_ROUNDS))
    except Damaged:
        with database.raw() as file:
            texts, last = _from_pages(file)
            lost = min(last, MOST_ROUNDS) - len(texts)
            return Salvage(texts, tables, lost, empty=not file.seek(0, os.SEEK_END), exact=False)
    texts = {round_id: text for round_id, text in rows[::-1] if 0 < round_id < LAST_ID and parse_round(text)}
    return Salvage(texts, tables, len(rows) - len(texts), empty=False, exact=True)


def repair(database: Database, bad_table: str | None = None) -> str:
    """Keep the file under another name, and put what can be read in its place. Says what was done."""
    found = salvage(database)
    tables = {
        name: text for name, text in found.tables.items() if not bad_table or name != bad_table.encode()
    }
    kept = unused_name(database.path.parent, f"{database.path.name}.damaged-{{}}")
    _keep(database, kept)
    try:
        database.rewrite(found.texts.items(), tables)
    except StorageError:
        with suppress(OSError):
            if database.path.samefile(kept):
                kept.unlink()  # or each new try would leave another
        raise
    shoe = "" if tables and not bad_table else "; the saved shoe is lost"
    return f"the history was damaged: {found}{shoe}; the original is kept as {kept}"


def _from_pages(file: BinaryIO) -> tuple[dict[int, bytes], int]:
    """The readable rounds, and the highest number that a round was given."""
    texts, counter = {}, 0
    for row_id, columns in loose_rows(file, LONGEST_ROW):
        match columns:
            case [None, bytes(text)] if 0 < row_id < LAST_ID and parse_round(text):
                texts[row_id] = text
            case [b"rounds", int(number)]:  # SQLite's own count
                counter = number
    ids = sorted(texts)
    # A round with a garbled, far higher number would push all the others out of the history.
    if len(ids) > 1 and (ids[-2] <= counter < ids[-1] or ids[-1] - ids[-2] >= MOST_ROUNDS):
        ids.pop()
    newest = ids[-1] if ids else 0
    recent = {round_id: texts[round_id] for round_id in ids if round_id > newest - MOST_ROUNDS}
    return recent, max(newest, counter)


def _keep(database: Database, kept: Path) -> None:
    try:
        os.link(database.path, kept)  # it needs no room, and no reading of bad sectors
    except OSError:
        with database.raw() as file, replacing(kept) as copy:
            shutil.copyfileobj(file, copy)

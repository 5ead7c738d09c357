"""Stored histories, and ways to damage them."""

from functools import cache

from service.store.database import Database
from service.store.selection import EVERY_ROUND
from tests.table.felt import Felt

PAGE = 4096


@cache
def played():
    """A closed round, and the table after it."""
    felt = Felt()
    felt.deal("6H", "KS QD")
    felt.lay("5C", 6.6)
    felt.take()
    felt.wait(4)  # the dealer may yet put the hole card down
    return felt.table.take_closed_rounds()[0] | {"source": "webcam"}, felt.table.save()


def store_rounds(home, count, **changes):
    """Each round's running count is its id."""
    record, table = played()
    database = Database(home)
    database.write([record | changes | {"running_count": n + 1} for n in range(count)], "table", table)
    return database


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def place_of(path, round_id):
    return path.read_bytes().rindex(b'"running_count":%d,' % round_id)


def spoil_round(path, round_id):
    overwrite(path, place_of(path, round_id), b"\xff")


def rounds_in(history):
    """Of a database or a salvage, newest first."""
    return list(history.scan(EVERY_ROUND))

"""Who sits where. The settings and each stored round hold lists of `names` and `stakes`, seat 1 first."""

from collections.abc import Iterable

from service.store.records import Record

_UNSET: Record = {"names": "", "stakes": 0.0}


def changed(lists: Record, seat: int, entries: Record) -> Record:
    """Those of the seat's entries that differ from what the lists hold."""
    return {key: value for key, value in entries.items() if value != _entry(lists, key, seat)}


def with_entries(lists: Record, seat: int, entries: Record) -> Record:
    padded = {key: _padded(lists, key, seat) for key in entries}
    return {key: [*was[: seat - 1], entries[key], *was[seat:]] for key, was in padded.items()}


def carried_back(records: Iterable[Record], latest: Record, seat: int, entries: Record) -> list[Record]:
    """Changes the rounds of whoever has the seat in `latest`, and not those under another name."""
    new = changed(latest, seat, entries)
    return [
        record | with_entries(record, seat, new)
        for record in records
        if _entry(record, "names", seat) == _entry(latest, "names", seat)
    ]


def _entry(lists: Record, key: str, seat: int) -> object:
    return _padded(lists, key, seat)[seat - 1]


def _padded(lists: Record, key: str, seats: int) -> list[object]:
    values = list(lists.get(key, ()))
    return values + [_UNSET[key]] * (seats - len(values))

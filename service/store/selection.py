"""Which stored rounds someone asks for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Protocol

from device.errors import BadInput
from service.checks import shown
from service.store.records import Record

LAST_ID = 2**48
TABLES = ("camera", "demo", "file")

_DAYS_AGO = {"today": 0, "yesterday": 1}
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}
_ENDED = re.compile(rb'"ended":"([^"]+)"')
_SOURCE = re.compile(rb'"source":"(\w*)"')


@dataclass(frozen=True)
class Selection:
    table: str | None = None
    since: datetime | None = None
    seat: int | None = None  # it had a hand, or dealt
    before: int = LAST_ID  # a round's id

    def takes(self, record: Record) -> bool:
        seats = [record.get("dealer_seat"), *(hand["seat"] for hand in record["hands"])]
        return (
            self.table in (None, table_of(record["source"]))
            and (self.since is None or ended_at(record) >= self.since)
            and (self.seat is None or self.seat in seats)
        )

    def may_take(self, text: object) -> bool:
        """Far cheaper than parsing, which matters when thousands of rounds are passed over."""
        if not isinstance(text, bytes):
            return True
        if self.table and (source := _SOURCE.search(text)) and table_of(source[1].decode()) != self.table:
            return False
        if self.since and (ended := _ENDED.search(text)):
            with suppress(ValueError, TypeError):
                if datetime.fromisoformat(ended[1].decode()) < self.since:
                    return False
        return self.seat is None or b'seat":%d' % self.seat in text


EVERY_ROUND = Selection()


class Rounds(Protocol):
    def scan(self, selection: Selection, oldest_first: bool = False) -> Iterator[Record]:
        """Each with its `id`, and newest first unless asked otherwise."""


def table_of(source: str) -> str:
    """Every camera looks at the same table."""
    return source if source in TABLES else "camera"


def ended_at(record: Record) -> datetime:
    return datetime.fromisoformat(record["ended"]).astimezone(UTC)


def moment(value: object, now: datetime | None = None) -> datetime:
    """A check. A date or time with no zone is in the device's own."""
    now, word = now or datetime.now(UTC), str(value).strip().lower()
    with suppress(ValueError, OverflowError, OSError):
        if word in _DAYS_AGO:
            day = now.astimezone().date() - timedelta(days=_DAYS_AGO[word])
            return datetime.combine(day, time()).astimezone(UTC)
        if span := re.fullmatch(r"([0-9]{1,5}) ?([hdw])", word):
            return now - timedelta(hours=int(span[1]) * _HOURS[span[2]])
        # In an address, the + of a time zone arrives as a space.
        spelt = re.sub(r"(:[0-9.]+) ([0-9]{2}:?[0-9]{2})$", r"\1+\2", word.upper())
        return datetime.fromisoformat(spelt).astimezone(UTC)
    raise BadInput(
        f"must be like 2026-12-25, 2026-12-25T20:00, today, yesterday, 6h, 7d or 4w, not {shown(value)}"
    )

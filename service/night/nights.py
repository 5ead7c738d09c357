"""Where one night ends and the next begins: after a long pause, or where someone said so."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from service.store.records import Record
from service.store.selection import LAST_ID, Rounds, Selection, ended_at

LONG_PAUSE = timedelta(hours=4)


class Night:
    """A table's latest night, or the latest before a round. Go through it once, newest round first."""

    def __init__(self, rounds: Rounds, table: str | None, before: int = LAST_ID) -> None:
        self._records = rounds.scan(Selection(table, before=before))
        self._is_latest = before == LAST_ID
        # These are known once it has been gone through.
        self.previous: Record | None = None  # the last round of the night before
        self.begun_by_tap = False  # someone tapped for a new night, and there was no long pause

    def __iter__(self) -> Iterator[Record]:
        later = None
        for record in self._records:
            paused = later is not None and is_long_pause(ended_at(record), ended_at(later))
            tapped = record.get("ends_night", False) and (later is not None or self._is_latest)
            if paused or tapped:
                self.previous, self.begun_by_tap = record, not paused
                return
            yield (later := record)


def is_long_pause(earlier: datetime, later: datetime) -> bool:
    return abs(later - earlier) >= LONG_PAUSE  # a Pi's clock can jump either way


def tonight(rounds: Rounds, table: str, now: datetime) -> Iterator[Record]:
    """The rounds of the night that the next round would belong to, newest first."""
    for place, record in enumerate(Night(rounds, table)):
        if place == 0 and is_long_pause(ended_at(record), now):
            return
        yield record

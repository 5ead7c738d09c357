"""The daemon's side of game night: it keeps the stored rounds, the shoe and the names in step."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import Protocol, TextIO

from device.errors import BadInput, NotFound, Unavailable
from service.night import corrections, seating
from service.night.nights import Night, tonight
from service.night.results import described
from service.night.totals import totals
from service.settings.schema import Settings
from service.store import export
from service.store.database import Database
from service.store.recorder import Recorder
from service.store.records import Record, mark_of
from service.store.selection import EVERY_ROUND, LAST_ID, Rounds, Selection, table_of
from service.table.commands import Command, Recount
from service.table.state import State


class Host(Protocol):
    @property
    def settings(self) -> Settings: ...
    def change_settings(self, changes: Mapping[str, object]) -> Settings: ...
    def check_may_store(self) -> None: ...
    def command(self, command: Command) -> State: ...
    def offer_undo(self, action: str, put_back: Callable[[], None]) -> None: ...


class Ledger:
    """For any thread but the frame loop's. Everything may raise StorageError."""

    def __init__(self, recorder: Recorder, source: Callable[[], str], host: Host) -> None:
        self._recorder, self._source, self._host = recorder, source, host
        self._changing = threading.Lock()

    @property
    def table(self) -> str:
        return table_of(self._source())

    def rounds(self, limit: int, selection: Selection = EVERY_ROUND) -> list[Record]:
        """Newest first."""
        found = self._recorder.read(lambda rounds: list(islice(rounds.scan(selection), limit)))
        return [self._describe(record, selection.seat) for record in found]

    def round(self, round_id: int) -> Record:
        return self._describe(self._recorder.read(lambda rounds: _find(rounds, round_id)))

    def totals(self, selection: Selection) -> Record:
        own, house = replace(selection, table=self.table), self._host.settings.rules
        return self._recorder.read(lambda rounds: totals(rounds, own, house))

    def write_csv(self, selection: Selection, out: TextIO, decisions: bool) -> None:
        def write(rounds: Rounds) -> None:
            out.seek(0)  # after a repair it starts again
            out.truncate()
            records = rounds.scan(selection, oldest_first=True)
            export.write_csv((self._describe(record, selection.seat) for record in records), out, decisions)

        self._recorder.read(write)

    def correct(self, round_id: int, changes: Record, revision: int | None = None) -> Record:
        """`revision` is the one that the person was shown, so that no phone overwrites another's work."""

        def correct(old: Record) -> Record:
            if revision not in (None, old.get("revision", 0)):
                raise BadInput("that round has been corrected since").because("round-changed")
            before, house = Selection(table_of(old["source"]), before=round_id), self._host.settings.rules
            return self._recorder.read(
                lambda rounds: corrections.corrected(old, changes, house, rounds.scan(before))
            )

        def put_back() -> None:
            self._revise(round_id, lambda record: corrections.taken_back(_same(record, old), old))

        old, new = self._revise(round_id, correct)
        self._host.offer_undo("round", put_back)
        return self._describe(new)

    def begin_night(self) -> None:
        """The last round is marked, so there is nothing to remember until the next is played."""
        self._mark_end_of_night(lambda rounds: list(islice(Night(rounds, self.table), 1)), True)

    def rejoin_night(self) -> None:
        def last_of_the_night_before(rounds: Rounds) -> list[Record]:
            night = Night(rounds, self.table)
            for _ in night:
                pass
            if not (night.previous and night.begun_by_tap):
                raise BadInput("this night was not begun by a tap").because("nothing-to-undo")
            return [night.previous]

        self._mark_end_of_night(last_of_the_night_before, False)

    def seat_player(self, seat: int, changes: Record, whole_night: bool) -> Settings:
        """`changes` has the seat's entry in `names`, in `stakes` or in both."""

        def carry_back(rounds: Rounds) -> list[Record]:
            return seating.carried_back(tonight(rounds, self.table, datetime.now(UTC)), old, seat, changes)

        with self._changing:
            old = vars(self._host.settings.night)
            if changed := seating.changed(old, seat, changes):
                self._host.change_settings({"night": seating.with_entries(old, seat, changed)})
                if whole_night:
                    self._amend(carry_back)
        return self._host.settings

    def rename_past_player(self, round_id: int, seat: int, changes: Record) -> None:
        """Whoever had the seat in that round, from the start of its night up to it."""

        def carry_back(rounds: Rounds) -> list[Record]:
            last = _find(rounds, round_id)
            night = Night(rounds, table_of(last["source"]), before=round_id + 1)
            return seating.carried_back(night, last, seat, changes)

        with self._changing:
            self._amend(carry_back)

    def _describe(self, record: Record, seat: int | None = None) -> Record:
        settings = self._host.settings
        # The last round's count is the count now, which a practising player is meant to be keeping.
        hidden = {"running_count": None} if settings.table.practice else {}
        return described(record, settings.rules, seat) | hidden

    def _amend(self, edit: Callable[[Database], list[Record]]) -> list[Record]:
        self._host.check_may_store()
        return self._recorder.amend(edit)

    def _mark_end_of_night(self, find: Callable[[Rounds], list[Record]], ends: bool) -> None:
        def unmark(rounds: Rounds) -> list[Record]:
            return [_same(_find(rounds, old["id"]), old) | {"ends_night": not ends} for old in marked]

        def put_back() -> None:
            self._amend(unmark)

        if marked := self._amend(lambda rounds: [record | {"ends_night": ends} for record in find(rounds)]):
            self._host.offer_undo("night", put_back)

    def _revise(self, round_id: int, revise: Callable[[Record], Record]) -> tuple[Record, Record]:
        """Gives the round as it was and as it is. If the shoe cannot follow, it is left as it was."""
        with self._changing:
            old, new = self._store_revised(round_id, revise)
            was, now = (tuple(corrections.counted_cards(record)) for record in (old, new))
            try:
                if was != now and table_of(old["source"]) == self.table:
                    self._host.command(Recount(mark_of(old), was, now))
            except Unavailable:
                self._store_revised(round_id, lambda stored: old | {"running_count": stored["running_count"]})
                raise
            return old, new

    def _store_revised(self, round_id: int, revise: Callable[[Record], Record]) -> tuple[Record, Record]:
        old: Record = {}

        def edit(database: Database) -> list[Record]:
            nonlocal old
            old = _find(database, round_id)
            later = database.scan(Selection(table_of(old["source"])), oldest_first=True, after=round_id)
            return corrections.recounted(old, revise(old), later)

        new = self._amend(edit)[0]
        return old, new


def _find(rounds: Rounds, round_id: int) -> Record:
    record = next(rounds.scan(Selection(before=min(round_id + 1, LAST_ID))), None)
    if record is None or record["id"] != round_id:
        raise NotFound(f"there is no round {round_id} in the history")
    return record


def _same(record: Record, old: Record) -> Record:
    """Raises NotFound unless it is still the `old` round: clearing or restoring the history reuses ids."""
    if record["ended"] != old["ended"]:
        raise NotFound(f"round {old['id']} is no longer in the history")
    return record

import csv
import io
import json
import random
import re
import sqlite3
from contextlib import closing

import pytest

from device.errors import StorageError
from service.doctor.storage import check_stored
from service.store import database as database_module
from service.store.database import Damaged, Database, Newer
from service.store.salvage import repair, salvage
from tests.daemon.histories import PAGE, overwrite, place_of, played, rounds_in, spoil_round, store_rounds


def ids(rounds):
    assert all(record["id"] == record["running_count"] for record in rounds)
    return sorted(record["id"] for record in rounds)


def rounds_on(page):
    return {int(number) for number in re.findall(rb'"running_count":(\d+),', page)}


def test_one_bad_byte_costs_one_round_of_the_export(upcard, home):
    path = store_rounds(home, 2000).path
    spoil_round(path, 700)
    before = path.read_bytes()
    run = upcard("history", "--csv")
    exported = [int(row["round"]) for row in csv.DictReader(io.StringIO(run.stdout))]
    assert (run.returncode, exported) == (0, [n for n in range(1, 2001) if n != 700])
    assert "1,999 rounds could be read, and 1 could not" in run.stderr and run.stderr.count("\n") == 1
    finding = next(check_stored(home))
    assert finding.level == "FAULT" and "history --repair" in finding.fix
    assert path.read_bytes() == before

    assert "1,999 rounds could be read" in upcard("history", "--repair").stdout
    assert (home / "history.db.damaged-1").read_bytes() == before
    again = upcard("history", "--json")
    assert (ids(json.loads(again.stdout)), again.stderr) == (exported, "")
    assert upcard("history", "--repair").stdout == "The history is sound.\n"


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [(b'"hands"', b'"hznds"'), (b'["K"', b'["Z"'), (b'"ended":"2', b'"ended":"x'), (b":false", b":12345")],
)
def test_damage_that_is_still_json_is_found(home, sound, spoilt):
    database = store_rounds(home, 1)
    overwrite(database.path, database.path.read_bytes().index(sound, PAGE), spoilt)
    with pytest.raises(Damaged):
        database.check()
    assert (salvage(database).texts, salvage(database).lost) == ({}, 1)


def test_any_zeroed_page_costs_only_the_rounds_on_it(home):
    database = store_rounds(home, 120)
    whole = database.path.read_bytes()
    for start in range(0, len(whole), PAGE):
        database.path.write_bytes(whole[:start] + bytes(PAGE) + whole[start + PAGE :])
        page = whole[start : start + PAGE]
        gone = rounds_on(page) if page[0] == 0x0D else set()
        found = salvage(database)
        assert ids(rounds_in(found)) == sorted(set(range(1, 121)) - gone), start
        assert found.lost == len(gone)


def test_a_file_cut_short_keeps_its_beginning(home):
    database = store_rounds(home, 120)
    kept = database.path.read_bytes()[: 10 * PAGE]
    database.path.write_bytes(kept + b"\x0d")
    found = salvage(database)
    assert set(found.texts) == rounds_on(kept) and len(found.texts) + found.lost == 120


@pytest.mark.parametrize("length", [3500, 4000, 4100, 9000, 30_000])
def test_rounds_longer_than_a_page_are_saved_too(home, length):
    database = store_rounds(home, 5, note="x" * length)
    sound = rounds_in(database)
    overwrite(database.path, 0, bytes(PAGE))
    assert rounds_in(salvage(database)) == sound


def test_after_any_bad_byte_the_history_goes_on_with_all_but_a_page_at_most(home):
    database = store_rounds(home, 60)
    whole, chance = database.path.read_bytes(), random.Random(3)
    pages = range(0, len(whole), PAGE)
    on_a_page = max(len(rounds_on(whole[start : start + PAGE])) for start in pages)
    page_headers = [start + at for start in pages for at in range(12)]
    for at in [*range(112), *chance.sample(page_headers, 60), *chance.sample(range(len(whole)), 60)]:
        database.path.write_bytes(whole)
        overwrite(database.path, at, bytes([whole[at] ^ chance.randrange(1, 256)]))
        try:
            database.check()
        except Newer:
            assert at == 63  # the format's number
            continue
        except Damaged:
            repair(database)
        database.write([played()[0]], "table", played()[1])
        assert len(rounds_in(database)) >= 61 - on_a_page, at


@pytest.mark.parametrize("at", range(8))
def test_a_bad_byte_in_the_saved_tables_index_is_found_and_costs_nothing(home, at):
    database = store_rounds(home, 3)
    with closing(sqlite3.connect(database.path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE type = 'index'").fetchone()
    overwrite(database.path, page * PAGE - 1 - at, b"\xe6")  # a page is filled from its end
    with pytest.raises(Damaged):
        database.check()
    repair(database)
    assert (ids(rounds_in(database)), database.saved_table("table")["version"]) == (
        [1, 2, 3],
        played()[1]["version"],
    )


def test_a_garbled_number_does_not_push_the_other_rounds_out(home):
    database = store_rounds(home, 60)
    with closing(sqlite3.connect(database.path)) as connection, connection:
        connection.execute("UPDATE rounds SET id = 2000000 WHERE id = 30")
    overwrite(database.path, 0, bytes(16))
    assert (len(salvage(database).texts), salvage(database).lost) == (59, 1)


def test_cleared_rounds_do_not_come_back(home):
    database = store_rounds(home, 200, source="a secret")
    assert database.clear() == 200 and b"a secret" not in database.path.read_bytes()
    store_rounds(home, 3)
    overwrite(database.path, 0, bytes(PAGE))
    assert (ids(rounds_in(salvage(database))), salvage(database).lost) == ([1, 2, 3], 0)


def test_a_repair_that_cannot_be_written_changes_nothing(home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    database = store_rounds(home, 20)
    spoil_round(database.path, 7)
    before = database.path.read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StorageError, match="No space"):
        repair(database)
    assert [path.read_bytes() for path in home.iterdir()] == [before]


def test_an_older_format_is_read_as_it_is_and_raised_by_the_first_write(home, monkeypatch):
    database = store_rounds(home, 2)
    monkeypatch.setattr(database_module, "VERSION", database_module.VERSION + 1)
    before = database.path.read_bytes()
    assert (ids(rounds_in(database)), database.path.read_bytes()) == ([1, 2], before)
    database.write([], "table", {})
    with closing(sqlite3.connect(database.path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (database_module.VERSION,)


class TestTheDaemon:
    def test_mends_a_zeroed_page_as_it_starts_and_keeps_the_shoe(self, rig):
        path = store_rounds(rig.home, 200).path
        start = place_of(path, 100) // PAGE * PAGE
        gone = len(rounds_on(path.read_bytes()[start : start + PAGE]))
        overwrite(path, start, bytes(PAGE))
        before = path.read_bytes()
        rig.start()
        assert f"{200 - gone} rounds could be read, and about {gone} could not" in rig.faults["storage"]
        assert (rig.home / "history.db.damaged-1").read_bytes() == before
        assert rig.state["round"] == 2
        rig.play_round()
        rig.until(lambda: rig.daemon.ledger.rounds(1)[0]["id"] == 201)
        assert len(rig.daemon.ledger.rounds(999)) == 201 - gone

    def test_mends_a_bad_round_when_it_meets_one(self, rig):
        spoil_round(store_rounds(rig.home, 20).path, 7)
        assert len(rig.start().daemon.ledger.rounds(50)) == 19
        rig.run(1)
        assert "19 rounds could be read, and 1 could not" in rig.faults["storage"]
        Database(rig.home).check()

    def test_keeps_the_rounds_when_only_the_shoe_is_damaged(self, rig):
        store_rounds(rig.home, 20).write([], "table", {"version": 1})
        rig.start().run(1)
        assert len(rig.daemon.ledger.rounds(50)) == 20 and not rig.state["shoe"]["confirmed"]
        assert "saved shoe" in rig.faults["storage"]

    def test_says_that_an_empty_file_has_lost_its_rounds(self, rig, upcard):
        (rig.home / "history.db").touch()
        run = upcard("history")
        assert run.returncode == 1 and "the file is empty" in run.stderr
        assert "the file is empty" in rig.start().faults["storage"]
        rig.play_round()
        rig.until(lambda: rig.daemon.ledger.rounds(1))

import csv
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from service.store import database
from service.store.database import Database
from service.store.recorder import Recorder
from service.store.tenure import Tenure
from tests.daemon.histories import played, rounds_in


def test_the_history_is_bounded(home, monkeypatch):
    monkeypatch.setattr(database, "MOST_ROUNDS", 3)
    record, table = played()
    Database(home).write([record] * 5, "table", table)
    assert [kept["id"] for kept in rounds_in(Database(home))] == [5, 4, 3]


def test_a_still_table_writes_nothing(rig, monkeypatch):
    writes, write = [], Database.write
    monkeypatch.setattr(Database, "write", lambda self, *args: (write(self, *args), writes.append(args)))
    rig.start().show("9H back", "KS 3D")
    assert writes[-1][2]["offers"]
    count = len(writes)
    rig.run(130)
    rig.stop()
    assert len(writes) == count


@pytest.mark.parametrize("damage", ["junk", "cut", "table"])
def test_a_damaged_history_is_kept_and_advice_goes_on(rig, damage):
    record, table = played()
    store = Database(rig.home)
    store.write([record] * 50, "table", {"version": 1} if damage == "table" else table)
    whole = store.path.read_bytes()
    damaged = {"junk": b"not a database" * 99, "cut": whole[: len(whole) // 2], "table": whole}[damage]
    store.path.write_bytes(damaged)
    (rig.home / "history.db.damaged-1").write_bytes(b"an earlier one")
    rig.start().show("9H back", "KS 3D")
    assert rig.lit == {"hit"}
    assert "history.db.damaged-2" in rig.faults["storage"]
    assert (rig.home / "history.db.damaged-2").read_bytes() == damaged
    assert (rig.home / "history.db.damaged-1").read_bytes() == b"an earlier one"


def test_a_newer_history_is_left_alone(rig):
    path = rig.home / "history.db"
    with closing(sqlite3.connect(path)) as newer:
        newer.execute(f"PRAGMA user_version = {database.VERSION + 1}")
    before = path.read_bytes()
    rig.start().play_round()
    assert "newer Upcard" in rig.faults["storage"]
    rig.stop()
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "readonly")]
)
def test_a_full_or_read_only_disk_is_shown_and_rounds_are_saved_once_it_mends(
    rig, monkeypatch, pragma, cause
):
    connect = sqlite3.connect

    def failing(*args, **options):
        connection = connect(*args, **options)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    with monkeypatch.context() as disk:
        disk.setattr(sqlite3, "connect", failing)
        rig.start().play_round()
        rig.show("9H back", "KS 3D")
        rig.until(lambda: "storage" in rig.faults)
        assert cause in rig.faults["storage"]
        assert rig.lit == {"hit"}
    rig.show("9H back", "KS 3D 7C")
    rig.until(lambda: not rig.faults and rig.daemon.ledger.rounds(5))


def test_a_round_is_written_once(home):
    record, table = played()
    recorder = Recorder(Database(home), "table", Tenure(home))
    recorder.note([record], table)
    recorder.flush()
    recorder.flush()
    assert (len(rounds_in(Database(home))), Database(home).saved_table("table")["round"]["number"]) == (1, 2)


def test_kill_9_at_200_random_moments_leaves_every_store_whole(home):
    killer = subprocess.run(
        [sys.executable, "-m", "tests.daemon.kill_writers", str(home), "200"], capture_output=True, text=True
    )
    assert killer.returncode == 0, killer.stderr
    assert json.loads(killer.stdout)["killed"] == 200


class TestHistoryCommand:
    @pytest.fixture(autouse=True)
    def stored(self, home):
        record, table = played()
        Database(home).write([record, record | {"source": "=cmd()"}], "table", table)

    def test_the_list_names_the_mistake(self, upcard):
        out = upcard("history", "--limit", 1).stdout
        assert "Round 2" in out and "Round 1" not in out
        assert "chose hit on K Q; stand was better by 1.5" in out

    def test_csv_keeps_text_as_text(self, upcard):
        rows = list(csv.DictReader(io.StringIO(upcard("history", "--csv").stdout)))
        assert [(row["cards"], row["outcome"], row["source"]) for row in rows] == [
            ("K|Q|5", "lose", "webcam"),
            ("K|Q|5", "lose", "'=cmd()"),
        ]
        assert "stand,hit,1.5" in upcard("history", "--csv", "--decisions").stdout

    def test_json(self, upcard):
        assert [record["id"] for record in json.loads(upcard("history", "--json").stdout)] == [1, 2]

    def test_a_damaged_file_gets_one_line_and_is_not_touched(self, upcard, home):
        (home / "history.db").write_text("junk" * 99)
        run = upcard("history")
        assert (run.returncode, run.stderr.count("\n"), "damaged" in run.stderr) == (1, 1, True)
        assert (home / "history.db").read_text() == "junk" * 99

    def test_it_is_cleared_after_a_question_and_the_shoe_stays(self, upcard, home):
        for answer in ("", "n\n"):
            assert upcard("history", "--clear", stdin=answer).returncode == 1
        assert upcard("history", "--clear", "--yes", "--limit", 1).returncode == 2
        assert len(rounds_in(Database(home))) == 2
        assert upcard("history", "--clear", stdin="y\n").stdout == "Deleted 2 rounds.\n"
        assert rounds_in(Database(home)) == [] and Database(home).saved_table("table")
        assert upcard("history", "--clear", "--yes").stdout == "Deleted 0 rounds.\n"

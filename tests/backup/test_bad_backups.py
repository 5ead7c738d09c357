"""A backup may have come from anywhere. A bad one is refused, and changes nothing."""

import json
import random
import sqlite3
import stat
import warnings
import zipfile
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest

from device.errors import BadInput, UpcardError
from service.backup.contents import MANIFEST
from service.store.database import Database
from tests.backup.folders import backup_of, contents, restore_into
from tests.daemon.histories import played, rounds_in, store_rounds

RULES = ("settings.toml", "[rules]\ndecks = 2\n")


@pytest.fixture
def archive(tmp_path):
    def make(*members, packing=zipfile.ZIP_DEFLATED, **manifest):
        path = tmp_path / "made.zip"
        with zipfile.ZipFile(path, "w", packing) as made, warnings.catch_warnings(action="ignore"):
            made.writestr(MANIFEST, json.dumps({"version": 1, "made": "2026-01-01", "files": []} | manifest))
            for name, content in members:
                made.writestr(name, content)
        return path

    return make


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("members", "options", "cause"),
    [
        ([(link("settings.toml"), "../elsewhere")], {}, "a link"),
        ([RULES, RULES], {}, "twice"),
        ([("decks/Big.json", bytes(3_000_000))], {}, "larger than 2 MB"),
        ([(f"decks/{n}.json", "") for n in range(101)], {}, "more than 100 files"),
        ([(f"{n}" * 30_000, "") for n in range(30)], {}, "list of files is too long"),
        ([RULES], {"packing": zipfile.ZIP_BZIP2}, "packed in a way"),
        ([RULES], {"version": 2}, "newer Upcard"),
        ([RULES], {"made": None}, "upcard-backup.json is damaged"),
        ([RULES], {"files": ["history.db"]}, "'history.db' is missing"),
        ([("settings.toml", "[rules]\ndecks = 9")], {}, ": settings.toml, line 2.*--skip-damaged"),
        ([("settings.toml", "version = 99")], {}, "newer Upcard"),
        ([RULES, ("history.db", "junk" * 99)], {}, "history.db is damaged"),
        ([RULES, ("history.db", "")], {}, "history.db is damaged"),
        ([RULES, ("pairings.json", "{}")], {}, "pairings.json is damaged"),
        ([RULES, ("game.json", "[]")], {}, "game.json is damaged"),
        ([RULES, ("decks/Blue.json", '{"version": 1}')], {}, "Blue.json is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused_with_the_cause(archive, used, members, options, cause):
    before = everything(used)
    with pytest.raises(BadInput, match=cause):
        restore_into(used, archive(*members, **options))
    assert everything(used) == before


def test_only_what_a_data_folder_holds_is_taken(archive, home, tmp_path):
    strays = ["../out.json", f"{tmp_path}/out.json", "decks/../../out.json", "decks/..\\out.json", "decks"]
    strays += ["decks/a/b.json", ".listening.json", "history.db-journal", "\x1b[2J"]
    file = archive(RULES, *((name, "{}") for name in strays), (link("decks/"), ".."))
    before = everything(tmp_path)
    said = restore_into(home, file)
    assert everything(tmp_path) == before | {home / "settings.toml": RULES[1].encode()}
    assert len(said) == len(strays) and all(line.isprintable() for line in said)


def test_a_file_longer_than_it_claims_is_not_unpacked(archive, home):
    file = archive(("history.db", bytes(5_000_000)))
    file.write_bytes(file.read_bytes().replace((5_000_000).to_bytes(4, "little"), (9).to_bytes(4, "little")))
    with pytest.raises(BadInput, match="damaged"):
        restore_into(home, file)


def test_the_rest_can_be_restored_on_request(archive, used):
    before = contents(used)
    (said,) = restore_into(used, archive(RULES, ("pairings.json", "{}")), skip_damaged=True)
    assert said.startswith("skipped pairings.json")
    assert contents(used)["pairings.json"] == before["pairings.json"]
    assert (used / "settings.toml").read_text() == RULES[1]


def test_only_the_rows_of_a_history_are_taken(home, tmp_path):
    with closing(sqlite3.connect(store_rounds(tmp_path / "odd", 3).path)) as odd:
        odd.execute("CREATE TRIGGER wipe AFTER INSERT ON tables BEGIN DELETE FROM rounds; END")
    restore_into(home, backup_of(tmp_path / "odd"))
    Database(home).write([], "table", played()[1])
    assert len(rounds_in(Database(home))) == 3


def test_an_endless_query_in_place_of_the_rounds_is_not_run(home, tmp_path):
    with closing(sqlite3.connect(store_rounds(tmp_path / "odd", 0).path)) as odd:
        odd.executescript(
            "DROP TABLE rounds; CREATE VIEW rounds AS WITH RECURSIVE n(id) AS "
            "(SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, '' AS record FROM n"
        )
    with pytest.raises(BadInput, match="not laid out as a history"):
        restore_into(home, backup_of(tmp_path / "odd"))


def test_a_backup_with_a_bad_byte_or_cut_short_is_refused_or_still_whole(used, tmp_path, monkeypatch):
    noon = SimpleNamespace(now=lambda zone=None: datetime(2026, 3, 6, 12, tzinfo=zone))
    monkeypatch.setattr("service.backup.packing.datetime", noon)  # so that the same bytes are hit every time
    file, chance, wanted = backup_of(used), random.Random(5), contents(used)
    whole, refused = file.read_bytes(), 0
    places = [*chance.sample(range(len(whole)), 30), *chance.sample(range(len(whole) - 450, len(whole)), 90)]
    for attempt, at in enumerate(places):
        changed = bytes([whole[at] ^ chance.randrange(1, 256)])
        file.write_bytes(whole[:at] + (changed + whole[at + 1 :] if attempt % 6 else b""))
        home = tmp_path / f"home{attempt}"
        try:
            restore_into(home, file)
            assert contents(home) == wanted
        except UpcardError:
            refused += 1
            assert everything(home) == {}
    assert refused > 60


@pytest.mark.parametrize(
    ("name", "cause"), [("none.zip", "No such file"), ("used", "directory"), ("used/game.json", "not a zip")]
)
def test_the_command_answers_in_one_line(upcard, used, tmp_path, name, cause):
    run = upcard("restore", tmp_path / name)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and cause in run.stderr

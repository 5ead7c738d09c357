import json
import os
import threading
import zipfile
from pathlib import Path

import pytest

from device.errors import StorageError
from service.settings.file import load_settings
from service.store.database import Database
from service.store.salvage import salvage
from tests.backup.folders import backup_of, contents, restore_into
from tests.daemon.histories import PAGE, overwrite, played, rounds_in, spoil_round, store_rounds
from tests.formats.test_samples import ALL, SAMPLES, cut_to, unpacked
from tests.hardware.test_laptops import run as without_unix

CAMERA = '[camera]\nsource = "{}"  # was rtsp://old:hunter1@cam/\nrotate = 90\n'


@pytest.mark.parametrize("name", ALL)
def test_a_folder_of_the_first_release_comes_back_whole_and_nothing_is_asked(upcard, home, tmp_path, name):
    old, file = tmp_path / "old", tmp_path / "mesa señor"
    unpacked(f"v1/{name}", old)
    untouched = {path: path.read_bytes() for path in old.rglob("*.*")}
    saved = upcard("backup", file, env={"UPCARD_HOME": str(old)})
    restored = upcard("restore", file)
    assert (saved.returncode, saved.stderr, restored.returncode, restored.stderr) == (0, "", 0, "")
    assert contents(home) == contents(old) and len(contents(home)) == len(untouched)
    assert {path: path.read_bytes() for path in old.rglob("*.*")} == untouched
    assert file.stat().st_mode & 0o077 == 0 and not list(home.glob("*restore*"))


@pytest.mark.parametrize("name", ALL)
def test_a_history_of_the_first_release_is_salvaged(home, name):
    rounds = unpacked(f"v1/{name}", home)["history"]["rounds"]
    overwrite(home / "history.db", 0, bytes(PAGE))
    assert cut_to(rounds, rounds_in(salvage(Database(home)))) == rounds


def test_the_first_format_of_backup_still_opens(home, used):
    assert restore_into(home, Path(__file__).parent / "v1.zip") == []
    assert contents(home) == contents(used)
    assert (home / "pairings.json").stat().st_mode & 0o077 == 0


def test_data_is_replaced_only_after_a_yes_and_can_be_brought_back(upcard, home, used, tmp_path):
    unpacked("v1/mid-round", tmp_path / "other")
    file = backup_of(tmp_path / "other")
    restore_into(home, backup_of(used))
    (home / "notes.txt").write_text("mine")
    for answer in ("", "\n", "no\n"):
        run = upcard("restore", file, stdin=answer)
        assert run.returncode == 1 and "nothing was changed" in run.stderr
    assert contents(home) == contents(used) and not list(home.glob("*restore*"))

    assert "before-restore-1.zip" in upcard("restore", file, stdin="Y\n").stdout
    assert contents(home) == contents(tmp_path / "other") and (home / "notes.txt").exists()
    undone = upcard("restore", home / "before-restore-1.zip", "--yes")
    assert contents(home) == contents(used) and "before-restore-2.zip" in undone.stdout
    phone = json.loads((SAMPLES / "v1/between-rounds.json").read_text())["devices"]["devices"][0]
    assert phone["name"] in undone.stdout


def test_both_commands_need_nothing_of_unix(home, used, tmp_path):
    assert without_unix("restore", backup_of(used)).returncode == 0
    assert without_unix("backup", tmp_path / "again.zip").returncode == 0
    restore_into(tmp_path / "new", tmp_path / "again.zip")
    assert contents(tmp_path / "new") == contents(used)


def test_a_backup_never_destroys_a_file(upcard, home, used, tmp_path):
    earlier = backup_of(used)
    before, history = earlier.read_bytes(), store_rounds(home, 1).path
    assert upcard("backup", earlier).returncode == 0
    assert (tmp_path / "used.zip.old").read_bytes() == before != earlier.read_bytes()
    for path, cause in ((history, "not an Upcard backup"), (tmp_path / "no" / "b.zip", "no folder")):
        run = upcard("backup", path)
        assert run.returncode == 1 and cause in run.stderr and run.stderr.count("\n") == 1
    assert len(rounds_in(Database(home))) == 1
    assert upcard("backup", tmp_path).returncode == 0 and list(tmp_path.glob("upcard-2*.zip"))


@pytest.mark.parametrize("folder", ["mistyped", "."])
def test_a_folder_with_no_data_is_named_and_no_backup_is_written(upcard, used, tmp_path, folder):
    earlier, wrong = backup_of(used), tmp_path / folder
    before = earlier.read_bytes()
    run = upcard("backup", earlier, env={"UPCARD_HOME": str(wrong)})
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert f"nothing to save in {wrong};" in run.stderr
    assert earlier.read_bytes() == before and not list(tmp_path.glob("*.old"))


def test_a_backup_taken_during_writes_is_of_one_moment(home, tmp_path):
    database, done = store_rounds(home, 300), threading.Event()
    database.write([], "table", {"rounds": 300})

    def write():
        number = 300
        while not done.wait(0.001):
            number += 1
            database.write([played()[0]], "table", {"rounds": number})

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for attempt in range(5):
            copy = tmp_path / f"copy{attempt}"
            assert restore_into(copy, backup_of(home)) == []
            assert len(rounds_in(Database(copy))) == Database(copy).saved_table("table")["rounds"]
    finally:
        done.set()
        writer.join()


def test_a_running_daemon_takes_a_restored_folder_up_and_adds_to_it(rig, upcard, used):
    rig.start({}).play_round()
    assert upcard("restore", backup_of(used), "--yes").returncode == 0
    rig.run(3)
    assert rig.daemon.settings == load_settings(used)
    rig.ask(rig.daemon.change_settings, {"table": {"deck": "", "region": [], "discard": []}})
    rig.play_round()
    rig.until(lambda: len(rig.daemon.ledger.rounds(9)) == 4)
    assert rounds_in(Database(rig.home))[1:] == rounds_in(Database(used)) and rig.faults == {}


def test_an_empty_backup_returns_a_running_daemon_to_the_defaults(rig, tmp_path):
    (rig.home / "settings.toml").write_text("[rules]\ndecks = 6\n")
    store_rounds(rig.home, 2)
    rig.start({})
    restore_into(rig.home, backup_of(tmp_path / "empty"))
    rig.run(3)
    assert (rig.daemon.settings.rules.decks, rig.daemon.ledger.rounds(9), rig.faults) == (1, [], {})


@pytest.mark.parametrize("damage", [b"", b"junk" * 2000])
def test_a_ruined_history_is_replaced_and_kept(home, used, damage):
    (home / "history.db").write_bytes(damage)
    restore_into(home, backup_of(used))
    assert contents(home) == contents(used)
    assert zipfile.ZipFile(home / "before-restore-1.zip").read("history.db") == damage


def test_damage_is_named_by_the_backup_and_salvaged_by_the_restore(upcard, home, tmp_path):
    spoil_round(store_rounds(home, 30).path, 9)
    run = upcard("backup", tmp_path / "b.zip")
    assert run.returncode == 0 and "history.db is damaged" in run.stderr
    (warning,) = restore_into(tmp_path / "new", tmp_path / "b.zip")
    assert "29 rounds could be read, and 1 could not" in warning
    assert len(rounds_in(Database(tmp_path / "new"))) == 29


def test_a_disk_that_fills_up_at_any_point_loses_nothing(tmp_path, used, monkeypatch):
    unpacked("v1/mid-round", tmp_path / "other")
    file, before, outcomes = backup_of(used), contents(tmp_path / "other"), set()
    for syncs in range(20):
        home, left = tmp_path / f"home{syncs}", iter(range(syncs))
        unpacked("v1/mid-round", home)

        def sync(_, left=left):
            if next(left, None) is None:
                raise OSError(28, "No space left on device")

        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", sync)
            try:
                restore_into(home, file)
                outcome = "whole"
            except StorageError as error:
                outcome = "part" if "before-restore-1.zip" in str(error) and "part" in str(error) else "none"
        if outcome == "part":
            restore_into(home, home / "before-restore-1.zip")
        assert contents(home) == (contents(used) if outcome == "whole" else before)
        outcomes.add(outcome)
    assert outcomes == {"none", "part", "whole"}


@pytest.mark.parametrize("source", ["rtsp://ann:hunter2@cam/live", "http://cam/video?user=ann&pwd=hunter2"])
class TestACamerasPassword:
    @pytest.fixture(autouse=True)
    def settings(self, home, source):
        (home / "settings.toml").write_text(CAMERA.format(source))

    def test_comes_back_private(self, home, tmp_path):
        assert restore_into(tmp_path / "new", backup_of(home)) == []
        assert load_settings(tmp_path / "new").camera.source.is_whole
        assert (tmp_path / "new/settings.toml").stat().st_mode & 0o077 == 0

    def test_can_be_left_out_and_is_then_asked_for(self, home, tmp_path):
        file = backup_of(home, password=False)
        assert b"hunter" not in zipfile.ZipFile(file).read("settings.toml")
        (warning,) = restore_into(tmp_path / "new", file)
        assert "lacks the camera's password" in warning
        assert load_settings(tmp_path / "new").camera.rotate == 90

    def test_is_not_lost_by_restoring_a_backup_without_it(self, home, source):
        assert restore_into(home, backup_of(home, password=False)) == []
        assert (home / "settings.toml").read_text() == CAMERA.format(source)

    def test_is_left_out_of_a_file_with_a_mistake_too(self, home, source):
        unquoted = source.replace("hunter2", "hunter#hunter")
        (home / "settings.toml").write_text(f"[camera]\nsource = {unquoted}\n", encoding="utf-16")
        packed = zipfile.ZipFile(backup_of(home, password=False)).read("settings.toml")
        assert b"source" in packed and b"hunter" not in packed

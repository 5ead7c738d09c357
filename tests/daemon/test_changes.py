"""The settings in force are what the file and the flags say, or a fault says otherwise."""

import os

import pytest

from device.errors import StorageError
from service.settings.file import load_settings, save_settings


@pytest.fixture
def file(rig):
    path = rig.home / "settings.toml"
    path.write_text("# mine\n[rules]\ndecks = 6\n")
    rig.start({})
    return path


@pytest.fixture
def disk(monkeypatch):
    class Disk:
        full = False

    def sync(_):
        if Disk.full:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    return Disk


def change(rig, **rules):
    rig.ask(rig.daemon.change_settings, {"rules": rules})


def change_on_a_full_disk(rig, disk, **rules):
    disk.full = True
    with pytest.raises(StorageError, match=r"until a restart.*No space"):
        change(rig, **rules)


def test_a_change_is_refused_while_the_file_has_a_mistake(rig, file):
    file.write_text("[rules]\ndecks = six\n")
    with pytest.raises(StorageError, match=r"nothing was changed.*line 2"):
        change(rig, decks=8)
    rig.run(3)
    assert rig.daemon.settings.rules.decks == 6 and "line 2" in rig.faults["settings"]
    file.write_text("[rules]\ndecks = 1\n")
    rig.run(3)
    assert (rig.daemon.settings.rules.decks, rig.faults) == (1, {})


def test_a_change_that_the_disk_refuses_applies_says_so_and_is_saved_when_there_is_room(rig, file, disk):
    before = file.read_text()
    change_on_a_full_disk(rig, disk, surrender=True)
    rig.run(10)
    assert rig.daemon.settings.rules.surrender and "No space" in rig.faults["settings"]
    assert file.read_text() == before
    disk.full = False
    rig.until(lambda: not rig.faults)
    assert load_settings(rig.home) == rig.daemon.settings and rig.daemon.settings.rules.surrender
    assert list(rig.home.glob("*settings*")) == [file]


def test_a_later_change_saves_the_earlier_one_too(rig, file, disk):
    change_on_a_full_disk(rig, disk, surrender=True)
    disk.full = False
    change(rig, decks=2)
    rules = load_settings(rig.home).rules
    assert (rules.surrender, rules.decks) == (True, 2) and "settings" not in rig.faults


def test_an_edit_beats_an_unsaved_change_of_the_same_key_only(rig, file, disk):
    change_on_a_full_disk(rig, disk, decks=8, surrender=True)
    file.write_text("[rules]\ndecks = 2\n")
    rig.until(lambda: rig.daemon.settings.rules.decks == 2)
    rig.run(1)
    assert rig.daemon.settings.rules.surrender and "settings" in rig.faults
    disk.full = False
    rig.until(lambda: not rig.faults)
    assert (load_settings(rig.home).rules.decks, load_settings(rig.home).rules.surrender) == (2, True)


def test_a_file_that_is_moved_away_changes_nothing_until_it_is_back(rig, file):
    away = file.rename(rig.home / "elsewhere")
    rig.run(3)
    assert rig.daemon.settings.rules.decks == 6 and "settings.toml is gone" in rig.faults["settings"]
    away.rename(file)
    rig.run(3)
    assert (rig.daemon.settings.rules.decks, rig.faults) == (6, {})


@pytest.mark.parametrize("left", ["", "\n", "\ufeff \r\n"])
def test_nor_does_one_that_was_emptied(rig, file, left):
    file.write_text(left, encoding="utf-8")
    rig.run(3)
    assert rig.daemon.settings.rules.decks == 6 and "empty" in rig.faults["settings"]


def test_a_change_writes_a_lost_file_again_whole(rig, file):
    change(rig, surrender=True)
    file.unlink()
    change(rig, peek=False)
    rules = load_settings(rig.home).rules
    assert (rules.decks, rules.surrender, rules.peek, rig.faults) == (6, True, False, {})
    assert "# mine" in file.read_text()


def test_a_flag_is_never_saved_and_gives_way_to_a_change(rig):
    rig.start({"rules": {"decks": 4, "surrender": True}})
    change(rig, decks=2)
    assert not load_settings(rig.home).rules.surrender
    save_settings(rig.home, {"rules": {"decks": 8}})
    rig.run(3)
    assert (rig.daemon.settings.rules.decks, rig.daemon.settings.rules.surrender) == (8, True)

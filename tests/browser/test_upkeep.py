import zipfile

import pytest
from playwright.sync_api import expect

from service.store.database import Database
from tests.daemon.histories import played


def answer(page, button):
    page.get_by_role("dialog").get_by_role("button", name=button).tap()


def test_a_backup_is_saved_on_the_phone(rig, open_phone):
    rig.set(rules={"decks": 4})
    page = open_phone("/#setup")
    page.get_by_role("link", name="Backup and power").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save a backup").tap()
    assert download.value.suggested_filename.startswith("upcard-2")
    assert b"decks = 4" in zipfile.ZipFile(download.value.path()).read("settings.toml")


def test_a_backup_that_fails_says_so(rig, open_phone, monkeypatch):
    page = open_phone("/#upkeep", refusals=True)
    Database(rig.home).write([], "table", played()[1])
    monkeypatch.setattr("tempfile.tempdir", str(rig.home / "absent"))
    page.get_by_role("button", name="Save a backup").tap()
    expect(page.locator("#toast")).to_contain_text("temporary copy")


def test_the_history_is_cleared_after_a_question(rig, open_phone):
    record, table = played()
    Database(rig.home).write([record] * 2, "other", table)
    page = open_phone("/#upkeep")
    for button, left in (("Cancel", 2), ("Clear the history", 0)):
        page.locator("#clear-history").tap()
        answer(page, button)
        expect(page.locator("#toast")).to_have_text("" if left else "The history is cleared.")
        assert len(rig.daemon.ledger.rounds(9)) == left


@pytest.mark.parametrize(
    ("button", "unit", "note"), [("Power off", "poweroff", "unplug"), ("Restart", "reboot", "come back")]
)
def test_the_power_is_used_after_a_question(power_sockets, open_phone, button, unit, note):
    page = open_phone("/#upkeep")
    page.locator("[data-power]", has_text=button).tap()
    assert power_sockets.knocked() == []
    answer(page, button)
    expect(page.locator("[data-power]:enabled")).to_have_count(0)
    expect(page.locator("#power-note")).to_contain_text(note)
    assert power_sockets.knocked() == [unit]


def test_without_the_service_the_power_buttons_say_why_they_are_off(open_phone):
    page = open_phone("/#upkeep")
    expect(page.locator("#power-note")).to_contain_text("installed as a service")
    expect(page.locator("[data-power]:enabled")).to_have_count(0)

"""The page says why there is no advice, and what is wrong with the device."""

import time

from playwright.sync_api import expect

from device.camera.base import CameraStarting
from service.messages import catalogue
from tests.browser.gestures import expect_move
from tests.browser.rig import LEFT, MIDDLE, cards, dealers

WORDS = catalogue("en")


def expect_reason(page, reason):
    expect_move(page, WORDS[f"why.{reason}"])
    expect(page.locator("#move-detail")).to_have_text(WORDS[f"why.{reason}.about"])
    expect(page.locator(".bar")).to_have_count(0)


def test_a_hand_waits_for_the_dealers_card(rig, open_phone):
    rig.deal("", "10S 4D")
    page = open_phone()
    expect_reason(page, "no-upcard")
    rig.deal("9H back", "10S 4D")
    expect_move(page, "Hit")


def test_a_hand_that_lost_a_card_gets_no_advice(rig, open_phone):
    rig.deal("9H back", "5S 4D 3C")
    page = open_phone()
    expect_move(page, "Hit")
    rig.pass_frames(30)  # a card that goes at once was a misreading
    rig.hold_table_when(lambda state: any(hand["withheld"] == "unclear" for hand in state["hands"]))
    rig.lay(*dealers("9H back"), *cards("5S 4D", MIDDLE))
    expect_reason(page, "unclear")
    expect(page.locator("#my-hands .tag")).to_have_text("No advice")


def test_a_stray_card_withholds_the_outcome(rig, open_phone):
    rig.deal("9H back", "5S 4D", places=(LEFT,))
    page = open_phone()
    expect_move(page, "Hit")
    rig.deal("9H back", "5S 4D", "KC", places=(LEFT, MIDDLE))
    expect_reason(page, "unclear")
    rig.deal("9H 8C", "5S 4D", "KC", places=(LEFT, MIDDLE))
    expect(page.locator("#dealer")).to_contain_text("17")
    expect_reason(page, "unclear")
    rig.deal("9H 8C", "5S 4D", places=(LEFT,))
    expect_move(page, WORDS["outcome.lose"])


def test_a_failing_pipeline_withdraws_the_move_until_it_works_again(rig, open_phone):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    expect_move(page, "Hit")
    page.get_by_role("switch", name="Video").tap()
    good = rig.camera.picture
    rig.camera.picture = good[:0]
    expect_reason(page, "error")
    expect(page.locator("#faults")).to_contain_text(WORDS["fault.pipeline"])
    rig.camera.picture = good
    expect_move(page, "Hit")
    expect(page.locator("#faults")).to_be_empty()


def test_a_missing_deck_and_broken_settings_are_named_while_advice_goes_on(rig, open_phone, home):
    rig.deal("9H back", "10S 4D")
    page = open_phone()
    notices = page.locator("#faults").get_by_role("alert")
    for text, part, cause in (
        ('[table]\ndeck = "<b>gone"', "deck", "<b>gone"),
        ("[rules]\ndecks = 99", "settings", "rules.decks"),
    ):
        (home / "settings.toml").write_text(text)
        expect(notices.filter(has_text=WORDS[f"fault.{part}"])).to_contain_text(cause)
        expect_move(page, "Hit")
    (home / "settings.toml").write_text("version = 1")
    expect(notices).to_have_count(0)


def test_storage_and_pin_faults_have_their_own_words(rig, open_phone, monkeypatch):
    monkeypatch.setattr(
        rig.daemon._setup, "_faults", {"storage": "the disk is full", "gpio": "pin 5 is busy"}
    )
    expect(open_phone().locator("#faults").get_by_role("alert")).to_have_text(
        [WORDS["fault.storage"] + "the disk is full", WORDS["fault.gpio"] + "pin 5 is busy"]
    )


def test_pins_that_failed_are_not_called_missing(rig, open_phone, monkeypatch):
    monkeypatch.setattr(rig.daemon.loop.panel._leds, "backend", "none")
    page = open_phone("/#lights")
    expect(page.locator("#no-pins")).to_have_text(WORDS["lights.no_pins"])
    monkeypatch.setattr(rig.daemon.loop.panel._leds, "fault", "the LEDs are off: no permission")
    expect(page.locator("#no-pins")).to_have_text(WORDS["lights.failed"])


def test_a_camera_that_is_starting_is_not_called_missing(rig, open_phone, monkeypatch):
    def not_yet():
        time.sleep(0.02)
        raise CameraStarting("no frame yet")

    monkeypatch.setattr(rig.camera, "read", not_yet)
    rig.restart(status="no-camera")
    expect_reason(open_phone(), "starting")

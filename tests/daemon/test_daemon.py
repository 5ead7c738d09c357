import logging
import time

import cv2
import numpy as np
import pytest

from device.errors import BadInput, CameraError, NotFound
from device.vision.reader import Reader
from service.daemon.pulse import Pulse
from service.settings.file import load_settings
from service.table import commands
from tests.daemon.conftest import picture


def test_from_pixels_to_pins_and_history(rig):
    rig.start().show("9H back", "KS 3D")
    assert (rig.line, rig.lit, rig.daemon.healthy()) == ("9 # | 1: K 3 = hit", {"hit"}, True)
    assert rig.state["fps"] == 15
    rig.show("9H back", "KS 3D 7C")
    assert rig.lit == {"stand"}
    rig.show("9H 8D", "KS 3D 7C")
    assert (rig.line, rig.lit) == ("9 8 | 1: K 3 7 = win", set())
    rig.show()
    rig.until(lambda: rig.daemon.ledger.rounds(5))
    (record,) = rig.daemon.ledger.rounds(5)
    assert (record["dealer"], record["source"], len(record["decisions"])) == (["9", "8"], "webcam", 2)


def test_a_correction_reaches_the_pins_and_an_unknown_card_is_named(rig):
    rig.start().show("9H back", "KS 3D")
    three = next(card["id"] for card in rig.state["hands"][0]["cards"] if card["rank"] == "3")
    assert rig.ask(rig.daemon.command, commands.SetCard(three, "9"))["hands"][0]["total"] == 19
    rig.until(lambda: rig.lit == {"stand"})
    with pytest.raises(NotFound):
        rig.ask(rig.daemon.command, commands.RemoveCard(999))


def test_the_shuffle_button(rig):
    rig.start({"rules": {"shuffle": "shoe"}, "buttons": {"shuffle": 24}}).play_round()
    assert rig.state["shoe"]["cards_seen"] == 5
    rig.pins.pin(24).drive_low()
    rig.pins.pin(24).drive_high()
    rig.until(lambda: rig.state["shoe"]["cards_seen"] == 0)


def test_a_restart_in_mid_round(rig):
    rig.start().play_round()
    rig.show("9H back", "KS 3D")
    rig.stop()
    rig.start().show("9H back", "KS 3D")
    shoe = rig.state["shoe"]
    assert (rig.line, shoe["cards_seen"], shoe["confirmed"]) == ("9 # | 1: K 3 = hit", 8, False)


class TestCameraFaults:
    def test_no_camera_at_the_start(self, rig, caplog):
        rig.plugged = False
        rig.start().run(20)
        assert (rig.state["status"], rig.state["led"], rig.daemon.healthy()) == ("no-camera", "fault", False)
        assert (rig.faults, len(caplog.records)) == ({"camera": "no webcam was found"}, 1)
        rig.plugged = True
        rig.run(3)
        assert (rig.state["status"], rig.faults, rig.daemon.healthy()) == ("ok", {}, True)

    @pytest.mark.parametrize("fault", [{"plugged": False}, {"frozen": True}])
    def test_advice_clears_within_two_seconds_and_comes_back_with_nothing_counted_twice(self, rig, fault):
        rig.start().show("9H back", "KS 3D")
        vars(rig).update(fault)
        began = rig.now
        rig.daemon.loop.turn()
        assert rig.now - began < 2
        assert (rig.line, rig.state["led"]) == ("9 # | 1: K 3 = no-camera", "fault")
        assert rig.lit != {"hit"}
        rig.run(5)
        vars(rig).update(plugged=True, frozen=False, picture=picture("9H back", "KS 3D 7C"))
        while rig.state["led"] != "stand":
            assert rig.state["led"] != "hit" and rig.now - began < 60
            rig.run(0.01)
        assert rig.state["shoe"]["cards_seen"] == 4


def test_an_exception_in_a_frame_withdraws_advice_and_is_logged_once(rig, monkeypatch, caplog):
    rig.start().show("9H back", "KS 3D")
    with monkeypatch.context() as broken:
        broken.setattr(Reader, "read", lambda *_, **__: 1 / 0)
        rig.show("9H back", "KS 3D 7C")
        rig.run(5)
        assert (rig.state["status"], rig.state["hands"][0]["advice"]) == ("error", None)
        assert "ZeroDivisionError" in rig.faults["pipeline"]
    assert [record.levelno for record in caplog.records] == [logging.ERROR]
    rig.show("9H back", "KS 3D 7C")
    assert (rig.line, rig.faults, rig.state["shoe"]["cards_seen"]) == ("9 # | 1: K 3 7 = stand", {}, 4)


@pytest.mark.parametrize("jump", [-1e9, 1e9])
def test_a_jump_of_the_wall_clock_changes_nothing(rig, monkeypatch, jump):
    rig.start().show("9H back", "KS 3D")
    before, wall = rig.state, time.time
    monkeypatch.setattr(time, "time", lambda: wall() + jump)
    rig.run(3)
    assert rig.state == before | {"frame": rig.state["frame"]}
    assert rig.daemon.healthy() and rig.lit == {"hit"}


class TestSettings:
    def test_a_change_applies_at_once_beats_a_flag_and_is_saved_without_the_flags(self, rig):
        rig.start({"rules": {"decks": 6, "surrender": False}}).show("10H back", "KS 6D")
        rig.ask(rig.daemon.change_settings, {"rules": {"surrender": True}})
        rig.until(lambda: rig.state["led"] == "surrender")
        rig.run(3)
        saved = load_settings(rig.home).rules
        assert (saved.surrender, saved.decks, rig.daemon.settings.rules.decks) == (True, 1, 6)

    def test_a_bad_change_changes_nothing(self, rig):
        rig.start()
        with pytest.raises(BadInput, match=r"rules\.decks"):
            rig.daemon.change_settings({"rules": {"decks": 9}})
        with pytest.raises(NotFound):
            rig.daemon.change_settings({"table": {"deck": "missing"}})
        assert not (rig.home / "settings.toml").exists()

    def test_an_edited_file_is_taken_up_and_a_broken_one_is_shown(self, rig):
        rig.start().show("9H back", "KS 3D")
        (rig.home / "settings.toml").write_text("[leds]\nhit = 25\n")
        rig.run(3)
        assert (rig.pins.pin(25).state, rig.lit) == (True, set())
        (rig.home / "settings.toml").write_text("[leds]\nhit = 99999\n")
        rig.run(3)
        assert "line 2" in rig.faults["settings"]
        assert rig.pins.pin(25).state

    def test_rotating_the_picture_puts_the_dealer_on_top_and_counts_nothing_twice(self, rig):
        rig.picture = cv2.rotate(picture("9H", "KS 3D"), cv2.ROTATE_180)
        rig.start().run(2)
        rig.ask(rig.daemon.change_settings, {"camera": {"rotate": 180}})
        rig.run(2)
        assert (rig.line, rig.state["shoe"]["cards_seen"]) == ("9 | 1: K 3 = hit", 3)


def test_an_led_test_ends_by_itself(rig):
    rig.start().show("9H back", "KS 3D")
    rig.ask(rig.daemon.test_led, "split")
    assert rig.lit == {"split"}
    rig.run(4)
    assert rig.lit == {"hit"}


def is_a_copy(kept, lent):
    return np.array_equal(kept, lent) and not np.shares_memory(kept, lent)


def test_pictures_are_copied_and_the_camera_kept_awake_only_for_a_viewer(rig):
    rig.start().run(20)
    assert (rig.daemon.pictures.value, rig.idle) == (None, True)
    rig.daemon.want_pictures()
    rig.run(0.5)
    assert is_a_copy(rig.daemon.pictures.value, rig.picture)
    assert not rig.idle


def test_viewers_get_a_small_picture_and_a_lesson_the_whole_one(rig):
    rig.picture = cv2.resize(rig.picture, (2304, 1296))
    rig.start().daemon.want_pictures()
    rig.run(0.5)
    assert rig.daemon.pictures.value.shape == (648, 1152, 3)
    assert is_a_copy(rig.ask(rig.daemon.full_picture), rig.picture)
    rig.plugged = False
    with pytest.raises(CameraError, match="no picture"):
        rig.ask(rig.daemon.full_picture)


def test_closing_turns_the_leds_off(rig):
    rig.start().show("9H back", "KS 3D")
    hit = rig.pins.pin(17)
    rig.stop()
    assert [change.state for change in hit.states][-2:] == [True, False]


@pytest.mark.parametrize(("work", "strained", "pictures"), [(0.01, False, 20), (0.09, True, 5)])
def test_a_loop_with_no_time_to_spare_hands_out_fewer_pictures(monkeypatch, work, strained, pictures):
    monkeypatch.setattr("service.daemon.pulse.too_hot", lambda: False)
    pulse, taken = Pulse(), []
    for frame in range(60):
        now = frame * 0.099
        pulse.want_pictures(now)
        taken.append(pulse.take_picture(now, motion=True))
        pulse.note_frame(now, now + work, motion=True)
    assert (pulse.strained(now), sum(taken[-20:])) == (strained, pictures)

import itertools
import os
import subprocess
import sys
import time

import pytest
from gpiozero import LED
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory

from device import gpio, health
from device.buttons import UNDO_HOLD_SECONDS, Buttons
from device.leds import LIGHTS, PATTERNS, STALE_SECONDS, Leds, pattern_for
from service.daemon.lights_off import lights_off
from service.daemon.panel import Panel
from service.settings.schema import Settings
from tests.hardware.test_unit import KEYS

PINS = {"hit": 17, "stand": 27, "double": 22, "split": 23}


@pytest.fixture
def factory():
    with MockFactory() as made:
        yield made


@pytest.fixture
def leds(factory, clock):
    made = Leds(PINS, factory, clock)
    yield made
    made.close()


def lit(factory):
    return [name for name, pin in PINS.items() if factory.pin(pin).state]


def appearance(signal, fitted):
    """Which fitted lights are on in each twentieth of a second, whenever one starts to look."""
    steps = pattern_for(signal, fitted)
    ticks = [frozenset(step.on) & set(fitted) for step in steps for _ in range(round(step.seconds * 20))]
    return {tuple(itertools.islice(itertools.cycle(ticks), at, at + 120)) for at in range(len(ticks))}


@pytest.mark.parametrize(
    "fitted", [c for n in range(1, 5) for c in itertools.combinations(LIGHTS, n)], ids="+".join
)
def test_every_signal_looks_different_on_any_set_of_lights(fitted):
    for first, second in itertools.combinations(PATTERNS, 2):
        assert not appearance(first, fitted) & appearance(second, fitted), (first, second)


def test_only_a_move_ever_holds_a_light_steady():
    for signal in PATTERNS.keys() - set(LIGHTS):
        assert not set.intersection(*(set(step.on) for step in PATTERNS[signal]))


def test_each_move_replaces_any_signal_at_once(leds, factory):
    for before, move in itertools.product(PATTERNS, LIGHTS):
        leds.show(before)
        leds.show(move)
        assert lit(factory) == [move]
    leds.show("idle")
    assert (lit(factory), leds.backend, leds.fault) == ([], "mock", None)


def test_a_pattern_blinks_on_while_its_signal_is_repeated(leds, factory):
    pin = factory.pin(PINS["stand"])
    pin.clear_states()
    for _ in range(6000):
        leds.show("fault")
        time.sleep(0.01)
        if len(pin.states) > 4:
            break
    assert [bool(change.state) for change in pin.states[:5]] == [False, True, False, True, False]


def test_a_move_that_is_no_longer_repeated_turns_into_the_fault_signal(leds, factory, clock):
    leds.show("hit")
    clock.sleep(STALE_SECONDS + 1)
    for _ in range(6000):
        time.sleep(0.01)
        if any(change.state for change in factory.pin(PINS["split"]).states):
            break
    else:
        pytest.fail("the move stayed lit")
    leds.show("hit")
    assert lit(factory) == ["hit"]


def test_closing_turns_everything_off_and_frees_the_pins(leds, factory):
    leds.show("surrender")
    leds.close()
    leds.show("hit")
    assert not any(factory.pin(pin).states[-1].state for pin in PINS.values())
    assert Leds(PINS, factory).fault is None


def test_a_pin_that_is_off_is_never_touched(factory):
    leds = Leds(PINS | {"hit": None}, factory)
    leds.show("hit")
    leds.close()
    assert len(factory.pin(17).states) == 1


def test_a_pin_in_use_is_a_fault_and_the_others_work(factory):
    with LED(27, pin_factory=factory):
        leds = Leds(PINS, factory)
        leds.show("split")
        assert "stand LED cannot use GPIO 27" in leds.fault
        assert lit(factory) == ["split"]
        leds.close()


def test_off_a_pi_there_are_no_lights_and_no_fault(board):
    leds, buttons = Leds(PINS), Buttons({"next": 24}, print)
    leds.show("hit")
    leds.close()
    assert (leds.backend, leds.fault, buttons.fault) == ("none", None, None)


def test_gpiozero_loads_only_when_needed_and_its_variable_is_honoured():
    code = "import sys, device.leds as m; print('gpiozero' in sys.modules, m.Leds({'hit': 17}).backend)"
    environment = os.environ | {"GPIOZERO_PIN_FACTORY": "mock"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [
        b"False",
        b"mock",
    ]


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "pinctrl-bcm2711"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d508500", 12: None, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_real_lgpio_factory_drives_the_chip_with_the_headers_label(pi, monkeypatch, labels, header):
    lgpio = pi(labels)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda self: 0xD04170)
    monkeypatch.setattr(LocalPiFactory, "pins", {})
    leds = Leds(PINS)
    leds.show("double")
    assert (leds.backend, leds.fault) == ("lgpio", None)
    assert lgpio.levels == {(header, pin): int(pin == 22) for pin in PINS.values()}
    leds.close()


@pytest.mark.parametrize(("labels", "fix"), [({0: None}, "adduser"), ({0: "other"}, "full-upgrade")])
def test_a_pi_without_usable_pins_says_why(pi, labels, fix):
    pi(labels)
    assert fix in Leds(PINS).fault
    assert fix in Buttons({"next": 24}, print).fault


def test_lgpio_makes_its_pipe_elsewhere_when_this_folder_is_read_only(pi, tmp_path, monkeypatch):
    monkeypatch.setattr(gpio.os, "access", lambda path, mode: False)
    assert gpio._import_lgpio().LABELS == {}
    assert not list(tmp_path.glob(".lgd*")) and tmp_path.samefile(".")


def test_buttons(factory, clock):
    presses = []
    buttons = Buttons({"shuffle": 24, "next": 25}, presses.append, factory, clock)
    for pin, seconds in ((25, 0.1), (24, 0.1), (24, UNDO_HOLD_SECONDS), (25, 5)):
        factory.pin(pin).drive_low()
        clock.sleep(seconds)
        factory.pin(pin).drive_high()
    buttons.close()
    factory.pin(25).drive_low()
    assert presses == ["next", "shuffle", "undo-shuffle", "next"]


def test_a_press_that_is_refused_is_logged(factory, caplog):
    buttons = Buttons({"shuffle": None, "next": 25}, lambda press: 1 / 0, factory)
    factory.pin(25).drive_low()
    buttons.close()
    assert "next button did nothing" in caplog.text


@pytest.mark.parametrize(("reading", "hot"), [("79999\n", False), ("80000\n", True), ("", False)])
def test_too_hot(board, reading, hot):
    board("sys/class/thermal/thermal_zone0/temp", reading)
    health._too_hot_during.cache_clear()
    assert health.too_hot() == hot
    health._too_hot_during.cache_clear()


@pytest.mark.parametrize("settings", ["[leds]\nhit = 6", "not = [settings"])
def test_after_a_crash_the_pins_that_were_in_use_are_driven_low_and_no_others(
    home, tmp_path, monkeypatch, factory, settings
):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    with MockFactory() as before:
        panel = Panel(print, before)
        panel.configure(Settings().changed({"leds": {"hit": 5}}))
        panel.close()
    (home / "settings.toml").write_text(settings)
    for number in (5, 6, 17):
        factory.pin(number).output_with_state(1)
    assert lights_off(factory) is None
    assert [bool(factory.pin(number).states[-1].state) for number in (5, 6, 17)] == [False, True, True]


def test_the_units_own_command_turns_the_lights_off(home):
    command = KEYS["ExecStopPost"].split()
    assert command[0] == "-" + KEYS["ExecStart"].replace("upcard serve", "python")
    environment = os.environ | {"GPIOZERO_PIN_FACTORY": "mock"}
    assert subprocess.run([sys.executable, *command[1:]], env=environment).returncode == 0
    (home / "settings.toml").write_text("rubbish")
    failed = subprocess.run([sys.executable, *command[1:]], env=environment, capture_output=True, text=True)
    assert failed.returncode == 1 and "pins are not known" in failed.stderr

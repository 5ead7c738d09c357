import sys
from pathlib import Path

import pytest

from device import gpio, health

STAND_INS = Path(__file__).parent / "stand_ins"


class Clock:
    def __init__(self):
        self.now = 100.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        assert seconds >= 0
        self.now += seconds


@pytest.fixture
def clock():
    return Clock()


def forget(*packages):
    """Other tests in this process must not find a camera or pins."""
    for name in list(sys.modules):
        if any(name == package or name.startswith(package + ".") for package in packages):
            del sys.modules[name]


@pytest.fixture
def board(tmp_path, monkeypatch):
    """An empty /sys and /dev, and a function that writes files in them."""
    monkeypatch.setattr(health, "SYS", tmp_path / "sys")
    monkeypatch.setattr(gpio, "DEVICES", tmp_path / "dev")
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)

    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    return write


@pytest.fixture
def pi(board, tmp_path, monkeypatch):
    """A Pi with the stand-in lgpio. Call it with each chip's label, to get that module."""
    board("sys/firmware/devicetree/base/model", "Raspberry Pi 5 Model B Rev 1.0\0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(STAND_INS)
    forget("lgpio", "gpiozero.pins.lgpio")

    def with_chips(labels):
        import lgpio

        lgpio.LABELS.update(labels)
        for number in labels:
            board(f"dev/gpiochip{number}")
        return lgpio

    yield with_chips
    gpio._header_factory.cache_clear()
    forget("lgpio", "gpiozero.pins.lgpio", "libcamera")

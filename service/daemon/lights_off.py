"""Drives the LEDs' pins low once the daemon has ended, since a Pi keeps a dead program's pins as they were.

systemd runs this module after every stop, crash and kill.
"""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from device.leds import Leds
from service.files import data_home
from service.settings.file import load_settings


def note_pins(pins: Mapping[str, int | None]) -> None:
    """The pins in use can differ from the settings file's, and other pins may be wired to anything."""
    if note := _note():
        with suppress(OSError):
            note.write_text(json.dumps(pins))


def lights_off(factory: Any = None) -> str | None:
    """What went wrong, if anything did."""
    try:
        note = _note()
        pins = (
            json.loads(note.read_text()) if note and note.exists() else load_settings(data_home()).leds.pins
        )
    except Exception as error:
        return f"the LEDs' pins are not known: {error}"
    leds = Leds(pins, factory)  # claiming a pin drives it low
    leds.close()
    return leds.fault


def _note() -> Path | None:
    folder = os.environ.get("RUNTIME_DIRECTORY")
    return Path(folder) / "led-pins.json" if folder else None


if __name__ == "__main__":
    sys.exit(lights_off())

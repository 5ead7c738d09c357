"""The LEDs and buttons as the settings have them wired."""

import math
from collections.abc import Callable
from typing import Any

from device.buttons import Buttons
from device.leds import Leds, pattern_for
from service.daemon.lights_off import note_pins
from service.settings.schema import Settings
from service.table import commands
from service.table.published import lights_state
from service.table.state import LightsState

TEST_SECONDS = 3.0
_PRESSES: dict[str, commands.Command] = {
    "shuffle": commands.Shuffle(),
    "undo-shuffle": commands.UndoShuffle(),
    "next": commands.NextHand(),
}


class Panel:
    def __init__(self, on_command: Callable[[commands.Command], object], pins: Any) -> None:
        """Holds no pin until it is configured."""
        self._on_command, self._factory = on_command, pins
        self._test_signal, self._test_ends = "idle", -math.inf
        self._claim({}, {})

    @property
    def faults(self) -> list[str]:
        return [fault for fault in (self._leds.fault, self._buttons.fault) if fault]

    def show(self, signal: str, now: float) -> LightsState:
        if now < self._test_ends:
            signal = self._test_signal
        self._leds.show(signal)
        fitted = [name for name, pin in self._wiring[0].items() if pin is not None]
        return lights_state(pattern_for(signal, fitted), self._leds.backend)

    def test(self, signal: str, now: float) -> None:
        self._test_signal, self._test_ends = signal, now + TEST_SECONDS

    def configure(self, settings: Settings) -> None:
        if (settings.leds.pins, settings.buttons.pins) != self._wiring:
            self.close()
            note_pins(settings.leds.pins)
            self._claim(settings.leds.pins, settings.buttons.pins)

    def close(self) -> None:
        self._leds.close()
        self._buttons.close()

    def _claim(self, leds: dict[str, int | None], buttons: dict[str, int | None]) -> None:
        self._wiring = (leds, buttons)
        self._leds = Leds(leds, self._factory)
        self._buttons = Buttons(buttons, self._press, self._factory)

    def _press(self, button: str) -> None:
        self._on_command(_PRESSES[button])

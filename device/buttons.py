"""Optional push buttons, each wired between its pin and ground."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from device.gpio import pin_factory

UNDO_HOLD_SECONDS = 2.0
_BOUNCE_SECONDS = 0.03

log = logging.getLogger(__name__)


class Buttons:
    """Calls `on_press` from the GPIO library's thread with "next", "shuffle" or "undo-shuffle".

    Shuffle acts on release, since only then is it known to be a press and not a hold. Never raises.
    """

    def __init__(
        self,
        pins: Mapping[str, int | None],
        on_press: Callable[[str], None],
        factory: Any = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.fault: str | None = None
        self._on_press, self._clock = on_press, clock
        self._inputs: list[Any] = []
        self._shuffle_down: float | None = None
        for name, pin in pins.items():
            try:
                if pin is not None and (factory := factory or pin_factory()):
                    self._claim(name, pin, factory)
            except Exception as error:  # each GPIO library has errors of its own
                self.fault = f"the {name} button cannot use GPIO {pin}: {error}"

    def close(self) -> None:
        while self._inputs:
            with suppress(Exception):
                self._inputs.pop().close()

    def _claim(self, name: str, pin: int, factory: Any) -> None:
        from gpiozero import DigitalInputDevice

        button = DigitalInputDevice(pin, pull_up=True, bounce_time=_BOUNCE_SECONDS, pin_factory=factory)
        self._inputs.append(button)
        if name == "shuffle":
            button.when_activated = self._shuffle_pressed
            button.when_deactivated = self._shuffle_released
        else:
            button.when_activated = lambda: self._send(name)

    def _shuffle_pressed(self) -> None:
        self._shuffle_down = self._clock()

    def _shuffle_released(self) -> None:
        down, self._shuffle_down = self._shuffle_down, None
        if down is not None:
            self._send("undo-shuffle" if self._clock() - down >= UNDO_HOLD_SECONDS else "shuffle")

    def _send(self, press: str) -> None:
        try:
            self._on_press(press)
        except Exception as error:  # it would end lgpio's only callback thread, and every button with it
            log.warning("the %s button did nothing: %s", press, error)

"""The four lights. A steady light is a move; every other signal has a rhythm of its own."""

import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from device.gpio import factory_name, pin_factory

LIGHTS = ("hit", "stand", "double", "split")
STALE_SECONDS = 4.0


class Step(NamedTuple):
    on: tuple[str, ...]
    seconds: float


Pattern = tuple[Step, ...]


def _blinks(*on_and_off: float) -> Pattern:
    return tuple(Step(() if at % 2 else LIGHTS, seconds) for at, seconds in enumerate(on_and_off))


# Each rhythm can be told from the others on any one light, so neither colour nor a full set is needed.
PATTERNS: dict[str, Pattern] = {
    **{move: (Step((move,), 1.0),) for move in LIGHTS},
    "surrender": _blinks(1.0, 1.0),
    "insurance": _blinks(0.6, 0.15, 0.15, 0.6),
    "unsure": (Step(("hit", "double"), 0.4), Step(("stand", "split"), 0.4)),
    "idle": (Step((), 1.0),),
    "fault": _blinks(0.1, 0.1),
}


def pattern_for(signal: str, fitted: Collection[str]) -> Pattern:
    """A move with no light of its own is counted out on the others: 1 hit, 2 stand, 3 double, 4 split."""
    if signal in LIGHTS and signal not in fitted:
        return _blinks(*(0.15, 0.25) * LIGHTS.index(signal), 0.15, 1.5)
    return PATTERNS.get(signal, PATTERNS["fault"])


class Leds:
    """Never raises: what went wrong is in `fault`, and the lights that work carry on."""

    def __init__(
        self, pins: Mapping[str, int | None], factory: Any = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._clock, self._shown_at = clock, clock()
        self.backend = "none"
        self.fault: str | None = None
        self._lights: dict[str, Any] = {}
        self._changed = threading.Condition()
        self._signal = "idle"
        self._pattern, self._step = PATTERNS["idle"], 0
        self._claim({name: pin for name, pin in pins.items() if pin is not None}, factory)
        if self._lights:
            threading.Thread(target=self._blink, name="leds", daemon=True).start()

    def show(self, signal: str) -> None:
        """The old signal is off the pins when this returns. Repeating a signal keeps its rhythm.

        One that is not repeated within STALE_SECONDS turns into "fault", so a hung caller leaves no move lit.
        """
        with self._changed:
            self._shown_at = self._clock()
            if signal != self._signal:
                self._signal = signal
                self._pattern, self._step = pattern_for(signal, self._lights), 0
                self._light()
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.show("idle")
            for light in self._lights.values():
                with suppress(Exception):
                    light.close()
            self._lights = {}
            self._changed.notify()

    def _claim(self, pins: Mapping[str, int], factory: Any) -> None:
        try:
            factory = factory or (pin_factory() if pins else None)
            if factory is None:
                return
            from gpiozero import LED
        except Exception as error:  # each GPIO library has errors of its own
            self.fault = f"the LEDs are off: {error}"
            return
        self.backend = factory_name(factory)
        for name, pin in pins.items():
            try:
                self._lights[name] = LED(pin, pin_factory=factory)
            except Exception as error:
                self.fault = f"the {name} LED cannot use GPIO {pin}: {error}"

    def _blink(self) -> None:
        with self._changed:
            while self._lights:
                if self._signal != "idle" and self._clock() - self._shown_at > STALE_SECONDS:
                    self.show("fault")
                pattern = self._pattern
                woken = self._changed.wait(pattern[self._step].seconds)
                if not woken and pattern is self._pattern and len(pattern) > 1:
                    self._step = (self._step + 1) % len(pattern)
                    self._light()

    def _light(self) -> None:
        on = self._pattern[self._step].on
        for name in sorted(self._lights, key=on.__contains__):  # off first: never two moves at once
            try:
                self._lights[name].value = name in on
            except Exception as error:
                self.fault = f"the {name} LED cannot be switched: {error}"

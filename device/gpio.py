"""Finds the header's GPIO chip, and makes the one gpiozero pin factory that LEDs and buttons share."""

import contextlib
import functools
import os
from pathlib import Path
from typing import Any

from device.errors import UpcardError
from device.health import pi_model

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class GpioError(UpcardError):
    """This is a Pi, but its pins cannot be used."""


def pin_factory() -> Any:
    """None where there are no pins. gpiozero's own search only warns, and guesses the chip's number."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        from gpiozero import Device

        Device.ensure_pin_factory()
        return Device.pin_factory
    return _header_factory() if pi_model() else None


def factory_name(factory: Any) -> str:
    return "none" if factory is None else type(factory).__name__.removesuffix("Factory").lower()


@functools.cache  # never closed: gpiozero shares pins between factories, and closing one closes them all
def _header_factory() -> Any:
    chip, _ = header_chip()
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=chip)


def header_chip() -> tuple[int, str]:
    """The number and label of the chip behind the 40-pin header. The number changes between kernels."""
    lgpio = _import_lgpio()
    refused = False
    for path in sorted(DEVICES.glob("gpiochip[0-9]*")):
        number = int(path.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            refused = True
            continue
        try:
            label = lgpio.gpio_get_chip_info(handle)[3]
        finally:
            lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number, label
    if refused:
        raise GpioError("cannot open /dev/gpiochip*; run `sudo adduser $USER gpio` and log in again")
    raise GpioError("no GPIO chip belongs to the pin header; run `sudo apt full-upgrade` and reboot")


def _import_lgpio() -> Any:
    import tempfile  # slow to load, and `replay` imports this module for the LEDs' patterns

    try:
        with contextlib.ExitStack() as stack:
            if not os.access(".", os.W_OK):  # the import makes a pipe in the working directory
                stack.enter_context(contextlib.chdir(stack.enter_context(tempfile.TemporaryDirectory())))
            import lgpio
    except (ImportError, OSError) as error:
        raise GpioError(f"lgpio cannot be loaded ({error}); run `sudo apt install python3-lgpio`") from None
    if not hasattr(lgpio, "gpiochip_open"):
        raise GpioError("lgpio is pip's empty stub; uninstall it and run `sudo apt install python3-lgpio`")
    return lgpio

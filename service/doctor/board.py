"""The Pi itself: pins, groups, temperature and power."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress

from device import health
from device.gpio import GpioError, header_chip
from device.system.logins import login
from service.doctor.finding import Finding, fault, from_error, note, ok

SERVICE_USER = "upcard"
_GROUPS = {"video": "the camera", "gpio": "the LEDs"}
_WARM_CELSIUS = 70.0
_SAGGING_NOW, _SAGGED_SINCE_BOOT = 1 << 0, 1 << 16  # bits of `vcgencmd get_throttled`
_BETTER_SUPPLY = "use the official Raspberry Pi power supply, with no extension or hub"


def check_gpio() -> Iterator[Finding]:
    if not (model := health.pi_model()):
        yield note("this is not a Raspberry Pi, so the lights show only on the page")
        return
    try:
        number, label = header_chip()
        yield ok(f"{model}: the header is gpiochip{number} ({label})")
    except GpioError as error:
        yield from_error(error, "reboot")


def check_groups(for_service: bool) -> Iterator[Finding]:
    if not health.pi_model():
        return
    user = login(SERVICE_USER if for_service else None)
    missing = [group for group in _GROUPS if group not in user.groups and not user.is_root]
    then = "`sudo systemctl restart upcard`" if for_service else "log in again"
    for group in missing:
        cause = f"{user.name} is not in the group {group}, which {_GROUPS[group]} cannot work without"
        yield fault(cause, f"run `sudo adduser {user.name} {group}`, then {then}")
    if not missing:
        yield ok(f"{user.name} may use the camera and the pins")


def check_temperature() -> Iterator[Finding]:
    celsius, cool_it = health.temperature(), "fit a heat sink or a fan, and keep the Pi away from the lamp"
    if celsius is None:
        yield note("this board reports no temperature")
    elif celsius >= health.HOT_CELSIUS:
        yield fault(f"{celsius:.0f} C, so the processor is being slowed", cool_it)
    else:
        yield (
            note(f"{celsius:.0f} C, which is warm", cool_it)
            if celsius >= _WARM_CELSIUS
            else ok(f"{celsius:.0f} C")
        )


def check_power() -> Iterator[Finding]:
    sagging, flags = health.under_voltage(), _throttle_flags()
    if sagging or (flags or 0) & _SAGGING_NOW:
        yield fault("under-voltage, which can stop the camera and damage the SD card", _BETTER_SUPPLY)
    elif (flags or 0) & _SAGGED_SINCE_BOOT:
        yield fault("there was under-voltage since the last boot", _BETTER_SUPPLY)
    elif sagging is None and flags is None:
        yield note("this board does not report its voltage")
    else:
        yield ok("no under-voltage")


def _throttle_flags() -> int | None:
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5)
        return int(answer.stdout.partition("=")[2], 16)
    return None

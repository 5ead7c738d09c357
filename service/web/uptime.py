"""A clock that every process on the device shares, and that setting the date does not move."""

import time
from pathlib import Path

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
# Unlike the monotonic clock, this one runs on while a laptop sleeps.
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def uptime() -> float:
    return time.clock_gettime(_CLOCK)


def boot_id() -> str:
    """Tells one boot's uptimes and process ids from another's. Empty off Linux."""
    try:
        return _BOOT_ID.read_text().strip()
    except OSError:
        return ""

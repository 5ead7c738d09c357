"""A clock that every process on the device shares, and that setting the date does not move."""

import time
from pathlib import Path

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def uptime() -> float:
    """It runs on while a laptop sleeps, as Linux's monotonic clock would not."""
    clock = getattr(time, "CLOCK_BOOTTIME", getattr(time, "CLOCK_MONOTONIC", None))
    return (
        time.clock_gettime(clock)
        if clock is not None and hasattr(time, "clock_gettime")
        else time.monotonic()
    )


def boot_id() -> str:
    """Tells one boot's uptimes and process ids from another's. Empty off Linux."""
    try:
        return _BOOT_ID.read_text().strip()
    except OSError:
        return ""

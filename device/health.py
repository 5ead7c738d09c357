"""What the board says about itself: model, temperature and power."""

import functools
import time
from pathlib import Path

SYS = Path("/sys")
HOT_CELSIUS = 80.0  # where a Pi's firmware starts to slow the processor
_RECHECK_SECONDS = 5


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return ""


def pi_model() -> str | None:
    model = _read(SYS / "firmware/devicetree/base/model")
    return model if model.startswith("Raspberry Pi") else None


def temperature() -> float | None:
    """The processor's, in Celsius."""
    thousandths = _read(SYS / "class/thermal/thermal_zone0/temp")
    return int(thousandths) / 1000 if thousandths.isdigit() else None


def under_voltage() -> bool | None:
    """Whether the supply is sagging now. None where the board does not say."""
    for sensor in SYS.glob("class/hwmon/hwmon*"):
        if _read(sensor / "name") == "rpi_volt":
            return _read(sensor / "in0_lcrit_alarm") == "1"
    return None


def too_hot() -> bool:
    """Cheap enough to ask on every frame."""
    return _too_hot_during(int(time.monotonic() // _RECHECK_SECONDS))


@functools.lru_cache(maxsize=1)
def _too_hot_during(_period: int) -> bool:
    return (temperature() or 0.0) >= HOT_CELSIUS

"""The whole published state: the table's, with the source's and the device's beside it."""

from device.leds import PATTERNS, Pattern
from service.table.state import Fault, LightsState, State, TableState


def lights_state(pattern: Pattern, backend: str = "none") -> LightsState:
    return {
        "backend": backend,
        "pattern": [{"on": list(step.on), "seconds": step.seconds} for step in pattern],
    }


def whole_state(
    table: TableState,
    *,
    frame: int,
    source: str,
    fps: float,
    size: tuple[int, int],
    lights: LightsState | None = None,
    faults: list[Fault] | None = None,
    history: int = 0,
) -> State:
    return {
        "frame": frame,
        "source": source,
        "fps": round(fps, 1),
        "size": size,
        **table,
        "lights": lights or lights_state(PATTERNS[table["led"]]),
        "faults": faults or [],
        "history": history,
    }

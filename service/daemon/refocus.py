"""Asks the lens to focus again after the camera was bumped."""

from device.camera.focus import Focus
from service.table.state import TableState


class Refocus:
    """A scan withholds advice, so it waits for the round to be decided. A soft picture does not wait."""

    def __init__(self) -> None:
        self._bumps, self._owed = 0, False

    def see(self, focus: Focus, bumps: int, table: TableState) -> None:
        """`bumps` starts again at 0 with each new tracker."""
        self._owed = (self._owed or bumps > self._bumps) and not focus.scanning
        self._bumps = bumps
        if self._owed and all(hand["outcome"] for hand in table["hands"]):
            self._owed = False
            focus.note_bump()

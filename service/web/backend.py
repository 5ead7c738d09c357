"""What the web app needs from the daemon. Everything here is safe to call from any thread."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from device.camera.base import Image
from device.vision.reading import CardScale
from service.latest import Latest
from service.latest_picture import LatestPicture
from service.look_back.endings import Ending
from service.night.ledger import Ledger
from service.settings.schema import Settings
from service.table.commands import Command
from service.table.state import State, TableState


class Backend(Protocol):
    home: Path
    ledger: Ledger
    states: Latest[State]  # published on every change, and at least twice a second while the loop lives
    pictures: LatestPicture

    @property
    def settings(self) -> Settings:
        """In force now, flags included."""

    def want_pictures(self) -> None:
        """Keep `pictures` flowing for the next two seconds. Without it nothing is copied."""

    def full_picture(self) -> Image:
        """The next frame, upright and with all its pixels. Raises CameraError without a camera."""

    def strained(self) -> bool:
        """The device is too slow or too hot: streams should get cheaper."""

    def healthy(self) -> bool:
        """Frames are flowing."""

    def card_scale(self) -> CardScale | None: ...

    def command(self, command: Command) -> State:
        """Run it on the pipeline's thread. Raises BadInput, NotFound or Unavailable."""

    def undo(self, step_id: int | None) -> State:
        """Take back the latest correction, action or zone change. Raises BadInput or StorageError."""

    def table_and_count(self) -> tuple[TableState, list[str]]:
        """The table, and every card in the count, at one moment. Raises Unavailable."""

    def change_settings(self, changes: Mapping[str, object]) -> Settings:
        """Check, apply and save `{section: {key: value}}`. Raises BadInput, NotFound or StorageError."""

    def reload_deck(self) -> None:
        """Call after a deck was taught or deleted."""

    def test_led(self, signal: str) -> None:
        """Show a signal for a few seconds; the state's `lights` shows it too."""

    def focus_state(self) -> str | None:
        """One of "scanning", "held" or "failed"; None for a camera whose lens Upcard does not drive."""

    def find_focus(self) -> None:
        """Start a scan. Raises BadInput or CameraError."""

    def clip(self) -> list[bytes]:
        """The recent video as one file, in pieces. Raises NotFound while none is kept."""

    def endings(self) -> list[Ending]:
        """How recent rounds ended, newest first."""

    def check_may_store(self) -> None:
        """Raises StorageError while another daemon has the data folder."""

    def clear_history(self) -> int:
        """Says how many rounds were deleted. Raises StorageError."""

"""Which daemon may store in a data folder: the first, for as long as it runs."""

from contextlib import ExitStack
from pathlib import Path

from device.system.files import locked


class Tenure:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._lock = ExitStack()
        self._held = False
        self.refusal: str | None = None  # why this daemon must store nothing

    def claim(self) -> None:
        """Never waits. Ask again, and the folder is ours once the other daemon has ended."""
        if self._held:
            return
        try:
            self._lock.enter_context(locked(self._home / "daemon", 0))
            self._held = True
        except TimeoutError:
            self.refusal = (
                f"another Upcard is using {self._home}, so this one stores nothing; "
                "stop one of them, or give this one a folder of its own with UPCARD_HOME"
            )
            return
        except OSError:
            pass  # a full or read-only disk, which the first write will name
        self.refusal = None

    def release(self) -> None:
        self._lock.close()

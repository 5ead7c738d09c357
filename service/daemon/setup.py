"""The settings and the deck in force: the file, the flags on top of it, and later changes to either."""

import logging
import threading
from collections.abc import Mapping
from pathlib import Path

from device.errors import StorageError, UpcardError
from device.vision.reader import Reader
from service.decks import decks_folder, reader_for
from service.settings.file import FILE_NAME, guard_password, load_settings, save_settings
from service.settings.schema import Settings, clean

log = logging.getLogger(__name__)


class Setup:
    """Safe to change from any thread. The frame loop picks `current` up."""

    def __init__(self, home: Path, flags: Mapping[str, object]) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._unsaved = clean(flags)  # flags, and changes that the disk refused
        self._stamps = self._read_stamps()
        self.faults: dict[str, str] = {}
        self._guard_password()
        settings = load_settings(home).changed(self._unsaved)
        self.current = (settings, self._reader_or_built_in(settings))

    @property
    def settings(self) -> Settings:
        return self.current[0]

    def change(self, changes: Mapping[str, object]) -> Settings:
        """A change made now beats a flag given earlier. One that cannot be saved still applies."""
        with self._lock:
            old, reader = self.current
            settings, cleaned = old.changed(changes), clean(changes)
            if settings.table.deck != old.table.deck:
                reader = reader_for(self._home, settings.table.deck)
                self.faults.pop("deck", None)
            self.current = (settings, reader)
            try:
                save_settings(self._home, changes)
            except UpcardError as error:
                for section, values in cleaned.items():
                    self._unsaved.setdefault(section, {}).update(values)
                self.faults["settings"] = f"the change holds only until a restart: {error}"
                raise StorageError(self.faults["settings"]) from None
            for section, values in cleaned.items():
                for key in values:
                    self._unsaved.get(section, {}).pop(key, None)
            self.faults.pop("settings", None)
            return settings

    def follow_files(self, decks_changed: bool = False) -> None:
        """Take up what an editor or `upcard teach` wrote. Never waits for a save, unless told of a change."""
        if not self._lock.acquire(blocking=decks_changed):
            return
        try:
            earlier, self._stamps = self._stamps, self._read_stamps()
            old, reader = self.current
            settings = self._reload(old) if self._stamps[0] != earlier[0] else old
            if decks_changed or self._stamps[1] != earlier[1] or settings.table.deck != old.table.deck:
                reader = self._reader_or_built_in(settings)
            if (settings, reader) != self.current:
                self.current = (settings, reader)
        finally:
            self._lock.release()

    def _guard_password(self) -> None:
        self.faults.pop("password", None)
        try:
            guard_password(self._home)
        except UpcardError as error:
            self._report("password", f"other logins may be able to read the camera's password: {error}")

    def _reload(self, old: Settings) -> Settings:
        self._guard_password()
        try:
            settings = load_settings(self._home).changed(self._unsaved)
        except UpcardError as error:
            self._report("settings", f"the earlier settings stay in force: {error}")
            return old
        self.faults.pop("settings", None)
        return settings

    def _reader_or_built_in(self, settings: Settings) -> Reader:
        self.faults.pop("deck", None)
        try:
            return reader_for(self._home, settings.table.deck)
        except UpcardError as error:
            self._report("deck", f"{error}; using the built-in templates")
            return Reader()

    def _report(self, part: str, message: str) -> None:
        self.faults[part] = message
        log.error("%s", message)

    def _read_stamps(self) -> list[tuple[int, int, int] | None]:
        return [_stamp(self._home / FILE_NAME), _stamp(decks_folder(self._home))]


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size

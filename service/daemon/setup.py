"""The settings and the deck in force: the file, the flags on top of it, and later changes to either."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from device.errors import BadInput, StorageError, UpcardError
from device.vision.reader import Reader
from service.decks import decks_folder, reader_for
from service.settings.file import FILE_NAME, guard_password, load_file, save_settings
from service.settings.schema import Settings, clean

log = logging.getLogger(__name__)

Values = dict[tuple[str, str], Any]  # by section and key


class Setup:
    """Safe to change from any thread. The frame loop picks `current` up.

    Whenever the settings in force are not what the file and the flags say, a fault says so.
    """

    def __init__(self, home: Path, flags: Mapping[str, object]) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._flags = _flat(flags)
        self._unsaved: Values = {}  # changes that the disk refused
        self._saving: threading.Thread | None = None
        self._stamps = self._read_stamps()
        self._faults: dict[str, str] = {}
        self._guard_password()
        self._file = load_file(home)  # as it last made sense
        settings = self._file.settings.changed(_nested(self._flags))
        self.current = (settings, self._reader_or_built_in(settings))

    @property
    def settings(self) -> Settings:
        return self.current[0]

    @property
    def faults(self) -> list[tuple[str, str]]:
        """Each with the part of the device that the state names for it."""
        found = self._faults.copy().items()
        return [("settings" if kind == "unsaved" else kind, message) for kind, message in found]

    def change(self, changes: Mapping[str, object]) -> Settings:
        """A change made now beats a flag given earlier.

        It is refused while the file has a mistake. If only the disk is at fault it applies all the same,
        since the advice needs the right rules, and is saved once it can be. Both raise StorageError.
        """
        with self._lock:
            self._follow()
            old, reader = self.current
            settings, values = old.changed(changes), _flat(changes)
            if settings.table.deck != old.table.deck:
                reader = reader_for(self._home, settings.table.deck)
            try:
                saved = self._save(self._unsaved | values)
            except BadInput as error:
                raise StorageError(f"nothing was changed; mend the file first: {error}") from None
            self._flags = {name: value for name, value in self._flags.items() if name not in values}
            if settings.table.deck != old.table.deck:
                self._faults.pop("deck", None)
            self.current = (settings, reader)
            if not saved:
                raise StorageError(self._faults["unsaved"])
            return settings

    def follow_files(self, decks_changed: bool = False) -> None:
        """Take up what an editor or `upcard teach` wrote. Never waits for a save, unless told of a change."""
        if not self._lock.acquire(blocking=decks_changed):
            return
        try:
            self._follow(decks_changed)
            if self._unsaved and not (self._saving and self._saving.is_alive()):
                self._saving = threading.Thread(target=self._save_again, name="settings", daemon=True)
                self._saving.start()  # not here, since a failing card can stall for seconds
        finally:
            self._lock.release()

    def _follow(self, decks_changed: bool = False) -> None:
        earlier, self._stamps = self._stamps, self._read_stamps()
        old, reader = self.current
        settings = self._reload(old) if self._stamps[0] != earlier[0] else old
        if decks_changed or self._stamps[1] != earlier[1] or settings.table.deck != old.table.deck:
            reader = self._reader_or_built_in(settings)
        if (settings, reader) != self.current:
            self.current = (settings, reader)

    def _save(self, values: Values) -> bool:
        """Raises BadInput if the file has a mistake."""
        try:
            save_settings(self._home, _nested(values), if_missing=self._file.text)
        except StorageError as error:
            self._unsaved = values
            self._report("unsaved", f"the change holds only until a restart, unless it can be saved: {error}")
            return False
        self._unsaved = {}
        self._reload(self.settings)  # which clears the faults that this has mended
        return True

    def _save_again(self) -> None:
        with self._lock, suppress(BadInput):  # the next look at the file reports it
            self._follow()
            if self._unsaved and "settings" not in self._faults:
                self._save(self._unsaved)

    def _guard_password(self) -> None:
        self._faults.pop("password", None)
        try:
            guard_password(self._home)
        except UpcardError as error:
            self._report("password", f"other logins may be able to read the camera's password: {error}")

    def _reload(self, old: Settings) -> Settings:
        self._guard_password()
        try:
            file = load_file(self._home)
            if not file.text and file.settings != self._file.settings:
                raise StorageError(
                    f"{self._home / FILE_NAME} is gone or empty; put it back, change any setting to "
                    "write it again, or restart Upcard to return to the defaults"
                )
            # An edit of the same key is the later word.
            before, now = self._file.settings, file.settings
            unsaved = {
                at: value for at, value in self._unsaved.items() if _value(before, at) == _value(now, at)
            }
            settings = now.changed(_nested(self._flags | unsaved))
        except UpcardError as error:
            self._report("settings", f"the earlier settings stay in force: {error}")
            return old
        self._file, self._unsaved = file, unsaved
        self._faults.pop("settings", None)
        if not unsaved:
            self._faults.pop("unsaved", None)
        return settings

    def _reader_or_built_in(self, settings: Settings) -> Reader:
        self._faults.pop("deck", None)
        try:
            return reader_for(self._home, settings.table.deck)
        except UpcardError as error:
            self._report("deck", f"{error}; using the built-in templates")
            return Reader()

    def _report(self, kind: str, message: str) -> None:
        if self._faults.get(kind) != message:
            self._faults[kind] = message
            log.error("%s", message)

    def _read_stamps(self) -> list[tuple[int, ...] | None]:
        return [_stamp(self._home / FILE_NAME), _stamp(decks_folder(self._home))]


def _flat(changes: Mapping[str, object]) -> Values:
    return {
        (section, key): value for section, values in clean(changes).items() for key, value in values.items()
    }


def _nested(values: Values) -> dict[str, dict[str, Any]]:
    changes: dict[str, dict[str, Any]] = {}
    for (section, key), value in values.items():
        changes.setdefault(section, {})[key] = value
    return changes


def _value(settings: Settings, at: tuple[str, str]) -> Any:
    return getattr(getattr(settings, at[0]), at[1])


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size, found.st_mode, found.st_uid

"""Putting a backup in place of a data folder's contents. It is safe while the daemon runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from device.camera.address import Address
from device.errors import BadInput, StorageError
from device.system.files import locked
from service.backup.contents import DECKS, GAME, HISTORY, PAIRINGS, SETTINGS, data_in, read_data
from service.backup.packing import pack
from service.backup.review import unusable
from service.backup.unpacking import unpack
from service.checks import shown
from service.files import PRIVATE, make_folder, storage_error, unused_name, write_whole
from service.settings.file import NEW_FILE, load_settings, replace_settings, with_password
from service.store.database import Damaged, Database
from service.store.salvage import salvage

_LOCK_SECONDS = 20


@dataclass(frozen=True)
class Checked:
    """A backup that was unpacked into a data folder of its own, where everything can be used."""

    folder: Path
    made: datetime
    skipped: list[str]  # what the home has under these names stays
    warnings: list[str]


@contextmanager
def checked_backup(path: Path, home: Path, skip_damaged: bool) -> Iterator[Checked]:
    """Changes none of the home's data. Raises BadInput or StorageError."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        # On the home's disk, so that a lack of room shows before anything is replaced.
        scratch = tempfile.TemporaryDirectory(prefix=".restore-", dir=home)
    except OSError as error:
        raise storage_error("write", home, error) from None
    with scratch:
        folder = Path(scratch.name)
        unpacked = unpack(path, folder)
        warnings = [f"ignored {shown(name)}, which no data folder holds" for name in unpacked.ignored]
        errors = unusable(folder)
        if HISTORY in data_in(folder) and HISTORY not in errors:
            _keep_only_rows(Database(folder))
        elif isinstance(errors.get(HISTORY), Damaged) and (found := salvage(Database(folder))).texts:
            Database(folder).rewrite(found.texts.items(), found.tables)
            warnings.append(f"the history in this backup is damaged: {found}")
            del errors[HISTORY]
        for name, flaw in errors.items():
            # The error's own advice is about a file in a data folder.
            cause = str(flaw).replace(f"{folder}{os.sep}", "").partition("; ")[0]
            if not skip_damaged:
                raise BadInput(f"cannot use {path}: {cause}; to restore the rest, add --skip-damaged")
            (folder / name).unlink()
            warnings.append(f"skipped {name}: {cause}")
        warnings += _complete_password(folder, home)
        yield Checked(folder, unpacked.made, list(errors), warnings)


def restore(backup: Checked, home: Path) -> Path | None:
    """Gives the backup that it made of what was there, if there was anything. Raises StorageError."""
    names, old_names, kept = data_in(backup.folder), data_in(home), None
    if old_names:
        kept = unused_name(home, "before-restore-{}.zip")
        write_whole(kept, pack(home, password=True), PRIVATE)
    try:
        for name in names:
            _put(backup.folder, home, name)
        for name in reversed(old_names):  # the settings before the deck that they may choose
            if name not in (*names, *backup.skipped):
                _remove(backup.folder, home, name)
    except (StorageError, OSError) as error:
        undo = f"; what was there is in {kept}" if kept else ""
        raise StorageError(f"only a part was restored: {error}{undo}") from None
    return kept


def _keep_only_rows(history: Database) -> None:
    """Copies the rows to a new file, since one from elsewhere may hold triggers or odd journal settings."""
    with tempfile.TemporaryDirectory(dir=history.path.parent) as folder:
        plain = Database(Path(folder))
        plain.rewrite(history.round_texts(), history.table_texts())
        plain.path.replace(history.path)


def _complete_password(folder: Path, home: Path) -> list[str]:
    """Takes a missing camera password from the home's settings. Gives a warning if they lack it too."""
    if not _lacks_password(folder):
        return []
    if SETTINGS in data_in(home):
        write_whole(folder / SETTINGS, with_password(read_data(folder, SETTINGS), read_data(home, SETTINGS)))
    if not _lacks_password(folder):
        return []
    return [f"this backup lacks the camera's password; write camera.source out again in {home / SETTINGS}"]


def _lacks_password(folder: Path) -> bool:
    source = load_settings(folder).camera.source
    return isinstance(source, Address) and not source.is_whole


def _put(folder: Path, home: Path, name: str) -> None:
    if name == HISTORY:
        Database(home).take_from(Database(folder))
    elif name == SETTINGS:
        replace_settings(home, read_data(folder, name))
    elif name == PAIRINGS:
        with locked(home / name, _LOCK_SECONDS):
            write_whole(home / name, read_data(folder, name), PRIVATE)
    elif name == GAME:
        write_whole(home / name, read_data(folder, name))
    else:
        make_folder(home / DECKS)
        write_whole(home / name, read_data(folder, name))


def _remove(folder: Path, home: Path, name: str) -> None:
    """The history and the settings are emptied, not deleted, because a running daemon is using them."""
    if name == HISTORY:
        Database(folder).rewrite([], {})
        Database(home).take_from(Database(folder))
    elif name == SETTINGS:
        replace_settings(home, NEW_FILE.encode())
    else:
        (home / name).unlink(missing_ok=True)

"""The data folder: its disk, its owner and the files in it."""

import os
from collections.abc import Iterator
from pathlib import Path

from device.errors import StorageError, UpcardError
from device.system.files import disk_of
from service.doctor.board import SERVICE_USER
from service.doctor.finding import Finding, fault, from_error, note, ok
from service.settings.file import FILE_NAME, load_settings

_FULL_MB, _LOW_MB = 20, 200
_MAKE_ROOM = "make room, for instance with `sudo apt clean` and `sudo journalctl --vacuum-size=20M`"


def check_settings(home: Path) -> Iterator[Finding]:
    path = home / FILE_NAME
    try:
        deck = load_settings(home).table.deck
    except UpcardError as error:
        yield from_error(error, f"correct {path}, or move it away to go back to the defaults")
        return
    yield ok(str(path) if path.exists() else f"the defaults, since there is no {path}")
    if deck:
        from service.decks import reader_for

        try:
            reader_for(home, deck)
        except UpcardError as error:
            yield from_error(error, "teach that deck again, or choose another on the set-up page")


def check_disk(home: Path, for_service: bool) -> Iterator[Finding]:
    folder = next(path for path in (home, *home.parents) if path.exists())
    disk = disk_of(folder)
    free = disk.free_bytes // 2**20
    if not folder.is_dir():
        yield fault(f"{folder} is not a folder", "move it away, or set UPCARD_HOME to a folder")
    elif disk.read_only:
        yield fault(f"{folder} is on a read-only disk", "reboot; if it stays so, replace the SD card")
    elif free < _FULL_MB:
        yield fault(f"the disk of {folder} is full", _MAKE_ROOM)
    elif free < _LOW_MB:
        yield note(f"only {free} MB are free in {folder}", _MAKE_ROOM)
    else:
        yield ok(f"{free} MB free in {folder}")
    if for_service:
        if stranger := next((path for path in (home, *home.rglob("*")) if _out_of_reach(path)), None):
            fix = f"run `sudo chown -R {SERVICE_USER}: {home}`"
            yield fault(f"{stranger} does not belong to the service", fix)
    elif not os.access(folder, os.W_OK) and not disk.read_only:
        yield fault(f"this login cannot write in {folder}", f"run `sudo chown -R $USER: {folder}`")


def _out_of_reach(path: Path) -> bool:
    """Settings are replaced whole, so the service need not own a copy that was edited under sudo."""
    readable_settings = path.name == FILE_NAME and path.stat().st_mode & 0o004
    return path.owner() != SERVICE_USER and not readable_settings


def check_stored(home: Path) -> Iterator[Finding]:
    from service.store.database import Database
    from service.web.pairings import Pairings

    for name, check, fix in (
        ("history", Database(home).check, "run `upcard history --repair`, which keeps the original"),
        ("pairings", Pairings(home).devices, "move the file away and pair again"),
    ):
        try:
            check()
            yield ok(f"{name}: sound")
        except StorageError as error:
            if isinstance(error.__context__, PermissionError):
                yield note(f"{name}: private to the service", "to check them too, run `sudo upcard doctor`")
            else:
                yield from_error(error, fix)

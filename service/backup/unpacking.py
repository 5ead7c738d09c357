"""Opening a backup, which may have come from anywhere. Only the names of a data folder are ever written."""

import io
import json
import shutil
import stat
import struct
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from device.errors import BadInput
from service.backup.contents import HISTORY, MANIFEST, VERSION, is_data
from service.checks import shown
from service.files import storage_error

_MB = 2**20
_LARGEST_HISTORY, _LARGEST_OTHER = 256 * _MB, 2 * _MB
_MOST_FILES = 100
_BROKEN = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class Unpacked:
    made: datetime
    ignored: list[str]  # names that no data folder holds


class _SmallReads(io.FileIO):
    """zipfile loads the whole list of members at once, however long the file says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MB:
            raise BadZipFile("its list of files is too long")
        return super().read(size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence == 0 and offset < 0:
            raise BadZipFile("a file begins before the start")
        return super().seek(offset, whence)


def is_backup(path: Path) -> bool:
    try:
        with _SmallReads(path) as file, ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except (OSError, *_BROKEN):
        return False


def unpack(path: Path, folder: Path) -> Unpacked:
    """Into an empty folder. Raises BadInput for a file that is no whole backup, or StorageError."""
    try:
        file = _SmallReads(path)
    except OSError as error:
        raise storage_error("read", path, error) from None
    try:
        with file:
            if not file.seekable() or file.read(2) != b"PK":
                raise BadInput("it is not a zip file, so it is not an Upcard backup")
            with ZipFile(file) as archive:
                return _unpack(archive, folder)
    except BadInput as error:
        raise BadInput(f"cannot use {path}: {error}") from None
    except _BROKEN as error:
        raise BadInput(f"cannot use {path}: it is damaged or cut short ({str(error)[:80]})") from None
    except OSError as error:
        raise storage_error("unpack", path, error) from None


def _unpack(archive: ZipFile, folder: Path) -> Unpacked:
    if len(archive.infolist()) > _MOST_FILES:
        raise BadInput(f"it holds more than {_MOST_FILES} files, so it is not an Upcard backup")
    members: dict[str, ZipInfo] = {}
    for member in archive.infolist():
        if member.filename == MANIFEST or is_data(member.filename):
            _check(member, members)
            members[member.filename] = member
    if MANIFEST not in members:
        raise BadInput(f"it holds no {MANIFEST}, so it is not an Upcard backup")
    with archive.open(members.pop(MANIFEST)) as manifest:
        made, listed = _parse_manifest(manifest.read(_MB))
    if missing := [name for name in listed if is_data(name) and name not in members]:
        raise BadInput(f"it is damaged: {shown(missing[0])} is missing from it")
    for name, member in members.items():
        (folder / name).parent.mkdir(exist_ok=True)
        # zipfile stops at the stated size, and then checks the CRC.
        with archive.open(member) as packed, (folder / name).open("xb") as file:
            shutil.copyfileobj(packed, file, 64 * 1024)
    others = [member for member in archive.infolist() if not member.is_dir()]
    return Unpacked(made, [m.filename for m in others if m.filename not in (*members, MANIFEST)])


def _check(member: ZipInfo, earlier: dict[str, ZipInfo]) -> None:
    name = shown(member.filename)
    largest = _LARGEST_HISTORY if member.filename == HISTORY else _LARGEST_OTHER
    if member.filename in earlier:
        raise BadInput(f"it holds {name} twice")
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
        raise BadInput(f"its {name} is a link or a device, not a file")
    if member.file_size > largest:
        raise BadInput(f"its {name} is larger than {largest // _MB} MB")
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadInput(f"its {name} is encrypted, or packed in a way that Upcard does not use")


def _parse_manifest(content: bytes) -> tuple[datetime, list[str]]:
    try:
        manifest = json.loads(content)
        if manifest["version"] <= VERSION:
            return datetime.fromisoformat(manifest["made"]).astimezone(), list(map(str, manifest["files"]))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise BadInput(f"its {MANIFEST} is damaged") from None
    raise BadInput("it was made by a newer Upcard; upgrade")

"""The data folder, and writes that survive a pulled plug."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from device.errors import StorageError
from device.system.files import give_to_folder_owner, replace_for_good

SERVICE_HOME = Path("/var/lib/upcard")
PRIVATE, PUBLIC = 0o600, 0o644  # modes: only the owner may read the file, or every login


def user_home() -> Path:
    """The folder of this login's own data."""
    if chosen := os.environ.get("UPCARD_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "upcard"


def data_home() -> Path:
    """The folder of the settings and everything that the daemon stores. It may not exist yet."""
    if not os.environ.get("UPCARD_HOME") and SERVICE_HOME.is_dir():
        return SERVICE_HOME
    return user_home()


def storage_error(verb: str, path: Path, error: OSError) -> StorageError:
    hint = ""
    if isinstance(error, PermissionError) and path.is_relative_to(SERVICE_HOME):
        hint = "; it belongs to the service, so put `sudo` before this command"
    failure = StorageError(f"cannot {verb} {path}: {error.strerror or error}{hint}")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return failure.because("disk-full")
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return failure.because("disk-refuses")
    return failure


def unused_name(folder: Path, pattern: str) -> Path:
    """The pattern with the lowest number that is free in place of its `{}`."""
    paths = (folder / pattern.format(number) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        give_to_folder_owner(folder)
    except OSError as error:
        raise storage_error("write", folder, error) from None


def write_whole(path: Path, content: bytes, mode: int = PUBLIC) -> None:
    """Replace a file so that it is always the old or the new one, whole. Raises StorageError."""
    with replacing(path, mode) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int = PUBLIC) -> Iterator[BinaryIO]:
    """Lends an empty file, which takes the place of `path` if the block ends well. Raises StorageError."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        give_to_folder_owner(partial)
        replace_for_good(partial, path)
    except OSError as error:
        raise storage_error("write", path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()

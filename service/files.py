"""The data folder, and writes that survive a pulled plug."""

import os
from contextlib import suppress
from pathlib import Path

from device.errors import StorageError
from device.system.files import give_to_folder_owner, replace_for_good

SERVICE_HOME = Path("/var/lib/upcard")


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
    return StorageError(f"cannot {verb} {path}: {error.strerror or error}{hint}")


def write_whole(path: Path, content: bytes, mode: int = 0o644) -> None:
    """Replace a file so that it is always the old or the new one, whole. Raises StorageError."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        give_to_folder_owner(partial)
        replace_for_good(partial, path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise storage_error("write", path, error) from None

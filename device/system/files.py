"""Locks, owners, disks, and replacing a file for good."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from device import system

_WINDOWS_TRIES, _WINDOWS_WAIT = 50, 0.02


class Disk(NamedTuple):
    free_bytes: int
    read_only: bool


def disk_of(folder: Path) -> Disk:
    if not hasattr(os, "statvfs"):
        import shutil

        return Disk(shutil.disk_usage(folder).free, read_only=False)
    disk = os.statvfs(folder)
    out_of_files = disk.f_files and not disk.f_favail
    return Disk(0 if out_of_files else disk.f_bavail * disk.f_frsize, bool(disk.f_flag & os.ST_RDONLY))


def replace_for_good(new: Path, old: Path) -> None:
    """When this returns, a pulled plug cannot bring the old file back."""
    if system.NAME == "windows":  # it cannot sync a folder, or replace a file while that is being read
        for _ in range(_WINDOWS_TRIES):
            with suppress(PermissionError):
                new.replace(old)
                return
            time.sleep(_WINDOWS_WAIT)
    new.replace(old)
    folder = os.open(old.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def give_to_folder_owner(path: Path) -> None:
    """What a command run under sudo makes must stay usable by the service."""
    if hasattr(os, "geteuid") and hasattr(os, "chown") and os.geteuid() == 0:
        folder = path.parent.stat()
        with suppress(OSError):
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    """Keeps out other threads and processes, until the holder leaves or dies.

    Raises TimeoutError after waiting for `seconds`, or another OSError.
    """
    from filelock import FileLock  # slow to load

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f".{path.name}.lock")
    with FileLock(lock, mode=0o600, thread_local=False).acquire(timeout=seconds, poll_interval=0.01):
        give_to_folder_owner(lock)
        yield

"""Unmaps the pages of shared libraries that only start-up used. Does nothing except on Linux.

The kernel keeps a page that is mapped in preference to one that is only cached, so without this a small
device holds on to relocation tables and set-up code. A page that is used again is mapped again.
"""

import ctypes
import mmap
import re
from contextlib import suppress
from pathlib import Path

from device.system.heap import LIBC

_READ_ONLY = re.compile(rb"^(\w+)-(\w+) r-.p .* /.*\.so\b.*\n((?:[A-Z].*\n)*)", re.M)
_NOT_WRITTEN = re.compile(rb"^Anonymous: +0 .*^Swap: +0 ", re.M | re.S)

_parts: list[range] = []


def note_libraries() -> None:
    """Call before any thread starts: a library that is half loaded looks read-only throughout."""
    with suppress(OSError):
        _parts[:] = parts_as_on_disk(Path("/proc/self/smaps").read_bytes())


def parts_as_on_disk(smaps: bytes) -> list[range]:
    """A page that the loader has written to exists only in memory or swap, so its part is left out."""
    found = _READ_ONLY.findall(smaps)
    return [range(int(start, 16), int(end, 16)) for start, end, sizes in found if _NOT_WRITTEN.search(sizes)]


def unmap_libraries() -> None:
    """Those that were noted."""
    if LIBC:
        for part in _parts:
            LIBC.madvise(ctypes.c_void_p(part.start), ctypes.c_size_t(len(part)), mmap.MADV_DONTNEED)

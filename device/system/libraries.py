"""Unmaps the pages of shared libraries that only start-up used. Does nothing except on Linux.

The kernel keeps a page that is mapped in preference to one that is only cached, so without this a small
device holds on to relocation tables and set-up code. A page that is used again is mapped again.
"""

import ctypes
import mmap
import re
from contextlib import suppress
from pathlib import Path

# A page that the loader has written to exists nowhere else, so a part that has one is left alone.
_AS_ON_DISK = re.compile(rb"^(\w+)-(\w+) r-.p .* /.*\.so\b.*\n(?:(?!Anonymous).*\n)*Anonymous: +0 ", re.M)

_parts: list[range] = []


def note_libraries() -> None:
    """Call before any thread starts: a library that is half loaded looks read-only throughout."""
    with suppress(OSError):
        mapped = Path("/proc/self/smaps").read_bytes()
        _parts[:] = [range(int(start, 16), int(end, 16)) for start, end in _AS_ON_DISK.findall(mapped)]


def unmap_libraries() -> None:
    """Those that were noted."""
    for part in _parts:
        ctypes.CDLL(None).madvise(ctypes.c_void_p(part.start), ctypes.c_size_t(len(part)), mmap.MADV_DONTNEED)

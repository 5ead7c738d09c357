"""Keeps the C allocator from hoarding pictures. Does nothing where the C library is not glibc."""

import ctypes
import sys

_M_ARENA_MAX = -8
LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_one_heap() -> None:
    """Call before any thread starts. A heap made by then stays in use, and keeps its largest request."""
    if LIBC and hasattr(LIBC, "mallopt"):
        LIBC.mallopt(_M_ARENA_MAX, 1)


def return_free_memory() -> None:
    if LIBC and hasattr(LIBC, "malloc_trim"):
        LIBC.malloc_trim(0)

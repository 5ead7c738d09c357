"""Single keys from a terminal, and the signals that end a program."""

import os
import select
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from device import system

_POLL_SECONDS = 0.01
_UTF_8 = 65001


def _signals(*names: str) -> list[signal.Signals]:
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


def polite_endings() -> list[signal.Signals]:
    """A hang-up, and a kill that may be tidied up after."""
    return _signals("SIGHUP", "SIGTERM")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C, Ctrl-Z and the polite endings, where the system can."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, polite_endings() + _signals("SIGINT", "SIGTSTP"))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def single_keys(descriptor: int) -> Iterator[bool]:
    """Whether keys come one by one and unechoed meanwhile. The terminal is left as it was found."""
    try:
        import termios
        import tty
    except ImportError:
        with _windows_output():
            yield _is_windows_console(descriptor)
        return
    if not os.isatty(descriptor):
        yield False
        return

    def take_singly(*_: object) -> None:
        with suppress(termios.error):
            tty.setcbreak(descriptor, termios.TCSANOW)

    found = termios.tcgetattr(descriptor)
    try:
        take_singly()
        signal.signal(signal.SIGCONT, take_singly)  # a shell undoes it on Ctrl-Z
        yield True
    finally:
        signal.signal(signal.SIGCONT, signal.SIG_DFL)
        with suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSAFLUSH, found)


def read_input(descriptor: int, seconds: float | None) -> bytes | None:
    """What has been typed or piped, in UTF-8. Empty at the end, and None if nothing comes in time."""
    if _is_windows_console(descriptor):
        return _windows_key(seconds)
    # Windows cannot wait on a pipe, but only a terminal is ever read with a time limit.
    if system.NAME != "windows" and not select.select([descriptor], [], [], seconds)[0]:
        return None
    return os.read(descriptor, 4096)


@contextmanager
def _windows_output() -> Iterator[None]:
    """A Windows console takes bytes in an old code page unless it is told otherwise."""
    with ExitStack() as restoring:
        if sys.platform == "win32":
            import ctypes

            kernel = ctypes.WinDLL("kernel32")
            restoring.callback(kernel.SetConsoleOutputCP, kernel.GetConsoleOutputCP())
            kernel.SetConsoleOutputCP(_UTF_8)
        yield


def _is_windows_console(descriptor: int) -> bool:
    """NUL passes for a terminal too."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        return bool(ctypes.WinDLL("kernel32").GetConsoleMode(handle, ctypes.byref(mode)))
    return False


def _windows_key(seconds: float | None) -> bytes | None:
    if sys.platform == "win32":
        import msvcrt

        deadline = time.monotonic() + (seconds or 0.0)
        while seconds is None or time.monotonic() < deadline:
            if seconds is not None and not msvcrt.kbhit():
                time.sleep(_POLL_SECONDS)
            elif (key := msvcrt.getwch()) == "\x03":
                raise KeyboardInterrupt
            elif key in "\0\xe0":
                msvcrt.getwch()  # the rest of an arrow or a function key
            else:
                return key.encode(errors="replace")
    return None

"""Other processes, and this one's command line."""

import os
import sys

from device import system

_QUERY_RIGHT, _STILL_ACTIVE = 0x1000, 259


def is_running(pid: int) -> bool:
    if sys.platform == "win32":  # where signal 0 would be a Ctrl-C
        import ctypes

        kernel, code = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
        process = kernel.OpenProcess(_QUERY_RIGHT, False, pid)
        found = bool(process and kernel.GetExitCodeProcess(process, ctypes.byref(code)))
        kernel.CloseHandle(process)
        return found and code.value == _STILL_ACTIVE
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:  # under another login
        pass
    return True


def move_flag_to_environment(flag: str, value: str, variable: str) -> None:
    """Start this program again without the flag: every login can read a command line, but not its variables.

    Returns only where there is no need, as on Windows.
    """
    typed, kept = sys.orig_argv, []
    for before, word, after in zip(["", *typed], typed, [*typed[1:], ""], strict=False):
        if (flag, value) not in ((before, word), (word, after)) and word != f"{flag}={value}":
            kept.append(word)
    if kept != typed and system.NAME != "windows":
        os.execve(sys.executable, [sys.executable, *kept[1:]], os.environ | {variable: value})

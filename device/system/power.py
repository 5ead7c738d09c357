"""Switching the device off, and restarting it.

The service has no right to do either. systemd listens for it on one socket for each, and does that one thing
when anything arrives there: see systemd/upcard-power@.socket.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from device.errors import Unavailable

ACTIONS = {"off": "poweroff", "restart": "reboot"}
_FOLDER_VARIABLE = "UPCARD_POWER_SOCKETS"  # only the unit sets it, so a daemon started by hand never can
_PATIENCE_SECONDS = 2.0


def possible_actions() -> list[str]:
    if not os.environ.get(_FOLDER_VARIABLE):
        return []
    return [action for action in ACTIONS if _is_heard(action)]


def ask_for(action: str) -> None:
    """For one of the possible actions. Raises Unavailable."""
    try:
        with _link(action) as link:
            link.send(b"\n")
    except OSError as error:
        raise Unavailable(f"systemd did not take the {ACTIONS[action]}: {error.strerror or error}") from None


def _is_heard(action: str) -> bool:
    """A socket's file outlives `systemctl mask --now`. Connecting sends nothing, so it starts nothing."""
    try:
        with _link(action):
            return True
    except OSError:
        return False


@contextmanager
def _link(action: str) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
        link.settimeout(_PATIENCE_SECONDS)
        link.connect(str(Path(os.environ[_FOLDER_VARIABLE]) / ACTIONS[action]))
        yield link

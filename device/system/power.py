"""Switching the device off, and restarting it.

The service has no right to do either. systemd listens for it on one socket for each, and does that one thing
when anything arrives there: see systemd/upcard-power@.socket.
"""

import os
import socket
from pathlib import Path

from device.errors import Unavailable

ACTIONS = {"off": "poweroff", "restart": "reboot"}
_FOLDER_VARIABLE = "UPCARD_POWER_SOCKETS"  # only the unit sets it, so a daemon started by hand never can
_PATIENCE_SECONDS = 2.0


def possible_actions() -> list[str]:
    if not os.environ.get(_FOLDER_VARIABLE):
        return []
    return [action for action in ACTIONS if _socket_for(action).is_socket()]


def ask_for(action: str) -> None:
    """For one of the possible actions. Raises Unavailable."""
    path = _socket_for(action)
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.settimeout(_PATIENCE_SECONDS)
            link.sendto(b"\n", str(path))
    except OSError as error:
        raise Unavailable(f"systemd does not answer on {path}: {error.strerror or error}") from None


def _socket_for(action: str) -> Path:
    return Path(os.environ[_FOLDER_VARIABLE]) / ACTIONS[action]

"""Tells systemd that the daemon is ready and alive. Does nothing outside a Type=notify unit."""

import math
import os
import socket
from contextlib import suppress

_PINGS_PER_TIMEOUT = 4  # leaves most of the timeout for one slow turn of the frame loop


class Notifier:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._ping_every = _watchdog_seconds() / _PINGS_PER_TIMEOUT
        self._pinged = -math.inf
        self._status = ""

    def ready(self) -> None:
        self._send("READY=1")

    def alive(self, now: float) -> None:
        """Call on every turn of the frame loop, with a steady clock."""
        if self._ping_every and not 0 <= now - self._pinged < self._ping_every:
            self._pinged = now
            self._send("WATCHDOG=1")

    def status(self, text: str) -> None:
        """The line that `systemctl status` shows. Sent only when it changes."""
        if text != self._status:
            self._status = text
            self._send("STATUS=" + " ".join(text.splitlines()))

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)


def _watchdog_seconds() -> float:
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    ours = os.environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
    return int(microseconds) / 1e6 if ours and microseconds.isdecimal() else 0.0

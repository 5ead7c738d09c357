"""The addresses to tell people, and a note of where the running daemon listens."""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path

from device.errors import StorageError
from device.system.clock import boot_id
from device.system.network import announced_name, own_addresses
from device.system.processes import is_running
from service.files import write_whole

_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_NOTE, _NOTE_VERSION = ".listening.json", 1


def addresses(host: str, port: int, by_name: bool = False) -> list[str]:
    """URLs, first the one most likely to work on a phone. `by_name` puts the .local name first instead."""
    hosts = [host]
    if host in _EVERY_INTERFACE:
        hosts = own_addresses()
        if announced := announced_name():
            hosts.insert(0 if by_name else len(hosts), announced)
        elif hosts and (name := socket.gethostname().partition(".")[0]) != "localhost":
            hosts.append(f"{name}.local")
        hosts.append("localhost")
    return [f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/" for name in hosts]


def note_listening(home: Path, host: str, port: int) -> None:
    """Flags can move the daemon from the port in the settings, and `upcard pair` must print the real one."""
    note = {"version": _NOTE_VERSION, "host": host, "port": port, "pid": os.getpid(), "boot": boot_id()}
    if listening(home) is None:  # else this is a second daemon
        with suppress(StorageError):
            write_whole(home / _NOTE, json.dumps(note).encode())


def forget_listening(home: Path) -> None:
    with suppress(OSError, ValueError, TypeError, KeyError):
        if json.loads((home / _NOTE).read_bytes())["pid"] == os.getpid():
            (home / _NOTE).unlink()


def listening(home: Path) -> tuple[str, int] | None:
    """The host and port of the daemon that is running on this folder, if one is known to be."""
    try:
        note = json.loads((home / _NOTE).read_bytes())
        current = (note["version"], note["boot"]) == (_NOTE_VERSION, boot_id())
        return (str(note["host"]), int(note["port"])) if current and is_running(note["pid"]) else None
    except (OSError, ValueError, TypeError, KeyError):
        return None

"""This device's own addresses and name."""

import re
import socket
from contextlib import suppress
from pathlib import Path

import ifaddr

from device import system

_AVAHI_PID, _PROCESSES = Path("/run/avahi-daemon/pid"), Path("/proc")
# Containers, virtual machines and tunnels, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"(?i)^(docker|br-|veth|virbr|u?tun|wg|bridge|vmnet|vbox|awdl|llw)|virtual|vmware|vpn|tailscale|wireguard"
)


def announced_name() -> str | None:
    """The .local name that this device answers to on any network, if it is known to have one."""
    if system.NAME == "macos":
        return name.lower() if (name := socket.gethostname()).endswith(".local") else None
    try:
        # Avahi's title has the name that it got, which ends in a number if another device had it first.
        title = (_PROCESSES / str(int(_AVAHI_PID.read_text())) / "cmdline").read_bytes()
    except (OSError, ValueError):
        return None
    found = re.match(rb"avahi-daemon: running \[([\w-]+\.local)\]", title)
    return found[1].decode().lower() if found else None


def own_addresses() -> list[str]:
    """IPv4 and not loopback, the one that a phone is most likely to reach first."""
    found = []
    with suppress(OSError):
        for adapter in ifaddr.get_adapters():
            for address in (each.ip for each in adapter.ips):
                if isinstance(address, str) and not address.startswith("127."):
                    unconnected = address.startswith("169.254.")
                    found.append(((unconnected, bool(_VIRTUAL.search(adapter.nice_name))), address))
    return [address for _, address in sorted(found, key=lambda ranked: ranked[0])]

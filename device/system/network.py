"""This device's own addresses."""

import re
from contextlib import suppress

import ifaddr

# Containers, virtual machines and tunnels, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"(?i)^(docker|br-|veth|virbr|u?tun|wg|bridge|vmnet|vbox|awdl|llw)|virtual|vmware|vpn|tailscale|wireguard"
)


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

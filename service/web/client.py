"""Where a request comes from, as far as its connection and headers show."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from flask import Request

from service.settings.schema import WebSettings

COOKIE = "upcard"

_HOME_NETWORKS = tuple(
    map(
        ip_network,
        ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "fc00::/7", "fe80::/10"),
    )
)
_FORWARDING_HEADER = re.compile(r"via|.*forwarded.*|.*-(real|client|connecting)-ip", re.IGNORECASE)
_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::[0-9]{0,5})?")
_ORIGIN = re.compile(r"https?://([^/?#]*)")


@dataclass(frozen=True, repr=False)  # no repr, so that the secret cannot reach a log
class Client:
    peer: IPv4Address | IPv6Address | None
    host: str | None  # the name or address it asked for, without the port; None with no Host header
    forwarded: bool
    token: str | None
    cookie: str | None

    @classmethod
    def of(cls, request: Request) -> "Client":
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        host = request.headers.get("Host")
        return cls(
            peer=_address(request.remote_addr or ""),
            host=None if host is None else _host_name(host),
            forwarded=any(_FORWARDING_HEADER.fullmatch(name) for name, _ in request.headers),
            token=bearer.strip() if scheme.lower() == "bearer" else request.args.get("token"),
            cookie=request.cookies.get(COOKIE),
        )

    def is_the_device(self) -> bool:
        loopback_host = self.host == "localhost" or _is_loopback(_address(self.host or ""))
        return _is_loopback(self.peer) and loopback_host and not self.forwarded

    def is_on_home_network(self) -> bool:
        """A proxy on the home network may be relaying the internet, so its requests do not count."""
        if self.peer is None or self.forwarded:
            return False
        return self.peer.is_loopback or any(self.peer in network for network in _HOME_NETWORKS)

    def uses_known_host(self, settings: WebSettings) -> bool:
        """DNS rebinding needs a name that the attacker owns, so any address is fine."""
        if self.host is None or _address(self.host):
            return True
        own = socket.gethostname()
        short = own.partition(".")[0]
        if re.fullmatch(rf"{re.escape(short.lower())}-[0-9]+\.local", self.host):
            return True  # its name on a network where another device had the plain one first
        names = ("localhost", own, short, f"{short}.local", settings.host, *settings.hostnames)
        return bool(self.host) and self.host in map(_host_name, names)


def is_cross_site(request: Request) -> bool:
    """Browsers name the page behind each write. Scripts name none, and pass."""
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    page = request.headers.get("Origin", request.headers.get("Referer"))
    if page is None:
        return False
    origin = _ORIGIN.match(page.lower())
    return origin is None or origin[1] != request.headers.get("Host", "").lower()


def _host_name(header: str) -> str:
    found = _HOST.fullmatch(header.lower())
    return (found["ipv6"] or found["name"]) if found else ""


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_loopback(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and address.is_loopback

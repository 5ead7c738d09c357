"""Who may do what. Every request passes `guard`, so a new route is closed unless it is listed here."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Response, g, redirect, request, url_for
from werkzeug.wrappers import Response as Answer

from device.errors import StorageError
from service.checks import shown
from service.web.bodies import LARGEST_JSON, LARGEST_PICTURE, refuse_unbounded_body
from service.web.client import COOKIE, Client, is_cross_site
from service.web.context import Web, web
from service.web.errors import Refused
from service.web.pages import unknown_host

_READS = ("GET", "HEAD", "OPTIONS")
_PUBLIC = ("static", "pages.pair", "pairing.pair")
_PAGES = ("pages.index", "pages.pair", "pages.tv")
_NEVER_OPEN = (
    "pairing.devices",
    "looking_back.clip",
    "looking_back.endings",
    "looking_back.ending_picture",
    "upkeep.backup",
)
_ONLY_ASKING = ("asking.advise",)  # a POST that changes nothing
_CHANGING_DECKS = ("setup.teach", "setup.forget_deck")
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # Not no-referrer, under which browsers send `Origin: null` with our own writes.
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}


@dataclass(frozen=True)
class Access:
    can_change: bool
    device: str | None = None


def access() -> Access:
    """What `guard` granted to this request."""
    return g.access


def guard() -> Answer | None:
    if request.endpoint == "watching.health":
        return None
    client, public = Client.of(request), request.endpoint in _PUBLIC
    g.access = None if public else _granted(web(), client)
    if not client.uses_known_host(web().backend.settings.web):
        if request.endpoint in _PAGES:
            return unknown_host(client.host or request.headers["Host"])
        cause = "forbidden" if public or g.access else "unpaired"
        name = shown(request.headers.get("Host"))
        raise Refused(
            cause, f"{name} is not a name of this device; use its address, or set web.hostnames"
        ).because("unknown-host")
    if request.method not in _READS and is_cross_site(request):
        raise Refused("forbidden", "a page on another site may not make changes here")
    if not public and not _is_enough(g.access):
        if request.endpoint == "pages.index":
            return redirect(url_for("pages.pair"))
        if request.endpoint == "pages.tv":
            return redirect(url_for("pages.pair", then="tv"))
        raise Refused("unpaired", "this needs a paired phone or a token; run `upcard pair` on the device")
    if request.endpoint in _CHANGING_DECKS:
        web().backend.check_may_store()
    refuse_unbounded_body(LARGEST_PICTURE if request.endpoint == "setup.teach" else LARGEST_JSON)
    return None


def while_allowed() -> Callable[[], bool]:
    """For a stream to ask before each part: has nothing been revoked, closed or stopped since?"""
    shared, client, at_first = web(), Client.of(request), access()

    def allowed() -> bool:
        try:
            return not shared.stopping.is_set() and _granted(shared, client) == at_first
        except StorageError:
            return False

    return allowed


def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["Cache-Control"] = "no-cache" if request.endpoint == "static" else "no-store"
    granted: Access | None = g.get("access")
    client = Client.of(request)
    by_device = granted is not None and granted.device is not None
    # Only a token lets another site, such as a home dashboard, embed the picture.
    embeddable = by_device and client.token
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin" if embeddable else "same-origin"
    if request.endpoint in ("pages.index", "pages.tv") and by_device and client.cookie and not client.token:
        remember(response, client.cookie)
    return response


def remember(response: Response, secret: str) -> None:
    """Lax, as under Strict a link from another app or site would find the phone unpaired."""
    response.set_cookie(COOKIE, secret, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")


def _granted(shared: Web, client: Client) -> Access | None:
    unpaired = None
    if client.is_the_device():
        unpaired = Access(can_change=True)
    elif shared.backend.settings.web.open_viewing and client.is_on_home_network():
        unpaired = Access(can_change=False)
    secret = client.token or client.cookie
    try:
        device = shared.pairings.find(secret) if secret else None
    except StorageError:
        if unpaired is None:
            raise
        device = None
    return Access(can_change=True, device=device.id) if device else unpaired


def _is_enough(granted: Access | None) -> bool:
    reads = request.method in _READS or request.endpoint in _ONLY_ASKING
    viewing = reads and request.endpoint not in _NEVER_OPEN
    return granted is not None and (granted.can_change or viewing)

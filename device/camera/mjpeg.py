"""An MJPEG stream over HTTP. A frame that is skipped is never decoded."""

import string
import urllib.request
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

from device.camera.address import Address
from device.camera.jpegs import JpegSplitter
from device.camera.raw import Raw
from device.errors import CameraError

_TIMEOUT = 5.0  # seconds
_MOST_READ = 2**20
_USE_THE_STREAM = "use the address of its MJPEG stream, which often ends in /video"


class MjpegFeed:
    def __init__(self, address: Address, who: str) -> None:
        self._who, self._splitter = who, JpegSplitter()
        self._newest: Raw | None = None
        url = f"{address.scheme}://{address.place}{quote(address.path, safe=string.punctuation)}"
        try:
            self._response = _opener(address).open(url, timeout=_TIMEOUT)
        except HTTPError as refusal:
            if refusal.fp:
                refusal.close()
            if refusal.code in (401, 403):
                raise CameraError(f"{who} refuses the login; check the user name and password") from None
            raise CameraError(f"{who} answers with error {refusal.code}; {_USE_THE_STREAM}") from None
        kind = self._response.headers.get("Content-Type", "").lower()
        if kind.startswith(("text/", "image/")) and "Content-Length" in self._response.headers:
            self.release()
            what = "a web page" if kind.startswith("text/") else "a single picture"
            raise CameraError(f"{who} answers with {what}; {_USE_THE_STREAM}")

    def grab(self) -> bool:
        data = self._response.read1(_MOST_READ)
        if not data:
            raise CameraError(f"{self._who} ended its stream; check that its app is still streaming")
        self._newest = self._splitter.feed(data)
        return self._newest is not None

    def retrieve(self) -> Raw | None:
        return self._newest

    def release(self) -> None:
        self._response.close()


class _SameCamera(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: urllib.request.Request, *answer: Any) -> Any:  # type: ignore[override]
        same = urlsplit(answer[-1]).hostname == urlsplit(request.full_url).hostname
        return super().redirect_request(request, *answer) if same else None


def _opener(address: Address) -> urllib.request.OpenerDirector:
    """It uses no proxy and no redirection to another host, so only the camera itself is contacted."""
    logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    opener = urllib.request.OpenerDirector()
    if address.login:
        logins.add_password(None, f"{address.scheme}://{address.place}/", *map(unquote, address.login))
        opener.add_handler(urllib.request.HTTPDigestAuthHandler(logins))
        opener.add_handler(urllib.request.HTTPBasicAuthHandler(logins))
    for handler in (
        urllib.request.HTTPSHandler() if address.scheme == "https" else urllib.request.HTTPHandler(),
        _SameCamera(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.HTTPDefaultErrorHandler(),
    ):
        opener.add_handler(handler)
    return opener

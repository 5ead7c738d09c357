"""A camera on the network, such as an old phone with a camera app."""

import socket
import ssl
import time
from collections.abc import Callable
from urllib.error import URLError

from device.camera.address import Address
from device.camera.base import CameraStarting, Frame
from device.camera.grabber import Feed, Grabber
from device.camera.pace import Pace
from device.camera.raw import RawFrame
from device.errors import CameraError

SILENCE_DEADLINE = 2.0  # seconds; Wi-Fi pauses for longer than a cable does
CONNECT_DEADLINE = 15.0  # an H.264 stream shows nothing until its next key frame
_STARTING_WAIT = 0.3
_CHECK_IT = "check that the camera is on, its app is streaming, and the address is right"


class NetworkCamera:
    """Connects in the background, so that the page stays alive meanwhile."""

    name = "network"

    def __init__(
        self,
        address: Address,
        fps: int,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        if not address.is_whole:
            raise CameraError(
                "the camera's password is hidden from this login; put `sudo` before the command"
            )
        self._address, self._clock, self._pace = address, clock, Pace(fps, clock, sleep)
        self._connect_by: float | None = clock() + CONNECT_DEADLINE
        self._who = f"the camera at {address.place}"
        self._grabber = Grabber(self._open_feed, self._explain)

    def read(self) -> Frame:
        self._pace.wait()
        grabbed = self._grabber.next(SILENCE_DEADLINE if self._connect_by is None else _STARTING_WAIT)
        if grabbed is None:
            if self._connect_by is not None and self._clock() < self._connect_by:
                raise CameraStarting(f"connecting to {self._who}")
            raise CameraError(
                f"{self._who} sends no fresh pictures; check its Wi-Fi, or lower its resolution"
            )
        self._connect_by = None
        return RawFrame(grabbed[0], self._pace.taken(), grabbed[1])

    def set_idle(self, idle: bool) -> None:
        self._pace.idle = idle

    def meter(self, paper_level: float | None) -> None:
        """Exposure is the camera's own affair."""

    def close(self) -> None:
        self._grabber.close()

    def _open_feed(self) -> Feed:
        if self._address.scheme == "rtsp":
            from device.camera.rtsp import RtspFeed

            return RtspFeed(self._address, self._who)
        from device.camera.mjpeg import MjpegFeed

        return MjpegFeed(self._address, self._who)

    def _explain(self, error: Exception) -> str:
        """Never in the library's own words, which may quote the address."""
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"{self._who} has a certificate that is not trusted; use http://, or set SSL_CERT_FILE"
        for kind, words in (
            (socket.gaierror, "has a name that cannot be found"),
            (ssl.SSLError, "does not speak https"),
            (ConnectionRefusedError, "refuses the connection"),
            (TimeoutError, "does not answer"),
            (ConnectionError, "closed the connection"),
            (OSError, "cannot be reached"),
        ):
            if isinstance(cause, kind):
                return f"{self._who} {words}; {_CHECK_IT}"
        return f"{self._who} sent something other than {self._address.scheme} video; {_CHECK_IT}"

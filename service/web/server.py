"""The web server as the daemon sees it: bind, start, stop."""

import errno
import logging
import os
import socket
import threading

from device.errors import StorageError, UpcardError
from service.checks import shown
from service.web.addresses import forget_listening, note_listening
from service.web.app import create_app
from service.web.backend import Backend
from service.web.context import Web
from service.web.transport import SILENCE_SECONDS, Transport

log = logging.getLogger(__name__)

_STOP_SECONDS = 1.5
_TCP_OPTIONS = {  # accepted sockets inherit them
    "TCP_NODELAY": 1,
    "TCP_NOTSENT_LOWAT": 16384,  # or the kernel queues half a minute of video for a slow phone
    "TCP_USER_TIMEOUT": SILENCE_SECONDS * 1000,  # drops a phone that left the network without a word
}


class WebServer:
    def __init__(self, backend: Backend, host: str, port: int) -> None:
        """Binds at once. Raises UpcardError if the address cannot be had."""
        self._listener = _listen(host, port)
        self._host = host
        self.port: int = self._listener.getsockname()[1]
        self._web = Web.over(backend)
        self._transport = Transport(self._listener, create_app(self._web))
        self._prepared = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()
        self._prepared.wait()
        note_listening(self._web.backend.home, self._host, self.port)
        try:
            self._web.pairings.devices()
        except StorageError as error:
            log.error("no phone or token will be let in: %s", error)

    def stop(self) -> None:
        """Harmless when repeated, or before `start`."""
        if self._web.stopping.is_set():
            return
        self._web.stopping.set()
        if self._prepared.is_set():
            self._transport.cut_connections()
            # cheroot waits for every request without a limit, and teaching a deck can take long.
            stopper = threading.Thread(target=self._transport.stop, name="web-stop", daemon=True)
            stopper.start()
            stopper.join(_STOP_SECONDS)
            forget_listening(self._web.backend.home)
        self._listener.close()

    def _serve(self) -> None:
        try:
            self._transport.prepare()  # here, so that the workers are daemon threads as this one is
        finally:
            self._prepared.set()
        self._transport.serve()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError, ValueError) as error:
        raise UpcardError(_why_not(host, port, getattr(error, "errno", None))) from None
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener


def _why_not(host: str, port: int, number: int | None) -> str:
    if number == errno.EADDRINUSE:
        return f"port {port} is already in use; stop what is using it, or choose another with --port"
    if number is None or number < 0 or number == errno.EADDRNOTAVAIL:
        return f"cannot listen on {shown(host)}: it is not an address of this device"
    return f"cannot listen on {host} port {port}: {os.strerror(number).lower()}"

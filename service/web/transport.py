"""cheroot, changed where its defaults would let a few clients hold every thread or much memory."""

import json
import logging
import socket
import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest

from service.web.slots import CAPS

log = logging.getLogger(__name__)

SILENCE_SECONDS = 10  # then a client that neither sends nor reads is dropped
_SPARE_THREADS = 6
_MOST_CONNECTIONS = 256
_LARGEST_HEAD = 32 * 1024
_LINGER_SECONDS = 2


class _Request(HTTPRequest):
    def parse_request(self) -> None:
        try:
            super().parse_request()
        except (ValueError, UnboundLocalError):  # from a broken URL, or a folded first header
            self.simple_response("400 Bad Request")

    def simple_response(self, status: Any, msg: Any = "") -> None:
        """cheroot's own refusals, in the form that the app gives its errors."""
        code, _, reason = str(status).partition(" ")
        cause = {"413": "too-large", "414": "too-large", "500": "internal"}.get(code, "bad-input")
        body = json.dumps({"error": reason.lower(), "cause": cause})
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.close_connection = True
        with suppress(OSError):
            self.conn.wfile.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}".encode())


class _Connection(HTTPConnection):
    RequestHandlerClass = _Request

    def close(self) -> None:
        self.server.forget(self)
        self.wfile.raw.close()  # or Python 3.13 logs a failed flush for every phone that left in mid-frame
        super().close()


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        """cheroot leaves %2F in the path, which would put a deck called "a/b" out of reach."""
        environ = super().get_environ()
        environ["PATH_INFO"] = unquote(environ["REQUEST_URI"].partition("?")[0], "latin-1")
        return environ

    def _body_is_unread(self) -> bool:
        return bool(self.req.chunked_read or self.req.rfile.remaining)

    def start_response(self, status: Any, headers: Any, exc_info: Any = None) -> Any:
        # To keep the connection alive, cheroot would read a refused body into memory, whatever its size.
        if self._body_is_unread():
            self.req.close_connection = True
        return super().start_response(status, headers, exc_info)

    def respond(self) -> None:
        super().respond()
        if self._body_is_unread():
            _discard_input(self.req.conn.socket)


def _discard_input(connection: socket.socket) -> None:
    """Closing on unread input resets the connection, and the client would never see why it was refused."""
    deadline = time.monotonic() + _LINGER_SECONDS
    with suppress(OSError):
        while (left := deadline - time.monotonic()) > 0:
            connection.settimeout(left)
            if not connection.recv(65536):
                return


class Transport(wsgi.Server):
    ConnectionClass = _Connection
    max_request_header_size = _LARGEST_HEAD
    keep_alive_conn_limit = 64
    expiration_interval = 0.25  # also how long a stop takes to be noticed

    def __init__(self, listener: socket.socket, app: Any) -> None:
        super().__init__(
            listener.getsockname()[:2],
            app,
            numthreads=sum(CAPS.values()) + _SPARE_THREADS,
            server_name="Upcard",
            request_queue_size=_MOST_CONNECTIONS,
            timeout=SILENCE_SECONDS,
            shutdown_timeout=1,
        )
        self.gateway = _Gateway
        self._listener = listener
        self._open_lock = threading.Lock()
        self._open: set[HTTPConnection] = set()

    def bind(self, family: Any, type: Any, proto: int = 0) -> socket.socket:
        self.socket = self._listener
        return self._listener

    def process_conn(self, conn: Any) -> None:
        """A new connection gets a thread only once it says something; browsers open spare ones."""
        with self._open_lock:
            known = conn in self._open
            self._open.add(conn)
            crowded = len(self._open) > _MOST_CONNECTIONS
        if known:
            super().process_conn(conn)
        elif crowded:
            conn.close()
        else:
            self.put_conn(conn)

    def forget(self, conn: HTTPConnection) -> None:
        with self._open_lock:
            self._open.discard(conn)

    def cut_connections(self) -> None:
        """The only way to free a thread that is writing to a stalled reader."""
        with self._open_lock:
            for conn in self._open:
                with suppress(OSError):
                    conn.socket.shutdown(socket.SHUT_RDWR)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Phones that come and go are not news."""
        log.log(level if level >= logging.ERROR else logging.DEBUG, "%s", msg, exc_info=traceback)

"""An MJPEG server on loopback, with the habits of camera apps."""

import base64
import hashlib
import threading
import time
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


class PhoneApp(ThreadingHTTPServer):
    """Tests set `frame` and `stalled`."""

    def __init__(self, picture, login=None, digest=False, chunked=False, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.frame, self.login, self.digest, self.chunked = jpeg(picture), login, digest, chunked
        self.stalled, self.running = False, True
        self.place = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.running = False
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        app, path = self.server, self.path.partition("?")[0]
        if not self._is_let_in():
            challenge = 'Digest realm="app", nonce="n", qop="auth"' if app.digest else 'Basic realm="app"'
            self._answer(401, b"", {"WWW-Authenticate": challenge})
        elif path == "/video":
            with suppress(OSError):
                self._stream()
        elif path in ("/moved", "/elsewhere"):
            host = "127.0.0.1" if path == "/moved" else "localhost"
            self._answer(302, b"", {"Location": f"http://{host}:{app.server_port}/video"})
        elif path == "/shot.jpg":
            self._answer(200, app.frame, {"Content-Type": "image/jpeg"})
        else:
            self._answer(200 if path == "/" else 404, b"<p>Camera</p>", {"Content-Type": "text/html"})

    def _is_let_in(self):
        if not self.server.login:
            return True
        scheme, _, given = self.headers.get("Authorization", "").partition(" ")
        user, password = self.server.login
        if not self.server.digest:
            return given == base64.b64encode(f"{user}:{password}".encode()).decode()
        if scheme != "Digest":
            return False
        said = urllib.request.parse_keqv_list(urllib.request.parse_http_list(given))
        secret, asked = _md5(user, "app", password), _md5("GET", said["uri"])
        return said["response"] == _md5(secret, "n", said["nc"], said["cnonce"], "auth", asked)

    def _answer(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _stream(self):
        app, self.close_connection = self.server, True
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=--not-the-one-used")
        if app.chunked:
            self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while app.running:
            if not app.stalled:
                part = b"--x\r\nContent-Type: image/jpeg\r\n\r\n" + app.frame
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part) if app.chunked else part)
            time.sleep(1 / 30)

    def log_message(self, *_):
        pass


def _md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()

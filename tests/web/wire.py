"""A plain client for a real server on loopback."""

import json
import socket
from http.client import HTTPConnection

from tests.waiting import PATIENCE

PART_HEAD = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n"


def connect(port, buffer=None):
    connection = socket.socket()
    if buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
    connection.settimeout(PATIENCE)
    connection.connect(("127.0.0.1", port))
    return connection


def fetch(port, path, method="GET", body=None, headers=None, buffer=None):
    """The response, which the caller reads and closes."""
    connection = HTTPConnection("127.0.0.1", port)
    connection.sock = connect(port, buffer)
    connection.request(method, path, body, {"Connection": "close", **(headers or {})})
    return connection.getresponse()


def answer(port, path, method="GET", body=None, headers=None):
    with fetch(port, path, method, body, headers) as response:
        return response.status, json.load(response)


def jpegs(response, read=None):
    """Each part of an MJPEG response, as soon as a browser would show it."""
    read = read or (lambda: response.read1(65536))
    pending = b""
    while chunk := read():
        *parts, pending = (pending + chunk).split(PART_HEAD)
        yield from (part[:-2] for part in parts if part)


def stalled(port, path):
    """A viewer that reads its status line and then nothing more. Gives the status and the socket."""
    connection = connect(port, 4096)
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return int(connection.recv(12, socket.MSG_WAITALL)[-3:]), connection

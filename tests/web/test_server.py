"""The real server on loopback."""

import json
import socket
import threading
from contextlib import ExitStack
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from device.errors import UpcardError
from service.web import transport
from service.web.addresses import addresses, listening
from service.web.pairings import Pairings
from service.web.server import WebServer
from service.web.slots import CAPS
from tests.waiting import PATIENCE, wait_until
from tests.web.tables import felt
from tests.web.wire import answer, fetch, jpegs, stalled

AS_A_PHONE = {"Host": "192.168.1.9:8021"}


def noise():
    """Its JPEG is far larger than any socket buffer."""
    return np.random.default_rng(1).integers(0, 256, (720, 1280, 3), np.uint8)


def next_state(response):
    while not (line := response.readline()).startswith(b"data: "):
        assert line
    return json.loads(line[6:])


def has_room(port, path):
    with fetch(port, path) as response:
        return response.status == 200


def raw(port, request):
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["cause"]


def test_events_send_each_state_once_and_only_comments_in_between(server, backend):
    with fetch(server.port, "/api/events") as response:
        assert response.headers["Content-Type"] == "text/event-stream"
        assert next_state(response)["frame"] == 0
        assert [response.readline() for _ in range(2)] == [b"\n", b":\n"]
        backend.states.publish({**backend.states.value, "frame": 7})
        assert next_state(response)["frame"] == 7


def test_the_video_repeats_a_still_picture_and_follows_a_change(server, backend):
    with fetch(server.port, "/stream.mjpg?overlay=0") as response:
        frames = (cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) for jpeg in jpegs(response))
        assert all(abs(int(next(frames)[5, 5, 1]) - 90) < 5 for _ in range(2))
        backend.view = felt(shade=200)
        assert any(next(frames)[5, 5, 1] > 190 for _ in range(50))


@pytest.mark.parametrize("path", ["/stream.mjpg", "/api/events"])
def test_revoking_ends_that_devices_streams_only(server, home, path):
    store = Pairings(home)
    (lost, lost_token), (_, kept_token) = store.new_token("lost"), store.new_token("kept")
    with (
        fetch(server.port, f"{path}?token={lost_token}", headers=AS_A_PHONE) as revoked,
        fetch(server.port, f"{path}?token={kept_token}", headers=AS_A_PHONE) as kept,
    ):
        assert revoked.status == 200
        store.revoke(lost.id)
        wait_until(lambda: not revoked.read1(1 << 20))
        assert all(kept.read1(1 << 20) for _ in range(3))


def test_closing_open_viewing_ends_its_streams(server, backend):
    backend.change_settings({"web": {"open_viewing": True}})
    with fetch(server.port, "/api/events", headers=AS_A_PHONE) as response:
        next_state(response)
        backend.change_settings({"web": {"open_viewing": False}})
        wait_until(lambda: not response.read1(1 << 20))


def test_fifty_viewers_and_idle_connections_leave_room_for_the_state(backend, monkeypatch):
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 10 * PATIENCE)  # so that no time-out makes the room
    backend.view = noise()
    server = WebServer(backend, "127.0.0.1", 0)
    server._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)
    server.start()
    paths = {"/stream.mjpg": "video", "/api/events": "events", "/snapshot.jpg": "snapshot"}
    with ExitStack() as running:
        running.callback(server.stop)
        with ExitStack() as crowd:
            for _ in range(60):
                crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            for path, kind in paths.items():
                viewers = [stalled(server.port, path) for _ in range(17)]
                for _, connection in viewers:
                    crowd.enter_context(connection)
                assert [status for status, _ in viewers] == [200] * CAPS[kind] + [503] * (17 - CAPS[kind])
            assert answer(server.port, "/stream.mjpg")[1]["cause"] == "busy"
            assert answer(server.port, "/api/state")[0] == 200
        wait_until(lambda: server._transport.requests.idle == server._transport.numthreads)
        assert all(has_room(server.port, path) for path in paths)


def test_stalled_viewers_are_dropped_without_closing(server, backend):
    backend.view = noise()
    server._transport.timeout = 1
    with ExitStack() as crowd:
        for _ in range(CAPS["video"]):
            crowd.enter_context(stalled(server.port, "/stream.mjpg")[1])
        wait_until(lambda: has_room(server.port, "/stream.mjpg"))


def test_stopping_ends_every_thread_without_waiting_for_stalled_viewers(backend, monkeypatch):
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 10 * PATIENCE)
    backend.view = noise()
    before = set(threading.enumerate())
    server = WebServer(backend, "127.0.0.1", 0)
    server._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)
    server.start()
    assert listening(backend.home) == ("127.0.0.1", server.port)
    with stalled(server.port, "/stream.mjpg")[1], stalled(server.port, "/api/events")[1]:
        server.stop()
        server.stop()
        wait_until(lambda: set(threading.enumerate()) <= before)
    assert listening(backend.home) is None


def test_an_address_that_cannot_be_had_gets_one_line(server, backend):
    with pytest.raises(UpcardError, match=f"^port {server.port} is already in use"):
        WebServer(backend, "127.0.0.1", server.port)
    with pytest.raises(UpcardError, match="not an address of this device"):
        WebServer(backend, "é" * 100, 0)
    WebServer(backend, "127.0.0.1", 0).stop()


@pytest.mark.parametrize(
    ("request_bytes", "expected"),
    [
        (b"nonsense\r\n\r\n", (400, "bad-input")),
        (b"GET http://[ HTTP/1.1\r\n\r\n", (400, "bad-input")),
        (b"GET / HTTP/1.1\r\n folded\r\n\r\n", (400, "bad-input")),
        (b"GET /api/state HTTP/1.0\r\n\r\n", (401, "unpaired")),
        (b"GET /api/state HTTP/1.1\r\nHost: [\xff\r\n\r\n", (401, "unpaired")),
        (b"POST /pair HTTP/1.1\r\nContent-Length: many\r\n\r\n", (400, "bad-input")),
        (b"POST /pair HTTP/1.1\r\nContent-Length: -1\r\n\r\n{}", (400, "bad-input")),
        (b"POST /pair HTTP/1.1\r\nContent-Length: 50\r\n\r\n{", (400, "bad-input")),
        (b"POST /pair HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n", (413, "too-large")),
        (b"POST /api/next HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n", (401, "unpaired")),
        (b"POST /pair HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nffffffff\r\n", (411, "length-required")),
        (b"GET / HTTP/1.1\r\nCookie: " + b"a" * 33000 + b"\r\n\r\n", (413, "too-large")),
    ],
    ids=range(12),
)
def test_broken_requests_get_json_and_no_log(server, caplog, request_bytes, expected):
    assert raw(server.port, request_bytes) == expected
    assert caplog.text == ""


def test_a_client_still_sending_too_much_hears_why(server, monkeypatch):
    monkeypatch.setattr(transport, "_LINGER_SECONDS", PATIENCE)
    assert answer(server.port, "/api/cards", "POST", b" " * 8_000_000)[1]["cause"] == "too-large"


@pytest.mark.parametrize("name", ["a/b", "a%2Fb", "Niño ♠?"])
def test_a_name_in_a_path_arrives_as_it_was_written(server, name):
    assert repr(name) in answer(server.port, "/api/decks/" + quote(name, safe=""), "DELETE")[1]["error"]


def test_an_escaped_path_does_not_lead_out_of_the_static_files(server):
    assert answer(server.port, "/static/..%2Findex.html", headers=AS_A_PHONE)[0] == 404


def test_addresses_are_ones_that_can_be_opened():
    assert addresses("127.0.0.1", 80) == ["http://127.0.0.1:80/"]
    assert addresses("::1", 8021) == ["http://[::1]:8021/"]
    everywhere = addresses("0.0.0.0", 8021)
    assert everywhere[-1] == "http://localhost:8021/" and "http://0.0.0.0:8021/" not in everywhere

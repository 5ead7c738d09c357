"""The routes over the real daemon, whose camera looks at one still hand."""

import json
import threading

import cv2
import pytest

from service.daemon.core import Daemon
from service.demo import scene
from service.web.server import WebServer
from tests.waiting import wait_until
from tests.web.test_bad_bodies import AWKWARD, SETTINGS
from tests.web.wire import answer, fetch


@pytest.fixture
def ask(home, tmp_path):
    picture = tmp_path / "table.png"
    cv2.imwrite(str(picture), scene.render([*scene.hand("6H", (640, 150)), *scene.hand("5S 4D", (600, 520))]))
    daemon = Daemon(home, {"camera": {"source": str(picture)}})
    server, loop = WebServer(daemon, "127.0.0.1", 0), threading.Thread(target=daemon.loop.run)
    daemon.loop.start()
    server.start()
    loop.start()

    def request(route, body=None):
        method, path = route.split()
        return answer(server.port, path, method, body if isinstance(body, str) else json.dumps(body or {}))

    request.port = server.port
    try:
        wait_until(lambda: any(hand["advice"] for hand in request("GET /api/state")[1]["hands"]))
        yield request
    finally:
        daemon.loop.stop()
        loop.join()
        server.stop()
        daemon.loop.close()


def test_a_correction_changes_the_state_and_the_picture_is_served(ask):
    card = ask("GET /api/state")[1]["hands"][0]["cards"][0]
    status, state = ask(f"PATCH /api/cards/{card['id']}", {"rank": "K"})
    assert status == 200 and state["hands"][0]["total"] == 19 - int(card["rank"])
    assert ask("DELETE /api/cards/12345")[1]["cause"] == "not-found"
    with fetch(ask.port, "/snapshot.jpg") as response:
        assert response.read().startswith(b"\xff\xd8")


def test_practice_gives_away_neither_the_move_nor_the_count(ask):
    assert ask("GET /api/state")[1]["shoe"]["running_count"] == 3
    ask("PATCH /api/settings", {"table": {"practice": True}})
    with fetch(ask.port, "/api/events") as response:
        streamed = json.loads(response.readline()[6:])
    for state in (streamed, ask("GET /api/state")[1], ask("POST /api/shoe/confirm")[1]):
        assert state["shoe"]["running_count"] is state["shoe"]["true_count"] is None
        assert state["hands"][0]["advice"] is None and state["led"] == "idle"


def test_awkward_settings_give_no_500_and_leave_the_daemon_well(ask):
    for section, key in SETTINGS:
        for value in (value for value in AWKWARD if len(value) < 20):
            assert ask("PATCH /api/settings", f'{{"{section}": {{"{key}": {value}}}}}')[0] != 500
    assert "pipeline" not in [fault["part"] for fault in ask("GET /api/state")[1]["faults"]]

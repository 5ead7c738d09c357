import json
import re
from pathlib import Path
from typing import get_type_hints, is_typeddict

import cv2
import pytest

from device.errors import StorageError, Unavailable
from service.demo import scene
from service.table import commands, state
from service.web.bodies import LARGEST_JSON, LARGEST_PICTURE
from service.web.errors import STATUSES
from tests.daemon.histories import store_rounds
from tests.web.routes import routes
from tests.web.tables import felt

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text()


@pytest.mark.parametrize(
    ("route", "body", "command"),
    [
        ("POST /api/cards", {"rank": "k", "to": "dealer"}, commands.AddCard("K", "dealer")),
        ("POST /api/cards", {"rank": 10, "suit": "h", "to": 3}, commands.AddCard("10", 3, "H")),
        ("POST /api/cards", {"rank": "A", "to": "new", "seat": 2}, commands.AddCard("A", "new", None, 2)),
        ("PATCH /api/cards/7", {"rank": "9", "suit": None}, commands.SetCard(7, "9")),
        ("PATCH /api/cards/-2", {"to": "new", "seat": "4"}, commands.MoveCard(-2, "new", 4)),
        ("DELETE /api/cards/7", None, commands.RemoveCard(7)),
        ("PATCH /api/hands/3", {"doubled": False}, commands.SetDoubled(3, False)),
        ("PATCH /api/hands/3", {"surrendered": True}, commands.SetSurrendered(3, True)),
        ("POST /api/next", None, commands.NextHand()),
        ("POST /api/next", {"seat": 2}, commands.NextHand(2)),
        ("DELETE /api/next", None, commands.NextHand(stands=False)),
        ("DELETE /api/next", {"seat": 2}, commands.NextHand(2, stands=False)),
        ("POST /api/round/void", {}, commands.VoidRound(True)),
        ("DELETE /api/round/void", None, commands.VoidRound(False)),
        ("POST /api/shoe/shuffle", None, commands.Shuffle()),
        ("DELETE /api/shoe/shuffle", None, commands.UndoShuffle()),
        ("POST /api/shoe/confirm", None, commands.ConfirmShoe()),
        ("DELETE /api/seats", None, commands.ForgetSeats()),
        ("POST /api/practice/count", {"count": -3}, commands.AnswerCount(-3)),
        ("POST /api/leds/test", {"signal": "Split"}, "split"),
    ],
)
def test_commands_reach_the_table_as_plain_curl_sends_them(local, backend, route, body, command):
    method, path = route.split()
    data = None if body is None else json.dumps(body)
    response = local.open(path, method=method, data=data, content_type="application/x-www-form-urlencoded")
    assert backend.asked == [command]
    assert response.json == local.get("/api/state").json


@pytest.mark.parametrize(
    ("route", "body", "cause", "words"),
    [
        ("POST /api/cards", '{"rank": "Z", "to": 1}', "bad-input", "rank must be one of A, 2"),
        ("POST /api/cards", '{"rank": "A"}', "bad-input", "needs the field to"),
        ("POST /api/cards", '{"rank": "A", "to": true}', "bad-input", "to must be a hand's id"),
        ("POST /api/cards", '{"rnak": "A"}', "bad-input", "did you mean rank"),
        ("POST /api/cards", "rank=A", "bad-input", "not JSON"),
        ("PATCH /api/cards/7", '{"rank": "A", "to": 1}', "bad-input", "either"),
        ("PATCH /api/hands/7", "{}", "bad-input", "either"),
        ("POST /api/next", '{"seat": 8}', "bad-input", "from 1 to 7"),
        ("POST /api/round/void", '{"void": false}', "bad-input", "no fields"),
        ("DELETE /api/cards/99", "", "not-found", "no card 99"),
        ("DELETE /api/cards/seven", "", "not-found", "no card"),
        ("GET /api/history?limit=0", "", "bad-input", "limit must be"),
        ("GET /snapshot.jpg?overlay=maybe", "", "bad-input", "overlay must be"),
        ("GET /api/nothing", "", "not-found", "no such route"),
        ("GET /static/../../pyproject.toml", "", "not-found", "no such route"),
        ("GET /api/shoe/shuffle", "", "wrong-method", "method"),
        ("PATCH /api/settings", '{"rules": {"decks": 9}}', "bad-input", "rules.decks"),
        ("PATCH /api/settings", '{"Camera": {"SOURCE ": "/a.jpg"}}', "forbidden", "camera.source"),
        ("PATCH /api/settings", '{"web": {"port": 80}}', "forbidden", "web.port"),
        ("PATCH /api/settings", '{"web": {"host": "::"}}', "forbidden", "web.host"),
        ("POST /api/decks?name=blue", "no picture", "bad-input", "uploaded picture"),
        ("DELETE /api/decks/blue", "", "not-found", "blue"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(local, backend, route, body, cause, words):
    method, path = route.split()
    before = backend.settings
    response = local.open(path, method=method, data=body)
    assert (response.status_code, response.json["cause"]) == (STATUSES[cause], cause)
    assert words in response.json["error"]
    assert backend.asked == [] and backend.settings == before


@pytest.mark.parametrize(("path", "cap"), [("/pair", LARGEST_JSON), ("/api/decks?name=a", LARGEST_PICTURE)])
def test_an_oversized_body_is_refused_from_its_length(local, path, cap):
    response = local.post(path, environ_overrides={"CONTENT_LENGTH": str(cap + 1)})
    assert (response.status_code, response.json["cause"]) == (413, "too-large")


@pytest.mark.parametrize(("error", "cause"), [(StorageError, "storage"), (Unavailable, "busy")])
def test_the_daemons_faults_have_causes(local, backend, error, cause):
    def fail(*_):
        raise error("not now")

    backend.ledger.rounds = fail
    response = local.get("/api/history")
    assert (response.status_code, response.json) == (503, {"error": "not now", "cause": cause})


def test_settings_can_be_fetched_edited_and_sent_back_whole(local, backend):
    settings = local.get("/api/settings").json
    settings["rules"]["decks"] = 6
    assert local.patch("/api/settings", json=settings).json == settings
    assert backend.settings.rules.decks == 6


def test_health_follows_the_frames(local, backend):
    assert local.get("/healthz").status_code == 200
    backend.view = None
    for response in (
        local.get("/healthz"),
        local.get("/api/aim"),
        local.post("/api/decks", json={"name": "a"}),
    ):
        assert (response.status_code, response.json["cause"]) == (503, "no-camera")


def test_history_hides_the_count_in_practice(local, backend):
    store_rounds(backend.home, 2)
    assert [played["running_count"] for played in local.get("/api/history").json["rounds"]] == [2, 1]
    backend.change_settings({"table": {"practice": True}})
    assert [played["running_count"] for played in local.get("/api/history").json["rounds"]] == [None, None]
    assert local.get("/api/history/1").json["running_count"] is None
    assert local.get("/api/history.csv").text.splitlines()[1].split(",")[3] == ""


def test_the_chart_follows_the_rules(local, backend):
    backend.change_settings({"rules": {"decks": 6}})
    chart = local.get("/api/chart").json
    assert chart["rules"]["decks"] == 6 and set(chart["hard"]["20"]) == {"S"}


def test_aiming_judges_only_the_table_region(local, backend):
    backend.view = felt()
    backend.view[:, :640] = 3
    for left, dark in ((0, True), (0.55, False)):
        region = [[left, 0], [left + 0.45, 0], [left + 0.45, 1], [left, 1]]
        backend.change_settings({"table": {"region": region}})
        assert ("dark" in local.get("/api/aim").json["problems"]) == dark


def test_a_deck_is_taught_from_the_camera_or_an_upload_and_deleted(local, backend):
    ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    rows = ((ranks[:7], 220), (ranks[7:], 480))
    backend.view = scene.render(
        [card for row, y in rows for card in scene.hand(" ".join(r + "S" for r in row), (150, y), (1.3, 0))]
    )
    assert local.post("/api/decks", json={"name": "blue"}).json["learnt"] == ranks
    upload = cv2.imencode(".png", backend.view)[1].tobytes()
    assert local.post("/api/decks?name=red", data=upload, content_type="image/png").json["name"] == "red"
    backend.change_settings({"table": {"deck": "red"}})
    assert local.get("/api/decks").json["chosen"] == "red"
    assert local.delete("/api/decks/blue").json == {
        "decks": [{"name": "red", "ranks": ranks}],
        "chosen": "red",
    }
    assert backend.asked == ["reload"] * 3


def test_the_manual_has_exactly_the_apps_routes(app):
    documented = set(re.findall(r"^\| `(GET|POST|PATCH|DELETE) (/[^`]*)` \|", MANUAL, re.MULTILINE))
    served = {
        (method, re.sub(r"<(\w+:)?(\w+)>", lambda m: m[2].upper(), rule)) for method, rule in routes(app)
    }
    assert documented == served


def test_the_manual_has_every_state_field_and_cause():
    shapes = [shape for shape in vars(state).values() if is_typeddict(shape)]
    names = {name for shape in shapes for name in get_type_hints(shape)} | set(STATUSES)
    assert len(shapes) > 10 and {name for name in names if f"`{name}`" not in MANUAL} == set()

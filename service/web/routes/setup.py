"""Settings, aiming, the LED test, decks, history and the chart."""

import threading
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, jsonify, request

from device.camera.base import Image
from device.errors import CameraError
from device.geometry import Polygon, bounds, scaled
from device.leds import PATTERNS
from service.blackjack.rules import Rules
from service.checks import choice, text, whole
from service.settings.schema import clean
from service.web.bodies import LARGEST_PICTURE, fields, json_object, query, read_body
from service.web.context import web
from service.web.errors import Refused

# Pillow, teaching and whole charts are imported in their views: most days nobody asks for them.

setup = Blueprint("setup", __name__, url_prefix="/api")

# The first would let a phone show any file on the device; the others could lock every phone out.
_FILE_ONLY = (("camera", "source"), ("web", "host"), ("web", "port"))
_DEFAULT_ROUNDS, _MOST_ROUNDS = 50, 1000
_deck_name = text(40)
_charting = threading.Lock()


@setup.get("/settings")
def settings() -> Response:
    return jsonify(asdict(web().backend.settings))


@setup.patch("/settings")
def change_settings() -> Response:
    backend, changes = web().backend, clean(json_object())
    for section, key in _FILE_ONLY:
        in_force = getattr(getattr(backend.settings, section), key)
        if changes.get(section, {}).pop(key, in_force) != in_force:
            raise Refused("forbidden", f"{section}.{key} can be changed only in settings.toml")
    changes = {section: values for section, values in changes.items() if values}
    return jsonify(asdict(backend.change_settings(changes))) if changes else settings()


@setup.get("/aim")
def aim() -> Response:
    from device.vision.aim import assess

    backend = web().backend
    with web().slots.held("aim"):
        picture = _cropped(_camera_picture(), backend.settings.table.region)
        return jsonify(assess(picture, backend.card_scale()))


@setup.post("/leds/test")
def test_led() -> Response:
    backend = web().backend
    backend.test_led(fields({"signal": choice(*PATTERNS)})["signal"])
    return jsonify(backend.states.value)


@setup.get("/decks")
def decks() -> Response:
    from service.decks import list_decks

    backend = web().backend
    return jsonify(decks=list_decks(backend.home), chosen=backend.settings.table.deck)


@setup.post("/decks")
def teach() -> Response:
    from device.pictures import decode_picture
    from service.decks import teach_deck

    backend = web().backend
    with web().slots.held("teach"):
        if "name" in request.args:
            name = query("name", _deck_name, None)
            picture = decode_picture(read_body(LARGEST_PICTURE), "the uploaded picture")
        else:
            name, picture = fields({"name": _deck_name})["name"], _camera_picture()
        taught = teach_deck(backend.home, name, picture)
    backend.reload_deck()
    return jsonify(taught)


@setup.delete("/decks/<path:name>")
def forget_deck(name: str) -> Response:
    from service.decks import delete_deck

    fields()
    backend = web().backend
    delete_deck(backend.home, name)
    if backend.settings.table.deck.casefold() == name.strip().casefold():
        backend.change_settings({"table": {"deck": ""}})
    backend.reload_deck()
    return decks()


@setup.get("/history")
def history() -> Response:
    backend = web().backend
    rounds = backend.rounds(query("limit", whole(1, _MOST_ROUNDS), _DEFAULT_ROUNDS))
    if backend.settings.table.practice:
        # The last round's count is the count now, which the player is meant to be keeping.
        rounds = [{**played, "running_count": None} for played in rounds]
    return jsonify(rounds=rounds)


@setup.get("/chart")
def chart() -> Response:
    with web().slots.held("chart"), _charting:
        return jsonify(_chart(web().backend.settings.rules))


@lru_cache(maxsize=4)
def _chart(rules: Rules) -> Any:
    from service.blackjack.chart import chart_json

    return chart_json(rules)


def _camera_picture() -> Image:
    picture = web().feed.picture()
    if picture is None:
        raise CameraError("there is no picture from the camera")
    return picture


def _cropped(picture: Image, region: Polygon) -> Image:
    """Only the table matters: a lamp or a dark floor beside it is no fault."""
    if not region:
        return picture
    left, top, right, bottom = map(int, bounds(scaled(region, picture.shape[1], picture.shape[0])))
    return picture[top : bottom + 1, left : right + 1]

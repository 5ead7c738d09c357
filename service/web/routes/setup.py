"""Settings, aiming, the LED test, decks and the chart."""

import threading
from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request

from device.camera.base import Image
from device.errors import BadInput
from device.geometry import Polygon, bounds, scaled
from device.leds import PATTERNS
from device.system.heap import return_free_memory
from device.vision.aim import assess
from service.blackjack.chart import chart_json
from service.blackjack.indices import indices_json
from service.checks import choice
from service.decks import delete_deck, list_decks, teach_deck
from service.settings.schema import clean, deck_name
from service.web.bodies import LARGEST_PICTURE, fields, json_object, query, read_body
from service.web.context import web
from service.web.errors import Refused

setup = Blueprint("setup", __name__, url_prefix="/api")

# The first would let a phone show any file on the device; the others could lock every phone out.
_FILE_ONLY = (("camera", "source"), ("web", "host"), ("web", "port"))
_charting = threading.Lock()  # a second request then finds the chart already worked out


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
    backend = web().backend
    with web().slots.held("aim"):
        picture = _cropped(backend.full_picture(), backend.settings.table.region)
        # The scale is remembered after a sweep, and would then pass for cards in view.
        state = backend.states.value
        cards = state["dealer"]["cards"] + [card for hand in state["hands"] for card in hand["cards"]]
        any_read = any(card["rank"] and card["corners"] for card in cards)
        assessment = assess(
            picture, backend.card_scale() if any_read else None, state["status"] == "cluttered"
        )
    return_free_memory()
    return jsonify(assessment)


@setup.get("/focus")
def focus() -> Response:
    return jsonify(focus=web().backend.focus_state())


@setup.post("/focus")
def find_focus() -> Response:
    fields()
    web().backend.find_focus()
    return focus()


@setup.post("/leds/test")
def test_led() -> Response:
    backend = web().backend
    backend.test_led(fields({"signal": choice(*PATTERNS)})["signal"])
    return jsonify(backend.states.value)


@setup.get("/decks")
def decks() -> Response:
    backend = web().backend
    return jsonify(decks=list_decks(backend.home), chosen=backend.settings.table.deck)


@setup.post("/decks")
def teach() -> Response:
    backend = web().backend
    with web().slots.held("teach"):
        try:
            taught = teach_deck(backend.home, *_lesson())
        finally:
            return_free_memory()
    backend.reload_deck()
    return jsonify(taught)


def _lesson() -> tuple[str, Image]:
    if "name" not in request.args:
        return fields({"name": deck_name})["name"], web().backend.full_picture()
    from device.pictures import decode_picture  # Pillow is megabytes that most daemons never need

    name, upload = query("name", deck_name, None), read_body(LARGEST_PICTURE)
    try:
        return name, decode_picture(upload, "the uploaded picture")
    except BadInput as error:
        raise error.because("bad-picture") from None


@setup.delete("/decks")
@setup.delete("/decks/<path:name>")
def forget_deck(name: str | None = None) -> Response:
    """A name that begins with a slash cannot be part of a path, so it may be given as `?name=`."""
    fields()
    backend = web().backend
    delete_deck(backend.home, name or query("name", deck_name, None))
    backend.reload_deck()
    return decks()


@setup.get("/chart")
def chart() -> Response:
    with web().slots.held("chart"), _charting:
        return jsonify(chart_json(web().backend.settings.rules))


@setup.get("/chart/indices")
def indices() -> Response:
    with web().slots.held("chart"), _charting:
        return jsonify(indices_json(web().backend.settings.rules))


def _cropped(picture: Image, region: Polygon) -> Image:
    """Only the table matters: a lamp or a dark floor beside it is no fault."""
    if not region:
        return picture
    left, top, right, bottom = map(int, bounds(scaled(region, picture.shape[1], picture.shape[0])))
    return picture[top : bottom + 1, left : right + 1]

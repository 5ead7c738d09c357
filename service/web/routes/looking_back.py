"""The recent video, and how recent rounds ended."""

import threading
from datetime import datetime

from flask import Blueprint, Response, jsonify

from device.errors import NotFound
from device.system.heap import return_free_memory
from service.web.bodies import switch
from service.web.context import web
from service.web.overlay import render_jpeg
from service.web.sending import send_file

looking_back = Blueprint("looking_back", __name__, url_prefix="/api")

_drawing = threading.Lock()  # a whole picture is megabytes


@looking_back.get("/clip")
def clip() -> Response:
    name = f"upcard-{datetime.now():%Y%m%d-%H%M%S}.clip"
    return send_file("clip", web().backend.clip(), "application/octet-stream", name)


@looking_back.get("/endings")
def endings() -> Response:
    return jsonify(endings=[ending.public() for ending in web().backend.endings()])


@looking_back.get("/endings/<int:picture>")
def ending_picture(picture: int) -> Response:
    overlay = switch("overlay", True)
    ending = next((ending for ending in web().backend.endings() if ending.id == picture), None)
    if ending is None:
        raise NotFound("that picture is no longer kept")
    with web().slots.held("ending"), _drawing:
        jpeg = render_jpeg(ending.shot.upright(), ending.state, ending.settings.table, overlay=overlay)
    return_free_memory()
    return Response(jpeg, content_type="image/jpeg")

"""The state, the pictures and their streams."""

from flask import Blueprint, Response, jsonify

from service.web import streams
from service.web.access import while_allowed
from service.web.bodies import switch
from service.web.context import web
from service.web.errors import Refused
from service.web.sending import send_file, send_stream

watching = Blueprint("watching", __name__)


@watching.get("/healthz")
def health() -> Response:
    if not web().backend.healthy():
        raise Refused("no-camera", "no frames are coming from the camera")
    return jsonify(ok=True)


@watching.get("/api/state")
def state() -> Response:
    return jsonify(web().backend.states.value)


@watching.get("/api/events")
def events() -> Response:
    return send_stream("events", streams.events(web().backend.states, while_allowed()), "text/event-stream")


@watching.get("/stream.mjpg")
def video() -> Response:
    parts = streams.video(web().jpeg, switch("overlay", True), while_allowed())
    return send_stream(
        "video", parts, streams.VIDEO_TYPE if switch("multipart", True) else streams.BYTES_TYPE
    )


@watching.get("/snapshot.jpg")
def snapshot() -> Response:
    overlay = switch("overlay", True)
    with web().slots.held("snapshot"):
        jpeg = web().jpeg.snapshot(overlay)
    return send_file("snapshot", [jpeg], "image/jpeg")

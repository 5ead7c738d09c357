"""The state, the pictures and their streams."""

from collections.abc import Iterable

from flask import Blueprint, Response, jsonify, request

from service.checks import boolean
from service.web import streams
from service.web.access import while_allowed
from service.web.bodies import query
from service.web.context import web
from service.web.errors import Refused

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
    return capped("events", streams.events(web().backend.states, while_allowed()), "text/event-stream")


@watching.get("/stream.mjpg")
def video() -> Response:
    parts = streams.video(web().feed, query("overlay", switch, True), while_allowed())
    return capped(
        "video", parts, streams.VIDEO_TYPE if query("multipart", switch, True) else streams.BYTES_TYPE
    )


@watching.get("/snapshot.jpg")
def snapshot() -> Response:
    overlay = query("overlay", switch, True)
    with web().slots.held("snapshot"):
        jpeg = web().feed.snapshot(overlay)
    response = capped("snapshot", [jpeg], "image/jpeg")
    response.content_length = len(jpeg)
    return response


def switch(value: object) -> bool:
    return value == "1" if value in ("0", "1") else boolean(value)


def capped(kind: str, parts: Iterable[bytes], content_type: str) -> Response:
    """Holds a slot for as long as the client takes to read."""
    slots = web().slots
    headers = {"X-Accel-Buffering": "no"}  # or nginx would queue the parts
    if request.method == "HEAD":
        return Response(iter(()), content_type=content_type, headers=headers)
    slot = slots.take(kind)

    def sent() -> Iterable[bytes]:
        try:
            yield from parts
        finally:
            slots.free(slot)

    response = Response(sent(), content_type=content_type, headers=headers)
    response.call_on_close(lambda: slots.free(slot))  # a generator that never started runs no `finally`
    return response

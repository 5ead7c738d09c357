"""Responses that a client may be slow to read. Each holds one of the capped slots until it is sent."""

from collections.abc import Iterable, Sequence

from flask import Response, request

from service.web.context import web


def send_stream(kind: str, parts: Iterable[bytes], content_type: str) -> Response:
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


def send_file(kind: str, parts: Sequence[bytes], content_type: str, save_as: str | None = None) -> Response:
    response = send_stream(kind, parts, content_type)
    response.content_length = sum(map(len, parts))
    if save_as:
        response.headers["Content-Disposition"] = f'attachment; filename="{save_as}"'
    return response

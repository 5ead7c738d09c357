"""Every failure as JSON: `{"error": "one line", "cause": "word"}`."""

import logging

from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException

from device.errors import BadInput, CameraError, NotFound, StorageError, Unavailable, UpcardError

log = logging.getLogger(__name__)

STATUSES = {
    "bad-input": 400,
    "unpaired": 401,
    "forbidden": 403,
    "wrong-code": 403,
    "not-found": 404,
    "wrong-method": 405,
    "length-required": 411,
    "too-large": 413,
    "rate-limited": 429,
    "internal": 500,
    "busy": 503,
    "no-camera": 503,
    "storage": 503,
}
_CAUSES = {
    BadInput: "bad-input",
    NotFound: "not-found",
    StorageError: "storage",
    CameraError: "no-camera",
    Unavailable: "busy",
}
_ROUTING_ERRORS = {
    404: ("not-found", "there is no such route"),
    405: ("wrong-method", "this route does not take that method"),
}


class Refused(UpcardError):
    """A request that is turned down for a cause in STATUSES."""

    def __init__(self, cause: str, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.cause, self.retry_after = cause, retry_after


class ErrorAnswers:
    """The app's error handler. It logs each kind of bug once, however often a page retries."""

    def __init__(self) -> None:
        self._logged: set[tuple[str | None, type]] = set()

    def __call__(self, error: Exception) -> Response:
        if isinstance(error, Refused):
            return _answer(error.cause, str(error), error.retry_after, **_explained(error))
        if isinstance(error, HTTPException):
            return _http_answer(error)
        for kind, cause in _CAUSES.items():
            if isinstance(error, kind):
                return _answer(cause, str(error), None, **_explained(error))
        if (bug := (request.endpoint, type(error))) not in self._logged:
            self._logged.add(bug)
            # The endpoint and never the URL, which can hold a token.
            log.error("a request to %s failed", request.endpoint, exc_info=error)
        return _answer("internal", "Upcard has a bug; its log has the details")


def _explained(error: UpcardError) -> dict[str, object]:
    return {"reason": error.reason, "values": dict(error.values)} if error.reason else {}


def _answer(cause: str, message: str, retry_after: int | None = None, /, **more: object) -> Response:
    response = jsonify(error=" ".join(message.splitlines()), cause=cause, **more)
    response.status_code = STATUSES[cause]
    if retry_after is not None:
        response.headers["Retry-After"] = str(retry_after)
    if cause == "unpaired":
        response.headers["WWW-Authenticate"] = 'Bearer realm="Upcard"'
    return response


def _http_answer(error: HTTPException) -> Response:
    status = error.code or 400
    response = _answer(*_ROUTING_ERRORS.get(status, ("bad-input", error.name.lower())))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response

"""Request bodies and query parameters: capped in size, parsed strictly, and checked field by field."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from flask import request

from device.errors import BadInput
from service.checks import Check, boolean, checked, known_key, shown
from service.web.errors import Refused

LARGEST_JSON = 64 * 1024
LARGEST_PICTURE = 24 * 1024 * 1024
_DEEPEST = 8


def refuse_unbounded_body(largest: int) -> None:
    """Decided from the headers alone, before a byte of the body is read."""
    if "Transfer-Encoding" in request.headers:
        raise Refused("length-required", "send the body with a Content-Length, not in chunks")
    if (request.content_length or 0) > largest:
        raise Refused("too-large", f"the body is larger than {largest // 1024} kB")


def read_body(largest: int) -> bytes:
    refuse_unbounded_body(largest)
    length = request.content_length or 0
    try:
        body = request.stream.read(length) if length else b""
    except OSError:
        body = b""
    if len(body) < length:
        raise BadInput("the body is shorter than its Content-Length")
    return body


def json_object() -> dict[str, Any]:
    """The body, whatever its Content-Type says, so that a plain `curl -d` works. No body is `{}`."""
    body = read_body(LARGEST_JSON)
    try:
        found = json.loads(body.strip() or b"{}", parse_constant=_refuse_constant)
    except RecursionError:
        raise BadInput("the body is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"the body is not JSON: {error}") from None
    except ValueError:
        raise BadInput("the body must be JSON in UTF-8, with ordinary numbers") from None
    if not isinstance(found, dict):
        raise BadInput("the body must be a JSON object")
    _refuse_depth(found, _DEEPEST)
    return found


def fields(required: Mapping[str, Check] | None = None, **optional: Check) -> dict[str, Any]:
    """The body's checked fields. One that is null counts as left out."""
    return _checked(json_object(), required or {}, optional, "the body")


def checked_fields(
    value: object, required: Mapping[str, Check], optional: Mapping[str, Check]
) -> dict[str, Any]:
    """The same for an object in a list."""
    if not isinstance(value, dict):
        raise BadInput(f"must hold objects, not {shown(value)}")
    try:
        return _checked(value, required, optional, "it")
    except BadInput as error:
        raise BadInput(f"has a bad item: {error}") from None


def _checked(
    given: dict[str, Any], required: Mapping[str, Check], optional: Mapping[str, Check], whose: str
) -> dict[str, Any]:
    checks = {**required, **optional}
    values = {}
    for spelt, value in given.items():
        if not checks:
            raise BadInput("this route takes no fields")
        name = known_key(spelt, checks, "field")
        if value is not None:
            values[name] = checked(name, checks[name], value)
    for name in required:
        if name not in values:
            raise BadInput(f"{whose} needs the field {name}")
    return values


def query(name: str, check: Check, default: object) -> Any:
    return checked(name, check, request.args.get(name, default))


def switch(name: str, default: bool) -> bool:
    """A query parameter that is on or off."""
    value = request.args.get(name, default)
    return value == "1" if value in ("0", "1") else checked(name, boolean, value)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


def _refuse_depth(value: object, levels: int) -> None:
    if isinstance(value, dict | list):
        if levels == 0:
            raise BadInput("the body is nested too deeply")
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_depth(item, levels - 1)

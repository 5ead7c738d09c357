"""Pairing a phone, and listing and revoking devices."""

import logging
import re
from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request

from device.errors import BadInput
from service.web.access import access, remember
from service.web.bodies import fields
from service.web.context import web
from service.web.errors import Refused
from service.web.pairings import CODE_DIGITS, CODE_SECONDS, device_name

log = logging.getLogger(__name__)
pairing = Blueprint("pairing", __name__)


def _code(value: object) -> str:
    digits = re.sub(r"[\s-]", "", str(value))
    if not re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", digits):
        raise BadInput(f"must be {CODE_DIGITS} digits").because("code-digits", digits=CODE_DIGITS)
    return digits


@pairing.post("/pair")
def pair() -> Response:
    body = fields({"code": _code}, name=device_name)
    address = request.remote_addr or ""
    web().guesses.count(address)
    paired = web().pairings.redeem(body["code"], body.get("name") or "Phone")
    if paired is None:
        raise Refused("wrong-code", "that code is wrong, used or too old; `upcard pair` gives a new one")
    web().guesses.was_right(address)
    device, secret = paired
    log.info("paired device %s from %s", device.id, address)
    response = jsonify(device.public())
    remember(response, secret)
    return response


@pairing.get("/api/access")
def own_access() -> Response:
    return jsonify(asdict(access()))


@pairing.get("/api/devices")
def devices() -> Response:
    return jsonify(devices=[device.public() for device in web().pairings.devices()])


@pairing.delete("/api/devices/<device>")
def revoke(device: str) -> Response:
    fields()
    log.info("revoked device %s", web().pairings.revoke(device).id)
    return devices()


@pairing.post("/api/devices/code")
def new_code() -> Response:
    fields()
    return jsonify(code=web().pairings.new_code(), seconds=CODE_SECONDS)

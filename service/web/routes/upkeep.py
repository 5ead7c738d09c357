"""Looking after the device: a backup, clearing the history, and the power."""

import logging

from flask import Blueprint, Response, jsonify, request

from device.system import power
from device.system.heap import return_free_memory
from service.backup.packing import dated_name, pack
from service.checks import choice
from service.web.access import access
from service.web.bodies import fields
from service.web.context import web
from service.web.errors import Refused
from service.web.sending import send_file

log = logging.getLogger(__name__)
upkeep = Blueprint("upkeep", __name__, url_prefix="/api")


@upkeep.get("/backup")
def backup() -> Response:
    with web().slots.held("backup"):
        packed = pack(web().backend.home, password=False)  # no route gives a camera's password away
    return_free_memory()
    return send_file("backup", [packed], "application/zip", dated_name())


@upkeep.delete("/history")
def clear_history() -> Response:
    fields()
    if request.args.keys() - {"token"}:  # `?limit=1` must not be taken as consent to delete them all
        raise Refused("bad-input", "this route deletes every round, and takes no parameters")
    deleted = web().backend.clear_history()
    log.info("%s cleared the history", _caller())
    return jsonify(deleted=deleted)


@upkeep.get("/power")
def power_actions() -> Response:
    return jsonify(actions=power.possible_actions())


@upkeep.post("/power")
def use_power() -> Response:
    action = fields({"action": choice(*power.ACTIONS)})["action"]
    if action not in power.possible_actions():
        raise Refused(
            "forbidden", "only the installed service can switch the device off or restart it"
        ).because("no-power")
    log.info("%s asked for %s", _caller(), power.ACTIONS[action])
    power.ask_for(action)
    return jsonify(action=action)


def _caller() -> str:
    return f"device {access().device}" if access().device else "a program on this device"

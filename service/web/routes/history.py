"""Stored rounds, corrections to them, the players and the night's totals."""

import io
from datetime import datetime

from flask import Blueprint, Response, jsonify, request

from device.cards import RANKS
from device.errors import BadInput, NotFound
from device.system.heap import return_free_memory
from service.checks import Check, boolean, choice, list_of, whole
from service.settings.schema import MAX_SEATS, player_name, stake
from service.store.records import Record
from service.store.selection import LAST_ID, Selection, moment
from service.table.model import MOST_HANDS, MOST_IN_HAND
from service.web.bodies import checked_fields, fields, query, switch
from service.web.context import web
from service.web.sending import send_file

history = Blueprint("history", __name__, url_prefix="/api")

_DEFAULT_ROUNDS, _MOST_ROUNDS = 50, 1000
_seat, _id = whole(1, MAX_SEATS), whole(1, LAST_ID)
_FILTERS: dict[str, Check] = {"since": moment, "seat": _seat, "before": _id}
_outcome = choice("win", "lose", "push", "blackjack", "surrender", "void")


def _rank(value: object) -> str | None:
    return None if value is None else choice(*RANKS)(value)


def _hand(value: object) -> Record:
    given = checked_fields(value, {"seat": _seat, "cards": _cards}, {"doubled": boolean, "told": _outcome})
    return {"doubled": False, "told": None} | given


def _cards(value: object) -> list[str | None]:
    return _some(list_of(_rank, MOST_IN_HAND, "ranks")(value))


def _hands(value: object) -> list[Record]:
    return _some(list_of(_hand, MOST_HANDS, "hands")(value))


def _some(items: tuple) -> list:
    if not items:
        raise BadInput("must not be empty")
    return list(items)


def _selection() -> Selection:
    table = web().backend.ledger.table if switch("this_table", False) else None
    filters = {name: query(name, check, None) for name, check in _FILTERS.items() if name in request.args}
    return Selection(table, **filters)


@history.get("/history")
def rounds() -> Response:
    selection, limit = _selection(), query("limit", whole(1, _MOST_ROUNDS), _DEFAULT_ROUNDS)
    with web().slots.held("history"):
        found = web().backend.ledger.rounds(limit + 1, selection)
    return jsonify(rounds=found[:limit], earlier=found[limit - 1]["id"] if len(found) > limit else None)


@history.get("/history.csv")
def download() -> Response:
    selection, decisions = _selection(), switch("decisions", False)
    # Without the byte-order mark, Excel garbles a name such as Inés.
    with web().slots.held("csv"), io.TextIOWrapper(io.BytesIO(), "utf-8-sig", newline="") as out:
        web().backend.ledger.write_csv(selection, out, decisions)
        out.flush()
        content = out.buffer.getvalue()
    return_free_memory()
    name = f"upcard-{'decisions' if decisions else 'hands'}-{datetime.now():%Y%m%d}.csv"
    return send_file("csv", [content], "text/csv; charset=utf-8", name)


@history.route("/history/<int:round>", methods=["GET", "PATCH"])
def one_round(round: int) -> Response:
    ledger = web().backend.ledger
    if request.method != "PATCH":
        return jsonify(ledger.round(round))
    changes = fields(
        void=boolean,
        counted=boolean,
        dealer=_cards,
        dealer_seat=_seat,
        hands=_hands,
        revision=whole(0, LAST_ID),
    )
    revision = changes.pop("revision", None)
    if not changes:
        raise BadInput("the body needs one or more of void, counted, dealer, dealer_seat and hands")
    return jsonify(ledger.correct(round, changes, revision))


@history.get("/totals")
def totals() -> Response:
    selection = _selection()
    with web().slots.held("history"):
        return jsonify(web().backend.ledger.totals(selection))


@history.route("/night", methods=["POST", "DELETE"])
def night() -> Response:
    fields()
    ledger = web().backend.ledger
    if request.method == "POST":
        ledger.begin_night()
    else:
        ledger.rejoin_night()
    return jsonify(ledger.totals(Selection()))


@history.patch("/players/<int:seat>")
def seat_player(seat: int) -> Response:
    changes, rest = _player_changes(seat, whole_night=boolean)
    return jsonify(vars(web().backend.ledger.seat_player(seat, changes, rest.get("whole_night", True)).night))


@history.patch("/history/<int:round>/players/<int:seat>")
def rename_past_player(round: int, seat: int) -> Response:
    ledger, (changes, _) = web().backend.ledger, _player_changes(seat)
    ledger.rename_past_player(round, seat, changes)
    return jsonify(ledger.round(round))


def _player_changes(seat: int, **other_fields: Check) -> tuple[Record, Record]:
    """The seat's entries in `names` and `stakes`, and the rest of the body."""
    if not 1 <= seat <= MAX_SEATS:
        raise NotFound(f"the seats are 1 to {MAX_SEATS}")
    body = fields(None, name=player_name, stake=stake, **other_fields)
    changes = {f"{key}s": body.pop(key) for key in ("name", "stake") if key in body}
    if not changes:
        raise BadInput("the body needs a name, a stake or both")
    return changes, body

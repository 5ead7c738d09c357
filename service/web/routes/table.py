"""Corrections and other commands to the table. Each answers with the new state."""

import re

from flask import Blueprint, Response, jsonify, request

from device.cards import RANKS, SUITS
from device.errors import BadInput, NotFound
from service.checks import boolean, choice, shown, text, whole
from service.settings.schema import MAX_SEATS
from service.table import commands
from service.web.bodies import fields
from service.web.context import web

table = Blueprint("table", __name__, url_prefix="/api")

_ID = re.compile(r"-?[0-9]{1,15}")
_rank, _suit, _seat = choice(*RANKS), choice(*SUITS), whole(1, MAX_SEATS)
_any_id = whole(0, 10**15)


def _place(value: object) -> commands.Place:
    word = str(value).strip().lower()
    if _ID.fullmatch(word):
        return int(word)
    try:
        return choice("dealer", "new")(word)
    except BadInput:
        raise BadInput(f'must be a hand\'s id, "dealer" or "new", not {shown(value)}') from None


def _card_ids(value: object) -> tuple[int, ...]:
    if not isinstance(value, list):
        raise BadInput(f"must be a list of cards' ids, not {shown(value)}")
    return tuple(map(_any_id, value))


def _id(kind: str, spelt: str) -> int:
    if not _ID.fullmatch(spelt):
        raise NotFound(f"there is no {kind} {shown(spelt)}")
    return int(spelt)


def _run(command: commands.Command) -> Response:
    return jsonify(web().backend.command(command))


def _run_plain(command: commands.Command) -> Response:
    """A body that was sent in error must not be taken as consent."""
    fields()
    return _run(command)


@table.post("/undo")
def undo() -> Response:
    return jsonify(web().backend.undo(fields(id=_any_id).get("id")))


@table.post("/cards")
def add_card() -> Response:
    body = fields({"rank": _rank, "to": _place}, suit=_suit, seat=_seat, known=_card_ids)
    return _run(commands.AddCard(**body))


@table.patch("/cards/<card>")
def change_card(card: str) -> Response:
    body = fields(rank=_rank, suit=_suit, to=_place, seat=_seat)
    if "rank" in body and body.keys() <= {"rank", "suit"}:
        return _run(commands.SetCard(_id("card", card), **body))
    if "to" in body and body.keys() <= {"to", "seat"}:
        return _run(commands.MoveCard(_id("card", card), **body))
    raise BadInput("the body needs either rank (and perhaps suit) or to (and perhaps seat)")


@table.delete("/cards/<card>")
def remove_card(card: str) -> Response:
    return _run_plain(commands.RemoveCard(_id("card", card)))


@table.patch("/hands/<hand>")
def change_hand(hand: str) -> Response:
    body = fields(doubled=boolean, surrendered=boolean)
    if len(body) != 1:
        raise BadInput("the body needs either doubled or surrendered")
    kind = commands.SetDoubled if "doubled" in body else commands.SetSurrendered
    return _run(kind(_id("hand", hand), *body.values()))


@table.route("/next", methods=["POST", "DELETE"])
def next_hand() -> Response:
    return _run(commands.NextHand(**fields(seat=_seat), stands=request.method == "POST"))


@table.route("/round/void", methods=["POST", "DELETE"])
def void_round() -> Response:
    return _run_plain(commands.VoidRound(request.method == "POST"))


@table.route("/shoe/shuffle", methods=["POST", "DELETE"])
def shuffle() -> Response:
    return _run_plain(commands.Shuffle() if request.method == "POST" else commands.UndoShuffle())


@table.post("/shoe/confirm")
def confirm_shoe() -> Response:
    return _run_plain(commands.ConfirmShoe())


@table.delete("/seats")
def forget_seats() -> Response:
    return _run_plain(commands.ForgetSeats())


@table.post("/practice/count")
def answer_count() -> Response:
    return _run(commands.AnswerCount(**fields({"count": whole(-999, 999)}, phone=text(40))))

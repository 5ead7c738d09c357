"""The move for any hand, on the shoe as it stands."""

from flask import Blueprint, Response, jsonify

from device.errors import BadInput
from service.blackjack.counting import DECK
from service.blackjack.notation import cards_in
from service.checks import Check, whole
from service.table.counsel.held_hand import advise_held
from service.table.model import MOST_IN_HAND
from service.web.bodies import fields
from service.web.context import web
from service.web.errors import Refused

asking = Blueprint("asking", __name__, url_prefix="/api")


def _cards(fewest: int, most: int) -> Check:
    def check(value: object) -> list[str]:
        cards = cards_in(value)
        if not fewest <= len(cards) <= most:
            wanted = "one card" if most == 1 else f"{fewest} to {most} cards"
            raise BadInput(f"must be {wanted}, not {len(cards)}")
        return cards

    return check


@asking.post("/advise")
def advise() -> Response:
    body = fields(
        {"player": _cards(2, MOST_IN_HAND)}, dealer=_cards(1, 1), seen=_cards(0, 8 * DECK), hands=whole(1, 4)
    )
    backend = web().backend
    settings = backend.settings
    if settings.table.practice:
        raise Refused("forbidden", "practice mode hides the advice").because("practising")
    (upcard,) = body.pop("dealer", [None])
    with web().slots.held("advise"):
        return jsonify(advise_held(settings.rules, *backend.table_and_count(), upcard=upcard, **body))

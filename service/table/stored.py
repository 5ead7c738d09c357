"""The table as plain JSON values, so that a restart can go on in mid-round.

This is a stored format: every field is named here, and an older version is migrated when it is read.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from device.errors import StorageError
from device.geometry import Polygon, Transform
from service.table.follow.arrangement import Arrangement
from service.table.migrations import Json, from_version_1
from service.table.model import Card, Hand, Round
from service.table.review.decisions import Offer, Situation
from service.table.shoe import Shoe, Shuffled

VERSION = 2  # raise the database's version with it, so that an older release leaves the whole file alone

_OLD_TRACK = -1  # no scene has this id, so the first one looks for the card afresh
_LONG_AGO = -1e9


@dataclass
class Stored:
    round: Round
    shoe: Shoe
    seats: dict[int, Polygon]
    offers: list[Offer]
    to_picture: Transform  # from the table's coordinates, which all positions are in
    arrangement: Arrangement | None  # None if it was not stored


def dump(stored: Stored) -> Json:
    return {"version": VERSION, **_TABLE.dump(stored)}


def load(data: Json) -> Stored:
    """Raises StorageError for data that no release wrote."""
    try:
        data = from_version_1(data) if data["version"] == 1 else data
        if data["version"] != VERSION:
            raise ValueError(f"version {data['version']}")
        return _TABLE.load(data)
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise StorageError(f"the saved shoe cannot be understood ({error})") from None


class _Form(NamedTuple):
    """How one field is read and written."""

    load: Callable[[Any], Any] = lambda data: data
    dump: Callable[[Any], Any] = lambda value: value
    attribute: str | None = None  # if its name in the code is not the stored one
    may_be_absent: bool = False  # it was added within this version, and has a default


def _record(make: Callable[..., Any], **forms: _Form) -> _Form:
    fields = [(key, form.attribute or key, form) for key, form in forms.items()]
    return _Form(
        lambda data: make(
            **{
                name: form.load(data[key])
                for key, name, form in fields
                if key in data or not form.may_be_absent
            }
        ),
        lambda value: {key: form.dump(getattr(value, name)) for key, name, form in fields},
    )


def _list_of(form: _Form) -> _Form:
    return _Form(lambda data: list(map(form.load, data)), lambda values: list(map(form.dump, values)))


def _optional(form: _Form) -> _Form:
    return _Form(lambda data: data and form.load(data), lambda value: value and form.dump(value))


def _polygon(points: list[list[float]]) -> Polygon:
    return tuple((x, y) for x, y in points)


def _card(present: bool, **fields: Any) -> Card:
    card = Card(arrived=2 * _LONG_AGO, **fields)
    card.illegible = card.illegible or not card.read[0]
    card.track = _OLD_TRACK if present and card.corners else None
    card.left_at = None if present else _LONG_AGO
    return card


def _load_offer(data: Json) -> Offer:
    situation = Situation(tuple(data["card_ids"]), tuple(data["cards"]), data["upcard"])
    return Offer(situation, data["basic"], data["evs"])


def _dump_offer(offer: Offer) -> Json:
    ids, cards, upcard = offer.situation
    return {"card_ids": ids, "cards": cards, "upcard": upcard, "evs": list(offer.evs), "basic": offer.basic}


_PLAIN, _ADDED, _TUPLE, _LIST = _Form(), _Form(may_be_absent=True), _Form(tuple), _Form(list, list)
_CARD = _record(
    _card,
    id=_PLAIN,
    turn=_Form(attribute="order"),
    read=_TUPLE,
    illegible=_ADDED,
    told=_optional(_TUPLE),
    corners=_Form(_polygon),
    placed_at=_TUPLE,
    present=_PLAIN,
    buried=_PLAIN,
    doubted=_PLAIN,
    pinned=_PLAIN,
    removed=_PLAIN,
    removed_from=_PLAIN,
)
_HAND = _record(
    Hand,
    id=_PLAIN,
    family=_PLAIN,
    cards=_list_of(_CARD),
    start=_optional(_TUPLE),
    seat=_PLAIN,
    seat_chosen=_PLAIN,
    told_doubled=_PLAIN,
    doubled_face_down=_PLAIN,
    had_hole_card=_ADDED,
    is_contested=_ADDED,
    surrendered=_PLAIN,
    cleared_early=_PLAIN,
    stood_on=_TUPLE,
)
_ROUND = _record(
    Round,
    number=_PLAIN,
    last_id=_PLAIN,
    last_turn=_Form(attribute="last_order"),
    dealer=_HAND,
    hands=_list_of(_HAND),
    taken_back=_list_of(_CARD),
    spent=_list_of(_CARD),
    splits=_list_of(_TUPLE),
    void=_PLAIN,
)
_SHUFFLE = _record(
    Shuffled,
    set_aside=_LIST,
    round=_PLAIN,
    took_round=_PLAIN,
    turn=_Form(attribute="order"),
    was_confirmed=_PLAIN,
    marks=_LIST,
)
_ARRANGEMENT = _record(
    Arrangement,
    rotate=_Form(int),
    dealer_line=_PLAIN,
    dealer_zone=_Form(_polygon),
    seats=_Form(lambda data: tuple(map(_polygon, data))),
    find_dealer=_PLAIN,
)
_TABLE = _record(
    Stored,
    round=_ROUND,
    shoe=_record(Shoe, past=_LIST, confirmed=_PLAIN, shuffles=_list_of(_SHUFFLE), marks=_LIST),
    seats=_Form(lambda data: {seat: _polygon(zone) for seat, zone in data}, lambda seats: [*seats.items()]),
    offers=_list_of(_Form(_load_offer, _dump_offer)),
    # Inverted twice, so that one which cannot be undone is refused.
    to_picture=_Form(lambda rows: Transform.of(rows).inverse.inverse, lambda transform: transform.rows),
    arrangement=_optional(_ARRANGEMENT),
)

"""The table as plain JSON values, so that a restart can go on in mid-round.

This is a stored format: every field is written out by name, and an older version is migrated when it is read.
"""

from dataclasses import dataclass
from typing import Any

from device.errors import StorageError
from device.geometry import Polygon, Transform
from service.table.follow.arrangement import Arrangement
from service.table.migrations import from_version_1
from service.table.model import Card, Hand, Round
from service.table.review.decisions import Offer, Situation
from service.table.shoe import Shoe, Shuffled

VERSION = 2  # raise the database's version with it, so that an older release leaves the whole file alone

_OLD_TRACK = -1  # no scene has this id, so the first one looks for the card afresh
_LONG_AGO = -1e9

Json = dict[str, Any]


@dataclass
class Stored:
    round: Round
    shoe: Shoe
    seats: dict[int, Polygon]
    offers: list[Offer]
    to_picture: Transform  # from the table's coordinates, which all positions are in
    arrangement: Arrangement | None  # None if it was not stored


def dump(stored: Stored) -> Json:
    round_, shoe = stored.round, stored.shoe
    return {
        "version": VERSION,
        "to_picture": stored.to_picture.rows,
        "arrangement": stored.arrangement and _dump_arrangement(stored.arrangement),
        "seats": list(stored.seats.items()),
        "round": {
            "number": round_.number,
            "last_id": round_.last_id,
            "last_turn": round_.last_order,
            "dealer": _dump_hand(round_.dealer),
            "hands": [_dump_hand(hand) for hand in round_.hands],
            "taken_back": [_dump_card(card) for card in round_.taken_back],
            "spent": [_dump_card(card) for card in round_.spent if card.present],
            "splits": list(round_.splits),
            "void": round_.void,
        },
        "shoe": {
            "past": list(shoe.past),
            "confirmed": shoe.confirmed,
            "shuffles": [_dump_shuffle(shuffle) for shuffle in shoe.shuffles],
            "marks": list(shoe.marks),
        },
        "offers": [_dump_offer(offer) for offer in stored.offers],
    }


def load(data: Json) -> Stored:
    """Raises StorageError for data that no release wrote."""
    try:
        data = from_version_1(data) if data["version"] == 1 else data
        if data["version"] != VERSION:
            raise ValueError(f"version {data['version']}")
        return Stored(
            _load_round(data["round"]),
            _load_shoe(data["shoe"]),
            {seat: _polygon(zone) for seat, zone in data["seats"]},
            [_load_offer(offer) for offer in data["offers"]],
            Transform.of(data["to_picture"]).inverse.inverse,  # one that cannot be undone is refused here
            data["arrangement"] and _load_arrangement(data["arrangement"]),
        )
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise StorageError(f"the saved shoe cannot be understood ({error})") from None


def _dump_arrangement(arrangement: Arrangement) -> Json:
    return {
        "rotate": arrangement.rotate,
        "dealer_line": arrangement.dealer_line,
        "dealer_zone": arrangement.dealer_zone,
        "seats": arrangement.seats,
        "find_dealer": arrangement.find_dealer,
    }


def _dump_shuffle(shuffle: Shuffled) -> Json:
    return {
        "set_aside": list(shuffle.set_aside),
        "round": shuffle.round,
        "took_round": shuffle.took_round,
        "turn": shuffle.order,
        "was_confirmed": shuffle.was_confirmed,
        "marks": list(shuffle.marks),
    }


def _dump_offer(offer: Offer) -> Json:
    card_ids, cards, upcard = offer.situation
    return {
        "card_ids": card_ids,
        "cards": cards,
        "upcard": upcard,
        "evs": list(offer.evs),
        "basic": offer.basic,
    }


def _dump_hand(hand: Hand) -> Json:
    return {
        "id": hand.id,
        "family": hand.family,
        "cards": [_dump_card(card) for card in hand.cards],
        "start": hand.start,
        "seat": hand.seat,
        "seat_chosen": hand.seat_chosen,
        "told_doubled": hand.told_doubled,
        "doubled_face_down": hand.doubled_face_down,
        "surrendered": hand.surrendered,
        "cleared_early": hand.cleared_early,
        "stood_on": hand.stood_on,
    }


def _dump_card(card: Card) -> Json:
    return {
        "id": card.id,
        "turn": card.order,
        "read": (None, None) if card.illegible and card.present else card.read,
        "told": card.told,
        "corners": card.corners,
        "placed_at": card.placed_at,
        "present": card.present,
        "buried": card.buried,
        "doubted": card.doubted,
        "pinned": card.pinned,
        "removed": card.removed,
        "removed_from": card.removed_from,
    }


def _load_arrangement(data: Json) -> Arrangement:
    zone, seats = _polygon(data["dealer_zone"]), tuple(map(_polygon, data["seats"]))
    return Arrangement(int(data["rotate"]), data["dealer_line"], zone, seats, data["find_dealer"])


def _load_shoe(data: Json) -> Shoe:
    return Shoe(
        data["past"], data["confirmed"], [_load_shuffle(one) for one in data["shuffles"]], data["marks"]
    )


def _load_shuffle(data: Json) -> Shuffled:
    return Shuffled(
        data["set_aside"],
        data["round"],
        data["took_round"],
        data["turn"],
        data["was_confirmed"],
        data["marks"],
    )


def _load_offer(data: Json) -> Offer:
    situation = Situation(tuple(data["card_ids"]), tuple(data["cards"]), data["upcard"])
    return Offer(situation, data["basic"], data["evs"])


def _load_round(data: Json) -> Round:
    return Round(
        number=data["number"],
        last_id=data["last_id"],
        last_order=data["last_turn"],
        dealer=_load_hand(data["dealer"]),
        hands=[_load_hand(hand) for hand in data["hands"]],
        taken_back=[_load_card(card) for card in data["taken_back"]],
        spent=[_load_card(card) for card in data["spent"]],
        splits=[(first, second) for first, second in data["splits"]],
        void=data["void"],
    )


def _load_hand(data: Json) -> Hand:
    return Hand(
        id=data["id"],
        family=data["family"],
        cards=[_load_card(card) for card in data["cards"]],
        start=data["start"] and tuple(data["start"]),
        seat=data["seat"],
        seat_chosen=data["seat_chosen"],
        told_doubled=data["told_doubled"],
        doubled_face_down=data["doubled_face_down"],
        surrendered=data["surrendered"],
        cleared_early=data["cleared_early"],
        stood_on=tuple(data["stood_on"]),
    )


def _load_card(data: Json) -> Card:
    return Card(
        id=data["id"],
        order=data["turn"],
        arrived=2 * _LONG_AGO,
        read=tuple(data["read"]),
        illegible=not data["read"][0],
        told=data["told"] and tuple(data["told"]),
        corners=_polygon(data["corners"]),
        placed_at=tuple(data["placed_at"]),
        track=_OLD_TRACK if data["present"] and data["corners"] else None,
        left_at=None if data["present"] else _LONG_AGO,
        buried=data["buried"],
        doubted=data["doubted"],
        pinned=data["pinned"],
        removed=data["removed"],
        removed_from=data["removed_from"],
    )


def _polygon(points: list[list[float]]) -> Polygon:
    return tuple((x, y) for x, y in points)

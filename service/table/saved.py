"""The table as plain JSON values, so that a restart can go on in mid-round. A stored format: see VERSION."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from device.errors import StorageError
from device.geometry import Polygon
from service.table.decisions import Offer
from service.table.layout import Card, Hand, Round
from service.table.leftovers import Leftover
from service.table.shoe import Shoe

VERSION = 1  # raise the database's version with it, so that an older release leaves the whole file alone


@dataclass
class Saved:
    round: Round
    shoe: Shoe
    seats: dict[int, Polygon]
    offers: list[Offer]
    leftovers: list[Leftover]
    size: tuple[int, int]  # of the picture that the cards' positions refer to


def dump(saved: Saved) -> dict[str, Any]:
    round_ = saved.round
    return {
        "version": VERSION,
        "round": {
            "number": round_.number,
            "last_id": round_.last_id,
            "last_turn": round_.last_turn,
            "dealer": _dump_hand(round_.dealer),
            "hands": [_dump_hand(hand) for hand in round_.hands],
            "taken_back": [_dump_card(card) for card in round_.taken_back],
            "splits": list(round_.splits),
            "void": round_.void,
        },
        "shoe": asdict(saved.shoe),
        "seats": list(saved.seats.items()),
        "offers": [asdict(offer) for offer in saved.offers],
        "leftovers": [{"card": _dump_card(left.card), "removed": left.removed} for left in saved.leftovers],
        "size": saved.size,
    }


def load(data: dict[str, Any]) -> Saved:
    """Raises StorageError for data that this version did not write."""
    try:
        if data["version"] != VERSION:
            raise ValueError(f"version {data['version']}")
        parts = data["round"]
        round_ = Round(
            **parts
            | {
                "dealer": _load_hand(parts["dealer"]),
                "hands": [_load_hand(hand) for hand in parts["hands"]],
                "taken_back": [_load_card(card) for card in parts["taken_back"]],
                "splits": [tuple(pair) for pair in parts["splits"]],
            }
        )
        seats = {seat: _polygon(zone) for seat, zone in data["seats"]}
        offers = [Offer(**offer) for offer in data["offers"]]
        leftovers = [Leftover(_load_card(left["card"]), None, left["removed"]) for left in data["leftovers"]]
        return Saved(round_, Shoe(**data["shoe"]), seats, offers, leftovers, tuple(data["size"]))
    except (KeyError, TypeError, ValueError) as error:
        raise StorageError(f"the saved shoe cannot be understood ({error})") from None


def _polygon(points: list[list[float]]) -> Polygon:
    return tuple((x, y) for x, y in points)


def _dump_hand(hand: Hand) -> dict[str, Any]:
    return vars(hand) | {"cards": [_dump_card(card) for card in hand.cards]}


def _load_hand(data: dict[str, Any]) -> Hand:
    return replace(Hand(**data), cards=[_load_card(card) for card in data["cards"]])


def _dump_card(card: Card) -> dict[str, Any]:
    return {
        "id": card.id,
        "turn": card.turn,
        "read": card.read,
        "told": card.told,
        "corners": card.corners,
        "placed_at": card.placed_at,
        "present": card.present,
        "doubted": card.doubted,
        "pinned": card.pinned,
    }


def _load_card(data: dict[str, Any]) -> Card:
    return Card(
        data["id"],
        data["turn"],
        arrived=0.0,
        read=tuple(data["read"]),
        told=data["told"] and tuple(data["told"]),
        corners=_polygon(data["corners"]),
        placed_at=tuple(data["placed_at"]),
        gone_since=None if data["present"] else 0.0,
        doubted=data["doubted"],
        pinned=data["pinned"],
    )

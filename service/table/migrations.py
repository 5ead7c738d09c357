"""Brings a table that an earlier release stored up to the next version of the format."""

import math
import statistics
from typing import Any

from device.geometry import Transform, separation

Json = dict[str, Any]

_USUAL_CARD = 0.08  # of the picture's width


def from_version_1(old: Json) -> Json:
    """Version 1 had cards in pixels, seats in 0-to-1 coordinates, and did not say which cards were buried."""
    width, height = (max(1, side) for side in old["size"])
    round_ = old["round"]
    holders = [round_["dealer"], *round_["hands"]]
    widths = [
        math.dist(*card["corners"][:2]) for holder in holders for card in holder["cards"] if card["corners"]
    ]
    unit = statistics.median(widths or [_USUAL_CARD * width])
    from_pixels, to_picture = (
        Transform.scaling(1 / unit, 1 / unit),
        Transform.scaling(unit / width, unit / height),
    )

    def card(data: Json, hand: list[Json], removed: bool = False) -> Json:
        later = [other["corners"] for other in hand if other["turn"] > data["turn"] and other["corners"]]
        return data | {
            "corners": from_pixels.polygon(data["corners"]),
            "placed_at": from_pixels.point(data["placed_at"]),
            "buried": bool(data["corners"]) and any(separation(data["corners"], top) < 0 for top in later),
            "removed": removed,
            "removed_from": None,
        }

    def hand(data: Json) -> Json:
        stood = data["stood_with"] == len(data["cards"])
        return data | {
            "cards": [card(one, data["cards"]) for one in data["cards"]],
            "start": None,
            "doubled_face_down": False,
            "cleared_early": len(round_["dealer"]["cards"]) > 1
            and not any(one["present"] for one in data["cards"]),
            "stood_on": [one["id"] for one in data["cards"] if stood],
        }

    return old | {
        "version": 2,
        "arrangement": None,
        "shoe": old["shoe"]
        | {"shuffles": _shuffles(old["shoe"], round_["number"]), "marks": _marks(old["shoe"]["past"])},
        "offers": [offer | {"basic": None} for offer in old["offers"]],
        "to_picture": to_picture.rows,
        "seats": [(seat, to_picture.inverse.polygon(zone)) for seat, zone in old["seats"]],
        "round": round_
        | {
            "dealer": hand(round_["dealer"]),
            "hands": [hand(one) for one in round_["hands"]],
            "taken_back": [card(one, []) for one in round_["taken_back"]],
            "spent": [card(left["card"], [], left["removed"]) for left in old["leftovers"]],
        },
    }


def _shuffles(shoe: Json, round_number: int) -> list[Json]:
    """Version 1 kept only the latest."""
    if shoe["before_shuffle"] is None and shoe["shuffled_round"] != round_number:
        return []
    called_in = round_number - shoe["rounds_since_shuffle"]
    return [
        {
            "set_aside": shoe["before_shuffle"] or [],
            "round": called_in,
            "took_round": shoe["shuffled_round"] == called_in,
            "turn": -1,
            "was_confirmed": True,
            "marks": _marks(shoe["before_shuffle"]),
        }
    ]


def _marks(cards: list[str | None] | None) -> list[None]:
    """Version 1 did not say which rounds the cards came from."""
    return [None] if cards else []

"""A picture of how each recent round ended."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from device.camera.base import Image
from device.camera.frames import ArrayFrame, mirrored, rotated
from device.camera.tiles import Grid, Tiles
from service.look_back.footage import weight
from service.settings.schema import Settings
from service.table.state import State

MOST_ROUNDS = 10
MOST_BYTES = 6 * 2**20
LONGEST_KEPT = 3600.0  # seconds
_STILL_SECONDS = 0.5


@dataclass(frozen=True)
class Shot:
    grid: Grid
    tiles: Tiles
    rotate: int
    flipped: bool

    def upright(self) -> Image:
        picture = self.grid.blank()
        self.grid.paint(picture, self.tiles)
        turned = rotated(ArrayFrame(0, 0.0, picture), self.rotate)
        return (mirrored(turned) if self.flipped else turned).image()


@dataclass(frozen=True)
class Ending:
    id: int  # new with each picture
    taken: float
    ended: str
    state: State
    settings: Settings
    shot: Shot

    def public(self) -> dict[str, Any]:
        return {"id": self.id, "round": self.state["round"], "ended": self.ended, **_summary(self.state)}


class Endings:
    """A round's picture is taken whenever its table changes, unless cards are leaving.

    It is taken again whenever all has come to rest: an arm may have been in it, or a card been missed.
    """

    def __init__(self) -> None:
        self._by_round: dict[int, Ending] = {}
        self._last: tuple[int, dict[str, Any]] | None = None
        self._is_whole = False  # no card has left since the last picture
        self._moved_at = -math.inf
        self._pictures = 0

    def see(self, state: State, settings: Settings, now: float, busy: bool, look: Callable[[], Shot]) -> None:
        last, table = self._last, _summary(state)
        self._last = state["round"], table
        if busy:
            self._moved_at = now
        kept = self._by_round.get(state["round"])
        if self._last != last:
            fewest = min(_cards(_summary(kept.state)), _cards(last[1]) + 1) if kept and last else 0
            due = self._is_whole = bool(table["hands"]) and _cards(table) >= fewest
        else:
            rested = kept is not None and kept.taken <= self._moved_at <= now - _STILL_SECONDS
            due = self._is_whole and rested and state["status"] == "ok"
        if due:
            self._pictures += 1
            ended = datetime.now(UTC).isoformat(timespec="seconds")
            self._by_round[state["round"]] = Ending(self._pictures, now, ended, state, settings, look())
            self.forget_old(now)

    def forget_old(self, now: float) -> None:
        while (kept := list(self._by_round.values())) and (
            len(kept) > MOST_ROUNDS
            or now - kept[0].taken > LONGEST_KEPT
            or sum(weight(ending.shot.tiles) for ending in kept) > MOST_BYTES
        ):
            del self._by_round[kept[0].state["round"]]

    def newest_first(self) -> list[Ending]:
        """The round on the table is among them once a hand is decided."""
        in_play = self._last[0] if self._last and self._last[1]["hands"] else None
        return [
            ending
            for number, ending in reversed(self._by_round.items())
            if number != in_play or any(hand["outcome"] for hand in ending.state["hands"])
        ]


def _summary(state: State) -> dict[str, Any]:
    """As the history gives a round."""
    hands = [
        {
            "seat": hand["seat"],
            "cards": [card["rank"] for card in hand["cards"]],
            "doubled": hand["doubled"],
            "outcome": hand["outcome"],
        }
        for hand in state["hands"]
    ]
    return {"dealer": [card["rank"] for card in state["dealer"]["cards"]], "hands": hands}


def _cards(table: dict[str, Any]) -> int:
    return len(table["dealer"]) + sum(len(hand["cards"]) for hand in table["hands"])

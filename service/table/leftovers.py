"""Tracked cards that are not in play: left from the last round, or removed by a person."""

from dataclasses import dataclass

from device.geometry import centre
from device.vision.scene import TrackedCard
from service.table.layout import Card, Round

_REMEMBERED = 5.0  # seconds after it was last on the table
_SAME_PLACE = 1.0  # card widths
_SAME_SPOT = 0.25


@dataclass
class _Leftover:
    card: Card
    gone_since: float | None
    removed: bool


class Leftovers:
    def __init__(self) -> None:
        self._by_track: dict[int, _Leftover] = {}
        self.starts: list[Card] = []  # where the last round's hands began

    def add(self, card: Card, now: float, removed: bool = False) -> None:
        if card.track:
            self._by_track[card.track] = _Leftover(card, None if card.present else now, removed)

    def expire(self, face_up: dict[int, TrackedCard], now: float) -> None:
        for track, leftover in list(self._by_track.items()):
            if leftover.gone_since is not None and now - leftover.gone_since > _REMEMBERED:
                del self._by_track[track]
            elif track not in face_up and leftover.gone_since is None:
                leftover.gone_since = now

    def without(self, arrivals: list[TrackedCard]) -> list[TrackedCard]:
        """The arrivals that are in play."""
        known = [
            (tracked, self._by_track[tracked.id]) for tracked in arrivals if tracked.id in self._by_track
        ]
        # One swept face may well be dealt again; several at once are the same cards, put down.
        alone = sum(leftover.gone_since is not None for _, leftover in known) == 1
        for tracked, leftover in known:
            card, point = leftover.card, centre(tracked.corners)
            was_away = leftover.gone_since is not None
            at_a_start = any(start.distance_to(point) < _SAME_PLACE for start in self.starts)
            redealt = at_a_start and (alone if was_away else card.distance_to(point) > _SAME_SPOT)
            newly_read = card.read[0] is None and tracked.rank is not None
            if (redealt or newly_read) and not leftover.removed:
                del self._by_track[tracked.id]
            leftover.gone_since = None
        return [tracked for tracked in arrivals if tracked.id not in self._by_track]

    def dealt_upon(self, round_: Round, face_up: dict[int, TrackedCard]) -> list[TrackedCard]:
        """Leftovers that a new hand overlaps. They may be part of it, so they can no longer be ignored."""
        lying = [card for holder in round_.holders for card in holder.located]
        found = [
            face_up[track]
            for track, leftover in self._by_track.items()
            if track in face_up
            and not leftover.removed
            and any(card.gap_to(face_up[track].corners) < 0 for card in lying)
        ]
        for tracked in found:
            del self._by_track[tracked.id]
        return found

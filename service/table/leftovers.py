"""Tracked cards that are not in play: left from the last round, or removed by a person."""

from collections.abc import Iterable
from dataclasses import dataclass

from device.geometry import Point, centre
from device.vision.scene import TrackedCard
from service.table.layout import SAME_SPOT, Card, Round

_REMEMBERED = 5.0  # seconds after it was last on the table
_SAME_PLACE = 1.0  # card widths
_AT_ONCE = 1.5  # a deal that shows within these seconds of the old cards going was made out of sight


@dataclass
class Leftover:
    card: Card
    gone_since: float | None
    removed: bool = False
    in_new_deal: bool = False  # if it is really there, it is another card with the same face


class Leftovers:
    def __init__(self, lying: Iterable[Leftover] = ()) -> None:
        self._by_track = {-place: leftover for place, leftover in enumerate(lying)}
        self._starts: list[Card] = []  # where the last round's hands began

    @property
    def lying(self) -> list[Leftover]:
        return [leftover for leftover in self._by_track.values() if leftover.gone_since is None]

    def find_again(self, face_up: dict[int, TrackedCard]) -> None:
        """Among a new tracker's cards, by face and place."""
        self._by_track = {
            tracked.id: leftover
            for leftover in self.lying
            for tracked in face_up.values()
            if tracked.rank == leftover.card.read[0]
            and leftover.card.distance_to(centre(tracked.corners)) < SAME_SPOT
        }

    def remove(self, card: Card, now: float) -> None:
        if card.track:
            self._by_track[card.track] = Leftover(card, None if card.present else now, removed=True)

    def take_over(self, closed: Round, starts: list[Card], now: float) -> None:
        self._starts = starts
        followed = {card.track: card for card in closed.cards() if card.track}
        gone_at = [card.gone_since for card in followed.values() if card.gone_since is not None]
        unseen_sweep = sum(now - gone < _AT_ONCE for gone in gone_at) >= 2 * (len(followed) - len(gone_at))
        for track, card in followed.items():
            came_back = card.stirred and self._at_a_start(centre(card.corners))
            outlasted_its_hand = closed.holder_of(card).present == [card]
            in_new_deal = card.present and (came_back or (unseen_sweep and outlasted_its_hand))
            self._by_track[track] = Leftover(card, None if card.present else now, in_new_deal=in_new_deal)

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
            redealt = self._at_a_start(point) and (alone if was_away else card.distance_to(point) > SAME_SPOT)
            newly_read = card.read[0] is None and tracked.rank is not None
            in_plain_view = tracked.hidden_since is None and not tracked.buried
            if (redealt or newly_read or (leftover.in_new_deal and in_plain_view)) and not leftover.removed:
                del self._by_track[tracked.id]
            leftover.gone_since, card.corners = None, tracked.corners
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

    def _at_a_start(self, point: Point) -> bool:
        return any(start.distance_to(point) < _SAME_PLACE for start in self._starts)

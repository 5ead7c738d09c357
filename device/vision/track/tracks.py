"""A card that is being followed, and the piles that such cards form."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from device.geometry import contains
from device.vision.scene import TrackedCard
from device.vision.track.shapes import Box
from device.vision.track.sightings import Sighting

TOUCHING = 0.02  # overlap


@dataclass(eq=False)
class Track:
    card: Sighting
    id: int = 0  # none until it is published
    hidden_since: float | None = None
    hidden_in: Box | None = None  # a place large enough to show the edges of what hides it
    buried: bool = False  # it is there, but the last reading of its pile did not show it
    covered_at: float = -math.inf  # when other cards were found to fill its place
    vacated: bool = False  # its place is empty, but the rest of its pile is still hidden

    def published(self) -> TrackedCard:
        card = self.card
        return TrackedCard(
            self.id, card.rank, card.suit, card.corners, card.face_down, self.hidden_since, self.buried
        )


def piles(tracks: Iterable[Track]) -> list[list[Track]]:
    """Groups of overlapping cards, each in the order given."""
    order = {track: place for place, track in enumerate(tracks)}
    groups: list[list[Track]] = []
    for track in order:
        touched = [g for g in groups if any(track.card.overlap(other.card) > TOUCHING for other in g)]
        groups = [group for group in groups if group not in touched]
        groups.append([track, *(member for group in touched for member in group)])
    return [sorted(group, key=order.__getitem__) for group in groups]


def lowest_first(cards: Sequence[Sighting]) -> list[Sighting]:
    """Cards found together, in the order they were laid: an index in view is above what it overlaps."""

    def height(card: Sighting) -> tuple[int, int]:
        others = [other for other in cards if other is not card and other.box.meets(card.box)]
        return sum(any(contains(o.corners, index) for index in card.indices) for o in others), card.box.left

    return sorted(cards, key=height)

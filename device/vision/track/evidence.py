"""What the pixels of one patch say about the place of a card, whatever the reader made of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from device.vision.track.shapes import Mask, area, count, grow, hull, share
from device.vision.track.sightings import Sighting
from device.vision.track.surface import Patch

FEW_PIXELS = 3  # of the reduced picture: less than one suit pip
EDGE = 2  # pixels of the reduced picture, for a card's own shadow and the error in its outline
SLIGHT = 0.03  # of the pixels in question
ARM_AREA = 0.08  # of a card
RING = 0.12  # card widths round a card in which an arm counts as touching it


class Evidence:
    """`cards` are all that are or were in the patch."""

    def __init__(self, patch: Patch, cards: Sequence[Sighting]) -> None:
        self.patch, self._cards = patch, cards

    def mask(self, cards: Iterable[Sighting], margin: int = 0) -> Mask:
        mask = self.patch.mask(card.corners for card in cards)
        return grow(mask, margin) if margin else mask

    def size(self, card: Sighting) -> float:
        return area(card.corners) * self.patch.pixels(1) ** 2

    @cached_property
    def cards(self) -> Mask:
        return self.mask(self._cards, EDGE)

    @cached_property
    def arm(self) -> Mask:
        return self.patch.reaching_in(self.cards, ARM_AREA * max(map(self.size, self._cards), default=0.0))

    def arm_share(self, card: Sighting) -> float:
        """How much of the table round a card an arm covers."""
        return share(self.arm, self._ring(card)) if self.arm.any() else 0.0

    def is_touched(self, card: Sighting) -> bool:
        return self.arm_share(card) > 0 or share(self._strange_edges, self._ring(card)) > SLIGHT

    def is_unchanged(self, card: Sighting, covering: Iterable[Sighting] = ()) -> bool:
        showing = self.mask([card], -1) & ~self.mask(covering, EDGE)
        return bool(showing.any()) and count(showing & self.patch.changed) < FEW_PIXELS

    def changed_share(self, card: Sighting) -> float:
        return share(self.patch.changed, self.mask([card]))

    def shows_table(self, card: Sighting, place: Mask) -> bool:
        """Whether the table is seen in `place`, the part of a card that no other card covers."""
        patch, ring = self.patch, self._ring(card)
        marks = place & patch.marked
        parts = (place, marks) if count(marks) >= FEW_PIXELS else (place,)

        def mostly(mask: Mask, least: float) -> bool:
            return all(share(mask, part) > least for part in parts)

        if not patch.has_grain(place, ring) or (self.arm.any() and share(self._reach, place) > 0.8):
            return False
        if mostly(patch.exact, 0.85):
            return True
        if self.is_touched(card):
            return False
        if mostly(patch.bare, 0.6) or (share(patch.changed, parts[-1]) > 0.4 and patch.blends(place, ring)):
            return True
        only_shade = share(self._strange_edges, ~self.cards) < SLIGHT / 3
        return only_shade and mostly(~patch.foreign, 0.7)

    @cached_property
    def _strange_edges(self) -> Mask:
        return self.patch.sharp & ~grow(self.cards, 1)

    @cached_property
    def _reach(self) -> Mask:
        """All that the arm may cover. Of a sleeve in the table's colour only the edges show."""
        return hull(self.arm | self._strange_edges)

    def _ring(self, card: Sighting) -> Mask:
        return self.mask([card], EDGE + max(2, round(self.patch.pixels(RING * card.width)))) & ~self.cards

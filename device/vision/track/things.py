"""Sorts what stands out from the table beside the known cards: arms, other covers and possible cards."""

from collections.abc import Iterator
from functools import cached_property

from device.vision.track.backdrop import Comparison
from device.vision.track.masks import Mask, area, grown, joined_to, larger_than, parts, share

# In cards' areas.
LEAST_COVER = 0.35
LEAST_NEW = 0.08  # of paper, or of anything on a card
LEAST_THING = 0.3  # of anything else, such as a back with no border
LEAST_OVERLOOKED = 0.2
MOST_OVERLOOKED = 1.2

LEAST_INK = 2  # pixels
PAPERY = 0.3  # the share of a thing that is paper, for it to be a card's face


class Things:
    """`cards` are the places of the known cards, and `card_area` is the pixels of one."""

    def __init__(self, compared: Comparison, cards: Mask, card_area: float) -> None:
        self._compared, self._cards, self._card_area = compared, cards, card_area
        self._border = compared.thumbnail.border
        self.card_width = round(card_area**0.5)

    def beside(self, cards: Mask) -> "Things":
        """The same, once more cards are known."""
        return self.beside_only(self._cards | cards) if area(cards & ~self._cards) else self

    def beside_only(self, cards: Mask) -> "Things":
        return Things(self._compared, cards, self._card_area)

    @cached_property
    def covers(self) -> Mask:
        """Things that reach well beyond the cards and have an outline of their own, and what they cover."""
        return self._over_cards(self._solids)

    @cached_property
    def arms(self) -> Mask:
        """The covers that come from outside the picture. A sleeve may match the cloth here and there."""
        if not area(self._solids):
            return self._solids
        return self._over_cards(self._solids & joined_to(self._border, grown(self._solids, 2)))

    def news(self, settled: Mask, changed_cards: Mask) -> Mask:
        """What may be a new card. Of anything that an arm touches, only paper may."""
        compared, beside_change = self._compared, grown(changed_cards, 4)
        stirred = grown(settled, 2) | beside_change
        if not area(self._foreign & stirred):
            return self._foreign & stirred
        lying = joined_to(stirred, self._lying)
        # Of a card on a white table only the ink shows, so the card may reach far beyond that.
        ink = lying if compared.paper_colour is None else lying & grown(compared.papery_table)
        return (
            larger_than(joined_to(stirred, self._foreign & compared.paper), LEAST_NEW * self._card_area)
            | larger_than(lying, LEAST_THING * self._card_area)
            | joined_to(beside_change, larger_than(lying, LEAST_NEW * self._card_area))
            | grown(larger_than(ink, LEAST_INK), self.card_width // 2)
        )

    def unexplained(self, where: Mask) -> Iterator[tuple[Mask, bool]]:
        """Each thing that might be a card, and whether it is small enough to be one of this deck."""
        for part in parts(
            grown(grown(joined_to(where, self._lying), -1)), LEAST_OVERLOOKED * self._card_area
        ):
            is_small = area(part) < MOST_OVERLOOKED * self._card_area
            may_be_card = is_small or share(self._compared.paper, part) > PAPERY
            if may_be_card and self._compared.is_solid(part, self._cards):
                yield part, is_small

    @cached_property
    def _foreign(self) -> Mask:
        return self._compared.foreign & ~grown(self._cards)

    @cached_property
    def _lying(self) -> Mask:
        held = joined_to(self._border | self.arms, grown(self._foreign))
        return self._foreign & ~held

    @cached_property
    def _solids(self) -> Mask:
        solids = parts(grown(grown(self._foreign, -1)), LEAST_COVER * self._card_area)
        return sum((part for part in solids if self._compared.is_solid(part, self._cards)), self._cards * 0)

    def _over_cards(self, solids: Mask) -> Mask:
        """A solid is found outside the cards, and goes on over them as whatever is not table or paper."""
        if not area(solids):
            return solids
        paper = grown(grown(self._compared.paper), -1)
        return joined_to(solids, (self._compared.foreign & ~paper) | grown(solids, 2))

"""Sorts what stands out from the table beside the known cards: arms, other covers and possible cards."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from device.vision.reading import Index
from device.vision.track.backdrop import Comparison
from device.vision.track.masks import (
    Mask,
    area,
    closed,
    grown,
    joined_to,
    larger_than,
    opened,
    parts,
    share,
    union,
)
from device.vision.track.presence import MOSTLY_PAPER

# In cards' areas.
LEAST_COVER = 0.35
LEAST_NEW = 0.08  # of paper, or of anything on a card
LEAST_THING = 0.3  # of anything else, such as a back with no border
LEAST_OVERLOOKED = 0.2
MOST_OVERLOOKED = 1.2
LEAST_FACE = 0.5
LEAST_HAND = 0.7  # without its fingers

NOT_BARE = 0.3  # of a card's place
LEAST_INK = 2  # pixels
BESIDE = 3  # pixels from a card to what shows of a thing that lies on it
PAPERY = 0.3  # the share of a thing that is paper, for it to be a card's face


class Things:
    """`cards` are the places of the known cards, and `card_area` is the pixels of one."""

    def __init__(self, compared: Comparison, cards: Mask, card_area: float) -> None:
        self.compared, self._cards, self._card_area = compared, cards, card_area
        self._border = compared.thumbnail.border
        self.card_width = round(card_area**0.5)

    def beside(self, cards: Mask) -> "Things":
        """The same, once more cards are known."""
        return self.beside_only(self._cards | cards) if area(cards & ~self._cards) else self

    def beside_only(self, cards: Mask) -> "Things":
        return Things(self.compared, cards, self._card_area)

    def near(self, places: Mask) -> Mask:
        """Within half a card's width of them."""
        return grown(places, self.card_width // 2)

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

    def news(self, stirred: Mask, changed_cards: Mask) -> Mask:
        """What may be part of a new card, where something has stirred. Beside an arm, only paper may."""
        compared, beside_change = self.compared, grown(changed_cards, 4)
        stirred = grown(stirred, 2) | beside_change
        if not area(self._foreign & stirred):
            return self._foreign & stirred
        lying, paper = joined_to(stirred, self._lying), self._foreign & closed(compared.dim_paper)
        return (
            larger_than(joined_to(stirred, paper), LEAST_NEW * self._card_area)
            | larger_than(lying, LEAST_THING * self._card_area)
            | joined_to(beside_change, larger_than(lying, LEAST_NEW * self._card_area))
            | self.round_ink(lying)
        )

    def round_ink(self, where: Mask) -> Mask:
        """Of a card on a white table only the ink shows, so the card may reach far beyond that."""
        if self.compared.paper_colour is not None:
            where = where & grown(self.compared.papery_table)
        if not area(where):
            return where
        return self.near(larger_than(self._lying & where, LEAST_INK))

    def card_like(self, where: Mask) -> Iterator[Mask]:
        """Each thing that reaches into these places and has a card's size or paper. Of an arm, only paper."""
        if not area(self._foreign & where):
            return
        bodies = opened(self._lying | self._paper)
        for part in parts(joined_to(where, bodies), LEAST_OVERLOOKED * self._card_area):
            may_be_card = self.may_be_one_card(part) or share(self.compared.paper, part) > PAPERY
            if may_be_card and self.compared.is_solid(part, self._cards):
                yield part

    def exchanged(self, settled: Mask, changed_cards: Mask) -> Iterator[Mask]:
        """Each card's worth of change that left some paper, or scraps of anything.

        The backdrop may hold a card that was missed, and on bold print a card is foreign only here and there.
        """
        for part in parts(closed(settled), LEAST_THING * self._card_area):
            paper = self._paper | (self.compared.paper & changed_cards)
            has_left_something = share(paper, part) > LEAST_NEW or share(self._foreign, part) > NOT_BARE
            if has_left_something and self.may_be_one_card(part):
                yield part

    def cut_cards(self, settled: Mask) -> Iterator[Mask]:
        """Paper that has come to lie across the picture's edge. A sleeve would be larger than a card."""
        if not area(self._foreign & settled):
            return
        for part in parts(joined_to(self._border, self._foreign), LEAST_NEW * self._card_area):
            if (
                share(self._paper, part) > MOSTLY_PAPER
                and area(part) < self._card_area
                and area(part & settled)
            ):
                yield part

    def may_be_at(self, place: Mask) -> bool:
        """Whether a card could be there, to judge by how little of the bare table shows."""
        return share(self.compared.foreign | self.compared.papery_table, place) > NOT_BARE

    def may_show(self, indices: Sequence[Index], place: Mask) -> Sequence[Index]:
        """Those of a card that may be in view. On a pale table in changing light, only they stand out."""
        if self.may_be_at(place):
            return indices
        if self.compared.shows_table_print(place):
            return []
        foreign, square = self.compared.foreign, self.compared.thumbnail.square
        return [index for index in indices if area(foreign & square(index.centre, index.height / 2))]

    def may_be_one_card(self, part: Mask) -> bool:
        """Small enough, and in nobody's hand."""
        return area(part) < MOST_OVERLOOKED * self._card_area and not area(part & (self._border | self.arms))

    def lies_on(self, part: Mask, cards: Mask) -> bool:
        """It goes on over them, unlike chips beside them, and ends there, unlike fingers that reach across.

        Of paper on paper, only the meeting shows.
        """
        if share(self.compared.paper, part) > PAPERY:
            return area(part & grown(cards, BESIDE)) > 0
        whole = self._over_cards(part)
        beyond = area(whole & self._foreign & ~grown(part, 2))
        return area(whole & grown(cards, -1)) > 0 and beyond < LEAST_HAND * self._card_area

    def is_a_face(self, part: Mask) -> bool:
        """It has more paper in one piece than a white chip."""
        return area(larger_than(self._paper & self._foreign & part, LEAST_FACE * self._card_area)) > 0

    @cached_property
    def _paper(self) -> Mask:
        """With its ink, even where that matches the table, or a court card would be a few scraps."""
        return closed(self.compared.paper) & ~grown(self._cards)

    @cached_property
    def _foreign(self) -> Mask:
        return self.compared.foreign & ~grown(self._cards)

    @cached_property
    def _lying(self) -> Mask:
        """What neither an arm nor the picture's border holds. A shadow joins nothing to them."""
        shadows = self.compared.shadows.mask
        things, arms = self._foreign & ~shadows, joined_to(self._border, self.arms & ~grown(shadows, 2))
        return things & ~joined_to(self._border | arms, grown(things))

    @cached_property
    def _solids(self) -> Mask:
        solids = parts(opened(self._foreign), LEAST_COVER * self._card_area)
        return union((part for part in solids if self.compared.is_solid(part, self._cards)), self._cards * 0)

    def _over_cards(self, solids: Mask) -> Mask:
        """A solid is found outside the cards, and goes on over them as whatever is not table or paper."""
        if not area(solids):
            return solids
        onward, guessed = self.compared.foreign & ~closed(self.compared.paper), self.compared.guessed
        if area(guessed):  # the table's print is foreign there too, but thin
            onward &= ~guessed | opened(onward)
        return joined_to(solids, onward | grown(solids, 2))

"""Real cards, and a shoe that deals each of them once."""

from random import Random
from typing import NamedTuple

from device.cards import RANKS, SUITS

_CARDS_A_HAND = 4  # kept behind the cut card for each seat and the dealer, so that a round rarely runs out


class Card(NamedTuple):
    rank: str
    suit: str


class Shoe:
    def __init__(self, decks: int, random: Random, penetration: int = 0, seats: int = 1) -> None:
        """`penetration` is the percent dealt before a shuffle; 0 is three quarters, or half of one deck."""
        self._random = random
        self.cards = [Card(rank, suit) for _ in range(decks) for suit in SUITS for rank in RANKS]
        self.size = len(self.cards)
        behind_cut = self.size * (100 - (penetration or (75 if decks > 1 else 50))) // 100
        self._cut = max(behind_cut, _CARDS_A_HAND * (seats + 1))
        self.on_table: list[Card] = []
        self.discards: list[Card] = []

    def draw(self) -> Card:
        """A card picked at random, which is the same as the top card of a shuffled shoe, and cheaper."""
        if not self.cards:
            self.shuffle()
        card = self.cards.pop(int(self._random.random() * len(self.cards)))
        self.on_table.append(card)
        return card

    def sweep(self) -> None:
        self.discards += self.on_table
        self.on_table = []

    def shuffle(self) -> None:
        """The discards go back in; cards on the table stay where they are."""
        self.cards += self.discards
        self.discards = []

    @property
    def past_cut_card(self) -> bool:
        return len(self.cards) < self._cut

"""One hand with everything that it could draw, solved from the longest hands backwards.

Figures here are returns (2 a win, 1 a push, 0 a loss) in which a dealer's blackjack returns nothing.
They are the same with and without a peek; the two games differ only in what is `at_risk`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.blackjack.dealer import no_blackjack, stand_returns
from service.blackjack.draws import draws_within
from service.blackjack.hands import VALUES
from service.blackjack.rules import Rules
from service.blackjack.shoe import too_few_cards


class Returns(NamedTuple):
    """By shoe and set drawn. Each has one more column than there are sets: a bust, worth 0."""

    stand: np.ndarray
    hit: np.ndarray
    played: np.ndarray


class HandTree:
    """Arrays run over shoes, then over the sets in `draws`, then over the next card's value."""

    def __init__(self, rules: Rules, cards: Sequence[str], upcard: int, shoes: np.ndarray) -> None:
        self.rules, self.upcard = rules, upcard
        hard = sum(VALUES[card] for card in cards)
        self.draws = draws_within(21 - hard)
        hard_totals = hard + self.draws.pips
        soft = (hard_totals <= 11) & (("A" in cards) | (self.draws.counts[:, 0] > 0))
        self.totals = hard_totals + 10 * soft
        self.left = shoes[:, None] - self.draws.counts
        self.possible = (self.left >= 0).all(axis=2)
        self.cards_left = shoes.sum(axis=1)[:, None] - self.draws.sizes
        self.chances = np.maximum(self.left, 0) / np.maximum(self.cards_left, 1)[:, :, None]

    def at_risk(self, rows: int | np.ndarray) -> np.ndarray:
        """The share of a stake that is played for: a peek stops the round on a blackjack."""
        left = self.left[:, rows]
        return no_blackjack(self.upcard, left) if self.rules.peek else np.ones(left.shape[:-1])

    def stand(self, wanted: np.ndarray | bool = True) -> np.ndarray:
        """The return of standing on each wanted set, and 0 for the others."""
        shoes, rows = np.nonzero(self.possible & wanted)
        returns = np.zeros((len(self.left), len(self.totals) + 1))
        if len(rows):
            left, totals = self.left[shoes, rows], self.totals[rows]
            returns[shoes, rows] = stand_returns(self.upcard, self.rules.hit_soft_17, left, totals)
        return returns

    def draw(self, returns: np.ndarray, rows: int | slice | np.ndarray) -> np.ndarray:
        """The mean of `returns` one card on from these sets."""
        return np.einsum("...v,...v", self.chances[:, rows], returns.take(self.draws.after[rows], axis=1))

    def play_best(self) -> Returns:
        if (self.possible & (self.totals < 21) & (self.cards_left < 2)).any():
            raise too_few_cards()  # the last card is the dealer's
        stand = self.stand()
        hit, played = np.zeros_like(stand), stand.copy()
        for rows in reversed(self.draws.levels[:-1]):
            hit[:, rows] = self.draw(played, rows)
            np.maximum(stand[:, rows], hit[:, rows], out=played[:, rows])
        return Returns(stand, hit, played)

    def stand_after(self, cards: int) -> Returns:
        """For a hand that takes just this many cards, as a split ace must."""
        stand = self.stand(self.draws.sizes == cards)
        return Returns(stand, np.zeros_like(stand), stand)

    def play_as(self, hits: np.ndarray, stand: np.ndarray) -> np.ndarray:
        """The return of each set when exactly those marked in `hits` take a card."""
        played = stand.copy()
        for rows in reversed(self.draws.levels[:-1]):
            if hits[rows].any():
                np.copyto(played[:, rows], self.draw(played, rows), where=hits[rows])
        return played

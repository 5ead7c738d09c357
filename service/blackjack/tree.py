"""One hand with everything that it could draw, solved from the longest hands backwards.

Figures are the weighted returns of `dealer.py`. They are the same with and without a peek; the two games
differ only in what is at risk.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.blackjack.dealer import CHARLIE, DEALT, Dealer, scores
from service.blackjack.draws import COUNT_MASK, draws_within, pack
from service.blackjack.hands import VALUES
from service.blackjack.shoe import too_few_cards


class Returns(NamedTuple):
    """By set drawn and case. Each has one more row than there are sets: a bust, worth 0."""

    stand: np.ndarray
    hit: np.ndarray
    played: np.ndarray


class HandTree:
    """Several cases can be solved side by side, each with another card gone from the shoe."""

    def __init__(self, dealer: Dealer, cards: Sequence[str]) -> None:
        self.dealer = dealer
        hard = sum(VALUES[card] for card in cards)
        self.draws = draws_within(21 - hard)
        self.keys = pack(cards) + self.draws.keys  # of the whole hand
        hard_totals = hard + self.draws.pips
        totals = hard_totals + 10 * ((hard_totals <= 11) & (self.keys & COUNT_MASK > 0))
        self.sizes = len(cards) + self.draws.sizes
        self.longest = dealer.rules.charlie or 22
        self.scores = np.where(self.sizes < self.longest, scores(totals), CHARLIE)
        self.may_hit = (totals < 21) & (self.sizes < self.longest)

    def solve(self, wanted: np.ndarray | bool = True, gone: np.ndarray | None = None) -> Returns:
        """`gone` is the key of each case's card. `wanted` marks, by set and case, the possible hands."""
        gone = np.zeros(1, np.int64) if gone is None else gone
        rows, cases = np.nonzero((self.sizes <= self.longest)[:, None] & wanted)
        stand = np.zeros((len(self.keys) + 1, len(gone)))
        keys = self.keys[rows] + gone[cases]
        stand[rows, cases] = self.dealer.figures(keys, self.scores[rows])
        last_card = self.may_hit[rows] & (self.sizes[rows] + (gone[cases] > 0) > self.dealer.size - 2)
        if last_card.any() and self.dealer.figures(keys[last_card], DEALT).any():
            raise too_few_cards()  # the last card is the dealer's
        hit, played = np.zeros_like(stand), stand.copy()
        for level in reversed(self.draws.levels[:-1]):
            np.multiply(self.draw(played, level), self.may_hit[level, None], out=hit[level])
            np.maximum(stand[level], hit[level], out=played[level])
        return Returns(stand, hit, played)

    def draw(self, returns: np.ndarray, rows: slice | np.ndarray) -> np.ndarray:
        """`returns` one card on from these sets."""
        return returns.take(self.draws.after[:, rows], axis=0).sum(axis=0)

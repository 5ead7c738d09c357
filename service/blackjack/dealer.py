"""What standing is worth against the dealer, for many sets of cards gone from one shoe.

A figure here is a return (2 a win, 1 a push, 0 a loss) in which a dealer's blackjack returns nothing. It is
weighted: multiplied by the chance of drawing the set in one given order. So the worth of taking a card is
the plain sum over the ten sets that it can lead to, and a set that the shoe cannot give is worth 0.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from service.blackjack.draws import COUNT_BITS, COUNT_MASK, PIPS, unpack
from service.blackjack.rules import Rules
from service.blackjack.shoe import too_few_cards

DEALER_STANDS = 17
# A hand's score is its total less 16, and 0 for any lower total, or one of these.
CHARLIE = 6
AT_RISK = 7  # no hand, but the share of a stake that is played for: a peek stops the round on a blackjack
NO_BLACKJACK = 8
DEALT = 9  # the weight alone
_FINAL_TOTALS = np.arange(DEALER_STANDS, 22)
_MOST_GONE = (21 // PIPS + 5).tolist()  # of each value: a hand, and the pair cards of other split hands
_LONGEST_DRAW = 14
_LOW_VALUES = 2  # sets of aces and twos are about as many as sets of all the other values
_BATCH = 180_000  # keys times the dealer's sets worked out at a time, which bounds the memory
_BLOCK = 16_384  # numbers multiplied at a time: small enough to stay in the processor's cache


class Unfinished(NamedTuple):
    """The sets on which the dealer draws again. They are a third as many as those the dealer stands on.

    Two sets are of one kind when each next card does the same to both.
    """

    counts: np.ndarray  # a row for each value, a column for each set
    sizes: np.ndarray  # with the card that follows; the first set stands for drawing nothing at all
    finishing: np.ndarray  # by final total, kind and value: 1 where that card makes that total
    # A row for each set. The columns: 1 for the first set; for each final total, the set's orders times the
    # finishing cards that it holds itself; for each kind, in how many orders a set of that kind is drawn.
    sums: np.ndarray


@cache
def unfinished(upcard: int, hit_soft_17: bool) -> Unfinished:
    drawing: dict[tuple[int, bool], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    drawing[upcard, upcard == 1][0] = 1  # by hard total and whether it holds an ace: set -> orders
    kinds: dict[tuple[int, ...], int] = {}
    found = []
    for hard, ace in ((hard, ace) for hard in range(upcard, DEALER_STANDS) for ace in (False, True)):
        if not (sets := drawing[hard, ace]):
            continue
        finals = []
        for value in range(1, 11):
            soft = (ace or value == 1) and hard + value <= 11
            total = hard + value + 10 * soft
            stands = total >= DEALER_STANDS + (soft and hit_soft_17)
            blackjack = hard == upcard and total == 21
            finals.append(total if stands and total <= 21 and not blackjack else 0)
            if not stands:
                longer, card = drawing[hard + value, ace or value == 1], 1 << COUNT_BITS * (value - 1)
                for key, orders in sets.items():
                    longer[key + card] += orders
        if any(finals):
            kind = kinds.setdefault(tuple(finals), len(kinds))
            found += [(key, kind, orders) for key, orders in sets.items()]
    keys, kind_of, order_counts = np.array([(0, 0, 0), *found], np.int64).T
    counts, first = unpack(keys), np.arange(len(keys)) == 0
    finishing = np.array(list(kinds)).T[:, :, None] == _FINAL_TOTALS
    used = np.einsum("vs,vst->st", counts * order_counts, finishing[:, kind_of])
    sums = np.column_stack([first, used, np.eye(len(kinds))[kind_of] * order_counts[:, None]])
    return Unfinished(counts, counts.sum(axis=0) + ~first, finishing.T.astype(float, "C"), sums)


def scores(totals: np.ndarray) -> np.ndarray:
    return np.maximum(totals - (DEALER_STANDS - 1), 0)


class Dealer:
    """One upcard over one shoe, which still holds the player's cards. Each set is worked out once.

    The shoe may hold fractions of cards, as the average shoe of a true count does.
    """

    def __init__(self, rules: Rules, upcard: int, shoe: np.ndarray) -> None:
        self.rules, self.upcard, self.shoe = rules, upcard, shoe
        self.size = round(shoe.sum())
        self._sets = sets = unfinished(upcard, rules.hit_soft_17)
        # Each table goes by cards gone and the dealer's set, and covers the drawing of both.
        gone = np.arange(_MOST_GONE[0] + 1)[:, None]
        *ways, all_ways = _falling(np.append(shoe, self.size), _MOST_GONE[0] + _LONGEST_DRAW)
        self._by_value = [
            own.take(gone[: most + 1] + counts)
            for own, most, counts in zip(ways, _MOST_GONE, sets.counts, strict=True)
        ]
        # Where the shoe is shorter than a draw there is no way to make it, so any divisor will do.
        self._by_size = (1 / np.maximum(all_ways, 1)).take(gone + sets.sizes)
        # The keys worked out so far, sorted and ended by one that no set has, and where their figures are.
        self._keys, self._columns = np.array([np.iinfo(np.int64).max]), np.array([-1])
        self._figures = np.empty((DEALT + 1, 0))

    def figures(self, keys: np.ndarray, score: np.ndarray | int) -> np.ndarray:
        """The weighted return of each score with each set gone. Raises BadInput if cards could run out."""
        known = self._keys.take(np.searchsorted(self._keys, keys)) == keys
        if not known.all():
            self._learn(_distinct(np.sort(keys[~known]))[0])
        return self._figures[score, self._columns[np.searchsorted(self._keys, keys)]]

    def _learn(self, keys: np.ndarray) -> None:
        step = _BATCH // len(self._sets.sums)
        batches = [self._work_out(keys[start : start + step]) for start in range(0, len(keys), step)]
        columns = np.append(self._columns, self._figures.shape[1] + np.arange(len(keys)))
        keys = np.append(self._keys, keys)
        order = np.argsort(keys, kind="stable")
        self._keys, self._columns = keys[order], columns[order]
        self._figures = np.hstack([self._figures, *batches])

    def _work_out(self, keys: np.ndarray) -> np.ndarray:
        gone = unpack(keys)
        sizes, left = gone.sum(axis=0), self.shoe[:, None] - gone
        sums = self._sum_over_sets(keys, sizes)
        weights, used, by_kind = sums[0], sums[1 : 1 + len(_FINAL_TOTALS)], sums[1 + len(_FINAL_TOTALS) :]
        if ((PIPS @ left < DEALER_STANDS - self.upcard) & (weights > 0)).any():
            raise too_few_cards()
        # By final total, blackjack apart. What is left over is a bust.
        stands_on = np.einsum("tkr,kr->tr", self._sets.finishing @ left, by_kind) - used

        figures = np.empty((DEALT + 1, len(keys)))
        blackjack = left[10 - self.upcard] / np.maximum(self.size - sizes, 1) if self.upcard in (1, 10) else 0
        figures[DEALT], figures[NO_BLACKJACK] = weights, weights * (1 - blackjack)
        figures[AT_RISK] = figures[NO_BLACKJACK if self.rules.peek else DEALT]
        figures[CHARLIE] = 2 * figures[AT_RISK]
        figures[:CHARLIE] = 2 * figures[NO_BLACKJACK] - _losses(self.rules.dealer_wins_ties) @ stands_on
        return figures

    def _sum_over_sets(self, keys: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """`Unfinished.sums`, with each set weighted by the chance of drawing the key's cards and then it.

        That chance is a product of falling factorials, one for each value. Keys share most of those
        factors, so each is worked out once: one for the low cards, one for the high, one for the size.
        """
        columns, low_bits = self._sets.sums, _LOW_VALUES * COUNT_BITS
        low_keys, low_of = np.unique(keys & (1 << low_bits) - 1, return_inverse=True)
        low, _ = _products(self._by_value[:_LOW_VALUES], low_keys)
        high, high_of = _products(self._by_value[_LOW_VALUES:], keys >> low_bits)
        sums = np.empty((columns.shape[1], len(keys)))
        step = _BLOCK // len(columns)
        for start in range(0, len(keys), step):
            rows = slice(start, start + step)
            ways = low.take(low_of[rows], axis=0)
            ways *= high.take(high_of[rows], axis=0)
            ways *= self._by_size.take(sizes[rows], axis=0)
            sums[:, rows] = (ways @ columns).T
        return sums


def _falling(cards: np.ndarray, most: int) -> np.ndarray:
    """[..., k] is the number of ways to draw k of these cards in order."""
    factors = np.maximum(cards[..., None] - np.arange(-1.0, most), 0)
    factors[..., 0] = 1
    return factors.cumprod(axis=-1)


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys without their repeats, and each key's place among them."""
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return keys[first], first.cumsum() - 1


def _products(by_value: list[np.ndarray], keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct one of these sorted keys, the product of its row of each table; and their places."""
    if len(by_value) == 1:
        return by_value[0], keys
    distinct, place = _distinct(keys)
    higher, higher_of = _products(by_value[1:], distinct >> COUNT_BITS)
    products = higher.take(higher_of, axis=0)
    products *= by_value[0].take(distinct & COUNT_MASK, axis=0)
    return products, place


@cache
def _losses(dealer_wins_ties: bool) -> np.ndarray:
    """By the player's score: what each of the dealer's totals takes from a win."""
    ahead = np.sign(_FINAL_TOTALS - np.arange(DEALER_STANDS - 1, 22)[:, None])
    return 2.0 * (ahead >= 0) if dealer_wins_ties else 1.0 + ahead

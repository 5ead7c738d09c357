"""What standing is worth against the dealer, for many shoes at once."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from service.blackjack.draws import COUNT_BITS, PIPS, PLACES, unpack
from service.blackjack.shoe import too_few_cards

DEALER_STANDS = 17
_LARGEST_SHOE = 8 * 52
_LONGEST_DRAW = 13
_LOW_VALUES = 2  # sets of aces and twos are about as many as sets of all the other values
_BLOCK = 16_384  # numbers multiplied at a time: small enough to stay in the processor's cache


class Endings(NamedTuple):
    """The sets of cards on which the dealer stands, blackjack apart. Whatever is left over is a bust."""

    counts: np.ndarray  # a row for each value, a column for each ending
    sizes: np.ndarray
    totals: np.ndarray
    orders: np.ndarray  # in how many orders the dealer can draw the set


@cache
def endings(upcard: int, hit_soft_17: bool) -> Endings:
    drawing: list[dict[int, int]] = [defaultdict(int) for _ in range(22)]  # by hard total: set -> orders
    drawing[upcard][0] = 1
    found = []
    for hard in range(upcard, 22):
        for key, orders in drawing[hard].items():
            soft = hard <= 11 and (upcard == 1 or key % (1 << COUNT_BITS) > 0)
            total = hard + 10 * soft
            if total < DEALER_STANDS + (soft and hit_soft_17):
                for value in range(min(10, 21 - hard)):
                    drawing[hard + value + 1][key + (1 << COUNT_BITS * value)] += orders
            else:
                found.append((key, total, orders))
    keys, totals, order_counts = np.array(found, np.int64).T
    counts = unpack(keys)
    sizes = counts.sum(axis=1)
    kept = (totals < 21) | (sizes > 1)
    return Endings(counts[kept].T.copy(), sizes[kept], totals[kept], order_counts[kept].astype(float))


def no_blackjack(upcard: int, left: np.ndarray) -> np.ndarray:
    """The chance that the dealer has no blackjack, for each shoe along the last axis of `left`."""
    if upcard not in (1, 10):
        return np.ones(left.shape[:-1])
    return 1 - left[..., 10 - upcard] / np.maximum(left.sum(axis=-1), 1)


def stand_returns(upcard: int, hit_soft_17: bool, left: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """What comes back for a stake of 1 (2 a win, 1 a push) on each total, with that row of `left` unseen.

    An ending's chance is a product of falling factorials, one for each value. Rows share most of those
    factors, so each is worked out once: one for the low cards, one for the high, one for the rest.
    """
    if (left @ PIPS).min() < DEALER_STANDS - upcard:
        raise too_few_cards()
    table = endings(upcard, hit_soft_17)
    low, low_of = _ways(left[:, :_LOW_VALUES], table.counts[:_LOW_VALUES])
    high, high_of = _ways(left[:, _LOW_VALUES:], table.counts[_LOW_VALUES:])
    loss, loss_of = _losses(table, left.sum(axis=1), totals)
    lost = np.empty(len(left))
    step = max(1, _BLOCK // len(table.totals))
    for start in range(0, len(left), step):
        rows = slice(start, start + step)
        ways = low.take(low_of[rows], axis=0)
        ways *= high.take(high_of[rows], axis=0)
        lost[rows] = np.einsum("ij,ij->i", ways, loss.take(loss_of[rows], axis=0))
    return 2 * no_blackjack(upcard, left) - lost


@cache
def falling_factorials() -> np.ndarray:
    """[n, k] is the number of ways to draw k of n cards in order."""
    factors = np.maximum(np.arange(_LARGEST_SHOE + 1.0)[:, None] - np.arange(-1, _LONGEST_DRAW), 0)
    factors[:, 0] = 1
    return factors.cumprod(axis=1)


def _ways(left: np.ndarray, needed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ways to draw each ending's cards of these values from each distinct row, and each row's place."""
    most = left.max(axis=0)
    gone = most - left
    _, first, place = np.unique(gone @ PLACES[: len(most)], return_index=True, return_inverse=True)
    gone = gone[first]
    falling = falling_factorials()
    deepest = gone.max(axis=0)
    same = deepest == 0
    shared = falling[most[same, None], needed[same]].prod(axis=0)
    ways = np.tile(shared, (len(first), 1))
    for value in np.flatnonzero(deepest).tolist():
        by_gone = falling[most[value] - deepest[value] : most[value] + 1][::-1].take(needed[value], axis=1)
        ways *= by_gone.take(gone[:, value], axis=0)
    return ways, place


def _losses(table: Endings, sizes: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each ending takes from a win, per way of drawing it, for each distinct shoe size and total."""
    totals = np.maximum(totals, DEALER_STANDS - 1)
    _, first, place = np.unique(sizes * 32 + totals, return_index=True, return_inverse=True)
    # Where the shoe is shorter than an ending there is no way to draw it, so any divisor will do.
    per_way = (1 / np.maximum(falling_factorials()[sizes[first]], 1)).take(table.sizes, axis=1)
    by_total = table.orders * (1 + np.sign(table.totals - np.arange(DEALER_STANDS - 1, 22)[:, None]))
    per_way *= by_total.take(totals[first] - (DEALER_STANDS - 1), axis=0)
    return per_way, place

"""Every unordered set of cards that a hand can draw without busting."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from service.blackjack.hands import VALUES

PIPS = np.arange(1, 11)  # of each value, an ace as 1
COUNT_BITS = 5  # a set is packed into one integer, its key, with this many bits for each value's count
COUNT_MASK = (1 << COUNT_BITS) - 1
_SHIFTS = COUNT_BITS * np.arange(10, dtype=np.int64)
PLACES = 1 << _SHIFTS  # the key of one card of each value
_MOST_ROOM = 21  # before the deal


class Draws(NamedTuple):
    """One row for each set, by rising pips, so row 0 is "nothing drawn"."""

    keys: np.ndarray
    pips: np.ndarray
    sizes: np.ndarray
    after: np.ndarray  # by value and row: where that next card leads; one past the last row for a bust
    before: np.ndarray  # the same for taking a card away; -1 where the set has none
    levels: tuple[slice, ...]  # the rows of 0, 1, 2 ... pips


def pack(cards: Iterable[str]) -> int:
    return sum(1 << COUNT_BITS * (VALUES[card] - 1) for card in cards)


def unpack(keys: np.ndarray) -> np.ndarray:
    """The cards of each value, a column for each key."""
    return keys >> _SHIFTS[:, None] & COUNT_MASK


@cache
def draws_within(room: int) -> Draws:
    """The sets of at most `room` pips."""
    every = _every_draw()
    end = every.levels[room].stop
    after, before = np.minimum(every.after[:, :end], end), every.before[:, :end]
    return Draws(
        every.keys[:end], every.pips[:end], every.sizes[:end], after, before, every.levels[: room + 1]
    )


@cache
def _every_draw() -> Draws:
    keys, pips = np.zeros(1, np.int64), np.zeros(1, np.intp)
    for value, place in zip(PIPS, PLACES, strict=True):
        rows, copies = np.nonzero(pips[:, None] + value * np.arange(_MOST_ROOM + 1) <= _MOST_ROOM)
        keys, pips = keys[rows] + place * copies, pips[rows] + value * copies
    by_pips = np.argsort(pips, kind="stable")
    keys, pips = keys[by_pips], pips[by_pips]

    by_key = np.argsort(keys)
    values, rows = np.nonzero(PIPS[:, None] + pips <= _MOST_ROOM)
    after, before = np.full((len(PIPS), len(keys)), len(keys)), np.full((len(PIPS), len(keys)), -1)
    after[values, rows] = by_key[np.searchsorted(keys[by_key], keys[rows] + PLACES[values])]
    before[values, after[values, rows]] = rows

    starts = np.searchsorted(pips, np.arange(_MOST_ROOM + 2)).tolist()
    return Draws(keys, pips, unpack(keys).sum(axis=0), after, before, tuple(map(slice, starts, starts[1:])))

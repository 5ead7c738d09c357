"""Every unordered set of cards that a hand can draw without busting."""

from functools import cache
from typing import NamedTuple

import numpy as np

PIPS = np.arange(1, 11)  # of each value, an ace as 1
COUNT_BITS = 5  # a set is packed into one integer, with this many bits for each value's count
PLACES = 1 << (COUNT_BITS * np.arange(10, dtype=np.int64))
_MOST_ROOM = 21  # before the deal


class Draws(NamedTuple):
    """One row for each set, by rising pips, so row 0 is "nothing drawn"."""

    counts: np.ndarray  # cards of each value
    pips: np.ndarray
    sizes: np.ndarray
    after: np.ndarray  # the row that each next card leads to; one past the last row for a bust
    levels: tuple[slice, ...]  # the rows of 0, 1, 2 ... pips


def unpack(keys: np.ndarray) -> np.ndarray:
    return (keys[:, None] // PLACES % (1 << COUNT_BITS)).astype(np.intp)


@cache
def draws_within(room: int) -> Draws:
    """The sets of at most `room` pips."""
    every = _every_draw()
    end = every.levels[room].stop
    after = np.minimum(every.after[:end], end)
    return Draws(every.counts[:end], every.pips[:end], every.sizes[:end], after, every.levels[: room + 1])


@cache
def _every_draw() -> Draws:
    keys, pips = np.zeros(1, np.int64), np.zeros(1, np.intp)
    for value, place in zip(PIPS, PLACES, strict=True):
        rows, copies = np.nonzero(pips[:, None] + value * np.arange(_MOST_ROOM + 1) <= _MOST_ROOM)
        keys, pips = keys[rows] + place * copies, pips[rows] + value * copies
    by_pips = np.argsort(pips, kind="stable")
    keys, pips = keys[by_pips], pips[by_pips]

    by_key = np.argsort(keys)
    rows, values = np.nonzero(pips[:, None] + PIPS <= _MOST_ROOM)
    after = np.full((len(keys), len(PIPS)), len(keys))
    after[rows, values] = by_key[np.searchsorted(keys[by_key], keys[rows] + PLACES[values])]

    starts = np.searchsorted(pips, np.arange(_MOST_ROOM + 2)).tolist()
    counts = unpack(keys)
    return Draws(counts, pips, counts.sum(axis=1), after, tuple(map(slice, starts, starts[1:])))

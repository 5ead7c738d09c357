"""The cards that nobody has seen, counted by value: aces first, all ten-values last."""

from collections import Counter
from collections.abc import Iterable

from device.cards import SUITS
from device.errors import BadInput
from service.blackjack.hands import VALUES
from service.checks import shown

Counts = tuple[float, ...]  # whole numbers, except in the average shoe of a true count

VALUE_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10")
_ONE_DECK = (4,) * 9 + (16,)


def unseen(decks: int, visible: Iterable[str]) -> Counts:
    """What is left of the decks. "10" may stand for any ten-value. Raises BadInput if impossible."""
    left = [count * decks for count in _ONE_DECK]
    for rank, count in Counter(visible).items():
        if rank not in VALUES:
            raise BadInput(f"{shown(rank)} is not a rank")
        if rank != "10" and count > len(SUITS) * decks:
            raise _impossible(count, f"cards of rank {rank}", len(SUITS) * decks, decks)
        left[VALUES[rank] - 1] -= count
    if left[-1] < 0:
        tens = _ONE_DECK[-1] * decks
        raise _impossible(tens - left[-1], "ten-value cards", tens, decks)
    return tuple(left)


def without(shoe: Counts, cards: Iterable[str]) -> Counts:
    gone = Counter(VALUES[card] for card in cards)
    return tuple(count - gone[value] for value, count in enumerate(shoe, start=1))


def too_few_cards() -> BadInput:
    return BadInput("too few cards are left: the shoe could run out before this hand is over")


def _impossible(count: int, what: str, most: int, decks: int) -> BadInput:
    holder = "one deck holds" if decks == 1 else f"{decks} decks hold"
    return BadInput(f"impossible cards: {count} {what}, but {holder} only {most}")

"""Hi-Lo: the count of a shoe, the shoe of a count, and the bet that an edge calls for."""

from collections.abc import Iterable

from service.blackjack.hands import HI_LO
from service.blackjack.shoe import VALUE_NAMES, Counts
from service.checks import number

DECK = 52
HIGHEST_TRUE_COUNT = 15
check_true_count = number(-HIGHEST_TRUE_COUNT, HIGHEST_TRUE_COUNT)
_TAGS = [HI_LO[rank] for rank in VALUE_NAMES]
_EDGE_PER_UNIT = 0.005  # about what one point of true count is worth


def running_count(cards: Iterable[str]) -> int:
    return sum(HI_LO[card] for card in cards)


def true_count(left: Counts) -> float:
    """The running count for each deck that is left. The tags of whole decks add up to nothing."""
    return -sum(tag * count for tag, count in zip(_TAGS, left, strict=True)) * DECK / max(1, sum(left))


def at_true_count(left: Counts, wanted: float) -> Counts:
    """The same number of cards, with low ones swapped evenly for high ones, in fractions, to that count."""
    swapped = (wanted - true_count(left)) * sum(left) / DECK / 2
    held = {tag: sum(n for own, n in zip(_TAGS, left, strict=True) if own == tag) for tag in (-1, 0, 1)}
    return tuple(n and n * (1 - tag * swapped / held[tag]) for tag, n in zip(_TAGS, left, strict=True))


def suggested_bet(edge: float, spread: int) -> int:
    """In smallest bets: one, and one more for each half percent of edge, up to the spread."""
    return min(spread, 1 + max(0, round(edge / _EDGE_PER_UNIT)))

"""The names of playing cards."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")

Face = tuple[str | None, str | None]  # rank and suit; None where it was not read


def are_alike(first: Face, second: Face) -> bool:
    """In rank and colour. Two suits of one colour are easily confused."""
    colours = {suit in ("H", "D") for suit in (first[1], second[1]) if suit}
    return bool(first[0]) and first[0] == second[0] and len(colours) < 2

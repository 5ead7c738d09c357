"""What a demo game is like: its table, its cards, and how often things go awry."""

from dataclasses import dataclass

from service.demo.art.cards import Deck
from service.demo.optics import Look


@dataclass(frozen=True)
class Plan:
    """The defaults are the calm game that `--source demo` shows. Each float is a chance, from 0 to 1."""

    deck: Deck | None = None  # None: standard indices, or jumbo where many seats make the cards small
    surface: str = "felt"
    look: Look = Look()
    rounds: int | None = None  # None deals for ever
    thinking_seconds: float = 2.5  # before each move; other pauses are shorter

    sit_out: float = 0.2  # for each seat in each round but the first
    mistake: float = 0.08  # for each decision
    bury: float = 0.0  # for each hit: it is laid right on top of the card before
    staged_sweep: float = 0.3  # for each round: busts go at once, and the rest one hand at a time
    hidden_sweep: float = 0.0  # the sweep and the next deal happen behind one arm
    rest: float = 0.15  # a player's hand rests on the cards
    rest_seconds: float = 2.0
    dim: float = 0.0  # the light is turned down, or up again
    blackout: float = 0.0
    bump: float = 0.0

    # A script, used up before chance takes over.
    cards: str = ""  # in dealing order, such as "8S 6D 8H KC"
    moves: str = ""  # such as "split hit stand"


BRISK = Plan(thinking_seconds=1.2, sit_out=0, mistake=0, staged_sweep=0, rest=0)
ROUGH = Plan(thinking_seconds=1.2, bury=0.15, hidden_sweep=0.1, rest=0.3, dim=0.1, blackout=0.04, bump=0.08)

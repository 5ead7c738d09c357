"""Pictures of one suit laid out for teaching."""

from random import Random

from device.cards import RANKS
from service.demo.scene import render
from service.demo.things import DrawnCard

WIDTH = 120


def laid_out(deck, ranks=RANKS, per_row=7, step=1.15, suit="S", **options):
    """A rank of None leaves a gap, and "back" lies face down."""
    untidy = Random(1).uniform
    cards = [
        DrawnCard(
            rank if rank == "back" else rank + suit,
            (WIDTH * (0.9 + step * (at % per_row)), WIDTH * (1 + 1.7 * (at // per_row)) + untidy(-4, 4)),
            untidy(-3, 3),
            WIDTH,
            deck,
        )
        for at, rank in enumerate(ranks)
        if rank
    ]
    rows = -(-len(ranks) // per_row)
    return render(
        cards, (round(WIDTH * (1.8 + step * (per_row - 1))), round(WIDTH * (0.3 + 1.7 * rows))), **options
    )

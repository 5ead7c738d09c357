"""Plays the game's own engine with the solver's moves, and compares the result with the computed edge.

    python -m tests.benchmarks.simulate_rounds [--rounds N] [--seed N] [rule flags]

Exits 1 if the two are more than three standard errors apart.
"""

import math
import sys
from functools import cache
from random import Random

import click

from service.blackjack.chart import player_edge
from service.blackjack.deck import Shoe
from service.blackjack.hands import VALUES
from service.blackjack.round import Round
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES
from service.blackjack.solver import advise
from service.commands.options import given, rule_options

BET = 100
BY_VALUE = {rank: VALUE_NAMES[value - 1] for rank, value in VALUES.items()}


@cache
def best_move(rules, cards, upcard, hands):
    # As in the computed edge, a split hand allows for the card that it was split from and no other.
    return advise(rules, cards, upcard, cards[:1] * (hands > 1), hands).action


def play_round(rules, shoe):
    shoe.sweep()
    shoe.shuffle()
    round_ = Round(rules, shoe.draw, [BET])
    if round_.phase == "insurance":
        round_.insure([])
    while hand := round_.active:
        first, *rest = (BY_VALUE[rank] for rank in hand.ranks)
        round_.play(best_move(rules, (first, *sorted(rest)), BY_VALUE[round_.upcard], len(round_.hands)))
    return round_.gain() / BET


@click.command()
@click.option("--rounds", default=1_000_000)
@click.option("--seed", default=1)
@rule_options
def main(rounds, seed, **flags):
    rules = Rules().changed(given(flags))
    shoe = Shoe(rules.decks, Random(seed))
    lost = squares = 0.0
    for _ in range(rounds):
        gain = play_round(rules, shoe)
        lost -= gain
        squares += gain * gain
    simulated, computed = lost / rounds, -player_edge(rules)
    error = math.sqrt((squares / rounds - simulated**2) / rounds)
    apart = abs(simulated - computed) / error
    print(f"{rounds} rounds: house edge {simulated:.3%} ± {error:.3%}; computed {computed:.3%}")
    print(f"{apart:.2f} standard errors apart")
    sys.exit(int(apart > 3))


if __name__ == "__main__":
    main()

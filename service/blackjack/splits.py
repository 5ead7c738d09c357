"""The value of splitting a pair, resplits included.

Every split hand is played the same way: the best for a shoe that lacks both pair cards. Cards dealt by a
fixed plan do not change what another hand can expect, so hands can be valued one at a time, and resplits
come down to a weighted sum over a few shoes with more pair cards taken out.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from service.blackjack.dealer import DEALER_STANDS, falling_factorials
from service.blackjack.draws import PIPS
from service.blackjack.hands import VALUES, may_double
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, too_few_cards
from service.blackjack.tree import HandTree, Returns

_TIE = 1e-12


class Plan(NamedTuple):
    """How a split hand is played."""

    hits: np.ndarray  # by set drawn
    doubles: np.ndarray  # by second card
    ends: np.ndarray  # the sets that the plan can finish on
    most_pips: int  # the most that one hand can take from the shoe


def split_value(rules: Rules, rank: str, upcard: int, shoe: np.ndarray, most_hands: int) -> float:
    """The gain from splitting into at most `most_hands`, before any peek is allowed for.

    Resplitting stops at whichever number of hands is worth most.
    """
    pair = VALUES[rank] - 1
    if rank == "A" and not rules.resplit_aces:
        most_hands = 2
    most_hands = min(most_hands, 2 + int(shoe[pair]))
    tree = HandTree(rules, [rank], upcard, shoe[None])
    returns = tree.stand_after(1) if rank == "A" else tree.play_best()
    plan = _plan(tree, rank, returns)
    taken = most_hands * plan.most_pips + (most_hands - 2) * VALUES[rank]
    if shoe @ PIPS - taken < DEALER_STANDS - upcard:
        raise too_few_cards()

    gains = _gains(tree, plan, returns.stand, returns.played)
    deepest = min(2 * (most_hands - 2), int(shoe[pair]))
    if deepest:
        shoes = np.tile(shoe, (deepest, 1))
        shoes[:, pair] -= np.arange(1, deepest + 1)
        poorer = HandTree(rules, [rank], upcard, shoes)
        stand = poorer.stand(plan.ends)
        gains = np.vstack([gains, _gains(poorer, plan, stand, poorer.play_as(plan.hits, stand))])

    falling = falling_factorials()[:, : deepest + 1]
    run_of_pairs = falling[shoe[pair]] / falling[shoe.sum()]
    any_card = gains.sum(axis=1)
    by_kind = run_of_pairs * np.array([any_card, any_card - gains[:, pair]])
    return max(float((_weights(n)[:, : deepest + 1] * by_kind).sum()) for n in range(2, most_hands + 1))


def _plan(tree: HandTree, rank: str, returns: Returns) -> Plan:
    draws, seconds = tree.draws, tree.draws.after[0]
    # This includes a split ten that draws an ace, as other calculators have it.
    allowed = [may_double(tree.rules, [rank, second], hands=2) for second in VALUE_NAMES]
    doubled = 2 * tree.draw(returns.stand, seconds) - tree.at_risk(seconds)
    doubles = (doubled > returns.played[:, seconds] + _TIE)[0] & allowed
    hits = (returns.hit > returns.stand + _TIE)[0, :-1]
    hits[seconds[doubles]] = False
    hits[0] = True

    reached = np.zeros(len(hits) + 1, bool)
    reached[0] = True
    for rows in draws.levels[:-1]:
        reached[draws.after[rows][reached[rows] & hits[rows] & tree.possible[0, rows]]] = True
    drawing = reached[:-1] & hits
    ends = reached & ~np.append(hits, True)
    ends[draws.after[seconds[doubles]]] = True
    drawing[seconds[doubles]] = True
    drawing &= tree.possible[0]
    most_pips = (draws.pips[drawing, None] + PIPS)[tree.left[0, drawing] > 0].max(initial=0)
    return Plan(hits, doubles, ends[:-1], int(most_pips))


def _gains(tree: HandTree, plan: Plan, stand: np.ndarray, played: np.ndarray) -> np.ndarray:
    """For each shoe and second card: one hand's gain, times the chance of that card."""
    seconds = tree.draws.after[0]
    at_risk = tree.at_risk(seconds)
    gain = np.where(plan.doubles, 2 * (tree.draw(stand, seconds) - at_risk), played[:, seconds] - at_risk)
    return gain * tree.chances[:, 0]


@cache
def _weights(most_hands: int) -> np.ndarray:
    """How often a hand counts, by the number of further pair cards known to lie elsewhere.

    Row 0 is for a hand that takes any second card, row 1 for one that takes any but a pair card.
    """
    weights = np.zeros((2, 5))

    def count(row: int, hands: int, pairs: int, others: int) -> None:
        # "That card is no pair card" is "it is any card" less "it is a pair card".
        for more in range(others + 1):
            weights[row, pairs + more] += hands * comb(others, more) * (-1) ** more

    def deal_second_card(pairs: int, others: int) -> None:
        waiting = 2 + pairs - others
        if waiting and 2 + pairs < most_hands:
            deal_second_card(pairs + 1, others)
            deal_second_card(pairs, others + 1)
        else:
            count(0, waiting, pairs, others)
            count(1, others, pairs, others - 1)

    deal_second_card(0, 0)
    return weights

"""The value of splitting a pair, resplits included.

Every split hand is played the same way: the best for a shoe that lacks both pair cards. Cards dealt by a
fixed plan do not change what another hand can expect, so hands can be valued one at a time, and resplits
come down to a weighted sum over a few shoes with more pair cards taken out.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from service.blackjack.dealer import AT_RISK, DEALER_STANDS, Dealer
from service.blackjack.draws import PIPS, PLACES
from service.blackjack.hands import VALUES, gets_one_card, may_double
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, too_few_cards
from service.blackjack.tree import HandTree

_TIE = 1e-12
_MOST_MORE = 4  # pair cards, beyond the first two, that can bear on one hand of four


class Plan(NamedTuple):
    """Where split hands begin and end: by set, pair and second card (any, or another of the pair)."""

    staked: np.ndarray  # the bets on each first two cards
    ends: np.ndarray  # the bets that stand on each set, summed over the orders in which it is drawn
    most_pips: np.ndarray  # by pair: the most that a hand holds when it takes a card
    once: np.ndarray  # by pair: the weighted gain with no resplit


def split_values(
    dealer: Dealer, ranks: Sequence[str], most_hands: int, hopeless: Sequence[float] = ()
) -> list[float]:
    """The weighted gain from splitting each of these pairs into at most `most_hands`.

    Resplitting stops at whichever number of hands is worth most. It is not tried for a pair whose one split
    gains less than its figure in `hopeless`.
    """
    tree, shoe = HandTree(dealer, ()), dealer.shoe
    pairs = np.array([VALUES[rank] - 1 for rank in ranks])
    plan = _plan(tree, ranks, pairs)
    limits = [
        2 if rank == "A" and not dealer.rules.resplit_aces else min(most_hands, ceil(shoe[pair]))
        for rank, pair in zip(ranks, pairs, strict=True)
    ]
    if (shoe @ PIPS - limits * (plan.most_pips + PIPS[shoe > 0].max()) < DEALER_STANDS - dealer.upcard).any():
        raise too_few_cards()
    if hopeless:
        limits = np.where(plan.once < hopeless, 2, limits).tolist()
    gains = _gains(tree, plan, pairs, 2 * (np.array(limits) - 2))
    by_hands = [(gains * _weights(hands)).sum(axis=(1, 2)) for hands in range(2, max(limits) + 1)]
    return [max(float(gain[at]) for gain in by_hands[: limit - 1]) for at, limit in enumerate(limits)]


def _plan(tree: HandTree, ranks: Sequence[str], pairs: np.ndarray) -> Plan:
    rules, draws, cases = tree.dealer.rules, tree.draws, np.arange(len(ranks))
    one_card = np.array([gets_one_card(rules, rank) for rank in ranks])
    sizes = tree.sizes[:, None]
    wanted = (draws.before[pairs].T >= 0) & (sizes >= 2) & ((sizes == 2) | ~one_card)
    stand, hit, played = tree.solve(wanted, PLACES[pairs])

    seconds = draws.after[:, draws.after[pairs, 0]]  # by second card and pair
    at_risk = tree.dealer.figures(tree.keys[seconds] + PLACES[pairs], AT_RISK)
    doubled = 2 * stand[draws.after[:, seconds], cases].sum(axis=0) - at_risk
    allowed = np.array([_may_double(rules, rank) for rank in ranks]).T
    doubles = (doubled > played[seconds, cases] + _TIE * at_risk) & allowed
    hits = (hit > stand * (1 + _TIE))[..., None]

    dealt = np.zeros((len(stand), len(ranks), 2), np.float32)
    dealt[seconds, cases, 0] = dealt[seconds[pairs, cases], cases, 1] = 1
    staked = dealt.copy()
    staked[seconds, cases] *= 1 + doubles[..., None]
    doubling = 2 * (staked - dealt)
    reached, drawing = dealt - doubling / 2, np.zeros_like(dealt)
    for level in draws.levels:
        reached[level] += drawing.take(draws.before[:, level], axis=0).sum(axis=0)
        np.multiply(reached[level], hits[level], out=drawing[level])
    ends = reached - drawing
    for after in draws.after[:, seconds]:
        ends[after, cases] += doubling[seconds, cases]
    takes_a_card = (drawing + doubling)[:-1, :, 0] > 0
    most_pips = np.maximum((takes_a_card * draws.pips[:, None]).max(axis=0), PIPS[pairs])
    once = 2 * (np.where(doubles, doubled, played[seconds, cases]) - at_risk).sum(axis=0)
    return Plan(staked[:-1], ends[:-1], most_pips, once)


@lru_cache(maxsize=2 * len(VALUE_NAMES))
def _may_double(rules: Rules, rank: str) -> tuple[bool, ...]:
    return tuple(may_double(rules, [rank, second], hands=2) for second in VALUE_NAMES)


def _gains(tree: HandTree, plan: Plan, pairs: np.ndarray, deepest: np.ndarray) -> np.ndarray:
    """One hand's weighted gain: by pair, kind of second card (as in `_weights`) and more pair cards gone."""
    end_rows, end_cases = np.nonzero(plan.ends[..., 0])
    first_rows, first_cases = np.nonzero(plan.staked[..., 0])
    rows, cases = np.append(end_rows, first_rows), np.append(end_cases, first_cases)
    scores = np.append(tree.scores[end_rows], np.full(len(first_rows), AT_RISK))
    bets = np.vstack([plan.ends[end_rows, end_cases], -plan.staked[first_rows, first_cases]])

    terms, more = np.nonzero(np.arange(_MOST_MORE + 1) <= deepest[cases, None])
    keys = tree.keys[rows[terms]] + (1 + more) * PLACES[pairs[cases[terms]]]
    gains = bets[terms].T * tree.dealer.figures(keys, scores[terms])
    bins, count = cases[terms] * (_MOST_MORE + 1) + more, len(pairs) * (_MOST_MORE + 1)
    any_card, pair_card = (np.bincount(bins, gain, count).reshape(len(pairs), -1) for gain in gains)
    return np.stack([any_card, any_card - pair_card], axis=1)


@cache
def _weights(most_hands: int) -> np.ndarray:
    """How often a hand counts, by the number of further pair cards known to lie elsewhere.

    Row 0 is for a hand that takes any second card, row 1 for one that takes any but a pair card.
    """
    weights = np.zeros((2, _MOST_MORE + 1))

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

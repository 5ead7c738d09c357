"""The expected value of every legal move, exact for the cards really left. Safe to call from any thread."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from device.errors import BadInput
from service.blackjack.dealer import AT_RISK, DEALT, NO_BLACKJACK, Dealer
from service.blackjack.draws import PLACES, pack
from service.blackjack.hands import VALUES, is_charlie, is_natural, legal_moves, total
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, Counts, too_few_cards, unseen, without
from service.blackjack.splits import split_values
from service.blackjack.tree import HandTree

TwoCards = tuple[str, str]

TWO_CARDS: tuple[TwoCards, ...] = tuple(combinations_with_replacement(VALUE_NAMES, 2))
_EVEN_MONEY = 1.0
_CLEARLY_WORSE = 0.05  # of a bet


class Advice(NamedTuple):
    action: str
    ev: dict[str, float]  # in first bets; with a peek, given that the dealer has no blackjack


class Opening(NamedTuple):
    """The first two cards of a round against one upcard."""

    chance: float  # of these cards, given the upcard
    played: float  # the same, less the times that a peek ends the round
    ev: dict[str, float]  # as in Advice; empty when there is no decision
    gain: float  # with the best move, a dealer's blackjack included


class SideBet(NamedTuple):
    take: bool
    ev: float  # what taking it adds, in first bets: insurance is half of one


class BustChances(NamedTuple):
    player: float  # on the next card
    dealer: float  # if the player stands


def advise(
    rules: Rules, player: Sequence[str], upcard: str, seen: Sequence[str] = (), hands: int = 1
) -> Advice:
    """`seen` is every other card out of the shoe, the seat's other split hands among them.

    Raises BadInput if there is no decision, the cards are impossible, or the shoe could run out.
    """
    return advise_on(rules, player, upcard, unseen(rules.decks, [*player, upcard, *seen]), hands)


def advise_on(rules: Rules, player: Sequence[str], upcard: str, left: Counts, hands: int = 1) -> Advice:
    """As `advise`, given the cards that are left."""
    moves = legal_moves(rules, player, hands)
    if not moves:
        raise BadInput(f"there is no decision to make: {_why_no_decision(rules, player, hands)}")
    tree = HandTree(_dealer(rules, player, upcard, left), player)
    wanted = (tree.draws.sizes[:, None] == 0) | ("hit" in moves)
    (gains,), (at_risk,) = _gains(tree, np.zeros(1, np.intp), wanted)
    if "split" in moves:
        (gains["split"],) = split_values(tree.dealer, player[:1], rules.split_hands - hands + 1)
    ev = {move: gains[move] / at_risk for move in moves}
    return Advice(best_move(ev), ev)


def best_move(ev: dict[str, float]) -> str:
    """The first of any that are level."""
    return max(ev, key=lambda move: round(ev[move], 12))


def openings(rules: Rules, upcard: str, shoe: Counts) -> dict[TwoCards, Opening]:
    """What `advise` gives for each first two cards that this shoe can deal, but from one tree, so faster."""
    dealer = Dealer(rules, VALUES[upcard], np.array(without(shoe, [upcard]), float))
    tree = HandTree(dealer, ())
    firsts, seconds = np.array([[VALUES[card] - 1 for card in cards] for cards in TWO_CARDS]).T
    rows = tree.draws.after[seconds, tree.draws.after[firsts, 0]]
    all_gains, at_risks = _gains(tree, rows, True)
    weights, safes = (dealer.figures(tree.keys[rows], figure).tolist() for figure in (DEALT, NO_BLACKJACK))
    # Where one split is clearly worse than playing the pair, so is a second. Aces may have no such choice.
    hopeless = {
        first: -np.inf if first == "A" else max(gains["stand"], gains["hit"]) - _CLEARLY_WORSE * at_risk
        for (first, second), gains, at_risk in zip(TWO_CARDS, all_gains, at_risks, strict=True)
        if first == second and at_risk and rules.split_hands > 1
    }
    splits = split_values(dealer, [*hopeless], rules.split_hands, [*hopeless.values()]) if hopeless else []
    split_gains = dict(zip(hopeless, splits, strict=True))

    found, first_moves = {}, _first_moves(rules)
    for cards, gains, weight, at_risk, safe in zip(
        TWO_CARDS, all_gains, weights, at_risks, safes, strict=True
    ):
        if not weight:
            continue
        gains["split"] = split_gains.get(cards[0], 0)
        ev = {move: gains[move] / at_risk for move in first_moves[cards] if at_risk}
        if is_natural(cards):
            gain = _natural_gain(rules, 1 - safe / weight)
        else:
            gain = (1 + max(ev.values(), default=0)) * at_risk / weight - 1
        orders = 1 + (cards[0] != cards[1])
        found[cards] = Opening(orders * weight, orders * at_risk, ev, gain)
    return found


def insurance(rules: Rules, visible: Sequence[str]) -> SideBet:
    """`visible` is every card out of the shoe, the dealer's ace included."""
    return insurance_on(unseen(rules.decks, visible))


def insurance_on(left: Counts) -> SideBet:
    if not sum(left):
        raise too_few_cards()
    ev = (3 * left[-1] - sum(left)) / (2 * sum(left))
    return SideBet(ev > 0, ev)


def even_money(rules: Rules, left: Counts) -> tuple[SideBet, float]:
    """A sure 1:1 for a blackjack against an ace, and what the hand gains on average without it."""
    if not sum(left):
        raise too_few_cards()
    gain = _natural_gain(rules, left[-1] / sum(left))
    return SideBet(round(_EVEN_MONEY - gain, 12) > 0, _EVEN_MONEY - gain), gain


def bust_chances(rules: Rules, player: Sequence[str], upcard: str, seen: Sequence[str] = ()) -> BustChances:
    dealer = _dealer(rules, player, upcard, unseen(rules.decks, [*player, upcard, *seen]))
    hand = np.array([pack(player)])
    # A 16 wins, and so returns 2, exactly when the dealer busts.
    busts, at_risk = dealer.figures(hand, 0)[0] / 2, dealer.figures(hand, AT_RISK)[0]
    safe_cards = PLACES[: 21 - sum(VALUES[card] for card in player)]
    survives = dealer.figures(hand + safe_cards, AT_RISK).sum()
    shares = (float(weight / at_risk) for weight in (at_risk - survives, busts))
    return BustChances(*(max(0.0, round(share, 12)) for share in shares))


@lru_cache(maxsize=2)
def _first_moves(rules: Rules) -> dict[TwoCards, tuple[str, ...]]:
    return {cards: legal_moves(rules, cards) for cards in TWO_CARDS}


def _natural_gain(rules: Rules, dealer_blackjack: float) -> float:
    return (1 - dealer_blackjack) * rules.blackjack_pays - dealer_blackjack * rules.dealer_wins_ties


def _gains(
    tree: HandTree, rows: np.ndarray, wanted: np.ndarray | bool
) -> tuple[list[dict[str, float]], list[float]]:
    """For the hands at these rows: the weighted gain of each move but a split, and the stake at risk."""
    stand, hit, _ = (returns[:, 0] for returns in tree.solve(wanted))
    at_risk, safe = tree.dealer.figures(tree.keys[rows], np.array([[AT_RISK], [NO_BLACKJACK]]))
    gains = {
        "stand": stand[rows] - at_risk,
        "hit": hit[rows] - at_risk,
        "double": 2 * (tree.draw(stand, rows) - at_risk),
        "surrender": safe / 2 - at_risk,  # it is late: a blackjack still takes the whole bet
    }
    by_hand = np.array(list(gains.values())).T.tolist()
    return [dict(zip(gains, values, strict=True)) for values in by_hand], at_risk.tolist()


def _dealer(rules: Rules, player: Sequence[str], upcard: str, left: Counts) -> Dealer:
    up = VALUES[upcard]
    if rules.peek and up in (1, 10) and 0 < sum(left) == left[10 - up]:
        raise BadInput("there is no decision to make: every card left gives the dealer blackjack")
    held = np.bincount([VALUES[card] - 1 for card in player], minlength=len(left))
    return Dealer(rules, up, np.array(left, float) + held)


def _why_no_decision(rules: Rules, player: Sequence[str], hands: int) -> str:
    points = total(player)[0]
    if len(player) < 2:
        return "a hand needs at least two cards"
    if points > 21:
        return f"the hand is bust with {points}"
    if is_natural(player, hands):
        return "the hand is a blackjack"
    if is_charlie(rules, player):
        return f"the hand has won as a {rules.charlie}-card Charlie"
    return "the hand has 21" if points == 21 else "a split ace gets only one card"

"""The expected value of every legal move, exact for the cards really left. Safe to call from any thread."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from device.errors import BadInput
from service.blackjack.dealer import no_blackjack, stand_returns
from service.blackjack.draws import PIPS
from service.blackjack.hands import VALUES, is_natural, legal_moves, total
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, too_few_cards, unseen
from service.blackjack.splits import split_value
from service.blackjack.tree import HandTree, Returns

TwoCards = tuple[str, str]

TWO_CARDS: tuple[TwoCards, ...] = tuple(combinations_with_replacement(VALUE_NAMES, 2))


class Advice(NamedTuple):
    action: str
    ev: dict[str, float]  # in first bets; with a peek, given that the dealer has no blackjack


class Insurance(NamedTuple):
    take: bool
    ev: float  # in first bets: the side bet is half of one


class BustChances(NamedTuple):
    player: float  # on the next card
    dealer: float  # if the player stands


def advise(
    rules: Rules, player: Sequence[str], upcard: str, seen: Sequence[str] = (), hands: int = 1
) -> Advice:
    """`seen` is every other card out of the shoe, the seat's other split hands among them.

    Raises BadInput if there is no decision, the cards are impossible, or the shoe could run out.
    """
    shoe = _shoe(rules, player, upcard, seen)
    moves = legal_moves(rules, player, hands)
    if not moves:
        raise BadInput(f"there is no decision to make: {_why_no_decision(player, hands)}")
    tree = HandTree(rules, player, VALUES[upcard], shoe[None])
    ev = _values(tree, tree.play_best() if "hit" in moves else tree.stand_after(0), 0, player, hands)
    return Advice(max(moves, key=lambda move: round(ev[move], 12)), ev)


def opening_values(rules: Rules, upcard: str) -> dict[TwoCards, dict[str, float]]:
    """What `advise` gives for each first two cards from a full shoe, but from one tree, and so faster."""
    tree = HandTree(rules, (), VALUES[upcard], _shoe(rules, (), upcard, ())[None])
    returns, after = tree.play_best(), tree.draws.after
    rows = {(a, b): int(after[after[0, VALUES[a] - 1], VALUES[b] - 1]) for a, b in TWO_CARDS}
    return {cards: _values(tree, returns, row, cards, 1) for cards, row in rows.items()}


def insurance(rules: Rules, visible: Sequence[str]) -> Insurance:
    """`visible` is every card out of the shoe, the dealer's ace included."""
    shoe = unseen(rules.decks, visible)
    if not sum(shoe):
        raise too_few_cards()
    ev = (3 * shoe[-1] - sum(shoe)) / (2 * sum(shoe))
    return Insurance(ev > 0, ev)


def bust_chances(rules: Rules, player: Sequence[str], upcard: str, seen: Sequence[str] = ()) -> BustChances:
    shoe, up = _shoe(rules, player, upcard, seen), VALUES[upcard]
    # A 16 wins, and so returns 2, exactly when the dealer busts.
    dealer = stand_returns(up, rules.hit_soft_17, shoe[None], np.array([16]))[0] / 2
    next_card = shoe.astype(float)
    if rules.peek:
        dealer /= no_blackjack(up, shoe)
        next_card *= no_blackjack(up, shoe - np.eye(len(shoe)))
    room = 21 - sum(VALUES[card] for card in player)
    if next_card.sum() <= 0:
        raise too_few_cards()
    return BustChances(float(next_card[room < PIPS].sum() / next_card.sum()), max(0.0, float(dealer)))


def _values(
    tree: HandTree, returns: Returns, row: int, player: Sequence[str], hands: int
) -> dict[str, float]:
    """Each legal move's expected value for the hand at this row of the tree."""
    rules, shoe = tree.rules, tree.left[0, row]
    moves = legal_moves(rules, player, hands)
    at_risk = tree.at_risk(row)[0]
    gains = {
        "stand": returns.stand[0, row] - at_risk,
        "hit": returns.hit[0, row] - at_risk,
        "double": 2 * (tree.draw(returns.stand, row)[0] - at_risk),
        # Surrender is late: a blackjack still takes the whole bet.
        "surrender": no_blackjack(tree.upcard, shoe) / 2 - at_risk,
    }
    if "split" in moves:
        gains["split"] = split_value(rules, player[0], tree.upcard, shoe, rules.split_hands - hands + 1)
    return {move: float(gains[move] / at_risk) for move in moves}


def _shoe(rules: Rules, player: Sequence[str], upcard: str, seen: Sequence[str]) -> np.ndarray:
    shoe = np.array(unseen(rules.decks, [*player, upcard, *seen]))
    if rules.peek and no_blackjack(VALUES[upcard], shoe) == 0:
        raise BadInput("there is no decision to make: every card left gives the dealer blackjack")
    return shoe


def _why_no_decision(player: Sequence[str], hands: int) -> str:
    points = total(player)[0]
    if len(player) < 2:
        return "a hand needs at least two cards"
    if points > 21:
        return f"the hand is bust with {points}"
    if is_natural(player, hands):
        return "the hand is a blackjack"
    return "the hand has 21" if points == 21 else "a split ace gets only one card"

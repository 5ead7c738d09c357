"""What a hand is worth, what it may do and how it ends. Cards are ranks: "A", "2" ... "K"."""

from collections.abc import Sequence

from device.cards import RANKS
from service.blackjack.rules import Rules

VALUES = {rank: min(place, 10) for place, rank in enumerate(RANKS, start=1)}  # an ace is 1 here
HI_LO = {rank: 1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for rank, value in VALUES.items()}
MOVES = ("hit", "stand", "double", "split", "surrender")  # in the order in which they are shown
_PAYS = {"win": 1.0, "lose": -1.0, "surrender": -0.5}
_DOUBLE_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


def total(cards: Sequence[str]) -> tuple[int, bool]:
    """The best total, and whether it counts an ace as 11."""
    hard = sum(VALUES[card] for card in cards)
    soft = "A" in cards and hard <= 11
    return hard + 10 * soft, soft


def is_pair(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and VALUES[cards[0]] == VALUES[cards[1]]


def is_natural(cards: Sequence[str], hands: int = 1) -> bool:
    return hands == 1 and len(cards) == 2 and total(cards)[0] == 21


def is_charlie(rules: Rules, cards: Sequence[str]) -> bool:
    """Whether the hand has won by its number of cards. One dealt to it after that changes nothing."""
    return 0 < rules.charlie <= len(cards) and total(cards[: rules.charlie])[0] <= 21


def gets_one_card(rules: Rules, split_card: str) -> bool:
    return split_card == "A" and not rules.hit_split_aces


def dealer_draws(rules: Rules, cards: Sequence[str]) -> bool:
    points, soft = total(cards)
    return points < 17 or (points == 17 and soft and rules.hit_soft_17)


def may_double(rules: Rules, cards: Sequence[str], hands: int = 1) -> bool:
    """Whether the house lets these two cards double."""
    if hands > 1 and (gets_one_card(rules, cards[0]) or not rules.double_after_split):
        return False
    points, soft = total(cards)
    if points == 21 and cards[0] == "A":
        return False  # a split ten that draws an ace is left open, as other calculators have it
    return rules.double == "any" or (not soft and points in _DOUBLE_TOTALS[rules.double])


def legal_moves(rules: Rules, cards: Sequence[str], hands: int = 1) -> tuple[str, ...]:
    """The moves open to a hand, or none when there is no decision to make.

    `hands` is how many hands its seat holds. A split hand's first card is the one that was split.
    """
    if len(cards) < 2 or total(cards)[0] >= 21 or is_charlie(rules, cards):
        return ()
    may_split = is_pair(cards) and hands < rules.split_hands
    if hands > 1 and cards[0] == "A":
        may_split = may_split and rules.resplit_aces
        if gets_one_card(rules, "A"):
            return ("stand", "split") if may_split else ()
    moves = ["stand", "hit"]
    if len(cards) == 2:
        if may_double(rules, cards, hands):
            moves.append("double")
        if may_split:
            moves.append("split")
        if rules.surrender and hands == 1:
            moves.append("surrender")
    return tuple(moves)


def outcome(rules: Rules, cards: Sequence[str], dealer: Sequence[str], hands: int = 1) -> str | None:
    """How the hand ends against the dealer's face-up cards, or None while that is still open."""
    if is_charlie(rules, cards):
        return "win"
    points, tie = total(cards)[0], "lose" if rules.dealer_wins_ties else "push"
    if points > 21:
        return "lose"
    if len(cards) < 2 or not dealer:
        return None
    if is_natural(cards, hands):
        if len(dealer) == 1 and VALUES[dealer[0]] in (1, 10):
            return None
        return tie if is_natural(dealer) else "blackjack"
    if is_natural(dealer):
        return "lose"
    if dealer_draws(rules, dealer):
        return None
    against = total(dealer)[0]
    return "win" if against > 21 or points > against else tie if points == against else "lose"


def payout(rules: Rules, ending: str | None) -> float:
    """What an outcome gains on a bet of 1. A push, a void hand and an open one gain nothing."""
    return rules.blackjack_pays if ending == "blackjack" else _PAYS.get(ending or "", 0.0)

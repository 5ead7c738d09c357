"""The moves that a corrected round's cards show, each beside the best one."""

from collections.abc import Iterator
from typing import NamedTuple

from service.blackjack.hands import VALUES, is_natural, is_pair, legal_moves
from service.blackjack.rules import Rules
from service.store.records import Record
from service.table.counsel.advisor import TableQuestion, solve
from service.table.legality import Cards
from service.table.review.decisions import cost_of


class _Turn(NamedTuple):
    hand: Record
    held: Cards
    move: str | None  # None if the cards do not show it
    split_off: Cards  # the first cards of the seat's other hands so far


def judged(round_: Record, seen: Record, rules: Rules, earlier: Cards) -> Iterator[Record]:
    """Advice that was given stands while it fits the cards. A hand that has changed is advised now.

    `seen` is the round before any correction, and `earlier` the cards of the same shoe's rounds before it.
    """
    upcard = round_["dealer"][0]
    same_upcard = _values([upcard]) == _values(seen["dealer"][:1])
    given = [made for made in seen["decisions"] if _values([made["upcard"]]) == _values([upcard])]
    unchanged = [(hand["seat"], hand["cards"]) for hand in seen["hands"] if same_upcard]
    for turn in _turns(round_, rules):
        seat, move = turn.hand["seat"], turn.move
        fitting = [
            made for made in given if (made["seat"], _values(made["cards"])) == (seat, _values(turn.held))
        ]
        # Split hands can begin alike, and only the move that was seen then tells them apart.
        if advice := min(fitting, key=lambda made: made["move"] != turn.move, default=None):
            given.remove(advice)
            move = move or ("stand" if advice["move"] == "stand" else None)  # someone may have said so
        elif (seat, turn.hand["cards"]) not in unchanged:
            advice = _advice(turn, upcard, [*earlier, *_dealt_to_others(round_, seat)], rules)
        if advice:
            move = None if round_["void"] else move
            cards = {"seat": seat, "cards": turn.held, "upcard": upcard}
            yield advice | cards | {"move": move, "cost": cost_of(advice["ev"], move)}


def _turns(round_: Record, rules: Rules) -> Iterator[_Turn]:
    dealer = [rank for rank in round_["dealer"] if rank]
    dealer_played = len(round_["dealer"]) > 1 and not (rules.peek and is_natural(dealer))
    for hand in round_["hands"]:
        cards, own = hand["cards"], _hands_at(round_, hand["seat"])
        firsts = [other["cards"][0] for other in own if other is not hand]
        if hand is own[0]:
            for splits, rank in enumerate(firsts):
                if None not in (pair := [cards[0], rank]) and is_pair(pair):
                    yield _Turn(hand, pair, "split", firsts[:splits])
        if hand["doubled"]:
            yield _Turn(hand, cards[:2], "double", firsts)
            continue
        for held in range(2, len(cards)):
            yield _Turn(hand, cards[:held], "hit", firsts)
        last = "surrender" if hand["told"] == "surrender" else "stand" if dealer_played else None
        yield _Turn(hand, cards, last, firsts)


def _hands_at(round_: Record, seat: int) -> list[Record]:
    return [hand for hand in round_["hands"] if hand["seat"] == seat]


def _dealt_to_others(round_: Record, seat: int) -> Cards:
    """Each other seat's first two cards. A stored round does not say who drew first."""
    cards: Cards = []
    for other in {hand["seat"] for hand in round_["hands"]} - {seat}:
        first, *split = _hands_at(round_, other)
        cards += [first["cards"][0], split[0]["cards"][0]] if split else first["cards"][:2]
    return cards


def _advice(turn: _Turn, upcard: str | None, gone: Cards, rules: Rules) -> Record | None:
    """None where there was no decision, a card is unread, or the shoe cannot have held these cards."""
    held, hands = tuple(filter(None, turn.held)), len(turn.split_off) + 1
    if not upcard or None in turn.held or not legal_moves(rules, held, hands):
        return None
    out = tuple(sorted(filter(None, [*gone, *turn.split_off])))
    found = solve(TableQuestion(rules, held, upcard, out, hands))
    if isinstance(found, str):
        return None
    return {"best": found["action"], "basic": found["basic"], "ev": found["ev"]}


def _values(cards: Cards) -> list[int | None]:
    return [VALUES.get(rank or "") for rank in cards]

"""Hints, reasons and the price of a mistake, all from the solver's figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rich.text import Text

from device.errors import BadInput
from service.blackjack.chart import basic_in_row, row_of
from service.blackjack.counting import true_count
from service.blackjack.hands import total
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.blackjack.solver import advise, bust_chances, insurance
from service.game.look import COACH, Words, signed

TOO_CLOSE_TO_CALL = 0.0005  # of a bet
_BAR = 10  # characters for a whole bet


@dataclass(frozen=True)
class Spot:
    """A decision, with all that the player can know about it."""

    rules: Rules
    player: Sequence[str]
    upcard: str
    moves: Sequence[str]  # the legal ones that the bankroll covers
    seen: Sequence[str] = ()
    hands: int = 1

    @cached_property
    def values(self) -> dict[str, float]:
        """Each move's expected value, the best first; nothing when the shoe is too low to say."""
        try:
            ev = advise(self.rules, self.player, self.upcard, self.seen, self.hands).ev
        except BadInput:
            return {}
        return {move: ev[move] for move in sorted(self.moves, key=lambda move: -round(ev[move], 12))}

    @property
    def chart_move(self) -> str:
        return basic_in_row(self.rules, *row_of(self.player, "split" in self.moves), self.upcard, self.moves)

    @property
    def best_move(self) -> str:
        return next(iter(self.values), None) or self.chart_move


def hint(words: Words, spot: Spot) -> list[Text]:
    if not spot.values:
        return [Text(words("coach.chart_only", move=words.move(spot.chart_move)), COACH)]
    heading = Text(words("coach.hint", move=words.move(spot.best_move)), f"bold {COACH}")
    why = reason(words, spot, spot.best_move) if spot.best_move == spot.chart_move else departure(words, spot)
    return [heading, *figures(words, spot), why]


def figures(words: Words, spot: Spot) -> list[Text]:
    lines = []
    for move, value in spot.values.items():
        bar = words.fit("■" * max(1, round(min(abs(value), 2) * _BAR)))
        figure = (f"{words.move(move):<12}{value:+.3f} ", "bold" if move == spot.best_move else "")
        lines.append(Text.assemble(figure, (bar, "green" if value > 0 else "red")))
    return lines


def reason(words: Words, spot: Spot, move: str) -> Text:
    chances = bust_chances(spot.rules, spot.player, spot.upcard, spot.seen)
    points = total(spot.player)[0]
    key = move
    if move == "hit" and len(spot.player) == spot.rules.charlie - 1:
        key += "_charlie"
    elif move in ("hit", "stand") and chances.player == 0:
        key += "_safe"
    elif move == "hit" and points >= 17:
        key += "_behind"
    text = words(
        f"reason.{key}", you=f"{chances.player:.0%}", dealer=f"{chances.dealer:.0%}", points=points,
        rank=spot.player[0], cards=spot.rules.charlie,
    )  # fmt: skip
    return Text(text, COACH)


def departure(words: Words, spot: Spot) -> Text:
    """That the best move is not the chart's, and why: the cards seen, a Charlie, or the hand's own cards."""
    rules, best = spot.rules, spot.best_move
    left = unseen(rules.decks, [*spot.player, spot.upcard, *spot.seen])
    fresh = replace(spot, seen=())
    if fresh.best_move != best:
        cause = "seen"
    elif len(spot.player) > 2 and replace(fresh, rules=replace(rules, charlie=0)).best_move != best:
        cause = "charlie"
    else:
        cause = "hand"
    now, usual = (bust_chances(rules, spot.player, spot.upcard, seen) for seen in (spot.seen, ()))
    why = words(
        f"departure.{cause}", count=signed(true_count(left), 1), cards=rules.charlie,
        hand=" ".join(spot.player), you=f"{now.player:.0%}", dealer=f"{now.dealer:.0%}",
        usual_you=f"{usual.player:.0%}", usual_dealer=f"{usual.dealer:.0%}",
    )  # fmt: skip
    text = words("coach.departure", chart=words.move(spot.chart_move), best=words.move(best), why=why)
    return Text(text, "yellow")


def review(words: Words, spot: Spot, move: str, bet: int) -> tuple[float, list[Text]]:
    """What the move cost on average, in money, and any remarks on that or on leaving the chart."""
    values, best = spot.values, spot.best_move
    if not values:
        return 0, []
    points, soft = total(spot.player)
    hand = words("soft", points=points) if soft else points
    cost = (values[best] - values[move]) * bet if values[best] - values[move] >= TOO_CLOSE_TO_CALL else 0
    if not cost and move == spot.chart_move:
        return 0, []
    key = "off_the_chart" if not cost else "by_the_chart" if move == spot.chart_move else "mistake"
    text = words(
        f"coach.{key}", best=words.move(best), move=words.move(move), hand=hand, upcard=spot.upcard,
        cost=words.chips(max(cost, 1)),
    )  # fmt: skip
    if best != spot.chart_move:
        return cost, [Text(text, COACH), departure(words, spot)]
    return (cost, [Text(text, COACH)]) if cost else (0, [])


def insurance_hint(words: Words, rules: Rules, visible: Sequence[str]) -> list[Text]:
    take, ev = insurance(rules, visible)
    shoe = unseen(rules.decks, visible)
    key = "coach.insure" if take else "coach.decline"
    return [Text(words(key, tens=f"{shoe[-1] / sum(shoe):.1%}", ev=f"{ev:+.3f}"), COACH)]


def insurance_review(
    words: Words, rules: Rules, visible: Sequence[str], taken: bool, bet: int
) -> tuple[float, list[Text]]:
    take, ev = insurance(rules, visible)
    if taken == take or abs(ev) < TOO_CLOSE_TO_CALL:
        return 0, []
    cost = abs(ev) * bet
    key = "coach.should_insure" if take else "coach.should_decline"
    return cost, [Text(words(key, cost=words.chips(max(cost, 1))), COACH)]

"""Hints, reasons and the price of a mistake, all from the solver's figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from device.errors import BadInput
from service.blackjack.chart import basic_action
from service.blackjack.hands import total
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.blackjack.solver import advise, bust_chances, insurance
from service.game.look import Words

TOO_CLOSE_TO_CALL = 0.0005  # of a bet
_BAR = 10  # characters for a whole bet
_COACH = "cyan"


@dataclass(frozen=True)
class Spot:
    """A decision, with all that the player can know about it."""

    rules: Rules
    player: Sequence[str]
    upcard: str
    moves: Sequence[str]  # the legal ones that the bankroll covers
    seen: Sequence[str] = ()
    hands: int = 1

    def values(self) -> dict[str, float]:
        """Each move's expected value, the best first; nothing when the shoe is too low to say."""
        try:
            ev = advise(self.rules, self.player, self.upcard, self.seen, self.hands).ev
        except BadInput:
            return {}
        return {move: ev[move] for move in sorted(self.moves, key=lambda move: -round(ev[move], 12))}

    def chart_move(self) -> str:
        return basic_action(self.rules, self.player, self.upcard, self.hands)


def hint(words: Words, spot: Spot) -> list[Text]:
    values = spot.values()
    if not values:
        return [Text(words("coach.chart_only", move=words.move(spot.chart_move())), _COACH)]
    best = next(iter(values))
    lines = [Text(words("coach.hint", move=words.move(best)), f"bold {_COACH}")]
    for move, value in values.items():
        bar = words.fit("■" * max(1, round(min(abs(value), 2) * _BAR)))
        figure = f"{words.move(move):<12}{value:+.3f} "
        lines.append(
            Text.assemble((figure, "bold" if move == best else ""), (bar, "green" if value > 0 else "red"))
        )
    return [*lines, reason(words, spot, best)]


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
    return Text(text, _COACH)


def review(words: Words, spot: Spot, move: str, bet: int) -> tuple[float, list[Text]]:
    """What the move cost on average, in money, and the coach's remark if it cost anything."""
    values = spot.values()
    best = next(iter(values), move)
    if not values or values[best] - values[move] < TOO_CLOSE_TO_CALL:
        return 0, []
    cost = (values[best] - values[move]) * bet
    points, soft = total(spot.player)
    text = words(
        "coach.by_the_chart" if move == spot.chart_move() else "coach.mistake",
        best=words.move(best),
        hand=words("soft", points=points) if soft else points,
        upcard=spot.upcard,
        cost=words.money(max(cost, 1)),
    )
    return cost, [Text(text, _COACH)]


def insurance_hint(words: Words, rules: Rules, visible: Sequence[str]) -> list[Text]:
    take, ev = insurance(rules, visible)
    shoe = unseen(rules.decks, visible)
    key = "coach.insure" if take else "coach.decline"
    return [Text(words(key, tens=f"{shoe[-1] / sum(shoe):.1%}", ev=f"{ev:+.3f}"), _COACH)]


def insurance_review(
    words: Words, rules: Rules, visible: Sequence[str], taken: bool, bet: int
) -> tuple[float, list[Text]]:
    take, ev = insurance(rules, visible)
    if taken == take or abs(ev) < TOO_CLOSE_TO_CALL:
        return 0, []
    cost = abs(ev) * bet
    key = "coach.should_insure" if take else "coach.should_decline"
    return cost, [Text(words(key, cost=words.money(max(cost, 1))), _COACH)]

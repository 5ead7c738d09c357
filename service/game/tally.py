"""How this sitting has gone, for the summary on leaving."""

from collections import Counter
from dataclasses import dataclass, field

from rich.text import Text

from service.blackjack.round import Round
from service.game.look import Words
from service.game.view import gain_style


@dataclass
class Tally:
    rounds: int = 0
    outcomes: Counter[str | None] = field(default_factory=Counter)
    gain: int = 0
    decisions: int = 0
    mistakes: int = 0
    streak: int = 0  # best moves in a row
    cost: float = 0
    worst: tuple[float, list[Text]] | None = None
    counts_asked: int = 0
    counts_right: int = 0
    drills_asked: int = 0
    drills_right: int = 0

    def count_round(self, round_: Round, seat: int) -> None:
        self.rounds += 1
        self.gain += round_.gain(seat)
        self.outcomes.update(hand.outcome for hand in round_.hands if hand.seat == seat)

    def count_decision(self, cost: float, remarks: list[Text]) -> None:
        self.decisions += 1
        self.streak = 0 if cost else self.streak + 1
        if cost:
            self.mistakes += 1
            self.cost += cost
            if not self.worst or cost > self.worst[0]:
                self.worst = cost, remarks

    def summary(self, words: Words, bankroll: int) -> list[Text]:
        lines = [Text(words("summary.thanks"), "bold green")]
        if self.rounds:
            count = self.outcomes
            won, lost = count["win"] + count["blackjack"], count["lose"] + count["surrender"]
            lines.append(Text(words("summary.rounds", rounds=self.rounds)))
            lines.append(Text(words("summary.hands", won=won, lost=lost, pushed=count["push"])))
            gain = words("summary.gain", amount=words.money(self.gain, sign=True))
            lines.append(Text(gain, gain_style(self.gain)))
        if self.decisions:
            lines.append(
                Text(words("summary.moves", **_share(self.decisions - self.mistakes, self.decisions)))
            )
        if self.worst:
            lines.append(Text(words("summary.cost", cost=words.chips(max(self.cost, 1)))))
            lines.append(Text(" ").join([Text(words("summary.worst")), *self.worst[1]]))
        if self.counts_asked:
            lines.append(Text(words("summary.counts", **_share(self.counts_right, self.counts_asked))))
        if self.drills_asked:
            lines.append(Text(words("summary.drills", **_share(self.drills_right, self.drills_asked))))
        return [*lines, Text(words("bankroll", amount=words.money(bankroll)), "bold")]


def _share(right: int, asked: int) -> dict[str, object]:
    return {"right": right, "asked": asked, "share": f"{right / asked:.0%}"}

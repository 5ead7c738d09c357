"""What every drill shares: the score, the record of what was missed, and how a question is chosen."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from rich.text import Text

from service.blackjack.rules import Rules
from service.game.look import Words
from service.game.record import Record, Saved
from service.game.tally import Tally
from service.game.terminal import Picture, Terminal

_REVISION_SHARE = 0.4  # of questions, while any missed decision is still owed
_OWED_FOR_A_MISS, _MOST_OWED = 2, 6


def pick(questions: Sequence[str], owed: Mapping[str, int], last: str, random: Random) -> str:
    """Missed ones come up more often, but not twice running."""
    questions = [question for question in questions if question != last]
    missed = [question for question in questions if owed.get(question, 0) > 0]
    if missed and random.random() < _REVISION_SHARE:
        return random.choices(missed, [owed[question] for question in missed])[0]
    return random.choice(questions)


@dataclass
class Sitting:
    terminal: Terminal
    rules: Rules
    record: Record
    tally: Tally
    random: Random
    clock: Callable[[], float] = time.monotonic
    asked: int = 0
    right: int = 0
    streak: int = 0

    @property
    def words(self) -> Words:
        return self.terminal.words

    @property
    def status(self) -> str:
        return self.words("drill.status", right=self.right, asked=self.asked, streak=self.streak)

    def mark(self, kind: str, right: bool, question: str | None = None) -> None:
        def edit(saved: Saved) -> None:
            saved.asked[kind] = saved.asked.get(kind, 0) + 1
            saved.right[kind] = saved.right.get(kind, 0) + right
            if question:
                owed = saved.owed.pop(question, 0) + (-1 if right else _OWED_FOR_A_MISS)
                if owed > 0:
                    saved.owed[question] = min(owed, _MOST_OWED)

        self.asked += 1
        self.right += right
        self.streak = self.streak + 1 if right else 0
        self.tally.drills_asked += 1
        self.tally.drills_right += right
        self.record.change(edit)

    def verdict(self, key: str, **values: object) -> Text:
        """On the answer that was marked last."""
        return Text(self.words(key, **values), "bold green" if self.streak else "bold red")

    def go_on(self, picture: Picture, notes: Sequence[Text]) -> bool:
        return self.terminal.ask(picture, notes, ["next", "back"]).choice != "back"

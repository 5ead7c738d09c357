"""The cards seen in closed rounds since the shuffle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from device.errors import BadInput
from service.blackjack.counting import DECK, running_count, suggested_bet
from service.blackjack.rules import Rules
from service.table.lifecycle import Phase, is_swept, phase_of
from service.table.model import Round
from service.table.state import ShoeState

UNDO_ROUNDS = 3  # closed rounds for which a shuffle can still be undone
_MOST_SHUFFLES = 20
_MOST_SEEN = 2 * 8 * DECK  # far past impossible: nobody is saying "shuffled"

Mark = str | None  # names a closed round; None stands for any that the first release stored


@dataclass(eq=False)
class Shuffled:
    """What it takes to undo one shuffle."""

    set_aside: list[str | None]  # the cards that it took out of the count
    round: int  # the number of the round in which it was called
    took_round: bool  # that round was finished, so its cards went into the shuffle too
    order: int  # of the newest card at the time
    was_confirmed: bool
    marks: list[Mark]  # of the rounds that `set_aside` came from


@dataclass
class Shoe:
    past: list[str | None] = field(default_factory=list)
    confirmed: bool = True
    shuffles: list[Shuffled] = field(default_factory=list)  # the recent ones, oldest first
    marks: list[Mark] = field(default_factory=list)  # of the rounds that `past` came from

    def seen(self, round_: Round) -> list[str | None]:
        return self.past + ([] if self._shuffle_that_took(round_) else round_.seen())

    def running_count(self, round_: Round) -> int:
        return running_count(filter(None, self.seen(round_)))

    def impossible_rank(self, round_: Round, rules: Rules) -> str | None:
        """One that was seen more often than the shoe holds it."""
        commonest = Counter(filter(None, self.seen(round_))).most_common(1)
        return next((rank for rank, count in commonest if count > 4 * rules.decks), None)

    def close(self, round_: Round, rules: Rules, marks: list[Mark]) -> None:
        """`marks` has the round's own, if it goes into the history."""
        if rules.shuffle == "shoe":
            if shuffle := self._shuffle_that_took(round_):
                shuffle.set_aside += round_.seen()
                shuffle.marks += marks
            elif len(self.past) < _MOST_SEEN:
                self.past, self.marks = self.seen(round_)[:_MOST_SEEN], self.marks + marks
        self.shuffles = [shuffle for shuffle in self.shuffles if round_.number - shuffle.round < UNDO_ROUNDS]

    def recount(self, mark: Mark, was: Sequence[str | None], now: Sequence[str | None]) -> None:
        """Change a closed round's cards wherever they are kept, since a shuffle may yet be undone."""
        if mark is None:
            self.confirmed = self.confirmed and None not in self.marks
        elif mark in self.marks:
            self.past = _exchanged(self.past, was, now)
        for shuffle in self.shuffles:
            if mark is None:
                shuffle.was_confirmed = shuffle.was_confirmed and None not in shuffle.marks
            elif mark in shuffle.marks:
                shuffle.set_aside = _exchanged(shuffle.set_aside, was, now)

    def follow_rules(self, rules: Rules) -> None:
        if rules.shuffle == "every-round":
            # Should the rule be switched back, the cards dropped here are missing from the count.
            self.past, self.marks, self.confirmed = [], [], self.confirmed and not self.past
            self.shuffles = [shuffle for shuffle in self.shuffles if not shuffle.set_aside]

    def follow_correction(self, round_: Round, rules: Rules) -> None:
        """A round that proves to be live after all cannot have gone into a shuffle."""
        while (shuffle := self._shuffle_that_took(round_)) and not _is_finished(round_, rules):
            shuffle.took_round = False

    def shuffle(self, round_: Round, rules: Rules) -> Shuffled:
        """A live round was dealt from the new shoe; a finished one is about to go into it."""
        finished = _is_finished(round_, rules)
        shuffle = Shuffled(self.past, round_.number, finished, round_.last_order, self.confirmed, self.marks)
        self.marks = []
        self.past, self.confirmed, self.shuffles = [], True, [*self.shuffles, shuffle][-_MOST_SHUFFLES:]
        return shuffle

    def undo_press(self) -> None:
        shuffle = self.shuffles.pop()
        self.past, self.confirmed = shuffle.set_aside + self.past, self.confirmed and shuffle.was_confirmed
        self.marks = shuffle.marks + self.marks

    def undo_shuffle(self) -> None:
        """Presses with no card between them were one shuffle."""
        if not self.shuffles:
            raise BadInput("there is no recent shuffle to undo").because("nothing-to-undo")
        order = self.shuffles[-1].order
        while self.shuffles and self.shuffles[-1].order == order:
            self.undo_press()

    def _shuffle_that_took(self, round_: Round) -> Shuffled | None:
        return next((one for one in self.shuffles if one.took_round and one.round == round_.number), None)

    def state(self, round_: Round, rules: Rules, edge: float | None = None, spread: int = 1) -> ShoeState:
        seen = self.seen(round_)
        running = self.running_count(round_)
        left = max(0, rules.decks * DECK - len(seen))
        return {
            "cards_seen": len(seen),
            "running_count": running,
            "true_count": round(running * DECK / max(1, left), 2),
            "cards_left": left,
            "unread": seen.count(None),
            "confirmed": self.confirmed or rules.shuffle == "every-round",
            "impossible": self.impossible_rank(round_, rules),
            "can_undo_shuffle": bool(self.shuffles),
            "edge": edge,
            "bet": None if edge is None else suggested_bet(edge, spread),
        }


def _exchanged(
    cards: list[str | None], was: Sequence[str | None], now: Sequence[str | None]
) -> list[str | None]:
    return [*(Counter(cards) - Counter(was)).elements(), *now]


def _is_finished(round_: Round, rules: Rules) -> bool:
    return phase_of(round_, rules) > Phase.PLAYING or is_swept(round_)

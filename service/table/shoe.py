"""The cards seen in closed rounds since the shuffle."""

from collections import Counter
from dataclasses import dataclass, field

from device.errors import BadInput
from service.blackjack.counting import DECK, suggested_bet
from service.blackjack.hands import HI_LO
from service.blackjack.rules import Rules
from service.table.lifecycle import is_swept
from service.table.model import Round
from service.table.state import ShoeState

_UNDO_ROUNDS = 3  # closed rounds for which a shuffle can still be undone
_MOST_SEEN = 2 * 8 * DECK  # far past impossible: nobody is saying "shuffled"


@dataclass
class Shoe:
    past: list[str | None] = field(default_factory=list)
    confirmed: bool = True
    before_shuffle: list[str | None] | None = None
    rounds_since_shuffle: int = 0
    shuffled_round: int = 0  # a finished round that still lay on the table when the shuffle was called

    def seen(self, round_: Round) -> list[str | None]:
        return self.past + ([] if round_.number == self.shuffled_round else round_.seen())

    def close(self, round_: Round, rules: Rules) -> None:
        if round_.number == self.shuffled_round and self.before_shuffle is not None:
            self.before_shuffle += round_.seen()
        if rules.shuffle == "shoe":
            self.past = self.seen(round_)[:_MOST_SEEN]
        self.rounds_since_shuffle += 1
        if self.rounds_since_shuffle > _UNDO_ROUNDS:
            self.before_shuffle = None

    def follow_rules(self, rules: Rules) -> None:
        if rules.shuffle == "every-round":
            # Should the rule be switched back, the cards dropped here are missing from the count.
            self.past, self.before_shuffle, self.confirmed = [], None, self.confirmed and not self.past

    def shuffle(self, round_: Round, rules: Rules) -> None:
        """A live round was dealt from the new shoe; a finished one is about to go into it."""
        # A second press must not cost the undo.
        if self.past or self.before_shuffle is None:
            self.before_shuffle = self.past
        self.past, self.confirmed, self.rounds_since_shuffle = [], True, 0
        if round_.is_over(rules) or is_swept(round_):
            self.shuffled_round = round_.number

    def undo_shuffle(self) -> None:
        if self.before_shuffle is None:
            raise BadInput("there is no recent shuffle to undo")
        self.past, self.before_shuffle, self.shuffled_round = self.before_shuffle + self.past, None, 0

    def state(self, round_: Round, rules: Rules, edge: float | None = None, spread: int = 1) -> ShoeState:
        seen = self.seen(round_)
        named = Counter(rank for rank in seen if rank)
        running = sum(HI_LO[rank] * count for rank, count in named.items())
        left = max(0, rules.decks * DECK - len(seen))
        return {
            "cards_seen": len(seen),
            "running_count": running,
            "true_count": round(running * DECK / max(1, left), 2),
            "cards_left": left,
            "unread": len(seen) - named.total(),
            "confirmed": self.confirmed or rules.shuffle == "every-round",
            "impossible": next(
                (rank for rank, count in named.most_common(1) if count > 4 * rules.decks), None
            ),
            "can_undo_shuffle": self.before_shuffle is not None,
            "edge": edge,
            "bet": None if edge is None else suggested_bet(edge, spread),
        }

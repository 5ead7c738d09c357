"""What a card counter sees at the table: the discard tray, the count, and the bet that the shoe calls for."""

from collections.abc import Sequence

from rich.text import Text

from device.errors import BadInput
from service.blackjack.counting import DECK, running_count, suggested_bet, true_count
from service.blackjack.deck import Shoe
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.game.look import COACH, Words, signed

_WIDEST_TRAY = 48


def decks_left(shoe: Shoe) -> float:
    """To the nearest half, as a player judges it from the tray."""
    return max(0.5, round(2 * (shoe.size - len(shoe.discards)) / DECK) / 2)


def tray(words: Words, shoe: Shoe, width: int) -> Text:
    """The discards as a bar, with a mark after each deck."""
    label, decks = words("tray") + " ", shoe.size // DECK
    per_deck = max(1, (min(width - len(label), _WIDEST_TRAY) - 1) // decks - 1)
    filled = round(len(shoe.discards) / DECK * per_deck)
    cells = ("■" * filled).ljust(decks * per_deck, ".")
    bar = "|".join(["", *(cells[at : at + per_deck] for at in range(0, len(cells), per_deck)), ""])
    return Text(label + words.fit(bar), "dim")


def the_count(words: Words, rules: Rules, seen: Sequence[str]) -> Text:
    left = unseen(rules.decks, seen)
    running, true = signed(running_count(seen)), signed(true_count(left), 1)
    return Text(words("count", running=running, decks=f"{sum(left) / DECK:.1f}", true=true), COACH)


class BetCoach:
    """For one round. `unit` is the smallest bet of the spread, and `most` what the player can put up."""

    def __init__(
        self, words: Words, rules: Rules, seen: Sequence[str], unit: int, spread: int, most: int
    ) -> None:
        from service.blackjack.chart import player_edge

        self._words, self._unit, self._spread = words, unit, spread
        left = unseen(rules.decks, seen)
        self._count = true_count(left)
        try:
            self._edge: float | None = player_edge(rules, left if seen else None)
        except BadInput:
            self._edge = None
        self._bet = min(most, unit * suggested_bet(self._edge or 0, spread))

    def hint(self) -> Text:
        if self._edge is None:
            return Text(self._words("coach.no_edge", bet=self._words.money(self._bet)), COACH)
        return self._say("coach.bet")

    def review(self, bet: int) -> list[Text]:
        """A remark if the bet is over twice, or under half, what the edge calls for."""
        if self._edge is None or self._bet / 2 <= max(bet, self._unit) <= self._bet * 2:
            return []
        return [self._say("coach.bet_high" if bet > self._bet else "coach.bet_low")]

    def _say(self, key: str) -> Text:
        money = self._words.money
        text = self._words(
            key, edge=f"{self._edge:+.2%}", count=signed(self._count, 1), bet=money(self._bet),
            least=money(self._unit), most=money(self._unit * self._spread),
        )  # fmt: skip
        return Text(text, COACH)

"""Practice with no money at stake: chart decisions, and keeping the Hi-Lo count."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from random import Random

from rich.text import Text

from device.cards import RANKS, SUITS
from service.blackjack.chart import UPCARDS
from service.blackjack.deck import Card, Shoe
from service.blackjack.hands import HI_LO, VALUES, is_pair, legal_moves, total
from service.blackjack.round import Hand
from service.blackjack.rules import Rules
from service.game.art import LARGE, SMALL, card_name, draw_cards
from service.game.coach import Spot, hint, reason
from service.game.guide import ask_with_help, choose
from service.game.record import Record, Saved
from service.game.tally import Tally
from service.game.terminal import MOVE_ORDER, Picture, Terminal, still
from service.game.view import TableView, banner

ROWS = {
    "hard": [str(points) for points in range(8, 18)],
    "soft": [str(points) for points in range(13, 21)],
    "pairs": list(UPCARDS),
}
KINDS = (*ROWS, "count")
_REVISION_SHARE = 0.4  # of questions, while any missed decision is still owed
_OWED_FOR_A_MISS, _MOST_OWED = 2, 6
_FEWEST_CARDS, _MOST_CARDS = 3, 8
_TRUE_COUNT_EVERY = 4


def pick_cell(kind: str, owed: Mapping[str, int], last: str, random: Random) -> str:
    """A cell of the chart, such as "soft 18 9". Missed ones come up more often, but not twice running."""
    cells = [cell for row in ROWS[kind] for upcard in UPCARDS if (cell := f"{kind} {row} {upcard}") != last]
    missed = [cell for cell in cells if owed.get(cell, 0) > 0]
    if missed and random.random() < _REVISION_SHARE:
        return random.choices(missed, [owed[cell] for cell in missed])[0]
    return random.choice(cells)


def deal_cell(cell: str, random: Random) -> list[Card]:
    """The player's two cards and the upcard, no two the same."""
    kind, row, upcard = cell.split()

    def fits(cards: Sequence[str]) -> bool:
        if kind == "pairs":
            return is_pair(cards) and VALUES[cards[0]] == VALUES[row]
        return not is_pair(cards) and total(cards) == (int(row), kind == "soft")

    ranks = [*random.choice([cards for cards in product(RANKS, repeat=2) if fits(cards)])]
    ranks.append(random.choice([rank for rank in RANKS if VALUES[rank] == VALUES[upcard]]))
    return list(map(Card, ranks, random.sample(SUITS, len(ranks))))


def _signed(count: int) -> str:
    return f"{count:+}" if count else "0"


class Drills:
    def __init__(
        self, terminal: Terminal, rules: Rules, record: Record, tally: Tally, random: Random
    ) -> None:
        self.terminal, self.words, self.rules = terminal, terminal.words, rules
        self.record, self.tally, self.random = record, tally, random
        self._asked = self._right = self._streak = 0

    def run(self, kind: str | None) -> None:
        """Returns when the player goes back to the table."""
        kind = kind or choose(self.terminal, self.rules, self._scores, [], [*KINDS, "back"])
        if kind == "count":
            self._counting()
        elif kind != "back":
            self._decisions(kind)

    def _scores(self, width: int, _height: int) -> list[Text]:
        saved = self.record.saved
        lines = banner(self.words, self.words("drill.title"), "", width)
        for kind in KINDS:
            asked, right = saved.asked.get(kind, 0), saved.right.get(kind, 0)
            score = f"{right}/{asked} ({right / asked:.0%})" if asked else self.words("drill.untried")
            lines.append(Text(f"{self.words(f'choice.{kind}'):<16}{score}"))
        return [*lines, Text()]

    def _decisions(self, kind: str) -> None:
        cell, notes = "", [Text(self.words("drill.by_the_chart"))]
        while True:
            cell = pick_cell(kind, self.record.saved.owed, cell, self.random)
            *cards, upcard = deal_cell(cell, self.random)
            hand = Hand(0, 0, cards)
            moves = [move for move in MOVE_ORDER if move in legal_moves(self.rules, hand.ranks)]
            spot = Spot(self.rules, hand.ranks, upcard.rank, moves)
            table = TableView(
                self.words, self.words(f"choice.{kind}"), self._status(), [upcard, None], [hand]
            )
            move = choose(self.terminal, self.rules, table, notes, [*moves, "back"])
            if move == "back":
                return
            # For a few hands the exact best move differs from the chart's; both are right.
            right = move in (spot.chart_move(), next(iter(spot.values())))
            self._mark(kind, right, cell)
            notes = [self._verdict("drill.right", move=self.words.move(move))] if right else []
            table.status = self._status()
            if not right and not self._go_on(table, self._correction(spot)):
                return

    def _correction(self, spot: Spot) -> list[Text]:
        move = spot.chart_move()
        verdict = self._verdict("drill.wrong", move=self.words.move(move))
        if move == next(iter(spot.values())):
            return [verdict, *hint(self.words, spot)[1:]]
        return [verdict, reason(self.words, spot, move)]

    def _counting(self) -> None:
        shoe, count = Shoe(self.rules.decks, self.random), 0
        notes = [Text(self.words("drill.tags"))]
        while True:
            shoe.sweep()
            if shoe.past_cut_card:
                shoe.shuffle()
                count = 0
                notes.append(Text(self.words("drill.shuffled"), "yellow"))
            cards = [shoe.draw() for _ in range(min(_FEWEST_CARDS + self._streak // 2, _MOST_CARDS))]
            before, count = count, count + sum(HI_LO[card.rank] for card in cards)
            said = self._ask_number(self._cards(cards), notes, "drill.count_prompt")
            if said is None:
                return
            self._mark("count", said == count)
            notes = [self._verdict("drill.count_right", count=_signed(count))]
            if said != count:
                if not self._go_on(self._cards(cards), self._working(cards, before, count)):
                    return
                notes = [Text(self.words("drill.carry_on", count=_signed(count)))]
            elif self._streak % _TRUE_COUNT_EVERY == 0 and not self._true_count(shoe, count, notes):
                return

    def _true_count(self, shoe: Shoe, count: int, notes: list[Text]) -> bool:
        """Asks for it and puts the verdict in `notes`. False if the player goes back instead."""
        decks = max(0.5, round(len(shoe.cards) / 26) / 2)
        question = Text(self.words("drill.decks_left", decks=f"{decks:g}"))
        said = self._ask_number(self._cards([]), [*notes, question], "drill.true_prompt")
        if said is None:
            return False
        right = abs(said - count / decks) < 1  # rounded either way
        self._mark("count", right)
        sum_ = f"{_signed(count)} / {decks:g} = {count / decks:+.1f}"
        notes[:] = [
            self._verdict("drill.true_right" if right else "drill.true_wrong", sum=sum_),
            Text(self.words("drill.carry_on", count=_signed(count))),
        ]
        return True

    def _working(self, cards: Sequence[Card], before: int, count: int) -> list[Text]:
        tags = [f"{card_name(card, self.words.look)}({_signed(HI_LO[card.rank])})" for card in cards]
        return [
            self._verdict("drill.count_wrong", before=_signed(before), count=_signed(count)),
            Text(" ".join(tags)),
        ]

    def _cards(self, cards: Sequence[Card]) -> Picture:
        width, look = self.terminal.width, self.words.look
        size = LARGE if len(cards) * 4 + 3 <= width else SMALL
        top = banner(self.words, self.words("choice.count"), self._status(), width)
        return still([*top, *draw_cards(cards, size, width, look), Text()])

    def _ask_number(self, picture: Picture, notes: list[Text], prompt: str) -> float | None:
        shown = notes
        while True:
            choice, typed = ask_with_help(
                self.terminal, self.rules, picture, shown, ["back"], self.words(prompt)
            )
            if choice == "back":
                return None
            if re.fullmatch(r"[+-]? ?\d{1,3}([.,]\d+)?", typed, re.ASCII):
                return float(typed.replace(" ", "").replace(",", "."))
            shown = [*notes, Text(self.words("drill.not_a_number"), "yellow")]

    def _go_on(self, picture: Picture, notes: list[Text]) -> bool:
        return self.terminal.ask(picture, notes, ["next", "back"]).choice != "back"

    def _mark(self, kind: str, right: bool, cell: str | None = None) -> None:
        def edit(saved: Saved) -> None:
            saved.asked[kind] = saved.asked.get(kind, 0) + 1
            saved.right[kind] = saved.right.get(kind, 0) + right
            if cell:
                owed = saved.owed.pop(cell, 0) + (-1 if right else _OWED_FOR_A_MISS)
                if owed > 0:
                    saved.owed[cell] = min(owed, _MOST_OWED)

        self._asked += 1
        self._right += right
        self._streak = self._streak + 1 if right else 0
        self.tally.drills_asked += 1
        self.tally.drills_right += right
        self.record.change(edit)

    def _verdict(self, key: str, **values: object) -> Text:
        return Text(self.words(key, **values), "bold green" if self._streak else "bold red")

    def _status(self) -> str:
        return self.words("drill.status", right=self._right, asked=self._asked, streak=self._streak)

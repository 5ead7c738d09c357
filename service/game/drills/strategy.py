"""The drills on basic strategy: one table of the chart, or all three mixed."""

from collections.abc import Sequence
from itertools import product
from random import Random

from rich.text import Text

from device.cards import RANKS, SUITS
from service.blackjack.chart import UPCARDS, row_of
from service.blackjack.deck import Card
from service.blackjack.hands import MOVES, VALUES, is_pair, legal_moves
from service.blackjack.round import Hand
from service.game.coach import Spot, figures, reason
from service.game.drills.sitting import Sitting, pick
from service.game.guide import choose
from service.game.view import TableView

ROWS = {
    "hard": [str(points) for points in range(8, 18)],
    "soft": [str(points) for points in range(13, 21)],
    "pairs": list(UPCARDS),
}
MIXED = "mixed"


def cells(kind: str) -> list[str]:
    """The cells of the chart that a drill asks about, such as "soft 18 9"."""
    tables = ROWS if kind == MIXED else [kind]
    return [f"{table} {row} {upcard}" for table in tables for row in ROWS[table] for upcard in UPCARDS]


def deal_cell(cell: str, random: Random) -> list[Card]:
    """The player's two cards and the upcard, no two the same."""
    table, row, upcard = cell.split()
    hands = [cards for cards in product(RANKS, repeat=2) if row_of(cards, is_pair(cards)) == (table, row)]
    ranks = [*random.choice(hands), random.choice([rank for rank in RANKS if VALUES[rank] == VALUES[upcard]])]
    return list(map(Card, ranks, random.sample(SUITS, len(ranks))))


def moves_of(sitting: Sitting, hand: Hand) -> list[str]:
    return [move for move in MOVES if move in legal_moves(sitting.rules, hand.ranks)]


def run(sitting: Sitting, kind: str) -> None:
    words = sitting.words
    cell, notes = "", [Text(words("drill.by_the_chart"))]
    while True:
        cell = pick(cells(kind), sitting.record.saved.owed, cell, sitting.random)
        *cards, upcard = deal_cell(cell, sitting.random)
        hand = Hand(0, 0, cards)
        spot = Spot(sitting.rules, hand.ranks, upcard.rank, moves_of(sitting, hand))
        table = TableView(words, words(f"choice.{kind}"), sitting.status, [upcard, None], [hand])
        move = choose(sitting.terminal, sitting.rules, table, notes, [*spot.moves, "back"])
        if move == "back":
            return
        # For a few hands the exact best move differs from the chart's; both are right.
        sitting.mark(kind, move in (spot.chart_move, spot.best_move), cell)
        table.status = sitting.status
        if not sitting.streak:
            notes = []
            if not sitting.go_on(table, _correction(sitting, spot)):
                return
        else:
            key = "drill.right" if move == spot.chart_move else "drill.right_for_the_cards"
            notes = [sitting.verdict(key, move=words.move(move), chart=words.move(spot.chart_move))]


def _correction(sitting: Sitting, spot: Spot) -> Sequence[Text]:
    words, move = sitting.words, spot.chart_move
    verdict = sitting.verdict("drill.wrong", move=words.move(move))
    return [verdict, *(figures(words, spot) if move == spot.best_move else []), reason(words, spot, move)]

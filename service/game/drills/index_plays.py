"""The drill on index plays: a hand and a true count, on one side or the other of its index."""

from math import ceil, floor

from rich.text import Text

from service.blackjack.counting import at_true_count
from service.blackjack.indices import INSURANCE, PRECEDENCE, IndexPlay, cell_of, indices
from service.blackjack.round import Hand
from service.blackjack.shoe import unseen
from service.blackjack.solver import advise_on
from service.game.drills.sitting import Sitting, pick
from service.game.drills.strategy import cells, deal_cell, moves_of
from service.game.guide import choose
from service.game.look import Words, signed
from service.game.view import TableView

_PLAYS = 20  # the most valuable; the rest are worth little
_NEAREST, _FARTHEST = 0.6, 3  # from the index: nearer than this, the answer would hang on rounding


def run(sitting: Sitting) -> None:
    words, rules, random = sitting.words, sitting.rules, sitting.random
    sitting.terminal.say([Text(words("drill.working"), "dim")])
    plays = {f"index {row['hand']} {row['dealer']} {row['play']}": row for row in indices(rules)[:_PLAYS]}
    name, notes = "", [Text(words("drill.by_the_index", decks=words.decks(rules.decks)))]
    while True:
        name = pick(list(plays), sitting.record.saved.owed, name, random)
        index = plays[name]
        at, insuring = index["at_or_above_true_count"], index["hand"] == INSURANCE
        near = range(ceil(at - _FARTHEST), floor(at + _FARTHEST) + 1)
        count = random.choice([count for count in near if abs(count - at) >= _NEAREST])
        due = index["play"] if count >= at else index["below"]

        aces = [cell for cell in cells("hard") if cell.endswith(" A")]
        *cards, upcard = deal_cell(random.choice(aces) if insuring else " ".join(cell_of(index)), random)
        hand = Hand(0, 0, cards)
        moves = ["insure", "decline"] if insuring else _moves(sitting, hand, index)
        table = TableView(words, words("choice.indices"), sitting.status, [upcard, None], [hand])
        question = Text(
            words("drill.insure_at" if insuring else "drill.move_at", count=signed(count)), "bold"
        )
        move = choose(sitting.terminal, rules, table, [*notes, question], [*moves, "back"])
        if move == "back":
            return
        right = move == due
        if not right and not insuring:
            left = at_true_count(unseen(rules.decks, [*hand.ranks, upcard.rank]), count)
            ev = advise_on(rules, hand.ranks, upcard.rank, left).ev
            right = move == max(moves, key=ev.__getitem__)  # the very best for these two cards is right too
        sitting.mark("indices", right, name)
        table.status = sitting.status
        key = "wrong" if not right else "right" if move == due else "right_for_the_cards"
        notes = [sitting.verdict(f"drill.index_{key}", rule=_in_words(words, index))]
        if not right:
            if not sitting.go_on(table, [question, *notes]):
                return
            notes = []


def _moves(sitting: Sitting, hand: Hand, index: IndexPlay) -> list[str]:
    """An index for standing is for when surrender is not open, so moves that come first are not offered."""
    first = min(PRECEDENCE.index(index["play"]), PRECEDENCE.index(index["below"]), PRECEDENCE.index("double"))
    return [move for move in moves_of(sitting, hand) if move in PRECEDENCE[first:]]


def _in_words(words: Words, index: IndexPlay) -> str:
    count = signed(index["at_or_above_true_count"])
    if index["hand"] == INSURANCE:
        return words("drill.insurance_rule", count=count)
    play, below = words.move(index["play"]).lower(), words.move(index["below"]).lower()
    hand = index["hand"].replace("-", ",")
    return words("drill.index_rule", hand=hand, upcard=index["dealer"], play=play, count=count, below=below)

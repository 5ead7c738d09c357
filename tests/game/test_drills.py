from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from service.blackjack.chart import UPCARDS, basic_action
from service.blackjack.deck import Shoe
from service.blackjack.hands import HI_LO, VALUES, is_pair, total
from service.blackjack.rules import Rules
from service.game.drills import ROWS, deal_cell, pick_cell
from service.game.record import STARTING_BANKROLL, Record
from service.game.terminal import Leave
from tests.game.scripted import new_game, play


def test_every_cell_deals_its_own_hand():
    random = Random(1)
    for kind, rows in ROWS.items():
        for row in rows:
            upcard = random.choice(UPCARDS)
            *hand, dealer = (card.rank for card in deal_cell(f"{kind} {row} {upcard}", random))
            assert VALUES[dealer] == VALUES[upcard] and is_pair(hand) == (kind == "pairs")
            assert (
                VALUES[hand[0]] == VALUES[row]
                if kind == "pairs"
                else total(hand) == (int(row), kind == "soft")
            )


def test_missed_decisions_come_up_more_often_but_not_twice_running():
    random, owed = Random(1), {"soft 18 9": 6, "soft 13 2": 2, "hard 9 2": 6}
    picks = Counter(pick_cell("soft", owed, "", random) for _ in range(1000))
    assert [cell for cell, _ in picks.most_common(2)] == ["soft 18 9", "soft 13 2"]
    assert picks["soft 18 9"] > 2 * picks["soft 13 2"] and len(picks) > 70
    assert all(pick_cell("soft", owed, "soft 18 9", random) != "soft 18 9" for _ in range(100))


@pytest.mark.parametrize("kind", ROWS)
def test_a_miss_is_explained_and_owed_until_it_is_put_right(home, kind):
    random = Random(1)
    cell = pick_cell(kind, {}, "", random)
    *hand, upcard = (card.rank for card in deal_cell(cell, random))
    right = basic_action(Rules(), hand, upcard)

    game = play(home, ["stand" if right != "stand" else "hit"], drill=kind)
    assert f"The chart says: {right.title()}" in game.terminal.shown
    assert Record(home).saved.owed == {cell: 2}

    game = new_game(home, [right])
    game.record.saved.owed = {}  # so that the same seed asks the same question
    with suppress(Leave):
        game.drill(kind)
    saved = Record(home).saved
    assert (saved.owed, saved.asked, saved.right) == ({cell: 1}, {kind: 2}, {kind: 1})
    assert saved.bankroll == STARTING_BANKROLL


def test_the_count_runs_on_and_the_true_count_is_asked(home):
    shoe, counts = Shoe(6, Random(1)), [0]
    for cards in (3, 3, 4, 4, 5):
        counts.append(counts[-1] + sum(HI_LO[shoe.draw().rank] for _ in range(cards)))
    answers = ["what", *(f"{count:+}" for count in counts[1:5]), str(round(counts[4] / 5.5)), "99", "x"]
    game = play(home, answers, rules=Rules(decks=6), drill="count")
    assert (game.tally.drills_right, game.tally.drills_asked) == (5, 6)
    for words in (
        "Type a number",
        "True count",
        f"these make it {counts[5]:+}".replace("+0", "0"),
        "Drills: 5 of 6",
    ):
        assert words in game.terminal.shown

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from service.blackjack.chart import UPCARDS, basic_action
from service.blackjack.deck import Shoe
from service.blackjack.hands import HI_LO, VALUES, is_pair, total
from service.blackjack.indices import indices
from service.blackjack.rules import Rules
from service.game.drills.counting import countdown
from service.game.drills.sitting import Sitting, pick
from service.game.drills.strategy import ROWS, cells, deal_cell
from service.game.record import STARTING_BANKROLL, Record
from service.game.terminal import Leave
from tests.game.scripted import FULL, new_game, play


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
    picks = Counter(pick(cells("soft"), owed, "", random) for _ in range(1000))
    assert [cell for cell, _ in picks.most_common(2)] == ["soft 18 9", "soft 13 2"]
    assert picks["soft 18 9"] > 2 * picks["soft 13 2"] and len(picks) > 70
    assert all(pick(cells("soft"), owed, "soft 18 9", random) != "soft 18 9" for _ in range(100))


@pytest.mark.parametrize("kind", [*ROWS, "mixed"])
def test_a_miss_is_explained_and_owed_until_it_is_put_right(home, kind):
    random = Random(1)
    cell = pick(cells(kind), {}, "", random)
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


def test_the_mixed_drill_draws_on_every_table():
    assert {cell.split()[0] for cell in cells("mixed")} == set(ROWS)


def test_the_true_count_drill_deals_a_real_shoe_even_for_one_deck(home):
    depths, counts = set(), set()

    def divide(game):
        for _ in range(15):
            asked = re.search(r"count: (\S+)\. Decks left: about ([\d.]+)\.", game.terminal.take_text())
            depths.add(asked[2])
            counts.add(round(int(asked[1]) / float(asked[2])))
            yield str(round(int(asked[1]) / float(asked[2])))
        yield "0"

    game = play(home, divide, drill="true-count")
    assert (game.tally.drills_right, game.tally.drills_asked) == (15, 16)
    assert len(depths) > 4 and min(counts) < 0 < max(counts)


def test_the_index_drill_asks_on_both_sides_of_each_index(home):
    rules, sides = Rules(decks=6, surrender=True), Counter()
    rows = indices(rules)[:20]

    def by_the_index(game):
        for _ in range(40):
            screen = game.terminal.take_text()
            upcard, *hand = re.findall(r"\|(10|[2-9AJQK])[shdc] +\|", screen)
            count = int(re.search(r"true count is (\S+)\.", screen)[1])
            points, soft = total(hand)
            pair = "10" if VALUES[hand[0]] == 10 else hand[0]
            name = f"{pair}-{pair}" if is_pair(hand) else f"A-{points - 11}" if soft else str(points)
            row = next(
                row
                for row in rows
                if row["hand"] == ("insurance" if "Insurance?" in screen else name)
                and VALUES[row["dealer"]] == VALUES[upcard]
                and (row["play"] == "surrender") == ("[r]" in screen)
            )
            above = count >= row["at_or_above_true_count"]
            sides[above] += 1
            yield row["play" if above else "below"].replace("decline", "no")

    game = play(home, by_the_index, rules=rules, drill="indices")
    assert game.tally.drills_right == game.tally.drills_asked == 40 and min(sides[True], sides[False]) > 10

    game = play(home, ["h", "i", ""] * 8, rules=rules, drill="indices")
    assert re.search(r"No\. \S+ against \w+: \w+ at \S+ or more, else", game.terminal.take_text())
    assert any(question.startswith("index ") for question in Record(home).saved.owed)


def test_a_countdown_keeps_the_best_time_of_a_right_count(home):
    def count_down(game, error):
        count = 0
        for _ in range(12):
            game.terminal.take_text()
            yield ""
            count += sum(HI_LO[rank] for rank in re.findall(r"│(10|[2-9AJQK])[♠♥♦♣] ", game.terminal.shown))
        yield str(count + error)

    for seconds, error, verdict, best in [
        (40, 0, "A new personal best!", 40),
        (10, 1, "Held back:", 40),
        (45, 0, "Your best is 40.0 s.", 40),
        (31.5, 0, "in 31.5 s.", 31.5),
    ]:
        game = new_game(home, lambda game, error=error: count_down(game, error), look=FULL)
        clock = iter([100, 100 + seconds]).__next__
        with suppress(Leave):
            countdown(Sitting(game.terminal, game.rules, game.record, game.tally, Random(seconds), clock))
        assert verdict in game.terminal.shown
        assert Record(home).saved.best_ms == {"countdown": best * 1000}
    assert "3/4, best 31.5 s" in play(home, ["t"]).terminal.shown

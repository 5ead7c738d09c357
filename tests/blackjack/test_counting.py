import csv
import json
from random import Random

import pytest

from device.errors import BadInput
from service.blackjack.chart import chart_json, edge_in_steps, player_edge
from service.blackjack.counting import at_true_count, suggested_bet, true_count
from service.blackjack.indices import cell_of, indices
from service.blackjack.question import Question, Total, answer
from service.blackjack.rules import Rules
from service.blackjack.shoe import VALUE_NAMES, unseen
from tests.blackjack.brute_force import BruteForce, draws, plus, points

SIX_DECKS = Rules(decks=6, surrender=True)
# Schlesinger's Illustrious 18 and Fab 4 for Hi-Lo, as mhluska/blackjack-simulator lists them.
PUBLISHED = """insurance A insure 3; 16 10 stand 0; 15 10 stand 4; 10-10 5 split 5; 10-10 6 split 4;
    10 10 double 4; 12 3 stand 2; 12 2 stand 3; 11 A double 1; 9 2 double 1; 10 A double 4; 9 7 double 3;
    16 9 stand 5; 13 2 stand -1; 12 4 stand 0; 12 5 stand -2; 12 6 stand -1; 13 3 stand -2;
    14 10 surrender 3; 15 10 surrender 0; 15 9 surrender 2; 15 A surrender 1"""


def test_six_decks_give_the_published_indices():
    found = {(row["hand"], row["dealer"], row["play"]): row for row in indices(SIX_DECKS)}
    for *play, index in map(str.split, PUBLISHED.split(";")):
        assert found[tuple(play)]["at_or_above_true_count"] == pytest.approx(int(index), abs=0.75)
    assert [row["hand"] for row in indices(SIX_DECKS)[:2]] == ["insurance", "16"]


def test_advice_at_a_true_count_changes_where_the_indices_say():
    for row in Random(1).sample(indices(SIX_DECKS)[1:], 25):
        table, name, upcard = cell_of(row)
        question = Question([name, name] if table == "pairs" else Total(int(name), table == "soft"), upcard)
        at = row["at_or_above_true_count"]
        lower, higher = (answer(SIX_DECKS, question, count=at + step).ev for step in (-1, 1))
        assert lower[row["play"]] < lower[row["below"]] and higher[row["play"]] > higher[row["below"]]


@pytest.mark.parametrize("count", [-15, -2.5, 0, 15])
def test_the_shoe_of_a_count_has_that_count_and_as_many_cards(count):
    left = unseen(1, ["2", "2", "2", "2", "K"])
    shoe = at_true_count(left, count)
    assert (true_count(shoe), sum(shoe)) == pytest.approx((count, 47))
    assert min(shoe) == shoe[1] == 0 and shoe[6:9] == left[6:9]


def test_a_point_of_true_count_is_worth_about_half_a_percent():
    full = unseen(6, ())
    assert chart_json(SIX_DECKS, at_true_count(full, 0)) == chart_json(SIX_DECKS)
    gain = player_edge(SIX_DECKS, at_true_count(full, 2)) - player_edge(SIX_DECKS)
    assert gain == pytest.approx(0.011, abs=0.002)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(split_hands=2),
        Rules(split_hands=2, peek=False, surrender=True, charlie=5, dealer_wins_ties=True),
    ],
)
def test_the_edge_of_a_small_shoe_is_that_of_dealing_out_every_round(rules):
    shoe = (1, 1, 6, 6, 6, 9, 9, 9, 9, *[10] * 10)
    gain = 0
    for upcard, chance, rest in draws(shoe):
        for first, first_chance, others in draws(rest):
            for second, second_chance, left in draws(others):
                hand, slow = plus([first], second), BruteForce(rules, upcard)
                blackjack = sum(p for hole, p, _ in draws(left) if points((upcard, hole)) == 21)
                if points(hand) == 21:
                    value = 1.5 * (1 - blackjack) - blackjack * rules.dealer_wins_ties
                else:
                    moves = [slow.best, slow.double] + [slow.surrender] * rules.surrender
                    value = max(move(hand, left) for move in moves + [slow.split] * (first == second))
                    value = (1 - blackjack) * value - blackjack if rules.peek else value
                gain += chance * first_chance * second_chance * value
    assert player_edge(rules, tuple(map(shoe.count, range(1, 11)))) == pytest.approx(gain, abs=1e-10)


def test_the_edge_comes_in_steps_that_add_up():
    shoe = unseen(1, "AAAA56")
    steps = list(edge_in_steps(Rules(), shoe))
    assert len(steps) == 9 and sum(steps) == player_edge(Rules(), shoe)


def test_any_shoe_gets_a_chart_or_a_refusal():
    random, charts = Random(1), 0
    for cards in (0, 1, 2, 3, 4, 8, 16, 24, 32):
        shoe = tuple(map(random.sample(VALUE_NAMES * 4, cards).count, VALUE_NAMES))
        try:
            assert abs(chart_json(Rules(), shoe)["house_edge_percent"]) < 100
            charts += 1
        except BadInput as error:
            assert "too few cards" in str(error)
    assert 0 < charts < 5


def test_the_bet_rises_with_the_edge_within_the_spread():
    assert [suggested_bet(edge, 6) for edge in (-0.02, 0.001, 0.005, 0.016, 0.1)] == [1, 1, 2, 4, 6]


def test_the_chart_of_a_counted_shoe(upcard):
    chart = json.loads(upcard("chart", "--seen", "5 5 5 5", "--json").stdout)
    assert chart["shoe"] == {"cards_left": 48, "true_count": 4.33}
    assert set(chart["pairs"]["5"]) == {"-"} and chart["hard"]["16"][8] == "S"
    assert chart["house_edge_percent"] == pytest.approx(-100 * player_edge(Rules(), unseen(1, "5555")))
    text = upcard("chart", "--decks", 6, "--true-count", 4).stdout
    assert "12 *S *S  S" in text and "True count +4.0" in text
    assert "leave out" in upcard("chart", "--indices", "--true-count", 1).stderr


def test_the_indices_as_a_table(upcard):
    rows = list(csv.DictReader(upcard("chart", "--indices", "--csv", "--split-hands", 1).stdout.splitlines()))
    assert rows[0]["hand"] == "insurance" and float(rows[0]["at_or_above_true_count"]) == pytest.approx(
        1.5, abs=0.2
    )
    assert "A,8" in {row["hand"] for row in rows} and "split" not in {row["play"] for row in rows}

"""A camera that nobody aimed puts the players' cards on the dealer's line, or just over it."""

import pytest

from tests.table.felt import Felt

ROW, OVER = 0.5, 2.5  # the line is at 2.88
DEAL = ("KS", 3, OVER), ("5S", 9, OVER), ("9H", 6, ROW), ("3D", 3.4, OVER - 0.6), ("4D", 9.4, OVER - 0.6)
TOP_HALF = [[0, 0], [1, 0], [1, 0.5], [0, 0.5]]


def laid(cards, at_once=False, **table):
    felt = Felt(table=table)
    for card in cards:
        (felt.put if at_once else felt.lay)(*card)
    felt.show()
    return felt


@pytest.mark.parametrize("at_once", [False, True])
def test_hands_that_begin_just_over_the_line_are_the_players(at_once):
    felt = laid(DEAL, at_once)
    assert (felt.line, felt.seen) == ("9 | 1: K 3 = hit | 2: 5 4 = hit", 5)


@pytest.mark.parametrize("at_once", [False, True])
def test_such_a_hand_keeps_a_hit_that_steps_up_to_the_row(at_once):
    felt = laid([*DEAL, ("7C", 3.8, OVER - 1.2), ("8D", 7.1, ROW)], at_once)
    assert felt.line == "9 8 | 1: K 3 7 = win | 2: 5 4 = lose"


def test_once_the_dealer_plays_a_card_that_falls_short_of_the_row_is_still_the_dealers():
    felt = laid([("KS", 3), ("9H", 6, ROW), ("QD", 3.3), ("2D", 7.1, ROW), ("8C", 8.2, ROW + 1.5)])
    assert felt.line == "9 2 8 | 1: K Q = win"


def test_a_dealers_row_may_step_towards_the_players():
    row = [(name, 6 + 0.3 * at, ROW + 0.55 * at) for at, name in enumerate(["2H", "3D", "4C", "KC"])]
    assert laid([("KS", 3), ("QD", 3.3), *row], at_once=True).line == "2 3 4 K | 1: K Q = win"


def test_a_zone_that_was_drawn_for_the_dealer_has_no_leeway():
    assert laid(DEAL, dealer_zone=TOP_HALF).state["hands"] == []


def test_nor_has_a_hand_that_lies_well_over_the_line():
    assert laid(DEAL, dealer_line=0.7).state["hands"] == []


def test_a_lone_card_over_the_line_may_be_the_real_upcard():
    felt = laid([("4C", 1, ROW), ("KS", 9), ("10H", 5, OVER), ("3D", 9.3)])
    assert [hand["withheld"] for hand in felt.state["hands"] if len(hand["cards"]) == 2] == ["unclear"]

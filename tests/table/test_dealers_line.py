"""A camera that nobody aimed puts the players' cards on the dealer's line, or just over it."""

import pytest

from tests.table.felt import laid

ROW, OVER = 0.5, 2.5  # the line is at 2.88
DEAL = ("KS", 3, OVER), ("5S", 9, OVER), ("9H", 6, ROW), ("3D", 3.4, OVER - 0.6), ("4D", 9.4, OVER - 0.6)
TOP_HALF = [[0, 0], [1, 0], [1, 0.5], [0, 0.5]]


@pytest.mark.parametrize("at_once", [False, True])
def test_hands_that_begin_just_over_the_line_are_the_players(at_once):
    felt = laid(*DEAL, at_once=at_once)
    assert (felt.line, felt.seen) == ("9 | 1: K 3 = hit | 2: 5 4 = hit", 5)


@pytest.mark.parametrize("at_once", [False, True])
def test_such_a_hand_keeps_a_hit_that_steps_up_to_the_row(at_once):
    felt = laid(*DEAL, ("7C", 3.8, OVER - 1.2), ("8D", 7.1, ROW), at_once=at_once)
    assert felt.line == "9 8 | 1: K 3 7 = win | 2: 5 4 = lose"


def test_a_later_card_that_falls_short_of_the_row_is_still_the_dealers():
    felt = laid(("KS", 3), ("9H", 6, ROW), ("QD", 3.3), ("2D", 7.1, ROW), ("8C", 8.2, ROW + 1.5))
    assert felt.line == "9 2 8 | 1: K Q = win"


def test_a_dealers_row_may_step_towards_the_players():
    row = [(name, 6 + 0.3 * at, ROW + 0.55 * at) for at, name in enumerate(["2H", "3D", "4C", "KC"])]
    assert laid(("KS", 3, 4), ("QD", 3.3, 4), *row, at_once=True).line == "2 3 4 K | 1: K Q = win"


def test_a_dealers_row_may_lie_near_the_line_too():
    table = ("KS", 3, 4), ("QD", 3.3, 4), ("9H", 6, OVER - 0.2), ("8D", 7.2, OVER)
    assert laid(*table, at_once=True).line == "9 8 | 1: K Q = win"


def test_a_zone_that_was_drawn_for_the_dealer_has_no_leeway():
    assert laid(*DEAL, table={"dealer_zone": TOP_HALF}).state["hands"] == []


def test_nor_has_a_hand_that_lies_well_over_the_line():
    assert laid(*DEAL, table={"dealer_line": 0.7}).state["hands"] == []


def test_nor_have_the_dealers_own_cards_when_the_players_sit_well_below_it():
    table = ("KS", 3), ("8D", 3.3), ("10H", 6, ROW), ("6D", 6, OVER - 0.5), ("7C", 6.3, OVER)
    assert laid(*table, at_once=True).line == "10 6 7 | 1: K 8 = win"


def test_an_upcard_near_the_line_stays_the_dealers_when_a_stray_shows_behind_it():
    felt = laid(("KS", 9, 4), ("10H", 5, OVER), ("3D", 9.3, 4), ("4C", 4, ROW))
    assert (felt.state["status"], felt.line) == ("impossible-table", "10 4 | 1: K 3")


def test_nor_does_a_card_that_was_there_first_make_a_player_of_it():
    felt = laid(("4C", 4, ROW), ("KS", 9, 4), ("10H", 5, OVER), ("3D", 9.3, 4))
    assert (felt.state["status"], len(felt.state["hands"])) == ("impossible-table", 1)


def test_an_upside_down_table_is_not_advised_while_its_dealer_has_one_card():
    felt = laid(("KS", 3, OVER), ("5S", 6, ROW), ("9H", 6, 5.5), ("3D", 3.3, OVER))
    assert felt.line == "5 | 1: K 3 = unclear | 2: 9"


def test_nor_has_it_an_outcome_if_it_is_first_seen_finished():
    table = (
        ("KS", 2, OVER),
        ("9D", 2.3, OVER),
        ("10S", 6, ROW),
        ("8C", 6.3, ROW),
        ("9H", 6, 4),
        ("AD", 7.6, 4),
    )
    assert {hand["outcome"] for hand in laid(*table, at_once=True).state["hands"]} == {None}


def test_a_pair_that_lies_over_the_line_can_be_split():
    felt = laid(("8S", 3, OVER), ("9H", 6, ROW), ("8D", 3.3, OVER))
    felt.slide("8D", 4.6, OVER)
    felt.show()
    assert felt.line == "9 | 1: 8 | 1: 8"

"""When new cards begin a new round although no empty table was seen."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt

DEALERS, PLAYERS = ("9H", "8D"), ("KS", "3D", "5S", "4D")


@pytest.mark.parametrize(
    ("played", "gone", "at", "number"),
    [
        pytest.param(True, DEALERS, (6,), 2, id="over, and the dealer's have gone"),
        pytest.param(True, PLAYERS[:2], (3,), 2, id="over, and half of the players' have"),
        pytest.param(False, ("9H", *PLAYERS[:2]), (3,), 2, id="the dealer's and half of the players'"),
        pytest.param(True, ("9H", *PLAYERS), (5.5, DEALER_Y), 2, id="an upcard beside the last old card"),
        pytest.param(True, ("9H", "KS"), (5.5, DEALER_Y), 2, id="an upcard after a sweep that was begun"),
        pytest.param(True, ("8D", *PLAYERS[:2]), (9.6,), 1, id="a card on a whole hand"),
        pytest.param(True, (), (6,), 1, id="only over"),
        pytest.param(False, ("9H",), (6,), 1, id="only the dealer's"),
        pytest.param(False, PLAYERS[:2], (3,), 1, id="only the players'"),
        pytest.param(True, PLAYERS, (7.4, DEALER_Y), 1, id="the dealer draws after busts were cleared"),
    ],
)
def test_it_takes_two_signs(felt, played, gone, at, number):
    if played:
        felt.reveal("8D")
    if gone:
        felt.take(*gone)
    felt.lay("2C", *at)
    assert felt.state["round"] == number


def test_an_unread_card_begins_none(felt):
    felt.reveal("8D")
    felt.take(*PLAYERS[:2])
    felt.lay("?", 3)
    assert felt.state["round"] == 1


def test_a_card_that_is_put_down_again_has_not_gone(felt):
    felt.take("9H", *PLAYERS[:2])
    felt.put("9H", 5.5, DEALER_Y)
    felt.lay("2C", 9.6)
    assert (felt.state["round"], felt.seen) == (1, 6)


def test_two_faces_of_three_may_recur_in_a_hidden_deal(felt):
    felt.reveal("8D")
    felt.cards = {}
    felt.put("4D", 3)
    felt.put("8D", 9)
    felt.lay("2C", 5.5, DEALER_Y)
    assert (felt.line, felt.seen) == ("2 | 1: 4 | 2: 8", 9)


def test_after_a_misdeal_a_lone_card_in_the_dealers_place_is_the_next_upcard(felt):
    felt.table.command(commands.VoidRound())
    felt.take("9H", "#", *PLAYERS[:2])
    felt.lay("2C", 5.5, DEALER_Y)
    assert (felt.line, felt.state["round"]) == ("2", 2)


def test_a_swept_round_does_not_close_before_the_first_look_after_a_restart(felt):
    felt.take()
    felt.restart()
    assert felt.state["round"] == 1


def test_a_swept_face_is_forgotten_after_a_while(felt):
    felt.reveal("8D")
    felt.take()
    felt.wait(6)
    felt.lay("KS", 12, 3.6)
    assert felt.seen == 7


def test_a_glimpse_of_the_sweep_does_not_make_the_discards_new(felt):
    felt.reveal("8D")
    felt.take()
    count = felt.state["shoe"]["running_count"]
    felt.lay("?", 6)
    felt.lay("KS", 12, 3.6)
    assert felt.state["shoe"]["running_count"] == count


def test_a_correction_does_not_follow_a_card_into_the_next_round(felt):
    felt.table.command(commands.SetCard(felt.id_of("3"), "7"))
    felt.reveal("8D")
    felt.take(*DEALERS, "KS", "5S", "4D")
    felt.wait(2)
    for card in (("6C", 5.5, DEALER_Y), ("10H", 3.6)):
        felt.lay(*card)
    assert felt.line == "6 | 1: ? 10 = unread"


def test_a_settled_hand_that_is_nudged_and_has_a_suit_misread_begins_none(felt):
    felt.reveal("8D")
    felt.slide("KS", 3.3)
    felt.slide("3D", 3.6)
    felt.change("3D", suit="H")
    felt.show()
    assert (felt.state["round"], felt.seen) == (1, 6)


def test_a_hand_that_leaves_in_the_look_that_shows_the_hole_card_has_surrendered():
    felt = Felt(rules={"surrender": True})
    felt.deal("10H", "KS 6D", "9S 9D")
    del felt.cards["KS"], felt.cards["6D"]
    felt.reveal("7C")
    felt.take()
    assert [hand["outcome"] for hand in felt.table.take_closed_rounds()[0]["hands"]] == ["surrender", "win"]


def test_a_hit_while_the_upcard_is_lifted_begins_no_round_although_a_bust_was_cleared():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5C 4C")
    felt.lay("QD", 3.6)
    felt.take("KS", "3D", "QD")
    felt.take("9H")
    felt.lay("2S", 9.6)
    felt.lay("9H", 5.5, DEALER_Y)
    assert (felt.line, felt.seen) == ("9 # | 2: 5 4 2 = hit", 7)


def test_the_dealer_draws_on_while_the_upcard_is_out_of_sight_and_a_bust_has_been_cleared():
    felt = Felt()
    felt.deal("9S", "KH 6D", "JH 8C")
    felt.lay("QC", 3.6)
    felt.take("KH", "6D", "QC")
    felt.take("9S")
    felt.reveal("7C", "8D")
    felt.lay("9S", 5.1, DEALER_Y)
    assert (felt.line, felt.seen, felt.state["round"]) == ("9 7 8 | 2: J 8 = win", 8, 1)


@pytest.mark.parametrize("hole_card", ["8D", "4D"])
def test_the_next_upcard_may_come_before_the_last_hole_card_has_gone(hole_card):
    felt = Felt()
    felt.deal("9S", "KH 6D")
    felt.lay("QC", 6.6)
    felt.take("KH", "6D", "QC")
    felt.reveal(hole_card)
    felt.take("9S")
    felt.lay("5C", 4.5, DEALER_Y)
    felt.take(hole_card)
    felt.lay("2C", 6)
    felt.lay("9H", 6.3)
    assert felt.line == "5 | 1: 2 9 = double"


@pytest.mark.parametrize(("upcard_x", "x"), [(6.2, 7.6), (5.5, 3.8)], ids=["near its place", "put aside"])
def test_a_swept_face_that_shows_in_the_next_dealers_row_may_be_dealt_again(upcard_x, x):
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.reveal("8D")
    felt.take()
    felt.wait(2)
    for card in (("QS", 6), ("9D", 6.3), ("10C", upcard_x, DEALER_Y), ("8D", x, DEALER_Y)):
        felt.put(*card)
    felt.show()
    assert (felt.line, felt.seen) == ("? 10 | 1: Q 9 = unread", 8)


def test_a_discard_that_shows_with_the_next_deal_is_no_part_of_it():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.reveal("8D")
    felt.take()
    for card in (("QS", 6), ("9D", 6.3), ("10C", 5.5, DEALER_Y), ("8D", 11.5, DEALER_Y)):
        felt.put(*card)
    felt.show()
    assert (felt.line, felt.seen) == ("10 | 1: Q 9 = stand", 7)


@pytest.fixture
def swept_unseen():
    """An unfinished round has gone, but an arm lies on the upcard's place."""
    felt = Felt()
    felt.deal("AC", "QH 7S")
    felt.wait(2)
    felt.hide("AC")
    felt.take("QH", "7S", "#")
    return felt


@pytest.mark.parametrize("first", ["3D", "QH", "QD"], ids=["new", "the same face", "its other suit"])
def test_two_new_faces_begin_the_next_round_although_an_old_place_is_covered(swept_unseen, first):
    felt = swept_unseen
    for card in ((first, 6), ("9S", 6.3), ("6H", 6.1, DEALER_Y)):
        felt.put(*card)
    felt.show()
    assert (felt.line.split(" = ")[0], felt.seen) == (f"6 | 1: {first[0]} 9", 6)


@pytest.mark.parametrize("first", ["3D", "QH", "QD"], ids=["new", "the same face", "its other suit"])
@pytest.mark.parametrize("arm_leaves", [True, False])
def test_a_deal_beside_the_covered_upcard_waits_as_a_whole(swept_unseen, first, arm_leaves):
    felt = swept_unseen
    for card in ((first, 6), ("9S", 6.3), ("6H", 6.5, DEALER_Y)):
        felt.put(*card)
    felt.show()
    felt.wait(2.5)
    assert (felt.line, felt.state["status"]) == ("-", "blocked")
    if arm_leaves:
        del felt.cards["AC"]
    felt.show(after=0.1 if arm_leaves else 0.6)
    assert (felt.line.split(" = ")[0], felt.seen) == (f"6 | 1: {first[0]} 9", 6)


def test_hits_to_a_held_hand_are_no_deal_when_the_hole_card_is_turned_beside_the_covered_upcard(swept_unseen):
    felt = swept_unseen
    for card in (("AD", 6.6), ("2S", 6.9), ("8H", 6.5, DEALER_Y)):
        felt.put(*card)
    felt.show()
    assert (felt.line, felt.state["status"]) == ("-", "blocked")
    felt.change("AC", hidden_since=None)
    felt.put("QH", 6)
    felt.lay("7S", 6.3)
    assert (felt.line, felt.seen) == ("A 8 | 1: Q 7 A 2 = win", 6)


def test_a_like_face_does_not_bring_a_swept_round_back(swept_unseen):
    felt = swept_unseen
    felt.lay("AS", 6, 4)
    felt.wait(4)
    assert (felt.line, felt.seen) == ("- | 2: A", 4)


def test_a_suit_may_be_misread_when_another_card_of_the_round_is_back(swept_unseen):
    felt = swept_unseen
    felt.put("QD", 6)
    felt.lay("7S", 6.3)
    felt.change("AC", hidden_since=None)
    felt.show()
    assert (felt.line, felt.seen) == ("A | 1: Q 7 = stand", 3)


def test_a_table_that_would_look_empty_is_blocked_while_its_one_new_card_waits(swept_unseen):
    felt = swept_unseen
    assert felt.state["status"] == "ok"
    felt.lay("9S", 6)
    assert (felt.line, felt.state["status"]) == ("-", "blocked")
    felt.take("AC")
    assert (felt.line, felt.state["status"]) == ("- | 1: 9", "ok")


def test_an_old_card_that_an_arm_hid_for_long_stays_out_of_the_next_round(felt):
    felt.reveal("8D")
    felt.hide("5S")
    felt.take("9H", "8D", "KS", "3D", "4D")
    felt.deal("7C", "2S 3S", places=[3])
    felt.wait(8)
    felt.change("5S", hidden_since=None)
    felt.show()
    assert (felt.line, felt.seen) == ("7 # | 1: 2 3 = hit", 9)


def test_the_dealer_may_turn_and_draw_under_an_arm_while_the_hand_is_held(swept_unseen):
    felt = swept_unseen
    felt.put("2H", 6.7, DEALER_Y)
    felt.lay("5D", 7.1, DEALER_Y)
    felt.change("AC", hidden_since=None)
    felt.put("QH", 6)
    felt.lay("7S", 6.3)
    assert (felt.line, felt.state["round"]) == ("A 2 5 | 1: Q 7 = lose", 1)


def test_an_upcard_that_is_nudged_while_the_hand_is_held_may_be_read_in_its_other_suit():
    felt = Felt()
    felt.deal("10H", "5S 3D")
    felt.take("5S", "3D")
    del felt.cards["10H"]
    felt.lay("10D", 5.4, DEALER_Y)
    felt.put("5S", 6)
    felt.lay("3D", 6.3)
    assert (felt.line, felt.seen) == ("10 # | 1: 5 3 = hit", 3)

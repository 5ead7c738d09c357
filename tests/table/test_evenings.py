"""Fidgety evenings against the truth, and the kinds of fault that they have shown."""

import pytest

from device.geometry import centre
from service.table import commands
from tests.table.evening import Evening
from tests.table.felt import Felt


def test_no_evening_misleads_and_nearly_all_are_right_at_every_pause():
    faults = {seed: verdict for seed in range(30) if (verdict := Evening(seed).play(5)) != "right"}
    assert len(faults) <= 1 and "misled" not in faults.values(), faults


def with_the_first_card_buried(hand):
    felt = Felt()
    felt.deal("9H", hand)
    felt.change(hand.split()[0], buried=True)
    felt.show()
    felt.wait(2)
    return felt


@pytest.mark.parametrize(("hit", "line"), [("5D", "5 8 5 = stand"), ("5H'", "5 8 ? = unread")])
def test_a_hit_is_not_taken_for_the_buried_card_of_a_hand_that_was_slid_earlier(hit, line):
    """With the very same face it may be that card, pulled out."""
    felt = with_a_buried_card_that_has_no_track("5H 8S")
    felt.lay(hit, 7.4)
    felt.wait(1.2)
    assert (felt.line, felt.seen) == (f"9 # | 1: {line}", 4)


def test_a_slid_card_that_is_unread_at_first_is_not_the_one_buried_under_it():
    felt = with_the_first_card_buried("JD 3D")
    del felt.cards["JD"], felt.cards["3D"]
    felt.lay("?", 6.2)
    felt.change("?", rank="3", suit="D")
    felt.show()
    felt.wait(1.2)
    assert (felt.line, felt.seen) == ("9 # | 1: J 3 = hit", 3)


def test_of_two_slid_cards_with_one_face_the_upper_is_the_one_that_shows():
    felt = with_the_first_card_buried("3S 3S'")
    felt.slide("3S'", 5.7)
    felt.take("3S")
    felt.wait(1.2)
    assert (felt.line, felt.seen) == ("9 # | 1: 3 3 = hit", 3)


@pytest.mark.parametrize("aside", [0, 0.4])
def test_a_hand_that_cannot_draw_is_put_down_card_by_card_with_the_first_unread(aside):
    felt = Felt()
    felt.deal("9H", "7S 5S", "KC 4D")
    felt.lay("9C", 3.6)
    felt.take("7S", "5S", "9C")
    for name, x in (("?", 3), ("5S", 3.3), ("9C", 3.6)):
        felt.lay(name, x + aside)
    felt.change("?", rank="7", suit="S")
    felt.show()
    assert ([hand["total"] for hand in felt.state["hands"]], felt.seen) == ([21, 14], 6)


def test_a_hit_to_a_held_hand_is_no_card_of_a_bust_that_was_cleared():
    felt = Felt()
    felt.deal("9H", "KS 4D", "2C 3C")
    felt.lay("QS", 3.6)
    felt.take("KS", "4D", "QS")
    felt.take("2C", "3C")
    felt.lay("4D", 9.6)
    felt.put("2C", 9)
    felt.lay("3C", 9.3)
    assert (felt.line, felt.seen) == ("9 # | 2: 2 3 4 = hit", 7)


def test_a_quick_deal_after_everyone_has_bust_may_begin_with_a_like_card():
    felt = Felt()
    felt.deal("9H", "QS 3H")
    felt.lay("KH", 6.6)
    felt.take()
    felt.deal("7D", "QC 5S")
    assert (felt.line, felt.seen) == ("7 # | 1: Q 5 = hit", 7)


def test_split_hands_keep_their_cards_when_the_whole_table_seems_to_move():
    felt = Felt()
    felt.deal("6H", "2H 2D")
    felt.slide("2D", 8)
    felt.show()
    felt.lay("7H", 6.3)
    felt.lay("QH", 6.6)
    for name, card in list(felt.cards.items()):
        x, y = centre(card.corners)
        felt.slide(name, x + 0.5, y)
    felt.show()
    assert (felt.line, felt.seen) == ("6 # | 1: 2 7 Q = stand | 1: 2", 5)


@pytest.mark.parametrize(("shape", "slid_to", "rest"), [(6.2, 8, 0), (6.8, 7.6, 1)])
def test_a_split_is_seen_once_a_hand_that_passed_for_a_card_has_left(shape, slid_to, rest):
    felt = Felt()
    felt.deal("6H", "AC AD")
    felt.lay("?", shape, 6.3)
    felt.slide("AD", slid_to)
    felt.show()
    felt.wait(rest)
    felt.take("?")
    felt.wait(1.2)
    assert felt.line == "6 # | 1: A | 1: A"


def test_a_card_waits_only_briefly_beside_a_buried_one_of_its_rank_and_colour():
    felt = with_the_first_card_buried("5H 5S")
    felt.lay("5D", 4.2)
    felt.wait(3.5)
    assert felt.line == "9 # | 1: 5 | 1: 5"


def test_a_shuffle_after_everyone_has_bust_outlasts_an_unread_shape():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.lay("QD", 6.6)
    felt.table.command(commands.Shuffle())
    felt.lay("?", 6.9)
    felt.take()
    felt.wait(5)
    assert felt.seen == 0


def with_a_buried_card_that_has_no_track(hand):
    felt, (under, top) = with_the_first_card_buried(hand), hand.split()
    felt.slide(top, 7)
    felt.take(under)
    felt.wait(2)
    return felt


def test_a_buried_card_that_comes_out_as_its_hand_is_spread_may_have_its_suit_misread():
    felt = with_a_buried_card_that_has_no_track("5H 8S")
    felt.slide("8S", 7.5)
    felt.lay("5D", 6.8)
    assert (felt.line, felt.seen) == ("9 # | 1: 5 8 = hit", 3)


def test_the_buried_card_of_a_pair_may_show_before_the_other_is_seen_to_be_split_off():
    felt = with_a_buried_card_that_has_no_track("8H 8S")
    felt.hide("8S")
    felt.lay("8H", 6.7)
    felt.slide("8S", 8.5)
    felt.show()
    assert (felt.line, felt.seen) == ("9 # | 1: 8 | 1: 8", 3)


def test_the_covered_place_that_a_card_was_slid_from_withholds_no_advice():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.hide("3D")
    felt.lay("3D'", 6.7)
    felt.wait(1)
    felt.show()
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit", 3)

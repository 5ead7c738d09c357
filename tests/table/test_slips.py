"""A slip of the dealer's or the tracker's is put right once the cards are."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt, laid


@pytest.fixture
def felt():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.wait(2)
    return felt


def test_an_upcard_that_is_exchanged_is_no_second_card_of_the_dealers(felt):
    felt.take("9H")
    felt.lay("KD", 5.5, DEALER_Y)
    felt.wait(6)
    assert (felt.line, felt.seen) == ("K # | 1: K 3 = hit", 4)


def test_a_hand_that_draws_after_its_busting_card_was_taken_back_is_not_bust(felt):
    felt.lay("QC", 6.6, 5.3)
    felt.wait(2)
    felt.take("QC")
    felt.wait(6)
    felt.lay("2C", 6.9, 5.0)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 2 = hit", 5)


def test_a_corrected_card_stays_when_the_tracker_takes_it_back(felt):
    felt.lay("?", 6.6, 5.3)
    felt.table.command(commands.SetCard(felt.id_of(None), "7", None))
    felt.show(retracted=[felt.cards.pop("?").id])
    felt.wait(10)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 7 = stand", 4)


def test_a_swept_face_that_opens_a_hand_in_a_new_place_is_no_discard(felt):
    felt.reveal("QC")
    felt.take()
    felt.wait(2)
    felt.lay("KS", 2)
    felt.lay("6D", 5.5, DEALER_Y)
    felt.lay("5D", 3.1)
    assert (felt.line, felt.seen) == ("6 | 2: K 5 = stand", 7)


def test_a_hit_is_pulled_from_the_wrong_hand_to_beside_the_right_one():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5C 4C", places=[3, 6.3])
    felt.lay("2H", 5.5)
    assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 2 = hit"
    felt.slide("2H", 4.4)
    felt.show()
    assert felt.line == "9 # | 1: K 3 2 = hit | 2: 5 4 = hit"


@pytest.mark.parametrize("x", [5.6, 6.4])
def test_a_hand_that_shows_at_once_across_the_dealers_line_stays_whole(x):
    felt = Felt()
    felt.put("4C", 5, 0.9)
    felt.put("AD", x, 2.7)
    felt.lay("3D", 6, 3.4)
    assert felt.line in ("4 | 1: 3 A = hit", "4 | 1: A 3 = hit")


class TestAFoundDealerIsNotUnseated:
    def test_by_a_hit_that_lies_clear_of_its_hand(self):
        felt = Felt(table={"find_dealer": True})
        for card, x in (("KS", 2), ("3D", 2.3), ("9C", 9), ("7C", 9.3)):
            felt.lay(card, x)
        felt.lay("6H", 5.5, DEALER_Y)
        felt.wait(5)
        felt.lay("AD", 4.0)
        felt.wait(5)
        assert felt.line.startswith("6 | 1: K 3 A = stand")

    @pytest.mark.parametrize("order", [["KH", "#"], ["#", "KH"]])
    def test_by_a_stray_once_the_hole_card_was_turned(self, order):
        felt = Felt(table={"find_dealer": True})
        felt.lay("KS", 2)
        felt.lay("3D", 2.3)
        for card in order:
            felt.lay(card, 6.7 if card == "#" else 5.5, DEALER_Y)
            felt.wait(5 if card == "KH" and "#" not in felt.cards else 0)
        felt.reveal("7S")
        felt.lay("5C", 11, 2)
        felt.wait(5)
        assert felt.line.startswith("K 7 | 1: K 3 = lose")


@pytest.mark.parametrize(
    "removed, hit, line", [("5H", "5D", "9 # | 1: K 3 5 = stand"), ("?", "7C", "9 # | 1: K 3 7 = stand")]
)
def test_a_hit_in_the_place_of_a_removed_card_counts(felt, removed, hit, line):
    felt.lay(removed, 6.6, 5.3)
    felt.table.command(commands.RemoveCard(felt.state["hands"][0]["cards"][2]["id"]))
    felt.take(removed)
    felt.lay(hit, 6.6, 5.3)
    assert (felt.line, felt.seen) == (line, 4)


def test_a_removed_card_that_lies_buried_is_not_a_neighbours_hit():
    felt = Felt()
    felt.deal("9H", "5H 3D", "KS 4C", places=[4, 7])
    felt.lay("9C", 4.05, 5.5)
    felt.change("5H", buried=True)
    felt.show()
    felt.table.command(commands.RemoveCard(felt.id_of("5")))
    felt.lay("5H'", 7.6, 5.3)
    assert felt.line == "9 # | 1: 3 9 = hit | 2: K 4 5 = stand"


def test_a_card_that_is_held_for_long_counts_once_although_its_suit_is_then_misread(felt):
    felt.lay("5H", 6.6, 5.3)
    felt.wait(2)
    felt.take("5H")
    felt.wait(6)
    felt.lay("5D", 6.6, 5.3)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 5 = stand", 4)


def test_a_hit_that_is_tucked_under_its_hand_at_once_is_not_forgotten(felt):
    felt.lay("7C", 6.6, 5.3)
    felt.slide("KS", 7)
    felt.slide("3D", 7.3, 5.4)
    felt.take("7C")
    felt.wait(3)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 ? = unread", 4)


@pytest.mark.parametrize("buried", [False, True])
def test_a_hit_of_the_rank_and_colour_of_a_covered_card_waits_for_that_to_show(buried):
    felt = Felt()
    felt.deal("9H", "8S 5H")
    felt.hide("5H")
    felt.lay("5D", 6.6, 5.3)
    felt.wait(5)
    assert felt.line == "9 # | 1: 8 5 = unclear"
    felt.change("5H", hidden_since=None, buried=buried)
    felt.show()
    assert (felt.line, felt.seen) == ("9 # | 1: 8 5 5 = stand", 4)


def test_a_hit_that_is_covered_as_soon_as_it_is_read_withholds_the_advice(felt):
    felt.put("7C", 6.9, 5.3)
    felt.hide("7C")
    felt.show()
    assert felt.line == "9 # | 1: K 3 = unclear"


def test_an_upcard_that_gives_way_to_another_card_settles_nothing_until_it_is_back():
    felt = Felt(rules={"peek": False})
    felt.deal("9H", "KS 3D")
    felt.take("#")
    felt.take("9H")
    felt.lay("KD", 4.3, DEALER_Y)
    felt.wait(2)
    assert felt.line == "? K | 1: K 3 = unread"
    felt.lay("9H", 5.5, DEALER_Y)
    assert (felt.line, felt.seen) == ("9 K | 1: K 3 = lose", 4)


def test_a_card_of_the_split_rank_opens_no_hand_once_both_have_two():
    felt = Felt()
    felt.deal("6H", "8S 8D")
    felt.slide("8D", 9)
    felt.show()
    felt.lay("3C", 6.3, 5.4)
    felt.lay("2C", 9.3, 5.4)
    felt.lay("8C", 4.4)
    felt.wait(5)
    assert felt.line == "6 # | 1: 8 3 8 = stand | 1: 8 2 = double"


def test_an_unread_card_stays_where_a_person_moved_it_when_it_is_read():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D", places=[4, 6.3])
    felt.lay("?", 5.5, 5.3)
    felt.table.command(commands.MoveCard(felt.id_of(None), felt.state["hands"][0]["id"]))
    felt.hide("4D")
    felt.change("?", rank="4", suit="C")
    felt.show()
    felt.change("4D", hidden_since=None)
    felt.show()
    assert felt.line == "9 # | 1: K 3 4 = stand | 2: 5 4 = hit"


def test_a_shuffle_does_not_take_a_round_that_only_seemed_over(felt):
    felt.lay("4C", 4.4, DEALER_Y)
    felt.table.command(commands.Shuffle())
    felt.show(retracted=[felt.cards.pop("4C").id])
    assert felt.seen == 3


def test_a_shuffle_keeps_a_finished_round_whose_cards_become_unreadable(felt):
    felt.reveal("KD")
    felt.table.command(commands.Shuffle())
    felt.change("KD", rank=None, suit=None)
    felt.show()
    felt.take()
    felt.wait(5)
    assert felt.seen == 0


def test_a_card_that_is_glimpsed_beside_a_new_hit_was_a_misreading(felt):
    felt.put("2C", 6.6, 5.3)
    felt.lay("7C", 6.9, 5.2)
    felt.take("7C")
    felt.wait(1.2)
    assert (felt.line, felt.seen) == ("9 # | 1: K 3 2 = hit", 4)


def test_a_lower_card_that_is_lost_from_a_hand_first_seen_whole_shows_as_unread():
    felt = laid(("KS", 6), ("3D", 6.3), ("2C", 6.6), ("9H", 5.5, DEALER_Y), at_once=True)
    felt.wait(2)
    felt.take("3D")
    felt.wait(6)
    assert (felt.line, felt.seen) == ("9 | 1: K ? 2 = unread", 4)

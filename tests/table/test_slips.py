"""A slip of the dealer's or the tracker's is put right once the cards are."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt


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

"""Ways of dealing, and interruptions, that could turn into wrong advice or a card counted twice."""

import pytest

from device.geometry import centre
from service.table import commands
from tests.table.felt import DEALER_Y, Felt


class TestNeighbours:
    def test_first_cards_seen_together_with_the_upcard_are_not_one_hand(self):
        felt = Felt()
        felt.put("5H", 5)
        felt.put("6D", 7)
        felt.lay("6S", 5.5, DEALER_Y)
        assert felt.line == "6 | 1: 5 | 2: 6"

    def test_both_second_cards_at_once_part_two_seats(self):
        felt = Felt()
        felt.lay("2H", 5)
        felt.lay("3D", 7)
        felt.lay("6S", 5.5, DEALER_Y)
        felt.wait(5)
        felt.put("4H", 5.3)
        felt.lay("2C", 7.3)
        assert felt.line == "6 | 1: 2 4 = hit | 2: 3 2 = hit"

    def test_two_seats_dealt_side_by_side_and_a_card_between_them(self):
        felt = Felt()
        for name, x, y in (("2H", 3, 5), ("3H", 6.3, 5), ("6S", 5, 1), ("4H", 4.1, 5), ("5H", 7.4, 5)):
            felt.lay(name, x, y)
        assert felt.line == "6 | 1: 2 4 = hit | 2: 3 5 = hit"
        felt.lay("9D", 5.2, 5)
        felt.wait(5)
        assert [hand["advice"] for hand in felt.state["hands"]] == [None] * 3

    @pytest.mark.parametrize(
        ("second", "line"), [("6H", "6 | 1: A 6 2 = stand"), ("AD", "6 | 1: A 2 | 1: A")]
    )
    def test_a_card_laid_on_the_first_of_two_is_a_hit_or_a_split(self, second, line):
        felt = Felt()
        felt.lay("AH", 5)
        felt.lay("6S", 5.5, DEALER_Y)
        felt.lay(second, 6.4)
        felt.lay("2C", 4.9)
        assert felt.line == line

    def test_a_pair_spread_out_where_splitting_is_forbidden(self):
        felt = Felt(rules={"split_hands": 1})
        felt.deal("10S", "7H 7D")
        felt.slide("7D", 7.05)
        felt.show()
        felt.lay("4C", 7.35)
        assert felt.line == "10 # | 1: 7 7 4 = stand"


class TestCountedOnce:
    def test_an_added_card_that_is_found_unread_and_then_read(self):
        felt = Felt()
        felt.deal("10S", "5H 3D")
        felt.table.command(commands.AddCard("5", felt.state["hands"][0]["id"]))
        felt.lay("?", 6.6)
        felt.change("?", rank="5", suit="C")
        felt.show()
        assert (felt.line, felt.seen) == ("10 # | 1: 5 3 5 = hit", 4)

    def test_a_split_card_that_is_unread_at_first(self):
        felt = Felt()
        felt.deal("6S", "AH AD")
        del felt.cards["AD"]
        felt.lay("?", 8)
        felt.change("?", rank="A", suit="D")
        felt.show()
        assert (felt.line, felt.seen) == ("6 # | 1: A | 1: A", 3)

    def test_a_card_held_for_a_long_time(self):
        felt = Felt()
        felt.deal("10S", "10H 2D")
        felt.take("2D")
        felt.wait(6)
        felt.lay("2D", 6.3)
        assert (felt.line, felt.seen) == ("10 # | 1: 10 2 = hit", 3)

    @pytest.mark.parametrize("interruption", [Felt.restart, Felt.lose_camera])
    def test_play_that_went_on_unseen(self, interruption):
        felt = Felt()
        felt.deal("6S", "5H 3D")
        interruption(felt)
        del felt.cards["#"]
        felt.put("9C", 6.6)
        felt.put("KD", 6.7, DEALER_Y)
        felt.lay("4D", 7.1, DEALER_Y)
        assert (felt.line, felt.seen) == ("6 K 4 | 1: 5 3 9 = lose", 6)

    @pytest.mark.parametrize("interruption", [Felt.restart, Felt.lose_camera])
    def test_a_removed_card_stays_removed(self, interruption):
        felt = Felt()
        felt.deal("10S", "10H 2D")
        felt.lay("5C", 6.6)
        felt.table.command(commands.RemoveCard(felt.id_of("5")))
        interruption(felt)
        felt.show()
        assert (felt.line, felt.seen) == ("10 # | 1: 10 2 = hit", 3)

    def test_a_shuffle_straight_after_a_misdeal_was_swept(self):
        felt = Felt()
        felt.deal("10S", "10H 6D")
        felt.take()
        felt.table.command(commands.Shuffle())
        felt.wait(5)
        assert felt.seen == 0


class TestSlowSweeps:
    @pytest.fixture
    def bust(self):
        felt = Felt()
        felt.deal("10S", "10H 6D")
        felt.lay("9C", 6.6)
        felt.wait(2)
        return felt

    @pytest.mark.parametrize("first", ["9C", "10S"])
    def test_a_bust_stays_a_bust(self, bust, first):
        bust.take(first)
        bust.wait(6)
        assert bust.state["hands"][0]["outcome"] == "lose"
        bust.take()
        bust.wait(2)
        assert bust.table.take_closed_rounds()[0]["hands"][0]["outcome"] == "lose"

    def test_a_bust_that_is_squared_up_is_listed_whole(self, bust):
        del bust.cards["6D"]
        bust.slide("10H", 6.4)
        bust.slide("9C", 6.7)
        bust.show()
        bust.wait(6)
        assert (bust.line, bust.seen) == ("10 # | 1: 10 6 9 = lose", 4)
        bust.take("10H", "9C")
        assert bust.line == "10 #"

    def test_a_bust_keeps_a_card_that_is_lost_under_a_later_one(self, bust):
        bust.take("6D")
        bust.wait(6)
        assert (bust.line, bust.seen) == ("10 # | 1: 10 6 9 = lose", 4)

    def test_a_hand_is_settled_with_a_card_that_was_lost_just_before_the_dealer_played(self):
        felt = Felt()
        felt.deal("10S", "10H 8D")
        felt.take("10H")
        felt.wait(1)
        felt.reveal("7C")
        felt.wait(6)
        assert felt.line == "10 7 | 1: 10 8 = win"

    def test_the_dealer_is_listed_with_a_card_that_is_lost_under_a_later_one(self):
        felt = Felt()
        felt.deal("9S", "10H 8D")
        x, y = centre(felt.cards["9S"].corners)
        felt.lay("5C", x + 0.3, y)
        felt.lay("6C", x + 0.6, y)
        felt.take("5C")
        felt.wait(6)
        assert felt.line == "9 5 6 # | 1: 10 8 = lose"

    def test_a_bust_card_that_was_lifted_off_a_straightened_hand_does_not_settle_it(self, bust):
        del bust.cards["9C"]
        bust.slide("10H", 6.4)
        bust.slide("6D", 6.7)
        bust.show()
        bust.wait(2)
        bust.lay("2C", 7.0)
        bust.wait(6)
        assert bust.line == "10 # | 1: 10 6 ? 2 = unread"

    def test_the_old_upcard_is_not_the_next_rounds(self, bust):
        bust.take("10H", "6D", "9C")
        bust.wait(3)
        bust.lay("9H", 6)
        bust.lay("4H", 6.3)
        assert bust.line == "# | 1: 9 4 = no-upcard"

    def test_the_hole_card_never_becomes_the_upcard(self):
        felt = Felt()
        felt.deal("10S", "10H 3D")
        felt.reveal("5C")
        felt.take("10S")
        felt.wait(6)
        assert felt.state["hands"][0]["advice"] is None

    def test_a_hole_card_turned_by_mistake_and_turned_back(self):
        felt = Felt()
        felt.deal("10S", "5H 6D")
        felt.reveal("9C")
        felt.wait(2)
        del felt.cards["9C"]
        felt.lay("#", 6.7, DEALER_Y)
        felt.wait(6)
        assert (felt.line, felt.seen) == ("10 # | 1: 5 6 = double", 4)

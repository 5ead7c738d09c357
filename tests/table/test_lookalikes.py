"""Moves that look like other moves. Each must be told apart, or else get no advice."""

import pytest

from tests.table.felt import DEALER_Y, PLAYER_Y, Felt


def advised(felt):
    """Every hand that was ever given a move, with the upcard."""
    return {
        f"{hand.split(': ')[1].split(' = ')[0]} v {line.split()[0]}"
        for line in felt.lines
        for hand in line.split(" | ")[1:]
        if hand.endswith(("hit", "stand", "double", "split"))
    }


class TestSplits:
    @pytest.mark.parametrize("moved_card_is_buried", [False, True])
    def test_the_moved_card_shows_only_after_the_first_hand_has_drawn(self, moved_card_is_buried):
        felt = Felt()
        felt.deal("6H", "8S 8D")
        felt.hide("8D")
        felt.lay("3C", 6.3, PLAYER_Y - 0.1)
        felt.change(
            "8D", buried=moved_card_is_buried, hidden_since=None if moved_card_is_buried else felt.now
        )
        felt.show()
        if moved_card_is_buried:
            felt.put("8D'", 8)
        else:
            felt.slide("8D", 8)
        felt.show()
        felt.wait(1.5)
        assert (felt.line, felt.seen) == ("6 # | 1: 8 3 = double | 1: 8", 4)

    def test_a_pair_put_down_edge_to_edge_is_not_split(self):
        felt = Felt()
        felt.deal("6H", "5S 5D")
        felt.take("5S", "5D")
        felt.put("5S", 6)
        felt.lay("5D", 7.03)
        assert felt.line == "6 # | 1: 5 5 = double"


class TestAFaceThatIsDealtAgain:
    def test_a_swept_face_is_the_next_upcard_in_another_place(self):
        felt = Felt()
        felt.deal("9H", "KS 9D")
        felt.reveal("8D")
        felt.take()
        felt.lay("5S", 6)
        felt.lay("KS", 8, DEALER_Y)
        felt.lay("6D", 6.3)
        assert (felt.line, felt.seen) == ("K | 1: 5 6 = double", 7)

    def test_a_face_of_a_cleared_bust_is_dealt_beside_another_hand(self):
        felt = Felt()
        felt.deal("9H", "KS 6D", "5S 4D")
        felt.lay("QC", 3.6)
        felt.wait(2)
        felt.take("KS", "6D", "QC")
        felt.lay("QC", 10.5)
        assert (felt.line, felt.seen) == ("9 # | 2: 5 4 Q = stand", 7)

    def test_a_round_swept_unfinished_and_begun_again_at_once_is_not_guessed_at(self):
        felt = Felt()
        felt.deal("9H", "KS 6D")
        felt.take()
        felt.deal("5C", "KS 2D")
        felt.wait(2)
        assert (felt.line, advised(felt)) == ("5 # | 1: K ? 2 = unread", {"K 6 v 9"})


class TestTidying:
    def test_a_hand_squared_onto_its_first_card_loses_no_card(self):
        felt = Felt()
        felt.deal("9H", "KS 5D")
        felt.lay("4C", 6.6)
        felt.wait(2)
        felt.slide("4C", 6.2)
        felt.take("5D")
        felt.wait(10)
        assert (advised(felt), felt.seen) == ({"K 5 v 9", "K 5 4 v 9"}, 4)


class TestCloseSeats:
    @pytest.mark.parametrize("apart", [2.2, 2.5])
    def test_each_player_gets_two_cards_at_once(self, apart):
        felt = Felt()
        felt.lay("9H", 5.5, DEALER_Y)
        for name, x in (("KS", 5), ("3D", 5.3), ("8S", 5 + apart), ("2D", 5.3 + apart)):
            felt.lay(name, x)
        assert felt.line == "9 | 1: K 3 = hit | 2: 8 2 = double"
        assert advised(felt) == {"K 3 v 9", "8 2 v 9"}

    @pytest.mark.parametrize("apart", [2.2, 2.5])
    def test_the_dealer_pauses_after_the_first_cards(self, apart):
        felt = Felt()
        felt.lay("KS", 5)
        felt.lay("5S", 5 + apart)
        felt.lay("9H", 5.5, DEALER_Y)
        felt.wait(5)
        felt.lay("9D", 5.3)
        felt.lay("3D", 5.3 + apart)
        assert felt.line == "9 | 1: K 9 = stand | 2: 5 3 = hit"
        assert advised(felt) == {"K 9 v 9", "5 3 v 9"}


class TestStrays:
    def test_a_hit_thrown_far_from_every_hand(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.lay("7C", 9.2)
        felt.wait(5)
        assert felt.state["hands"][0]["withheld"] == "unclear"

    def test_a_hit_that_lands_on_the_dealers_side_while_the_hole_card_is_down(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.lay("8C", 6.3, 2.7)
        felt.wait(2)
        assert [hand["outcome"] for hand in felt.state["hands"]] == [None]
        assert felt.state["led"] == "unsure"


class TestWhoDeals:
    def test_a_slow_dealer_takes_the_hole_card_first(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 2, 5.5), ("5S", 6, 5.5), ("#", 10, 2), ("9D", 2.3, 5.5), ("3D", 6.3, 5.5)):
            felt.lay(name, x, y)
            felt.wait(1)
        felt.lay("7H", 11.1, 2)
        assert felt.line == "7 # | 1: K 9 = stand | 2: 5 3 = hit"
        assert advised(felt) == {"K 9 v 7", "5 3 v 7"}

    def test_with_no_hole_card_a_pause_in_the_deal_makes_no_player_the_dealer(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 2, 5.5), ("5S", 6, 5.5), ("7H", 10, 2), ("9D", 2.3, 5.5)):
            felt.lay(name, x, y)
        felt.wait(2)
        felt.lay("3D", 6.3)
        felt.wait(1.2)
        assert advised(felt) == {"K 9 v 7", "5 3 v 7"}

    def test_an_upcard_that_is_lost_to_view_for_a_moment_makes_no_player_the_dealer(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 2, 5.5), ("5S", 6, 5.5), ("7H", 10, 2), ("9D", 2.3, 5.5)):
            felt.lay(name, x, y)
        felt.wait(0.5)
        felt.take("7H")
        felt.wait(0.5)
        assert advised(felt) == set()

    def test_cards_laid_side_by_side_form_hands(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 2, 5.5), ("5S", 7, 5.5), ("7H", 10, 2), ("9D", 3.3, 5.5), ("3D", 8.3, 5.5)):
            felt.lay(name, x, y)
        felt.lay("#", 11.3, 2)
        felt.wait(1.2)
        assert felt.line == "7 # | 1: K 9 = stand | 2: 5 3 = hit"

    def test_the_upcard_is_lifted_to_look_at_the_hole_card(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 2, 5.5), ("AH", 10, 2), ("3D", 2.3, 5.5), ("#", 11.1, 2)):
            felt.lay(name, x, y)
        felt.wait(2)
        felt.take("AH", "#")
        felt.lay("4C", 3.9, 4.4)
        felt.wait(2)
        assert advised(felt) == {"K 3 v A"}


class TestCountedOnce:
    def test_a_bust_is_cleared_and_the_upcard_lifted_to_turn_the_hole_card(self):
        felt = Felt()
        felt.deal("9H", "KS 6D")
        felt.lay("QC", 6.6)
        felt.wait(2)
        felt.take("KS", "6D", "QC")
        felt.take("9H", "#")
        felt.put("9H", 5.5, DEALER_Y)
        felt.lay("8C", 6.7, DEALER_Y)
        felt.take()
        assert (felt.seen, len(felt.table.take_closed_rounds())) == (5, 1)

    def test_the_last_cards_are_lifted_together_after_two_busts_were_cleared(self):
        felt = Felt()
        felt.deal("9H", "KS 6D", "QS 5D", "2S 3D")
        for x, hand in ((2.6, ("KS", "6D", "QC")), (6.6, ("QS", "5D", "JC"))):
            felt.lay(hand[2], x)
            felt.wait(2)
            felt.take(*hand)
        felt.wait(2)
        lifted = dict(felt.cards)
        felt.take()
        felt.cards = lifted
        felt.find_again()
        felt.lay("4C", 10.6)
        assert (felt.line, felt.seen, felt.state["round"]) == ("9 # | 3: 2 3 4 = hit", 10, 1)

    def test_a_bust_is_cleared_and_put_down_face_up_by_the_dealer(self):
        felt = Felt()
        felt.deal("9H", "KS 6D", "5S 4D")
        felt.lay("QC", 3.6)
        felt.wait(2)
        felt.take("KS", "6D", "QC")
        felt.put("6D", 10, DEALER_Y)
        felt.lay("QC", 10.3, DEALER_Y)
        felt.wait(8)
        assert (felt.line.split(" | ")[0], felt.seen) == ("9 #", 6)
        assert "2: 5 4 = hit" in felt.line

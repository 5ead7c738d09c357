"""Cards that show again as they are gathered up or discarded count once, and change no outcome."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt

CORNER = (11.8, DEALER_Y)


@pytest.fixture
def settled(felt):
    felt.reveal("8D")
    felt.wait(1)
    return felt


@pytest.fixture
def cleared_bust(felt):
    felt.lay("QC", 3.6)
    felt.wait(2)
    felt.take("KS", "3D", "QC")
    return felt


def closed_outcomes(felt):
    felt.take()
    felt.wait(4)
    return [[hand["outcome"] for hand in record["hands"]] for record in felt.table.take_closed_rounds()]


class TestAHeap:
    def test_a_buried_card_may_come_to_its_top(self, settled):
        settled.change("3D", buried=True)
        settled.show()
        settled.slide("KS", 3.5)
        settled.take("3D")
        settled.lay("3D", 5.7, 1.4)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 6)

    def test_the_face_of_a_card_that_lies_buried_and_still_is_another_card(self, settled):
        settled.change("3D", buried=True)
        settled.show()
        settled.lay("3D'", 6)
        assert settled.seen == 7

    def test_a_card_on_it_may_have_its_suit_misread(self, settled):
        settled.take("5S", "4D")
        settled.lay("4H", 5.7, 1.4)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 6)

    def test_the_dealers_cards_may_blur_under_it(self, settled):
        for name in ("9H", "8D"):
            settled.change(name, rank=None, suit=None)
        settled.take("5S", "4D")
        settled.lay("4D", 5.7, 1.4)
        settled.wait(2)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 6)

    def test_what_is_read_where_they_blurred_is_a_card_on_top(self, settled):
        settled.change("8D", rank=None, suit=None)
        settled.take("5S", "4D")
        settled.lay("?", 5.7, 1.4)
        settled.change("8D", rank="4", suit="D")
        settled.show()
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 6)

    def test_a_better_reading_of_a_card_in_plain_view_still_counts(self, settled):
        settled.take("5S", "4D")
        settled.change("8D", rank="3")
        settled.show()
        assert settled.line == "9 3 | 1: K 3"

    def test_the_next_deal_is_seen_while_it_lies_there(self, settled):
        for place, name in enumerate(("KS", "3D", "5S")):
            settled.slide(name, 8 + 0.2 * place, 3)
        settled.take("4D")
        settled.deal("6C", "10H 7C", places=[3])
        assert settled.state["round"] == 2
        assert [card["rank"] for card in settled.state["hands"][0]["cards"]] == ["10", "7"]

    def test_a_blurred_card_of_the_dealers_reopens_no_hand(self, settled):
        settled.change("8D", rank=None, suit=None)
        settled.slide("4D", 6, 2)
        settled.take("5S")
        settled.wait(2)
        assert closed_outcomes(settled) == [["lose", "lose"]]

    @pytest.mark.parametrize("name", ["?", "7C"])
    def test_an_unread_or_misread_card_on_it_changes_no_outcome(self, settled, name):
        settled.take("5S", "4D")
        settled.lay(name, 5.7, 1.4)
        settled.wait(2)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 6)

    def test_a_bust_is_no_draw_on_a_dealer_who_need_not_play(self):
        felt = Felt()
        felt.deal("4H", "KS 3D")
        felt.lay("QC", 6.6)
        felt.reveal("5D")
        felt.wait(1)
        felt.take("KS", "3D", "QC")
        felt.lay("KS", 5.7, 1.4)
        assert (closed_outcomes(felt), felt.seen) == ([["lose"]], 5)

    def test_the_dealer_may_hit_a_soft_17_whatever_the_setting(self):
        felt = Felt()
        felt.deal("6S", "10H 8C", "10D 9C")
        felt.reveal("AH")
        felt.take("10H", "8C")
        felt.lay("4D", 7.1, DEALER_Y)
        assert felt.line == "6 A 4 | 2: 10 9 = lose"

    def test_a_card_in_view_is_not_ignored_once_the_lifted_card_is_back(self, settled):
        settled.take("4D")
        settled.lay("JC", 7.1, DEALER_Y)
        settled.lay("4D", 9.3)
        assert settled.state["status"] == "impossible-table"

    def test_a_double_is_seen_late_on_a_whole_hand_while_another_is_cleared(self, settled):
        settled.take("KS", "3D")
        settled.lay("QS", 9.6)
        assert settled.line == "9 8 | 2: 5 4 Q = win"

    def test_a_bust_that_was_cleared_early_begins_none(self, cleared_bust):
        cleared_bust.reveal("8D", "JC")
        assert cleared_bust.state["status"] == "impossible-table"

    @pytest.mark.parametrize(("hit", "shown"), [("?", "5 4 ?"), ("QS", "5 4 Q = win")])
    def test_a_card_that_is_seen_late_on_a_whole_hand_is_none_of_it(self, cleared_bust, hit, shown):
        cleared_bust.reveal("8D")
        cleared_bust.lay(hit, 9.6)
        assert (cleared_bust.line, cleared_bust.seen) == (f"9 8 | 2: {shown}", 8)

    def test_nor_is_one_that_is_put_down_with_a_held_hand(self, settled):
        settled.take("5S", "4D")
        for name, x in (("5S", 9), ("4D", 9.3), ("?", 9.6)):
            settled.put(name, x)
        settled.show()
        assert settled.line.endswith("2: 5 4 ?")

    def test_nor_is_an_unread_card_before_any_has_gone(self, settled):
        settled.lay("?", 7.1, DEALER_Y)
        assert settled.line.startswith("9 8 ? |")

    def test_nor_is_an_unread_hit_while_the_dealer_peeks(self, felt):
        felt.take("9H", "#")
        felt.lay("?", 9.6)
        assert felt.line.endswith("2: 5 4 ? = unread")

    def test_the_dealer_may_draw_the_like_of_a_card_that_is_lifted(self, felt):
        felt.take("4D")
        felt.lay("4H", 5.8, DEALER_Y)
        assert felt.seen == 6

    def test_nor_one_that_the_dealer_must_draw(self, cleared_bust):
        cleared_bust.reveal("2D", "?")
        assert cleared_bust.line == "9 2 ? | 2: 5 4"


class TestAfterTheSweep:
    @pytest.mark.parametrize(
        ("name", "later", "seen"), [("KS", 1, 6), ("?", 1, 6), ("KC", 1, 6), ("KH", 1, 7), ("KS", 6, 7)]
    )
    def test_a_card_that_shows_at_a_seat_in_no_deal_is_a_swept_one(self, settled, name, later, seen):
        settled.take()
        settled.wait(later)
        settled.lay(name, 3)
        settled.wait(2)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], seen)

    def test_it_is_a_first_card_at_a_new_seat_if_the_next_is_laid_on_it(self, settled):
        settled.take()
        settled.deal("6H", "KS 5D", places=[6])
        assert (settled.line, settled.seen) == ("6 # | 3: K 5 = stand", 9)

    def test_it_counts_in_a_deal_whose_dealer_was_never_seen(self, settled):
        settled.take()
        settled.lay("KS", 3)
        settled.lay("2C", 9)
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 8)

    def test_it_counts_in_a_misdeal_that_is_called_void(self, settled):
        settled.take()
        settled.lay("KS", 3)
        settled.table.command(commands.VoidRound())
        settled.take()
        assert (settled.state["round"], settled.seen) == (3, 7)

    def test_it_counts_if_a_person_has_named_it(self, settled):
        settled.take()
        settled.lay("KS", 3)
        settled.table.command(commands.SetCard(settled.id_of("K"), "2"))
        assert (closed_outcomes(settled), settled.seen) == ([["lose", "lose"]], 7)

    def test_the_first_cards_of_a_slow_sweep_are_still_known_at_its_end(self, settled):
        settled.take("KS", "3D")
        settled.wait(6)
        settled.take()
        settled.lay("KS", *CORNER)
        assert (settled.line, settled.seen) == ("-", 6)


class TestDiscardsThatLieFaceUp:
    @pytest.fixture
    def discarded(self, cleared_bust):
        cleared_bust.lay("QC", *CORNER)
        return cleared_bust

    def test_the_top_of_a_bust_is_in_no_hand(self, discarded):
        assert (discarded.line, discarded.seen) == ("9 # | 2: 5 4 = hit", 6)

    @pytest.mark.parametrize("restarted", [False, True])
    def test_they_stay_out_of_the_next_round(self, discarded, restarted):
        if restarted:
            discarded.restart()
            discarded.show()
        discarded.reveal("8D")
        discarded.take("9H", "8D", "5S", "4D", "QC")
        discarded.lay("8H", *CORNER)
        discarded.deal("6C", "10H 7C")
        assert (discarded.line, discarded.seen) == ("6 # | 3: 10 7 = stand", 10)

    def test_a_dealers_card_on_them_keeps_no_round_open(self, settled):
        settled.take("9H", "8D")
        settled.lay("8D", *CORNER)
        settled.take("KS", "3D", "5S", "4D")
        assert (settled.line, settled.state["round"], settled.seen) == ("-", 2, 6)

    def test_a_dealers_row_may_reach_them(self, cleared_bust):
        cleared_bust.lay("QC", 9, DEALER_Y)
        cleared_bust.reveal("2D")
        cleared_bust.lay("6C", 7.8, DEALER_Y)
        assert (cleared_bust.line, cleared_bust.seen) == ("9 2 6 | 2: 5 4 = lose", 8)

    def test_a_whole_hand_may_be_laid_there(self, cleared_bust):
        for place, name in enumerate(("KS", "3D", "QC")):
            cleared_bust.put(name, CORNER[0] + 0.2 * place, DEALER_Y)
        cleared_bust.show()
        assert (cleared_bust.line, cleared_bust.seen) == ("9 # | 2: 5 4 = hit", 6)

    @pytest.mark.parametrize(("under", "top"), [(["KS"], "7H"), ([], "?")])
    def test_a_card_among_them_may_be_misread_or_unread(self, discarded, under, top):
        for name in (*under, top):
            discarded.lay(name, CORNER[0] + 0.2, DEALER_Y)
        assert (discarded.line, discarded.seen) == ("9 # | 2: 5 4 = hit", 6)

    @pytest.mark.parametrize("first", ["?", "7H"])
    def test_so_may_the_first_of_them_far_out_of_the_dealers_row(self, cleared_bust, first):
        cleared_bust.lay(first, *CORNER)
        assert (cleared_bust.line, cleared_bust.seen) == ("9 # | 2: 5 4 = hit", 6)
        cleared_bust.reveal("8D")
        cleared_bust.take("9H", "8D", "5S", "4D")
        cleared_bust.deal("6C", "10H 7C", places=[3])
        assert (cleared_bust.line, cleared_bust.seen) == ("6 # | 1: 10 7 = stand", 10)

    def test_it_was_the_hole_card_if_the_upcard_is_moved_over_to_it(self, cleared_bust):
        del cleared_bust.cards["#"]
        cleared_bust.lay("8C", *CORNER)
        cleared_bust.slide("9H", 10.7, DEALER_Y)
        cleared_bust.show()
        assert (cleared_bust.line, cleared_bust.seen) == ("9 8 | 2: 5 4 = lose", 7)

    def test_there_are_none_before_a_hand_is_over(self, felt):
        felt.lay("7H", *CORNER)
        assert (felt.state["status"], felt.seen) == ("impossible-table", 6)

    def test_a_card_far_from_the_dealer_on_the_players_side_is_none(self, cleared_bust):
        cleared_bust.lay("7H", 12.3, 6)
        assert cleared_bust.seen == 7

    def test_a_card_is_dealt_where_they_lay_before(self, cleared_bust):
        for name in ("QC", "KS"):
            cleared_bust.lay(name, 9, DEALER_Y)
        cleared_bust.take("KS", "QC")
        cleared_bust.lay("7H", 9, DEALER_Y)
        assert cleared_bust.seen == 7

    def test_a_discard_has_an_id_of_its_own(self, discarded):
        saved = discarded.table.save()["round"]
        (discard,), bust = saved["spent"], saved["hands"][0]["cards"]
        assert discard["id"] not in [card["id"] for card in bust]

    def test_a_card_of_a_hand_in_play_is_none(self, felt):
        felt.take("KS", "3D")
        felt.lay("KS", 0.5, 3.2)
        felt.lay("3D", 0.8, 3.2)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 = hit", 5)

    def test_the_dealer_may_still_draw_the_face_of_a_cleared_card(self, cleared_bust):
        cleared_bust.reveal("QC")
        assert (cleared_bust.line, cleared_bust.seen) == ("9 Q | 2: 5 4 = lose", 7)


def test_the_upcard_may_have_the_face_of_a_card_that_is_held():
    felt = Felt()
    for card in (("KS", 3), ("3D", 3.3), ("5S", 9), ("4D", 9.3)):
        felt.lay(*card)
    felt.take("KS", "3D")
    felt.lay("KS", 5.5, DEALER_Y)
    assert (felt.line, felt.seen) == ("K | 2: 5 4 = hit", 5)

"""Whether a card that comes into view is one that the table knows."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt


@pytest.fixture
def felt():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D")
    return felt


@pytest.fixture
def swept(felt):
    felt.reveal("8D")
    felt.take()
    return felt


class TestInPlay:
    def test_a_nudged_card_may_be_read_as_another_suit(self, felt):
        felt.slide("3D", 3.6)
        felt.change("3D", suit="H")
        felt.show()
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 = hit", 5)

    def test_so_may_a_nudged_card_that_lies_alone(self, felt):
        upcard = felt.id_of("9")
        felt.slide("9H", 5.2, DEALER_Y)
        felt.change("9H", suit="D")
        felt.show()
        assert (felt.id_of("9"), felt.seen) == (upcard, 5)

    def test_its_rank_in_the_other_colour_is_another_card(self, felt):
        felt.take("3D")
        felt.lay("3C", 3.6)
        assert felt.seen == 6

    def test_a_nudged_card_that_was_unread_keeps_its_id(self, felt):
        felt.lay("?", 3.6)
        felt.wait(2)
        unread = felt.id_of(None)
        del felt.cards["?"]
        felt.lay("7C", 3.7)
        assert felt.id_of("7") == unread

    def test_one_lifted_card_does_not_explain_two_with_its_face(self, felt):
        felt.take("3D")
        felt.put("3D", 3.3)
        felt.lay("3D'", 3.6)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 3 = hit | 2: 5 4 = hit", 6)

    def test_one_card_does_not_stand_for_two_lifted_ones(self, felt):
        felt.lay("3D'", 3.6)
        felt.wait(2)
        felt.take("3D", "3D'")
        felt.lay("3D", 3.3)
        assert [len(hand["cards"]) for hand in felt.state["hands"]] == [2, 2]
        assert felt.state["hands"][0]["advice"] is None

    def test_a_face_far_from_its_covered_twin_waits_until_that_shows(self, felt):
        felt.hide("3D")
        felt.lay("3D'", 6)
        felt.wait(2)
        assert (felt.line.split(" | ")[1].split(" = ")[0], felt.seen) == ("1: K 3", 5)
        felt.change("3D", hidden_since=None)
        felt.show(after=0.1)
        assert felt.line.startswith("9 # | 1: K 3 = ") and felt.seen == 6

    def test_a_first_card_is_slid_to_another_hand(self):
        felt = Felt()
        for card in (("KS", 3), ("5S", 9), ("9H", 5.5, DEALER_Y)):
            felt.lay(*card)
        felt.slide("KS", 9.3)
        felt.show()
        assert (felt.line.endswith("K 5 = hit"), felt.seen) == (True, 3)

    def test_a_first_card_that_is_slid_to_another_place_takes_that_seat(self, swept):
        swept.lay("2C", 3)
        swept.slide("2C", 9)
        swept.show()
        assert swept.line == "- | 2: 2"

    def test_a_card_is_slid_to_another_hand_while_its_place_is_covered(self, felt):
        felt.lay("2H", 3.6)
        felt.hide("2H")
        felt.lay("2H'", 9.6)
        assert felt.state["hands"][1]["advice"] is None
        felt.take("2H")
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 2 = hit", 6)

    def test_a_removed_card_is_slid_far(self, felt):
        felt.lay("7C", 3.6)
        felt.table.command(commands.RemoveCard(felt.id_of("7")))
        felt.slide("7C", 9.6)
        felt.show()
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 = hit", 5)

    def test_a_misreading_that_lasts_a_moment_leaves_the_count(self, felt):
        felt.lay("7C", 3.9)
        felt.take("7C")
        felt.wait(1.5)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 = hit", 5)

    def test_an_unread_card_that_is_lifted_for_a_moment_gives_no_advice(self, felt):
        felt.lay("?", 3.6)
        felt.wait(2)
        felt.take("?")
        felt.wait(0.5)
        assert felt.state["hands"][0]["advice"] is None

    def test_a_card_that_comes_under_an_arm_waits_to_be_seen(self, felt):
        felt.put("7C", 3.6)
        felt.hide("7C")
        felt.show()
        assert felt.seen == 5


class TestBuried:
    @pytest.mark.parametrize("read_at_once", [True, False])
    def test_it_shows_again_when_its_hand_is_tidied(self, felt, read_at_once):
        felt.lay("7C", 3.6)
        felt.wait(2)
        felt.change("3D", buried=True)
        felt.slide("KS", 3.2)
        felt.slide("7C", 3.8)
        felt.lay("3D'" if read_at_once else "?", 3.5)
        if not read_at_once:
            felt.change("?", rank="3", suit="D")
            felt.show()
        felt.wait(4)
        felt.show()
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 7 = stand | 2: 5 4 = hit", 6)

    @pytest.mark.parametrize(("hit", "line"), [("?", "1: 5 6 ? = unread"), ("5C", "1: 5 6 5 = stand")])
    def test_a_hit_that_nudges_its_hand_is_not_taken_for_it(self, hit, line):
        felt = Felt()
        felt.deal("6S", "5H 6C")
        felt.change("5H", buried=True)
        felt.slide("6C", 6.2, 5.45)
        felt.lay(hit, 6.4, 5.4)
        felt.wait(2)
        assert felt.line == f"6 # | {line}"

    def test_its_twin_may_be_dealt_to_a_hand_that_lies_still(self, felt):
        felt.change("3D", buried=True)
        felt.lay("2C", 3.4)
        felt.lay("3D'", 3.7)
        felt.wait(4)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 2 3 = stand | 2: 5 4 = hit", 7)

    @pytest.mark.parametrize("over", ["3D'", "3H"])
    def test_a_hit_that_buries_its_like_is_counted(self, felt, over):
        felt.change("3D", buried=True)
        felt.lay(over, 3.4)
        felt.wait(4)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 3 = hit | 2: 5 4 = hit", 6)

    def test_it_is_split_off_from_under_the_next_card(self):
        felt = Felt()
        felt.deal("6H", "8S 8D")
        felt.change("8D", buried=True)
        felt.lay("3C", 6.3)
        felt.lay("8D'", 9)
        felt.wait(4)
        felt.show()
        assert (felt.line, felt.seen) == ("6 # | 1: 8 3 = double | 1: 8", 4)

    def test_a_card_in_doubt_is_believed_again_once_it_is_found(self, felt):
        felt.wait(2)
        felt.slide("3D", 3.7)
        felt.take("KS")
        felt.wait(3)
        assert felt.line.startswith("9 # | 1: ? 3")
        felt.lay("?", 3.6)
        assert felt.state["hands"][0]["advice"] is None
        del felt.cards["?"]
        felt.lay("KS", 3.3)
        felt.wait(2)
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit | 2: 5 4 = hit", 5)


class TestAddedByAPerson:
    @pytest.mark.parametrize(
        ("suit", "later", "x", "first", "seen"),
        [
            (None, 1, 4.6, "K 3 7 = stand", 6),
            (None, 1, 9.6, "K 3 7 = stand", 7),
            (None, 20, 3.6, "K 3 7 ? = unread", 7),
            ("C", 20, 3.6, "K 3 7 = stand", 6),
        ],
        ids=["beside its hand", "on another hand", "long after", "long after, with its suit"],
    )
    def test_the_camera_finds_a_card_of_that_rank(self, felt, suit, later, x, first, seen):
        felt.table.command(commands.AddCard("7", felt.state["hands"][0]["id"], suit=suit))
        felt.wait(later)
        felt.lay("7C", x)
        assert (felt.line.split(" | ")[1], felt.seen) == (f"1: {first}", seen)

    def test_a_pair_that_the_camera_then_finds_side_by_side_is_not_split(self):
        felt = Felt()
        felt.lay("6H", 5.5, DEALER_Y)
        felt.table.command(commands.AddCard("8", "new"))
        felt.table.command(commands.AddCard("8", felt.state["hands"][0]["id"]))
        felt.put("8S", 5)
        felt.lay("8D", 6.2)
        assert felt.line == "6 | 1: 8 8 = split"

    def test_it_leaves_with_its_hand(self, felt):
        felt.table.command(commands.AddCard("K", felt.state["hands"][0]["id"]))
        felt.take("KS", "3D")
        assert felt.line == "9 # | 2: 5 4 = hit"


class TestBetweenRounds:
    def test_a_face_is_dealt_again_in_its_old_place(self, swept):
        swept.lay("KS", 3)
        assert (swept.line, swept.seen) == ("- | 1: K", 7)

    def test_a_players_face_is_dealt_first_as_the_next_upcard(self, swept):
        swept.lay("KS", 5.5, DEALER_Y)
        assert (swept.line, swept.seen) == ("K", 7)

    def test_its_rank_is_dealt_to_a_swept_hands_place_as_the_last_card_goes(self, felt):
        felt.reveal("8D")
        felt.take("KS", "3D", "5S", "4D")
        felt.cards = {}
        felt.lay("KC", 3)
        assert (felt.line, felt.seen) == ("- | 1: K", 7)

    @pytest.mark.parametrize("after", [0.2, 0.7])
    def test_the_old_upcards_rank_shows_there_when_an_arm_leaves_the_next_deal(self, felt, after):
        felt.reveal("8D")
        felt.hide("9H")
        felt.cards = {"9H": felt.cards["9H"]}
        felt.put("2C", 3)
        felt.lay("7C", 3.3)
        del felt.cards["9H"]
        felt.put("9D", 5.5, DEALER_Y)
        felt.show(after)
        assert (felt.line, felt.seen) == ("9 | 1: 2 7 = hit", 9)

    def test_a_face_is_dealt_to_another_seat(self, swept):
        swept.lay("KS", 9)
        assert (swept.line, swept.seen) == ("- | 2: K", 7)

    def test_one_swept_card_is_put_down_where_nobody_sits(self, swept):
        swept.lay("KS", 12, 3.6)
        assert (swept.line, swept.seen) == ("-", 6)

    def test_several_swept_cards_are_put_down_at_a_seat(self, swept):
        swept.put("KS", 9.5)
        swept.lay("3D", 9.9)
        assert (swept.line, swept.seen) == ("-", 6)

    def test_a_face_is_dealt_onto_a_new_hand_in_a_new_place(self, swept):
        swept.lay("?", 6)
        swept.lay("KS", 6.3)
        assert swept.line.endswith("? K = unread")

    def test_a_face_is_dealt_again_near_its_old_place_behind_an_arm(self, felt):
        felt.lay("JS", 3.9, 5)
        felt.reveal("8D")
        felt.cards = {}
        felt.put("JS", 3)
        felt.put("2H", 3.3)
        felt.lay("6C", 5.5, DEALER_Y)
        assert (felt.line, felt.seen) == ("6 | 1: J 2 = stand", 10)

    def test_a_card_that_the_sweep_only_pushed_is_not_believed_in_the_next_hand(self, felt):
        felt.reveal("8D")
        felt.slide("4D", 9.8)
        felt.show()
        felt.take("9H", "8D", "KS", "3D", "5S")
        felt.wait(3)
        for card in (("6C", 5.5, DEALER_Y), ("10H", 9.5), ("2H", 9.9)):
            felt.lay(*card)
        assert felt.line == "6 | 2: ? 10 2 = unread"

    def test_a_misdeal_is_dealt_again_with_an_upcard_of_the_same_rank(self, felt):
        felt.take()
        felt.put("9D", 5.5, DEALER_Y)
        felt.put("2C", 3)
        felt.lay("7C", 3.3)
        assert (felt.line, felt.seen) == ("9 | 1: 2 7 = hit", 8)

    def test_an_old_face_that_comes_with_a_new_one_is_new(self, swept):
        swept.put("KS", 9.5)
        swept.lay("2C", 9.9)
        assert (swept.line, swept.seen) == ("- | 2: K 2 = no-upcard", 8)

    def test_unread_glimpses_of_the_sweep_reopen_no_hand(self, felt):
        felt.reveal("8D")
        felt.take("8D")
        felt.lay("?", 3.6)
        felt.wait(2)
        assert felt.seen == 6
        felt.take()
        (record,) = felt.table.take_closed_rounds()
        assert [hand["outcome"] for hand in record["hands"]] == ["lose", "lose"]

    def test_an_unread_card_that_goes_with_the_sweep_was_a_card(self, felt):
        felt.lay("?", 3.6)
        felt.wait(2)
        felt.take()
        felt.wait(4)
        assert (felt.seen, felt.state["shoe"]["unread"]) == (6, 1)

    def test_cards_that_blur_as_they_are_swept_count_as_they_were_read(self, felt):
        felt.reveal("8D")
        felt.take("KS", "3D", "5S", "4D")
        for name in ("9H", "8D"):
            felt.change(name, rank=None, suit=None)
        felt.show()
        felt.take()
        assert (felt.state["round"], felt.seen, felt.state["shoe"]["unread"]) == (2, 6, 0)

    def test_one_that_was_only_glimpsed_as_the_sweep_began_was_none(self, felt):
        felt.lay("?", 3.6)
        felt.take()
        felt.wait(4)
        assert felt.seen == 5

    def test_a_card_of_an_unfinished_round_stays_in_it_during_a_slow_sweep(self, felt):
        felt.wait(2)
        felt.take("5S", "4D")
        felt.reveal("2C")
        felt.wait(2)
        felt.take("2C", "3D")
        felt.wait(6)
        felt.take()
        (record,) = felt.table.take_closed_rounds()
        assert [hand["cards"] for hand in record["hands"]] == [["K", "3"], ["5", "4"]]

    def test_something_unread_that_stays_does_not_keep_the_round_open(self, felt):
        felt.lay("?", 12)
        felt.reveal("8D")
        felt.take(*(name for name in list(felt.cards) if name != "?"))
        assert felt.state["round"] == 2

    def test_a_first_card_that_was_unread_when_the_round_closed_is_dealt_in(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.reveal("8D")
        felt.lay("?", 10)
        felt.take("9H", "8D", "KS", "3D")
        assert felt.state["round"] == 2
        felt.change("?", rank="5", suit="C")
        felt.show()
        assert (felt.line, felt.state["shoe"]["running_count"]) == ("- | 2: 5", 1)

    def test_a_new_upcard_that_was_taken_for_the_hole_card_counts_once(self):
        felt = Felt()
        felt.deal("9H", "KS 6D")
        felt.lay("QC", 6.6)
        felt.wait(2)
        felt.take()
        felt.lay("5H", 5.5, DEALER_Y)
        felt.lay("2C", 6)
        felt.lay("3C", 6.3)
        assert (felt.line, felt.seen) == ("5 | 1: 2 3 = hit", 7)

    def test_an_unfinished_round_waits_longer_for_its_cards_than_a_decided_one(self, felt):
        felt.take()
        felt.wait(2.5)
        assert felt.state["round"] == 1
        felt.wait(1)
        assert felt.state["round"] == 2

    def test_a_new_deal_need_not_wait_for_an_arm_over_a_finished_round(self, felt):
        felt.reveal("8D")
        felt.hide("KS")
        felt.take("9H", "8D", "3D", "5S", "4D")
        felt.lay("2C", 9)
        assert (felt.line, felt.state["round"]) == ("- | 2: 2", 2)

    def test_only_a_hand_that_had_left_before_the_dealer_played_has_surrendered(self):
        felt = Felt(rules={"surrender": True})
        felt.deal("10H", "KS 6D", "QS 5D")
        felt.take("KS", "6D")
        felt.lay("KS", 3)
        felt.lay("6D", 3.3)
        felt.reveal("2C")
        felt.take("QS", "5D")
        felt.lay("KC", 7.1, DEALER_Y)
        felt.take()
        assert [hand["outcome"] for hand in felt.table.take_closed_rounds()[0]["hands"]] == ["win", "win"]


def test_a_face_on_its_buried_twin_waits_for_the_rest_of_the_hand_to_be_uncovered():
    felt = Felt()
    felt.deal("9H", "5S 3D")
    felt.change("5S", buried=True)
    felt.hide("3D")
    felt.lay("5S'", 5.8)
    felt.wait(2)
    assert felt.line == "9 # | 1: 5 3 = unclear"
    del felt.cards["5S"]
    felt.slide("3D", 6.1)
    felt.show()
    assert (felt.line, felt.seen) == ("9 # | 1: 5 3 = hit", 3)


def test_a_phantom_that_outlasts_a_lost_camera_still_leaves_the_count_when_it_is_retracted():
    felt = Felt()
    felt.deal("9H", "5S 3D")
    felt.lay("4C", 6.6, 5.3)
    felt.lose_camera()
    felt.show()
    felt.show(retracted=[felt.cards.pop("4C").id])
    assert (felt.line, felt.seen) == ("9 # | 1: 5 3 = hit", 3)


@pytest.mark.parametrize(("lost", "line"), [("3D", "5 ? 4 = unread"), ("4C", "5 3 = hit")])
def test_only_the_top_card_of_a_hand_is_taken_for_a_misdeal_when_it_stays_away(lost, line):
    felt = Felt()
    felt.deal("9H", "5S 3D")
    felt.lay("4C", 6.6, 5.3)
    felt.wait(2)
    felt.take(lost)
    felt.wait(6)
    assert (felt.line, felt.seen) == (f"9 # | 1: {line}", 4)


def test_a_buried_card_goes_if_the_only_track_that_it_ever_had_is_retracted():
    felt = Felt()
    felt.deal("9H", "5S 3D")
    felt.lay("JD", 6.4)
    felt.change("JD", buried=True)
    felt.show()
    felt.show(retracted=[felt.cards.pop("JD").id])
    assert (felt.line, felt.seen) == ("9 # | 1: 5 3 = hit", 3)

"""Which hand a card joins where more than one could claim it."""

import itertools

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, PLAYER_Y, Felt, laid

HALVES = [[[0, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]], [[0.5, 0.5], [1, 0.5], [1, 1], [0.5, 1]]]
TWO_ROWS = ("4S", 4), ("9D", 7.7), ("QH", 5.5, DEALER_Y), ("5S", 5.2), ("3H", 8.9)


class TestWhoMayStillDraw:
    @pytest.mark.parametrize(
        ("at", "line"), [(4.4, "1: K A = blackjack | 2: 5 4 2 = hit"), (3.9, "1: K A 2 = hit | 2: 5 4 = hit")]
    )
    def test_a_finished_hand_takes_only_a_card_that_is_squarely_on_it(self, at, line):
        felt = Felt()
        felt.deal("9H", "KS AD", "5S 4D", places=[3.3, 5.3])
        felt.lay("2C", at)
        assert felt.line == f"9 # | {line}"

    def test_once_the_dealer_plays_a_card_that_grazes_a_hand_is_the_dealers(self):
        felt = laid(("2S", 6.9, 3.6), ("5H", 5.5, DEALER_Y), ("3D", 7.2, 3.5), ("4C", 6.7, DEALER_Y))
        felt.lay("KC", 7.9, 2.35)
        assert felt.line == "5 4 K | 1: 2 3 = lose"

    @pytest.mark.parametrize(
        ("hole_card", "line"), [(True, "5 # | 1: 2 3 K = stand"), (False, "5 K | 1: 2 3")]
    )
    def test_while_the_hole_card_is_down_such_a_card_is_the_players(self, hole_card, line):
        felt = laid(
            ("2S", 6.9, 3.6), ("5H", 5.5, DEALER_Y), ("3D", 7.2, 3.5), *[("#", 4.3, DEALER_Y)] * hole_card
        )
        felt.lay("KC", 7.9, 2.2)
        assert felt.line == line

    def test_a_face_down_double_that_reaches_the_dealers_row_is_no_hole_card(self):
        felt = laid(("5S", 6.2, 3.6), ("6H", 5.5, DEALER_Y), ("6D", 6.5, 3.3), ("#", 6.8, 2.7))
        assert felt.line == "6 | 1: 5 6 x2"


class TestACardThatTouchesNothing:
    def test_a_third_card_of_the_split_rank_is_a_resplit(self):
        felt = Felt()
        felt.deal("6H", "8S 8D")
        felt.slide("8D", 8)
        felt.show()
        felt.lay("8C", 10)
        assert felt.line == "6 # | 1: 8 | 1: 8 | 1: 8"
        felt.lay("3C", 4)
        assert [hand["split"] for hand in felt.state["hands"]] == [False, True, True, True]

    def test_it_joins_a_hand_that_was_entered_by_a_person(self):
        felt = laid(("9H", 5.5, DEALER_Y))
        felt.table.command(commands.AddCard("5", "new"))
        felt.table.command(commands.AddCard("3", felt.state["hands"][0]["id"]))
        felt.lay("KC", 6)
        assert felt.line == "9 | 1: 5 3 K = stand"

    def test_it_does_not_join_a_bust_that_was_cleared_from_there(self):
        felt = Felt()
        felt.deal("9H", "KS 6D", "5S 4D", places=[4, 6])
        felt.lay("QC", 3.7)
        felt.wait(2)
        felt.take("KS", "6D", "QC")
        felt.lay("2C", 4.7)
        assert felt.line == "9 # | 2: 5 4 2 = hit"

    def test_it_does_not_join_a_held_hand_from_afar(self):
        felt = Felt()
        felt.deal("9H", "KS 2D", "5S 4D")
        felt.take("KS", "2D")
        felt.lay("2C", 10.6)
        assert felt.line == "9 # | 2: 5 4 2 = hit"

    def test_it_withholds_the_advice_of_the_nearest_hand_only_and_not_at_once(self):
        felt = Felt()
        felt.deal("9H", "KS 3D", "5S 4D", places=[2, 6])
        felt.lay("7C", 9.5)
        assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 = hit | 3: 7"
        felt.wait(3)
        assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 = unclear | 3: 7"

    def test_a_first_card_that_still_waits_for_its_second_is_no_stray(self):
        felt = laid(("KS", 2), ("5S", 8), ("9H", 5.5, DEALER_Y), ("3D", 2.3))
        felt.wait(3)
        assert felt.line == "9 | 1: K 3 = hit | 2: 5"


class TestSideBySide:
    def test_drawn_seats_keep_close_cards_apart(self):
        felt = laid(("KS", 5.5), ("9H", 5.5, DEALER_Y), ("3D", 5.8), ("5S", 7), table={"seats": HALVES})
        felt.wait(5)
        assert felt.line == "9 | 1: K 3 = hit | 2: 5"

    def test_drawing_seats_parts_cards_that_were_taken_for_one_hand(self):
        felt = laid(("KS", 5.5), ("9H", 5.5, DEALER_Y), ("3D", 7))
        assert felt.line == "9 | 1: K 3 = hit"
        felt.table.configure(felt.settings.changed({"table": {"seats": HALVES}}))
        assert felt.line == "9 | 1: K | 2: 3"

    def test_found_seats_do_too(self):
        felt = Felt()
        felt.deal("9H", "KS 9D", "5S 4D", places=[4, 6])
        felt.reveal("8D")
        felt.take()
        for card in (("2S", 4), ("7H", 5.5, DEALER_Y), ("3S", 6)):
            felt.lay(*card)
        assert felt.line == "7 | 1: 2 | 2: 3"

    def test_an_earlier_card_does_not_join_a_neighbours_spaced_hand(self):
        felt = laid(("KS", 3), ("5S", 6.2), ("9H", 5.5, DEALER_Y), ("3D", 4.4))
        assert felt.line.startswith("9 | 1: K 3") and felt.line.endswith("2: 5")

    @pytest.mark.parametrize(("gap", "seconds"), [(0.3, 0), (1.2, 5)])
    def test_two_cards_that_lie_there_from_the_start_are_one_hand(self, gap, seconds):
        felt = Felt()
        felt.put("KS", 5)
        felt.put("3D", 6 + gap)
        felt.lay("9H", 5.5, DEALER_Y)
        felt.wait(seconds)
        assert felt.line == "9 | 1: K 3 = hit"

    def test_with_no_upcard_they_become_one_hand_after_a_wait(self):
        felt = laid(("KS", 5), ("3D", 6.4))
        assert felt.line == "- | 1: K | 2: 3"
        felt.wait(5)
        assert felt.line == "- | 1: K 3 = no-upcard"

    def test_a_hit_that_bridges_both_cards_parts_nothing(self):
        felt = laid(("KS", 5), ("3D", 6.3), ("9H", 5.5, DEALER_Y))
        felt.wait(5)
        felt.lay("2C", 5.65)
        assert felt.line == "9 | 1: K 3 2 = hit"

    def test_the_dealers_spaced_cards_are_never_parted(self):
        felt = laid(
            ("5H", 5.5, DEALER_Y), ("KS", 6), ("9D", 6.3), ("4C", 6.9, DEALER_Y), ("9C", 5.3, DEALER_Y)
        )
        assert felt.line == "5 4 9 | 1: K 9 = win"


class TestACardThatIsMoved:
    @pytest.mark.parametrize(
        ("to", "line"),
        [((9.6, PLAYER_Y), "6 # | 1: 8 | 2: 5 8 4 = stand"), ((6.7, DEALER_Y), "6 8 | 1: 8 | 2: 5 4")],
    )
    def test_half_of_a_pair_that_is_given_to_someone_else_is_no_split(self, to, line):
        felt = Felt()
        felt.deal("6H", "8S 8D", "5S 4D")
        del felt.cards["8D"]
        if to[1] == DEALER_Y:
            del felt.cards["#"]
        felt.lay("8D", *to)
        assert (felt.line, felt.seen) == (line, 5)
        felt.take()
        felt.wait(4)
        assert "split" not in [made["move"] for made in felt.table.take_closed_rounds()[0]["decisions"]]

    @pytest.mark.parametrize(("pair", "hands"), [("8S 8D", 2), ("KS KD", 1), ("5S 5D", 1)])
    def test_a_pair_that_is_seldom_split_must_lie_further_apart(self, pair, hands):
        felt = Felt()
        felt.deal("6H", pair)
        felt.slide(pair.split()[1], 7.1)
        felt.show()
        assert len(felt.state["hands"]) == hands

    def test_a_spaced_pair_that_is_moved_as_it_lies_is_no_split(self):
        felt = laid(("8S", 5), ("6H", 5.5, DEALER_Y), ("8D", 6.4))
        felt.slide("8S", 5.5)
        felt.slide("8D", 6.9)
        felt.show()
        assert felt.line == "6 | 1: 8 8 = split"

    def test_a_pair_and_its_hit_that_are_laid_out_in_a_row_are_no_split(self):
        felt = Felt()
        felt.deal("9H", "4S 4D")
        felt.lay("5C", 6.6)
        felt.slide("4D", 7.4)
        felt.slide("5C", 8.8)
        felt.show()
        assert felt.line == "9 # | 1: 4 4 5 = hit"

    def test_a_card_that_is_drawn_back_from_the_dealer_is_a_players(self):
        felt = laid(("5H", 5.5, DEALER_Y), ("KS", 5.8, DEALER_Y))
        felt.slide("KS", 6)
        felt.show()
        assert felt.line == "5 | 1: K"

    def test_a_card_stays_in_the_hand_that_a_person_chose(self):
        felt = Felt()
        felt.deal("9H", "KS 3D", "5S 4D")
        felt.lay("2C", 3.6)
        felt.table.command(commands.MoveCard(felt.id_of("2"), felt.state["hands"][1]["id"]))
        felt.slide("2C", 4)
        felt.show()
        assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 2 = hit"

    def test_hands_that_are_pushed_together_after_the_round_keep_their_outcomes(self):
        felt = Felt()
        felt.deal("9H", "KS 9D", "5S 4D")
        felt.reveal("8D")
        felt.slide("5S", 3.6)
        felt.show()
        assert felt.line == "9 8 | 1: K 9 = win | 2: 5 4 = lose"


class TestDoubles:
    @pytest.mark.parametrize(
        ("hand", "angle", "doubled"),
        [
            ("5S 6D", 60, True),
            ("AS 6D", 75, True),
            ("2S 6D", 75, True),
            ("KS 3D", 75, False),
            ("KS 3D", 85, True),
        ],
    )
    def test_the_less_a_hand_invites_one_the_squarer_the_card_must_lie(self, hand, angle, doubled):
        felt = Felt()
        felt.deal("6H", hand)
        felt.lay("2C", 6.6, angle=angle)
        assert felt.state["hands"][0]["doubled"] is doubled

    def test_something_unread_that_lies_across_a_hand_is_none_until_it_is_read(self):
        felt = Felt()
        felt.deal("6H", "5S 6D")
        felt.lay("?", 6.6, angle=90)
        assert felt.line == "6 # | 1: 5 6 ? = unread"
        felt.change("?", rank="9", suit="C")
        felt.show()
        assert felt.line == "6 # | 1: 5 6 9 x2"

    def test_a_crosswise_first_or_fourth_card_is_none(self):
        felt = laid(("6H", 5.5, DEALER_Y), ("2S", 6, PLAYER_Y, 90), ("3D", 6.3), ("7C", 6.6))
        assert felt.line == "6 | 1: 2 3 7 = stand"
        felt = laid(("6H", 5.5, DEALER_Y), ("2S", 6), ("3D", 6.3), ("4C", 6.6), ("2C", 6.9, PLAYER_Y, 90))
        assert felt.line == "6 | 1: 2 3 4 2 = hit"

    def test_a_back_that_is_taken_away_before_the_dealer_plays_was_none(self):
        felt = Felt()
        felt.deal("6H", "5S 6D")
        felt.lay("#'", 6.7)
        felt.take("#'")
        assert felt.line == "6 # | 1: 5 6 = double"

    @pytest.mark.parametrize("turned", ["QC", "9C"])
    def test_one_that_is_turned_after_a_bust_was_cleared_is_a_new_card_of_its_hand(self, turned):
        felt = Felt()
        felt.deal("9H", "KS 6D", "5S 6C")
        felt.lay("QC", 3.6)
        felt.wait(2)
        felt.take("KS", "6D", "QC")
        felt.lay("#'", 9.7, 5)
        felt.reveal("8D")
        felt.take("#'")
        felt.lay(turned, 9.7, 5)
        assert (felt.line, felt.seen) == (f"9 8 | 2: 5 6 {turned[0]} x2 = win", 8)


class TestAHandThatLiesAcrossTheDealersLine:
    @pytest.fixture
    def felt(self):
        return laid(("4C", 5.5, 0.9), ("AD", 6.4, 2.8))

    @pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
    def test_it_is_one_hand_in_whatever_order_the_cards_are_read(self, order):
        cards = ("4C", 5.5, 0.9), ("AD", 6.4, 2.8), ("3D", 6, 3.4)
        felt = laid(*(cards[place] for place in order))
        hand = "A 3" if order.index(1) < order.index(2) else "3 A"
        assert felt.line == f"4 | 1: {hand} = hit"

    def test_not_if_a_person_gave_that_to_the_dealer(self, felt):
        felt.table.command(commands.MoveCard(felt.id_of("A"), "dealer"))
        felt.lay("3D", 6, 3.4)
        assert felt.line.startswith("4 A")

    def test_a_dealer_may_throw_cards_up_to_the_line_and_over_it(self):
        felt = Felt()
        felt.deal("6S", "KH 8D")
        felt.reveal("4C")
        felt.lay("3D", 7.3, 2.8)
        felt.lay("7H", 7.9, 2.9)
        assert felt.line == "6 4 3 7 | 1: K 8 = lose"

    def test_a_dealers_row_may_run_across_the_line_too(self):
        felt = laid(("KS", 2), ("4C", 6, 2.3), ("9D", 2.3), ("5H", 6.4, 2.7), ("8D", 6.8, 3.1))
        assert felt.line == "4 5 8 | 1: K 9 = win"


@pytest.mark.parametrize(("late", "status"), [(0.2, "ok"), (0.7, "impossible-table")])
def test_a_players_card_that_is_read_just_after_the_dealers_is_no_misdeal(late, status):
    felt = Felt()
    for card in (("KH", 5.5, DEALER_Y), ("9C", 6.7, DEALER_Y), ("QD", 6)):
        felt.put(*card)
    felt.show()
    felt.put("KS", 6.3)
    felt.show(after=late)
    assert felt.state["status"] == status


class TestTwoCardsSideBySideThatWereTwoHands:
    def laid(self, first, second, *drawn):
        felt = laid(("9H", 5.5, DEALER_Y), (first, 5), (second, 6.4))
        felt.wait(5)
        for card in drawn:
            felt.lay(*card)
        return felt.line

    def test_each_keeps_the_card_that_was_laid_on_it(self):
        assert self.laid("KS", "5D", ("2C", 6.7), ("3C", 5.2)) == "9 | 1: K 3 = hit | 2: 5 2 = hit"

    def test_a_card_on_the_later_one_is_a_hit(self):
        assert self.laid("KS", "5D", ("2C", 6.7)) == "9 | 1: K 5 2 = stand"

    def test_not_if_one_came_before_the_upcard_and_one_after(self):
        felt = laid(("KS", 5), ("9H", 5.5, DEALER_Y), ("3D", 6.4), ("2C", 5.2))
        assert felt.line == "9 | 1: K 3 2 = hit"

    def test_not_if_they_overlap(self):
        felt = laid(("9H", 5.5, DEALER_Y), ("KS", 5), ("3D", 5.9), ("2C", 4.8))
        assert felt.line == "9 | 1: K 3 2 = hit"


class TestACrowdedTable:
    @pytest.mark.parametrize("close_pair", [0, 1], ids=["the first two seats", "the last two"])
    @pytest.mark.parametrize("find_dealer", [False, True])
    def test_first_cards_that_nearly_touch_are_parted_by_the_order_of_the_deal(self, close_pair, find_dealer):
        felt = Felt(table={"find_dealer": find_dealer})
        places = [(3, 4.1, 9), (3, 8, 9.1)][close_pair]
        for name, x in zip(("KS", "5S", "7S"), places, strict=True):
            felt.lay(name, x)
        felt.lay("9H", 5.5, DEALER_Y)
        for name, x in zip(("3D", "4D", "QD"), places, strict=True):
            felt.lay(name, x + 0.1, PLAYER_Y - 1.2)
        felt.lay("#", 6.7, DEALER_Y)
        assert [[card["rank"] for card in hand["cards"]] for hand in felt.state["hands"]] == [
            ["K", "3"],
            ["5", "4"],
            ["7", "Q"],
        ]

    @pytest.mark.parametrize(
        "looks",
        [
            pytest.param(["7S", "QD", "KS", "3D", "9H", "2C"], id="two cards each"),
            pytest.param(["KS", "7S", "3D", "QD", "9H", "2C"], id="one card each"),
            pytest.param(["7S", "QD", "KS", "3D", "9H", "AH", "2C"], id="a neighbour's hit"),
            pytest.param(["KS", "3D", "9H", "2C 7S"], id="a latecomer"),
            pytest.param(["KS 3D 7S 9H", "2C"], id="a stray from the start"),
        ],
    )
    def test_a_hand_that_lies_side_by_side_stays_one_when_it_is_hit(self, looks):
        places = {"KS": [3], "3D": [4.1], "2C": [2.2], "7S": [9], "QD": [10.1], "AH": [10.4]}
        places["9H"] = [5.5, DEALER_Y]
        felt = Felt()
        for look in looks:
            for name in look.split():
                felt.put(name, *places[name])
            felt.show()
        assert "K 3 2 = " in felt.line

    @pytest.mark.parametrize("hole_card", [True, False], ids=["after the hole card", "seen together"])
    def test_a_stray_that_comes_before_its_hit_parts_no_hand(self, hole_card):
        felt = Felt()
        (felt.lay if hole_card else felt.put)("KS", 3)
        for card in (("3D", 4.3), ("9H", 5.5, DEALER_Y), *[("#", 6.7, DEALER_Y)] * hole_card):
            felt.lay(*card)
        felt.wait(5)
        felt.lay("7S", 9)
        felt.lay("2C", 2.2)
        assert "K 3 2 = " in felt.line

    def test_nor_does_it_part_a_stacked_one(self):
        felt = laid(("KS", 3), ("3D", 3.3), ("9H", 5.5, DEALER_Y), ("7S", 9))
        felt.put("2C", 2.7)
        felt.lay("8D", 6.7, DEALER_Y)
        assert "K 3 2 = lose" in felt.line

    def test_an_earlier_card_that_gets_no_second_joins_the_hand_beside_it_in_the_end(self):
        felt = laid(("KS", 3), ("5S", 4.8), ("9H", 5.5, DEALER_Y), ("3D", 3.7))
        felt.wait(5)
        assert felt.line == "9 | 1: K 5 3 = stand"

    def test_a_second_card_that_grazes_the_next_players_first_does_not_take_it(self):
        felt = laid(("KS", 3), ("5S", 4.8), ("9H", 5.5, DEALER_Y), ("3D", 3.7), ("4D", 5.1))
        assert felt.line == "9 | 1: K 3 = hit | 2: 5 4 = hit"

    def test_a_hand_that_is_put_down_against_its_neighbour_stays_its_own(self):
        felt = Felt()
        felt.deal("9H", "KS 3D", "5S 4D", places=[3, 4.9])
        felt.take("5S", "4D")
        felt.lay("5S", 4.32)
        felt.lay("4D", 4.9)
        assert felt.line == "9 # | 1: K 3 = hit | 2: 5 4 = hit"

    def test_the_place_of_a_held_hand_takes_no_card_that_lies_nearer_to_its_neighbour(self):
        felt = laid(("KS", 3), ("5S", 6.6), ("9H", 5.5, DEALER_Y), ("3D", 4.1), ("4D", 6.9))
        felt.take("5S", "4D")
        felt.lay("7C", 5.2)
        assert felt.line == "9 | 1: K 3 7 = stand"

    def test_a_neighbours_split_parts_no_hand(self):
        felt = laid(("8S", 2), ("8D", 2.3), ("KS", 8), ("3D", 9.1), ("9H", 5.5, DEALER_Y))
        felt.slide("8D", 4)
        for card in (("10C", 2.3), ("QC", 4.3), ("2C", 7.2)):
            felt.lay(*card)
        assert felt.line.endswith("2: K 3 2 = hit")

    def test_once_the_hole_card_is_down_a_hit_that_grazes_two_cards_makes_them_one_hand(self):
        felt = laid(("9H", 5.5, DEALER_Y), ("KS", 6), ("3D", 7.7), ("#", 6.7, DEALER_Y), ("2C", 6.8))
        assert felt.line == "9 # | 1: K 3 2 = hit"

    def test_a_hole_card_of_the_split_rank_is_no_resplit(self):
        felt = laid(("8S", 6, 3.6), ("6H", 5.5, DEALER_Y), ("8D", 6.3, 3.6))
        felt.slide("8D", 8, 3.6)
        felt.show()
        felt.lay("8C", 6.7, DEALER_Y)
        assert felt.line == "6 8 | 1: 8 | 1: 8"


class TestAHitBetweenTwoRows:
    """The left row runs towards the first card of the right one."""

    @pytest.fixture
    def rows(self):
        return laid(*TWO_ROWS)

    @pytest.mark.parametrize("at", [6.4, 6.55, 6.8])
    def test_it_goes_to_neither_unless_one_is_clearly_nearer_and_its_last_card_too(self, rows, at):
        rows.lay("2C", at)
        rows.wait(5)
        assert rows.line == "Q | 1: 4 5 = unclear | 3: 2 | 2: 9 3 = unclear"

    @pytest.mark.parametrize(
        ("at", "line"), [(6.25, "1: 4 5 2 = hit | 2: 9 3 = hit"), (7.3, "1: 4 5 = hit | 2: 9 3 2 = hit")]
    )
    def test_it_joins_the_hand_that_it_follows_closely_or_lies_on(self, rows, at, line):
        rows.lay("2C", at)
        assert rows.line == f"Q | {line}"

    def test_it_goes_to_neither_if_it_grazes_both(self):
        felt = laid(("4S", 4), ("9D", 5.7), ("QH", 5.5, DEALER_Y), ("5S", 4, 5.1), ("3H", 5.7, 5.1))
        felt.lay("2C", 4.9, 4.9)
        assert felt.line == "Q | 1: 4 5 = unclear | 3: 2 | 2: 9 3 = unclear"

    def test_a_neighbour_who_could_not_draw_has_no_claim(self):
        felt = laid(("AS", 4), ("9D", 7.7), ("QH", 5.5, DEALER_Y), ("KS", 5.2), ("3H", 8.9), ("2C", 6.8))
        assert felt.line == "Q | 1: A K | 2: 9 3 2 = hit"

    def test_a_drawn_seat_settles_it(self):
        felt = laid(*TWO_ROWS, ("2C", 6.8), table={"seats": HALVES})
        assert felt.line == "Q | 1: 4 5 = hit | 2: 9 3 2 = hit"

    def test_a_second_hit_on_it_makes_no_third_hand_to_advise(self, rows):
        rows.lay("2C", 6.55)
        rows.lay("6C", 6.55, 5.1)
        assert rows.line == "Q | 1: 4 5 = unclear | 3: 2 6 = unclear | 2: 9 3 = unclear"

    def test_a_late_player_between_them_is_advised_at_a_known_seat(self):
        felt = Felt()
        felt.deal("QH", "4S 5S", "7C 8C", "9D 3H", places=[3.5, 6, 8.2])
        felt.take()
        felt.wait(6)
        felt.deal("QH", "4S 5S", "9D 3H", places=[3.5, 8.2])
        felt.lay("2C", 6)
        felt.lay("6C", 6, 5.1)
        assert felt.line == "Q # | 1: 4 5 = hit | 2: 2 6 = hit | 3: 9 3 = hit"

    def test_a_hand_that_is_dealt_between_them_before_the_upcard_is_no_hit(self):
        hands = ("9H", 3), ("7C", 3.3), ("9D", 6.5), ("4C", 6.8), ("7D", 4.75), ("4S", 5.05)
        felt = laid(*hands, ("5S", 5.5, DEALER_Y))
        assert felt.line == "5 | 1: 9 7 = stand | 2: 7 4 = double | 3: 9 4 = stand"

    @pytest.mark.parametrize("closing", [commands.SetDoubled, commands.SetSurrendered])
    def test_a_neighbour_whose_hand_is_closed_has_no_claim(self, closing):
        felt = laid(*TWO_ROWS, rules={"surrender": True})
        felt.table.command(closing(felt.state["hands"][0]["id"], True))
        felt.lay("2C", 6.8)
        assert felt.line.endswith("| 2: 9 3 2 = hit")

    def test_a_person_may_give_it_a_seat_of_its_own(self, rows):
        rows.lay("2C", 6.55)
        rows.lay("6C", 6.55, 5.1)
        rows.table.command(commands.MoveCard(rows.id_of("2"), "new", 4))
        (seated,) = (hand["id"] for hand in rows.state["hands"] if hand["seat"] == 4)
        rows.table.command(commands.MoveCard(rows.id_of("6"), seated))
        assert rows.line == "Q | 1: 4 5 = hit | 4: 2 6 = hit | 2: 9 3 = hit"

    def test_half_of_a_split_is_no_stray(self):
        hands = ("4S", 3.5), ("5S", 3.8), ("9D", 8), ("3H", 8.3), ("8C", 11), ("8D", 11.3)
        felt = laid(("QH", 5.5, DEALER_Y), *hands)
        felt.slide("8D", 5.9)
        felt.show()
        assert felt.line == "Q | 1: 4 5 = hit | 3: 8 | 2: 9 3 = hit | 3: 8"

    def test_a_hand_that_is_cleared_with_it_is_saved_as_void(self, rows):
        rows.lay("KC", 6.8)
        rows.wait(2)
        rows.take("4S", "5S", "KC")
        rows.lay("8C", 5.9, DEALER_Y)
        rows.take()
        (record,) = rows.table.take_closed_rounds()
        assert [hand["outcome"] for hand in record["hands"]] == ["void", "lose"]

    def test_a_double_that_is_turned_after_the_dealers_play_is_its_hands(self):
        felt = Felt()
        felt.deal("6S", "6H 5C", "10D 9C", places=[3, 5.2])
        felt.lay("#'", 3.6, 4.5, 90)
        felt.reveal("10H", "2C")
        del felt.cards["#'"]
        felt.lay("9D", 3.9, 4.1, 90)
        assert felt.line == "6 10 2 | 1: 6 5 9 x2 = win | 2: 10 9 = win"

    def test_a_third_hand_is_still_advised(self, rows):
        for card in (("KD", 12), ("8S", 12.2), ("2C", 6.8)):
            rows.lay(*card)
        assert rows.line.endswith("2: 9 3 = unclear | 3: K 8 = stand")

    @pytest.mark.parametrize("first_to_go", ["10C", "4S"])
    def test_if_nobody_settles_it_both_hands_are_saved_as_void(self, rows, first_to_go):
        rows.lay("10C", 6.8)
        rows.lay("8C", 5.9, DEALER_Y)
        rows.wait(2)
        rows.take(first_to_go)
        rows.take()
        (record,) = rows.table.take_closed_rounds()
        assert [hand["outcome"] for hand in record["hands"]] == ["void"] * 3

    def test_a_hand_that_busts_without_it_has_lost_either_way(self, rows):
        for card in (("10C", 6.8), ("KC", 9.2), ("8C", 5.9, DEALER_Y)):
            rows.lay(*card)
        assert rows.line.endswith("2: 9 3 K = lose")
        rows.take()
        (record,) = rows.table.take_closed_rounds()
        assert record["hands"][-1]["outcome"] == "lose"

    def test_a_heap_of_hands_that_were_dealt_two_at_a_time_is_no_stray(self):
        hands = ("4S", 1), ("5S", 1.3), ("9D", 6), ("3H", 6.3), ("KC", 11), ("9C", 11.3)
        felt = laid(("QH", 5.5, DEALER_Y), *hands, ("8C", 5.9, DEALER_Y))
        for name, x in hands:
            felt.slide(name, 5 + x / 10, 4.5)
        felt.show()
        assert [hand["outcome"] for hand in felt.state["hands"]] == ["lose", "lose", "win"]

    @pytest.mark.parametrize("by", ["hand", "page"])
    def test_moving_it_settles_it(self, rows, by):
        rows.lay("2C", 6.8)
        if by == "hand":
            rows.slide("2C", 5.6)
            rows.show()
        else:
            rows.table.command(commands.MoveCard(rows.id_of("2"), rows.state["hands"][0]["id"]))
        assert rows.line == "Q | 1: 4 5 2 = hit | 2: 9 3 = hit"

    def test_neither_hand_has_an_outcome_until_then(self, rows):
        rows.lay("10C", 6.8)
        rows.lay("8C", 5.9, DEALER_Y)
        assert rows.line == "Q 8 | 1: 4 5 = unclear | 3: 10 | 2: 9 3 = unclear"
        rows.table.command(commands.MoveCard(rows.id_of("10"), rows.state["hands"][0]["id"]))
        assert rows.line == "Q 8 | 1: 4 5 10 = win | 2: 9 3 = lose"

    @pytest.mark.parametrize(("hit", "shown"), [("9C", "K 5 9 = lose"), ("6C", "K 5 6 = unclear")])
    def test_a_card_thrown_wide_withholds_any_outcome_but_a_busts(self, hit, shown):
        felt = laid(("KS", 4), ("QH", 5.5, DEALER_Y), ("5S", 4.3), ("2C", 8), (hit, 4.6))
        felt.wait(3)
        felt.lay("8C", 5.9, DEALER_Y)
        assert felt.line == f"Q 8 | 1: {shown} | 2: 2"

    def test_a_card_that_comes_after_the_dealers_play_is_no_hit(self, rows):
        rows.lay("8C", 5.9, DEALER_Y)
        rows.lay("10C", 6.55)
        assert [hand["outcome"] for hand in rows.state["hands"]] == ["lose", None, "lose"]

    def test_at_the_first_look_nearness_alone_leaves_it_to_neither(self):
        felt = Felt()
        for card in (("QH", 5.5, DEALER_Y), ("4S", 4), ("5S", 4.3), ("2C", 5.4), ("9D", 6.5), ("3H", 6.8)):
            felt.put(*card)
        felt.show()
        assert felt.line == "Q | 1: 4 5 = unclear | 2: 2 | 3: 9 3 = unclear"

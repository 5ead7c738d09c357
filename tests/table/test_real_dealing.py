"""What people really do with cards."""

import pytest

from device.geometry import Transform
from device.vision.scene import Plane
from service.table import commands
from tests.table.felt import DEALER_Y, PLANE, PLAYER_Y, Felt


def advised(felt):
    return {line for line in felt.lines if line.endswith(("hit", "stand", "double", "split"))}


class TestTheDealersCards:
    @pytest.mark.parametrize("bust", [False, True])
    def test_the_upcard_is_lifted_to_turn_the_hole_card_under_it(self, bust):
        felt = Felt()
        for name, x, y in (("KS", 6, PLAYER_Y), ("9H", 5.5, DEALER_Y), ("6D", 6.3, PLAYER_Y)):
            felt.lay(name, x, y)
        if bust:
            felt.lay("QC", 6.6)
            felt.wait(2)
            felt.take("KS", "6D", "QC")
        felt.take("9H")
        felt.lay("8C", 6.2, DEALER_Y)
        felt.lay("9H", 5.1, DEALER_Y)
        assert (felt.line.split(" |")[0], felt.seen, felt.state["round"]) == ("9 8", 4 + bust, 1)

    def test_a_peek_that_slides_the_upcard_out_from_under_the_dealers_hand(self):
        felt = Felt()
        felt.deal("KH", "KS 6D")
        felt.hide("KH")
        felt.lay("KH'", 5.5, 0.7)
        felt.wait(1)
        assert (felt.line, felt.seen) == ("K # | 1: K 6 = hit", 3)

    @pytest.mark.parametrize("at_once", [False, True])
    def test_a_hand_that_steps_up_to_the_row_keeps_its_cards(self, at_once):
        felt = Felt()
        lay = felt.put if at_once else felt.lay
        lay("KH", 7, DEALER_Y)
        for step, name in enumerate(("6H", "2D", "7C", "5S")):
            lay(name, 3.3 + 0.5 * step, 4.0 - 0.48 * step)
        for name, x in (("2H", 8.1), ("2S", 5.9), ("4S", 4.8)):
            lay(name, x, DEALER_Y)
        felt.show()
        assert (felt.state["dealer"]["total"], felt.line.split("| ")[1]) == (18, "1: 6 2 7 5 = win")


class TestDoubles:
    def test_a_face_down_double_closes_the_hand_and_waits_to_be_turned(self):
        felt = Felt()
        felt.deal("6H", "5S 6D")
        felt.lay("#'", 6.7, 5.0, angle=90)
        assert (felt.line, felt.state["led"]) == ("6 # | 1: 5 6 x2", "idle")
        felt.reveal("KC", "2C")
        assert (felt.line, felt.state["hands"][0]["ahead"]) == ("6 K 2 | 1: 5 6 x2", None)
        felt.take("#'")
        felt.lay("9C", 6.7, 5.0)
        assert felt.line == "6 K 2 | 1: 5 6 9 x2 = win"

    @pytest.mark.parametrize(
        ("hand", "angles"), [("KS 3D", (0, 0, 70)), ("KS 3D", (-25, 30, 92)), ("2S 3D", (0, 20, 75))]
    )
    def test_a_thrown_card_that_lands_crosswise_is_a_hit(self, hand, angles):
        felt = Felt()
        felt.lay("9H", 5.5, DEALER_Y)
        for place, (name, angle) in enumerate(zip([*hand.split(), "2C"], angles, strict=True)):
            felt.lay(name, 6 + 0.4 * place, angle=angle)
        assert felt.state["led"] == "hit"


class TestHandsThatMove:
    def test_a_hand_is_picked_up_hit_and_put_down(self):
        felt = Felt()
        felt.deal("9H", "2S 3D")
        felt.take("2S", "3D")
        felt.lay("4C", 6.2)
        felt.lay("5C", 6.6)
        felt.wait(20)
        assert felt.line == "9 # | 1: 4 5 = unclear"
        for place, name in enumerate(("2S", "3D")):
            felt.lay(name, 5.4 + 0.3 * place)
        assert (felt.line, felt.seen) == ("9 # | 1: 2 3 4 5 = hit", 5)
        assert advised(felt) == {"9 | 1: 2 3 = hit", "9 # | 1: 2 3 = hit", felt.line}

    def test_a_card_that_is_not_found_again_in_a_tidied_hand_is_asked_about(self):
        felt = Felt()
        felt.deal("9H", "KS 5D")
        felt.lay("2C", 6.6)
        felt.wait(2)
        felt.slide("5D", 7)
        felt.slide("2C", 7.3)
        felt.take("KS")
        felt.wait(20)
        assert (felt.line, felt.seen) == ("9 # | 1: ? 5 2 = unread", 4)

    def test_a_thrown_hit_that_lands_clear_of_its_hand_joins_it_at_once(self):
        felt = Felt()
        felt.deal("9H", "KS 3D", "5S 4D")
        felt.lay("7C", 4.9)
        assert felt.line == "9 # | 1: K 3 7 = stand | 2: 5 4 = hit"

    def test_a_corrected_unread_card_keeps_its_correction_when_it_is_slid(self):
        felt = Felt()
        felt.deal("9H", "KS ?")
        felt.table.command(commands.SetCard(felt.id_of(None), "8"))
        felt.wait(3)
        felt.slide("?", 6.8)
        felt.show()
        assert (felt.line, felt.seen) == ("9 # | 1: K 8 = stand", 3)

    @pytest.mark.parametrize("together", [False, True])
    def test_a_corrected_unread_card_goes_with_its_hand_however_far(self, together):
        felt = Felt()
        felt.deal("9H", "KS ?")
        felt.table.command(commands.SetCard(felt.id_of(None), "8"))
        felt.wait(3)
        unread = felt.cards.pop("?")
        felt.slide("KS", 11)
        if not together:
            felt.show()
        felt.cards["?"] = unread
        felt.slide("?", 11.3)
        felt.show()
        felt.wait(3)
        assert (felt.line, felt.seen) == ("9 # | 1: K 8 = stand", 3)

    def test_a_corrected_card_that_was_buried_and_retracted_has_no_place(self):
        felt = Felt()
        felt.deal("9H", "8S 3D", "KS 2D")
        felt.table.command(commands.SetCard(felt.id_of("8"), "7"))
        felt.change("8S", buried=True)
        felt.show()
        felt.show(retracted=[felt.cards.pop("8S").id])
        felt.lay("8S", 9.6)
        assert felt.line == "9 # | 1: 7 3 = double | 2: K 2 8 = stand"

    def test_a_stand_on_a_pair_does_not_outlast_its_split(self):
        felt = Felt()
        felt.deal("6H", "8S 8D")
        felt.table.command(commands.NextHand())
        felt.slide("8D", 8)
        felt.show()
        felt.lay("3C", 6.3)
        assert (felt.state["hands"][0]["stood"], felt.state["led"]) == (False, "double")


class TestMemory:
    def test_a_phantom_leaves_the_hand_and_the_count_as_soon_as_it_is_retracted(self):
        felt = Felt()
        felt.deal("9H", "KS 3D")
        felt.lay("5C", 6.6)
        felt.wait(3)
        felt.show(retracted=[felt.cards.pop("5C").id])
        assert (felt.line, felt.seen) == ("9 # | 1: K 3 = hit", 3)

    def test_a_sweep_takes_the_cards_under_an_arm_too_but_they_may_still_be_there(self):
        felt = Felt()
        felt.deal("9H", "KS 9D")
        felt.reveal("8D")
        felt.hide("KS", "9D")
        felt.take("9H", "8D")
        assert felt.line == "-"
        for name in ("KS", "9D"):
            felt.change(name, hidden_since=None)
        felt.show()
        assert (felt.line, felt.seen) == ("- | 1: K 9 = win", 4)

    def test_a_card_of_the_last_round_that_is_found_afresh_is_not_counted_again(self):
        felt = Felt()
        felt.deal("9H", "KS 9D", "5S 4D")
        felt.reveal("8D")
        felt.take("9H", "8D", "KS", "9D", "4D")
        felt.wait(3)
        felt.deal("6C", "10H 7C", places=[3])
        for name, card in list(felt.cards.items()):  # a bump that could not be measured
            felt.change(name, id=next(felt.tracks), corners=tuple((x + 0.5, y) for x, y in card.corners))
        felt.show()
        assert (felt.line, felt.seen) == ("6 # | 1: 10 7 = stand", 9)

    def test_a_better_plane_moves_nothing_in_the_picture(self):
        felt = Felt()
        felt.deal("9H", "KS 9D")
        felt.reveal("8D")
        felt.take()
        seats = felt.state["seats"]
        felt.plane = Plane(PLANE.fitted @ Transform.scaling(1, 1, (4, 0)))
        felt.show()
        assert felt.state["seats"] == seats
        felt.deal("6C", "10H 7C", places=[2])
        assert felt.line == "6 # | 1: 10 7 = stand"

    @pytest.mark.parametrize("interruption", [Felt.restart, Felt.lose_camera])
    def test_a_surrender_outlasts_an_interruption_after_the_dealer_has_played(self, interruption):
        felt = Felt(rules={"surrender": True})
        felt.deal("10H", "KS 6D", "QS JD")
        felt.take("KS", "6D")
        felt.reveal("6C", "KD")
        interruption(felt)
        felt.show()
        felt.take()
        assert [hand["outcome"] for hand in felt.table.take_closed_rounds()[0]["hands"]] == [
            "surrender",
            "win",
        ]


PLACES = {"left": (1.5, 3.6), "top": (5, 1.2), "bottom": (7, 6), "right": (11, 3.6)}


def deal_round_table(felt, dealer, upcard, hands, hole_card=True):
    players = [PLACES[place] for place in PLACES if place != dealer]
    for (x, y), hand in zip(players, hands, strict=True):
        felt.lay(hand.split()[0], x, y)
    felt.lay(upcard, *PLACES[dealer])
    for (x, y), hand in zip(players, hands, strict=True):
        felt.lay(hand.split()[1], x + 0.3, y)
    if hole_card:
        felt.lay("#", PLACES[dealer][0] + 1.1, PLACES[dealer][1])
    else:
        felt.wait(1.2)


class TestFindingTheDealer:
    @pytest.mark.parametrize("hole_card", [True, False])
    def test_a_seat_stays_a_persons_place_whoever_deals(self, hole_card):
        felt = Felt(table={"find_dealer": True}, rules={"peek": hole_card})
        for seat, (dealer, (x, y)) in enumerate(PLACES.items(), start=1):
            deal_round_table(felt, dealer, "9H", ["KS 9D", "5S 3D", "2S 4D"], hole_card)
            assert felt.state["dealer"]["seat"] == seat
            assert [(hand["seat"], hand["advice"]["action"]) for hand in felt.state["hands"]] == list(
                zip(sorted({1, 2, 3, 4} - {seat}), ("stand", "hit", "hit"), strict=True)
            )
            felt.cards.pop("#", None)
            felt.lay("8C", x + 1.1, y)
            felt.take()
            felt.wait(6)
        assert [record["dealer_seat"] for record in felt.table.take_closed_rounds()] == [1, 2, 3, 4]
        assert all(line.startswith("9 ") for line in advised(felt))

    def test_a_player_who_waited_long_for_a_second_card_gives_way_to_the_real_dealer(self):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("KS", 2), ("5S", 6), ("9D", 2.3)):
            felt.lay(name, x)
        felt.wait(2)
        felt.lay("3D", 6.3)
        felt.lay("7H", 10)
        felt.wait(1.2)
        assert felt.line == "7 | 1: K 9 = stand | 2: 5 3 = hit"

    def test_nobody_is_the_dealer_while_two_have_one_card_or_none_has_two(self):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("KS", 2), ("5S", 6), ("7H", 10), ("9D", 2.3)):
            felt.lay(name, x)
            felt.wait(5)
            assert felt.state["dealer"]["cards"] == []

    @pytest.mark.parametrize("settled_by", [("#", 11.1), ("4C", 2.6)], ids=["a hole card", "a hit"])
    def test_a_card_dealt_to_a_latecomer_does_not_unseat_the_dealer(self, settled_by):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("5S", 2), ("7H", 10), ("3D", 2.3)):
            felt.lay(name, x)
        felt.wait(1.2)
        felt.lay(*settled_by)
        felt.lay("KS", 6)
        felt.lay("#'", 6, 4)
        assert felt.line.startswith("7 ")

    def test_the_wait_for_a_late_upcard_follows_the_dealers_pace(self):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("KS", 2), ("9D", 2.3), ("5S", 6)):
            felt.wait(1.5)
            felt.lay(name, x)
        felt.wait(2)
        assert felt.state["dealer"]["cards"] == []
        felt.wait(2)
        assert felt.line == "5 | 1: K 9 = stand"

    def test_an_upcard_of_the_first_pass_needs_no_such_wait(self):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("KS", 2), ("5S", 6), ("9D", 2.3)):
            felt.wait(1.5)
            felt.lay(name, x)
        felt.wait(1.2)
        assert felt.line == "5 | 1: K 9 = stand"

    @pytest.mark.parametrize(("at_once", "top"), [(False, 2.83), (True, 3.1)])
    def test_the_dealers_row_may_grow_up_to_a_players_hand(self, at_once, top):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("KS", 4, 3.2), ("2H", 6.4, 1.4), ("QD", 4.2, top), ("#", 7.6, 1.4)):
            felt.lay(name, x, y)
        del felt.cards["#"]
        for name, x in (("3C", 7.6), ("4C", 5.2), ("9C", 4.0)):
            (felt.put if at_once else felt.lay)(name, x, 1.4)
        felt.show()
        assert felt.line == "2 3 4 9 | 1: K Q = win"

    def test_a_pair_that_is_split_near_the_dealer_stays_the_players(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("8S", 6, 4), ("5H", 6, 1.4), ("8D", 6.3, 3.9), ("#", 7.1, 1.4)):
            felt.lay(name, x, y)
        felt.take("8S", "8D")
        felt.lay("8D", 7.4, 4)
        felt.lay("8S", 4.8, 4)
        assert (felt.line, felt.seen) == ("5 # | 1: 8 | 1: 8", 3)

    def test_a_card_of_a_row_that_was_already_laid_is_not_the_upcard(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (
            ("8S", 4.75, 1.4),
            ("9H", 6, 1.4),
            ("2D", 7.1, 1.4),
            ("KS", 6, 5.5),
            ("JD", 6.3, 5.4),
        ):
            felt.put(name, x, y)
        felt.show()
        felt.wait(6)
        assert (felt.seen, advised(felt)) == (5, set())

    def test_an_upcard_that_came_before_a_close_neighbours_second_card_is_no_hit(self):
        felt = Felt(table={"find_dealer": True})
        for name, x in (("KS", 6), ("5H", 4.75), ("9D", 6.3)):
            felt.lay(name, x)
        felt.wait(1.2)
        assert felt.line == "5 | 2: K 9 = stand"

    def test_a_double_that_is_turned_beside_the_drawing_dealer_stays_the_players(self):
        felt = Felt(table={"find_dealer": True})
        for name, x, y in (("6S", 6, 3.4), ("2H", 6, 1.4), ("5D", 6.3, 3.3), ("#", 7.1, 1.4)):
            felt.lay(name, x, y)
        felt.lay("#'", 6.6, 3.2, angle=90)
        del felt.cards["#"]
        felt.lay("3C", 7.1, 1.4)
        del felt.cards["#'"]
        felt.lay("9C", 6.6, 3.2, angle=90)
        felt.table.command(commands.ForgetSeats())  # has the cards placed, and the seats numbered, again
        assert felt.line == "2 3 | 2: 6 5 9 x2"

    def test_switching_it_on_leaves_a_dealer_who_has_played(self):
        felt = Felt()
        felt.deal("9H", "KS 9D")
        felt.reveal("8D")
        felt.table.configure(felt.settings.changed({"table": {"find_dealer": True}}))
        assert (felt.state["dealer"]["total"], felt.state["hands"][0]["outcome"]) == (17, "win")


def test_a_card_under_an_arm_is_not_lost_when_its_neighbour_is_lifted_during_the_deal():
    felt = Felt()
    felt.lay("AS", 6)
    felt.lay("3C", 6.3)
    felt.hide("3C")
    felt.take("AS")
    felt.lay("9S", 5.5, DEALER_Y)
    felt.change("3C", hidden_since=None)
    felt.lay("AS", 6)
    assert (felt.line, felt.seen, felt.state["round"]) == ("9 | 1: A 3 = hit", 3, 1)


def test_a_player_whose_cards_lie_in_the_dealers_area_is_not_silently_taken_for_the_dealer():
    felt = Felt(table={"dealer_line": 0.7})
    felt.lay("3D", 6, 3.3)
    felt.lay("4C", 5.5, 1)
    felt.lay("AD", 6.3, 3.1)
    assert (felt.state["status"], felt.state["hint"]) == ("impossible-table", "find-dealer")


@pytest.mark.parametrize("before_the_deal", [True, False])
def test_something_unread_that_leaves_the_dealers_cards_by_itself_was_no_card(before_the_deal):
    felt = Felt()
    if before_the_deal:
        felt.lay("?", 4.2, DEALER_Y)
    felt.deal("9H", "KS QD")
    felt.reveal("8C")
    if not before_the_deal:
        felt.lay("?", 4.2, DEALER_Y)
    felt.wait(2)
    felt.take("?")
    felt.wait(1.2)
    assert (felt.line, felt.seen) == ("9 8 | 1: K Q = win", 4)


def test_nor_were_two_unread_things_that_leave_one_hand_together():
    felt = Felt()
    felt.deal("9H", "KS 5D")
    felt.put("?", 6.2, 4.6)
    felt.lay("?'", 5.6, 6.0)
    felt.wait(2)
    felt.take("?", "?'")
    felt.wait(1.2)
    assert (felt.line, felt.seen) == ("9 # | 1: K 5 = hit", 3)


@pytest.mark.parametrize("interruption", [Felt.restart, Felt.lose_camera])
@pytest.mark.parametrize(("doubled", "line"), [(True, "6 # | 1: 4 5 x2"), (False, "6 # | 1: 4 5 = unread")])
def test_a_first_look_neither_makes_nor_unmakes_a_face_down_double(interruption, doubled, line):
    felt = Felt()
    felt.deal("6H", "4S 5D")
    if doubled:
        felt.lay("#'", 6.6, angle=90)
    interruption(felt)
    if doubled:
        del felt.cards["#'"]
    else:
        felt.put("#'", 7.4, angle=90)
    felt.show()
    felt.show()
    assert felt.line == line


@pytest.mark.parametrize(("second", "doubled"), [(6.3, True), (7.05, False)], ids=["stacked", "thrown"])
def test_a_card_square_across_a_hand_that_can_bust_is_a_double_only_on_a_tidy_one(second, doubled):
    felt = Felt()
    for name, x, y in (("10S", 6, PLAYER_Y), ("JH", 5.5, DEALER_Y), ("5C", second, PLAYER_Y)):
        felt.lay(name, x, y)
    felt.lay("2C", 6.5, PLAYER_Y - 0.5, angle=90)
    assert [hand["doubled"] for hand in felt.state["hands"]] == [doubled]


class TestAFirstCardThatIsLifted:
    def test_it_is_counted_once_if_it_is_put_back_during_the_deal(self):
        felt = Felt()
        felt.lay("KS", 2)
        felt.lay("9C", 6)
        felt.take("9C")
        felt.lay("4D", 10)
        felt.lay("9C", 6.1)
        assert (felt.line, felt.seen) == ("- | 1: K | 2: 9 | 3: 4", 3)

    def test_the_cards_dealt_to_its_place_get_no_advice_without_it(self):
        felt = Felt()
        felt.lay("QC", 6)
        felt.lay("10H", 5.5, DEALER_Y)
        felt.take("QC")
        felt.lay("2H", 6.1)
        felt.lay("7H", 6.4)
        felt.wait(8)
        assert felt.line == "10 | 1: ? 2 7 = unread"
        felt.lay("QC", 6.8)
        assert (felt.line, felt.seen) == ("10 | 1: Q 2 7 = stand", 4)

    def test_one_that_was_only_glimpsed_was_a_misreading(self):
        felt = Felt()
        felt.lay("10H", 5.5, DEALER_Y)
        felt.lay("QC", 6)
        felt.take("QC")
        felt.lay("2H", 6.1)
        felt.lay("7H", 6.4)
        felt.wait(2)
        assert (felt.line, felt.seen) == ("10 | 1: 2 7 = hit", 3)

    @pytest.mark.parametrize("x", [1, 6])
    def test_a_card_that_is_burnt_before_the_deal_has_no_part_in_it(self, x):
        felt = Felt()
        felt.lay("4C", x)
        felt.wait(1)
        felt.take("4C")
        felt.deal("9H", "KS 4S")
        assert (felt.line, felt.seen) == ("9 # | 1: K 4 = hit", 4)

    @pytest.mark.parametrize("y", [PLAYER_Y, DEALER_Y])
    def test_one_that_is_burnt_during_the_deal_is_counted_but_is_in_no_hand(self, y):
        felt = Felt()
        felt.lay("KS", 6)
        felt.lay("4C", 1, y)
        felt.wait(1)
        felt.take("4C")
        for card in (("9H", 5.5, DEALER_Y), ("3D", 6.3), ("#", 6.7, DEALER_Y)):
            felt.lay(*card)
            felt.wait(0.5)
        felt.wait(5)
        assert felt.state["led"] == "hit"
        felt.reveal("KD")
        assert (felt.state["status"], felt.seen) == ("ok", 5)
        felt.take()
        (record,) = felt.table.take_closed_rounds()
        assert [hand["outcome"] for hand in record["hands"]] == ["lose"]


class TestADoubleThatIsNotOnItsHand:
    @pytest.fixture
    def felt(self):
        felt = Felt()
        felt.deal("6H", "6S 5D", "9C 7H")
        return felt

    def test_a_back_beside_the_hand_holds_the_outcome_until_it_is_turned(self, felt):
        felt.lay("#'", 4.5)
        felt.reveal("10D", "2C")
        assert felt.line == "6 10 2 | 1: 6 5 x2 | 2: 9 7 = lose"
        felt.restart()
        felt.take("#'")
        felt.lay("9S", 4.5)
        assert felt.line == "6 10 2 | 1: 6 5 9 x2 = win | 2: 9 7 = lose"

    def test_it_is_turned_beside_the_only_hand_that_is_left(self, felt):
        felt.lay("#'", 3.6, angle=90)
        felt.lay("KD", 9.6)
        felt.take("9C", "7H", "KD")
        felt.reveal("10D", "2C")
        del felt.cards["#'"]
        felt.lay("9S", 4.6)
        assert (felt.line, felt.seen) == ("6 10 2 | 1: 6 5 9 x2 = win", 9)

    def test_a_back_beside_a_hand_that_may_have_stood_is_no_double(self, felt):
        felt.lay("#'", 10.5)
        felt.reveal("10D", "2C")
        assert felt.line == "6 10 2 | 1: 6 5 = lose | 2: 9 7 = lose"

    @pytest.mark.parametrize(
        ("hand", "doubled"), [("6S 5D", True), ("7S 5D", False), ("AS 6D", True), ("AS 7D", False)]
    )
    def test_a_back_beside_a_hand_is_a_double_only_if_nobody_would_stand_on_it(self, hand, doubled):
        felt = Felt()
        felt.deal("6H", hand)
        felt.lay("#'", 7.5)
        felt.reveal("10D")
        assert felt.state["hands"][0]["doubled"] is doubled

    def test_a_person_can_say_that_it_was_the_pack(self, felt):
        felt.lay("#'", 4.5)
        felt.reveal("10D", "2C")
        felt.table.command(commands.SetDoubled(felt.state["hands"][0]["id"], False))
        assert felt.line == "6 10 2 | 1: 6 5 = lose | 2: 9 7 = lose"

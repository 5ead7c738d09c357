"""What the table keeps as it is while something else changes."""

from device.geometry import Transform
from device.vision.scene import Plane
from service.table import commands
from tests.table.felt import DEALER_Y, PLANE, Felt


def first_hand(felt):
    return felt.line.split(" | ")[1]


def test_a_better_plane_moves_the_cards_that_are_out_of_view_too(felt):
    felt.take("KS", "3D")
    shift = Transform.scaling(1, 1, (-5, 0))
    felt.plane = Plane(PLANE.fitted @ shift.inverse)
    for name, card in felt.cards.items():
        felt.change(name, corners=shift.polygon(card.corners))
    felt.lay("2C", -1.8)
    assert felt.line == "9 # | 1: 2 = unclear | 2: 5 4 = hit"


def test_a_hand_and_the_back_on_it_may_come_in_one_look():
    felt = Felt()
    for card in (("6H", 5.5, DEALER_Y), ("5S", 6), ("6D", 6.3), ("#", 6.7)):
        felt.put(*card)
    felt.show()
    assert felt.line == "6 | 1: 5 6 x2"


def test_a_dealers_line_that_was_changed_while_the_daemon_was_stopped_is_followed():
    felt = Felt(table={"dealer_line": 0.05})
    felt.deal("9H", "KS 3D")
    felt.settings = felt.settings.changed({"table": {"dealer_line": 0.4}})
    felt.restart()
    felt.show()
    assert felt.line == "9 # | 1: K 3 = hit"


def test_a_card_that_a_person_placed_stays_when_the_dealers_line_moves(felt):
    felt.lay("2C", 8, DEALER_Y)
    felt.table.command(commands.MoveCard(felt.id_of("2"), felt.state["hands"][0]["id"]))
    felt.table.configure(felt.settings.changed({"table": {"dealer_line": 0.45}}))
    assert first_hand(felt) == "1: K 3 2 = hit"


def test_a_seat_that_a_person_chose_stays_when_its_hand_or_the_dealers_line_moves(felt):
    felt.lay("2C", 6)
    felt.table.command(commands.MoveCard(felt.id_of("2"), "new", seat=5))
    felt.slide("2C", 6.5)
    felt.show()
    felt.table.configure(felt.settings.changed({"table": {"dealer_line": 0.45}}))
    assert [hand["seat"] for hand in felt.state["hands"]] == [1, 5, 2]


def test_a_split_hand_that_is_slid_to_another_seats_place_keeps_its_own(felt):
    felt.reveal("8D")
    felt.take()
    felt.deal("6H", "8S 8C", places=[3])
    for x in (5.5, 9):
        felt.slide("8C", x)
        felt.show()
    assert felt.line == "6 # | 1: 8 | 1: 8"


def test_a_doubt_outlasts_a_nudge(felt):
    felt.table.command(commands.AddCard("7", felt.state["hands"][0]["id"]))
    felt.wait(20)
    felt.lay("7C", 3.6)
    felt.slide("7C", 3.9)
    felt.show()
    assert first_hand(felt) == "1: K 3 7 ? = unread"


def test_a_card_that_a_person_added_stays_when_its_hand_is_lifted_and_put_down(felt):
    felt.table.command(commands.AddCard("2", felt.state["hands"][0]["id"]))
    felt.take("KS", "3D")
    felt.put("KS", 4)
    felt.lay("3D", 4.3)
    assert first_hand(felt) == "1: K 3 2 = hit"


def test_a_buried_card_that_is_pulled_out_of_a_still_hand_is_missed(felt):
    felt.change("3D", buried=True)
    felt.lay("2C", 3.4)
    felt.wait(2)
    felt.take("3D")
    assert first_hand(felt) == "1: K 2 = unclear"


def test_a_buried_card_is_listed_where_its_hand_now_lies(felt):
    felt.change("3D", buried=True)
    felt.lay("2C", 3.4)
    felt.wait(2)
    felt.slide("KS", 5.5)
    felt.slide("2C", 5.9)
    felt.take("3D")
    _, buried, top = felt.state["hands"][0]["cards"]
    assert buried["corners"] == top["corners"]


def test_a_card_that_is_buried_while_it_waits_is_still_dealt_in(felt):
    felt.hide("4D")
    felt.lay("4C", 3.6)
    felt.put("4D'", 3.9)
    felt.hide("4D'")
    felt.show()
    felt.change("4D", hidden_since=None)
    felt.change("4D'", buried=True, hidden_since=None)
    felt.lay("AC", 4)
    assert felt.seen == 8


def test_a_buried_cards_face_on_another_hand_is_another_card(felt):
    felt.change("3D", buried=True)
    felt.lay("2C", 3.4)
    felt.lay("3D'", 6)
    felt.wait(1)
    assert (first_hand(felt), felt.seen) == ("1: K 3 2 = hit", 7)


def test_the_face_of_a_covered_card_on_another_hand_is_another_card(felt):
    felt.hide("3D")
    felt.lay("3D'", 9.6)
    felt.wait(4)
    assert felt.seen == 6


def test_a_card_that_a_person_added_is_not_found_far_from_its_hand(felt):
    felt.table.command(commands.AddCard("7", felt.state["hands"][0]["id"]))
    felt.lay("7C", 12)
    assert felt.seen == 7


def test_an_unread_card_that_a_person_named_stays_counted_when_it_is_lifted(felt):
    felt.lay("?", 3.6)
    felt.table.command(commands.SetCard(felt.id_of(None), "2"))
    felt.wait(2)
    felt.take("?")
    felt.wait(2)
    assert felt.seen == 6


def test_an_unread_card_that_is_lifted_with_its_hand_stays_counted(felt):
    felt.lay("?", 3.6)
    felt.wait(2)
    felt.take("KS", "3D", "?")
    felt.wait(2)
    assert felt.seen == 6


def test_an_unread_card_keeps_its_id_when_it_is_read(felt):
    felt.lay("?", 3.6)
    unread = felt.id_of(None)
    felt.change("?", rank="5", suit="C")
    felt.show()
    assert felt.id_of("5") == unread


def test_the_first_cards_of_a_hand_that_is_put_down_apart_stay_in_it(felt):
    felt.lay("2C", 3.6)
    felt.wait(2)
    felt.take("KS", "3D", "2C")
    felt.put("KS", 1)
    felt.lay("2C", 4)
    felt.lay("3D", 2.5)
    assert first_hand(felt) == "1: K 3 2 = hit"


def test_a_dealers_card_stays_the_dealers_wherever_it_is_slid_in_the_dealers_area(felt):
    felt.reveal("2C")
    felt.slide("2C", 11, DEALER_Y)
    felt.show()
    assert felt.state["dealer"]["total"] == 11


def test_one_first_card_that_is_thrown_wide_does_not_take_the_seat_with_it(felt):
    felt.reveal("8D")
    felt.take()
    for x in (4.2, 2.2):
        felt.deal("6H", "KC 9C", places=[x])
        assert felt.state["hands"][0]["seat"] == 1
        felt.reveal("QD", "2H")
        felt.take()
        felt.wait(6)


def test_a_dealer_who_drew_too_many_is_not_said_to_be_bust(felt):
    felt.reveal("KD", "QC", "JC")
    assert (felt.state["status"], felt.state["dealer"]["bust"]) == ("impossible-table", False)


def test_a_row_of_cards_that_grows_towards_another_seat_keeps_its_own():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D", places=[3, 6.5])
    felt.reveal("8D")
    felt.take()
    for card in (("2S", 3.7), ("6H", 5.5, DEALER_Y), ("3C", 4.8), ("4H", 6)):
        felt.lay(*card)
    felt.wait(5)
    assert felt.line == "6 | 1: 2 3 4 = hit"


def test_a_hit_on_a_hand_in_view_does_not_wait_for_an_arm_over_the_others():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D", "7S 7D")
    felt.hide("KS", "3D", "7S", "7D")
    felt.lay("2C", 6.6)
    assert "2: 5 4 2 = hit" in felt.line


def test_a_buried_card_is_taken_up_again_after_a_round_was_abandoned(felt):
    felt.change("3D", buried=True)
    felt.lay("5C", 3.4)
    felt.wait(2)
    felt.table.abandon_round()
    felt.show()
    assert first_hand(felt) == "1: K 3 5 = stand"

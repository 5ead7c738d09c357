"""Tables that no deal could give."""

import pytest

from service.table import commands
from service.table.counsel import advisor
from tests.table.felt import DEALER_Y, PLAYER_Y, Felt


@pytest.fixture
def upside_down():
    felt = Felt()
    for name, x, y in (("KS", 3, DEALER_Y), ("5S", 9, DEALER_Y), ("6H", 6, PLAYER_Y)):
        felt.lay(name, x, y)
    for name, x, y in (("9D", 3.3, DEALER_Y), ("3D", 9.3, DEALER_Y), ("#", 7.1, PLAYER_Y)):
        felt.lay(name, x, y)
    return felt


def test_players_on_the_dealers_side_get_a_hint_and_no_outcome(upside_down):
    del upside_down.cards["#"]
    upside_down.lay("KD", 7.1)
    state = upside_down.state
    assert (state["status"], state["hint"], state["led"]) == ("impossible-table", "find-dealer", "unsure")
    assert {hand["outcome"] for hand in state["hands"]} == {None}
    upside_down.take()
    assert upside_down.table.take_closed_rounds()[0]["hands"][0]["outcome"] == "void"


def test_finding_the_dealer_mends_it_with_the_cards_lying_there(upside_down):
    upside_down.table.configure(upside_down.settings.changed({"table": {"find_dealer": True}}))
    assert (upside_down.line, upside_down.seen) == ("6 # | 1: K 9 = stand | 3: 5 3 = hit", 5)


def test_a_dealer_who_drew_on_twenty():
    felt = Felt()
    felt.deal("KH", "KS 9D")
    felt.reveal("QC", "JC")
    assert (felt.state["status"], felt.state["hands"][0]["outcome"]) == ("impossible-table", None)
    felt.table.command(commands.RemoveCard(felt.id_of("J")))
    assert (felt.state["status"], felt.line) == ("ok", "K Q | 1: K 9 = lose")


def test_a_player_who_drew_after_busting():
    felt = Felt(table={"find_dealer": True})
    felt.deal("9H", "KS QD")
    felt.lay("JC", 6.6)
    felt.lay("QC", 6.9)
    assert (felt.state["status"], felt.state["hint"]) == ("impossible-table", "check-cards")
    felt.table.command(commands.VoidRound())
    assert felt.state["status"] == "ok"


def test_a_dealer_with_two_cards_before_any_player():
    felt = Felt()
    for name, x, y in (("KS", 5.5, DEALER_Y), ("6H", 6, PLAYER_Y), ("9D", 5.8, DEALER_Y)):
        felt.lay(name, x, y)
    assert felt.state["hint"] == "find-dealer"


def test_a_player_in_the_dealers_place_while_the_dealer_has_one_card():
    felt = Felt()
    for name, x, y in (
        ("7S", 2, PLAYER_Y),
        ("8H", 6, DEALER_Y),
        ("QD", 10, PLAYER_Y),
        ("JC", 2.3, PLAYER_Y),
    ):
        felt.lay(name, x, y)
    felt.lay("9C", 6.3, DEALER_Y)
    assert (felt.state["hint"], felt.line) == ("find-dealer", "8 9 | 1: 7 J | 2: Q")
    felt.wait(3)
    felt.lay("10C", 10.3)
    assert (felt.state["hint"], felt.line) == ("find-dealer", "8 9 | 1: 7 J | 2: Q 10")


def test_a_stray_card_that_came_after_the_deal_is_no_player():
    felt = Felt()
    felt.deal("9H", "KS 9D")
    felt.lay("4C", 11)
    felt.reveal("8D")
    assert (felt.state["status"], felt.state["hands"][0]["outcome"]) == ("ok", "win")


def test_a_discard_far_along_the_dealers_side_is_not_the_hole_card():
    felt = Felt()
    felt.deal("10H", "KS 6D")
    felt.lay("4C", 1, DEALER_Y)
    assert (felt.state["status"], felt.state["hint"]) == ("impossible-table", "check-cards")


def test_there_is_no_eighth_seat():
    felt = Felt()
    hands = [f"{rank}S {rank}H" for rank in "23456789"]
    felt.deal("KH", *hands, places=[0.6 + 1.6 * seat for seat in range(8)])
    assert (max(hand["seat"] for hand in felt.state["hands"]), felt.state["hint"]) == (7, "check-cards")
    felt.take()
    felt.wait(4)
    assert [seat["seat"] for seat in felt.state["seats"]] == [1, 2, 3, 4, 5, 6, 7]


def test_a_failure_of_the_solver_is_not_blamed_on_the_shoe(monkeypatch):
    monkeypatch.setattr(advisor, "advise", lambda *_: 1 / 0)
    felt = Felt()
    felt.deal("9H", "KS 3D")
    assert (felt.state["status"], felt.line, felt.state["led"]) == (
        "error",
        "9 # | 1: K 3 = error",
        "fault",
    )


def king_and_queen_then(name, x, after):
    felt = Felt()
    felt.deal("KH", "KS 9D")
    felt.reveal("QC")
    felt.wait(after)
    felt.lay(name, x, DEALER_Y)
    return felt


@pytest.mark.parametrize("x", [7.1, 4.4])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_draw_on_twenty_that_another_order_would_allow(x, restarted):
    felt = king_and_queen_then("5C", x, after=3)
    if restarted:
        felt.restart()
        felt.show()
    assert (felt.state["status"], felt.line) == ("impossible-table", "K Q 5 | 1: K 9")


@pytest.mark.parametrize("x, after", [(6.1, 5), (4.4, 0.5)], ids=["within the row", "just after"])
def test_a_hole_card_that_is_read_late_is_no_draw_on_twenty(x, after):
    felt = king_and_queen_then("5C", x, after)
    assert (felt.state["status"], felt.line) == ("ok", "K Q 5 | 1: K 9 = win")


def test_cards_that_are_first_seen_together_may_have_come_in_any_order():
    felt = Felt()
    felt.deal("KH", "KS 9D")
    felt.wait(5)
    del felt.cards["#"]
    felt.put("QC", 7.1, DEALER_Y)
    felt.put("5C", 8.2, DEALER_Y)
    felt.show()
    assert (felt.state["status"], felt.line) == ("ok", "K Q 5 | 1: K 9 = win")


def test_a_card_that_a_person_adds_may_have_come_at_any_time():
    felt = Felt()
    felt.deal("KH", "KS 9D")
    felt.reveal("QC")
    felt.wait(5)
    felt.table.command(commands.AddCard("5", "dealer"))
    assert (felt.state["status"], felt.line) == ("ok", "K Q 5 | 1: K 9 = win")


def test_a_bust_hand_that_draws_a_small_card():
    felt = Felt()
    felt.deal("9H", "KS 6D")
    felt.lay("9C", 6.6)
    felt.wait(3)
    felt.lay("2C", 6.9)
    assert (felt.state["status"], felt.state["hint"]) == ("impossible-table", "check-cards")


@pytest.mark.parametrize("players, status", [(6, "ok"), (7, "impossible-table")])
def test_a_found_dealer_takes_one_of_the_seven_seats(players, status):
    felt = Felt(table={"find_dealer": True})
    hands = [f"{rank}S {rank}H" for rank in "2345679"[:players]]
    felt.deal("KH", *hands, places=[0.6 + 1.9 * seat for seat in range(players)])
    assert felt.state["status"] == status


def test_a_side_seat_over_the_dealers_line_is_not_more_of_the_dealers_hand():
    felt = Felt()
    for name, x, y in (
        ("KH", 6, DEALER_Y),
        ("6H", 2.2, 2.2),
        ("2D", 2.8, 1.9),
        ("6S", 6, 5.5),
        ("10S", 6.3, 5),
    ):
        felt.put(name, x, y)
    felt.show()
    assert (felt.state["status"], felt.state["hands"][0]["outcome"]) == ("impossible-table", None)
    felt.take()
    assert felt.table.take_closed_rounds()[0]["hands"][0]["outcome"] == "void"


def test_the_dealers_cards_may_be_brought_together_or_gathered_one_by_one():
    felt = Felt()
    felt.deal("KH", "KS 9D")
    del felt.cards["#"]
    felt.lay("QC", 9, DEALER_Y)
    assert felt.state["status"] == "impossible-table"
    felt.slide("KH", 7.9, DEALER_Y)
    felt.show()
    assert (felt.state["status"], felt.line) == ("ok", "K Q | 1: K 9 = lose")
    felt = Felt()
    felt.deal("KH", "KS 9D")
    felt.reveal("QC")
    felt.slide("QC", 8.1, DEALER_Y)
    felt.show()
    assert (felt.state["status"], felt.line) == ("ok", "K Q | 1: K 9 = lose")

"""A round's phase follows its cards, forwards and back."""

import pytest

from service.table import commands
from service.table.lifecycle import Phase, phase_of
from tests.table.felt import DEALER_Y, Felt, laid


@pytest.fixture
def felt():
    return Felt()


def phase(felt):
    return phase_of(felt.table._round, felt.settings.rules)


def test_a_round_goes_through_each_phase(felt):
    assert phase(felt) is Phase.PLAYING
    felt.deal("9H", "KS 8D", "10C 7S")
    assert phase(felt) is Phase.PLAYING
    felt.reveal("4C")
    assert phase(felt) is Phase.DEALERS_TURN
    felt.lay("6D", 7.1, DEALER_Y)
    assert phase(felt) is Phase.SETTLED
    felt.take("KS", "8D")
    assert phase(felt) is Phase.CLEARING
    felt.take()
    assert (phase(felt), felt.state["round"]) == (Phase.PLAYING, 2)


def test_a_bust_that_was_cleared_before_the_dealer_played_begins_no_clearing(felt):
    felt.deal("9H", "KS 6D", "10C 7S")
    felt.lay("QH", 3.6, 5.3)
    felt.take("KS", "6D", "QH")
    felt.reveal("10D")
    assert phase(felt) is Phase.SETTLED


def test_the_dealer_may_still_play_when_everyone_has_bust(felt):
    felt.deal("9H", "KS 6D")
    felt.lay("QH", 6.6, 5.3)
    assert phase(felt) is Phase.DEALERS_TURN


def bust_with_no_hole_card():
    return laid(("KS", 6), ("9H", 5.5, DEALER_Y), ("6D", 6.3), ("QH", 6.6), rules={"peek": False})


def test_with_no_hole_card_a_bust_that_is_gathered_onto_the_upcard_is_counted_once():
    felt = bust_with_no_hole_card()
    assert phase(felt) is Phase.SETTLED
    felt.take("KS", "6D", "QH")
    felt.lay("QH", 5.6, DEALER_Y)
    felt.take()
    felt.wait(2)
    assert (felt.seen, felt.state["round"]) == (4, 2)


def test_a_dealer_with_no_hole_card_who_draws_on_a_bust_all_the_same_is_followed():
    felt = bust_with_no_hole_card()
    felt.reveal("4C", "5S")
    assert (felt.line, felt.seen) == ("9 4 5 | 1: K 6 Q = lose", 6)


def test_clearing_waits_while_the_dealer_may_hit_soft_17():
    felt = Felt(rules={"hit_soft_17": False})
    felt.deal("6H", "KS 8D", "10C 7S")
    felt.reveal("AC")
    felt.take("KS", "8D")
    assert phase(felt) is Phase.SETTLED


@pytest.mark.parametrize("correction", ["void", "hole card"])
def test_an_undo_takes_the_phase_back(felt, correction):
    felt.deal("9H", "KS 8D")
    felt.table.command(commands.VoidRound() if correction == "void" else commands.AddCard("10", "dealer"))
    assert (phase(felt), felt.state["hands"][0]["advice"]) == (Phase.SETTLED, None)
    felt.table.undo()
    assert (phase(felt), felt.state["hands"][0]["advice"]["action"]) == (Phase.PLAYING, "stand")

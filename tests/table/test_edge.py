"""The next round's edge and the bet in the state."""

import threading

import pytest

from service.blackjack.chart import player_edge
from service.blackjack.shoe import unseen
from service.table import commands
from service.table.counsel.advisor import Advisor, NextRound
from tests.table.felt import Felt

PATIENCE = 60


@pytest.fixture
def shoes(monkeypatch):
    """The size of each shoe whose edge is worked out, by a quick stand-in for the solver."""
    sizes = []

    def one_percent(rules, shoe):
        sizes.append(sum(shoe))
        yield 0.01

    monkeypatch.setattr("service.table.counsel.advisor.edge_in_steps", one_percent)
    return sizes


def figures(felt):
    return felt.state["shoe"]["edge"], felt.state["shoe"]["bet"]


def play_a_round(felt):
    felt.deal("6H", "5S 4D")
    felt.reveal("5C", "6S")


def test_the_edge_is_exact_between_rounds_and_the_bet_keeps_to_the_spread():
    felt = Felt(Advisor(with_edge=True), rules={"decks": 1}, counting={"spread": 4})
    rules = felt.settings.rules
    assert figures(felt) == (player_edge(rules), 1)
    felt.deal("6H", "5S 4D")
    assert figures(felt) == (None, None)
    felt.reveal("5C", "6S")
    assert figures(felt) == (player_edge(rules, unseen(1, "65456")), 4)
    felt.table.configure(felt.settings.changed({"counting": {"spread": 20}}))
    assert figures(felt)[1] == 1 + round(figures(felt)[0] / 0.005) > 4
    felt.table.command(commands.Shuffle())
    assert figures(felt) == (player_edge(rules), 1)


def test_it_is_worked_out_once_a_round_and_lasts_through_the_sweep(shoes):
    felt = Felt(Advisor(with_edge=True))
    play_a_round(felt)
    felt.take()
    felt.wait(10)
    assert figures(felt) == (0.01, 3)
    felt.table.lose_sight("no-camera")
    assert figures(felt) == (None, None)
    felt.show()
    assert figures(felt) == (0.01, 3)
    felt.lay("KS", 6)
    assert figures(felt) == (None, None) and shoes == [312, 307]


@pytest.mark.parametrize("sections", [{"rules": {"shuffle": "every-round"}}, {"table": {"practice": True}}])
def test_no_edge_and_no_work_where_it_is_of_no_use_or_would_give_the_count_away(shoes, sections):
    felt = Felt(Advisor(with_edge=True), **sections)
    play_a_round(felt)
    assert figures(felt) == (None, None) and shoes == []


def test_a_count_in_doubt_gives_no_edge(shoes):
    felt = Felt(Advisor(with_edge=True))
    play_a_round(felt)
    felt.table.doubt_count()
    felt.show()
    assert figures(felt) == (None, None)
    felt.table.command(commands.ConfirmShoe())
    assert figures(felt) == (0.01, 3)


def test_a_shoe_that_could_run_out_has_no_edge():
    felt = Felt(rules={"decks": 1})
    assert Advisor(with_edge=True).edge(NextRound(felt.settings.rules, tuple("A23456789JQK" * 4))) is None


def test_advice_does_not_wait_for_the_edge_and_a_deal_ends_the_work(monkeypatch):
    started, release, steps = threading.Event(), threading.Event(), []

    def held(rules, shoe):
        for _ in range(10):
            steps.append(sum(shoe))
            started.set()
            release.wait(PATIENCE)
            yield 0.001

    def until(condition):
        for _ in range(PATIENCE * 100):
            felt.table.see(felt.scene, felt.now)
            if condition():
                return True
            threading.Event().wait(0.01)
        return False

    monkeypatch.setattr("service.table.counsel.advisor.edge_in_steps", held)
    advisor = Advisor(with_edge=True, in_background=True)
    felt = Felt(advisor)
    assert started.wait(PATIENCE)
    felt.deal("6H", "5S 4D")
    assert until(lambda: felt.state["led"] == "double") and steps == [312]
    release.set()
    felt.reveal("5C", "6S")
    assert until(lambda: figures(felt)[0] == pytest.approx(0.01))
    advisor.close()
    assert steps == [312] + [307] * 10

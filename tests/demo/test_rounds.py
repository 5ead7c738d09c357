"""Whole rounds, from the demo's pixels through the real pipeline to the state."""

from dataclasses import replace

import pytest

from device.vision.reader import Reader
from device.vision.reading import Reading
from service.blackjack.rules import Rules
from service.demo.plan import BRISK, LIVE, ROUGH
from tests.demo.referee import follow

SHOE = Rules(decks=6, shuffle="shoe")
HIT = {"cards": "5S 9D 4H KC 3C 7H", "moves": "hit hit stand"}


def assert_perfect(rules, plan, seats=1, seed=1):
    verdict = follow(rules, plan, seats=seats, seed=seed)
    assert verdict.misses + verdict.phantoms == []
    assert verdict.rounds_closed == plan.rounds
    return verdict.truth


@pytest.mark.parametrize(
    "cards, moves",
    [
        pytest.param("AS 9D KH 7C", "", id="blackjack"),
        pytest.param("10S AD 9H KC", "", id="dealer's blackjack"),
        pytest.param("10S 9D 6H 7C QD", "hit", id="bust"),
        pytest.param("6S 5D 5H KC 9C 8H", "double", id="double"),
        pytest.param("AS 6D AH KC 9C 5H 3D", "split", id="split aces"),
        pytest.param("8S 6D 8H KC 8D 3C 9H 10S 9C 2C", "split split double stand stand", id="resplit"),
    ],
)
def test_a_scripted_round(cards, moves):
    truth = assert_perfect(SHOE, replace(BRISK, rounds=1, cards=cards, moves=moves))
    assert truth.rounds[0].moves == moves.split()


@pytest.mark.parametrize("mishap", ["bury", "rest", "dim", "blackout", "bump"])
def test_a_mishap_loses_no_card_and_counts_none_twice(mishap):
    truth = assert_perfect(SHOE, replace(BRISK, rounds=1, **HIT, **{mishap: 1}))
    assert mishap in truth.rounds[0].happenings


def test_a_sweep_and_deal_behind_one_arm_are_a_new_round():
    truth = assert_perfect(SHOE, replace(BRISK, rounds=2, hidden_sweep=1), seats=2)
    assert truth.rounds[1].happenings == ["hidden sweep"]


def test_sweeps_in_stages_with_no_hole_card_and_seats_sitting_out():
    truth = assert_perfect(Rules(peek=False), replace(BRISK, rounds=2, staged_sweep=1, sit_out=0.4), seats=3)
    assert {len(point.hands) for point in truth.checkpoints if point.what == "first cards"} != {3}


def test_the_count_runs_through_a_shoe_and_starts_again():
    assert assert_perfect(Rules(shuffle="shoe"), replace(ROUGH, rounds=4), seats=2).shuffles


def test_the_default_demo():
    assert_perfect(Rules(), replace(LIVE, rounds=2), seats=3)


def test_the_referee_notices_a_blind_reader(monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda *args, **options: Reading())
    verdict = follow(SHOE, replace(BRISK, rounds=1, **HIT), seats=1, seed=1, size=(320, 180))
    assert (verdict.perfect_rounds, verdict.misses[0].kind) == (0, "cards")
    assert verdict.drifts != [0]

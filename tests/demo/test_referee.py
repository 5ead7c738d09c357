"""The referee passes states that are made from the truth, and catches each way of spoiling them."""

from collections import Counter
from functools import cache

import pytest

from service.blackjack.solver import advise
from tests.demo.referee import judge
from tests.demo.tables import TABLES
from tests.demo.test_habits import NEW_TABLES, Game

DOUBLE_AND_BUST = {"cards": "6S 10S 9S 5D 5H 6H 9H KC 9C QD 8H", "moves": "double hit stand"}


@cache
def truth_at(name):
    script = DOUBLE_AND_BUST | {"face_down_double": 1} if name == "professional" else {}
    return Game(TABLES[name].changed(rounds=3, **script)).truth


def true_state(point, rules):
    def cards(ranks, at=(0.5, 0.2)):
        return [{"rank": rank, "corners": [at]} for rank in ranks]

    def advice(hand):
        others = list((Counter(point.seen) - Counter(hand.cards + point.dealer)).elements())
        return {"action": advise(rules, hand.cards, point.dealer[0], others, hand.seat_hands).action}

    hands = [
        {
            "seat": 7 - hand.seat,
            "cards": cards(hand.cards, hand.at),
            "split": hand.seat_hands > 1,
            "doubled": bool(hand.doubled),
            "outcome": hand.outcome,
            "advice": advice(hand) if hand.to_move else None,
            "withheld": None,
        }
        for hand in point.hands + point.cleared
    ]
    return {
        "status": "ok",
        "led": "idle",
        "dealer": {"cards": cards(point.dealer), "face_down": point.face_down},
        "hands": hands,
        "shoe": {"cards_seen": len(point.seen), "running_count": point.running_count},
    }


def faults(name, spoil=lambda state, point: None):
    truth, rules = truth_at(name), TABLES[name].rules
    states = [true_state(point, rules) for point in truth.checkpoints]
    for state, point in zip(states, truth.checkpoints, strict=True):
        spoil(state, point)
    verdict = judge(truth, rules, [point.frame for point in truth.checkpoints], states)
    return verdict.misses + verdict.phantoms


@pytest.mark.parametrize("name", NEW_TABLES)
def test_the_truth_passes(name):
    assert faults(name) == []


def test_a_cleared_hand_and_a_tucked_card_need_not_be_listed():
    def leave_out(state, point):
        del state["hands"][len(point.hands) :]
        state["dealer"]["face_down"] = 0

    assert any(point.cleared for point in truth_at("professional").checkpoints)
    assert faults("professional", leave_out) == []
    assert {miss.kind for miss in faults("round", leave_out)} == {"face down"}


@pytest.mark.parametrize(
    "kind, change",
    [
        ("seat", lambda hand, point: {"seat": hand["seat"] + point.round}),
        ("seat", lambda hand, point: {"seat": 1}),
        ("doubled", lambda hand, point: {"doubled": False}),
        ("split", lambda hand, point: {"split": True}),
        ("outcome", lambda hand, point: {"outcome": "push"}),
        ("advice given", lambda hand, point: {"advice": None}),
        ("advice", lambda hand, point: {"advice": hand["advice"] and {"action": "surrender"}}),
        (
            "advice on a closed hand",
            lambda hand, point: {"advice": {"action": "hit"}} if hand["doubled"] else {},
        ),
        ("cards", lambda hand, point: {"cards": hand["cards"][1:]}),
    ],
)
def test_a_spoilt_hand_is_caught(kind, change):
    def spoil(state, point):
        for hand in state["hands"]:
            hand |= change(hand, point)

    first = faults("professional", spoil)[0]
    assert (first.kind, first.silent) == (kind, True)


def test_hands_out_of_order_are_caught_and_an_admitted_doubt_is_not_silent():
    def spoil(state, point):
        state["hands"].reverse()
        state["led"] = "unsure"

    assert {(miss.kind, miss.silent) for miss in faults("round", spoil)} == {("out of order", False)}

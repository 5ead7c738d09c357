from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from device.camera.base import EndOfVideo
from device.geometry import separation
from service.blackjack.rules import Rules
from service.demo.camera import DemoCamera
from service.demo.dealer import Dealer
from service.demo.layout import layout_for
from service.demo.plan import BRISK, ROUGH
from service.demo.things import Arm, DrawnCard, Sign
from service.demo.truth import Truth

SMALL = (320, 180)


def played(rules, plan, seats=1, seed=1, **options):
    camera = DemoCamera(rules, seed=seed, live=False, size=SMALL, seats=seats, plan=plan, **options)
    with suppress(EndOfVideo):
        while True:
            camera.read()
    return camera.truth


def endings(truth):
    return [point for point in truth.checkpoints if point.what == "outcomes"]


def test_a_stacked_deck_deals_a_resplit_and_a_double():
    script = replace(
        BRISK, rounds=1, cards="8S 6D 8H KC 8D 3C 9H 10S 9C 2C", moves="split split double stand stand"
    )
    (end,) = endings(played(Rules(), script))
    assert end.dealer == ("6", "K", "2")
    assert [(hand.cards, hand.doubled, hand.outcome) for hand in end.hands] == [
        (("8", "3", "9"), True, "win"),
        (("8", "10"), False, "push"),
        (("8", "9"), False, "lose"),
    ]
    assert (len(end.seen), end.running_count) == (10, 1)


@pytest.mark.parametrize("peek", [True, False])
def test_the_hole_card_is_dealt_by_the_rules_and_not_counted(peek):
    first = played(Rules(peek=peek), replace(BRISK, rounds=1)).checkpoints[1]
    assert (first.face_down, len(first.seen)) == (int(peek), 3)


def test_a_shoe_is_shuffled_aloud_and_never_deals_a_card_too_many():
    calls = []
    truth = played(
        Rules(shuffle="shoe"), replace(ROUGH, rounds=20), seats=2, on_shuffle=lambda: calls.append(1)
    )
    assert len(calls) == len(truth.shuffles) >= 3
    assert max(max(Counter(point.seen).values(), default=0) for point in truth.checkpoints) == 4
    assert all(not point.seen for point in truth.checkpoints if point.what == "shuffled")


def test_new_rules_wait_for_the_next_round():
    camera = DemoCamera(Rules(), seed=2, live=False, size=SMALL, seats=1, plan=replace(BRISK, rounds=2))
    with suppress(EndOfVideo):
        while True:
            if camera.read().number == 30:
                camera.set_rules(Rules(peek=False))
    assert [point.face_down for point in camera.truth.checkpoints if point.what == "first cards"] == [1, 0]
    assert len(camera.truth.shuffles) == 1


@pytest.mark.parametrize("seats", range(1, 8))
def test_the_truth_is_what_lies_in_view(seats):
    truth, layout = Truth(), layout_for((1280, 720), seats, ROUGH)
    rules = Rules(decks=6, shuffle="shoe", surrender=True, resplit_aces=True, peek=seats % 2 == 1)
    views = list(Dealer(rules, replace(ROUGH, rounds=12), layout, 10, seats, truth).film())
    for point in truth.checkpoints:
        things = views[point.frame].things
        assert views[point.still_since] == views[point.frame]
        assert not any(isinstance(thing, Arm) for thing in things)
        assert any(isinstance(thing, Sign) and thing.text == "DEMO" for thing in things)
        cards = [thing for thing in things if isinstance(thing, DrawnCard)]
        assert all(0 < x < 1280 and 0 < y < 720 for card in cards for x, y in card.corners)
        top = [card.name[:-1] for card in cards if card.centre[1] < 0.4 * 720 and card.name != "back"]
        assert sorted(top) == sorted(point.dealer)
        assert [sorted(pile) for pile in piles(cards)] == [sorted(hand.cards) for hand in point.hands]


def piles(cards):
    """The ranks of each group of touching cards on the players' side, left to right."""
    groups = []
    for card in (card for card in cards if card.centre[1] >= 0.4 * 720):
        touching = [group for group in groups if any(separation(card.corners, c.corners) < 0 for c in group)]
        groups = [group for group in groups if group not in touching] + [sum(touching, [card])]
    groups.sort(key=lambda group: min(card.centre[0] for card in group))
    return [[card.name[:-1] for card in group] for group in groups]


def test_a_seed_repeats_its_game_and_another_does_not():
    plan = replace(ROUGH, rounds=3)
    assert played(Rules(), plan, seed=5) == played(Rules(), plan, seed=5) != played(Rules(), plan, seed=6)


def test_a_still_table_is_not_drawn_again_and_a_kept_picture_is_not_drawn_on():
    camera = DemoCamera(Rules(), seed=1, live=False, size=SMALL)
    first = camera.read().image()
    before = first.copy()
    assert camera.read().image() is first
    later = [camera.read().image() for _ in range(40)]
    assert not np.array_equal(later[-1], first)
    assert np.array_equal(first, before)


def test_live_it_keeps_to_the_clock():
    now = [100.0]

    def sleep(seconds):
        now[0] += seconds

    camera = DemoCamera(Rules(), seed=1, live=True, size=SMALL, fps=10, clock=lambda: now[0], sleep=sleep)
    assert [camera.read().number for _ in range(21)] == list(range(21))
    assert now[0] == pytest.approx(102)
    sleep(0.35)
    assert camera.read().number == 23
    sleep(3600)
    assert camera.read().number < 30
    camera.set_idle(True)
    assert camera.read().number + 2 == camera.read().number
    assert not camera.truth.checkpoints


def test_nobody_sits_out_the_first_round():
    first, second = endings(played(Rules(split_hands=1), replace(BRISK, rounds=2, sit_out=1), seats=3))
    assert (len(first.hands), len(second.hands)) == (3, 1)

"""A round or two of each real camera and habit, through the real pipeline. The long run has many more."""

from dataclasses import replace

import pytest

from service.demo.art.cards import Deck
from service.demo.optics import Look
from service.demo.plan import BRISK
from tests.demo.tables import SHOE, TABLES, Table

FPS = 10
HIT = {"cards": "5S KD 4H 7C 9C", "moves": "hit stand"}
PLAIN = Table(SHOE, 1, replace(BRISK, rounds=1, **HIT), (960, 540))


def assert_perfect(table, seed=1):
    verdict = table.follow(seed, fps=FPS)
    assert verdict.misses + verdict.phantoms == []
    assert verdict.rounds_closed == table.plan.rounds
    return verdict.truth


CAMERAS = {
    "tilted": {"look": Look(tilt=50), "deck": Deck("jumbo")},
    "wandering light": {"look": Look(wander=0.1, brightness=0.9)},
    "automatic exposure": {"auto_exposure": True, "dim": 1},
    "drift": {"look": Look(drift=2)},
    "bump with a turn": {"bump": 1, "bump_degrees": 2},
    "printed felt": {"surface": "casino-felt"},
    "checked cloth": {"surface": "checked"},
    "chips and a mug": {"clutter": True, "sip": 1},
    "blurred arms": {"textured_arms": True, "shutter": 0.5, "rest": 1},
}
HABITS = {
    "no pauses": {"hurried": True, "lingering": True, "rounds": 2},
    "tucked hole card": {"tuck": 1, "rounds": 2},
    "leftward row": {"leftward": 1, "cards": "KS 3D 9H 4C 5C 6H", "moves": "stand"},
    "stepping up": {"stepping_up": True, "cards": "2S KD 3H 7C 4C 9H", "moves": "hit hit stand"},
    "face-down double": {"face_down_double": 1, "cards": "6S 5D 5H KC 9C 8H", "moves": "double"},
    "bust cleared": {"clear_bust": 1, "hurried": True, "cards": "10S 9D 6H 7C QD", "moves": "hit"},
    "thrown crosswise": {"throwing": True, "crosswise": 1},
    "tidied": {"throwing": True, "tidy": 1},
    "picked up and hit": {"pick_up": 1},
}


@pytest.mark.parametrize("name", CAMERAS)
def test_a_camera(name):
    assert_perfect(PLAIN.changed(**CAMERAS[name]))


@pytest.mark.parametrize("name", HABITS)
def test_a_habit(name):
    assert_perfect(PLAIN.changed(**HABITS[name]))


@pytest.mark.parametrize("peek", [True, False])
def test_the_deal_passes_round_the_table(peek):
    truth = assert_perfect(Table(replace(SHOE, peek=peek), 2, replace(BRISK, rounds=2, round_table=True)))
    assert [dealt.dealer_place for dealt in truth.rounds] == [0, 1]


@pytest.mark.parametrize("name", ["professional", "kitchen", "shelf"])
def test_everything_at_once(name):
    assert_perfect(TABLES[name].changed(rounds=1))

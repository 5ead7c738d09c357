import numpy as np
import pytest

from device.vision.aim import assess
from device.vision.reader import Reader
from service.demo.optics import WARM, Look
from service.demo.scene import hand, render
from service.demo.things import Chip


def assessed(width=110, surface="felt", **look):
    cards = hand("KH 7S", (200, 380), angle=15, width=width) + hand(
        "9C 4D", (480, 150), (1.3, 0), width=width
    )
    picture = render(cards, (960, 540), surface, Look(**look))
    return assess(picture, Reader().read(picture).scale)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"surface": "white"},
        {"surface": "wood", "tint": WARM, "noise": 4},
        {"brightness": 0.5},
        {"brightness": 1.3},
    ],
)
def test_a_usable_picture_has_no_problems(options):
    assert assessed(**options) == {"problems": [], "glyph_height": pytest.approx(17.3, abs=2.5)}


@pytest.mark.parametrize(
    "options, problem",
    [
        ({"width": 56}, "too-small"),
        ({"width": 30}, "too-small"),
        ({"blur": 2.2, "noise": 3}, "blurred"),
        ({"blur": 6}, "blurred"),
        ({"brightness": 0.18, "noise": 2}, "dark"),
        ({"glare": (220, 350, 70)}, "glare"),
    ],
)
def test_each_fault_is_named_alone(options, problem):
    assert assessed(**options)["problems"] == [problem]


def test_chips_and_printing_are_not_small_cards():
    assert assess(render([Chip(5, (100, 100))]), None) == {"problems": ["no-cards"], "glyph_height": None}


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (480, 640, 3)])
def test_a_black_picture_of_any_shape(shape):
    assert assess(np.zeros(shape, np.uint8), None)["problems"] == ["no-cards", "dark"]

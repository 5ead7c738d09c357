"""Print that is not a card's is never named."""

import random
import string

import cv2
import numpy as np
import pytest

from device.cards import RANKS, SUITS
from device.vision.reading import CardScale
from service.blackjack.rules import Rules
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas
from service.demo.camera import DemoCamera
from service.demo.scene import hand, render
from tests.reader import faces
from tests.reader.scenes import WIDTH, names, read, scale_of


@pytest.mark.parametrize("seed", range(3))
def test_a_page_of_close_set_text(seed):
    page, chance = np.full((700, 900, 3), 250, np.uint8), random.Random(seed)
    for row in range(23):
        line = "".join(chance.choices(string.ascii_lowercase + 3 * string.digits + "AJQK   ", k=60))
        cv2.putText(page, line, (5, 25 + 30 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 3)
    assert not read(page).cards


def test_cards_written_in_a_book():
    page, chance = Canvas.blank(200, 120, 4, faces.PAPER), random.Random(0)
    for y in range(-48, 50, 12):
        for x in range(-85, 90, 22):
            page.stamp(lettering(chance.choice(RANKS)), (x, y), 6, faces.BLACK)
            page.pip(chance.choice(SUITS), (x + 6, y), 5, faces.BLACK)
    assert not read(page.image).cards


@pytest.mark.parametrize("angle", [0, 90, 170])
@pytest.mark.parametrize("scale", [None, scale_of(), CardScale(45, WIDTH, 1.4 * WIDTH)])
def test_a_printed_marker(angle, scale):
    marker = faces.printed(hand("marker", (150, 150), angle=angle), faces.marker)
    assert names(read(render(marker, (300, 300), "red-felt"), scale)) in ([], ["?"])


def test_the_gold_lettering_on_the_empty_demo_table():
    assert not read(DemoCamera(Rules(), seed=1, live=False).read().image()).cards


def test_a_fan_under_a_lamp_as_golden_is_still_read():
    fan = render(hand("9H 5S KC", (150, 200), step=(0.25, 0)), (400, 400))
    assert names(read((fan * (0.3, 0.5, 1)).astype(np.uint8))) == ["5S", "9H", "KC"]

"""Print that is not a card's is never named."""

import random
import string

import cv2
import numpy as np
import pytest

from device.cards import RANKS, SUITS
from device.vision.reading import CardScale
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas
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

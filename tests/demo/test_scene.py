from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.geometry import bounds
from service.demo.art.cards import STYLES, Deck, card_picture
from service.demo.art.tables import table_top
from service.demo.optics import Look
from service.demo.scene import Stage, hand, render
from service.demo.things import Arm, Chip, DrawnCard

SIZE = (480, 360)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("number", range(2, 11))
def test_a_number_card_shows_its_pips_and_indices(style, number):
    ink = (card_picture(f"{number}D", Deck(style, "sans"), 8)[..., 1] < 128).astype(np.uint8)
    marks_per_index = len(str(number)) + 1
    assert cv2.connectedComponents(ink)[0] - 1 == number + marks_per_index * (
        4 if style == "four-index" else 2
    )


@pytest.mark.parametrize("look", [Look(), Look(tilt=25), Look(shift=(12, -7))])
def test_a_card_appears_where_its_corners_say(look):
    card = DrawnCard("2S", (200, 170), 90, 100)
    x, y, width, height = cv2.boundingRect((render([card], SIZE, look=look)[..., 0] > 160).astype(np.uint8))
    assert (x, y, x + width, y + height) == pytest.approx(bounds(look.seen_at(card.corners, SIZE)), abs=3)


def test_redrawing_what_changed_gives_the_same_picture_as_drawing_everything():
    first, second = hand("KH 7S", (150, 200))
    chip, stage = Chip(5, (400, 300)), Stage(table_top("wood", SIZE, 0))
    films = [
        [chip, first],
        [chip, first, second, Arm((200, 100), 160)],
        [chip, first, second, Arm((200, -900))],
        [chip, second, first],
        [chip, replace(second, centre=(470, 10), angle=33)],
        [],
    ]
    shown = [stage.show(things) for things in films]
    for things, picture in zip(films, shown, strict=True):
        assert np.array_equal(picture, render(things, SIZE, "wood"))

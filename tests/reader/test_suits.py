"""A lone index whose glyph and pip differ in colour."""

import cv2
import pytest

from device.vision.reader import Reader
from service.demo.optics import Look
from service.demo.scene import Stage, hand


def suit_read(name, retouch):
    """Of a three that shows one index."""
    cards = hand(f"{name} KS", (300, 410), (0.5, 0), width=104)
    picture = Stage.of("felt", (960, 540)).photograph(cards, Look(), 0).copy()
    (index,) = next(card for card in Reader().read(picture).cards if card.rank == "3").indices
    retouch(picture, *map(round, (*index.centre, index.height)))
    return next(card for card in Reader().read(picture).cards if card.rank == "3").suit


@pytest.mark.parametrize(("name", "colour"), [("3S", (30, 30, 200)), ("3D", (25, 25, 28))])
def test_a_spot_of_the_other_colour_in_place_of_a_pip_gives_no_suit(name, colour):
    def spot(picture, x, y, height):
        cv2.circle(picture, (x, y + height - 2), 4, colour, -1)

    assert suit_read(name, spot) is None


def test_a_clear_red_pip_gives_the_suit_although_poor_colour_leaves_its_glyph_black():
    def blacken(picture, x, y, height):
        glyph = picture[y - height : y + height // 2 + 1, x - 9 : x + 9]
        glyph[..., 2] = cv2.add(glyph[..., 1], 2)

    assert suit_read("3D", blacken) == "D"

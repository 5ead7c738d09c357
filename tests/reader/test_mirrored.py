"""A picture that is back to front is noticed, and read rightly in its own pixels."""

import cv2
import pytest

from device.geometry import centre
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from service.demo.optics import Look
from service.demo.scene import hand, render
from tests.reader import faces
from tests.reader.scenes import (
    FOUR_INDEX,
    JUMBO,
    SIZE,
    STANDARD,
    WIDTH,
    a_deal,
    dealt,
    misplacement,
    names,
    nearest,
    read,
)


@pytest.mark.parametrize("deck", [STANDARD, JUMBO, FOUR_INDEX], ids=lambda deck: deck.style)
def test_cards_are_named_and_placed_in_the_picture_as_given(deck):
    picture = render(a_deal(deck), SIZE)
    reading = read(cv2.flip(picture, 1))
    assert (names(reading), reading.mirrored, read(picture).mirrored) == (dealt(a_deal()), True, False)
    for card in a_deal(deck):
        corners = [(SIZE[0] - 1 - x, y) for x, y in card.corners]
        found = nearest(reading, centre(corners))
        assert misplacement(found.corners, corners) < 0.12 * WIDTH
        a, b, c, _ = (complex(*corner) for corner in found.corners)
        assert (c - b) / (b - a) == pytest.approx(1.4j, abs=0.15)
        assert misplacement([index.centre for index in found.indices], corners) < 0.3 * WIDTH


@pytest.mark.parametrize("name", ["2S", "3H", "5D", "6C", "9H", "10S", "JD", "KC"])
def test_one_card_is_enough(name):
    assert names(read(cv2.flip(render(hand(name, (150, 150), angle=20), (300, 300)), 1))) == [name]


def test_aces_and_eights_prove_nothing():
    reading = read(cv2.flip(render(hand("AS 8H", (120, 150), (1.2, 0)), (400, 300)), 1))
    assert (names(reading), reading.mirrored) == (["8H", "AS"], False)


def test_pips_beside_the_glyphs():
    cards = faces.printed(hand("7S 2H", (120, 150), (1.2, 0)), faces.casino)
    reading = read(cv2.flip(render(cards, (400, 300)), 1))
    assert (names(reading), reading.mirrored) == (dealt(cards), True)


def test_a_tilted_photo():
    reading = read_photo(Reader(), cv2.flip(render(a_deal(), SIZE, look=Look(tilt=35)), 1))
    assert (names(reading), reading.mirrored) == (dealt(a_deal()), True)
    x, y = Look(tilt=35).seen_at((a_deal()[0].centre,), SIZE)[0]
    assert centre(nearest(reading, (x, y)).corners) == pytest.approx((SIZE[0] - 1 - x, y), abs=5)
    assert min(reading.cards, key=lambda card: centre(card.corners)).rank == "K"

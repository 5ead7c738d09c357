"""A photo from a shelf or a chair lists each card once, where it lies in the photo."""

import pytest

from device.geometry import centre
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from service.demo.optics import Look
from service.demo.scene import hand, render
from tests.reader.scenes import FOUR_INDEX, JUMBO, STANDARD, WIDTH, dealt, misplacement, names, nearest

SIZE = (1280, 900)


@pytest.mark.parametrize("deck", [STANDARD, JUMBO, FOUR_INDEX], ids=lambda deck: deck.style)
@pytest.mark.parametrize("tilt", [0, 30, 45, 50])
def test_every_card_once(deck, tilt):
    look = Look(tilt=tilt, blur=0.6, noise=2)
    cards = [
        *hand("JS JS", (540, 300), (1.25, 0), deck=deck),
        *hand("6H 2D", (260, 620), (0.5, -0.3), angle=25, deck=deck),
        *hand("6S 10S AS", (720, 680), (0.5, -0.3), angle=-15, deck=deck),
    ]
    reading = read_photo(Reader(), render(cards, SIZE, look=look))
    assert names(reading) == dealt(cards)
    for card in cards:
        corners = look.seen_at(card.corners, SIZE)
        assert misplacement(nearest(reading, centre(corners)).corners, corners) < 0.2 * WIDTH

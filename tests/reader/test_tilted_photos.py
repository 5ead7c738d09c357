"""A photo from a shelf or a chair lists each card once, where it lies in the photo."""

from dataclasses import replace

import cv2
import pytest

from device.geometry import centre
from device.vision.plane.photo import read_photo
from device.vision.reader import Reader
from service.demo.optics import Look
from service.demo.scene import hand, render
from tests.reader import faces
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


def test_a_card_much_wider_than_long_is_not_two():
    cards = hand("4C 9H", (150, 170), (1.35, 0), width=170)
    low = cv2.resize(render(cards, (540, 340)), None, fx=1, fy=0.56, interpolation=cv2.INTER_AREA)
    assert names(Reader().read(low)) == dealt(cards)


class Overlooking(Reader):
    """Misses one rank in the photo as it was taken, and another in every overhead view."""

    def __init__(self, photo, in_photo, from_above):
        super().__init__()
        self.missed = lambda picture: in_photo if picture is photo else from_above

    def read(self, bgr, scale=None):
        reading = super().read(bgr, scale)
        return replace(
            reading, cards=tuple(card for card in reading.cards if card.rank not in self.missed(bgr))
        )


@pytest.mark.parametrize("from_above", [["2"], ["2", "K"]])
def test_a_card_that_only_one_view_shows_is_kept(from_above):
    cards = hand("6H 2D KS 9C 4C", (300, 450), (1.3, 0))
    photo = render(cards, SIZE, look=Look(tilt=45))
    assert names(read_photo(Overlooking(photo, ["6"], from_above), photo)) == dealt(cards)


@pytest.mark.parametrize("view", ["photo", "from above"])
def test_an_unread_card_that_only_one_view_shows_is_kept(view):
    *cards, last = hand("6H 2D KS 9C JC", (300, 450), (1.3, 0))
    photo = render([*cards, *faces.printed([last], faces.joker)], SIZE, look=Look(tilt=45))
    reader = Overlooking(photo, *(([], [None]) if view == "photo" else ([None], [])))
    assert names(read_photo(reader, photo)) == sorted([*dealt(cards), "?"])

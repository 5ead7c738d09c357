"""Casino and low-vision decks, whose indices leave no room for pips, and cards cut out at home."""

import pytest

from device.cards import RANKS, SUITS
from device.vision.reader import Reader
from device.vision.reading import CardScale
from service.demo.scene import hand, render
from service.demo.things import DrawnCard
from tests.reader import faces
from tests.reader.scenes import WIDTH, dealt, misplacement, names, nearest, read

GLYPH_MM = {
    faces.casino: 27,
    faces.low_vision: 27,
    faces.one_way: 38,
    faces.giant_and_small: 10,
    faces.home_made: 9,
}
each_face = pytest.mark.parametrize("face", GLYPH_MM, ids=lambda face: face.__name__)
cold_and_known = pytest.mark.parametrize("known", [False, True], ids=["cold", "known-scale"])


def scale_for(face, known=True):
    return CardScale(GLYPH_MM[face] * WIDTH / 63.5, WIDTH, 1.4 * WIDTH) if known else None


@each_face
@cold_and_known
def test_every_rank_is_read_once_in_its_place(face, known):
    cards = [
        DrawnCard(rank + SUITS[k % 4], (90 + 150 * (k % 7), 110 + 200 * (k // 7)), k - 6)
        for k, rank in enumerate(RANKS)
    ]
    reading = read(render(faces.printed(cards, face), (1080, 420)), scale_for(face, known))
    assert (names(reading), reading.backs) == (dealt(cards), ())
    for card in cards:
        assert misplacement(nearest(reading, card.centre).corners, card.corners) < 0.12 * WIDTH
    assert reading.scale.card_width == pytest.approx(WIDTH, rel=0.08)


@pytest.mark.parametrize("face", [faces.casino, faces.low_vision], ids=lambda face: face.__name__)
@pytest.mark.parametrize("angle", [0, 90, 200])
@cold_and_known
def test_the_next_cards_pip_does_not_turn_a_six_into_a_nine(face, angle, known):
    cards = hand("6D 6D 9D", (380, 380), (1.02, 0), angle=angle)
    assert names(read(render(faces.printed(cards, face), (760, 760)), scale_for(face, known))) == dealt(cards)


@pytest.mark.parametrize(("face", "step"), [(faces.casino, (0.05, 0.62)), (faces.low_vision, (0.47, -0.1))])
@cold_and_known
def test_overlapped_giants(face, step, known):
    cards = hand("8S 8S KH", (120, 140), step)
    assert names(read(render(faces.printed(cards, face), (360, 420)), scale_for(face, known))) == dealt(cards)


@pytest.mark.parametrize("width", [130, 170])
def test_one_card_that_fills_a_small_picture(width):
    size = round(1.4 * width), round(1.7 * width)
    cards = hand("6S", (size[0] / 2, size[1] / 2), width=width)
    assert names(read(render(faces.printed(cards, faces.casino), size))) == ["6S"]


def test_the_edges_are_found_in_the_thin_margin_round_a_giant_glyph():
    cards = [DrawnCard("Q" + suit, (110 + 190 * k, 140), 9 * k - 14) for k, suit in enumerate(SUITS)]
    reading = read(render(faces.printed(cards, faces.casino), (800, 280)))
    assert names(reading) == dealt(cards)
    assert (
        max(misplacement(nearest(reading, card.centre).corners, card.corners) for card in cards)
        < 0.03 * WIDTH
    )


def test_a_giant_index_can_be_checked_in_a_later_picture():
    six, eight = (
        render(faces.printed(hand(name, (150, 150)), faces.casino), (300, 300)) for name in ("6S", "8S")
    )
    index = read(six).cards[0].indices[0]
    assert [Reader().rank_at(picture, index) for picture in (six, eight)] == ["6", "8"]

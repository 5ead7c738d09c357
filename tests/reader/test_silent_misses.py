"""A card whose index cannot be read is listed all the same, wherever it lies in a hand."""

import pytest

from service.demo.optics import WARM, Look
from service.demo.scene import hand, render
from tests.reader import faces
from tests.reader.scenes import WIDTH, dealt, misplacement, names, read, scale_of

STEPS = [(0.34, -0.26), (0.3, 0), (0.3, 0.3), (0.5, -0.05)]


def spoilt(cards, place, face, surface="felt", look=None):
    cards = [*cards[:place], *faces.printed([cards[place]], face), *cards[place + 1 :]]
    return render(cards, (440, 440), surface, look)


@pytest.mark.parametrize("face", [faces.without_indices, faces.joker], ids=lambda face: face.__name__)
@pytest.mark.parametrize("place", [0, 1, 2], ids=["bottom", "middle", "top"])
@pytest.mark.parametrize("step", STEPS, ids=str)
@pytest.mark.parametrize(("ranks", "surface"), [("KH QS JD", "felt"), ("AS 2H AC", "cloth")])
def test_a_card_with_no_index_is_unread(face, place, step, ranks, surface):
    cards = hand(ranks, (130, 210), step, angle=3)
    reading = read(spoilt(cards, place, face, surface), scale_of())
    assert (names(reading), reading.backs) == (sorted(["?", *dealt(cards[:place] + cards[place + 1 :])]), ())
    (unread,) = (card for card in reading.cards if not card.rank)
    assert misplacement(unread.corners, cards[place].corners) < 0.25 * WIDTH


@pytest.mark.parametrize("step", STEPS, ids=str)
def test_the_frames_of_court_cards_are_not_more_cards(step):
    cards = hand("KH QS JD", (130, 210), (step[0] + 0.3, step[1]))
    assert names(read(render(cards, (440, 440)), scale_of())) == dealt(cards)


@pytest.mark.parametrize(
    "colour",
    [(90, 205, 235), (40, 150, 245), (70, 190, 90), (225, 200, 60), (160, 70, 40)],
    ids=["yellow", "orange", "green", "cyan", "blue"],
)
@pytest.mark.parametrize(
    "look", [Look(blur=0.8, noise=3), Look(blur=0.8, noise=3, tint=WARM)], ids=["white", "warm"]
)
def test_ink_of_any_colour(colour, look):
    cards = faces.printed(hand("8D 9D 3D KD", (100, 130), (0.35, 0)), faces.in_ink(colour))
    assert names(read(render(cards, (340, 260), look=look))) == dealt(cards)


def test_a_pale_index():
    cards = hand("4S 8H KC", (130, 210), (0.3, 0))
    assert names(read(spoilt(cards, 1, faces.pale))) == dealt(cards)

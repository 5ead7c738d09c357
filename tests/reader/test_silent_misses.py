"""A card whose index cannot be read is listed all the same, wherever it lies in a hand."""

import cv2
import numpy as np
import pytest

from service.demo.art.cards import Deck
from service.demo.art.pen import Canvas
from service.demo.optics import COOL, WARM, Look
from service.demo.scene import Stage, hand, render
from service.demo.things import DrawnCard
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


@pytest.mark.parametrize("step", [0.3, 0.42, 0.5])
@pytest.mark.parametrize("ranks", ["KC JD", "9S 10D", "5H QS"])
def test_two_flush_cards_are_not_one_wide_card(ranks, step):
    cards = hand(ranks, (130, 170), (step, 0.02))
    assert names(read(spoilt(cards, 1, faces.without_indices))) == sorted(["?", cards[0].name])


@pytest.mark.parametrize("typeface", ["slab", "serif", "sans"])
@pytest.mark.parametrize("scale", [scale_of(), None], ids=["known size", "any size"])
def test_a_nine_that_has_lost_its_tail_is_no_queen(typeface, scale):
    cards = hand("9H KS", (130, 170), (0.4, 0), deck=Deck(typeface=typeface))
    assert names(read(spoilt(cards, 0, faces.without_feet), scale)) == ["?", "KS"]


def beside_a_seven(name):
    return [
        DrawnCard("7H", (120, 150)),
        *faces.printed([DrawnCard(name, (320, 150), 5)], faces.without_indices),
    ]


each_kind = pytest.mark.parametrize(("name", "listed"), [("3D", ["3D", "7H"]), ("KS", ["7H", "?"])])


@each_kind
@pytest.mark.parametrize("light", [COOL, (0.7, 0.9, 1.0)], ids=["window", "lamp"])
def test_a_card_in_another_light_than_the_rest(name, listed, light):
    picture = render(beside_a_seven(name), (440, 300))
    picture[:, 220:] = picture[:, 220:] * light
    assert names(read(picture)) == listed


@pytest.mark.parametrize("name", ["QS", "4D"])
@pytest.mark.parametrize("ends", [((265, 55), (375, 245)), ((320, 30), (320, 270)), ((230, 140), (410, 160))])
def test_a_card_that_a_cable_cuts_in_two(name, ends):
    picture = cv2.line(render(beside_a_seven(name), (440, 300)), *ends, (25, 25, 25), 9, cv2.LINE_AA)
    assert names(read(picture)) == ["7H", "?"]


@each_kind
def test_a_card_across_white_lines_on_the_felt(name, listed):
    table = np.full((300, 440, 3), (60, 110, 40), np.uint8)
    table[100:106] = table[190:196] = 235
    assert names(read(Stage(table).show(beside_a_seven(name)))) == listed


def test_ink_that_glitters():
    cards, found = hand("6H 9D 4H KD", (190, 210), (0.35, 0), width=190), []
    for seed in range(4):
        picture = render(cards, (620, 420))
        red = (picture[..., 2] > 150) & (picture[..., 1] < 110)
        glints = np.random.default_rng(seed).uniform(0.1, 0.85, (np.count_nonzero(red), 1))
        picture[red] += np.uint8(glints * np.maximum(np.subtract(faces.PAPER, picture[red]), 0))
        found += names(read(picture))
    assert len(found) == 16 and set(found) <= {"?", *dealt(cards)} and found.count("?") <= 1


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


def half_in_shade(picture):
    picture[150:, 220:] = picture[150:, 220:] * 0.45


def under_a_box(picture):
    cv2.rectangle(picture, (300, 130), (440, 300), (120, 60, 30), cv2.FILLED)


def against_a_sheet(picture):
    cv2.rectangle(picture, (250, 215), (440, 300), faces.PAPER, cv2.FILLED)


@pytest.mark.parametrize("name", ["KS", "6H", "8C"])
@pytest.mark.parametrize("spoil", [half_in_shade, under_a_box, against_a_sheet], ids=lambda one: one.__name__)
def test_a_card_that_makes_no_patch_of_its_own_is_found_by_a_large_pip(name, spoil):
    cards = beside_a_seven(name)
    picture = render(cards, (440, 300))
    spoil(picture)
    reading = read(picture)
    assert names(reading) == ["7H", "?"]
    assert misplacement(reading.cards[-1].corners, cards[1].corners) < 0.25 * WIDTH


@pytest.mark.parametrize("ground", ["chip", "carpet"])
def test_a_pip_that_is_on_no_card_is_no_card(ground):
    table = Canvas.blank(220, 150, 2, (60, 110, 40))
    if ground == "carpet":
        tufts = np.random.default_rng(0).integers(110, 256, (60, 88, 1), np.uint8).repeat(3, axis=2)
        table.image[:] = cv2.resize(tufts, (440, 300), interpolation=cv2.INTER_CUBIC)
    cv2.circle(table.image, (320, 150), 40 if ground == "chip" else 22, faces.PAPER, cv2.FILLED, cv2.LINE_AA)
    table.pip("H", (50, 0), 13, faces.RED)
    assert names(read(Stage(table.image).show([DrawnCard("7H", (120, 150))]))) == ["7H"]

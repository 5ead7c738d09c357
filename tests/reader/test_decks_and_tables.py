"""Any ordinary deck, laid any way, on any table, in any light."""

import math

import cv2
import numpy as np
import pytest

from device.cards import RANKS, SUITS
from service.demo.art.cards import Deck
from service.demo.optics import COOL, WARM, Look
from service.demo.scene import hand, render
from service.demo.things import DrawnCard
from tests.reader.scenes import SIZE, STANDARD, WIDTH, a_deal, dealt, names, read, scale_of


@pytest.mark.parametrize("style", ["standard", "jumbo", "four-index"])
@pytest.mark.parametrize("typeface", ["slab", "serif", "sans"])
def test_every_rank_and_suit(style, typeface):
    cards = [
        DrawnCard(
            rank + SUITS[k % 4], (90 + 150 * (k % 7), 110 + 200 * (k // 7)), k - 6, deck=Deck(style, typeface)
        )
        for k, rank in enumerate(RANKS)
    ]
    assert names(read(render(cards, (1080, 420)))) == dealt(cards)


@pytest.mark.parametrize("letters", ["ABDK", "1VDR"])
def test_german_and_french_cards_need_no_teaching(letters):
    cards = hand("AH JS QD KC 8S", (100, 130), (1.2, 0), deck=Deck(letters=letters))
    assert names(read(render(cards, (780, 260)))) == dealt(cards)


@pytest.mark.parametrize("angle", range(0, 360, 40))
def test_any_rotation_keeps_six_and_nine_apart(angle):
    cards = hand("6S 9H 10D", (230, 230), angle=angle)
    assert names(read(render(cards, (460, 460)))) == dealt(cards)


def test_a_fan():
    turns = [math.radians(14 * (k - 3)) for k in range(7)]
    cards = [
        DrawnCard(name, (300 + 110 * math.sin(turn), 290 - 110 * math.cos(turn)), math.degrees(turn))
        for name, turn in zip(["2C", "5H", "JS", "7D", "AC", "8H", "4S"], turns, strict=True)
    ]
    assert names(read(render(cards, (600, 380)))) == dealt(cards)


@pytest.mark.parametrize("surface", ["felt", "blue-felt", "red-felt", "wood", "cloth", "white"])
@pytest.mark.parametrize("scale", [None, scale_of()], ids=["cold", "known-scale"])
def test_tables(surface, scale):
    reading = read(render(a_deal(), SIZE, surface), scale)
    assert names(reading) == dealt(a_deal())
    assert not reading.backs


@pytest.mark.parametrize(
    "look",
    [
        Look(shadow=0.5),
        Look(glare=(330, 330, 130)),
        Look(brightness=0.25, noise=2),
        Look(brightness=1.4),
        Look(tint=WARM),
        Look(tint=COOL),
        Look(tilt=25),
        Look(blur=1.2),
    ],
    ids=["shadow", "glare", "dim", "overexposed", "warm", "cool", "tilted", "soft"],
)
def test_light_and_lens(look):
    assert names(read(render(a_deal(), SIZE, look=look))) == dealt(a_deal())


def test_a_whole_card_is_read_where_the_table_is_burnt_out_with_it():
    card = hand("7C", (300, 300))
    picture = render(card, SIZE, surface="white", look=Look(brightness=1.6))
    assert picture[300, 150:200].min() == 255
    assert names(read(picture)) == dealt(card)
    as_print = (0.85 * picture).astype(picture.dtype)  # an edge would show on this
    assert not any(found.rank for found in read(as_print).cards)


@pytest.mark.parametrize("glyph_height", [10, 14, 45, 110])
def test_from_tiny_glyphs_to_a_close_up(glyph_height):
    width = glyph_height / STANDARD.glyph_height(1)
    cards = hand("7C QH", (0.8 * width, 0.9 * width), (0.4, 0), angle=3, width=width)
    reading = read(render(cards, (round(2 * width), round(1.8 * width))))
    assert names(reading) == dealt(cards)
    assert reading.scale.card_width == pytest.approx(width, rel=0.06)


def test_a_grey_picture_gets_its_suits_from_their_shapes():
    grey = cv2.cvtColor(render(a_deal(), SIZE), cv2.COLOR_BGR2GRAY)
    assert names(read(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))) == dealt(a_deal())


def test_a_pip_beside_the_glyph():
    picture = render([DrawnCard("AH", (150, 150))], (300, 300))
    index = min(read(picture).cards[0].indices, key=lambda index: index.centre[1])
    x, y, size = round(index.centre[0]), round(index.centre[1]), round(index.height)
    under = np.s_[y + size // 2 + 2 : y + 3 * size // 2 + 2, x - size // 2 : x + size // 2]
    pip, paper = picture[under].copy(), picture[y, x + 2 * size].copy()
    picture[under] = paper
    picture[y - size // 2 + 2 :, x + size // 2 + 1 :][: len(pip), : pip.shape[1]] = pip
    assert names(read(picture[:170], scale_of(width=WIDTH))) == ["AH"]

"""One entry for each card that is there, in its place, and none for anything else."""

import math

import cv2
import numpy as np
import pytest

from device.vision.reader import Reader
from service.demo.art.arms import SKINS, SLEEVES
from service.demo.optics import Look
from service.demo.scene import hand, render
from service.demo.things import Arm, Chip, DrawnCard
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
    scale_of,
)

each_deck = pytest.mark.parametrize("deck", [STANDARD, JUMBO, FOUR_INDEX], ids=lambda deck: deck.style)


@pytest.mark.parametrize(("deck", "indices"), [(STANDARD, 2), (JUMBO, 2), (FOUR_INDEX, 4)])
def test_all_corners_of_a_card_are_one_card(deck, indices):
    (card,) = read(render([DrawnCard("8D", (150, 150), 20, deck=deck)], (300, 300))).cards
    assert len(card.indices) == indices


def test_a_card_whose_two_indices_disagree_is_one_unread_card():
    queen, jack = (render([DrawnCard(name, (150, 150))], (300, 300)) for name in ("QH", "JH"))
    assert [card.rank for card in read(np.vstack([queen[:150], jack[150:]]), scale_of()).cards] == [None]


@each_deck
@pytest.mark.parametrize("step", [(1.03, 0), (0, 1.43), (0.4, 0), (0.4, -0.26), (0.8, 0)], ids=str)
@pytest.mark.parametrize("known", [False, True], ids=["cold", "known-scale"])
def test_equal_cards_are_not_merged(deck, step, known):
    picture = render(hand("8S 8S", (130, 160), step, deck=deck), (380, 480))
    assert names(read(picture, scale_of(deck) if known else None)) == ["8S", "8S"]


@pytest.mark.parametrize(
    ("deck", "cards", "step", "angle", "tilt"),
    [
        (
            FOUR_INDEX,
            "7H 7H 10S",
            (0.44, -0.01),
            -5,
            0,
        ),  # the two left indices make a narrow rectangle
        (FOUR_INDEX, "6S 6S KH", (0.56, 0.35), 4, 0),  # a scrap would be a card lying off the paper
        (JUMBO, "5H 3H 3H", (0.55, -0.19), -28, 30),  # the near end of a card reaches past its outline
    ],
)
def test_a_pair_in_a_stepped_hand(deck, cards, step, angle, tilt):
    laid = hand(cards, (150, 230), step, angle=angle, deck=deck)
    assert names(read(render(laid, (460, 460), look=Look(tilt=tilt)))) == dealt(laid)


@each_deck
def test_outlines_take_in_the_covered_parts(deck):
    reading = read(render(a_deal(deck), SIZE))
    for card in a_deal(deck):
        assert misplacement(nearest(reading, card.centre).corners, card.corners) < 0.12 * WIDTH


def test_corners_run_clockwise_from_a_short_edge_on_a_sideways_double():
    cards = [*hand("6H 5C", (130, 180), (0.3, 0)), DrawnCard("9S", (230, 200), 90)]
    reading = read(render(cards, (420, 360)))
    assert names(reading) == dealt(cards)
    a, b, c, _ = (complex(*corner) for corner in nearest(reading, (230, 200)).corners)
    assert (c - b) / (b - a) == pytest.approx(1.4j, abs=0.1)
    assert abs((b - a).real) < 0.05 * WIDTH


@pytest.mark.parametrize("surface", ["felt", "wood", "cloth", "white"])
@pytest.mark.parametrize("scale", [None, scale_of()], ids=["cold", "known-scale"])
def test_chips_and_printing_are_not_cards(surface, scale):
    chips = [
        Chip(value, (120 + 70 * k, 400 + 25 * (k % 3)), 47 * k) for k, value in enumerate([5, 10, 25] * 3)
    ]
    reading = read(render(chips, SIZE, surface), scale)
    assert not reading.cards and not reading.backs


def test_a_page_of_text_is_not_cards():
    page = np.full((400, 700, 3), 235, np.uint8)
    for row, line in enumerate(
        ["A 2 3 4 5 6 7 8 9 10 J Q K", "Q: 8 decks pay 3 to 2.", "A. 10, 9, 7; K & J!"] * 3
    ):
        cv2.putText(page, line, (20, 40 + 40 * row), cv2.FONT_HERSHEY_DUPLEX, 1, (20, 20, 20), 2)
    assert not read(page).cards


@pytest.mark.parametrize("skin", SKINS, ids=str)
@pytest.mark.parametrize("sleeve", SLEEVES, ids=str)
def test_an_arm_is_not_a_card(skin, sleeve):
    reading = read(render([Arm((250, 330), 170, skin=skin, sleeve=sleeve)], (500, 480)), scale_of())
    assert not reading.cards and not reading.backs


@pytest.mark.parametrize("cut", range(100, 260, 12))
def test_a_card_cut_by_a_crop_is_read_rightly_or_not_at_all(cut):
    picture = render([DrawnCard("KH", (180, 150), 10), DrawnCard("back", (180, 340), -5)], (360, 480))
    for crop in (picture[:, :cut], picture[:, cut:], picture[:cut]):
        assert names(read(crop, scale_of())) in ([], ["KH"])


@pytest.mark.parametrize("shape", [(1, 1), (2, 500), (500, 3), (40, 40), (240, 320)])
@pytest.mark.parametrize("scale", [None, scale_of(), scale_of(width=50), scale_of(width=900)])
def test_blank_and_noisy_pictures_of_any_size_are_empty(shape, scale):
    noise = np.random.default_rng(1).integers(0, 256, (*shape, 3), np.uint8)
    for picture in (noise, noise * 0, noise | 255):
        reading = read(picture, scale)
        assert not reading.cards and not reading.backs


def test_the_scale_and_paper_are_measured():
    picture = render(a_deal(), SIZE)
    reading = read(picture)
    assert reading.scale == pytest.approx(scale_of(), rel=0.1)
    assert reading.paper_level == pytest.approx(picture[130, 398].mean(), abs=12)


def test_an_index_can_be_checked_in_a_later_picture():
    def lone(name):
        return render([DrawnCard(name, (150, 150), 30)] if name else [], (300, 300))

    index = read(lone("10H")).cards[0].indices[0]
    assert math.hypot(*index.up) == pytest.approx(1)
    assert [Reader().rank_at(lone(name), index) for name in ("10H", "4S", "back", "")] == [
        "10",
        "4",
        None,
        None,
    ]


@pytest.mark.parametrize("top", ["6C", "9S"])
def test_the_pip_of_the_card_beneath_does_not_turn_an_index_round(top):
    picture = render(hand(f"3S {top}", (200, 170), step=(0, 0.34), width=104), (400, 420))
    assert names(read(picture)) == ["3S", top]

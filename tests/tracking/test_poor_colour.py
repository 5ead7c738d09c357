"""Light that falls off across the table, and a camera that gives little colour."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.tracking.film import SIZE, Film
from tests.tracking.free_play import CALM, RESTLESS, FreePlay
from tests.tracking.table import DEALER, TABLE, UPCARD, cards, dealt


def lamp(side, tint, fall=0.8):
    """`fall` and `tint` are logarithms, for the far side."""
    away = np.linspace(0, 1, SIZE[0])[:: 1 if side == "left" else -1, None]
    row = 255 * np.exp(-away * (fall + tint * np.array((-1, 0, 1))))
    light = np.repeat(row[None].astype(np.uint8), SIZE[1], axis=0)
    return lambda image, number: cv2.multiply(image, light, scale=1 / 255)


def washed_out(image, number):
    return cv2.transform(image, 0.4 * np.eye(3) + 0.6 * np.array([(0.114, 0.587, 0.299)] * 3))


@pytest.mark.parametrize("tint", [-0.15, 0, 0.15])
@pytest.mark.parametrize("side", ["left", "right"])
def test_cards_are_found_all_over_a_white_table_that_is_lit_from_one_side(side, tint):
    film, laid = Film(surface="white"), []
    film.retouch = lamp(side, tint)
    film.show([], 0.5)
    near, far = cards("4S 3D", (170, 410)), cards("3C 2H", (760, 410))
    for card in (near[0], far[0], *UPCARD, near[1], far[1]):
        film.reach(laid, laid := [*laid, card], card.centre)
        assert film.names == " ".join(sorted(one.name for one in laid))


@pytest.mark.parametrize(("seed", "events"), [(1023, RESTLESS), (1048, CALM)])
def test_a_card_whose_colour_is_in_doubt_is_not_listed_once_for_each_colour(seed, events):
    play = FreePlay(seed, events)
    play.film.retouch = washed_out
    assert {play.verdict() for _ in play.steps()} == {"right"}


@pytest.mark.parametrize(
    ("colour", "line"),
    [
        pytest.param((166, 170, 192), "9 | 1: K 3 = hit", id="a pale hand whose sleeve does not show"),
        pytest.param((170, 172, 172), "9 ? | 1: K 3 = unread", id="paper that is as dark"),
    ],
)
def test_what_is_both_darker_than_paper_and_tinted_is_no_card(colour, line):
    film, (x, y) = dealt(), DEALER
    film.retouch = lambda image, number: cv2.ellipse(
        image.copy(), (x - 112, y), (50, 65), 0, 0, 360, colour, -1
    )
    film.show(TABLE, 2)
    assert film.line == line


@pytest.mark.parametrize("tint", [-0.11, 0.11])
def test_a_hit_with_no_index_in_view_is_noticed_under_a_second_lamp(tint):
    film, laid = Film(), []
    film.retouch = lamp("left", tint, fall=0.35)
    film.show([], 0.5)
    near, far = cards("4S 5D", (110, 400)), cards("10S 3D", (790, 420), (0.4, 0))
    for card in (near[0], far[0], *cards("9H", (400, 120)), near[1], far[1]):
        film.reach(laid, laid := [*laid, card], card.centre, then=0.6)
    hit = replace(cards("7C", (999, 420))[0], angle=55)
    film.reach(laid, [*laid, hit], (900, 420), then=7)
    assert film.line == "9 | 1: 4 5 = hit | 2: 10 3 ? = unread"

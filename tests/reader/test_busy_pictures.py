"""However much print a picture holds, the work is bounded, and what is given up is reported."""

import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.vision.aim import assess
from device.vision.read.index import nearby
from service.bench.busy import dotted, fine_print, tiled
from service.demo.scene import Stage, hand, render
from tests.reader.scenes import names, read, scale_of

DEAL = hand("9H back", (500, 200), (1.15, 0)) + hand("KC 3S", (500, 500))
SIZE = (1280, 720)


@pytest.mark.parametrize("pitch", [6, 12, 18, 30])
@pytest.mark.parametrize("scale", [None, scale_of()], ids=["cold", "known-scale"])
def test_cards_on_a_dotted_cloth_are_read_with_nothing_given_up(pitch, scale):
    reading = read(Stage(dotted(SIZE, pitch)).show(DEAL), scale)
    assert (names(reading), len(reading.backs), reading.incomplete) == (["3S", "9H", "KC"], 1, False)


@pytest.mark.parametrize("mirrored", [False, True])
def test_on_a_page_too_busy_to_search_only_the_cards_are_named(mirrored):
    cards = [*hand("JH 6S 9D", (800, 300), (0.5, 0)), *hand("4H 7S QD KC", (500, 700), (0.5, 0))]
    picture = Stage(fine_print((2304, 1296))).show(cards)
    reading = read(cv2.flip(picture, 1) if mirrored else picture)
    named = [name for name in names(reading) if name != "?"]
    assert reading.incomplete and reading.mirrored == mirrored
    assert len(named) >= 6 and set(named) <= {card.name for card in cards}


def test_a_cloth_of_rings_and_dots_holds_no_cards():
    tile = np.full((34, 34, 3), 240, np.uint8)
    cv2.circle(tile, (17, 17), 10, (20, 20, 20), 3, cv2.LINE_AA)
    cv2.circle(tile, (0, 0), 6, (20, 20, 20), cv2.FILLED, cv2.LINE_AA)
    assert names(read(Stage(tiled(tile, SIZE)).show(DEAL))) == ["3S", "9H", "KC"]


def test_cards_on_fine_print_are_read_or_left_and_the_picture_is_unsure():
    picture = Stage(fine_print((2304, 1296))).show(DEAL)
    reading = read(picture)
    assert {"3S", "9H"} <= set(names(reading)) <= {"3S", "9H", "KC", "?"} and reading.incomplete
    assert "cluttered" in assess(picture, reading.scale, reading.incomplete)["problems"]


@pytest.mark.parametrize("pile", ["8S", "back"])
def test_more_cards_than_any_table_holds_are_reported_as_such(pile):
    reading = read(tiled(render(hand(pile, (40, 52), width=70), (80, 104)), (1920, 1248)), scale_of(width=70))
    assert reading.incomplete and len(reading.cards) + len(reading.backs) > 100


@pytest.mark.parametrize("make", [lambda size: dotted(size, 14), fine_print], ids=["dots", "print"])
def test_the_arrays_of_a_read_stay_within_a_few_times_the_picture(make):
    assert peak_in_pictures(make((2304, 1296))) < 4


def test_small_print_in_a_large_picture_takes_little_memory():
    assert peak_in_pictures(render(hand("KC 3S", (500, 500), width=80), (2304, 1296))) < 2.5


def test_a_table_covered_with_small_cards_takes_little_memory():
    row = render(hand("AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH", (30, 39), (1.18, 0), width=50), (767, 77))
    assert peak_in_pictures(tiled(row, (2304, 1296))) < 4.5


def peak_in_pictures(picture):
    tracemalloc.start()
    read(picture)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / picture.nbytes


@given(st.integers(0, 1000), st.floats(0.5, 60))
def test_many_neighbours_are_found_as_few_are(seed, reach):
    chance = np.random.default_rng(seed)
    points, others = chance.integers(0, 200, (2, 150, 2)).astype(np.float32)
    radii = chance.uniform(0, reach, len(points))
    wanted = np.argwhere(np.abs(points[:, None] - others).max(axis=2) <= radii[:, None])
    assert sorted(np.column_stack(nearby.neighbours(points, others, radii)).tolist()) == wanted.tolist()

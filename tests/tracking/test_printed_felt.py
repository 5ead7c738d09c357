"""Bold print on the table is neither a card nor in a card's way."""

import math
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from device.geometry import Transform, rectangle
from device.vision.reading import Index
from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.detections import Detection
from device.vision.track.masks import Thumbnail, area, share
from device.vision.track.scanner import Scanner
from device.vision.track.things import Things
from service.demo.optics import Look
from service.demo.scene import Stage
from service.demo.things import Chip
from tests.tracking.film import WIDTH, Film, arm
from tests.tracking.table import DEALER, PLAYER, SEAT, TABLE, UPCARD, cards, dealt

SIZE = (1280, 720)
THUMBNAIL = Thumbnail(SIZE)


def test_the_backdrop_keeps_its_print_through_a_long_drift():
    table = THUMBNAIL.of(Stage.of("casino-felt", SIZE).photograph([], Look(), 0))
    backdrop, at = Backdrop(table, THUMBNAIL.mask(), 0.0), 0.0
    for step in range(1, 121):
        to = 3 * math.sin(step * math.pi / 30)
        backdrop.follow(Transform.scaling(1, 1, (to - at, (to - at) / 2)))
        at = to
    foreign = Comparison(table, THUMBNAIL, table, backdrop).foreign[8:-8, 8:-8]
    assert not area(foreign)


def test_a_betting_spot_with_chips_on_it_is_no_back(monkeypatch):
    table = cards("9H", (640, 150)) + cards("KS 3D", (440, 465))
    film = dealt(table, surface="casino-felt", size=SIZE)
    spot = Detection(None, None, 0.0, ((482, 548), (482, 652), (338, 652), (338, 548)), face_down=True)
    monkeypatch.setattr(Scanner, "read", lambda *given, read=Scanner.read: [*read(*given), spot])
    chips = [Chip(25, (365, 620), card_width=104), Chip(5, (455, 620), card_width=104)]
    film.reach(table, table + chips, (410, 620), rest=1)
    assert film.line == "9 | 1: K 3 = hit"


def test_a_card_on_bold_print_is_read_although_its_paper_is_not_known_for_paper():
    stripes = np.tile(np.uint8([[60, 120, 30], [230, 230, 230]]), (90, 80, 1))
    dealt_on = stripes.copy()
    dealt_on[40:56, 70:82] = 230
    backdrop, came = Backdrop(stripes, THUMBNAIL.mask(), 0.0), THUMBNAIL.mask()
    backdrop.paper, came[40:56, 70:82] = np.array([0.0, 5.5, 0.4]), 255
    things = Things(Comparison(dealt_on, THUMBNAIL, dealt_on, backdrop), THUMBNAIL.mask(), 192)
    assert not area(things.news(came, THUMBNAIL.mask()))
    (found,) = things.exchanged(came, THUMBNAIL.mask())
    assert share(found, came) == pytest.approx(1)


def test_a_court_card_at_a_fingertip_is_like_a_card_although_its_ink_matches_the_table():
    felt = np.full((90, 160, 3), (60, 120, 30), np.uint8)
    dealt_on, card = felt.copy(), THUMBNAIL.mask()
    dealt_on[40:56, 70:82], card[40:56, 70:82] = 230, 255
    dealt_on[41:55:2, 71:81:2] = felt[0, 0]
    dealt_on[:40, 72:82] = (90, 120, 200)
    backdrop = Backdrop(felt, THUMBNAIL.mask(), 0.0)
    backdrop.paper = np.array([0.0, 5.5, 0.0])
    things = Things(Comparison(dealt_on, THUMBNAIL, dealt_on, backdrop), THUMBNAIL.mask(), 192)
    (found,) = things.card_like(~THUMBNAIL.mask())
    assert np.array_equal(found, card)


def test_four_white_chips_beside_a_hand_do_not_join_into_a_card():
    film, chips = dealt(), np.zeros((540, 960, 1), np.uint8)
    for middle in product((425, 486), (370, 431)):
        cv2.circle(chips, middle, 26, 255, cv2.FILLED)
    film.retouch = lambda image, number: np.where(chips, np.uint8(235), image)
    film.show(TABLE, 3)
    assert film.line == "9 | 1: K 3 = hit"


def test_a_back_that_is_read_in_the_wrong_place_does_not_hide_the_one_that_has_landed(monkeypatch):
    film = dealt()
    astray = Detection(None, None, 0.0, ((400, 330), (504, 330), (504, 560), (400, 560)), face_down=True)
    monkeypatch.setattr(
        Scanner,
        "read",
        lambda *given, read=Scanner.read: [*(one for one in read(*given) if one.rank), astray],
    )
    film.show(TABLE + cards("back", (375, 350), angle=90), 2)
    assert film.state["hands"][0]["advice"] is None


def test_a_strip_of_a_tucked_back_may_match_the_cloth_by_chance(monkeypatch):
    film = dealt(PLAYER, surface="checked")
    monkeypatch.setattr(Comparison, "shows_table_print", lambda *_: True)
    film.show(PLAYER + cards("back", (DEALER[0] + 45, DEALER[1])) + UPCARD)
    assert film.line == "9 # | 1: K 3 = hit"


def test_a_mark_at_a_cards_edge_is_no_index_of_a_card_beneath_it(monkeypatch):
    film = dealt(UPCARD + cards("KS", SEAT))
    left, top = SEAT[0] - WIDTH / 2 - 11, SEAT[1] - 0.7 * WIDTH
    index = Index((left + 8, top + 16), (0.0, -1.0), 16.0)
    beneath = Detection("7", "S", 0.96, rectangle(left, top, left + WIDTH, top + 1.4 * WIDTH), (index,))
    monkeypatch.setattr(Scanner, "read", lambda *given, read=Scanner.read: [*read(*given), beneath])
    monkeypatch.setattr(Scanner, "index_shows", lambda *_: True)
    film.show(TABLE, 2)
    assert film.line == "9 | 1: K 3 = hit"


def read_by_one_index(monkeypatch, rank, shift=0):
    """Only the topmost index of that rank is found, and its outline is so many pixels too high."""

    def halved(card):
        corners = tuple((x, y - shift) for x, y in card.corners)
        return replace(card, corners=corners, indices=(min(card.indices, key=lambda one: one.centre[1]),))

    def read(*given, read=Scanner.read):
        return [halved(card) if card.rank == rank else card for card in read(*given)]

    monkeypatch.setattr(Scanner, "read", read)


def test_a_hit_that_lies_wholly_on_its_hand_is_no_print_although_its_outline_is_guessed_astray(monkeypatch):
    film = dealt(table := UPCARD + cards("KS 3D", (300, 400), (0.9, 0)))
    read_by_one_index(monkeypatch, "7", shift=100)
    film.show(table + cards("7C", (345, 400)), 2)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_hit_whose_index_lies_in_the_crack_between_two_cards_is_no_print(monkeypatch):
    film = dealt(table := UPCARD + cards("KS 3D", (300, 400), (1.04, 0)))
    read_by_one_index(monkeypatch, "7")
    film.show(table + cards("7C", (394, 400)), 2)
    assert film.line == "9 | 1: K 3 7 = stand"


@pytest.mark.parametrize(("depth", "side", "is_print"), [(60, 12, True), (8, 12, False), (60, 4, False)])
def test_a_place_is_known_by_its_print_only_if_that_is_bold_and_enough_of_it_shows(depth, side, is_print):
    table = np.full((90, 160, 3), 110, np.uint8)
    table[:, ::2] -= depth
    place = THUMBNAIL.mask()
    place[40 : 40 + side, 70 : 70 + side] = 255
    now = np.where(place[..., None], table + np.uint8([90, 0, 0]), table)
    compared = Comparison(now, THUMBNAIL, now, Backdrop(table, THUMBNAIL.mask(), 0.0))
    assert compared.shows_table_print(place) == is_print


def with_patches(image, number):
    image = image.copy()
    image[345:365, 275:375], image[385:465, 265:340] = (30, 110, 220), (110, 30, 80)
    return image


def with_lettering(image, number):
    image = image.copy()
    for top in range(312, 480, 24):
        image[top : top + 11, 250:385] = 30, 110, 220
    image[312:480, 300:311] = 30, 110, 220
    return image


@pytest.mark.parametrize(
    ("with_print", "arm_at"),
    [(with_patches, (200, 200)), (with_lettering, (310, 200))],
    ids=["an arm near it", "an arm that touches it"],
)
def test_print_that_the_first_cards_covered_is_no_arm_over_them(with_print, arm_at):
    film = Film()
    film.show(TABLE)
    film.retouch = with_print
    film.show([*UPCARD, arm(arm_at)], 1.5)
    assert film.names == "9H"


def test_on_a_table_that_was_seen_bare_what_lies_on_a_card_is_not_taken_for_print():
    def with_a_plaque(image, number):
        image = image.copy()
        image[338:430, 249:300] = 140, 40, 30
        return image

    film = dealt(table := UPCARD + cards("KS 3D", SEAT, (0.5, 0)))
    film.retouch = with_a_plaque
    film.show(table, 1.5)
    assert film.names == "3D 9H KS"

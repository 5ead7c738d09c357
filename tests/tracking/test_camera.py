"""Light, bumps, noise and set-up."""

import cv2
import numpy as np
import pytest

from device.vision.track.gate import Gate
from service.demo.optics import WARM, Look
from tests.tracking.film import Film
from tests.tracking.table import ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt

HIT = UPCARD + cards("KS 3D 7C", SEAT)
LEFT_HALF = ((0.0, 0.0), (0.5, 0.0), (0.5, 1.0), (0.0, 1.0))


def camera_shift(film):
    return tuple(np.subtract(film.scene.plane.motion.point((0.5, 0.5)), 0.5) * film.size)


@pytest.mark.parametrize("surface", ["felt", "wood", "white"])
@pytest.mark.parametrize("look", [Look(0.45), Look(1.25), Look(0.8, WARM), Look(shadow=0.45), Look(noise=6)])
def test_play_goes_on_in_another_light(surface, look):
    film = dealt(surface=surface)
    ids = film.ids
    film.look = look
    film.show(TABLE, 2)
    assert (film.ids, film.hidden, film.scene.dark) == (ids, [], False)
    film.reach(TABLE, HIT, SEAT)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)
    film.show([], 2)
    assert film.names == ""


def test_the_paper_level_follows_the_light():
    film = dealt()
    bright = film.scene.paper_level
    film.look = Look(0.5)
    film.show(TABLE, 3)
    assert film.scene.paper_level == pytest.approx(bright / 2, rel=0.1)


def test_the_dark_keeps_the_cards_and_the_light_shows_what_changed():
    film = dealt()
    ids = film.ids
    film.look = Look(0.05, noise=3)
    film.show(PLAYER, 20)
    assert (film.scene.dark, film.ids, film.pipeline.busy) == (True, ids, False)
    film.look = Look()
    film.show(PLAYER)
    assert (film.scene.dark, film.ids) == (False, {"KS": ids["KS"], "3D": ids["3D"]})


def test_a_start_in_the_dark_waits_for_light():
    film = Film()
    film.look = Look(0.04)
    film.show(TABLE)
    assert (film.scene.dark, film.names) == (True, "")
    film.look = Look()
    film.show(TABLE)
    assert (film.scene.dark, film.names) == (False, ON_TABLE)


@pytest.mark.parametrize("surface", ["felt", "wood", "white"])
@pytest.mark.parametrize("shift", [(6, -4), (-24, 15), (60, 30)])
def test_a_bump_is_measured_and_changes_no_id(surface, shift):
    film = dealt(surface=surface)
    ids = film.ids
    film.look = Look(shift=shift)
    film.show(TABLE, 2)
    assert (film.ids, film.counted) == (ids, 3)
    if surface != "white":  # which has no landmarks but the cards
        assert camera_shift(film) == pytest.approx(shift, abs=3)
    assert film.place_of("KS") == pytest.approx(np.add(SEAT, shift), abs=8)
    film.show([], 2)
    assert film.names == ""


def test_a_bump_that_turns_the_camera_changes_no_id():
    film = dealt()
    ids = film.ids
    turn = cv2.getRotationMatrix2D((300, 0), 3, 1)
    film.retouch = lambda image, _: cv2.warpAffine(image, turn, film.size, borderMode=cv2.BORDER_REPLICATE)
    film.show(TABLE, 2)
    assert (film.ids, film.counted) == (ids, 3)


def test_moving_every_card_is_no_bump():
    film = dealt()
    film.show(cards("9H", (650, 130)) + cards("KS 3D", (330, 420)))
    assert (camera_shift(film), film.counted) == (pytest.approx((0, 0)), 3)


def test_only_the_region_is_read():
    film = dealt(region=LEFT_HALF)
    assert film.names == "3D KS"
    assert max(film.lens.areas) <= 960 * 540 * 0.55


def test_the_discard_area_is_ignored():
    film = dealt(discard=LEFT_HALF)
    assert film.names == "9H"
    film.show(PLAYER + cards("9H", (150, 120)))
    assert film.names == ""


def test_a_new_set_up_keeps_the_cards_still_in_play():
    film = dealt()
    ids = film.ids
    film.configure(table={"region": LEFT_HALF})
    film.show(TABLE)
    assert film.ids == {"KS": ids["KS"], "3D": ids["3D"]}
    film.configure(table={"region": ()})
    film.show(TABLE)
    assert (film.names, film.ids["KS"], film.counted) == (ON_TABLE, ids["KS"], 3)


def test_another_capture_size_keeps_the_ids():
    film = dealt()
    ids = film.ids
    film.size = (1280, 720)
    film.retouch = lambda image, _: cv2.resize(image, film.size)
    film.show(TABLE)
    assert (film.ids, film.counted) == (ids, 3)
    assert film.place_of("KS") == pytest.approx(np.multiply(SEAT, 4 / 3), abs=10)


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (33, 20)])
def test_a_tiny_picture_is_an_empty_table(size):
    film = Film()
    film.size = size
    film.retouch = lambda image, _: cv2.resize(image, size)
    film.show([], 0.5)
    film.show(TABLE)
    assert (film.pipeline.ready, film.names) == (True, "")


@pytest.mark.parametrize("shift", [(-80, 10), (-110, 0)])
def test_every_card_is_found_after_a_bump_that_is_too_large_to_measure(shift):
    table = TABLE + cards("7H QD", (780, 400))
    film = dealt(table, surface="cloth")
    film.look = Look(0.6, WARM, shadow=0.4)
    film.show(table, 1)
    film.look = Look(0.6, WARM, shadow=0.4, shift=shift)
    film.show(table)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit | 2: 7 Q = stand", 5)


@pytest.mark.parametrize("far", ["8D", "4H"])
def test_the_thin_shadows_of_cards_on_a_white_table_give_its_tilt(far):
    film, table = Film(surface="white", tilt=50, size=(1280, 720)), []
    film.show([], 0.5)
    for name, at in (("5S", (300, 520)), ("6D", (860, 510)), (far, (600, 160))):
        before, table = table, table + cards(name, at, width=100)
        film.reach(before, table, at, then=0.5)
    assert film.line == f"{far[0]} | 1: 5 | 2: 6"


def test_a_card_on_a_white_table_that_the_gate_has_missed_is_found_by_its_ink(monkeypatch):
    film = dealt(PLAYER, surface="white")
    monkeypatch.setattr(Gate, "settled", lambda gate, now: np.zeros_like(gate.moving))
    film.show(TABLE, 3.5)
    assert film.names == ON_TABLE


def test_so_is_the_very_first_card_although_its_paper_is_not_known_yet(monkeypatch):
    film = dealt([], surface="white")
    monkeypatch.setattr(Gate, "settled", lambda gate, now: np.zeros_like(gate.moving))
    film.show(cards("4H", SEAT, width=70), 1.5)
    assert film.names == "4H"


def test_a_bump_on_a_white_table_is_measured_at_once_from_the_cards():
    table = TABLE + cards("7H QD", (1300, 700))
    film = dealt(table, surface="white", size=(1600, 900))
    film.show(table, 2)
    tracks = [card.id for card in film.scene.cards]
    film.look = Look(shift=(24, 16))
    film.show(table, 1)
    assert ([card.id for card in film.scene.cards], film.scene.bumps) == (tracks, 1)

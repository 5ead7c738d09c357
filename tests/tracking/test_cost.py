"""Work is counted in frames touched and pixels read, never timed."""

import numpy as np
import pytest

from device.cards import RANKS, SUITS
from device.vision.track.gate import Gate
from service.demo.optics import Look
from service.demo.scene import hand
from tests.tracking.film import arm
from tests.tracking.table import ON_TABLE, SEAT, TABLE, UPCARD, cards, dealt

HIT = cards("KS 3D 7C", SEAT)


def flicker(image, number):
    bands = 1 + 0.04 * np.sin(2.1 * number) + 0.02 * np.sin(number + np.arange(len(image)) / 40)
    return np.clip(image * bands[:, None, None].astype(np.float32), 0, 255).astype(np.uint8)


@pytest.mark.parametrize("camera", ["clean", "noisy", "flickering"])
def test_a_still_table_is_not_read_and_most_frames_are_skipped(camera):
    film = dealt()
    film.look = Look(noise=5 if camera == "noisy" else 0)
    if camera == "flickering":
        film.retouch = flicker
    film.show(TABLE, 5)
    scene, reads, used = film.scene, len(film.lens.areas), film.frames_used
    film.show(TABLE, 10)
    assert film.scene is scene
    assert len(film.lens.areas) == reads
    assert film.frames_used - used <= 150 / 4
    assert not film.pipeline.busy


def test_a_trembling_mount_changes_nothing():
    film = dealt()
    scene = film.scene
    film.retouch = lambda image, number: np.roll(image, number % 2, axis=1)
    film.show(TABLE, 10)
    assert film.scene == scene


def test_an_arm_that_only_passes_costs_no_reading():
    film = dealt()
    scene, reads = film.scene, len(film.lens.areas)
    film.reach(TABLE, TABLE, SEAT)
    assert (film.scene, len(film.lens.areas)) == (scene, reads)


@pytest.mark.parametrize("size", [(960, 540), (2304, 1296)])
def test_a_hit_costs_one_reading_of_its_own_hand(size):
    film = dealt(size=size)
    film.lens.areas.clear()
    film.show(UPCARD + HIT)
    assert film.names == "3D 7C 9H KS"
    assert len(film.lens.areas) == 1
    assert max(film.lens.areas) < 400 * 400


def test_a_card_is_not_read_on_its_way():
    film = dealt(surface="wood")
    film.show(TABLE, 4)  # so that the routine search is due
    film.lens.areas.clear()
    film.play(lambda t: TABLE + cards("QC", (840 - 240 * t, 400)), 0.8)
    assert not film.lens.areas
    film.show(TABLE + cards("QC", (600, 400)))
    assert film.names == "3D 9H KS QC"


@pytest.mark.parametrize(("side", "looks"), [(3, 3), (6, 1)])
def test_a_speck_is_in_no_hurry_while_something_else_moves(side, looks):
    grey = np.full((90, 160), 100, np.uint8)
    gate, settled = Gate(grey.copy(), np.full_like(grey, 255)), []
    grey[20 : 20 + side, 20 : 20 + side] = 200
    for look in range(4):
        grey[60:80, 100:120] = (200, 20)[look % 2]
        gate.look(grey.copy(), 0.2 * look)
        settled.append(bool(gate.settled(0.2 * look)[21, 21]))
    assert settled.index(True) == looks


def test_constant_motion_elsewhere_starves_nothing():
    film = dealt()
    film.play(lambda t: [*UPCARD, *HIT, arm((820 + 40 * np.sin(9 * t), 400))], 0.8)
    assert film.names == "3D 7C 9H KS"


def test_a_place_that_never_settles_is_still_read():
    film = dealt()
    film.play(lambda t: [*UPCARD, *HIT, arm((470 + 20 * np.sin(50 * t), 400))], 3)
    assert film.names == "3D 7C 9H KS"


def test_the_backstop_finds_what_was_missed():
    film = dealt(UPCARD)
    film.lens.spoil = lambda seen: []
    film.show(TABLE, 30)
    film.lens.spoil = None
    film.show(TABLE, 35)
    assert film.names == ON_TABLE


def test_a_crowded_table_is_not_read_again_for_one_more_card():
    deck = [rank + suit for suit in SUITS for rank in RANKS]
    faces = [" ".join(deck[first : first + 4]) for first in range(0, 40, 4)]
    hands = [
        hand(names, (80 + 250 * (n % 5), 580 - 350 * (n // 5)), width=100) for n, names in enumerate(faces)
    ]
    laid = [card for one in hands for card in one]
    film = dealt(laid[:-1], size=(1280, 720))
    film.show(laid[:-1], 3)
    assert len(film.lens.areas) <= 3
    film.lens.areas.clear()
    film.show(laid)
    assert (len(film.scene.cards), len(film.lens.areas)) == (40, 1)


def test_an_arm_that_rests_on_a_hand_costs_no_reading():
    film = dealt()
    reads = len(film.lens.areas)
    film.show([*TABLE, arm((345, 370))], 2)
    assert len(film.lens.areas) == reads


def test_a_wide_table_is_read_again_in_pieces():
    film = dealt(size=(2304, 1296))
    film.lens.areas.clear()
    film.configure(table={"discard": [[0, 0], [0.1, 0], [0.1, 0.1]]})  # so everything is read again
    film.show(TABLE, 0.5)
    assert 0 < max(film.lens.areas) < 2304 * 1296 / 2

"""A soft lens, a flickering lamp or a sagging mount may leave a card unread, but never drop it unnoticed."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.geometry import rectangle
from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.masks import Thumbnail
from service.demo.optics import Look
from tests.tracking.film import Film, Lens, arm
from tests.tracking.table import DEALER, PLAYER, SEAT, TABLE, UPCARD, cards, dealt


def doubtful(seen):
    return [replace(card, confidence=min(card.confidence, 0.9), indices=card.indices[:1]) for card in seen]


def unread(rank, **changes):
    changes |= {"rank": None, "confidence": 0}
    return lambda seen: [replace(card, **changes) if card.rank == rank else card for card in seen]


def read_as(film, spoil):
    """Unlike `Lens.spoil`, this leaves the check of an index alone as it is."""

    def read(bgr, scale=None):
        reading = Lens.read(film.lens, bgr, scale)
        return replace(reading, cards=tuple(spoil(reading.cards)))

    film.lens.read = read


def test_a_card_stands_out_from_pale_wood_by_its_tint_under_bands_of_flicker():
    thumbnail, wood = Thumbnail((160, 90)), np.full((90, 160, 3), (120, 150, 175), np.uint8)
    dealt_on, rows = wood.copy(), np.arange(90)[:, None, None]
    dealt_on[30:52, 60:76] = (165, 170, 175)
    banded = (dealt_on * (1 + 0.15 * np.sin(rows / 3))).astype(np.uint8)
    foreign = Comparison(banded, thumbnail, banded, Backdrop(wood, thumbnail.mask(), 0.0)).foreign
    assert foreign[30:52, 60:76].all()
    assert np.count_nonzero(foreign) == 22 * 16


def test_a_card_that_lands_during_a_drift_is_not_moved_by_it_twice():
    film = Film("casino-felt")
    film.look = Look(drift=3)
    film.show([], 0.5)
    film.show(PLAYER, 4.7)
    film.show(TABLE, 0.8)
    landed = next(card.corners for card in film.scene.cards if card.rank == "9")
    for _ in range(30):
        film.frame(TABLE)
        assert next(card.corners for card in film.scene.cards if card.rank == "9") == landed


def test_the_check_of_an_index_does_not_keep_a_name_that_was_never_sure():
    film = dealt()
    read_as(film, doubtful)
    film.show(hit := UPCARD + cards("KS 3D 7C", SEAT), 0.6)
    assert "7C" in film.names
    read_as(film, lambda seen: [card for card in seen if card.rank != "7"])
    film.show(hit, 2)
    assert film.names == "3D 9H ? KS"


def test_the_middle_of_a_fan_is_looked_for_again_with_its_neighbours():
    def with_a_doubtful_five(seen):
        return [replace(card, confidence=0.9) if card.rank == "5" else card for card in seen]

    film = dealt(UPCARD)
    film.lens.spoil = with_a_doubtful_five
    film.show(fan := UPCARD + cards("2D 5H 6H", SEAT, step=(0.4, 0)), 0.7)
    film.lens.spoil = lambda seen: with_a_doubtful_five(seen) if len(seen) == 3 else []
    film.show(fan, 3)
    assert film.line == "9 | 1: 2 5 6 = hit"


def test_a_doubtful_card_in_the_very_place_of_another_is_not_outvoted_by_it():
    film = dealt()
    film.lens.spoil = doubtful
    film.show(PLAYER + cards("4C", DEALER), 1)
    assert film.line == "4 | 1: K 3 = stand"


def test_nor_does_an_unread_one_take_its_name():
    film = dealt()
    film.lens.spoil = unread("J")
    film.show(PLAYER + cards("JC", DEALER), 1)
    assert film.line == "? | 1: K 3 = unread"


def test_a_doubtful_misreading_of_a_card_that_a_hit_has_landed_on_is_outvoted():
    film = dealt()
    film.lens.spoil = lambda seen: [
        replace(c, rank="8", confidence=0.9) if c.rank == "3" else c for c in seen
    ]
    film.show(UPCARD + cards("KS 3D 7C", SEAT), 2)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_doubtful_court_card_that_is_missed_before_it_is_named_stays_as_an_unread_one():
    def densely_printed(image, _):
        for top in range(66, 180, 12):
            image = cv2.rectangle(image.copy(), (590, top), (650, top + 5), (40, 40, 190), cv2.FILLED)
        return image

    film = dealt(PLAYER)
    first = len(film.lens.areas) + 1
    film.lens.spoil = lambda seen: doubtful(seen) if len(film.lens.areas) == first else []
    film.retouch = densely_printed
    film.show(PLAYER + cards("KH", DEALER), 3)
    assert film.names == "3D ? KS"


def test_a_doubtful_reading_that_was_made_for_another_card_counts_as_a_vote():
    film, readings = dealt(), iter([doubtful, doubtful])
    film.lens.spoil = lambda seen: next(readings, unread("7"))(seen)
    film.show(beside := TABLE + cards("7C", (480, 400)), 18)
    assert film.names == "3D 9H ? KS"
    film.lens.spoil = doubtful
    film.show(beside + cards("2C", (595, 400)), 1)
    assert film.names == "2C 3D 7C 9H KS"


@pytest.mark.parametrize("x", [490, 500, 510])
def test_an_unread_hit_counts_although_a_hand_rests_beside_it(x):
    film = dealt()
    film.lens.spoil = unread("J", indices=())
    film.show([*UPCARD, *cards("KS 3D JC", SEAT), arm((x, 185))], 2)
    assert film.names == "3D 9H ? KS"


def test_an_unread_hit_with_both_indices_in_view_counts_although_a_finger_is_on_it():
    film = dealt()
    film.lens.spoil = unread("J")
    film.show([*UPCARD, *cards("KS 3D JC", SEAT), arm((450, 200))], 2)
    assert film.names == "3D 9H ? KS"


def test_a_card_that_is_read_while_something_moves_at_its_edge_is_not_hidden():
    def fidgeting(image, number):
        return cv2.circle(image.copy(), (262 + 14 * (number % 2), 462), 9, (60, 60, 60), cv2.FILLED)

    film = dealt()
    film.retouch = fidgeting
    film.show(TABLE, 0.1)
    film.show(with_a_queen := TABLE + cards("QS", (480, 130)), 0.6)
    assert "KS" in film.hidden
    film.configure(table={"discard": rectangle(0, 0, 0.1, 0.1)})  # which has the whole table read
    film.show(with_a_queen, 0.3)
    assert (film.hidden, film.counted) == ([], 4)


def test_print_where_a_card_has_just_left_is_no_back():
    film = dealt(UPCARD + cards("8H 8C", SEAT), surface="casino-felt")
    read, apart = film.lens.read, UPCARD + cards("8H 8C", (170, 410), step=(2.8, 0))

    def with_a_back_between(bgr, scale=None):
        reading = read(bgr, scale)
        x, y = np.mean([card.corners for card in reading.cards] or [[(0, 0)]], axis=(0, 1))
        return replace(
            reading, backs=(rectangle(x - 85, y - 60, x + 85, y + 30),) * (len(reading.cards) == 2)
        )

    film.lens.read = with_a_back_between
    film.show(apart, 1)
    assert not any(card.face_down for card in film.scene.cards)

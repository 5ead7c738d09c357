"""The camera is aimed anew, or a cloth is laid. People, chips and lamps must not pass for that."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.vision.track.backdrop import ARM_AT_REST, Backdrop, Comparison
from device.vision.track.masks import Thumbnail
from device.vision.track.tones import tones_of
from device.vision.track.view import ViewWatch, has_lost_its_marks
from service.demo.art.tables import table_top
from service.demo.optics import Look
from service.demo.things import Chip
from tests.tracking.film import SIZE, WIDTH, Film, arm
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted

SHIRT = (60, 50, 45)
WALL = np.full((SIZE[1], SIZE[0], 3), (150, 170, 180), np.uint8)


def surface(name, seed=3):
    return WALL if name == "wall" else table_top(name, SIZE, seed)


def tracks(film):
    return [card.id for card in film.scene.cards]


def deal_by_hand(film):
    table = []
    for card in (PLAYER[0], *UPCARD, PLAYER[1]):
        film.reach(table, table := [*table, card], card.centre, then=0.6)
    film.show(table, 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [("wall", "casino-felt"), ("red-felt", "casino-felt"), ("wood", "casino-felt"), ("casino-felt", "white")],
)
def test_a_round_is_followed_on_a_table_that_has_only_just_come_into_view(before, after):
    film = Film()
    for name in (before, after):
        film.lay(surface(name))
        film.show([], 2)
    assert film.names == ""
    deal_by_hand(film)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)
    film.reach(TABLE, [], SEAT, then=4)
    assert (film.scene.cards, film.counted) == ((), 3)


def test_a_round_goes_on_with_its_buried_card_after_the_camera_has_swung_far():
    buried = UPCARD + cards("KS 5D", SEAT) + cards("2C", (SEAT[0] - 36, SEAT[1] - 22))
    film = dealt(buried[:3], surface="casino-felt")
    film.show(buried)
    ids = film.ids

    def swung(share):
        view = cv2.getRotationMatrix2D((480, 270), 9 * share, 1 - 0.2 * share)
        view[0, 2] += 150 * share
        return lambda image, _: cv2.warpAffine(image, view, SIZE, borderValue=(40, 60, 90))

    for share in np.linspace(0, 1, 8):
        film.retouch = swung(share)
        film.frame(buried)
    film.show(buried, 1.5)
    assert (film.ids, film.counted, film.line) == (ids, 4, "9 | 1: K 5 2 = stand")
    film.show([], 4)
    assert (film.scene.cards, film.counted) == ((), 4)


@pytest.mark.parametrize(
    ("before", "after"), [("wood", "checked"), ("checked", "casino-felt"), ("cloth", "checked")]
)
def test_cards_that_show_on_another_table_are_followed_to_their_sweep(before, after):
    film = dealt(surface=before)
    film.lay(surface(after))
    film.show(shifted(TABLE, -130, 20), 1.5)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)
    film.show([], 4)
    assert (film.scene.cards, film.counted) == ((), 3)


def test_the_old_hand_is_not_advised_on_while_another_table_shows_other_cards():
    film = dealt(cards("5C", (760, 120)) + cards("8S 2H", (700, 410)), surface="wood")
    film.lay(surface("checked"))
    film.show(shifted(UPCARD, -300, 0) + PLAYER, 1.5)
    assert (film.names, film.counted) == (ON_TABLE, 6)


def test_what_a_bump_brings_into_view_is_no_arm():
    def with_a_tray(image, _):
        return cv2.rectangle(image.copy(), (350, 0), (900, 22), (40, 50, 60), cv2.FILLED)

    table = TABLE + cards("7H QD", (780, 400))
    film = dealt(table, surface="white")
    film.look, film.retouch = Look(shift=(0, 24)), with_a_tray
    film.show(table, 2)
    assert film.scene.bumps == 1
    film.show([], 1.5)
    assert film.scene.cards == ()


@pytest.mark.parametrize("shirt", ["wall", "checked"])
def test_someone_who_fills_the_picture_for_long_changes_nothing(shirt):
    film = dealt(surface="wood")
    before, picture = tracks(film), surface(shirt)
    film.retouch = lambda image, number: np.roll(picture, 9 * (number // 40 % 2), axis=1)
    film.show(TABLE, ARM_AT_REST + 5)
    film.retouch = lambda image, _: image
    film.show(TABLE)
    assert (tracks(film), film.line, film.counted) == (before, "9 | 1: K 3 = hit", 3)


@pytest.mark.parametrize("hand", ["KS 3D", "KS 3D 2C 4H"], ids=["untouched", "hit twice"])
def test_a_known_card_in_its_place_shows_that_the_rest_is_only_covered(hand):
    film, sheet, window = dealt(surface="casino-felt"), surface("checked"), np.s_[240:, 200:520]
    before = tracks(film)

    def covered(image, _):
        picture = sheet.copy()
        picture[window] = image[window]
        return picture

    film.retouch = covered
    film.show(UPCARD + cards(hand, SEAT), 2)
    assert tracks(film)[:2] == before[:2]


def leant_over(table, reach, dealt_meanwhile):
    """Someone covers the left of the picture, and every card, while another seat is dealt in."""
    film = dealt(lying := cards("KS 6D", (150, 410)) + cards("9H", (420, 120)), surface=table)
    film.retouch = lambda image, _: cv2.ellipse(
        image.copy(), (200, 270), (reach - 200, 420), 0, 0, 360, SHIRT, -1
    )
    film.show(lying, 1)
    for card in cards(dealt_meanwhile, (800, 410)):
        film.reach(lying, lying := [*lying, card], card.centre)
    film.retouch = lambda image, _: image
    film.show(lying, 3)
    return film


@pytest.mark.parametrize("table", ["felt", "wood", "casino-felt"])
@pytest.mark.parametrize(("reach", "new"), [(560, "8C 3H"), (680, "8C")])
def test_someone_who_leans_over_the_table_changes_no_count(table, reach, new):
    film = leant_over(table, reach, new)
    assert (film.counted, film.state["shoe"]["confirmed"]) == (3 + len(new.split()), True)


def test_the_count_is_in_doubt_if_covered_cards_were_given_up():
    film = leant_over("casino-felt", 680, "8C 3H")
    assert (film.names, film.state["shoe"]["confirmed"]) == ("3H 6D 8C 9H KS", False)


@pytest.mark.parametrize("table", ["felt", "white"])
def test_bets_that_leave_a_plain_table_are_no_new_view(table):
    film = Film(surface=table)
    film.show([Chip(5, (144 + 192 * place, 432), card_width=WIDTH) for place in range(4)], 1)
    film.show([], 0.3)
    film.show(cards("back", DEALER), 0.6)
    assert [card.face_down for card in film.scene.cards] == [True]


def test_the_noise_of_a_dim_picture_is_no_mark_that_could_be_lost():
    film, grain = Film(surface="blue-felt"), np.random.default_rng(1)
    film.retouch = lambda image, _: np.uint8(
        (image * 0.5 + grain.normal(0, 8, image.shape[:2])[..., None]).clip(0, 255)
    )
    film.show([], 1)
    watcher = film.pipeline._watcher
    for _ in range(2):
        film.reach([], [], SEAT, rest=1)
    assert film.pipeline._watcher is watcher


def test_a_lamp_that_is_switched_between_rounds_costs_no_card_under_a_resting_hand():
    film, lamp = dealt(surface="white"), np.linspace(0.45, 0.85, SIZE[0])[None, :, None]
    film.show([], 4)
    film.retouch = lambda image, _: np.uint8(image * lamp)
    film.show([], 2)
    table = []
    for card in cards("5S 6H", SEAT) + cards("6D", DEALER):
        film.reach(table, table := [*table, card], card.centre, rest=1)
    film.reach(table, [], SEAT, then=4)
    assert (film.scene.cards, film.counted) == ((), 6)


@pytest.mark.parametrize(
    ("marked", "covered", "is_lost"), [(48, 48, False), (96, 96, True), (160, 112, False), (160, 144, True)]
)
def test_the_view_is_lost_if_enough_of_it_had_marks_and_nearly_all_have_gone(marked, covered, is_lost):
    table = tones_of(Thumbnail(SIZE).of(surface("checked")))
    table[:, marked:] = plain = table.mean(axis=(0, 1))
    now = table.copy()
    now[:, :covered] = plain
    assert has_lost_its_marks(table, now, 0) == is_lost


@pytest.mark.parametrize(("pixels", "is_lost"), [(3, False), (18, True)])
def test_fine_print_keeps_its_marks_through_a_drift_that_was_followed_a_little_amiss(pixels, is_lost):
    table = surface("casino-felt")
    old, new = (tones_of(Thumbnail(SIZE).of(one)) for one in (table, np.roll(table, pixels, axis=(0, 1))))
    assert has_lost_its_marks(old, new, 0) == is_lost


def is_lost_to(before, after, lying=(), **state):
    """Whether the view is lost, with these cards known and untouched unless `state` says otherwise."""
    known = dealt(list(lying)).pipeline._watcher._tracker._tracks
    thumbnail, watch = Thumbnail(SIZE), ViewWatch()
    backdrop = Backdrop(thumbnail.of(before), thumbnail.mask(), 0)
    compared = Comparison(after, thumbnail, thumbnail.of(after), backdrop)
    watch.check(compared, [replace(track, **state) for track in known], {}, 0, 5)
    return watch.is_lost


@pytest.mark.parametrize(
    ("state", "is_lost"), [({}, False), ({"buried": True}, True), ({"hidden_since": 4}, True)]
)
def test_only_a_face_in_plain_view_vouches_for_the_table(state, is_lost):
    assert is_lost_to(surface("checked"), surface("wood"), UPCARD, **state) == is_lost


def test_a_plain_table_is_lost_to_another_tint_only_if_no_face_is_known():
    felt = np.full_like(WALL, (60, 130, 30))
    assert is_lost_to(WALL, felt)
    assert not is_lost_to(WALL, felt, UPCARD, hidden_since=4)


def test_a_plain_table_is_not_lost_while_a_third_of_it_shows():
    covered = WALL.copy()
    covered[:, :640] = (60, 130, 30)
    assert not is_lost_to(WALL, covered)


def test_a_new_table_gives_no_cards_and_no_new_tracker_while_an_arm_keeps_moving():
    film = Film()
    film.lay(WALL)
    film.show([], 1)
    watcher = film.pipeline._watcher
    film.lay(surface("casino-felt"))
    film.play(lambda t: [arm((480 + 300 * np.sin(14 * t), 60))], 4)
    assert (film.pipeline._watcher is watcher, film.counted) == (True, 0)
    film.show([], 1.5)
    assert (film.pipeline._watcher is watcher, film.counted) == (False, 0)

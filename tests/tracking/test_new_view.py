"""The camera is aimed anew, or a cloth is laid. Someone who only fills the picture changes nothing."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from device.geometry import rectangle
from device.vision.track.backdrop import ARM_AT_REST
from device.vision.track.detections import Detection
from device.vision.track.masks import Thumbnail
from device.vision.track.tones import tones_of
from device.vision.track.tracks import Track
from device.vision.track.view import ViewWatch, keeps_marks
from service.demo.art.tables import table_top
from service.demo.optics import Look
from service.demo.things import Chip
from tests.tracking.film import SIZE, WIDTH, Film
from tests.tracking.free_play import BriskPlay
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted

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


def beside_a_rug(edge):
    """A pale table that ends at this column."""
    table = surface("white").copy()
    table[:, edge:] = surface("checked")[:, : SIZE[0] - edge] // 2
    return table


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


def test_the_edge_of_the_table_hides_no_card_once_the_camera_is_somewhere_else():
    film = Film()
    film.lay(beside_a_rug(740))
    film.show([], 0.5)
    film.show(cards("5C", (660, 120)) + cards("8S 2H", (620, 410)))
    film.lay(beside_a_rug(570))
    film.show(shifted(UPCARD, -300, 0) + PLAYER, 1.5)
    assert (film.names, len(film.scene.cards)) == (ON_TABLE, 3)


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


@pytest.mark.parametrize(
    ("hidden", "found", "is_new"), [(0, 0, False), (0, 1, True), (1, 1, False), (1, 2, True)]
)
def test_it_takes_two_new_cards_to_give_up_any_that_are_hidden(hidden, found, is_new):
    place = rectangle(0, 0, 100, 140)
    known = Track(Detection("9", "H", 1.0, place), None, Thumbnail(SIZE), 0, hidden_since=1)
    for _ in range(2):
        known.votes.add(known.card)
    watch = ViewWatch()
    watch.check(SimpleNamespace(is_table=False), [known] * hidden, {}, 2)
    assert watch.is_new([Detection("4", "C", 1.0, place)] * found, 3) == is_new


@pytest.mark.parametrize(
    ("marked", "covered", "keeps"), [(16, 16, True), (48, 48, False), (160, 64, True), (160, 96, False)]
)
def test_the_view_is_lost_if_enough_of_it_had_marks_and_most_of_those_have_gone(marked, covered, keeps):
    table = tones_of(cv2.resize(surface("checked"), (160, 90), interpolation=cv2.INTER_AREA))
    table[:, marked:] = plain = table.mean(axis=(0, 1))
    now = table.copy()
    now[:, :covered] = plain
    assert keeps_marks(table, now) == keeps


def test_a_table_with_no_cards_is_taken_for_the_new_one_in_the_end():
    film, chip = Film(), Chip(5, SEAT, card_width=WIDTH)
    for name, seconds in (("wood", 1), ("felt", ARM_AT_REST + 1)):
        film.lay(surface(name))
        film.show([], seconds)
    film.show([chip])
    film.show([chip, *cards("back", DEALER)])
    assert [card.face_down for card in film.scene.cards] == [True]


def test_fine_print_that_drifts_is_still_the_same_table(monkeypatch):
    kept = []
    monkeypatch.setattr(
        "device.vision.track.view.ViewWatch.check",
        lambda watch, compared, *_: kept.append(keeps_marks(compared.table, compared.now)),
    )
    play = BriskPlay(700053)
    assert "red-felt" in play.setting and play.film.look.drift
    list(play.steps())
    assert len(kept) > 50 and all(kept)

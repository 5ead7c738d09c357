"""Tilt, wandering light, drift and changes of set-up, through the whole pipeline."""

import warnings
from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.geometry import Transform
from device.vision.plane.borders import measure
from device.vision.track.backdrop import Backdrop, Comparison
from device.vision.track.masks import Thumbnail
from service.demo.art.cards import Deck
from service.demo.optics import Look
from service.demo.things import Chip, Mug
from tests.tracking.film import WIDTH, Film, Lens
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt


@pytest.mark.parametrize("tilt", [0, 30, 50])
def test_every_card_is_one_card_wide_on_the_table_at_any_angle(tilt):
    film = dealt(TABLE + cards("5C 8H", (700, 400), angle=30), tilt=tilt)
    film.show(TABLE + cards("5C 8H", (700, 400), angle=30))
    assert (film.names, film.counted) == ("3D 5C 8H 9H KS", 5)
    for card in film.scene.cards:
        sides = np.linalg.norm(np.diff(card.corners, axis=0, append=card.corners[:1]), axis=1)
        assert sides == pytest.approx([1, 1.4, 1, 1.4], rel=0.08)


@pytest.mark.parametrize("surface", ["casino-felt", "checked", "wood"])
def test_a_sweep_is_seen_after_the_light_has_wandered_and_the_mount_has_sagged(surface):
    film = Film(surface)
    film.look = Look(wander=0.12, drift=2)
    film.show([], 0.5)
    film.show(TABLE)
    ids, reads = film.ids, len(film.lens.areas)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        film.show(TABLE, 30)
        assert (film.ids, film.counted) == (ids, 3)
        assert len(film.lens.areas) - reads <= 5
        film.show([], 1)
    assert film.names == ""


def test_black_and_burnt_out_places_raise_no_warning():
    film = Film()
    film.retouch = lambda image, number: np.hstack([image[:, :800], image[:, 800:] * 0 + 255 * (number > 15)])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        film.show([], 0.5)
        film.show(TABLE, 2)
    assert film.names == ON_TABLE


def test_a_new_picture_size_keeps_a_buried_card():
    film = dealt(UPCARD + cards("KS 5D", SEAT))
    buried = UPCARD + cards("KS 5D", SEAT) + cards("2C", (SEAT[0] - 45, SEAT[1] + 4))
    film.reach(UPCARD + cards("KS 5D", SEAT), buried, SEAT)
    assert [card.rank for card in film.scene.cards if card.buried] == ["K"]
    film.size = (1280, 720)
    film.retouch = lambda image, _: cv2.resize(image, film.size)
    film.show(buried, 7)
    assert (film.line, film.counted) == ("9 | 1: K 5 2 = stand", 4)


def test_a_bump_does_not_count_a_card_of_the_last_round_again():
    left_lying = cards("5C", (760, 420))
    film = dealt(TABLE + left_lying + cards("6C", (795, 400)))
    film.show(TABLE + left_lying + cards("6C", (795, 400)) + cards("8D", (DEALER[0] + 115, DEALER[1])))
    film.show(left_lying, 2)
    next_round = left_lying + cards("4C", DEALER) + cards("8H 2S", SEAT)
    film.show(next_round)
    film.look = Look(shift=(40, -20))
    film.show(next_round, 2)
    assert (film.line, film.counted) == ("4 | 1: 8 2 = double", 9)


def test_a_phantom_is_taken_out_of_the_count_once_its_place_is_read_rightly():
    def add_phantom(seen):
        for card in seen:
            yield card
            if card.rank == "K":
                index = card.indices[0]._replace(centre=tuple(np.add(card.indices[0].centre, (3, 40))))
                yield replace(card, rank="4", confidence=0.96, indices=(index,))

    film = dealt(UPCARD)
    film.lens.spoil = add_phantom
    while film.counted < 4 and film.now < 4:
        film.frame(TABLE)
    assert film.names == "3D 4S 9H KS"
    film.lens.spoil = None
    film.show(TABLE, 1)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)


def test_a_blurred_look_never_overrules_a_sharp_one():
    film = dealt()
    film.lens.spoil = lambda seen: [
        replace(c, rank="J", confidence=0.9) if c.rank == "3" else c for c in seen
    ]
    for hit in ("KS 3D 2C", "KS 3D 2C 2H", "KS 3D 2C 2H AH"):
        film.show(UPCARD + cards(hit, SEAT))
    assert film.line == "9 | 1: K 3 2 2 A = stand"


def test_turning_the_picture_with_cards_lying_there_swaps_dealer_and_player():
    film = dealt(cards("KS 9D", (300, 130)) + cards("6H", (600, 420)))
    assert (film.state["status"], film.state["hint"]) == ("impossible-table", "find-dealer")
    film.configure(camera={"rotate": 180})
    film.show(cards("KS 9D", (300, 130)) + cards("6H", (600, 420)))
    assert (film.line, film.counted, film.state["status"]) == ("6 | 1: K 9 = stand", 3, "ok")


def test_a_known_index_that_turns_too_soft_to_read_keeps_its_name():
    film = dealt()
    film.lens.spoil = lambda seen: [replace(c, rank=None, confidence=0) if c.rank == "3" else c for c in seen]
    film.show(UPCARD + cards("KS 3D 7C", SEAT))
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_doubtful_card_on_one_that_was_named_by_its_pips_is_another_card():
    film = dealt(UPCARD)
    film.lens.spoil = lambda seen: [replace(card, indices=()) for card in seen]
    film.show(UPCARD + cards("6C", SEAT))
    film.lens.spoil = lambda seen: [replace(card, confidence=0.9) for card in seen if card.rank == "5"]
    film.show(UPCARD + cards("6C 5S", SEAT, step=(0.28, 0)))
    assert film.line == "9 | 1: 6 5 = double"


def test_cards_that_are_named_without_an_index_teach_the_plane_too():
    film = dealt(UPCARD, tilt=40)
    before = film.scene.plane.fitted
    film.lens.spoil = lambda seen: [replace(card, indices=()) for card in seen]
    film.show(UPCARD + cards("5C", (150, 420)) + cards("8H", (800, 400), angle=30))
    assert film.names == "5C 8H 9H"
    assert film.scene.plane.fitted != before


@pytest.mark.parametrize("all_at_once", [True, False])
def test_a_mirrored_camera_is_noticed_and_turned_back(all_at_once):
    film = Film()
    film.retouch = lambda image, number: np.ascontiguousarray(image[:, ::-1])
    laid = UPCARD + cards("KS 3D", (200, 400)) + cards("5C 6H", (640, 400))
    for count in range(len(laid) if all_at_once else 0, len(laid) + 1):
        film.show(laid[:count], 1.5)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit | 2: 5 6 = double", 5)
    assert film.pipeline.flipped


def test_aces_and_eights_are_no_sign_against_a_mirror():
    film = Film()
    film.retouch = lambda image, number: np.ascontiguousarray(image[:, ::-1])
    opening = cards("AH", DEALER) + cards("8S 8D", (640, 400))
    film.show(opening)
    film.show(opening + cards("KS", (200, 400)), 2)
    assert (film.pipeline.flipped, film.names) == (True, "8D 8S AH KS")


def test_one_mirrored_card_among_plain_ones_does_not_flip_the_picture():
    def mirror_the_right(image, _number):
        return np.hstack([image[:, :620], image[:, :619:-1]])

    film = Film()
    film.retouch = mirror_the_right
    film.show(TABLE, 1.5)
    film.show(TABLE + cards("2S", (790, 400)), 3)
    assert not film.pipeline.flipped
    assert {"3D", "9H", "KS"} <= set(film.ids)
    assert not any(state["status"] == "no-camera" for state in film.states)


def test_a_view_too_busy_to_read_says_so_until_cards_are_read_on_a_clear_table():
    film, read = Film(), Lens.read
    film.lens.read = lambda *args: replace(read(film.lens, *args), incomplete=True)
    film.show([], 1)
    assert film.state["status"] == "cluttered"
    del film.lens.read
    film.show(TABLE)
    assert (film.state["status"], film.names) == ("ok", ON_TABLE)


def test_the_place_where_something_has_long_stood_does_not_become_a_card():
    film, mug = Film(), Mug((DEALER[0] - 108, DEALER[1]), angle=180, card_width=WIDTH)
    film.show([mug], 0.5)
    film.show([mug, *TABLE])
    film.show(PLAYER + cards("9H", (DEALER[0] + 14, DEALER[1])), 2)
    assert (film.names, film.counted) == (ON_TABLE, 3)


def test_a_card_whose_indices_are_read_as_two_cards_is_listed_once():
    def parted(seen):
        aside = Transform.scaling(1, 1, (0.3 * WIDTH, 0))
        for card in seen:
            yield replace(card, indices=card.indices[:1])
            yield replace(card, indices=card.indices[1:], corners=aside.polygon(card.corners))

    film = dealt(UPCARD)
    film.lens.spoil = parted
    film.configure(table={"discard": [[0, 0], [0.1, 0], [0.1, 0.1]]})  # so everything is read again
    film.show(UPCARD, 2)
    assert {state["shoe"]["cards_seen"] for state in film.states} == {0, 1}


def test_a_card_that_is_slid_by_half_its_width_is_not_buried_under_itself_when_the_cloth_looks_new():
    def stained(image, number):
        image = image.copy()
        place = image[40:220, 600:720]
        place[place[..., 2] < 110] = (20, 20, 90)
        return image

    film = dealt(UPCARD)
    film.retouch, film.lens.spoil = (
        stained,
        lambda seen: [replace(one, rank=None, indices=()) for one in seen],
    )
    slid = cards("9H", (DEALER[0] - WIDTH / 2, DEALER[1]))
    film.show(slid, 0.8)
    film.lens.spoil = None
    film.show(slid, 2)
    assert film.names.count("9H") == 1


def in_halves(by):
    """A spoiler that gives each half of a card's indices an outline of its own, so many card widths aside."""

    def spoil(seen):
        for card in seen:
            half = (len(card.indices) + 1) // 2
            for indices, way in ((card.indices[:half], -1), (card.indices[half:], 1)):
                aside = Transform.scaling(1, 1, (way * by * WIDTH, 0))
                if indices:
                    yield replace(card, indices=indices, corners=aside.polygon(card.corners))

    return spoil


def test_two_halves_of_a_card_with_four_indices_are_one_card():
    film = Film()
    film.lens.spoil = in_halves(by=0.02)
    film.show(cards("9H", DEALER, deck=Deck("four-index")))
    assert film.names == "9H"


@pytest.mark.parametrize("deck", [Deck(), Deck("four-index")], ids=["two indices", "four"])
def test_a_card_that_was_taken_for_two_becomes_one_when_it_is_read_whole(deck):
    film, upcard = Film(), cards("9H", DEALER, deck=deck)
    film.lens.spoil = in_halves(by=0.2)
    film.show(upcard)
    assert film.names == "9H 9H"
    film.lens.spoil = None
    film.configure(table={"discard": [[0, 0], [0.1, 0], [0.1, 0.1]]})  # so everything is read again
    film.show(upcard)
    assert (film.names, film.counted) == ("9H", 1)


def test_something_that_was_set_down_long_ago_does_not_hide_a_sweep():
    film = dealt()
    mug = Mug((DEALER[0] - 120, DEALER[1]), angle=180, card_width=WIDTH)
    film.look = Look(wander=0.08)
    film.show([mug, *TABLE], 12)
    beside = cards("2C", (DEALER[0] - 50, DEALER[1] + 110))
    film.show([mug, *TABLE, *beside])
    film.show([mug], 2)
    assert film.scene.cards == ()


def test_print_on_the_empty_table_that_looks_like_a_card_is_none():
    film = Film()
    film.lens.spoil = lambda seen: [replace(card, rank=None, indices=()) for card in seen]
    film.show(UPCARD, 2)
    assert film.names == ""


@pytest.mark.parametrize(
    ("at_rest", "is_arm", "seconds", "is_learnt"),
    [(True, False, 9, True), (False, False, 9, False), (True, True, 9, False), (True, True, 36, True)],
    ids=["chips", "a hand that keeps coming back", "a resting arm", "a coat"],
)
def test_only_a_thing_that_stays_put_becomes_part_of_the_table(at_rest, is_arm, seconds, is_learnt):
    felt = np.full((90, 160, 3), (60, 120, 30), np.uint8)
    thumbnail, covered = Thumbnail((160, 90)), felt.copy()
    covered[30:50, 60:80] = (80, 110, 170)
    nothing, calm, arms = thumbnail.mask(), ~thumbnail.mask(), thumbnail.mask()
    calm[25:55, 55:85], arms[30:50, 60:80] = 255 * at_rest, 255 * is_arm
    backdrop = Backdrop(felt, nothing, 0.0)
    for now in range(3, seconds + 1, 3):
        backdrop.learn_table(Comparison(covered, thumbnail, covered, backdrop), calm, nothing, arms, now)
    assert Comparison(covered, thumbnail, covered, backdrop).foreign.any() != is_learnt


def test_a_false_border_on_the_first_card_does_not_bend_the_plane(monkeypatch):
    def slanted(bgr, card):
        borders = measure(bgr, card)
        borders.ends[2, 0] += 55j
        borders.shown[3] = 0
        return borders

    with monkeypatch.context() as patch:
        patch.setattr("device.vision.plane.survey.measure", slanted)
        film = dealt(UPCARD)
    film.show(TABLE)
    assert film.names == ON_TABLE


def test_print_that_passes_for_a_swept_cards_index_does_not_keep_that_card():
    film = dealt(UPCARD)
    film.lens.rank_at = lambda bgr, index: "9"
    film.show([], 1)
    assert film.names == ""


@pytest.mark.parametrize("chips", [[], [(312, 447)], [(178, 344)]])
def test_nor_does_it_if_pale_print_or_a_chip_lies_in_that_cards_place_or_at_its_index(chips):
    film = dealt(table := UPCARD + cards("2S 9D", at := (257, 402)), surface="casino-felt")
    film.reach(table, [Chip(25, place, card_width=WIDTH) for place in chips], at, then=5)
    assert film.names == ""


@pytest.mark.parametrize(
    ("width", "first", "second", "angle"),
    [(90, (929, 531), (989, 484), -15), (94, (348, 459), (420, 446), 14)],
)
def test_a_pale_box_on_the_felt_beside_a_card_is_no_card(width, first, second, angle):
    table = cards("9H", (640, 150), width=width)
    film = dealt(table, surface="casino-felt", size=(1280, 720))
    for face, at in (("5S", first), ("3D", second)):
        film.reach(table, table := table + cards(face, at, width=width, angle=angle), at)
    assert (film.line, film.counted) == ("9 | 1: 5 3 = hit", 3)


@pytest.mark.parametrize("read_at_first", [[], ["9"]])
def test_a_card_that_was_taken_for_the_table_is_found_later_by_one_index(read_at_first):
    film = Film()
    film.lens.spoil = lambda seen: [card for card in seen if card.rank in read_at_first]
    film.show(TABLE, 12)
    film.lens.spoil = lambda seen: [replace(card, indices=card.indices[:1]) for card in seen]
    film.configure(table={"region": ((0, 0), (1, 0), (1, 1), (0, 1))})  # has the unchanged pixels read again
    film.show(TABLE, 2)
    assert film.names == ON_TABLE


def test_a_card_that_the_first_look_missed_is_no_print_when_the_next_lands_on_it():
    film = Film()
    film.lens.spoil = lambda seen: []
    film.show(cards("5S", SEAT), 1.5)
    film.lens.spoil = None
    film.show(cards("5S 3D", SEAT), 1.5)
    assert film.names == "3D 5S"


@pytest.mark.parametrize(("at", "by"), [((539, 125), -18), ((659, 112), 17)])
def test_a_strip_of_the_hole_cards_back_is_seen_on_the_white_of_a_checked_cloth(at, by):
    film = dealt(PLAYER, surface="checked", tilt=50)
    film.reach(PLAYER, PLAYER + cards("back", (at[0] + by, at[1])) + cards("9H", at), at)
    assert film.line == "9 # | 1: K 3 = hit"

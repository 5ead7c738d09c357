"""What gets published, and when."""

from dataclasses import replace
from itertools import count, cycle

import numpy as np
import pytest

from device.geometry import rectangle
from device.vision.reading import Index
from device.vision.track.detections import Detection
from device.vision.track.masks import Thumbnail
from device.vision.track.portrait import Portrait
from device.vision.track.tracks import Track
from service.demo.art.arms import SLEEVES
from service.demo.optics import WARM, Look
from service.demo.things import Chip
from tests.tracking.film import WIDTH, Film, arm, misread, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted

HIT = cards("KS 3D 7C", SEAT)


def test_a_card_that_the_first_look_misses_is_found_once_the_others_have_shown_the_decks_size():
    film = Film()
    film.lens.spoil = lambda found: [card for card in found if card.rank != "K"]
    film.frame(TABLE)
    film.lens.spoil = None
    film.show(TABLE, 1)
    assert (film.names, film.counted) == (ON_TABLE, 3)


def test_cards_there_from_the_start_need_two_frames():
    film = Film()
    film.frame(TABLE)
    assert (film.names, film.pipeline.ready, film.pipeline.busy) == ("", False, True)
    film.show(TABLE, 0.5)
    assert (film.names, film.pipeline.ready, film.pipeline.busy) == (ON_TABLE, True, False)
    assert film.scene.scale.card_width == pytest.approx(WIDTH, rel=0.15)


def test_an_empty_table_becomes_ready():
    film = Film()
    film.show([], 0.3)
    assert film.pipeline.ready
    assert film.scene.cards == ()


@pytest.mark.parametrize("fps", [5, 15, 30])
def test_a_hand_is_published_whole_and_soon(fps):
    film = dealt(UPCARD, fps=fps)
    film.show(UPCARD + HIT, 0.8)
    assert {names(state) for state in film.states} == {"", "9H", "3D 7C 9H KS"}
    assert film.line == "9 | 1: K 3 7 = stand"


@pytest.mark.parametrize("name", ["AH", "2D", "3S"])
def test_a_small_and_nearly_blank_card_is_noticed_on_a_white_table(name):
    film = Film("white", size=(1280, 720))
    film.look = Look(0.8, WARM)
    film.show([], 0.5)
    film.show(cards(name, (575, 137), width=86))
    assert film.names == name


def test_one_wrong_reading_is_outvoted():
    film = dealt()
    film.lens.spoil = misread("7", ["2"])
    film.show(UPCARD + HIT)
    assert film.names == "3D 7C 9H KS"
    assert not any("2C" in names(state) for state in film.states)


def test_readings_that_keep_disagreeing_give_an_unread_card():
    film = dealt()
    film.lens.spoil = misread("7", cycle("72"))
    film.show(UPCARD + HIT, 5)
    assert {names(state) for state in film.states[-2:]} <= {ON_TABLE, "3D 9H ? KS"}
    assert film.names == "3D 9H ? KS"


def test_a_false_card_in_one_reading_is_never_published():
    film = dealt()
    turns = count()

    def invent(seen):
        corners = tuple((x + 30, y + 25) for x, y in seen[0].corners)
        return [*seen, replace(seen[0], rank="5", corners=corners, indices=())] if not next(turns) else seen

    film.lens.spoil = invent
    film.show(UPCARD + HIT)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)


def test_an_unread_card_is_published_promptly_and_named_later():
    film = dealt()
    film.lens.spoil = misread("7", cycle([None]))
    film.show(UPCARD + HIT, 0.8)
    assert film.names == "3D 9H ? KS"
    unread = film.ids["?"]
    film.lens.spoil = None
    film.show(UPCARD + HIT, 2)
    assert (film.ids["7C"], film.counted) == (unread, 4)


def test_a_card_that_is_turned_over_in_its_place_and_not_read_at_once_is_unread():
    film = dealt()
    film.show(UPCARD + cards("KS 3D back", SEAT))
    film.lens.spoil = misread("7", cycle([None]))
    film.show(UPCARD + HIT, 0.8)
    assert film.names == "3D 9H ? KS"
    film.lens.spoil = None
    film.show(UPCARD + HIT, 2)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)


def test_a_hand_that_changes_and_can_no_longer_be_made_out_is_unread_rather_than_gone():
    film = dealt()
    film.lens.spoil = lambda seen: [card for card in seen if card.rank == "9"]
    film.show(UPCARD + cards("QH 8C", SEAT), 3)
    (hand,) = film.state["hands"]
    assert ({card["rank"] for card in hand["cards"]}, hand["advice"]) == ({None}, None)
    film.lens.spoil = None
    film.show(UPCARD + cards("QH 8C", SEAT), 5)
    assert film.line == "9 | 1: Q 8 = stand"


def test_a_doubtful_card_that_is_not_found_again_stays_as_an_unread_one():
    film = dealt()
    film.lens.spoil = lambda seen: [replace(c, confidence=0.88) if c.rank == "7" else c for c in seen]
    film.show(UPCARD + HIT, 0.7)
    assert "7C" in film.names
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "7"]
    film.show(UPCARD + HIT, 20)
    assert film.line == "9 | 1: K 3 ? = unread"


def test_a_track_takes_the_reading_that_names_it():
    outline, picture = rectangle(100, 100, 200, 240), np.zeros((360, 640, 3), np.uint8)
    track = Track(Detection(None, None, 0.0, outline), Portrait(picture, outline), Thumbnail((640, 360)), 0.0)
    track.see(three := Detection("3", "D", 1.0, rectangle(110, 100, 210, 240)), 1.0)
    assert track.card == three


def test_a_card_that_the_reader_overlooks_still_makes_its_hand_unsure():
    film = dealt()
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "7"]
    film.show(UPCARD + HIT)
    assert film.names == "3D 9H ? KS"
    film.lens.spoil = None
    film.show(UPCARD + HIT, 3)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)


def test_a_lone_card_missed_once_is_soon_read_again():
    film = dealt(PLAYER)
    turns = count()
    film.lens.spoil = lambda seen: seen if next(turns) else []
    film.show(TABLE, 1.5)
    assert film.names == ON_TABLE


def test_a_second_outline_of_a_card_is_not_taken_for_another():
    def garble(seen):
        off = [replace(card, corners=tuple((x + 16, y) for x, y in card.corners)) for card in seen]
        return [*seen, *(replace(card, suit="D", indices=()) for card in off)]

    film = dealt(PLAYER)
    film.lens.spoil = garble
    film.show(TABLE, 3)
    assert (film.names, film.counted) == (ON_TABLE, 3)


def test_an_index_that_was_read_once_is_not_later_another_card():
    turns = count()

    def halve(seen):
        seven = next((card for card in seen if card.rank == "7"), None)
        if seven is None or not next(turns):
            return seen
        ends = [replace(seven, rank=r, indices=(one,)) for r, one in zip("72", seven.indices, strict=True)]
        return [*(card for card in seen if card is not seven), *ends]

    film = dealt()
    film.lens.spoil = halve
    film.show(UPCARD + HIT, 3)
    assert not any("2C" in names(state) for state in film.states)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)


def test_a_suit_misread_during_or_after_a_touch_makes_no_new_card():
    touched = [*TABLE, arm((420, 330))]
    for during in (True, False):
        film = dealt()
        film.show(touched if not during else TABLE)
        film.lens.spoil = lambda seen: [replace(c, suit="H") if c.rank == "3" else c for c in seen]
        film.show(touched if during else TABLE)
        film.show(TABLE)
        assert (len(film.scene.cards), film.counted) == (3, 3)


def test_a_better_reading_mends_a_rank():
    film = Film()
    film.lens.spoil = misread("3", cycle("8"))
    film.show(TABLE)
    wrong = film.ids["8D"]
    film.lens.spoil = None
    film.reach(TABLE, UPCARD + HIT, SEAT)
    assert (film.names, film.ids["3D"], film.counted) == ("3D 7C 9H KS", wrong, 4)


def test_a_known_card_outlasts_the_readers_miss():
    film = dealt()
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "K"]
    film.reach(TABLE, UPCARD + HIT, SEAT)
    assert (film.names, film.hidden, film.counted) == ("3D 7C 9H KS", [], 4)


def test_a_card_in_flight_is_not_published():
    film = dealt(PLAYER)
    film.play(lambda t: PLAYER + cards("5S", (1050 - 1200 * t, 150)), 4)
    film.show(PLAYER)
    assert film.counted == 2


@pytest.mark.parametrize("sleeve", SLEEVES)
def test_a_resting_arm_is_no_card(sleeve):
    film = dealt()
    film.show([*TABLE, arm((800, 430), sleeve=sleeve)], 5)
    film.show(TABLE)
    assert (film.names, film.counted) == (ON_TABLE, 3)


def test_chips_beside_a_hand_are_no_cards():
    film = dealt()
    film.show([*TABLE, Chip(5, (425, 420), card_width=WIDTH), Chip(10, (215, 440), card_width=WIDTH)], 5)
    assert (film.names, film.hidden, film.counted) == (ON_TABLE, [], 3)


def test_a_thing_that_landed_on_a_card_is_no_card_once_it_lies_alone():
    film = dealt()
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "7"]
    wide = cards("7C", (SEAT[0] + 115, SEAT[1] - 20))
    film.show(TABLE + wide)
    assert film.names == "3D 9H ? KS"
    film.show(UPCARD + wide, 2)
    assert film.names == "9H"


def test_an_unread_card_is_not_published_while_it_is_held():
    film = dealt()
    film.lens.spoil = misread("7", cycle([None]))
    film.show([*TABLE, *cards("7C", (800, 400)), arm((800, 350))], 2)
    assert (film.names, film.counted) == (ON_TABLE, 3)


@pytest.mark.parametrize("size", [0.55, 1.6])
def test_a_card_of_another_size_is_read_at_its_own(size):
    film = dealt()
    film.show(TABLE + cards("7C", (740, 380), width=size * WIDTH), 3)
    assert film.names == "3D 7C 9H KS"


def test_something_that_moves_at_a_hands_edge_does_not_hold_back_its_new_card():
    film = dealt()
    for frame in range(12):
        film.frame([*UPCARD, *HIT, Chip(5, (245, 440 + 9 * np.sin(4.3 * frame)), card_width=WIDTH)])
    assert film.names == "3D 7C 9H KS"


@pytest.mark.parametrize(("by", "follows"), [(1, False), (6, True)])
def test_a_track_keeps_the_pose_that_two_indices_gave_it_until_it_moves(by, follows):
    outline, picture = rectangle(100, 100, 200, 240), np.zeros((360, 640, 3), np.uint8)
    whole = Detection("3", "D", 1.0, outline, (Index((112, 118), (0, -1), 20), Index((188, 222), (0, 1), 20)))
    track = Track(whole, Portrait(picture, outline), Thumbnail((640, 360)), 0.0)
    half = Detection("3", "D", 1.0, rectangle(104, 100, 204, 240), (Index((112 + by, 118), (0, -1), 20),))
    track.see(half, 1.0)
    assert track.card == (half if follows else whole)


@pytest.mark.parametrize(("by", "is_kept"), [(0, True), (6, False)])
def test_the_outline_that_two_indices_gave_outlasts_a_card_on_one_of_them(by, is_kept):
    outline, picture = rectangle(100, 100, 200, 240), np.zeros((360, 640, 3), np.uint8)
    whole = Detection("3", "D", 1.0, outline, (Index((112, 118), (0, -1), 20), Index((188, 222), (0, 1), 20)))
    track = Track(whole, Portrait(picture, outline), Thumbnail((640, 360)), 0.0)
    track.see(whole, 0.0)
    half = Detection("3", "D", 1.0, rectangle(24, 100, 124, 240), (Index((112 + by, 118), (0, -1), 20),))
    for now in (1.0, 2.0):
        track.see(half, now, has_changed=True)
    assert (track.corners, track.card.indices) == (outline if is_kept else half.corners, half.indices)


@pytest.mark.parametrize(("grey", "explained"), [(140, True), (30, False)])
def test_a_shadow_beside_an_arm_is_explained_by_it_but_new_ink_is_not(grey, explained):
    outline, thumbnail = rectangle(100, 100, 200, 240), Thumbnail((640, 360))
    before, after = np.full((2, 360, 640, 3), 200, np.uint8)
    after[100:140, 100:200], after[190:220, 130:160] = 60, grey
    change = Portrait(after, outline).change_since(Portrait(before, outline))
    assert change.is_explained_by(thumbnail.mask([rectangle(90, 0, 210, 140)]), thumbnail) is explained


def unread_seven_over_the_three(seen):
    for card in seen:
        if card.rank != "3":
            yield replace(card, rank=None, suit=None, indices=()) if card.rank == "7" else card


def test_an_unread_outline_in_a_cards_very_place_is_that_card():
    film = dealt()
    film.lens.spoil = unread_seven_over_the_three
    film.show(TABLE + cards("7C", PLAYER[1].centre), 2)
    assert film.names == "9H ? KS"


def test_an_unread_outline_on_part_of_an_unread_card_is_a_second_card():
    film = dealt(UPCARD + PLAYER[:1])
    film.lens.spoil = misread("3", cycle([None]))
    film.show(TABLE)
    film.lens.spoil = unread_seven_over_the_three
    film.show(TABLE + shifted(cards("7C", PLAYER[1].centre), 40, -8), 0.7)
    assert film.names == "9H ? ? KS"


def test_an_unread_card_with_a_finger_on_it_is_not_left_out():
    film = dealt()
    film.lens.spoil = lambda seen: [
        replace(c, rank=None, suit=None, confidence=0, indices=c.indices[:1]) if c.rank == "7" else c
        for c in seen
    ]
    (hole,) = cards("7C", (DEALER[0] + 1.2 * WIDTH, DEALER[1]))
    film.show([*TABLE, hole, arm((hole.centre[0] + 0.4 * WIDTH, hole.centre[1] - 1.2 * WIDTH))])
    assert film.line == "9 ? | 1: K 3 = unread"

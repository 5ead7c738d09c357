"""A moved card is the same card; one that only looks like it is not."""

import math
from dataclasses import replace
from itertools import count

import cv2
import pytest

from tests.tracking.film import arm
from tests.tracking.table import DEALER, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted


@pytest.mark.parametrize("by", [(4, 3), (14, -9), (60, 10), (380, 0)])
def test_a_shifted_hand_keeps_its_ids(by):
    film = dealt()
    ids = film.ids
    film.reach(TABLE, UPCARD + shifted(PLAYER, *by), SEAT)
    assert (film.ids, film.counted) == (ids, 3)
    assert math.dist(film.place_of("KS"), (SEAT[0] + by[0], SEAT[1] + by[1])) < 10


@pytest.mark.parametrize("by", [(12, 0), (-10, -14), (30, 25)])
def test_a_card_nudged_on_its_hand_keeps_its_id(by):
    film = dealt()
    ids = film.ids
    film.reach(TABLE, UPCARD + PLAYER[:1] + shifted(PLAYER[1:], *by), SEAT)
    assert (film.ids, film.counted) == (ids, 3)


def test_a_slowly_slid_card_keeps_its_id():
    film = dealt()
    ids = film.ids
    film.play(lambda t: PLAYER + shifted(UPCARD, -400 * t, 0), 3)
    film.show(PLAYER + shifted(UPCARD, -400, 0))
    assert (film.ids, film.counted) == (ids, 3)


@pytest.mark.parametrize("pair", ["8S 8H", "8S 8S"])
@pytest.mark.parametrize("left", [0, -110])
def test_a_split_pair_keeps_both_ids(pair, left):
    together = UPCARD + cards(pair, SEAT)
    film = dealt(together)
    first, second = pair.split()
    apart = UPCARD + cards(first, (SEAT[0] + left, SEAT[1])) + cards(second, (SEAT[0] + 190, SEAT[1]))
    film.reach(together, apart, SEAT)
    assert (len(film.scene.cards), film.counted) == (3, 3)


def test_a_split_and_the_next_card_between_two_looks_count_nothing_twice():
    film = dealt(UPCARD + cards("8S 8D", SEAT))
    ids = film.ids
    film.show(UPCARD + cards("8S KC", SEAT) + cards("8D", (SEAT[0] + 220, SEAT[1])))
    assert film.ids.items() > ids.items()
    assert (film.line, film.counted) == ("9 | 1: 8 K = stand | 1: 8", 4)


def test_a_hand_lifted_and_put_down_keeps_its_ids():
    film = dealt()
    ids = film.ids
    film.show(UPCARD, 2.5)
    assert film.names == "9H"
    film.show(UPCARD + shifted(PLAYER, 40, 0))
    assert film.ids == ids


def test_a_card_seen_elsewhere_while_its_old_place_is_covered_has_moved():
    film = dealt()
    ids = film.ids
    after = PLAYER + shifted(UPCARD, 210, 0)
    film.show([*after, arm(DEALER, nearness=1.3)], 3)
    film.show(after)
    assert (film.ids, film.counted) == (ids, 3)


def test_a_buried_card_moves_with_its_hand():
    pile = PLAYER + cards("7C", PLAYER[-1].centre)
    film = dealt()
    film.reach(TABLE, UPCARD + pile, SEAT)
    ids = film.ids
    film.reach(UPCARD + pile, UPCARD + shifted(pile, 250, 0), SEAT)
    assert (film.ids, film.counted) == (ids, 4)
    assert film.place_of("3D") == pytest.approx(film.place_of("7C"), abs=12)


@pytest.mark.parametrize("where", [cards("KS 3D 3D", SEAT)[2:], cards("3D", (700, 420))])
def test_two_identical_cards_are_two(where):
    film = dealt()
    film.reach(TABLE, TABLE + where, SEAT)
    assert (film.names, film.counted) == ("3D 3D 9H KS", 4)


def test_the_same_faces_after_a_sweep_are_new_cards():
    film = dealt(finished := TABLE + cards("8D", (DEALER[0] + 115, DEALER[1])))
    film.show([])
    film.show(finished)
    assert film.counted == 8


def test_one_face_of_a_cleared_hand_dealt_to_another_is_a_new_card():
    bust, other = cards("KS 3D QH", SEAT), cards("4C 5H 3D", (620, 420))
    film = dealt(UPCARD + bust + other[:2])
    film.show(UPCARD + other[:2])
    film.show(UPCARD + other)
    assert (film.names, film.counted) == ("3D 4C 5H 9H", 7)


@pytest.mark.parametrize("by", [45, 60, 75])
def test_a_card_slid_against_a_resting_hand_is_found_although_the_first_reading_misses_it(by):
    film, looks = dealt(), count()
    film.lens.spoil = lambda seen: seen if next(looks) else []
    film.show([*PLAYER, *shifted(UPCARD, by, 0), arm((DEALER[0] + by + 105, DEALER[1] - 20))], 1.5)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)


@pytest.mark.parametrize("by", [-26, -50])
def test_a_lower_card_that_is_pulled_out_a_little_is_not_its_own_twin(by):
    lower, upper = cards("5S 6D", SEAT)
    film = dealt([*UPCARD, lower])
    film.reach([*UPCARD, lower], hand := [*UPCARD, lower, upper], SEAT)
    film.reach(hand, [*UPCARD, *shifted([lower], by, 0), upper], SEAT)
    assert (film.line, film.counted) == ("9 | 1: 5 6 = double", 3)


@pytest.mark.parametrize("by", [170, 270])
def test_a_pair_of_one_colour_is_split_by_sliding_one_card_into_the_others_place(by):
    together = UPCARD + cards("8H 8D", SEAT, (1.05, -0.1))
    x, y = together[-1].centre
    film = dealt(together)
    film.reach(together, UPCARD + cards("8H", (x - 4, y)) + cards("8D", (x + by, y)), (x, y))
    assert ("unclear" in film.line, film.names, film.counted) == (False, "8D 8H 9H", 3)


def test_an_upcard_that_makes_way_for_the_hole_card_under_a_resting_arm_is_counted_once():
    x, y = DEALER
    film = dealt(before := PLAYER + cards("back", (x + 97, y + 7)) + UPCARD)
    after = PLAYER + cards("9H", (x - 52, y)) + cards("8C", (x - 5, y))
    film.reach(before, after, DEALER, rest=0.5)
    assert (film.line, film.counted) == ("9 8 | 1: K 3 = lose", 4)


def unread_if(is_spoilt):
    return lambda seen: [
        replace(card, rank=None, suit=None, confidence=0) if is_spoilt(card) else card for card in seen
    ]


@pytest.mark.parametrize("frames", range(5, 11), ids="after {} frames".format)
def test_a_card_that_is_slid_onto_an_unread_one_is_listed_once_whenever_that_is_read_again(frames):
    film, aside = dealt(), (DEALER[0] + 135, DEALER[1])
    film.lens.spoil = unread_if(lambda card: card.rank == "4")
    film.show(TABLE + cards("4C", aside), frames / 15)
    film.lens.spoil = None
    film.show(PLAYER + cards("2S", DEALER) + cards("9H", aside), 2)
    assert (film.names, film.counted) == ("2S 3D 9H KS", 4)


def test_a_card_that_lost_its_name_gets_it_back_although_a_like_one_is_covered():
    film = dealt(table := cards("4C", DEALER) + cards("5H 4S", SEAT))
    film.lens.spoil = unread_if(lambda card: card.suit == "S")
    film.retouch = lambda image, number: cv2.circle(image.copy(), (335, 390), 9, (30, 30, 30), cv2.FILLED)
    film.show(table, 1)
    assert film.names == "4C 5H ?"
    film.lens.spoil, film.retouch = None, lambda image, number: image
    film.show([*table, arm(DEALER, nearness=1.4)], 1.5)
    film.show(table, 2)
    assert (film.names, film.counted) == ("4C 4S 5H", 3)

"""No card has only one chance to be seen: a bad frame, a lost focus or a sleeping gate is made good."""

from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from device.vision.track.gate import Gate
from service.demo.optics import Look
from service.demo.things import Mug
from tests.tracking.film import WIDTH, Film, Lens, arm, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted

HIT = UPCARD + cards("KS 3D 7C", SEAT)
BLURRED = Look(blur=4)


def blind_for(readings, to=None):
    """A spoiler that loses one rank, or every card, in the next so many readings."""
    turns = count()
    return lambda seen: seen if next(turns) >= readings else [c for c in seen if to and c.rank != to]


class TestAWebcamThatRefocuses:
    def test_the_cards_are_kept_and_the_advice_waits(self):
        film = dealt()
        ids, reads = film.ids, len(film.lens.areas)
        film.look = BLURRED
        film.reach(TABLE, HIT, SEAT)
        assert (film.line, film.state["status"]) == ("9 | 1: K 3 = focusing", "focusing")
        assert len(film.lens.areas) == reads
        film.look = Look()
        film.show(HIT, 0.8)
        assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand", 4)
        assert ids.items() <= film.ids.items()

    def test_a_hand_is_judged_by_a_card_that_was_not_just_covered(self):
        film = dealt()
        film.look = BLURRED
        film.show(UPCARD + cards("QH 8C", SEAT), 1)
        assert film.state["status"] == "focusing"

    def test_the_advice_comes_back_although_nothing_moves(self):
        film = dealt()
        film.look = BLURRED
        film.reach(TABLE, TABLE, SEAT)
        assert film.state["status"] == "focusing"
        film.look = Look()
        film.show(TABLE, 0.6)
        assert film.line == "9 | 1: K 3 = hit"

    def test_a_picture_that_stays_soft_is_taken_as_it_is(self):
        film = dealt()
        film.look = BLURRED
        film.reach(TABLE, TABLE, SEAT)
        film.show(TABLE, 3)
        film.states.clear()
        film.reach(TABLE, TABLE, SEAT)
        assert {state["status"] for state in film.states} == {"ok"}
        assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)

    def test_a_plainer_card_in_the_same_place_is_no_blur(self):
        film = dealt(cards("KH", DEALER))
        film.show(cards("2S", DEALER))
        assert film.names == "2S"


@pytest.mark.parametrize("readings", [1, 2])
def test_a_card_that_was_missed_is_read_within_a_second(readings):
    film = dealt(PLAYER)
    film.lens.spoil = blind_for(readings)
    film.show(TABLE, 1.5)
    assert film.names == ON_TABLE


def test_one_that_lies_under_a_finger_is_too():
    film = dealt(PLAYER)
    film.lens.spoil = blind_for(1)
    film.show([*TABLE, arm((DEALER[0] + 60, DEALER[1] - 70))], 1.5)
    assert film.names == ON_TABLE


def test_a_missed_hit_that_hardly_reaches_beyond_its_hand_is_looked_for_again():
    film = dealt()
    film.lens.spoil = blind_for(1, to="7")
    film.show(TABLE + shifted(cards("7C", PLAYER[1].centre), 4, 17), 1.5)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_hand_is_not_advised_while_more_of_it_is_still_to_be_read():
    film = dealt(UPCARD)
    film.lens.spoil = blind_for(1, to="7")
    film.show(UPCARD + cards("KS 3D 7C", SEAT, step=(0.7, 0)), 1.5)
    assert {names(state) for state in film.states} == {"", "9H", "3D 7C 9H KS"}


def test_a_card_that_the_gate_slept_through_is_found_by_the_routine_look(monkeypatch):
    film = dealt(PLAYER)
    monkeypatch.setattr(Gate, "settled", lambda gate, now: np.zeros_like(gate.watched))
    film.show(TABLE, 4)
    assert film.names == ON_TABLE


def test_something_that_is_no_card_is_soon_left_alone():
    film = dealt()
    reads = len(film.lens.areas)
    film.show([*TABLE, Mug((800, 400), card_width=0.8 * WIDTH)], 10)
    assert (film.names, len(film.lens.areas) - reads) == (ON_TABLE, 3)


def test_a_card_is_seen_in_the_place_of_one_that_had_become_part_of_the_table():
    film = Film()
    film.lens.spoil = blind_for(1)
    film.show(cards("QS", DEALER), 0.5)
    film.lens.spoil = None
    film.show(PLAYER + cards("QS", DEALER), 1)
    film.show(PLAYER + cards("KC", DEALER), 0.8)
    assert film.names == "3D KC KS"


def test_a_doubtful_court_card_that_is_not_found_again_stays_as_an_unread_one():
    film = dealt()
    hit = UPCARD + cards("KS 3D QC", SEAT, step=(0.34, -0.2))
    film.lens.spoil = lambda seen: [replace(c, confidence=0.88) if c.rank == "Q" else c for c in seen]
    film.show(hit, 0.7)
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "Q"]
    film.show(hit, 3)
    assert film.names == "3D 9H ? KS"


@pytest.mark.parametrize("first_reading", [{"rank": "2", "confidence": 0.9}, {"rank": None, "confidence": 0}])
def test_a_reading_that_an_arm_put_off_is_made_when_it_leaves(first_reading):
    film = dealt()
    film.lens.spoil = lambda seen: [replace(c, **first_reading) if c.rank == "7" else c for c in seen]
    while film.counted < 4 and film.now < 5:
        film.frame(HIT)
    film.lens.spoil = None
    film.show([*HIT, arm((350, 390), nearness=1.4)])
    assert "7C" not in film.names
    film.show(HIT, 1.5)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_paper_beside_a_hand_that_is_never_read_stops_the_advice():
    film = dealt()
    film.lens.spoil = blind_for(1000, to="7")
    film.show(beside := TABLE + cards("7C", (470, 400)), 2)
    assert film.state["hands"][0]["advice"] is None
    film.lens.spoil = None
    film.show(beside, 5)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_white_chip_there_does_not():
    film = dealt()
    film.retouch = lambda image, _: cv2.circle(image, (440, 400), round(0.31 * WIDTH), (235, 240, 240), -1)
    film.show(TABLE, 3)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)


def test_a_hit_that_lies_mostly_outside_the_picture_counts():
    film = dealt(table := UPCARD + cards("KS 3D", (300, 455)))
    film.show(table + cards("7C", (400, 550)), 2)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_place_that_was_too_busy_to_search_is_searched_again_when_it_changes():
    film, read = dealt(), Lens.read
    film.lens.read = lambda *args: replace(read(film.lens, *args), incomplete=True)
    film.show([*HIT, arm((420, 300))])
    assert film.state["status"] == "cluttered"
    del film.lens.read
    film.show(HIT)
    assert (film.line, film.state["status"]) == ("9 | 1: K 3 7 = stand", "ok")


def test_a_card_far_from_the_lamp_is_read_beside_a_resting_hand():
    film, light = Film(), np.linspace(1.15, 0.3, 960, dtype=np.float32).clip(max=1)[:, None]
    film.retouch = lambda image, _: (image * light).astype(np.uint8)
    film.show([], 0.5)
    film.show(PLAYER, 4)
    film.show([*PLAYER, *cards("9C", (800, 130)), arm((865, 120))], 1.5)
    assert film.names == "3D 9C KS"


def test_a_card_that_was_missed_while_its_paper_was_remembered_wrongly_is_read_at_once():
    film = Film()
    film.show([], 0.5)
    film.retouch = lambda image, _: np.where(image[..., :1] > 170, image * (0.6, 1, 1), image).astype(
        np.uint8
    )
    film.show(UPCARD, 3)
    film.retouch = lambda image, _: image
    film.show([], 3.5)
    film.lens.spoil = blind_for(2, to="K")
    film.show(cards("KS 3D", SEAT, step=(0.2, 0)), 1)
    assert film.names == "3D KS"


def test_a_back_that_was_missed_is_taken_from_a_reading_that_was_made_for_another_card():
    film = dealt()
    read = film.lens.read
    film.lens.read = lambda *args: replace(read(*args), backs=())
    film.show(tucked := TABLE + shifted(cards("back", DEALER), 55, 0), 18)
    assert film.names == "3D 9H ? KS"
    film.lens.read = read
    film.show(tucked + shifted(cards("2C", DEALER), 40, 155))
    assert film.names == "2C 3D 9H KS back"


@pytest.mark.parametrize(("before", "hand"), [(TABLE, "K 3 A = hit"), (HIT, "K 3 7 A")])
def test_a_card_that_covers_another_and_is_missed_once_is_added_to_it(before, hand):
    film = dealt(before)
    film.lens.spoil = blind_for(1, to="A")
    film.show(before + shifted(cards("AS", PLAYER[1].centre), 2, -1), 2)
    assert film.line == f"9 | 1: {hand}"


@pytest.mark.parametrize("by", [-35, -60])
def test_a_hole_card_that_is_turned_in_its_place_is_found_although_the_first_reading_misses_it(by):
    place = (DEALER[0] + by, DEALER[1])
    film = dealt(before := PLAYER + cards("back", place) + UPCARD)
    film.lens.spoil = blind_for(1, to="8")
    film.reach(before, PLAYER + cards("8C", place) + UPCARD, DEALER)
    assert (film.line, film.counted) == ("9 8 | 1: K 3 = lose", 4)


def test_a_card_that_seemed_gone_before_its_place_had_settled_is_found_when_it_shows_again(monkeypatch):
    """As under a moving sleeve of the table's colour."""
    film = dealt()
    film.show(TABLE, 1.6)  # past a routine look, which would find it too
    with monkeypatch.context() as patch:
        patch.setattr(Gate, "settled", lambda gate, now: np.zeros_like(gate.moving))
        film.show(PLAYER, 0.8)
    assert "9H" not in film.names
    film.show(TABLE, 0.8)
    assert (film.names, film.counted) == (ON_TABLE, 3)

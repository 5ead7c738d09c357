"""No card has only one chance to be seen: a bad frame, a lost focus or a sleeping gate is made good."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from device.vision.track.gate import Gate
from service.demo.optics import Look
from service.demo.things import Mug
from tests.tracking.film import WIDTH, Film, arm, names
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
    assert (film.names, len(film.lens.areas) - reads) == (ON_TABLE, 4)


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

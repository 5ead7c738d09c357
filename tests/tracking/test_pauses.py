"""A second of stillness mends an error that the first looks agreed on, and spoils nothing."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

from device.geometry import Transform
from device.vision.plane.overhead import carried_card
from device.vision.track.gate import Gate
from service.demo.optics import Look
from tests.tracking.film import misread, names
from tests.tracking.free_play import BriskPlay
from tests.tracking.glitches import Glitch
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt

HIT = UPCARD + cards("KS 3D 7C", SEAT)


def mislead(film, spoil, name):
    """A hit is dealt, and the reader errs until that card is published. Then a second passes."""
    film.lens.spoil = spoil
    film.lens.rank_at = lambda bgr, index: name[0]
    film.reach(TABLE, HIT, SEAT, then=0)
    still_since = film.now
    while name not in film.names:
        film.frame(HIT)
        assert film.now < still_since + 0.6
    wrong = film.ids[name]
    film.lens.spoil = None
    del film.lens.rank_at
    film.show(HIT, still_since + 1 - film.now)
    return wrong


def with_a_five(by):
    def spoil(seen):
        sevens = [card for card in seen if card.rank == "7"]
        return [*seen, *(replace(carried_card(c, Transform.scaling(1, 1, by)), rank="5") for c in sevens)]

    return spoil


@pytest.mark.parametrize("delay", [0, 0.13, 0.27, 4.2])
def test_a_wrong_name_is_mended(delay):
    film = dealt()
    film.show(TABLE, delay)
    wrong = mislead(film, misread("7", cycle("2")), "2C")
    assert (film.line, film.counted, film.ids["7C"]) == ("9 | 1: K 3 7 = stand", 4, wrong)


@pytest.mark.parametrize("by", [(14, 20), (-20, 14), (30, 0)])
def test_a_phantom_is_taken_out_of_the_count(by):
    film = dealt()
    mislead(film, with_a_five(by), "5C")
    assert 5 in [state["shoe"]["cards_seen"] for state in film.states]
    assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand", 4)


def test_a_card_whose_coming_was_never_examined_is_found(monkeypatch):
    film = dealt(PLAYER)
    film.show(PLAYER, 1.8)  # past a routine look, which would find it too
    monkeypatch.setattr(Gate, "settled", lambda gate, now: np.zeros_like(gate.watched))
    film.reach(PLAYER, TABLE, DEALER, then=1)
    assert film.names == ON_TABLE


@pytest.mark.parametrize(
    ("seed", "kind"),
    [(1023, "missed"), (1024, "missed"), (1005, "misread"), (1018, "misread"), (1033, "phantom")],
)
def test_an_untidy_round_recovers(seed, kind):
    assert Glitch(seed, kind).play() == "right"


def test_an_unread_card_with_two_indices_is_listed_although_it_hardly_stands_out_from_the_cloth():
    glitch = Glitch(1036, "unread")
    glitch.play()
    assert any("?" in names(state) for state in glitch.film.states)


def test_a_card_that_was_given_up_as_unread_is_tried_again():
    film = dealt()
    film.lens.spoil = misread("7", cycle([None]))
    film.show(HIT, 18)
    assert film.line == "9 | 1: K 3 ? = unread"
    film.lens.spoil = None
    film.reach(HIT, HIT, (800, 300), then=1)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_card_whose_index_alone_never_matches_is_read_again_only_once():
    film = dealt()
    film.lens.rank_at = lambda bgr, index: None
    film.show(HIT, 2)
    reads = len(film.lens.areas)
    for _ in range(2):
        film.reach(HIT, HIT, (800, 300))
    assert (film.line, len(film.lens.areas)) == ("9 | 1: K 3 7 = stand", reads)


@pytest.mark.parametrize("blur", [2.3, 2.6, 3, 4])
def test_a_picture_that_goes_soft_just_after_a_hit_loses_no_card(blur):
    film = dealt(surface="white")
    film.reach(TABLE, HIT, SEAT, then=0)
    while "7C" not in film.names and film.now < 4:
        film.frame(HIT)
    film.look = Look(blur=blur)
    film.show(HIT, 5)
    film.look = Look()
    film.show(HIT, 1)
    assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand", 4)


@pytest.mark.parametrize(("surface", "at"), [("felt", (300, 530)), ("wood", (935, 400))])
def test_the_place_of_a_card_taken_from_the_edge_of_the_picture_is_no_blur_of_it(surface, at):
    film = dealt(cards("9H", at), surface=surface)
    assert film.names == "9H"
    film.show([], 1)
    assert (film.names, film.scene.blurred) == ("", False)


def test_a_card_at_the_edge_of_the_picture_still_shows_a_loss_of_focus():
    film = dealt(table := cards("9H", (300, 505)))
    film.look = Look(blur=4)
    film.show(table, 2.5)
    assert (film.names, film.scene.blurred) == ("9H", True)


def test_a_covered_card_whose_last_index_is_lost_under_a_chip_stays_in_its_hand():
    play = BriskPlay(549, drifts=True)
    assert "misled" not in [play.verdict() for _ in play.steps()]


def test_a_chip_beside_cards_that_have_only_drifted_is_no_card():
    play = BriskPlay(49)
    assert [play.verdict() for _ in play.steps()][-1] == "right"

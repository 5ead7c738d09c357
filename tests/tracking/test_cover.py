"""Cards that cannot be seen, and cards that have gone."""

import numpy as np
import pytest

from service.demo.art.arms import SKINS, SLEEVES
from service.table.notation import one_line
from tests.tracking.film import Film, arm, listed, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted

SURFACES = ("felt", "wood", "cloth", "white")


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("skin", SKINS[::2])
def test_cards_under_a_resting_hand_are_hidden_and_stay(surface, skin):
    film = dealt(surface=surface)
    ids, covered_at = film.ids, film.now
    film.show([*TABLE, arm((315, 400), skin=skin, nearness=1.4)], 5)
    assert (film.ids, film.hidden) == (ids, ["3D", "KS"])
    assert max(card.hidden_since or 0 for card in film.scene.cards) == pytest.approx(covered_at, abs=0.5)
    film.show(TABLE)
    assert (film.ids, film.hidden, film.counted) == (ids, [], 3)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("sleeve", SLEEVES[1:])
def test_a_card_under_a_trembling_sleeve_stays(surface, sleeve):
    film = dealt(surface=surface)
    before = len(film.states)
    film.play(lambda t: [*TABLE, arm((620 + 3 * np.sin(60 * t), 470), sleeve=sleeve, nearness=1.3)], 4)
    assert film.hidden == ["9H"]
    film.show(TABLE)
    assert {names(state) for state in film.states[before - 1 :]} == {ON_TABLE}
    assert (film.hidden, film.counted) == ([], 3)


@pytest.mark.parametrize("covered", [False, True])
def test_a_card_out_of_sight_is_counted_once_when_the_table_zone_grows(covered):
    film = dealt()
    film.configure(table={"region": ((0, 0), (0.95, 0), (0.95, 1), (0, 1))})
    buried = TABLE + cards("7C", PLAYER[-1].centre)
    film.reach(TABLE, buried, SEAT)
    cover = [arm((620, 470), nearness=1.3)] * covered
    film.show(buried + cover, 2)
    film.configure(table={"region": ()})
    film.show(buried + cover, 2)
    film.show(buried, 7)
    assert (film.names, film.hidden, film.counted) == ("3D 7C 9H KS", [], 4)


@pytest.mark.parametrize("step", [(0.0, 0.0), (-0.08, -0.1), (-0.3, -0.05)])
def test_a_buried_card_stays_and_is_not_hidden(step):
    film = dealt()
    top = PLAYER[-1]
    buried = TABLE + cards("7C", (top.centre[0] + step[0] * 40, top.centre[1] + step[1] * 104))
    film.reach(TABLE, buried, SEAT)
    assert (film.names, film.hidden, film.counted) == ("3D 7C 9H KS", [], 4)
    film.reach(buried, UPCARD, SEAT)
    assert film.names == "9H"


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("from_the_start", [False, True])
def test_swept_cards_leave_a_hand_at_a_time(surface, from_the_start):
    film = Film(surface)
    film.show(TABLE if from_the_start else [], 0.5)
    film.show(TABLE)
    film.reach(TABLE, UPCARD, SEAT)
    assert film.names == "9H"
    film.reach(UPCARD, [], DEALER)
    assert film.names == ""
    assert {one_line(state) for state in film.states if state["hands"] and state["hands"][0]["advice"]} == {
        "9 | 1: K 3 = hit"
    }


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("skin", SKINS[::2])
def test_cards_leave_where_an_arm_lay_at_the_start(surface, skin):
    film = Film(surface)
    film.show([arm((340, 440), skin=skin)])
    film.show(TABLE)
    film.show([])
    assert film.names == ""


def test_cards_leave_although_a_shadow_has_fallen_on_their_place():
    film = dealt(cards("KS 3D", (400, 380)))
    film.look = type(film.look)(shadow=0.4)
    film.show([], 5)
    assert film.names == ""


@pytest.mark.parametrize("offset", [(0, 0), (5, -4), (25, 12)])
@pytest.mark.parametrize(("upcard", "hand"), [("4C", "8D 6S"), ("8H", "QS 2D")])
def test_a_sweep_and_a_deal_behind_one_arm_replace_every_card_at_once(offset, upcard, hand):
    film = dealt()
    old = set(film.ids.values())
    new = shifted(cards(upcard, DEALER) + cards(hand, SEAT), *offset)
    film.show([*TABLE, arm((330, 420), angle=225, nearness=2.5)], 1)
    film.play(lambda t: [*new, arm((330 + 900 * t, 420 - 900 * t), angle=225, nearness=2.5)], 1)
    film.show(new)
    assert film.names == " ".join(sorted([upcard, *hand.split()]))
    assert not old & set(film.ids.values())
    for state in film.states:
        assert len({card["id"] in old for card in listed(state)}) <= 1


def test_a_new_seat_seen_first_waits_for_the_rest_of_a_hidden_deal():
    film = dealt()
    new = cards("4C", DEALER) + cards("8D 6S", SEAT) + cards("2H 5H", (780, 420))
    film.show([*TABLE, arm((330, 420), angle=225, nearness=2.5)], 1)
    film.show([*new, arm((330, 420), angle=225, nearness=2.5)], 1)
    film.show(new, 1.5)
    assert (film.names, film.counted) == ("2H 4C 5H 6S 8D", 8)
    assert not any({"9H", "2H"} <= set(names(state).split()) for state in film.states)


def test_a_face_dealt_again_in_its_very_place_keeps_no_old_card_alive():
    film = dealt(cards("9H 7S", DEALER) + PLAYER)
    film.show(cards("4C", DEALER) + cards("KS 6S", SEAT))
    assert (film.names, film.counted) == ("4C 6S KS", 7)


def test_a_face_dealt_again_in_a_hidden_deal_is_a_new_card():
    film = dealt()
    film.show(cards("4C", DEALER) + cards("8D KS", SEAT))
    assert (film.names, film.counted) == ("4C 8D KS", 6)


@pytest.mark.parametrize("beside", [1.1, 0.35])
def test_a_turned_hole_card_replaces_its_back(beside):
    place = (DEALER[0] + beside * 104, DEALER[1] + 4)
    before = cards("back", place) + TABLE
    film = dealt(before)
    assert film.names == f"{ON_TABLE} back"
    upcard = film.ids["9H"]
    film.reach(before, TABLE + cards("QC", place), place)
    assert (film.names, film.ids["9H"], film.counted) == (f"{ON_TABLE} QC", upcard, 4)


@pytest.mark.parametrize("colour", [(235, 235, 235), (90, 110, 190), (70, 70, 70)])
def test_something_that_fills_the_view_hides_the_cards(colour):
    film = dealt()
    ids = film.ids
    film.retouch = lambda image, number: np.full_like(image, colour)
    film.show(TABLE, 5)
    assert (film.ids, film.hidden, film.scene.dark) == (ids, ["3D", "9H", "KS"], False)
    film.retouch = lambda image, number: image
    film.show(TABLE)
    assert (film.ids, film.hidden) == (ids, [])


def test_a_top_card_that_is_lifted_off_is_not_buried_under_the_cards_beneath_it():
    fan = UPCARD + cards("KS 3D", SEAT, step=(0.5, 0))
    film = dealt(fan)
    film.reach(fan, hit := fan + shifted(cards("7C", SEAT), 30, 0), SEAT)
    film.reach(hit, fan, SEAT)
    assert film.names == ON_TABLE


@pytest.mark.parametrize(("by", "step", "arm_at"), [((5, -7), 0.8, 365), ((-15, -18), 1.0, 241)])
def test_cards_that_came_while_a_hand_was_hidden_do_not_keep_it_buried(by, step, arm_at):
    old = UPCARD + cards("KS 3D", SEAT, (0.6, 0))
    new = UPCARD + cards("5H 6C", (SEAT[0] + by[0], SEAT[1] + by[1]), (step, 0))
    film, resting = dealt(old), arm((arm_at, SEAT[1]))
    film.show([*old, resting], 0.5)
    film.show([*new, resting], 1)
    film.show(new, 1.5)
    assert sorted(card.rank for card in film.scene.cards) == ["5", "6", "9"]


def test_a_sheet_that_is_drawn_over_most_of_the_table_is_not_taken_for_new_light():
    film = dealt()
    table = film.pipeline._watcher._tracker._backdrop.table.tones.copy()

    def under_a_sheet(image, number):
        image = image.copy()
        image[:, : 540 + 15 * (number % 2)] = (120, 70, 60)
        return image

    film.retouch = under_a_sheet
    film.show(TABLE, 4)
    assert np.abs(film.pipeline._watcher._tracker._backdrop.table.tones - table)[:, 120:].mean() < 0.01


def test_a_hidden_card_does_not_keep_the_one_beside_it_buried_under_the_next_deal():
    row = cards("9H 8D", DEALER, (1.15, 0))
    film = dealt(row + PLAYER)
    new = cards("5C", row[1].centre, angle=2) + cards("QH 4S", (SEAT[0] - 30, SEAT[1] + 20))
    film.show([*new, arm((DEALER[0] - 30, DEALER[1]))], 1.5)
    assert (film.line, film.hidden) == ("5 | 1: Q 4 = stand", ["9H"])


def test_a_swept_card_is_not_kept_by_the_blank_margin_of_one_that_is_dealt_in_its_very_place():
    film = dealt(before := cards("JH", DEALER) + cards("5S 3H", (300, 350), (0.2, 0)))
    x, y = before[-1].centre
    after = cards("5C", DEALER) + cards("2H", (x, y)) + cards("9D", (x - 8, y - 9), angle=-17)
    film.reach(before, after, (300, 350), then=4)
    assert film.names == "5C 9D ?"


@pytest.mark.parametrize("at", [(570, 40), (670, 80)])
def test_the_next_upcard_is_read_under_the_hand_that_hides_the_last(at):
    film = dealt()
    film.show([*cards("KD", DEALER), *cards("5C 6C", (700, 420)), arm(at)], 1.5)
    assert film.names == "5C 6C KD"

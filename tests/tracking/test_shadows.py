"""Someone leans over the table, and their shadow falls on the cards."""

import numpy as np
import pytest

from service.demo.art.arms import SKINS
from service.demo.art.cards import Deck
from tests.tracking.film import SIZE, Film, arm, names, shadow
from tests.tracking.table import DEALER, PLAYER, SEAT, TABLE, UPCARD, cards, dealt

SURFACES = ("felt", "casino-felt", "wood", "checked", "cloth", "white")
SHARP, SOFT = 5, 40


def shaded(things, surface, over, **options):
    film = dealt(things, surface=surface)
    film.retouch = shadow(SIZE, over, **options)
    return film


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("softness", [SHARP, SOFT])
@pytest.mark.parametrize("upcard", ["AC", "QH"])
def test_an_upcard_that_is_dealt_into_it_is_read(surface, softness, upcard):
    film = shaded(PLAYER, surface, DEALER, softness=softness)
    film.reach(PLAYER, PLAYER + cards(upcard, DEALER), DEALER)
    assert (film.line, film.counted) == (f"{upcard[0]} | 1: K 3 = hit", 3)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("blueness", [-0.2, 0.2])
def test_the_light_that_is_left_may_have_another_colour(surface, blueness):
    film = shaded(PLAYER, surface, DEALER, blueness=blueness)
    film.reach(PLAYER, TABLE, DEALER)
    assert (film.line, film.counted) == ("9 | 1: K 3 = hit", 3)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("depth", [0.3, 0.55])
def test_a_hit_that_is_dealt_into_it_is_read(surface, depth):
    film = shaded(TABLE, surface, (430, 380), depth=depth, softness=SHARP)
    film.reach(TABLE, TABLE + cards("7C", (440, 390)), (440, 390))
    assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand", 4)


@pytest.mark.parametrize("blueness", [-0.2, 0.2])
@pytest.mark.parametrize("hit", ["AC", "4H"])
def test_so_is_one_that_lands_on_its_hand_on_a_white_table(blueness, hit):
    film = shaded(TABLE, "white", SEAT, blueness=blueness)
    film.reach(TABLE, TABLE + cards(hit, (365, 385)), SEAT)
    assert film.line.startswith(f"9 | 1: K 3 {hit[0]} =")


@pytest.mark.parametrize("surface", ["felt", "casino-felt", "wood"])
def test_a_face_down_double_in_it_closes_the_hand(surface):
    table = UPCARD + cards("6S 5D", SEAT)
    film = shaded(table, surface, (380, 380))
    film.reach(table, table + cards("back", (430, 380), angle=90), (430, 380))
    assert film.line == "9 | 1: 6 5 x2"


@pytest.mark.parametrize("surface", SURFACES)
def test_a_buried_card_stays_in_its_hand(surface):
    table = TABLE + cards("7C", (PLAYER[-1].centre[0] - 36, PLAYER[-1].centre[1] - 22))
    film = dealt(surface=surface)
    film.reach(TABLE, table, SEAT)
    line = film.line
    film.retouch = shadow(SIZE, (440, 380), softness=SHARP)
    film.reach(table, table, SEAT, then=7)
    assert film.line == line == "9 | 1: K 3 7 = stand"


@pytest.mark.parametrize(
    ("surface", "point", "style"),
    [
        ("felt", (445, 130), {"sleeve": (40, 66, 16), "angle": 0}),
        ("wood", DEALER, {"skin": (58, 85, 125), "textured": True}),
        ("wood", DEALER, {"skin": SKINS[-1], "textured": True}),
    ],
)
def test_an_arm_of_the_tables_own_hue_takes_no_card_away(surface, point, style):
    table = TABLE + cards("7C", (440, 390))
    film = dealt(table, surface=surface)
    before = len(film.states)
    film.show([*table, arm(point, **style)], 6)
    film.show(table)
    assert {names(state) for state in film.states[before - 1 :]} == {"3D 7C 9H KS"}


@pytest.mark.parametrize("edge", [380, 430])
def test_a_second_lamp_that_lights_most_of_a_white_table_hides_no_card(edge):
    film = Film("white")
    lit, light = film.retouch, np.interp(np.arange(SIZE[0]), (edge - 30, edge + 30), (1, 0.55))[:, None]
    film.retouch = lambda image, number: (image * light).astype(np.uint8)
    film.show([], 0.5)
    film.show(TABLE)
    film.retouch = lit
    film.show(TABLE, 6)
    film.reach(TABLE, [], SEAT, then=6)
    film.reach([], cards("5C", DEALER) + cards("8H 4S", (330, 400)), DEALER, then=2)
    assert film.names == "4S 5C 8H"


def test_a_grey_back_on_a_white_table_is_no_shadow():
    film = shaded(TABLE, "white", SEAT)
    hole_card = cards("back", (DEALER[0] + 125, DEALER[1]), deck=Deck(back=(110, 110, 110)))
    film.reach(TABLE, TABLE + hole_card, hole_card[0].centre)
    assert film.state["dealer"]["face_down"] == 1

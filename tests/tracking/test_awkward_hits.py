"""A hit that lands where it is easily overlooked is read, or else the hand gets no advice."""

import pytest

from service.demo.art.arms import SKINS
from tests.tracking.film import arm
from tests.tracking.table import UPCARD, cards, dealt

DOWNWARDS = (0.34, 0.2)
BY_THE_EDGE = UPCARD + cards("7S 3D", (300, 420), DOWNWARDS)


def hit(table, face, at, angle=0, **options):
    film = dealt(table, **options)
    after = table + cards(face, at, angle=angle)
    film.reach(table, after, at)
    return film, after


@pytest.mark.parametrize("surface", ["felt", "checked", "white"])
@pytest.mark.parametrize("face", ["4H", "3H", "3D"])
def test_a_card_whose_index_lands_on_the_far_index_of_another_is_a_new_card(face, surface):
    table = UPCARD + cards("2S 3D", (250, 300), DOWNWARDS)
    x, y = table[-1].centre
    film, _ = hit(table, face, (x + 82, y + 115), surface=surface)
    assert (film.line, film.counted) == (f"9 | 1: 2 3 {face[0]} = hit", 4)


@pytest.mark.parametrize(("face", "at", "angle"), [("KC", (376, 561), 155), ("9D", (434, 562), 155)])
def test_a_hit_whose_index_is_cut_by_the_pictures_edge_is_an_unread_card(face, at, angle):
    film, after = hit(BY_THE_EDGE, face, at, angle)
    assert film.line == "9 | 1: 7 3 ? = unread"
    film.show(after, 5)
    assert film.line == "9 | 1: 7 3 ? = unread"
    film.reach(after, [], at)
    assert film.line == "-"


@pytest.mark.parametrize("y", [590, 610])
def test_pale_fingertips_at_the_pictures_edge_are_no_card(y):
    film = dealt(BY_THE_EDGE)
    film.reach(BY_THE_EDGE, [*BY_THE_EDGE, arm((430, y), angle=0, skin=SKINS[0])], (430, 500))
    assert (film.line, film.counted) == ("9 | 1: 7 3 = double", 3)


def test_a_card_that_is_covered_entirely_stays_in_a_hand_that_lies_side_by_side():
    table = UPCARD + cards("5S 4C", (280, 350), (1.1, 0))
    x, y = table[-1].centre
    film, _ = hit(table, "3H", (x + 2, y), angle=-4)
    assert (film.line, film.counted) == ("9 | 1: 5 4 3 = hit", 4)


def test_a_pair_stays_two_cards_when_a_hit_leaves_each_one_index():
    film, _ = hit(UPCARD + cards("5S 5C", (280, 350), (0.6, -0.1)), "JH", (352, 284), angle=65)
    assert (film.names, film.counted) == ("5C 5S 9H JH", 4)

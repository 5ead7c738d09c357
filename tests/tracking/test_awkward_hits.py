"""A hit that lands where it is easily overlooked is read, or else the hand gets no advice."""

from dataclasses import replace

import pytest

from service.demo.art.arms import SKINS
from service.demo.things import Chip
from tests.tracking.film import WIDTH, arm
from tests.tracking.table import SEAT, UPCARD, cards, dealt, shifted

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


def test_paper_that_lay_across_the_pictures_edge_before_the_deal_is_no_hit():
    scrap = cards("9D", (470, 570), angle=145)
    film = dealt(scrap)
    film.show(scrap + BY_THE_EDGE)
    assert (film.line, film.counted) == ("9 | 1: 7 3 = double", 3)


def test_a_chip_that_is_put_at_the_pictures_edge_is_no_card():
    film = dealt(BY_THE_EDGE)
    film.reach(BY_THE_EDGE, [*BY_THE_EDGE, Chip(5, (425, 520), card_width=WIDTH)], (425, 500))
    assert (film.line, film.counted) == ("9 | 1: 7 3 = double", 3)


def test_a_third_of_a_kind_from_a_larger_deck_is_not_taken_for_a_misreading_of_the_pair():
    film = dealt(table := UPCARD + cards("5S 5C", (280, 350)))
    film.reach(table, table + cards("5S", (372, 345), width=1.17 * WIDTH), (372, 345))
    assert (film.names, film.counted) == ("5C 5S 5S 9H", 4)


def test_a_known_index_with_an_outline_over_a_new_card_has_no_paper_of_its_own():
    film = dealt(table := UPCARD + cards("5S 3D", (280, 350)))
    (beside,) = cards("KH", (430, 335))

    def with_a_stray_outline(seen):
        for card in seen:
            if card.rank == "3":
                across = tuple((x + 0.9 * WIDTH, y) for x, y in card.corners)
                yield replace(card, rank="8", corners=across, indices=card.indices[:1])
            yield card

    film.lens.spoil = with_a_stray_outline
    film.reach(table, [*table, beside], beside.centre)
    assert (film.names, film.counted) == ("3D 5S 9H KH", 4)


@pytest.mark.parametrize("surface", ["felt", "white"])
@pytest.mark.parametrize("by, angle", [((2, 1), 43), ((16, -8), 3), ((-10, 18), 90)])
def test_a_back_that_lies_almost_wholly_on_a_hand_doubles_it(surface, by, angle):
    table = UPCARD + cards("6S 5D", SEAT, step=(0.6, 0))
    film = dealt(table, surface=surface)
    (back,) = shifted([replace(table[-1], name="back", angle=angle)], *by)
    film.reach(table, [*table, back], back.centre)
    assert (film.line, film.counted) == ("9 | 1: 6 5 x2", 3)


@pytest.mark.parametrize("gap", [8, 14])
def test_the_chips_of_a_double_are_no_card_although_they_come_with_one(gap):
    table = UPCARD + cards("5S 6D", (300, 300))
    film, top = dealt(table), 300 + 0.7 * WIDTH + gap
    chips = [Chip(value, (x, top + 33), card_width=WIDTH) for value, x in ((5, 265), (5, 325))]
    film.show(table + chips + cards("9C", (310, 225), angle=90), 2)
    assert (film.line, film.counted) == ("9 | 1: 5 6 9 x2", 4)


def test_a_face_down_double_with_a_chip_against_it_still_closes_the_hand():
    film = dealt(table := UPCARD + cards("5S 6D", SEAT))
    film.show([*table, *cards("back", (402, 353)), Chip(5, (472, 391), card_width=WIDTH)], 2)
    assert film.state["hands"][0]["advice"] is None


def test_fingers_that_reach_across_a_card_are_no_card_although_their_sleeve_does_not_show():
    def with_a_hand(image, number):
        image = image.copy()
        image[60:220, 225:375] = image[220:450, 255:345] = 70, 90, 190
        return image

    film = dealt(table := UPCARD + cards("KS", (300, 300)))
    film.retouch = with_a_hand
    film.show(table, 2)
    assert film.names == "9H KS"


@pytest.mark.parametrize("surface", ["felt", "red-felt", "wood"])
@pytest.mark.parametrize("beside", [(78, 20), (30, 95), (84, -50)])
def test_a_chip_that_was_put_against_a_card_is_no_card_when_a_hit_comes(surface, beside):
    table = UPCARD + cards("7S 3D", (300, 300), DOWNWARDS)
    x, y = table[-1].centre
    chip = Chip(10, (x + beside[0], y + beside[1]), card_width=WIDTH)
    film = dealt(table, surface=surface)
    film.reach(table, [*table, chip], chip.centre)
    film.reach([*table, chip], [*table, chip, *cards("2C", (x - 10, y - 45))], (x, y))
    assert (film.line, film.counted) == ("9 | 1: 7 3 2 = hit", 4)


def test_the_corner_of_a_hit_that_is_not_read_is_no_chip():
    film = dealt(table := UPCARD + cards("6S 5D", (300, 330)), surface="casino-felt")
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "8"]
    film.reach(table, table + cards("8C", (395, 306), angle=62), (395, 306))
    assert film.line == "9 | 1: 6 5 ? = unread"


def test_a_card_that_a_hit_turns_about_its_index_is_still_there_under_the_next():
    film = dealt(table := UPCARD + cards("3C QS", (300, 320), (1.1, 0)))
    turned = table[:-1] + cards("QS", (430, 305), angle=-18) + cards("3D", (471, 335), angle=-18)
    film.reach(table, turned, (471, 335))
    film.reach(turned, turned + cards("3C", (430, 298), angle=-18), (471, 335), then=5)
    assert (film.line, film.counted) == ("9 | 1: 3 Q 3 3 = stand", 5)


def test_a_card_keeps_its_name_when_a_hit_covers_nearly_all_of_it_and_half_of_its_index():
    film = dealt(table := UPCARD + cards("4C AH", (370, 407), step=(0.34, -0.12)))
    film.show(table + cards("5S", (415, 370)))
    assert film.line == "9 | 1: 4 A 5 = stand"


@pytest.mark.parametrize(
    ("surface", "old", "new", "at", "hit", "line"),
    [
        ("wood", "7H", "AH", (400, 400), (412, 397), "9 | 1: 5 A 2 = hit"),
        ("felt", "6S", "10S", (398, 402), (425, 395), "9 | 1: 5 10 2 = stand"),
    ],
)
def test_a_card_that_is_swapped_as_a_hit_lands_on_it_gets_its_new_name(surface, old, new, at, hit, line):
    first = UPCARD + cards("5D", (330, 410))
    film = dealt(table := first + cards(old, (400, 400)), surface=surface)
    film.reach(table, first + cards(new, at) + cards("2C", hit), (400, 400), rest=0.07, then=1.2)
    assert (film.line, film.counted) == (line, 4)

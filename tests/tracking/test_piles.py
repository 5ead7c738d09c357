"""Later cards keep a card in its place only if they can have hidden its index."""

import pytest

from service.demo.things import Chip
from tests.tracking.film import WIDTH
from tests.tracking.table import SEAT, UPCARD, cards, dealt


def piled(step, surface):
    hand = cards("6H 4S 2D", SEAT, step)
    film = dealt(UPCARD, surface=surface)
    for count in (1, 2, 3):
        film.show(UPCARD + hand[:count])
    assert film.line == "9 | 1: 6 4 2 = hit"
    return film, hand


@pytest.mark.parametrize("surface", ["felt", "wood", "white"])
@pytest.mark.parametrize("step", [(0.45, 0), (0.24, 0), (0.34, -0.15)])
def test_a_hand_gets_no_advice_from_a_card_that_was_pulled_from_its_middle(step, surface):
    film, (first, middle, last) = piled(step, surface)
    film.reach([*UPCARD, first, middle, last], [*UPCARD, first, last], middle.centre)
    assert film.line == "9 | 1: 6 2 = unclear"
    film.show([*UPCARD, first, last], 6)
    assert film.line == "9 | 1: 6 ? 2 = unread"  # it may as well have been pushed under


@pytest.mark.parametrize("surface", ["felt", "white"])
def test_a_card_stays_when_a_chip_lands_on_its_only_index(surface):
    film, hand = piled((0.6, 0), surface)
    x, y = hand[1].centre
    chip = Chip(10, (x - 0.4 * WIDTH, y - 0.55 * WIDTH), card_width=WIDTH)
    film.reach(UPCARD + hand, [*UPCARD, *hand, chip], chip.centre)
    assert film.line == "9 | 1: 6 4 2 = hit"

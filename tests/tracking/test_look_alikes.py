"""Scraps of cards that look like other cards, and new cards that look like old ones."""

from dataclasses import replace

import numpy as np
import pytest

from device.geometry import centre
from service.demo.things import Chip
from tests.tracking.film import WIDTH, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted


def doubtful_jack(card, index_at, by=0):
    corners = tuple((x + by, y) for x, y in card.corners)
    index = replace(card.indices[0], centre=index_at, up=tuple(-way for way in card.indices[0].up))
    return replace(card, rank="J", confidence=0.87, corners=corners, indices=(index,))


def test_the_half_covered_second_index_of_a_card_is_no_other_card():
    def add_scrap(seen):
        for card in seen:
            yield card
            if card.rank == "K":
                (x, y), (middle_x, middle_y) = card.indices[0].centre, centre(card.corners)
                yield doubtful_jack(card, (2 * middle_x - x + 12, 2 * middle_y - y), by=12)

    film = dealt(UPCARD)
    film.lens.spoil = lambda seen: add_scrap([replace(c, indices=c.indices[:1]) for c in seen])
    film.show(TABLE, 3)
    assert film.names == ON_TABLE
    assert not any("J" in names(state) for state in film.states)


def test_an_index_cut_by_a_later_card_is_no_other_card():
    film = dealt()
    film.lens.spoil = lambda seen: [
        doubtful_jack(card, card.indices[0].centre) if card.rank == "3" else card for card in seen
    ]
    hit = TABLE + shifted(cards("7C", PLAYER[1].centre), 20, -4)
    film.show(hit, 2)
    film.configure(table={"region": ((0, 0), (1, 0), (1, 1), (0, 1))})  # has the unchanged pixels read again
    film.show(hit, 2)
    assert film.names == "3D 7C 9H KS"


def test_a_card_laid_almost_on_one_with_the_same_face_is_counted():
    film = dealt()
    film.reach(TABLE, TABLE + shifted(PLAYER[1:], 12, -26), SEAT)
    assert (film.names, film.counted) == ("3D 3D 9H KS", 4)


@pytest.mark.parametrize("below", [92, 105])  # the second reaches the picture's edge, as an arm does
def test_chips_beside_a_hidden_deal_do_not_make_its_cards_pieces_of_the_old_ones(below):
    film = dealt()
    chips = [Chip(25, (SEAT[0] - 20, SEAT[1] + below), card_width=WIDTH)]
    film.show(cards("4C", DEALER) + cards("8D 6S", SEAT) + chips, 3)
    assert film.names == "4C 6S 8D"


def test_another_face_in_a_cards_place_is_another_card_even_while_something_moves_there():
    film = dealt(cards("5D", DEALER) + PLAYER)
    new = cards("KD 7C", DEALER, step=(1.05, 0)) + cards("8D 6S", SEAT)
    x, y = DEALER
    film.play(lambda t: [*new, Chip(5, (x - 50 + 9 * np.sin(70 * t), y + 40), card_width=WIDTH)], 1.3)
    film.show(new)
    assert (film.line, film.counted) == ("K 7 | 1: 8 6 = lose", 7)
    assert not any(names(state) == "6S 7C 8D" for state in film.states)


def test_a_card_whose_face_turns_up_beside_it_has_moved_whatever_is_read_in_its_place():
    film = dealt(UPCARD + cards("QS", SEAT))
    film.lens.spoil = lambda seen: [replace(c, confidence=0.94) if c.rank == "A" else c for c in seen]
    film.show(UPCARD + cards("AD QS", SEAT, step=(0.4, 0)), 2)
    assert (film.names, film.counted) == ("9H AD QS", 3)

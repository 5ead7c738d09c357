"""Scraps of cards that look like other cards, and new cards that look like old ones."""

from dataclasses import replace

import numpy as np
import pytest

from device.geometry import centre
from device.vision.reading import CardScale
from device.vision.track.ghosts import find_ghosts
from device.vision.track.inquiry import Inquiry
from device.vision.track.reads import Reads
from device.vision.track.shapes import Box
from device.vision.track.sightings import Sighting
from device.vision.track.tracker import Tracker
from service.demo.art.tables import table_top
from service.demo.scene import Stage
from service.demo.things import Chip
from tests.tracking.film import SIZE, WIDTH, Lens, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted


def doubtful_jack(card, index_at, by=0):
    corners = tuple((x + by, y) for x, y in card.corners)
    index = replace(card.indices[0], centre=index_at)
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
    assert not any("J" in names(scene) for scene in film.scenes)


def test_an_index_cut_by_a_later_card_is_no_other_card():
    film = dealt()
    film.lens.spoil = lambda seen: [
        doubtful_jack(card, card.indices[0].centre) if card.rank == "3" else card for card in seen
    ]
    hit = TABLE + shifted(cards("7C", PLAYER[1].centre), 20, -4)
    film.show(hit, 2)
    film.watcher.configure(film.lens)  # has the unchanged pixels read again
    film.show(hit, 2)
    assert film.names == "3D 7C 9H KS"


def test_a_card_laid_almost_on_one_with_the_same_face_is_counted():
    film = dealt()
    film.reach(TABLE, TABLE + shifted(PLAYER[1:], 4, -9), SEAT)
    assert (film.names, film.issued) == ("3D 3D 9H KS", 4)


def test_a_card_that_shows_other_indices_than_before_has_not_moved():
    corners = ((0, 0), (100, 0), (100, 140), (0, 140))
    whole = Sighting("8", "D", corners, ((10, 15), (90, 125), (90, 15), (10, 125)))
    assert whole.motion_to(replace(whole, indices=((10, 15), (10, 125)))) is None


def test_a_new_card_of_a_swept_rank_keeps_no_old_card_alive():
    film = dealt(cards("9H 7S", DEALER) + cards("KS 3D 4H", SEAT))
    film.show(cards("2C", DEALER) + cards("KS 4D", SEAT))
    assert (film.names, film.issued) == ("2C 4D KS", 8)


@pytest.mark.parametrize("below", [92, 105])  # the second reaches the picture's edge, as an arm does
def test_chips_beside_a_hidden_deal_do_not_make_its_cards_pieces_of_the_old_ones(below):
    film = dealt()
    chips = [Chip(25, (SEAT[0] - 20, SEAT[1] + below), card_width=WIDTH)]
    film.show(cards("4C", DEALER) + cards("8D 6S", SEAT) + chips, 3)
    assert film.names == "4C 6S 8D"


def test_a_lone_index_does_not_shrink_the_cards():
    lens, box = Lens(), Box(0, 0, *SIZE)
    picture = Stage(table_top("felt", SIZE, 1)).show(UPCARD)
    true = lens.read(picture)
    lone = replace(true.cards[0], indices=true.cards[0].indices[:1])
    lens.read = lambda *_: replace(true, cards=(lone,), scale=CardScale(true.scale.glyph_height, 60, 85))
    reads = Reads(lens, SIZE, Tracker())
    for _ in range(3):
        reads.sizing.vote(true.scale, box)
    inquiry = Inquiry(box, 0, 0, any_size=True)
    reads.read(inquiry, picture, box)
    assert inquiry.scale == true.scale


@pytest.mark.parametrize("sleeve_has_gone", [False, True])
def test_a_smooth_sleeve_on_grain_is_a_ghost_only_once_it_has_gone(sleeve_has_gone):
    grain = np.random.default_rng(1).normal(4, 0.05, (3, 80, 80)).astype(np.float32)
    sleeve = np.zeros((80, 80), bool)
    sleeve[:, 25:55] = True
    if sleeve_has_gone:
        now, table = grain, np.where(sleeve, np.float32(3), grain)
    else:
        now, table = np.where(np.roll(sleeve, 4, 1) | np.roll(sleeve, -4, 1), np.float32(4), grain), grain
    assert find_ghosts(now, table, sleeve, np.zeros_like(sleeve)).any() == sleeve_has_gone

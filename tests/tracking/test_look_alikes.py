"""Scraps of cards that look like other cards, and new cards that look like old ones."""

from dataclasses import replace

import numpy as np
import pytest

from device.geometry import Transform, centre, rectangle
from device.vision.plane.survey import Survey
from device.vision.reading import CardScale, Index, Reading
from device.vision.track.detections import Detection, detections_in, merged, same_places
from device.vision.track.layers import has_turned_up, is_part_of
from device.vision.track.masks import Thumbnail
from device.vision.track.pairing import is_misjoined
from device.vision.track.tracks import Track
from device.vision.track.votes import Votes
from service.demo.art.cards import Deck
from service.demo.things import Chip
from tests.tracking.film import WIDTH, arm, names
from tests.tracking.table import DEALER, ON_TABLE, PLAYER, SEAT, TABLE, UPCARD, cards, dealt, shifted


def doubtful_jack(card, index_at, by=0):
    corners = tuple((x + by, y) for x, y in card.corners)
    index = card.indices[0]._replace(centre=index_at, up=tuple(-way for way in card.indices[0].up))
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


def test_the_other_suit_of_a_colour_dealt_in_a_cards_place_under_an_arm_is_a_new_card():
    film = dealt(cards("9H QD", DEALER, step=(1.05, 0)) + cards("5C 10C", SEAT))
    film.show([arm((SEAT[0] + 15, SEAT[1] + 120), card_width=2.2 * WIDTH)], 1.5)
    film.show(cards("2H", DEALER) + cards("5S 4D", (SEAT[0] - 3, SEAT[1] - 2), step=(0.3, -0.26)), 2)
    assert (film.line, film.counted) == ("2 | 1: 5 4 = hit", 7)


class TestAFaceThatShowsAgainInItsOwnHand:
    SEVEN, ACE = cards("7C AD", SEAT)
    (COVER,) = shifted(cards("2S", ACE.centre), 3, -2)

    def buried(self):
        film = dealt(before := [*UPCARD, self.SEVEN, self.ACE])
        film.reach(before, pile := [*before, self.COVER], SEAT)
        return film, pile

    def test_is_a_second_card_if_it_lands_on_the_card_that_covers_the_first(self):
        film, pile = self.buried()
        film.reach(pile, twins := pile + shifted([self.ACE], 38, -24), SEAT)
        film.show(twins, 0.5)
        assert (film.line, film.counted) == ("9 | 1: 7 A 2 A", 5)

    def test_stays_a_second_card_when_it_is_covered_in_turn(self):
        film, pile = self.buried()
        film.reach(pile, twins := pile + shifted([self.ACE], 38, -24), SEAT)
        film.reach(twins, twins + shifted(cards("4C", self.ACE.centre), 72, -12), SEAT)
        film.show(twins + shifted(cards("4C", self.ACE.centre), 72, -12), 2)
        assert (film.line, film.counted) == ("9 | 1: 7 A 2 A 4 = hit", 6)

    def test_is_the_same_card_if_it_alone_was_pulled_out_from_under_its_cover(self):
        film, pile = self.buried()
        film.reach(pile, [*UPCARD, self.SEVEN, *shifted([self.ACE], 0, 45), self.COVER], SEAT)
        assert (film.line, film.counted) == ("9 | 1: 7 A 2 = stand", 4)

    def test_is_the_same_card_if_the_hand_was_spread_out(self):
        film, pile = self.buried()
        film.reach(pile, UPCARD + cards("7C AD 2S", SEAT), SEAT)
        assert (film.line, film.counted) == ("9 | 1: 7 A 2 = stand", 4)


def test_a_card_whose_index_a_later_card_half_covers_is_no_phantom():
    film = dealt()
    hit = TABLE + shifted(cards("7C", PLAYER[1].centre), -4, 30)
    film.lens.spoil = lambda seen: [card for card in seen if card.rank != "3"]
    film.lens.rank_at = lambda *_: "3"
    film.show(hit, 2)
    film.lens.rank_at = lambda *_: None
    film.configure(table={"region": ((0, 0), (1, 0), (1, 1), (0, 1))})  # has the unchanged pixels read again
    film.show(hit, 3)
    assert (film.names, film.counted) == ("3D 7C 9H KS", 4)


@pytest.mark.parametrize(("second", "apart"), [("back", 145), ("7C", 135)])
def test_an_outline_across_the_gap_between_two_cards_on_a_checked_cloth_is_no_card(second, apart):
    def add_outline(seen):
        for card in seen:
            yield card
            if card.rank == "9":
                corners = tuple((x + apart / 2, y) for x, y in card.corners)
                yield replace(card, rank=None, indices=(), corners=corners)

    film = dealt(surface="checked")
    film.lens.spoil = add_outline
    film.reach(TABLE, TABLE + shifted(cards(second, DEALER), apart, 0), (DEALER[0] + apart // 2, DEALER[1]))
    assert sorted(film.names.split()) == sorted([*ON_TABLE.split(), second])


def test_a_card_that_covers_one_of_its_suit_does_not_pass_for_a_better_reading_of_it():
    def add_outline(seen):
        for card in seen:
            yield card
            if card.rank == "Q":
                yield replace(card, rank=None, suit=None, indices=())

    film = dealt()
    film.lens.spoil = add_outline
    film.show(TABLE + shifted(cards("QD", PLAYER[1].centre), 3, -3), 2)
    assert film.names == "3D 9H KS QD"


def test_two_like_cards_stay_two_when_a_later_reading_pairs_an_index_of_each():
    def as_one(seen):
        threes = [card for card in seen if card.rank == "3"]
        yield from (card for card in seen if card.rank != "3")
        if len(threes) == 2:
            lower, upper = sorted(threes, key=lambda card: centre(card.corners)[0])
            yield replace(lower, indices=(min(lower.indices, key=left), min(upper.indices, key=left)))

    def left(index):
        return index.centre[0]

    lower, upper, hit = cards("3S 3C 6H", SEAT, step=(0.3, 0))
    film = dealt([*UPCARD, lower])
    film.show([*UPCARD, lower, upper])
    film.lens.spoil = as_one
    film.show([*UPCARD, lower, upper, hit])
    film.configure(table={"region": ((0, 0), (1, 0), (1, 1), (0, 1))})  # has the unchanged pixels read again
    film.show([*UPCARD, lower, upper, hit])
    assert film.counted == 4


def test_a_card_whose_pip_a_chip_covers_is_not_listed_twice():
    table = UPCARD + cards("3S KD", SEAT, step=(0.5, 0))
    film = dealt(table)
    film.reach(table, [*table, Chip(5, (SEAT[0] - 50, SEAT[1] - 10), card_width=WIDTH)], SEAT, then=2)
    assert (film.names, film.counted) == ("3S 9H KD", 3)


def test_a_hit_of_the_same_rank_that_lands_index_on_index_is_counted():
    film = dealt(table := UPCARD + cards("KS 5C", SEAT))
    film.reach(table, table + shifted(cards("5H", table[-1].centre), 0.7, 1.3), table[-1].centre)
    assert (film.line, film.counted) == ("9 | 1: K 5 5 = stand", 4)


def test_so_is_one_that_lands_on_the_only_index_that_a_card_has_shown():
    film = dealt(table := UPCARD + cards("5C 4S", SEAT))
    film.reach(table, table + cards("5H", SEAT), SEAT, then=3)
    assert (film.line, film.counted) == ("9 | 1: 5 4 5 = hit", 4)


def test_so_is_one_that_lands_there_at_an_angle():
    film = dealt(table := UPCARD + cards("6C 4S", SEAT))
    film.reach(table, table + cards("6H", (283.6, 418.7), angle=15), SEAT, then=3)
    assert (film.line, film.counted) == ("9 | 1: 6 4 6 = hit", 4)


def test_a_card_whose_pip_is_covered_keeps_its_name_when_the_card_under_it_is_nudged():
    hand = cards("4H 7S 3C", (300, 380), (0.38, -0.11))
    film, top = dealt(table := UPCARD + hand), cards("3C", (346, 395), angle=-4)
    film.reach(table, UPCARD + shifted(hand[:1], -16, -10) + hand[1:2] + top, SEAT, then=3)
    assert film.line == "9 | 1: 4 7 3 = hit"


def test_a_like_hit_across_a_card_is_counted_although_its_indices_lie_in_that_cards_bare_corners():
    film = dealt(table := UPCARD + cards("KS", (200, 400)) + cards("3D", SEAT))
    film.reach(table, table + cards("3H", SEAT, angle=65), SEAT, then=3)
    assert (film.line, film.counted) == ("9 | 1: K 3 3 = hit", 4)


@pytest.mark.parametrize("step", [0.72, 0.8])
def test_like_cards_with_four_indices_stay_two_when_the_upper_has_its_own_just_on_the_lowers(step):
    deck = Deck("four-index")
    film = dealt(upcard := cards("9H", DEALER, deck=deck))
    film.reach(upcard, upcard + cards("3H 3D 5S", (250, 400), (step, 0), deck=deck), SEAT, then=2)
    assert (film.line, film.counted) == ("9 | 1: 3 3 5 = hit", 4)


def test_a_card_keeps_its_id_although_one_of_its_indices_was_once_given_to_its_like_neighbour():
    def card(suit, left, *indices):
        indices = tuple(Index(centre, (0, -1), 16) for centre in indices)
        return Detection("A", suit, 0.97, rectangle(left, 0, left + 100, 140), indices)

    known = [card("D", 92, (104, 18), (180, 122), (88, 122)), card("H", 0, (12, 18))]
    assert same_places([card("H", 1, (88, 122))], known) == {0: 1}


def test_a_tight_pair_that_is_nudged_as_it_gets_a_third_like_card_loses_none():
    sixes = cards("6S 6S 6S", (300, 330), step=(0.24, -0.04))
    film = dealt(pair := UPCARD + sixes[:2])
    film.reach(pair, UPCARD + shifted(sixes, -8.5, 1.4), sixes[1].centre, rest=0.2, then=1.5)
    assert (film.line, film.counted) == ("9 | 1: 6 6 6 = stand", 4)


def test_a_hidden_deal_of_the_same_rank_in_another_suit_keeps_no_old_card():
    film = dealt(UPCARD + cards("5H 2C", SEAT))
    film.show(UPCARD + cards("5D 10S", (SEAT[0] - 1, SEAT[1] + 1)), 2)
    assert sorted(card.rank + card.suit for card in film.scene.cards) == ["10S", "5D", "9H"]
    assert "2" not in film.line


@pytest.mark.parametrize(("step", "slide"), [((0.34, -0.2), (35, -20)), ((0.4, 0), (-60, 0))])
def test_a_like_pair_that_is_slid_by_one_card_on_a_white_table_stays_two_cards(step, slide):
    hand = cards("3H 3D 2D", SEAT, step)
    film = dealt(UPCARD + hand[:2], surface="white")
    film.reach(UPCARD + hand[:2], UPCARD + hand, SEAT)
    film.reach(UPCARD + hand, UPCARD + shifted(hand, *slide), SEAT)
    assert (film.line, film.counted) == ("9 | 1: 3 3 2 = hit", 4)


def heart(left, *centres, rank="A"):
    indices = tuple(Index(centre, (0, -1), 16) for centre in centres)
    return Detection(rank, "H", 1.0, rectangle(left, 0, left + 100, 140), indices)


def tracked(card, outlined_by=1):
    return Track(card, None, Thumbnail((960, 540)), first_read=0, outlined_by=outlined_by)


@pytest.mark.parametrize(("rank", "kept"), [("A", ["A", "A"]), ("10", ["A"])])
def test_a_sure_card_outlasts_a_like_one_that_was_drawn_over_it(rank, kept):
    reading = Reading((heart(0, (12, 18), (88, 122)), heart(40, (52, 18), rank=rank)))
    assert [card.rank for card in detections_in(reading)] == kept


def test_a_card_is_the_whole_of_another_only_with_all_of_its_indices():
    both_ends = heart(0, (12, 18), (88, 122))
    assert is_part_of(tracked(heart(0, (12, 18))), [both_ends])
    assert is_part_of(tracked(both_ends), [both_ends])
    assert not is_part_of(tracked(both_ends), [heart(76, (88, 122), (88, 18), (164, 18))])


def test_a_card_that_was_seen_whole_was_none_only_if_two_like_cards_have_its_indices():
    joined = tracked(heart(20, (32, 18), (88, 122)), outlined_by=2)
    lower, upper = heart(0, (12, 18), (88, 122)), heart(20, (32, 18), (108, 122))
    assert is_part_of(joined, [lower, upper])
    assert not is_part_of(joined, [joined.card])
    assert not is_part_of(joined, [lower, replace(upper, rank="4")])


@pytest.mark.parametrize("indices, neighbour_came, was_slid", [(2, 0, True), (1, 0, False), (2, 1, False)])
def test_a_neighbour_that_stays_pins_a_card_only_if_it_is_known_to_lie_on_it(
    indices, neighbour_came, was_slid
):
    """The 4 is not found, and the other black 4 shows beside its place."""

    def card(rank, suit, left, top, count=2):
        ends = (Index((left + 12, top + 18), (0, -1), 16), Index((left + 88, top + 122), (0, 1), 16))
        return Detection(rank, suit, 0.99, rectangle(left, top, left + 100, top + 140), ends[:count])

    thumbnail = Thumbnail((640, 480))
    four = Track(card("4", "C", 200, 100, indices), None, thumbnail, first_read=0, id=1)
    nine = Track(card("9", "H", 160, 160, 1), None, thumbnail, first_read=neighbour_came, id=2)
    four.votes.add(four.card)
    assert has_turned_up(four, [nine], [card("4", "S", 216, 105)], now=3) == was_slid


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_soft_reading_outranks_one_that_was_cut(order):
    whole = replace(heart(0, (12, 18), (88, 122)), confidence=0.8)
    first, second = [whole, replace(whole, confidence=0.85, is_cut=True)][::order]
    votes = Votes()
    votes.add(first)
    votes.add(second)
    assert (merged([first], [second]), votes.sure) == ([whole], True)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("rank", "x", "kept"), [("6", 88, 1), ("7", 88, 2), ("6", 120, 2)])
def test_two_parts_of_a_picture_may_each_read_one_end_of_a_card(order, rank, x, kept):
    card = Detection("6", "S", 1.0, rectangle(0, 0, 100, 140), (Index((12, 16), (0, -1), 18),))
    astray = Detection(rank, "S", 1.0, rectangle(x - 12, 0, x + 88, 140), (Index((x, 124), (0, 1), 18),))
    found = merged(*[[card], [astray]][::order])
    assert (card in found, len(found)) == (True, kept)


@pytest.mark.parametrize(
    ("left", "far_index", "is_dropped"),
    [(33, (88, 122), True), (0, (88, 122), False), (33, (88, 100), False)],
    ids=["a pip and the far index", "the deck's shape", "indices of its own"],
)
def test_a_narrow_card_that_has_the_far_index_of_a_like_one_is_a_misreading(left, far_index, is_dropped):
    survey = Survey((1280, 720))
    survey.to_table, survey.deck = Transform.scaling(0.01, 0.01), CardScale(0.16, 1, 1.4)
    lone = heart(0, (12, 18))
    other = replace(heart(0, (45, 18), far_index), corners=rectangle(left, 0, 100, 140))
    assert [is_misjoined(card, [lone, other], [], survey) for card in (lone, other)] == [False, is_dropped]

"""Small or soft cards never read clearly, but two indices that agree are enough to be sure of one."""

from dataclasses import replace

import pytest

from service.demo.things import Chip
from tests.tracking.film import WIDTH, Film, arm
from tests.tracking.free_play import BriskPlay
from tests.tracking.table import SEAT, TABLE, UPCARD, cards, dealt

ENDS_RIGHTLY = {
    "a hit that is soft stays when the next one crowds its indices": 410529,
    "an unread hit with two indices counts although it lies wholly on its hand": 410267,
    "a card that was seen whole stays when a later one lies on it": 450135,
    "a doubtful card stays when later ones crowd all its indices": 450173,
    "the known indices of a card that has become unreadable are no hit": 450194,
    "a card that came later is kept when the reader gives its index to a like one": 410362,
    "the number of a chip on a hand is no card": 440368,
    "nor is that of a chip at its edge": 410515,
    "nor one that is first read when a hit lands beside it": 410312,
    "a card with four indices is not listed again for the one at its other side": 410319,
}


def soft(seen):
    return [replace(card, confidence=min(card.confidence, 0.9)) for card in seen]


@pytest.mark.parametrize("rule", ENDS_RIGHTLY)
def test_a_brisk_round_ends_with_the_right_table(rule):
    play = BriskPlay(ENDS_RIGHTLY[rule])
    verdicts = [play.verdict() for _ in play.steps()]
    assert ("misled" in verdicts, verdicts[-1]) == (False, "right"), play.film.line


def test_an_unread_hit_with_two_indices_stops_the_advice_although_it_lies_wholly_on_its_hand():
    play = BriskPlay(450186)
    assert "misled" not in [play.verdict() for _ in play.steps()]


def test_a_soft_card_that_becomes_unreadable_beside_an_arm_draws_no_wrong_advice():
    play = BriskPlay(440189)
    assert "misled" not in [play.verdict() for _ in play.steps()]


def test_the_colour_of_paper_is_learnt_from_soft_cards():
    film = Film()
    film.lens.spoil = soft
    film.show([], 0.5)
    film.show(TABLE, 2)
    assert film.pipeline._watcher._tracker._backdrop.paper is not None


def test_a_soft_card_that_is_uncovered_as_the_other_suit_of_its_colour_keeps_its_track():
    film = dealt()
    (three,) = [card.id for card in film.scene.cards if card.rank == "3"]
    film.show([*TABLE, arm((SEAT[0] + 15, SEAT[1] + 120), card_width=2.2 * WIDTH)], 1.5)
    assert "3D" in film.hidden
    film.lens.spoil = soft
    film.show(UPCARD + cards("KS 3H", SEAT, angle=2), 2)
    assert [card.id for card in film.scene.cards if card.rank == "3"] == [three]


@pytest.mark.parametrize(
    ("dealt_on", "suitless", "step"),
    [("KS 3D", "7", 0.3), ("KS 3D", "7", 0.9), ("KS", "3", 0.3)],
    ids=["on top", "with paper of its own", "covered"],
)
def test_a_card_with_one_index_and_no_suit_is_no_chip_if_the_rest_of_it_is_explained(
    dealt_on, suitless, step
):
    film = dealt(UPCARD + cards(dealt_on, SEAT, step=(step, 0)))
    film.lens.spoil = lambda seen: [
        replace(card, suit=None, indices=(min(card.indices),)) if card.rank == suitless else card
        for card in seen
    ]
    film.show(UPCARD + cards("KS 3D 7C", SEAT, step=(step, 0)), 2)
    assert film.line == "9 | 1: K 3 7 = stand"


def test_a_hit_with_a_chip_on_its_pip_and_another_on_its_far_end_is_known_by_the_print_that_it_covers():
    def at(x, y):
        return 300 + x * WIDTH, 390 + y * WIDTH

    film = dealt(table := UPCARD + cards("5S 4H", at(0, 0), step=(0.7, -0.1)))
    chips = [Chip(5, at(x, y), card_width=WIDTH) for x, y in ((-0.13, -0.1), (0.77, 0.55))]
    film.reach(table, table + cards("7C", at(0.35, 0)) + chips, at(0.35, 0), rest=0.07, then=3)
    assert film.line == "9 | 1: 5 4 7 = hit"

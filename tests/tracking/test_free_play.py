"""For each rule that only untidy play needs, a round that goes wrong without it."""

import pytest

from tests.tracking.free_play import CALM, RESTLESS, FreePlay

FOLLOWED_RIGHTLY = {
    "a tinted shadow that passes for an arm hides no hit": (101, RESTLESS, "with shadows"),
    "a half-covered index of a known card is no new card": (20030, CALM),
    "nor is one at its far end, where none was read lately": (20095, CALM),
    "a hand that is tidied on a white table is not buried under itself": (20032, CALM),
    "a card that has moved too does not make a slid card a second one": (20016, CALM),
    "a slid card waits a moment on top of its buried self": (40127, CALM),
    "two new halves of one card are published as one": (30065, CALM),
    "a buried card outlasts the scrap that was taken for its edge": (50054, RESTLESS),
    "an index that borrows an upper card's pip is no new card": (60080, RESTLESS),
    "a card that a hit buries together with its neighbour is kept": (140233, RESTLESS),
    "a number on the felt beside a hand is no card": (856, CALM),
    "a card whose outline is wrongly guessed is no print on the table": (70206, CALM),
    "nor is one whose index lies on a busy print": (1036, CALM),
    "nor one of which little shows": (996, CALM),
    "an index that a chip spoils is no second card in the same place": (70151, RESTLESS),
    "nor is the number on a chip that lies on a card": (91243, RESTLESS),
    "nor one that is ringed by its rim, beside a pip": (130303, RESTLESS),
    "a red glyph over another card's black pip is no second card": (70592, CALM),
    "two like cards in a row are not joined while an arm is over them": (91218, CALM),
    "but the top two indices of a court card with four are": (130894, CALM),
    "a card takes no index from a like one that lies edge to edge": (120543, RESTLESS),
    "a hit of the other suit of its colour is not a buried card, pulled out": (70344, CALM),
    "but the other suit at its very index is that card, misread": (80190, CALM),
    "nor is a suit that it was once read as": (120444, CALM),
    "a slid card that is read before its old place is checked is not buried under itself": (80163, RESTLESS),
    "a whole card is new although one of its indices lies just on a known one": (300198, CALM),
    "a court card keeps its outline when its frame passes for its side": (310128, CALM),
    "a card that is not published yet explains the ink that it covers": (310833, RESTLESS),
    "a sleeve that matches some of a cloth's checks is still a cover": (310843, RESTLESS),
    "a card whose outline still shows was not slid, although a like face has come": (310809, RESTLESS),
}


@pytest.mark.parametrize("rule", FOLLOWED_RIGHTLY)
def test_the_table_is_right_after_every_step(rule):
    play = FreePlay(*FOLLOWED_RIGHTLY[rule])
    for step in play.steps():
        assert play.verdict() == "right", (step, play.film.line)


def test_a_card_that_is_slid_onto_the_place_of_an_unread_one_is_not_listed_twice():
    play = FreePlay(80078)
    assert "misled" not in [play.verdict() for _ in play.steps()]


def test_a_card_that_lands_on_an_unreadable_one_does_not_take_its_place():
    play = FreePlay(10092)
    assert "misled" not in [play.verdict() for _ in play.steps()]
    assert play.film.counted == len(play.dealer) + sum(map(len, play.hands))

"""Which hands get advice and insurance, and which one is in play."""

import pytest

from service.table import commands
from tests.table.felt import DEALER_Y, Felt


def test_an_unread_card_at_one_seat_leaves_the_others_their_advice():
    felt = Felt()
    felt.deal("9H", "KS ?", "5S 4D")
    assert felt.line == "9 # | 1: K ? = unread | 2: 5 4 = hit"


def test_an_upcard_that_stays_covered_withholds_all_advice():
    felt = Felt()
    felt.deal("9H", "KS 3D")
    felt.hide("9H")
    felt.show()
    felt.wait(11)
    assert felt.line == "9 # | 1: K 3 = blocked"


def test_a_card_that_waits_beside_a_hand_withholds_its_advice_alone():
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D")
    felt.hide("3D")
    felt.lay("3D'", 4.4)
    assert felt.line == "9 # | 1: K 3 = unclear | 2: 5 4 = hit"


@pytest.mark.parametrize(
    "change",
    [
        lambda felt: felt.change("AH", rank="K"),
        lambda felt: felt.change("8D", rank=None),
        lambda felt: felt.table.command(commands.VoidRound()),
        lambda felt: felt.put("#'", 9.6),
        lambda felt: felt.slide("5D", 11),
    ],
    ids=["no ace", "no hand is read", "void", "a face-down double", "a split"],
)
def test_insurance_is_withdrawn(change):
    felt = Felt()
    felt.deal("AH", "8S 8D", "5S 5D")
    assert felt.state["insurance"]
    change(felt)
    if felt.cards["8D"].rank is None:
        felt.change("5D", rank=None)
    felt.show()
    assert felt.state["insurance"] is None


def test_insurance_waits_for_a_second_card():
    felt = Felt()
    felt.lay("KS", 6)
    felt.lay("AH", 5.5, DEALER_Y)
    assert felt.state["insurance"] is None


@pytest.mark.parametrize(
    "closing", [lambda hand: commands.SetSurrendered(hand, True), lambda _: commands.VoidRound()]
)
def test_a_surrendered_or_void_hand_is_not_in_play(closing):
    felt = Felt(rules={"surrender": True})
    felt.deal("10H", "KS 6D")
    felt.table.command(closing(felt.state["hands"][0]["id"]))
    assert [(hand["advice"], hand["active"]) for hand in felt.state["hands"]] == [(None, False)]


def test_the_turn_passes_over_a_split_hand_that_has_21():
    felt = Felt()
    felt.deal("6H", "9S 9D")
    felt.slide("9D", 9)
    for name, x in (("2C", 6.3), ("KC", 6.6)):
        felt.lay(name, x)
    assert [hand["active"] for hand in felt.state["hands"]] == [False, True]


def test_split_hands_that_get_their_second_cards_together_are_played_in_order():
    felt = Felt()
    felt.deal("6H", "8S 8D")
    felt.slide("8D", 9)
    felt.show()
    felt.put("3C", 6.3)
    felt.lay("KC", 9.3)
    assert felt.state["led"] == "double"


def test_something_unread_at_an_earlier_seat_does_not_take_the_leds():
    felt = Felt()
    felt.lay("?", 1)
    felt.deal("9H", "KS 3D")
    assert felt.state["led"] == "hit"


def test_a_charlie_that_draws_again_is_no_bust():
    felt = Felt(rules={"charlie": 5})
    felt.deal("9H", "2S 3D")
    for place, name in enumerate(("4C", "5C", "6C", "KC")):
        felt.lay(name, 6.6 + 0.3 * place)
    assert [(hand["charlie"], hand["bust"]) for hand in felt.state["hands"]] == [(True, False)]

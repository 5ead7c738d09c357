"""The rules of kitchen tables, as the cards on the table meet them."""

import pytest

from tests.table.felt import Felt


def test_a_charlie_wins_at_once():
    felt = Felt(rules={"charlie": 5})
    felt.deal("KH", "2S 3D")
    for place, card in enumerate(("2H", "4C", "3S")):
        assert not felt.state["hands"][0]["charlie"]
        felt.lay(card, 6.6 + 0.3 * place)
    assert (felt.line, felt.state["hands"][0]["charlie"]) == ("K # | 1: 2 3 2 4 3 = win", True)
    felt.take()
    felt.wait(2)
    assert felt.table.take_closed_rounds()[0]["hands"][0]["outcome"] == "win"


@pytest.mark.parametrize(("rule", "outcome"), [(False, "push"), (True, "lose")])
def test_the_dealer_may_win_ties(rule, outcome):
    felt = Felt(rules={"dealer_wins_ties": rule})
    felt.deal("9H", "KS 9D")
    felt.reveal("QC")
    assert felt.line == f"9 Q | 1: K 9 = {outcome}"


@pytest.mark.parametrize(("rule", "advice"), [(False, ""), (True, " = hit")])
def test_split_aces_may_be_played_on(rule, advice):
    felt = Felt(rules={"hit_split_aces": rule})
    felt.deal("9H", "AS AD")
    felt.slide("AD", 8)
    felt.show()
    felt.lay("3C", 6.3)
    assert felt.line == f"9 # | 1: A 3{advice} | 1: A"

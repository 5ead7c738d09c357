"""A change of zones sorts the cards out as a fresh start would, and keeps what only the round could know."""

import pytest

from service.table import commands
from tests.table.felt import Felt


def seats(*spans, top=0.45):
    return {"seats": [[[left, top], [right, top], [right, 1], [left, 1]] for left, right in spans]}


RIGHT = [{"dealer_line": 0.4, "seats": []}, {"dealer_line": 0.4} | seats((0.5, 1), (0, 0.5))]
WRONG = [{"dealer_line": 0.95}, {"dealer_line": 0.05}, seats((0, 1)), seats((0, 1), top=0)]


def dealt(table, upcard_first=False):
    felt = Felt(table=table)
    if upcard_first:
        felt.lay("9H", 5.5, 1.2)
    for name, x, y in (("KS", 3, 5.5), ("7C", 9, 5.5), ("9H", 5.5, 1.2), ("3D", 3.3, 5.4), ("2S", 9.3, 5.4)):
        if name not in felt.cards:
            felt.lay(name, x, y)
    return felt


def change(felt, table):
    felt.settings = felt.settings.changed({"table": table})
    felt.table.configure(felt.settings)


@pytest.mark.parametrize("upcard_first", [False, True])
@pytest.mark.parametrize("right", RIGHT)
@pytest.mark.parametrize("wrong", WRONG)
def test_mending_the_zones_gives_what_a_fresh_start_would(wrong, right, upcard_first):
    felt = dealt(wrong, upcard_first)
    change(felt, right)
    assert (felt.line, felt.seen) == (dealt(right, upcard_first).line, 5)


def test_drawing_seats_one_by_one_keeps_the_hands_and_a_stand():
    felt = dealt({})
    felt.table.command(commands.NextHand(1))
    before = felt.state["hands"]
    for drawn in (seats((0, 1)), seats((0, 0.5), (0.5, 1))):
        change(felt, drawn)
    assert felt.state["hands"] == before


@pytest.mark.parametrize("wrong", WRONG[:2])
def test_a_split_outlasts_a_wrong_dealers_line(wrong):
    felt = Felt()
    felt.deal("10H", "8S 8D")
    felt.slide("8D", 8.5)
    felt.show()
    felt.lay("JC", 6.3)
    felt.lay("9C", 8.8)
    change(felt, wrong)
    change(felt, RIGHT[0])
    assert felt.line == "10 # | 1: 8 J = stand | 1: 8 9 = stand"

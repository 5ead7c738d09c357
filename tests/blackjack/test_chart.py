import csv
import json

import pytest

from service.blackjack.chart import basic_action, chart_json, player_edge
from service.blackjack.rules import Rules

SIX_DECKS = Rules(decks=6, hit_soft_17=True, surrender=True)


def test_the_six_deck_chart_and_edge_are_the_published_ones():
    chart = chart_json(SIX_DECKS)
    assert " ".join(chart["hard"]["12"]) == "H H S S S H H H H H"
    assert " ".join(chart["hard"]["15"]) == "S S S S S H H H Rh Rh"
    assert " ".join(chart["hard"]["17"]) == "S S S S S S S S S Rs"
    assert " ".join(chart["soft"]["18"]) == "Ds Ds Ds Ds Ds S S H H H"
    assert " ".join(chart["pairs"]["8"]) == "P P P P P P P P P Rp"
    assert " ".join(chart["pairs"]["9"]) == "P P P P P S P P S S"
    assert chart["house_edge_percent"] == pytest.approx(0.527192, abs=1e-5)  # Eric Farmer's calculator


def test_the_edge_with_no_hole_card():
    rules = Rules(decks=6, hit_soft_17=True, peek=False)
    assert -100 * player_edge(rules) == pytest.approx(0.72705, abs=0.001)  # Wizard of Odds, appendix 9


@pytest.mark.parametrize(
    ("player", "upcard", "hands", "move"),
    [
        ("K 6", "Q", 1, "surrender"),
        ("8 4 4", "Q", 1, "hit"),
        ("K 6", "Q", 2, "hit"),
        ("A 7", "3", 1, "double"),
        ("A 3 4", "3", 1, "stand"),
        ("A 2 4", "3", 1, "hit"),
        ("8 8", "A", 1, "surrender"),
        ("8 8", "A", 2, "split"),
        ("8 8", "6", 4, "stand"),
        ("2 2", "6", 4, "hit"),
        ("K J", "6", 1, "stand"),
        ("10 2", "4", 1, "stand"),
        ("7 7 7", "6", 1, "stand"),
    ],
)
def test_basic_action_falls_back_to_a_legal_move(player, upcard, hands, move):
    assert basic_action(SIX_DECKS, player.split(), upcard, hands) == move


def test_the_command_gives_one_chart_in_three_forms(upcard):
    flags = ("chart", "--split-hands", "1", "--double", "10-11")
    chart = json.loads(upcard(*flags, "--json").stdout)
    assert not any("P" in row for row in chart["pairs"].values())
    assert "Dh" in chart["hard"]["10"] and "Dh" not in chart["hard"]["9"]

    rows = list(csv.DictReader(upcard(*flags, "--csv").stdout.splitlines()))
    assert len(rows) == 36
    for row in rows:
        assert [row[card] for card in chart["dealer"]] == chart[row["table"]][row["hand"]]
        assert float(row["house_edge_percent"]) == pytest.approx(chart["house_edge_percent"], abs=1e-6)

    text = upcard(*flags, "--lang", "es", env={"COLUMNS": "40", "LC_ALL": "C"}).stdout
    assert text.isascii() and max(map(len, text.splitlines())) <= 40
    assert f"Ventaja de la casa: {chart['house_edge_percent']:.3f}%" in text

"""A restart in mid-round changes nothing that the table knows, its doubts included."""

from dataclasses import fields

import pytest

from service.table.model import Card, Hand, Round
from tests.table.felt import DEALER_Y, Felt
from tests.table.test_whose_card import TWO_ROWS, laid

# Times on the old clock, what the next scene gives again, and what matters only just after a sweep.
FORGOTTEN = {
    Card: {"arrived", "found_again_at", "left_at", "hidden_since", "track"},
    Hand: {"backs", "under_back"},
    Round: {"opened_at", "last_starts", "last_faces"},
}
STORED_AS = {"order": "turn", "last_order": "last_turn"}


def restarted(felt):
    felt.restart()
    felt.show()
    felt.wait(2)


def outcomes_once_swept(felt):
    felt.take()
    felt.wait(4)
    return [hand["outcome"] for record in felt.table.take_closed_rounds() for hand in record["hands"]]


@pytest.mark.parametrize("kind", FORGOTTEN)
def test_every_field_is_stored_or_meant_to_be_forgotten(kind):
    felt = Felt()
    felt.deal("9H", "KS 3D")
    round_ = felt.table.save()["round"]
    saved = {Round: round_, Hand: round_["dealer"], Card: round_["dealer"]["cards"][0]}[kind]
    lost = {field.name for field in fields(kind) if STORED_AS.get(field.name, field.name) not in saved}
    assert lost == FORGOTTEN[kind]


def test_hands_beside_a_contested_hit_still_have_no_outcome():
    felt = laid(*TWO_ROWS, ("10C", 6.55), ("2H", 6.55, 5.1), ("8C", 5.9, DEALER_Y))
    restarted(felt)
    assert outcomes_once_swept(felt) == ["void"] * 3


def test_a_card_that_has_blurred_keeps_what_was_read():
    felt = Felt()
    felt.deal("9H", "KS 9D")
    felt.reveal("QC")
    felt.change("QC", rank=None, suit=None)
    felt.show()
    restarted(felt)
    assert (felt.line, outcomes_once_swept(felt)) == ("9 ? | 1: K 9", ["push"])

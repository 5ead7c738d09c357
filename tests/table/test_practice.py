"""When practice mode asks for the count, and how long its verdicts stay."""

import pytest

from device.errors import BadInput
from service.table import commands
from tests.table.felt import Felt


def bust_in_the_third_round(**rules):
    felt = Felt(table={"practice": True}, rules=rules)
    for _ in range(2):
        felt.deal("9H", "8S 7D")
        felt.reveal("8C")
        felt.take()
    felt.deal("9H", "KS 8D")
    felt.lay("QC", 6.6)
    return felt


def is_asking(felt):
    return felt.state["practice"]["count_answers"] is not None


@pytest.mark.parametrize("shuffle", ["shoe", "every-round"])
def test_the_question_waits_for_the_hole_card_and_stays_until_the_next_deal(shuffle):
    felt = bust_in_the_third_round(shuffle=shuffle)
    assert not is_asking(felt)
    felt.reveal("5C")
    assert is_asking(felt)
    felt.take()
    felt.wait(10)
    assert is_asking(felt) and felt.state["practice"]["verdicts"]
    felt.lay("2S", 6)
    assert not is_asking(felt) and not felt.state["practice"]["verdicts"]


def test_a_hole_card_that_is_never_shown_is_not_waited_for_past_the_sweep():
    felt = bust_in_the_third_round()
    felt.take()
    felt.wait(5)
    assert is_asking(felt)


def test_each_phone_answers_once_for_the_count_when_it_was_asked():
    felt = bust_in_the_third_round()
    felt.reveal("5C")
    felt.take()
    felt.table.command(commands.Shuffle())
    felt.table.command(commands.AnswerCount(-1, "Ana"))
    practice = felt.table.command(commands.AnswerCount(0, "Ben"))["practice"]
    assert practice["count_answers"] == {
        "Ana": {"said": -1, "count": -1, "right": True},
        "Ben": {"said": 0, "count": -1, "right": False},
    }
    assert (practice["ask_count"], practice["count_answer"]) == (True, None)
    with pytest.raises(BadInput, match="not being asked"):
        felt.table.command(commands.AnswerCount(-1, "Ben"))

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.cards import RANKS
from device.errors import BadInput
from service.blackjack.notation import parse_cards


@pytest.mark.parametrize(
    "typed",
    [
        "A,10",
        "a t",
        " A , 10 ",
        "AT",
        "a10",
        "AH 10S",
        "as,td",
        "A♥ 10♠",
        "A♥️10♠️",
        "ace ten",
        "A-10",
        "Ａ，１０",
    ],
)
def test_cards_as_people_type_them(typed):
    assert parse_cards(typed) == ["A", "10"]


@pytest.mark.parametrize("typed", ["1", "11", "0", "-5", "100", "H", "KX", "nan", "2.5", "♠"])
def test_what_is_not_a_card_is_refused(typed):
    with pytest.raises(BadInput, match="not a card"):
        parse_cards(typed)


@given(st.text() | st.text("A23910TKHS♠, -"))
def test_any_text_is_cards_or_bad_input(text):
    with suppress(BadInput):
        assert set(parse_cards(text)) <= set(RANKS)


@pytest.mark.parametrize("cards", [("A,7", "9"), ("a", "7", "9♠"), ("a 7", "9")])
def test_json_answer(upcard, cards):
    answer = json.loads(upcard("advise", *cards, "--json").stdout)
    assert answer == {
        "action": "hit",
        "ev": pytest.approx({"stand": -0.179, "hit": -0.087, "double": -0.254}, abs=5e-4),
    }


def test_saved_rules_flags_seen_cards_and_splits_all_count(upcard, home):
    (home / "settings.toml").write_text("[rules]\nsurrender = true\n")
    assert upcard("advise", "10,6", "10").stdout.startswith("SURRENDER")
    assert upcard("advise", "10,6", "10", "--after-split").stdout.startswith("HIT")
    assert upcard(
        "advise", "10,6", "10", "--no-surrender", "--seen", "5,5,4", "--seen", "4"
    ).stdout.startswith("STAND")
    assert "Insurance: take it" in upcard("advise", "9,7", "A", "--seen", "2 3").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("A,A,A,A", "A"), "5 cards of rank A"),
        (("A,K", "5"), "no decision"),
        (("A,5", "5", "--after-split"), "split ace"),
        (("8,5", "5", "--after-split", "--split-hands", "1"), "forbid splitting"),
        (("A,Z", "5"), "'Z' is not a card"),
        (("A,7",), "upcard"),
        (("A,7", "9,2"), "one upcard"),
        (("A,7", "9", "--decks", "9"), "decks must be"),
        (("A,7", "9", "--batch"), "standard input"),
    ],
)
def test_bad_input_gets_one_line(upcard, args, cause):
    run = upcard("advise", *args)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert cause in run.stderr


def test_a_bad_batch_line_does_not_lose_the_others(upcard):
    good = '{"rules": {"decks": 6}, "player": ["A", 7], "dealer": "9", "seen": []}'
    bad = {
        "{": "not JSON",
        "[" * 9000: "not JSON",
        "[]": "an object",
        '{"player": ["A", "7"]}': "dealer must be",
        '{"player": [["A"], true], "dealer": "9"}': "player must be",
        '{"player": "A7", "dealer": "9", "rules": 3}': "rules must be",
        '{"player": "A7", "dealer": "9", "rules": {"deks": 2}}': "did you mean decks",
        '{"player": "A7", "dealer": "9", "sen": ["2"]}': "did you mean seen",
        '{"player": "AAAA", "dealer": "A"}': "impossible",
        " " * 100_000 + good: "longer than",
    }
    run = upcard("advise", "--batch", stdin="\ufeff" + "\r\n".join([good, *bad, "", good]))
    first, *errors, last = map(json.loads, run.stdout.splitlines())
    assert first == last and first["action"] == "hit"
    for answer, cause in zip(errors, bad.values(), strict=True):
        assert cause in answer["error"]
    assert run.returncode == 1
    assert run.stderr == "upcard: line 2: the line is not JSON (and 9 more not answered)\n"

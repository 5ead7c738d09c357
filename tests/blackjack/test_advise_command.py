import json
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.cards import RANKS
from device.errors import BadInput
from service.blackjack.notation import parse_cards
from service.blackjack.question import Question, Total, answer, parse_question
from service.blackjack.rules import Rules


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


@pytest.mark.parametrize(
    ("typed", "hand", "upcard"),
    [
        ("16 10", Total(16, False), "10"),
        ("'16 v K'", Total(16, False), "K"),
        ("10 10", Total(10, False), "10"),
        ("'soft 18' 9", Total(18, True), "9"),
        ("S18vsA", Total(18, True), "A"),
        ("18 blando contra 9", Total(18, True), "9"),
        ("hard 12 against 2", Total(12, False), "2"),
        ("16 vs dealer 10", Total(16, False), "10"),
        ("A,7 against the dealer’s 9", ["A", "7"], "9"),
        ("9 3 crupier 2", ["9", "3"], "2"),
        ("A 7 vs 9", ["A", "7"], "9"),
        ("A7v9", ["A", "7"], "9"),
        ("seven five v seven", ["7", "5"], "7"),
        ("pair of aces 6", ["A", "A"], "6"),
        ("22 5", ["2", "2"], "5"),
        ("A79", ["A", "7"], "9"),
        ("10 6 10", ["10", "6"], "10"),
    ],
)
def test_questions_as_people_type_them(typed, hand, upcard):
    assert parse_question(shlex.split(typed)) == (hand, upcard)


@pytest.mark.parametrize(
    "typed", ["", "16", "10,6", "8,8", "A 9", "'soft 9' 5", "30 5", "21 5", "16 vs", "16 v 5 v 3", "16 v 9,2"]
)
def test_half_a_question_is_refused(typed):
    with pytest.raises(BadInput):
        parse_question(shlex.split(typed))


@given(st.lists(st.text() | st.text("A23610TKvs ,"), max_size=4))
def test_any_words_are_a_question_or_bad_input(words):
    with suppress(BadInput):
        assert parse_question(words).upcard in RANKS


def test_a_total_is_the_average_of_the_hands_left_that_make_it():
    def ev(hand, seen=""):
        return answer(Rules(), Question(hand, "6"), seen.split()).ev

    ten_six, nine_seven = ev(["10", "6"]), ev(["9", "7"])
    assert ev(Total(16, False)) == pytest.approx({m: (3 * ten_six[m] + nine_seven[m]) / 4 for m in ten_six})
    assert ev(Total(16, False), "6 6 6") == pytest.approx(ev(["9", "7"], "6 6 6"))
    with pytest.raises(BadInput, match="no two of those left make hard 16"):
        ev(Total(16, False), "6 6 6 9 9 9 9")


def test_a_true_count_moves_the_advice_and_the_chart_is_named(upcard):
    question = ("advise", "12", "3", "--decks", 6, "--true-count")
    assert "Basic" not in upcard(*question, -1).stdout
    assert "Basic strategy says hit" in upcard(*question, "+3").stdout
    assert json.loads(upcard(*question, 3, "--json").stdout)["basic"] == "hit"
    verdict, *moves = upcard(*question, "2,5", "--lang", "es").stdout.splitlines()[:4]
    assert verdict == "PLANTARSE: 12 duro contra 3"
    assert "pedir carta -0.2" in moves[1] and len(set(map(len, moves))) == 1


def test_even_money(upcard):
    assert upcard("advise", "A,K", "A").stdout.startswith(f"Even money: no ({1 - 1.5 * 34 / 49:+.4f})")
    for rules, gain in [(Rules(blackjack_pays=1.2), 1.2 * 34), (Rules(dealer_wins_ties=True), 1.5 * 34 - 15)]:
        assert answer(rules, Question(["A", "K"], "A")).even_money == (True, pytest.approx(1 - gain / 49))
    batch = upcard("advise", "--batch", stdin='{"player": "AK", "dealer": "A", "seen": "23456"}')
    assert json.loads(batch.stdout)["even_money"]["take"]


@pytest.mark.parametrize("cards", [("A,7", "9"), ("a", "7", "9♠"), ("a 7", "9")])
def test_json_answer(upcard, cards):
    reply = json.loads(upcard("advise", *cards, "--json").stdout)
    assert reply == {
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
        (("16", "9", "--true-count", "nan"), "--true-count must be"),
        (("16", "9", "--true-count", "2", "--seen", "5"), "not both"),
        (("A,7", "9", "--batch"), "standard input"),
    ],
)
def test_bad_input_gets_one_line(upcard, args, cause):
    run = upcard("advise", *args)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert cause in run.stderr


BATCH = '{"player": ["A", "7"], "dealer": "9"}\n{"player": ["10", "7"], "dealer": "9"}\n'


@pytest.mark.parametrize(
    "saved",
    [
        BATCH.replace("\n", "\r\n").encode("utf-16"),
        BATCH.encode("utf-16-be"),
        BATCH.replace("\n", "\r").encode(),
        BATCH.replace("\n", "\n\ufeff", 1).encode("utf-8-sig"),
        BATCH.replace(" ", "\xa0").replace('"dealer"', "“dealer”").encode(),
    ],
    ids=["utf-16", "no mark", "cr", "two files joined", "typeset"],
)
def test_a_batch_as_people_save_it(saved):
    run = subprocess.run(
        [sys.executable, "-m", "service", "advise", "--batch"], input=saved, capture_output=True
    )
    assert [json.loads(line)["action"] for line in run.stdout.splitlines()] == ["hit", "stand"]


@pytest.mark.parametrize(
    ("shape", "indent", "cause"),
    [
        (lambda one: [one] * 999, None, "JSON array"),
        (lambda one: [one], 2, "JSON array"),
        (dict, 2, "on one line"),
    ],
)
def test_a_batch_of_another_shape_is_named(upcard, shape, indent, cause):
    run = upcard("advise", "--batch", stdin=json.dumps(shape({"player": "A7", "dealer": "9"}), indent=indent))
    assert run.returncode == 1 and cause in run.stderr


def test_a_bad_batch_line_does_not_lose_the_others(upcard):
    good = '{"rules": {"decks": 6}, "player": ["A", 7], "dealer": "9", "seen": []}'
    bad = {
        '{"player"': "not JSON",
        '{"seen":' + "[" * 9000: "not JSON",
        "7": "an object",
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
    for reply, cause in zip(errors, bad.values(), strict=True):
        assert cause in reply["error"]
    assert run.returncode == 1
    assert run.stderr.startswith("upcard: line 2: the line is not JSON at column 11: expecting ':'")
    assert run.stderr.endswith(" (and 9 more not answered)\n")

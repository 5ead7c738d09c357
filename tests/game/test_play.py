import re
import string
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.text import Text

from service.blackjack.chart import basic_action
from service.blackjack.hands import MOVES
from service.blackjack.rules import Rules
from service.game.look import Look, Words
from service.game.record import STARTING_BANKROLL, Record
from service.game.terminal import SPELLINGS, Leave, still
from service.messages import LANGUAGES, _load
from tests.game.scripted import FULL, PLAIN, Recorded, Typist, play


def bankroll(home):
    return Record(home).saved.bankroll / 100


def said(game):
    return " ".join(game.terminal.shown.split())


@pytest.mark.parametrize(
    ("cards", "moves", "english", "spanish", "after"),
    [
        ("K 9 K 9", ["s"], "🏆 You win, 20 to 18! +10", "¡Ganas, 20 a 18!", 1010),
        ("K 9 7 9", [" STAND "], "😞 You lose, 17 to 18. -10", "Pierdes, 17 a 18.", 990),
        ("K 9 6 7 5 5", ["Pedir  Carta"], "🤝 Push: 21 each.", "Empate a 21.", 1000),
        ("K 9 6 7 K", ["H"], "💥 You bust with 26.", "Te pasas con 26.", 990),
        ("9 9 2 7 2 K", ["d"], "😎 Dealer busts. You win! +20", "El crupier se pasa.", 1020),
        ("A 9 K 7", [], "🎉 Blackjack! You win. +15", "¡Blackjack! Ganas.", 1015),
        ("9 A 9 K", [""], "Dealer has blackjack. -10", "Blackjack del crupier.", 990),
        ("9 A 9 K", ["sí"], "Insurance pays 2:1. +10 This round: 0", "El seguro paga", 1000),
        ("K K 6 7", ["r"], "You surrender half. -5", "Te rindes", 995),
    ],
)
def test_each_ending_has_its_own_message_and_payout(tmp_path, cards, moves, english, spanish, after):
    for lang, message in (("en", english), ("es", spanish)):
        look = Look(unicode=True, emoji=True)
        game = play(tmp_path / lang, ["", *moves], cards, rules=Rules(surrender=True), lang=lang, look=look)
        assert message in said(game)
        assert bankroll(tmp_path / lang) == after


def test_home_rules_have_their_own_words(home):
    rules = Rules(charlie=5, dealer_wins_ties=True)
    shown = said(play(home, ["", "h", "h", "c", "h", "", "s"], "2 9 3 K 4 5 2  K 9 9 K", rules=rules))
    assert "5 cards without a bust win at once" in shown and "5-card Charlie! You win. +10" in shown
    assert "19 each: the dealer wins ties. -10" in shown


def test_the_hole_card_stays_hidden_and_an_unfinished_round_is_free(home):
    shown = said(play(home, ["50", "h"], "2 9 3 Q 4"))
    assert "Dealer's Hand | Score: ?" in shown and "Your Hand | Score: 9" in shown
    assert "Qc" not in shown and "your bet is returned" in shown
    assert bankroll(home) == 1000


@pytest.mark.parametrize(
    "bet", ["-5", "1e9", "nan", "inf", "0", "2.5", "1001", "1,000", "9" * 5000, "五", "\x00"]
)
def test_a_bad_bet_is_asked_again(home, bet):
    game = play(home, [bet, " $25 ", "s"], "K 9 K 9")
    assert "A bet is a whole number from 1 to 1000." in said(game)
    assert bankroll(home) == 1025


def test_nobody_stakes_more_than_they_have_and_the_broke_start_again(home):
    game = play(home, ["1000", "p", "d", "s"], "8 A 8 9")
    assert "Not enough chips" in said(game) and "Insure" not in said(game) and "Out of chips" in said(game)
    assert (game.tally.gain, bankroll(home)) == (-100_000, 1000)


def test_a_reset_must_be_confirmed(home):
    play(home, ["", "s", "b", ""], "K 9 K 9")
    assert bankroll(home) == 1010
    play(home, ["b", "y"])
    assert bankroll(home) == 1000


def test_the_coach_hints_prices_a_mistake_and_sums_up(home):
    shown = said(play(home, ["100", "c", "s"], "A 9 7 K"))
    assert re.search(r"Coach: Hit.*Hit -0.087.*Stand -0.179.*Double -0.254.*No card can bust you", shown)
    assert "Hit was better on soft 18 against 9. That cost 9.19 chips" in shown
    assert "Best moves: 0 of 1" in shown and "Mistakes cost 9.19 chips in all" in shown


def test_the_coach_says_when_the_chart_was_followed(home):
    assert "You followed the chart" in said(play(home, ["", "s"], "K 4 2 K K"))


@pytest.mark.parametrize(
    ("rules", "cards", "moves", "said_of_it"),
    [
        (Rules(), "K 4 2 K", [], "The chart says Stand, but here Hit is better: the chart goes by the total"),
        (
            Rules(decks=6, charlie=5),
            "2 6 3 K 4 5",
            ["h", "h"],
            "but here Hit is better: the chart is for two",
        ),
    ],
)
def test_the_coach_says_why_it_leaves_the_chart(home, rules, cards, moves, said_of_it):
    assert said_of_it in said(play(home, ["", *moves, "c"], cards, rules=rules))


def test_the_coach_flags_every_departure_from_the_chart_and_nothing_else(home):
    rules, flagged = Rules(decks=2, shuffle="shoe"), []

    def follow_the_coach(game):
        while game.tally.rounds < 120:
            if not (hand := game.round and game.round.active):
                yield ""
                continue
            game.terminal.take_text()
            yield "c"
            hint = game.terminal.take_text()
            move = re.search(r"Coach: (\w+)", hint)[1].lower()
            chart = basic_action(rules, hand.ranks, game.round.upcard, len(game.round.hands))
            assert (f"The chart says {chart.title()}" in hint) == (move != chart)
            flagged.extend(re.findall("with the cards seen", hint))
            yield move

    play(home, follow_the_coach, rules=rules, seed=5)
    assert len(flagged) > 2


def test_one_chip_is_singular():
    words = Words("en", PLAIN)
    assert [words.chips(amount) for amount in (100.2, 150, 200)] == ["1 chip", "1.50 chips", "2 chips"]


def test_the_coach_on_insurance(home):
    shown = said(play(home, ["100", "c", "i"], "K A K 9"))
    assert "Tens are 28.6%" in shown and "Insurance was a bad bet. That cost 7.14 chips" in shown


def test_a_shoe_is_dealt_to_the_cut_card(home):
    game = play(home, ["", "s"] * 12, rules=Rules(shuffle="shoe"))
    assert 1 <= said(game).count("has shuffled") < game.tally.rounds / 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow], max_examples=25)
@given(
    st.lists(st.sampled_from([*"hsdprciyk?", "", "", "7"]) | st.text(max_size=5), min_size=20), st.integers()
)
def test_any_typing_conserves_money(tmp_path_factory, answers, seed):
    home = tmp_path_factory.mktemp("game")
    answers = [answer for answer in answers if not re.search(r"[bB]|\d\d", answer)]  # no reset, no ruin
    game = play(home, answers, rules=Rules(surrender=True, shuffle="shoe"), seed=seed)
    assert Record(home).saved.bankroll == STARTING_BANKROLL + game.tally.gain
    assert game.terminal.shown.isascii()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("columns", [40, 80])
def test_every_screen_fits_with_four_long_split_hands(home, monkeypatch, lang, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", "24")
    cards = "2 A 2 5 2 2 2 A A A A 2 2 10 10 9 10 10 3 10 9 A A A A A"
    moves = [
        "?",
        "",
        "",
        "",
        "",
        "c",
        "i",
        "c",
        "junk",
        "p",
        "p",
        "p",
        *"chchchchchchchchhhchsss",
        "x",
        "t",
        "4",
        "99",
    ]
    moves = moves if columns == 40 else ["?", "", "", *moves[4:]]
    rules = Rules(decks=8, surrender=True, hit_soft_17=True)
    game = play(home, moves, cards + " 10" * 9, rules=rules, lang=lang, look=FULL)
    assert len(game.round.hands) == 4 and game.tally.rounds == 1 and game.tally.drills_asked == 1
    for screen in game.terminal.shown.split("\x1b[H")[1:]:
        lines = screen.split("\r")[0].split("\n")
        assert len(lines) <= 24
        assert max(Text.from_ansi(line).cell_len for line in lines) < columns


def typed(bursts, one_key=False, lang="en", choices=("hit", "stand", "double", "split", "hint")):
    terminal = Recorded(Words(lang, FULL), Typist(bursts), True, one_key)
    answers = []
    with suppress(Leave):
        while True:
            answer = terminal.ask(still([]), [], choices)
            answers.append(answer.choice or answer.typed)
    return answers


@pytest.mark.parametrize("choice", ["hit", "stand", "double", "split", "hint", "help", "surrender"])
def test_every_word_means_the_same_at_any_speed(choice):
    for word in SPELLINGS[choice]:
        keys = word.title() + "\r"
        assert typed([keys], choices=[*MOVES, "hint", "help"]) == [choice]
        assert typed(keys, choices=[*MOVES, "hint", "help"]) == [choice]


@pytest.mark.parametrize(
    ("keys", "one_key", "answers"),
    [
        ("surrender\rhs\rs", False, ["surrender", "hs"]),
        ("26\x7f5\rjunk\x15hit\r", False, ["25", "hit"]),
        ("hSz25\rp", True, ["hit", "stand", "z", "25", "split"]),
        ("h\rqh\r", False, ["hit"]),
    ],
)
def test_keys_and_words(keys, one_key, answers):
    assert typed([keys], one_key) == typed(keys, one_key) == answers


def test_s_is_yes_only_in_spanish(tmp_path):
    assert "El seguro paga" in said(play(tmp_path, ["", "s"], "9 A 9 K", lang="es"))
    assert "Choose one of the keys" in said(play(tmp_path, ["", "s"], "9 A 9 K"))
    play(tmp_path, ["", "s", "b", "s"], "K 9 K 9", lang="es")
    assert bankroll(tmp_path) == 1000


def test_spanish_has_every_message_with_the_same_placeholders():
    def placeholders(lang):
        ours = {k: v for k, v in _load(lang).items() if k.startswith(("game.", "action.", "outcome."))}
        return {
            key: {name for _, name, _, _ in string.Formatter().parse(text) if name}
            for key, text in ours.items()
        }

    assert placeholders("es") == placeholders("en")


def test_spanish_in_plain_ascii(home):
    shown = play(home, ["?", "", "s"], "K 9 K 9", lang="es", look=PLAIN).terminal.shown
    assert shown.isascii()
    for words in (
        "Juego Nuevo",
        "Pedir Carta",
        "Plantarse",
        "Tu Mano",
        "Mano del Crupier",
        "Puntaje",
        "Acercate",
    ):
        assert words in shown


@pytest.mark.parametrize(("stray", "reply"), [("s", "No hand is in play."), ("0", "A bet is a whole number")])
def test_a_stray_key_leaves_the_result_on_the_screen(home, stray, reply):
    screen = play(home, ["", "h", stray], "K 6 9 7 K", look=FULL).terminal.shown.split("\x1b[H")[-1]
    screen = screen.partition("Thanks")[0]
    assert "You bust with 29." in screen and "Stand was better" in screen and reply in screen


def test_a_transcript_does_not_repeat_the_result_after_a_stray_key(home):
    assert said(play(home, ["", "h", "s"], "K 6 9 7 K")).count("You bust") == 1

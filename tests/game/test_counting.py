"""Counting at the table: the count key, the tray, the quiz, other players and the bet."""

import re
from random import Random

import pytest
from rich.text import Text

from service.blackjack.chart import player_edge
from service.blackjack.deck import Shoe
from service.blackjack.hands import HI_LO
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen
from service.game.counter import BetCoach, tray
from service.game.look import Words
from service.game.record import STARTING_BANKROLL, Record
from service.messages import LANGUAGES
from tests.game.scripted import FULL, PLAIN, play

SHOE = Rules(decks=2, shuffle="shoe")
WORDS = Words("en", PLAIN)


def count_of(cards):
    return sum(HI_LO[card.rank] for card in cards)


def test_a_plain_game_shows_nothing_of_counting(home):
    shown = play(home, ["", "s"] * 10, quiz=True).terminal.shown
    assert not re.search("count|tray|edge|shuffled", shown, re.IGNORECASE)


def test_the_count_key_counts_every_card_shown_but_never_the_hole_card(home):
    checked = []

    def ask_at_every_prompt(game):
        while game.tally.rounds < 12:
            game.terminal.take_text()
            yield "k"
            hole = [game.round.hole] if game.round and game.round.hole else []
            count = count_of(game.shoe.discards + game.shoe.on_table) - count_of(hole)
            checked.append(count)
            assert int(re.search(r"Running count (\S+)\.", game.terminal.take_text())[1]) == count
            yield "s" if game.round and game.round.active else ""

    game = play(home, ask_at_every_prompt, rules=SHOE, players=3)
    assert len(set(checked)) > 5
    assert sum(game.tally.outcomes.values()) == 12
    assert Record(home).saved.bankroll == STARTING_BANKROLL + game.tally.gain


def test_other_players_play_first_by_the_chart_with_their_own_money(home):
    shown = play(home, ["50", "s"], "5 K 6 6 K K 9 2", players=1).terminal.take_text()
    assert "Others | 5s 6c 9d" in shown and "You win, 20 to 18! +50" in shown
    assert Record(home).saved.bankroll == STARTING_BANKROLL + 5000


def test_the_quiz_comes_now_and_then_and_can_be_skipped(home):
    errors = [0, 1, None, 0]

    def answer(game):
        while errors:
            if "What is the running count" in game.terminal.take_text():
                error = errors.pop()
                yield "" if error is None else str(count_of(game.shoe.discards) + error)
                assert ("No: the running count" in game.terminal.shown) == bool(error)
            else:
                yield "s" if game.round and game.round.active else ""

    game = play(home, answer, rules=SHOE, quiz=True)
    assert 8 <= game.tally.rounds <= 24 and "Counts: 2 of 3 right" in game.terminal.shown


@pytest.mark.parametrize(
    ("decks", "penetration", "seats", "dealt"),
    [(1, 0, 1, 27), (2, 0, 1, 79), (6, 0, 1, 235), (6, 50, 1, 157), (1, 90, 1, 45), (1, 90, 7, 21)],
)
def test_the_cut_card(decks, penetration, seats, dealt):
    shoe = Shoe(decks, Random(1), penetration, seats)
    while not shoe.past_cut_card:
        shoe.draw()
    assert len(shoe.on_table) == dealt


def test_a_shuffle_is_announced_before_the_bet(home):
    shown = play(home, ["", "s"] * 6, rules=Rules(shuffle="shoe"), penetration=25).terminal.take_text()
    assert re.search(r"The count is back to 0\. \[Enter\] New Game", shown)


def test_the_tray_fills():
    shoe = Shoe(2, Random(1))
    for _ in range(78):
        shoe.draw()
    shoe.sweep()
    assert tray(WORDS, shoe, 24).plain == "Tray |########|####....|"


def test_the_bet_follows_the_exact_edge_within_the_spread_and_the_bankroll():
    rich, poor = list("23456" * 4), list("AKQ" * 4)
    edge = player_edge(SHOE, unseen(2, rich))
    coach = BetCoach(WORDS, SHOE, rich, 1000, 8, 100_000)
    assert f"bet 80 (from 10 to 80). Your edge next round is {edge:+.2%}" in coach.hint().plain
    assert "too small" in coach.review(1000)[0].plain and not coach.review(6000)
    assert "bet 25 " in BetCoach(WORDS, SHOE, rich, 1000, 8, 2500).hint().plain
    coach = BetCoach(WORDS, SHOE, poor, 1000, 8, 100_000)
    assert "bet 10 " in coach.hint().plain and "too big" in coach.review(5000)[0].plain
    assert not coach.review(100)
    nearly_all = list("A23456789JQK" * 8) + ["10"] * 5
    assert "too few cards" in BetCoach(WORDS, SHOE, nearly_all, 1000, 8, 100_000).hint().plain


def test_bets_are_judged_only_on_request(home):
    assert "too big a bet" in play(home, ["200", "s"], "K 9 K 9", rules=SHOE, quiz=True).terminal.shown
    assert "too big a bet" not in play(home, ["200", "s"], "K 9 K 9", rules=SHOE).terminal.shown
    assert "Coach: bet 10" in play(home, ["c"], rules=SHOE).terminal.shown


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("columns", [40, 80])
def test_a_full_table_fits_the_screen(home, monkeypatch, lang, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", "24")

    def ask_everything(game):
        while game.tally.rounds < 25:
            yield from ["k", "c", "h"] if game.round and game.round.active else ["k", ""]

    game = play(home, ask_everything, rules=Rules(shuffle="shoe"), lang=lang, look=FULL, players=6)
    for screen in game.terminal.shown.split("\x1b[H")[1:]:
        lines = screen.split("\r")[0].split("\n")
        assert len(lines) <= 24
        assert max(Text.from_ansi(line).cell_len for line in lines) < columns


def test_counting_flags_and_settings(upcard, home):
    assert "[k]" in upcard("play", "--penetration", "80%").stdout
    assert "needs --shuffle shoe" in upcard("play", "--quiz", "--shuffle", "every-round").stderr
    assert "from 25 to 90" in upcard("play", "--penetration", "99").stderr
    (home / "settings.toml").write_text("[counting]\nplayers = 2\n")
    assert "Others" in upcard("play", "--seed", 3, stdin="\n").stdout

"""The real process, on a pipe and on a terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios

import pytest

from service.game.record import STARTING_BANKROLL, Record

UTF8 = {
    "LC_ALL": "",
    "LC_CTYPE": "",
    "LC_MESSAGES": "",
    "LANGUAGE": "",
    "NO_COLOR": "",
    "LANG": "C.UTF-8",
    "TERM": "xterm",
}
_PATIENCE = 120


def test_a_seed_repeats_a_game_from_a_pipe(upcard):
    first, again, other = (upcard("play", "--reset", "--seed", seed, stdin="\ns\n" * 5) for seed in (7, 7, 8))
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout == again.stdout != other.stdout
    assert "Rounds: " in first.stdout and "\x1b" not in first.stdout


@pytest.mark.parametrize(
    ("env", "plain"),
    [({}, False), ({"LANG": "C"}, True), ({"NO_COLOR": "1"}, True), ({"TERM": "dumb"}, True)],
)
def test_plain_ascii_where_needed(upcard, env, plain):
    run = upcard("play", "--seed", 3, stdin="\r\nq\r\n", env={**UTF8, **env})
    assert "Your Hand" in run.stdout and run.stdout.isascii() == plain


def test_the_locale_picks_the_language_and_the_flag_beats_it(upcard):
    spanish = {**UTF8, "LANG": "es_MX.UTF-8"}
    assert "Juego Nuevo" in upcard("play", env=spanish).stdout
    assert "New Game" in upcard("play", "--lang", "en", env=spanish).stdout


def test_the_first_prompt_waits_for_no_heavy_library(upcard):
    imported = upcard("play", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "rich.text" in imported
    assert not [name for name in ("numpy", "cv2", "flask", "gpiozero", "PIL") if name in imported]


class Seated:
    """A game on a pseudo-terminal of its own."""

    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self.settings = termios.tcgetattr(self.theirs)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "service", "play", "--seed", "3", "--one-key"],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=subprocess.PIPE,
            env={**os.environ, **UTF8},
            # A test run in the background inherits an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def type(self, keys, until):
        os.write(self.ours, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self.ours], [], [], _PATIENCE)[0], shown
            shown += os.read(self.ours, 65536)

    def ended(self):
        errors = self.process.communicate(timeout=_PATIENCE)[1]
        return self.process.returncode, errors


@pytest.fixture
def in_second_round(home):
    """One round has been lost, by single keys, and another is being played."""
    game = Seated()
    try:
        game.type("", until="Your bet")
        game.type("\r", until="Stand")
        game.type("\x1b[AH", until="You bust")
        game.type("\r", until="Coach")
        yield game
        assert Record(home).saved.bankroll == STARTING_BANKROLL - 1000
    finally:
        game.process.kill()
        game.process.wait()
        os.close(game.theirs)


@pytest.mark.parametrize(
    ("ending", "status"),
    [("q", 0), ("\x04", 0), (signal.SIGINT, 130), (signal.SIGTERM, 0), (signal.SIGHUP, 0)],
)
def test_every_way_out_leaves_the_terminal_sane(in_second_round, ending, status):
    game = in_second_round
    assert termios.tcgetattr(game.theirs) != game.settings
    if not isinstance(ending, str):
        game.process.send_signal(ending)
    game.type(ending if isinstance(ending, str) else "", until="Thanks for playing")
    assert game.ended() == (status, b"")
    assert termios.tcgetattr(game.theirs) == game.settings
    os.close(game.ours)


def test_a_dropped_connection_ends_the_game_quietly(in_second_round):
    os.close(in_second_round.ours)
    assert in_second_round.ended() == (0, b"")

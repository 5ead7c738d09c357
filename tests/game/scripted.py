"""The real game and terminal code, on stacked cards and scripted answers."""

from contextlib import suppress

from service.blackjack.rules import Rules
from service.game.look import Look, Words
from service.game.play import Game
from service.game.record import Record
from service.game.terminal import Leave, Terminal
from service.settings.schema import CountingSettings
from tests.blackjack.stacked import stacked

PLAIN, FULL = Look(), Look(unicode=True, emoji=True, screen=True)


class Typist:
    """Stands in for Keys. Each string is typed in one burst, with a pause after it."""

    def __init__(self, bursts):
        self.bursts, self.burst = iter(bursts), ""

    def peek(self, seconds):
        return self.burst[:1]

    def take(self):
        self.burst = self.burst or next(self.bursts, "")
        if not self.burst:
            raise EOFError
        key, self.burst = self.burst[0], self.burst[1:]
        return key


class Recorded(Terminal):
    shown = ""

    def _write(self, text):
        self.shown += text

    def take_text(self):
        """What was shown since the last call, on one line."""
        text, self.shown = " ".join(self.shown.split()), ""
        return text


def new_game(home, answers, cards=None, *, rules=None, lang="en", look=PLAIN, seed=1, **counting):
    """`answers` may be a function of the game that yields them, and so can look at the screen first."""

    def lines():
        yield from (answer + "\n" for answer in (answers(game) if callable(answers) else answers))

    terminal = Recorded(Words(lang, look), Typist(lines()), look.screen)
    game = Game(terminal, rules or Rules(), CountingSettings(**counting), Record(home), seed)
    if cards:
        game.shoe.draw = stacked(cards)
    return game


def play(*args, drill=None, **kwargs):
    game = new_game(*args, **kwargs)
    with suppress(Leave):
        if drill:
            game.drill(drill)
        game.run()
    game.terminal.say(game.farewell())
    return game

"""`upcard play`: blackjack in the terminal."""

import sys

import click

from service.commands.options import house_rules, rule_options
from service.files import user_home
from service.game.look import Words, detect_look, locale_language
from service.game.play import Game
from service.game.record import Record
from service.game.terminal import Leave, open_terminal
from service.messages import LANGUAGES

_INTERRUPTED = 130


@click.command()
@click.option("--seed", type=int, metavar="N", help="Deal the same cards as the last game with this number.")
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="Default: the locale's.")
@click.option(
    "--drill",
    type=click.Choice(("hard", "soft", "pairs", "count"), case_sensitive=False),
    help="Start with a drill.",
)
@click.option("--reset", is_flag=True, help="Put the bankroll back to 1000 first.")
@rule_options
def command(seed: int | None, lang: str | None, drill: str | None, reset: bool, **flags: object) -> None:
    """Play blackjack, with a coach and drills. Press ? in the game for help.

    From a pipe it takes one answer a line: an empty line for the default, h s d p r to move, q to leave.
    """
    rules, record = house_rules(flags), Record(user_home())
    if reset:
        record.reset_bankroll()
    status = 0
    with open_terminal(Words(lang or locale_language(), detect_look())) as terminal:
        game = Game(terminal, rules, record, seed)
        try:
            if drill:
                game.drill(drill)
            game.run()
        except Leave:
            pass
        except KeyboardInterrupt:
            status = _INTERRUPTED
        terminal.say(game.farewell())
    sys.exit(status)

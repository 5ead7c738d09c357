"""`upcard play`: blackjack in the terminal."""

import sys

import click

from device.errors import BadInput
from service.commands.options import given, language_option, rule_options, saved_settings
from service.files import user_home
from service.game.look import terminal_words
from service.game.play import Game
from service.game.record import Record
from service.game.terminal import DRILLS, Leave, open_terminal

_INTERRUPTED = 130
_NEED_A_SHOE = ("quiz", "penetration", "spread")


@click.command()
@click.option("--seed", type=int, metavar="N", help="Deal the same cards as the last game with this number.")
@language_option
@click.option("--one-key", is_flag=True, help="A key answers at once, with no Enter. Words are not read.")
@click.option("--drill", type=click.Choice(DRILLS, case_sensitive=False), help="Start with a drill.")
@click.option("--reset", is_flag=True, help="Put the bankroll back to 1000 first.")
@click.option("--quiz/--no-quiz", default=None, help="Ask for the count now and then, and judge the bets.")
@click.option("--players", metavar="N", help="Other players at the table, 0 to 6.")
@click.option("--penetration", metavar="PERCENT", help="How deep the shoe is dealt, 25 to 90.")
@click.option("--spread", metavar="N", help="The coach's largest bet, in smallest bets: 1 to 50.")
@rule_options
def command(
    seed: int | None, lang: str | None, one_key: bool, drill: str | None, reset: bool, **flags: object
) -> None:
    """Play blackjack, with a coach and drills. Type ? in the game for help.

    --quiz, --penetration and --spread deal from a shoe, as --shuffle shoe does.

    From a pipe it takes one answer a line: an empty line for the default, h s d p r to move, q to leave.
    """
    counting = given({name: flags.pop(name) for name in (*_NEED_A_SHOE, "players")})
    needs_shoe = next((name for name in _NEED_A_SHOE if counting.get(name)), None)
    settings = saved_settings().changed({"counting": counting})
    rules = settings.rules.changed({**({"shuffle": "shoe"} if needs_shoe else {}), **given(flags)})
    if needs_shoe and rules.shuffle != "shoe":
        raise BadInput(f"--{needs_shoe} needs --shuffle shoe: there is no count when every round is shuffled")
    record = Record(user_home())
    if reset:
        record.reset_bankroll()
    status = 0
    with open_terminal(terminal_words(lang), one_key) as terminal:
        game = Game(terminal, rules, settings.counting, record, seed)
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

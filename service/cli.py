"""The `upcard` command: finds the subcommand and turns every expected error into one line."""

import gc
import os
import sys
from importlib import import_module

import click

from device.errors import UpcardError

# Listed here so that `--help` imports none of them.
COMMANDS = {
    "serve": "Run the daemon: camera, advice, phone page and LEDs.",
    "pair": "Pair a phone, make a token, or list and revoke devices.",
    "read": "Read the cards in pictures.",
    "replay": "Follow the rounds in a video.",
    "teach": "Teach a deck from a picture, or list, choose and delete decks.",
    "history": "List, add up, export, repair or clear the rounds that were played.",
    "backup": "Save the settings, history, decks and pairings in one file.",
    "restore": "Bring a backup back.",
    "advise": "Give the best move for one hand.",
    "chart": "Print the basic strategy chart and the house edge.",
    "play": "Play blackjack in the terminal, with a coach and drills.",
    "doctor": "Check this device and name the fix for each fault.",
    "bench": "Measure CPU time and memory on the demo table.",
}


def _load(name: str) -> click.Command:
    """What is imported lives until the end, so the garbage collector is kept from searching it."""
    gc.disable()
    try:
        return import_module(f"service.commands.{name}").command
    finally:
        gc.freeze()
        gc.enable()


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="upcard")
@click.pass_context
def upcard(ctx: click.Context) -> None:
    """Reads the cards on a home blackjack table and says the best move."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def _quieten_libraries() -> None:
    """Set before numpy and OpenCV load: their idle threads spin, and their logs bury our one line."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def _fail(message: str, code: int) -> None:
    click.echo("upcard: " + " ".join(message.splitlines()), err=True)
    sys.exit(code)


def main() -> None:
    _quieten_libraries()
    try:
        sys.exit(upcard.main(prog_name="upcard", standalone_mode=False))
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (UpcardError, OSError) as error:
        _fail(str(error), 1)
    except click.Abort:
        sys.exit(130)

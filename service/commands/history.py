"""`upcard history`: list, export, repair and clear the stored rounds."""

import json
import sys

import click

from service.commands.asking import confirm
from service.files import data_home
from service.store import export
from service.store.database import MOST_ROUNDS, Damaged, Database
from service.store.records import Record
from service.store.salvage import repair, salvage

_LISTED = 20


@click.command()
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The newest N rounds [list: {_LISTED}; export: all].",
)
@click.option("--csv", "as_csv", is_flag=True, help="Export CSV, one row for each hand.")
@click.option("--decisions", is_flag=True, help="With --csv, one row for each decision instead.")
@click.option("--json", "as_json", is_flag=True, help="Export a JSON list of rounds.")
@click.option("--repair", "mend", is_flag=True, help="Drop what is damaged, and keep the original file.")
@click.option("--clear", is_flag=True, help="Delete every round, after a question.")
@click.option("--yes", "-y", is_flag=True, help="With --clear, do not ask.")
def command(
    limit: int | None, as_csv: bool, decisions: bool, as_json: bool, mend: bool, clear: bool, yes: bool
) -> None:
    """List the rounds that were played, oldest first, or export, repair or clear them."""
    if as_csv and as_json:
        raise click.UsageError("choose --csv or --json, not both")
    if decisions and not as_csv:
        raise click.UsageError("--decisions goes with --csv")
    if yes and not clear:
        raise click.UsageError("--yes goes with --clear")
    if mend + clear + bool(limit or as_csv or as_json) > 1:
        raise click.UsageError("--repair and --clear each work on the whole history; give no other flag")
    database = Database(data_home())
    if mend:
        click.echo(_repair_if_damaged(database) or "The history is sound.")
    elif clear:
        _clear(database, yes)
    else:
        limit = limit or (MOST_ROUNDS if as_csv or as_json else _LISTED)
        _print(_readable(database, min(limit, MOST_ROUNDS))[::-1], as_csv, decisions, as_json)


def _readable(database: Database, limit: int) -> list[Record]:
    try:
        database.check_pages()
        return database.rounds(limit)
    except Damaged:
        found = salvage(database)
    message = (
        f"{database.path} is damaged: {found}; `upcard history --repair` mends it and keeps the original"
    )
    if not found.texts:
        raise Damaged(message)
    click.echo(f"upcard: {message}", err=True)
    return found.rounds(limit)


def _print(records: list[Record], as_csv: bool, decisions: bool, as_json: bool) -> None:
    if as_json:
        json.dump(records, sys.stdout)
        click.echo()
    elif as_csv:
        export.write_csv(records, sys.stdout, decisions)
    else:
        for record in records:
            click.echo("\n".join(export.lines(record)))
        click.echo(export.summary(records) if records else "No rounds have been played yet.")


def _repair_if_damaged(database: Database) -> str | None:
    try:
        database.check()
    except Damaged:
        return f"Repaired; {repair(database)}"
    return None


def _clear(database: Database, yes: bool) -> None:
    if not yes:
        confirm(f"Delete every round in {database.path}? This cannot be undone.")
    if repaired := _repair_if_damaged(database):
        click.echo(repaired)
    click.echo(f"Deleted {export.counted(database.clear(), 'round')}.")

"""`upcard history`: list, add up, export, repair and clear the stored rounds."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import click

from device.errors import BadInput
from service.blackjack.rules import Rules
from service.checks import Check, checked, choice, whole
from service.commands.asking import confirm
from service.commands.options import given, house_rules
from service.files import data_home
from service.night.results import described
from service.night.totals import totals
from service.settings.schema import MAX_SEATS
from service.store import export
from service.store.database import MOST_ROUNDS, Damaged, Database
from service.store.records import Record
from service.store.salvage import repair, salvage
from service.store.selection import EVERY_ROUND, LAST_ID, TABLES, Rounds, Selection, moment, table_of

T = TypeVar("T")

_LISTED = 20
_FILTERS: dict[str, Check] = {
    "since": moment,
    "seat": whole(1, MAX_SEATS),
    "before": whole(1, LAST_ID),
    "table": choice(*TABLES),
}


@click.command()
@click.option("--totals", "add_up", is_flag=True, help="Who won: the latest night, or all since --since.")
@click.option("--since", metavar="WHEN", help="Only from then on: 2026-12-25, today, yesterday, 6h or 7d.")
@click.option("--seat", metavar="N", help="Only what this seat played or dealt.")
@click.option("--before", metavar="ROUND", help="Only the rounds before this one.")
@click.option("--table", metavar="WORD", help="Only the rounds of camera, demo or file.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The newest N rounds [list: {_LISTED}; export or --since: all].",
)
@click.option("--csv", "as_csv", is_flag=True, help="Export CSV, one row for each hand.")
@click.option("--decisions", is_flag=True, help="With --csv, one row for each decision instead.")
@click.option("--json", "as_json", is_flag=True, help="Export a JSON list of rounds.")
@click.option("--repair", "mend", is_flag=True, help="Drop what is damaged, and keep the original file.")
@click.option("--clear", is_flag=True, help="Delete every round, after a question.")
@click.option("--yes", "-y", is_flag=True, help="With --clear, do not ask.")
def command(
    add_up: bool,
    limit: int | None,
    as_csv: bool,
    decisions: bool,
    as_json: bool,
    mend: bool,
    clear: bool,
    yes: bool,
    **flags: str | None,
) -> None:
    """List the rounds that were played, oldest first, or add up, export, repair or clear them."""
    filters = {name: checked(f"--{name}", _FILTERS[name], value) for name, value in given(flags).items()}
    if as_csv and as_json:
        raise click.UsageError("choose --csv or --json, not both")
    if decisions and not as_csv:
        raise click.UsageError("--decisions goes with --csv")
    if add_up and (limit or decisions):
        raise click.UsageError("--totals takes neither --limit nor --decisions; choose rounds with --since")
    if yes and not clear:
        raise click.UsageError("--yes goes with --clear")
    if mend + clear + bool(limit or as_csv or as_json or add_up or filters) > 1:
        raise click.UsageError("--repair and --clear each work on the whole history; give no other flag")
    database, selection = Database(data_home()), Selection(**filters)
    nothing = "No rounds have been played yet." if selection == EVERY_ROUND else "No rounds match."
    if mend:
        click.echo(_repair_if_damaged(database) or "The history is sound.")
    elif clear:
        _clear(database, yes)
    elif add_up:
        _print_totals(_totals(database, selection), as_csv, as_json, nothing)
    else:
        limit = limit or (MOST_ROUNDS if as_csv or as_json or selection.since else _LISTED)
        _print(_rounds(database, selection, min(limit, MOST_ROUNDS)), as_csv, decisions, as_json, nothing)


def _rounds(database: Database, selection: Selection, limit: int) -> list[Record]:
    """Oldest first."""
    house = _house()

    def newest(rounds: Rounds) -> list[Record]:
        return [described(record, house, selection.seat) for record in islice(rounds.scan(selection), limit)]

    return _read(database, newest)[::-1]


def _totals(database: Database, selection: Selection) -> Record:
    """The demo's winnings never mix with real ones: the table is that of the newest round."""
    house = _house()

    def add_up(rounds: Rounds) -> Record:
        newest = next(rounds.scan(Selection(before=selection.before)), {"source": "camera"})
        return totals(rounds, replace(selection, table=selection.table or table_of(newest["source"])), house)

    return _read(database, add_up)


def _house() -> Rules:
    """Only the first release's rounds need it, so a mistake in the settings must not hide the history."""
    try:
        return house_rules({})
    except BadInput as error:
        click.echo(f"upcard: using the default rules: {error}", err=True)
        return Rules()


def _read(database: Database, use: Callable[[Rounds], T]) -> T:
    try:
        database.check_pages()
        return use(database)
    except Damaged:
        found = salvage(database)
    message = (
        f"{database.path} is damaged: {found}; `upcard history --repair` mends it and keeps the original"
    )
    if not found.texts:
        raise Damaged(message)
    click.echo(f"upcard: {message}", err=True)
    return use(found)


def _print(records: list[Record], as_csv: bool, decisions: bool, as_json: bool, nothing: str) -> None:
    if as_json:
        json.dump(records, sys.stdout)
        click.echo()
    elif as_csv:
        export.write_csv(records, sys.stdout, decisions)
    else:
        for record in records:
            click.echo("\n".join(export.lines(record)))
        click.echo(export.summary(records) if records else nothing)


def _print_totals(added: Record, as_csv: bool, as_json: bool, nothing: str) -> None:
    if as_json:
        click.echo(json.dumps(added))
    elif as_csv:
        export.write_totals_csv(added, sys.stdout)
    else:
        if added["rounds"]:
            click.echo("\n".join(export.totals_lines(added)))
        else:
            click.echo("This night has no rounds to add up." if added["earlier"] else nothing)
        if added["earlier"]:
            click.echo(f"For the night before, give --before {added['earlier']}.")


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

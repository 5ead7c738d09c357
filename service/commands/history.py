"""`upcard history`: list and export the stored rounds."""

import json
import sys

import click

from service.files import data_home
from service.store import export
from service.store.database import MOST_ROUNDS, Database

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
def command(limit: int | None, as_csv: bool, decisions: bool, as_json: bool) -> None:
    """List the rounds that were played, oldest first, or export them."""
    if as_csv and as_json:
        raise click.UsageError("choose --csv or --json, not both")
    if decisions and not as_csv:
        raise click.UsageError("--decisions goes with --csv")
    limit = limit or (MOST_ROUNDS if as_csv or as_json else _LISTED)
    records = Database(data_home()).rounds(min(limit, MOST_ROUNDS))[::-1]
    if as_json:
        json.dump(records, sys.stdout)
        click.echo()
    elif as_csv:
        export.write_csv(records, sys.stdout, decisions)
    else:
        for record in records:
            click.echo("\n".join(export.lines(record)))
        click.echo(export.summary(records) if records else "No rounds have been played yet.")

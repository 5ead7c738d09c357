"""`upcard restore`: a backup in place of the data folder's contents."""

from pathlib import Path

import click

from service.backup.contents import data_in, summary
from service.backup.restoring import checked_backup, restore
from service.commands.asking import confirm
from service.files import data_home
from service.web.addresses import listening
from service.web.pairings import Pairings


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--yes", "-y", is_flag=True, help="Do not ask before replacing data.")
@click.option("--skip-damaged", is_flag=True, help="Restore the rest if a file in the backup cannot be used.")
def command(file: Path, yes: bool, skip_damaged: bool) -> None:
    """Check a backup, then put it in place of the stored data, which is kept. Upcard may be running."""
    home = data_home()
    with checked_backup(file, home, skip_damaged) as backup:
        click.echo(f"The backup of {backup.made:%Y-%m-%d %H:%M} holds {summary(backup.folder)}.")
        if devices := Pairings(backup.folder).devices():  # one of them may have been revoked since
            click.echo(f"It lets in: {', '.join(repr(device.name) for device in devices)}")
        for warning in backup.warnings:
            click.echo(f"upcard: {warning}", err=True)
        if data_in(home) and not yes:
            confirm(f"Replace the data in {home} ({summary(home)})? A copy will be kept.")
        kept = restore(backup, home)
    click.echo(f"Restored into {home}")
    if kept:
        click.echo(f"To undo this, restore {kept}")
    if listening(home):
        click.echo(
            "Upcard is running, and goes on with its shoe. Restart it if the camera or the port differs."
        )

"""`upcard backup`: the whole data folder in one file."""

from pathlib import Path

import click

from device.errors import BadInput, NotFound
from service.backup.contents import data_in, summary
from service.backup.packing import dated_name, pack
from service.backup.review import unusable
from service.backup.unpacking import is_backup
from service.files import PRIVATE, data_home, write_whole


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def command(file: Path) -> None:
    """Save the settings, history, decks and pairings in one zip file. Upcard may be running.

    If FILE is a folder, the backup goes in it, named by the date.
    """
    home = data_home()
    if not data_in(home):
        raise NotFound(f"there is nothing to save in {home}; if the data is elsewhere, set UPCARD_HOME")
    path = file / dated_name() if file.is_dir() else file
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}")
    packed = pack(home, password=True)
    if path.exists() and (not path.is_file() or path.stat().st_size):
        if not path.is_file() or not is_backup(path):
            raise BadInput(f"{path} is there already, and is not an Upcard backup; choose another name")
        earlier = path.with_name(f"{path.name}.old")  # `backup` may have been typed for `restore`
        write_whole(earlier, path.read_bytes(), PRIVATE)
        click.echo(f"The earlier backup is now {earlier}")
    write_whole(path, packed, PRIVATE)
    click.echo(f"Saved {summary(home)} from {home} in {path}")
    for name, error in unusable(home).items():
        click.echo(f"upcard: {name} was saved as it is, but {error}", err=True)

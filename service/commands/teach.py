"""`upcard teach`: learn a deck from a picture, and manage the decks that were taught."""

from pathlib import Path

import click

from device.cards import RANKS
from device.pictures import load_picture
from service import decks
from service.files import data_home
from service.settings.file import load_settings


@click.command()
@click.argument("name", required=False)
@click.argument("image", required=False)
@click.option("--list", "listing", is_flag=True, help="List the taught decks.")
@click.option("--choose", metavar="NAME", help='Read with this deck from now on; "" for none.')
@click.option("--delete", metavar="NAME", help="Delete this deck.")
def command(
    name: str | None, image: str | None, listing: bool, choose: str | None, delete: str | None
) -> None:
    """Teach the deck NAME from IMAGE, and choose it.

    The picture shows one suit face up from ace to king, left to right, in one or more rows.
    Ordinary decks need no teaching.
    """
    asked = [name is not None, listing, choose is not None, delete is not None]
    if sum(asked) != 1 or (name is None) != (image is None):
        raise click.UsageError("give NAME and IMAGE, or one of --list, --choose NAME and --delete NAME")
    home = data_home()
    if name is not None and image is not None:
        _teach(home, name, image)
    elif choose is not None:
        _choose(home, choose)
    elif delete is not None:
        decks.delete_deck(home, delete)
        click.echo(f"Deleted {delete}.")
    else:
        _list(home)


def _teach(home: Path, name: str, image: str) -> None:
    result = decks.teach_deck(home, name, load_picture(image))
    click.echo(f"Learnt and read back: {' '.join(result['learnt'])}")
    if result["missed"]:
        click.echo(
            f"Could not take: {' '.join(result['missed'])}. To learn them, teach the whole suit again, "
            "with every card in its place and its index in clear view."
        )
    _choose(home, result["name"])


def _choose(home: Path, name: str) -> None:
    decks.choose_deck(home, name)
    click.echo(f"Reading with {name}." if name else "Reading with the built-in templates alone.")


def _list(home: Path) -> None:
    chosen, taught = load_settings(home).table.deck, decks.list_decks(home)
    for deck in taught:
        lacking = " ".join(rank for rank in RANKS if rank not in deck["ranks"])
        about = deck.get("error") or (f"lacks {lacking}" if lacking else "every rank")
        click.echo(f"{deck['name']}{' (chosen)' if deck['name'] == chosen else ''}: {about}")
    if not taught:
        click.echo("No deck has been taught.")

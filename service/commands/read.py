"""`upcard read`: the cards in picture files."""

import json
import sys
from pathlib import Path

import click
import cv2

from device.camera.base import Image
from device.errors import BadInput, StorageError, UpcardError
from device.geometry import centre
from device.pictures import load_picture
from device.vision.aim import ADVICE, assess
from device.vision.draw import annotated
from device.vision.plane.photo import read_photo
from device.vision.read.mirror import flipped
from device.vision.reading import FaceUpCard, Reading
from service.checks import shown
from service.decks import reader_for
from service.files import data_home, write_whole
from service.settings.file import load_settings

_MANY_FILES = 5  # from this many on, progress is shown
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".heic")


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each picture, in order.")
@click.option(
    "--annotate",
    "folder",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write each picture into this folder as NAME-cards.jpg, with its cards marked.",
)
@click.option("--deck", metavar="NAME", help='Read with this taught deck, not the chosen one; "" for none.')
def command(images: tuple[str, ...], as_json: bool, folder: Path | None, deck: str | None) -> None:
    """Read the cards in pictures, left to right. A card that was found but not read is shown as "?"."""
    if folder is not None and folder.suffix.lower() in _PICTURE_SUFFIXES and not folder.is_dir():
        raise BadInput(
            f"--annotate takes a folder, not a picture such as {shown(folder.name)}; try --annotate ."
        )
    reader = reader_for(data_home(), _chosen_deck() if deck is None else deck)
    failed = False
    for number, name in enumerate(images, start=1):
        if len(images) >= _MANY_FILES:
            _show_progress(number, len(images))
        try:
            picture = load_picture(name)
        except UpcardError as error:
            failed = True
            _complain(error)
            if as_json:
                click.echo(json.dumps({"file": name, "error": str(error)}))
            continue
        reading = read_photo(reader, picture)
        if reading.mirrored:
            picture, reading = cv2.flip(picture, 1), flipped(reading, picture.shape[1])
        problems = assess(picture, reading.scale, reading.incomplete)["problems"]
        click.echo((_as_json if as_json else _as_text)(name, reading, problems))
        if folder is not None:
            try:
                _save(annotated(picture, reading), folder, Path(name).stem)
            except UpcardError as error:
                failed = True
                _complain(error)
    sys.exit(int(failed))


def _chosen_deck() -> str:
    try:
        return load_settings(data_home()).table.deck
    except StorageError as error:  # an ordinary login may not read the service's folder
        click.echo(f"upcard: using no taught deck: {error}", err=True)
        return ""


def _show_progress(number: int, count: int) -> None:
    """On a terminal the next line writes over it. A log gets a line for each tenth of the files."""
    if sys.stderr.isatty():
        click.echo(f"{number}/{count}\r", err=True, nl=False)
    elif number * 10 // count > (number - 1) * 10 // count:
        click.echo(f"reading picture {number}/{count}", err=True)


def _complain(error: UpcardError) -> None:
    click.echo(f"upcard: {_one_line(str(error))}", err=True)


def _one_line(text: str) -> str:
    """A file's name may hold line breaks, terminal codes or bytes that are no text."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _left_to_right(reading: Reading) -> list[FaceUpCard]:
    return sorted(reading.cards, key=lambda card: centre(card.corners))


def _as_json(name: str, reading: Reading, problems: list[str]) -> str:
    cards = [
        {"rank": card.rank, "suit": card.suit, "confidence": round(float(card.confidence), 3)}
        for card in _left_to_right(reading)
    ]
    found = {"file": name, "cards": cards, "face_down": len(reading.backs)}
    return json.dumps(
        found | {"incomplete": reading.incomplete, "mirrored": reading.mirrored, "problems": problems}
    )


def _as_text(name: str, reading: Reading, problems: list[str]) -> str:
    names = [card.rank + (card.suit or "") if card.rank else "?" for card in _left_to_right(reading)]
    parts = [" ".join(names)] if names else []
    if reading.backs:
        parts.append(f"{len(reading.backs)} face down")
    advice = "".join(f"\n  {ADVICE[problem]}" for problem in problems if problem != "no-cards")
    turned = "\n  the picture is mirrored, so it was read the right way round" * reading.mirrored
    return f"{_one_line(name)}: {', '.join(parts) or 'no cards'}{turned}{advice}"


def _save(picture: Image, folder: Path, stem: str) -> None:
    """Never over another file: it may be a user's own, or come from another picture of the same name."""
    path, copy = folder / f"{stem}-cards.jpg", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}-cards-{copy}.jpg"
    write_whole(path, cv2.imencode(".jpg", picture)[1].tobytes())
    click.echo(f"wrote {_one_line(str(path))}", err=True)

"""Taught decks: one versioned JSON file each, holding small PNG pictures of the rank glyphs."""

import base64
import json
import re
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.errors import BadInput, NotFound, StorageError
from device.vision.reader import Reader
from service.checks import checked, nearest_name, shown
from service.files import make_folder, storage_error, write_whole
from service.settings.file import load_settings, save_settings
from service.settings.schema import deck_name

VERSION = 1
MAX_DECKS = 50
_LARGEST_FILE = 1_000_000


def decks_folder(home: Path) -> Path:
    return home / "decks"


def teach_deck(home: Path, name: str, picture: Image) -> dict[str, Any]:
    """Learn from one suit laid out ace to king. A deck of that name is replaced whole."""
    from device.vision.teach import learn_deck  # only reading is needed at start-up

    name = _clean(name)
    path = _path(home, name)
    try:
        _load(path, name)  # a damaged or newer file is refused, and left as it is
    except NotFound:
        if len(_files(home)) >= MAX_DECKS:
            problem = f"there is room for {MAX_DECKS} taught decks; delete one first"
            raise BadInput(problem).because("decks-full", most=MAX_DECKS) from None
    learnt = learn_deck(picture)
    glyphs = {rank: [_as_text(bitmap) for bitmap in bitmaps] for rank, bitmaps in learnt.items()}
    make_folder(path.parent)
    write_whole(path, json.dumps({"version": VERSION, "glyphs": glyphs}).encode())
    return {"name": name, "learnt": list(learnt), "missed": [rank for rank in RANKS if rank not in learnt]}


def list_decks(home: Path) -> list[dict[str, Any]]:
    """A deck that cannot be used is listed too, with no ranks and an "error", so that it can be deleted."""
    decks: list[dict[str, Any]] = []
    for path in _files(home):
        name = unquote(path.stem)
        try:
            decks.append({"name": name, "ranks": list(_load(path, name))})
        except (StorageError, NotFound) as error:
            decks.append({"name": name, "ranks": [], "error": str(error)})
    return decks


def choose_deck(home: Path, name: str) -> None:
    """The empty name chooses the built-in templates alone."""
    if name:
        name = _clean(name)
        _load(_path(home, name), name)
    save_settings(home, {"table": {"deck": name}})


def delete_deck(home: Path, name: str) -> None:
    name = _clean(name)
    path = _path(home, name)
    if path not in _files(home):
        raise _not_found(path.parent, name)
    if unicodedata.normalize("NFC", load_settings(home).table.deck) == name:
        choose_deck(home, "")
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise storage_error("delete", path, error) from None


def reader_for(home: Path, name: str) -> Reader:
    """The empty name gives the built-in templates alone. Raises NotFound or StorageError."""
    if not name:
        return Reader()
    name = _clean(name)
    return Reader(_load(_path(home, name), name))


def _clean(name: str) -> str:
    name = checked("a deck's name", deck_name, unicodedata.normalize("NFC", name))
    if not name.strip("."):  # a browser would take dots alone for a step in the address
        raise BadInput("a deck needs a name, such as Blue").because("deck-name")
    return name


def _path(home: Path, name: str) -> Path:
    """ASCII punctuation is escaped, so that no name can mean a path."""
    escaped = re.sub(r"[^\w \x80-\U0010ffff-]", lambda mark: f"%{ord(mark[0]):02X}", name)
    return decks_folder(home) / f"{escaped}.json"


def _files(home: Path) -> list[Path]:
    try:
        return sorted(path for path in decks_folder(home).iterdir() if path.suffix == ".json")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise storage_error("read", decks_folder(home), error) from None


def _not_found(folder: Path, name: str) -> NotFound:
    taught = {unquote(path.stem).casefold(): unquote(path.stem) for path in folder.glob("*.json")}
    near = nearest_name(name.casefold(), taught)
    hint = f"did you mean {taught[near]!r}?" if near else "see `upcard teach --list`"
    return NotFound(f"no deck called {shown(name)} has been taught; {hint}")


def _load(path: Path, name: str) -> dict[str, list[Image]]:
    try:
        with path.open("rb") as file:
            stored = json.loads(file.read(_LARGEST_FILE))
        if stored["version"] > VERSION:
            problem = f"the deck {shown(name)} was taught by a newer Upcard; upgrade, or delete it"
            raise StorageError(problem).because("newer-data")
        glyphs = stored["glyphs"]
        return {
            rank: [_as_bitmap(sample) for sample in glyphs[rank]] for rank in sorted(glyphs, key=RANKS.index)
        }
    except FileNotFoundError:
        raise _not_found(path.parent, name) from None
    except OSError as error:
        raise storage_error("read", path, error) from None
    except (ValueError, TypeError, LookupError, RecursionError, cv2.error):
        problem = f"{path} is damaged; delete the deck {shown(name)} and teach it again"
        raise StorageError(problem).because("deck-damaged", name=name) from None


def _as_text(bitmap: Image) -> str:
    return base64.b64encode(cv2.imencode(".png", bitmap)[1].tobytes()).decode()


def _as_bitmap(sample: str) -> Image:
    bitmap = cv2.imdecode(np.frombuffer(base64.b64decode(sample), np.uint8), cv2.IMREAD_GRAYSCALE)
    if bitmap is None:
        raise ValueError("not a picture")
    return bitmap

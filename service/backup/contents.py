"""What a data folder holds, which is all that a backup may hold. A stored format: see VERSION."""

import re
from pathlib import Path

from service.files import storage_error
from service.store.export import counted

VERSION = 1
MANIFEST = "upcard-backup.json"  # {"version", "made": ISO 8601 UTC, "files": [names]}
SETTINGS, HISTORY, PAIRINGS, GAME, DECKS = (
    "settings.toml",
    "history.db",
    "pairings.json",
    "game.json",
    "decks",
)
_WORDS = {SETTINGS: "settings", HISTORY: "history", PAIRINGS: "pairings", GAME: "the game's record"}
_DECK = re.compile(rf"{DECKS}/[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{{0,120}}\.json")


def is_data(name: str) -> bool:
    return name in (SETTINGS, HISTORY, PAIRINGS, GAME) or _DECK.fullmatch(name) is not None


def data_in(folder: Path) -> list[str]:
    """Decks first and settings after them, so that in this order a chosen deck is always there."""
    try:
        decks = sorted((folder / DECKS).iterdir()) if (folder / DECKS).is_dir() else []
        names = [*(f"{DECKS}/{deck.name}" for deck in decks), SETTINGS, HISTORY, PAIRINGS, GAME]
        return [name for name in names if is_data(name) and (folder / name).is_file()]
    except OSError as error:
        raise storage_error("read", folder, error) from None


def read_data(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise storage_error("read", folder / name, error) from None


def summary(folder: Path) -> str:
    names = data_in(folder)
    parts = [words for name, words in _WORDS.items() if name in names]
    if decks := sum(name.startswith(DECKS) for name in names):
        parts.append(counted(decks, "deck"))
    return ", ".join(parts) or "nothing"

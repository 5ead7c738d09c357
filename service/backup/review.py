"""Whether this release can use each file of a data folder, by opening it as its user would."""

from pathlib import Path
from urllib.parse import unquote

from device.errors import StorageError, UpcardError
from service.backup.contents import GAME, HISTORY, PAIRINGS, SETTINGS, data_in
from service.decks import reader_for
from service.game.record import Record
from service.settings.file import load_settings
from service.store.database import Database
from service.web.pairings import Pairings


def unusable(folder: Path) -> dict[str, UpcardError]:
    """What is wrong, by the name of each file that is at fault."""
    errors = {}
    for name in data_in(folder):
        try:
            _open(folder, name)
        except UpcardError as error:
            errors[name] = error
    return errors


def _open(folder: Path, name: str) -> None:
    if name == SETTINGS:
        load_settings(folder)
    elif name == HISTORY:
        Database(folder).check()
    elif name == PAIRINGS:
        Pairings(folder).devices()
    elif name == GAME:
        if fault := Record(folder).fault:
            raise StorageError(fault)
    else:
        reader_for(folder, unquote(Path(name).stem))

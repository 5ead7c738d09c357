from service.backup.contents import HISTORY, data_in
from service.backup.packing import pack
from service.backup.restoring import checked_backup, restore
from service.store.database import Database
from tests.daemon.histories import rounds_in


def contents(folder):
    found = {name: (folder / name).read_bytes() for name in data_in(folder)}
    if HISTORY in found:
        found[HISTORY] = (rounds_in(Database(folder)), Database(folder).table_texts())
    return found


def backup_of(folder, password=True):
    path = folder.with_suffix(".zip")
    path.write_bytes(pack(folder, password=password))
    return path


def restore_into(home, path, skip_damaged=False):
    """Gives the warnings."""
    with checked_backup(path, home, skip_damaged) as backup:
        restore(backup, home)
    return backup.warnings

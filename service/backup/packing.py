"""Making a backup. It only reads the folder, and is safe while the daemon runs."""

import io
import json
import shutil
import stat
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from service.backup.contents import HISTORY, MANIFEST, SETTINGS, VERSION, data_in, read_data
from service.files import storage_error
from service.settings.file import without_password
from service.store.database import Database

_EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)  # a Pi with no network may think that it is 1970


def dated_name() -> str:
    return f"upcard-{datetime.now():%Y%m%d-%H%M%S}.zip"


def pack(home: Path, *, password: bool) -> bytes:
    """Damaged files go in as they are. Without `password`, a camera's does not. Raises StorageError."""
    names, packed = data_in(home), io.BytesIO()
    made = datetime.now(UTC).isoformat(timespec="seconds")
    with ZipFile(packed, "w") as archive:
        archive.writestr(_entry(MANIFEST), json.dumps({"version": VERSION, "made": made, "files": names}))
        for name in names:
            if name == HISTORY:
                _pack_history(home, archive)
            elif name == SETTINGS and not password:
                archive.writestr(_entry(name), without_password(read_data(home, name)))
            else:
                archive.writestr(_entry(name), read_data(home, name))
    return packed.getvalue()


def _pack_history(home: Path, archive: ZipFile) -> None:
    try:
        with tempfile.TemporaryDirectory(prefix="upcard-") as folder:
            copy = Database(Path(folder))
            Database(home).copy_to(copy)
            with copy.path.open("rb") as file, archive.open(_entry(HISTORY), "w") as member:
                shutil.copyfileobj(file, member)
    except OSError as error:
        raise storage_error("make a temporary copy of", home / HISTORY, error) from None


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name, max(datetime.now().timetuple()[:6], _EARLIEST_ZIP_DATE))
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, (stat.S_IFREG | 0o644) << 16
    return entry

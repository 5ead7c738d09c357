"""Reading settings.toml as people save it, and changing it without losing their comments."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from device.camera.address import without_secrets
from device.errors import BadInput, StorageError, UpcardError
from service.checks import checked, whole
from service.files import PRIVATE, PUBLIC, storage_error, write_whole
from service.settings.schema import BadSetting, Settings, clean
from service.typed_text import COMMENT_OR_STRING, decoded, straightened

VERSION = 1
FILE_NAME = "settings.toml"
_PUBLIC_COPY = ".settings-public.json"  # for other logins, while the file itself holds a password
_LARGEST = 64 * 1024
NEW_FILE = f"# Upcard's settings. A key that is left out has its default.\nversion = {VERSION}\n"


@dataclass(frozen=True)
class SettingsFile:
    settings: Settings
    text: str = field(repr=False)  # empty if there is no file, or nothing in it


def load_settings(home: Path) -> Settings:
    """Raises BadInput naming the line and key, or StorageError."""
    return load_file(home).settings


def load_file(home: Path) -> SettingsFile:
    path = home / FILE_NAME
    try:
        text = _read(path)
    except StorageError:
        with suppress(OSError, ValueError, AttributeError):
            return SettingsFile(Settings().changed(json.loads((home / _PUBLIC_COPY).read_bytes())), NEW_FILE)
        raise
    return SettingsFile(_parse(path, text), text)


def guard_password(home: Path) -> None:
    """Make the file private if it holds a camera's password, and public again once it does not.

    Raises StorageError.
    """
    path, copy = home / FILE_NAME, home / _PUBLIC_COPY
    try:
        text = _read(path)
    except UpcardError:
        return  # loading it says why
    try:
        if _holds_secret(text):
            if path.stat().st_mode & 0o077:
                try:
                    path.chmod(PRIVATE)
                except PermissionError:  # it was made under sudo; a new file will be this login's
                    write_whole(path, path.read_bytes(), PRIVATE)
            with suppress(BadInput):
                write_whole(copy, json.dumps(asdict(_parse(path, text))).encode())
        elif copy.exists():
            with suppress(FileNotFoundError):
                path.chmod(PUBLIC)
            copy.unlink()
    except OSError as error:
        raise storage_error("set who may read", path, error) from None


def without_password(content: bytes) -> bytes:
    """A settings file with `***` for a camera's login and parameters."""
    text = _as_toml_text(content)
    return "\n".join(map(_masked, text.split("\n"))).encode() if _holds_secret(text) else content


def with_password(content: bytes, earlier: bytes) -> bytes:
    """Undoes `without_password` on each line that an earlier file still has whole."""
    text = _as_toml_text(content)
    whole_lines = {_masked(line): line for line in _as_toml_text(earlier).split("\n")}
    mended = "\n".join(whole_lines.get(line, line) for line in text.split("\n"))
    return content if mended == text else mended.encode()


def _masked(line: str) -> str:
    if not _holds_secret(line):
        return line
    try:
        tomllib.loads(line)
    except (ValueError, RecursionError):
        return without_secrets(line)

    def mask(part: re.Match[str]) -> str:  # the quotes must survive
        text = part[0]
        return without_secrets(text) if text[0] == "#" else without_secrets(text[:-1]) + text[-1]

    return re.sub(COMMENT_OR_STRING, mask, line)


def _holds_secret(text: str) -> bool:
    """Even in a comment, or on a line that has a mistake."""
    lines = (line for line in text.split("\n") if "source" in line.lower() or "://" in line)
    return any(without_secrets(line) != line for line in lines)


def save_settings(home: Path, changes: Mapping[str, object], if_missing: str = "") -> None:
    """Write only these keys. A file that cannot be understood is left as it is.

    Raises BadInput for such a file or for a bad change, or StorageError.
    """
    import tomlkit

    path = home / FILE_NAME
    text = _read(path) or if_missing or NEW_FILE
    _parse(path, text).changed(changes)
    document = tomlkit.parse(text)
    document.setdefault(_spelling(document, "version"), VERSION)
    for section, values in clean(changes).items():
        name = _spelling(document, section)
        if name not in document:
            document[name] = tomlkit.table()
        table: Any = document[name]
        for key, value in values.items():
            table[_spelling(table, key)] = _as_toml(value)
    replace_settings(home, tomlkit.dumps(document).encode())


def replace_settings(home: Path, content: bytes) -> None:
    """Raises StorageError."""
    write_whole(home / FILE_NAME, content, PRIVATE if _holds_secret(_as_toml_text(content)) else PUBLIC)
    guard_password(home)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise storage_error("read", path, error) from None
    if len(content) > _LARGEST:
        raise BadInput(f"{path} is larger than {_LARGEST // 1024} kB, so it is not a settings file")
    text = _as_toml_text(content)
    return "" if text.isspace() else text  # an editor leaves a line end in a file that it has emptied


def _as_toml_text(content: bytes) -> str:
    text = straightened(decoded(content))
    # TOML's true and false are lower-case only, which few people know.
    return re.sub(r"(?im)^([ \t]*[\w.-]+[ \t]*=[ \t]*)(true|false)\b", lambda m: m[1] + m[2].lower(), text)


def _parse(path: Path, text: str) -> Settings:
    try:
        sections = tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path} nests lists too deeply") from None
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        line = int(found[1]) if found else len(text.rstrip().split("\n"))
        cause = str(error).partition(" (at ")[0].lower()
        if cause.startswith(("cannot declare", "cannot overwrite")):
            cause = "a repeat of an earlier section or key"
        unquoted = cause.startswith(("invalid value", "expected newline"))
        hint = '; text needs "double quotes"' if unquoted else ""
        quoted = without_secrets(lines[line - 1].strip()[:2000])[:60]
        if odd := re.search(r"[^\t -~]", re.sub(COMMENT_OR_STRING, "", quoted)):
            hint += f"; it holds the character U+{ord(odd[0]):04X} {unicodedata.name(odd[0], '')}".rstrip()
        raise BadInput(f"{path}, line {line}: {cause} in {quoted!r}{hint}") from None
    try:
        _check_version(sections.pop(_spelling(sections, "version"), VERSION))
        _refuse_loose_keys(sections)
        return Settings().changed(sections)
    except BadSetting as error:
        raise BadInput(f"{path}, line {_line_of(text, error.section, error.key)}: {error}") from None


def _check_version(value: object) -> None:
    try:
        version = checked("version", whole(1, 1_000_000), value)
    except BadInput as error:
        raise BadSetting(str(error), "version", None) from None
    if version > VERSION:
        raise BadSetting(f"version {version} was written by a newer Upcard; upgrade", "version", None)


def _refuse_loose_keys(sections: Mapping[str, object]) -> None:
    for key, value in sections.items():
        for section, values in vars(Settings()).items():
            if not isinstance(value, dict) and key.lower() in vars(values):
                raise BadSetting(f"{key} belongs under a [{section}] line", key, None)


def _line_of(text: str, section: str, key: str | None) -> int:
    lines = text.split("\n")

    def find(name: str, start: int) -> int:
        pattern = re.compile(rf"""^\s*\[?\s*(\w+\.)?["']?{re.escape(name)}["']?\s*[\]=.]""", re.IGNORECASE)
        return next((at for at in range(start, len(lines)) if pattern.match(lines[at])), start)

    header = find(section, 0)
    return 1 + (header if key is None else find(key, header))


def _spelling(table: Mapping[str, object], name: str) -> str:
    return next((key for key in table if key.lower().replace("-", "_") == name), name)


def _as_toml(value: object) -> Any:
    if isinstance(value, tuple):
        return [_as_toml(item) for item in value]
    return "off" if value is None else value

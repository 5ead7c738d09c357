"""pairings.json: the paired devices and the live codes, shared by the daemon and `upcard pair`.

Readers take no lock, as the file is only ever replaced whole. Writers hold a lock that the kernel
drops when its holder dies.
"""

import hashlib
import hmac
import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from device.errors import BadInput, NotFound, StorageError, Unavailable
from device.system.clock import boot_id, uptime
from device.system.files import locked
from service.checks import shown, text
from service.files import PRIVATE, storage_error, write_whole

VERSION = 1
FILE_NAME = "pairings.json"
CODE_DIGITS = 6
CODE_SECONDS = 300
MOST_CODES = 3
MOST_DEVICES = 100
_LARGEST = 256 * 1024
_LOCK_SECONDS = 20

device_name = text(60)
Entry = TypeVar("Entry", "Device", "_Code")


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    kind: str  # "phone" or "token"
    created: str
    digest: str

    def public(self) -> dict[str, str]:
        return {"id": self.id, "name": self.name, "kind": self.kind, "created": self.created}


@dataclass(frozen=True)
class _Code:
    """Timed by uptime: a Pi has no battery clock, so its date leaps when the network comes up."""

    digest: str
    boot: str
    made: float


@dataclass(frozen=True)
class _Contents:
    devices: tuple[Device, ...] = ()
    codes: tuple[_Code, ...] = ()


class Pairings:
    """Every method raises StorageError for a file that is unreadable, damaged or newer."""

    def __init__(
        self, home: Path, clock: Callable[[], float] = uptime, boot: Callable[[], str] = boot_id
    ) -> None:
        self._path = home / FILE_NAME
        self._clock, self._boot = clock, boot()
        self._parsed: tuple[bytes | None, _Contents] = (None, _Contents())

    def devices(self) -> tuple[Device, ...]:
        return self._load().devices

    def find(self, secret: str) -> Device | None:
        return _matching(self.devices(), secret)

    def new_code(self) -> str:
        code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        with self._locked() as contents:
            codes = (*self._live(contents), _Code(_digest(code), self._boot, float(self._clock())))
            self._save(replace(contents, codes=codes[-MOST_CODES:]))
        return code

    def redeem(self, code: str, name: str) -> tuple[Device, str] | None:
        """Use up a code. Gives the new phone and its secret, or None if the code is not live."""
        with self._locked() as contents:
            live = self._live(contents)
            if not (used := _matching(live, code)):
                return None
            left = tuple(other for other in live if other.digest != used.digest)
            return self._add(replace(contents, codes=left), name, "phone")

    def new_token(self, name: str) -> tuple[Device, str]:
        with self._locked() as contents:
            return self._add(contents, name, "token")

    def revoke(self, device_id: str) -> Device:
        with self._locked() as contents:
            gone = next((device for device in contents.devices if device.id == device_id.lower()), None)
            if gone is None:
                raise NotFound(f"no paired device has the id {shown(device_id)}")
            # The live codes go too, or a device could make one beforehand and pair again with it.
            self._save(_Contents(tuple(device for device in contents.devices if device is not gone)))
        return gone

    def _add(self, contents: _Contents, name: str, kind: str) -> tuple[Device, str]:
        if len(contents.devices) >= MOST_DEVICES:
            raise BadInput(f"{MOST_DEVICES} devices are paired already; revoke one first").because(
                "devices-full", most=MOST_DEVICES
            )
        secret = secrets.token_hex(24)
        created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        device = Device(secrets.token_hex(4), name, kind, created, _digest(secret))
        self._save(replace(contents, devices=(*contents.devices, device)))
        return device, secret

    def _live(self, contents: _Contents) -> tuple[_Code, ...]:
        now = self._clock()
        return tuple(c for c in contents.codes if c.boot == self._boot and 0 <= now - c.made < CODE_SECONDS)

    def _load(self) -> _Contents:
        """Read afresh each time, so that another process's revocation holds at once."""
        try:
            with self._path.open("rb") as file:
                raw = file.read(_LARGEST)
        except FileNotFoundError:
            return _Contents()
        except OSError as error:
            raise storage_error("read", self._path, error) from None
        known, contents = self._parsed
        if raw != known:
            contents = _parse(self._path, raw)
            self._parsed = raw, contents
        return contents

    def _save(self, contents: _Contents) -> None:
        for leftover in self._path.parent.glob(f".{FILE_NAME}.*.partial"):
            with suppress(OSError):
                leftover.unlink()
        document = json.dumps({"version": VERSION, **asdict(contents)}, indent=1)
        write_whole(self._path, document.encode() + b"\n", PRIVATE)

    @contextmanager
    def _locked(self) -> Iterator[_Contents]:
        try:
            with locked(self._path, _LOCK_SECONDS):
                yield self._load()
        except TimeoutError:
            raise Unavailable("another process is holding the pairings; try again") from None
        except OSError as error:
            raise storage_error("write", self._path, error) from None


def _digest(secret: str) -> str:
    """No salt or stretching: a device's secret is 192 random bits, and a code lives for minutes."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _matching(entries: tuple[Entry, ...], secret: str) -> Entry | None:
    digest = _digest(secret).encode()
    return next((e for e in entries if hmac.compare_digest(e.digest.encode(errors="replace"), digest)), None)


def _parse(path: Path, raw: bytes) -> _Contents:
    try:
        document = json.loads(raw)
        if document["version"] > VERSION:
            raise StorageError(f"{path} was written by a newer Upcard; upgrade").because("newer-data")
        return _Contents(_entries(Device, document["devices"]), _entries(_Code, document["codes"]))
    except (ValueError, TypeError, KeyError, RecursionError):
        problem = f"{path} is damaged and was left as it is; move it away and pair again"
        raise StorageError(problem).because("pairings-damaged", file=path.name) from None


def _entries(kind: type[Entry], items: Any) -> tuple[Entry, ...]:
    if not isinstance(items, list):
        raise TypeError
    entries = tuple(kind(**item) for item in items)
    if any(type(getattr(entry, key.name)) is not key.type for entry in entries for key in fields(kind)):
        raise TypeError
    return entries

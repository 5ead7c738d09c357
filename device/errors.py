"""Errors whose message is one line that a user can act on."""

from collections.abc import Mapping
from typing import Self


class UpcardError(Exception):
    """Shown as one line, never as a traceback."""

    reason: str | None = None
    values: Mapping[str, object] = {}

    def because(self, reason: str | None, **values: object) -> Self:
        """Name the reason, and what fills its blanks, so that the page can give it in its own language."""
        self.reason, self.values = reason, values
        return self


class BadInput(UpcardError, ValueError):
    """A value, file or request that cannot be used."""


class NotFound(UpcardError, LookupError):
    """A named card, hand, deck or device does not exist."""


class StorageError(UpcardError):
    """Stored data cannot be read or written."""


class CameraError(UpcardError):
    """The camera is missing, busy or has stopped."""


class Unavailable(UpcardError):
    """The daemon cannot do this now; a later try may work."""

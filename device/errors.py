"""Errors whose message is one line that a user can act on."""


class UpcardError(Exception):
    """Shown as one line, never as a traceback."""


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

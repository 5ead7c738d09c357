"""What the views share, for one app."""

import threading
from dataclasses import dataclass, field

from flask import current_app

from service.web.backend import Backend
from service.web.guesses import Guesses
from service.web.pairings import Pairings
from service.web.shared_jpeg import SharedJpeg
from service.web.slots import Slots

EXTENSION = "upcard"


@dataclass(frozen=True)
class Web:
    backend: Backend
    pairings: Pairings
    jpeg: SharedJpeg
    guesses: Guesses = field(default_factory=Guesses)
    slots: Slots = field(default_factory=Slots)
    stopping: threading.Event = field(default_factory=threading.Event)

    @classmethod
    def over(cls, backend: Backend) -> "Web":
        return cls(backend, Pairings(backend.home), SharedJpeg(backend))


def web() -> Web:
    """Only inside a request."""
    return current_app.extensions[EXTENSION]

"""Caps on the requests that hold a thread for long, so that some threads are always free."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from service.web.errors import Refused

CAPS = {
    "video": 8,
    "events": 16,
    "snapshot": 8,
    "aim": 2,
    "chart": 3,
    "teach": 1,
    "clip": 1,
    "ending": 6,
    "backup": 1,
    "history": 6,
    "csv": 1,
    "advise": 3,
}
_RETRY_SECONDS = 2


class Slots:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: dict[object, str] = {}

    def take(self, kind: str) -> object:
        with self._lock:
            if Counter(self._taken.values())[kind] >= CAPS[kind]:
                message = f"too many {kind} requests at once (the limit is {CAPS[kind]}); try again"
                raise Refused("busy", message, _RETRY_SECONDS)
            slot = object()
            self._taken[slot] = kind
            return slot

    def free(self, slot: object) -> None:
        """Freeing twice is harmless."""
        with self._lock:
            self._taken.pop(slot, None)

    @contextmanager
    def held(self, kind: str) -> Iterator[None]:
        slot = self.take(kind)
        try:
            yield
        finally:
            self.free(slot)

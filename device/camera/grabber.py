"""A thread that owns a live feed, since any call on a dying camera can block for many seconds."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Protocol

from device.camera.base import CLOSE_DEADLINE
from device.camera.raw import Raw
from device.errors import CameraError


class Feed(Protocol):
    def grab(self) -> bool:
        """Take in what comes next, and say whether that gave a fresh frame. Raises CameraError."""

    def retrieve(self) -> Raw | None:
        """The frame last grabbed; None if it is damaged."""

    def release(self) -> None: ...


class Grabber:
    """Grabs without pause, so that frames never queue, and retrieves only on demand."""

    def __init__(self, open_feed: Callable[[], Feed], explain: Callable[[Exception], str]) -> None:
        """`explain` words any error that is not a CameraError."""
        self._changed = threading.Condition()
        self._jobs: SimpleQueue[Callable[[Any], object]] = SimpleQueue()
        self._wanted = self._stopping = False
        self._grabbed: tuple[int, Raw] | None = None
        self._error: str | None = None
        self._thread = threading.Thread(target=self._run, args=(open_feed, explain), name="feed", daemon=True)
        self._thread.start()

    def next(self, deadline: float) -> tuple[int, Raw] | None:
        """The next frame to arrive, with its number; None if none does in time. Raises CameraError."""
        with self._changed:
            self._wanted = True
            self._changed.wait_for(lambda: self._grabbed or self._error, deadline)
            grabbed, self._grabbed, self._wanted = self._grabbed, None, False
        if grabbed is None and self._error:
            raise CameraError(self._error)
        return grabbed

    def submit(self, job: Callable[[Any], object]) -> None:
        """Run `job(feed)` between two frames."""
        self._jobs.put(job)

    def close(self) -> None:
        """A blocked thread is left behind; it releases the feed when that lets it go."""
        self._stopping = True
        self._thread.join(CLOSE_DEADLINE)

    def _run(self, open_feed: Callable[[], Feed], explain: Callable[[Exception], str]) -> None:
        feed, error = None, "the camera is closed"
        try:
            feed = open_feed()
            self._grab_all(feed)
        except Exception as caught:
            error = str(caught) if isinstance(caught, CameraError) else explain(caught)
        with self._changed:
            self._error = " ".join(error.split())
            self._changed.notify_all()
        if feed is not None:
            with suppress(Exception):
                feed.release()

    def _grab_all(self, feed: Feed) -> None:
        number = -1
        while not self._stopping:
            while not self._jobs.empty():
                self._jobs.get()(feed)
            if not feed.grab():
                continue
            number += 1
            if self._wanted and (raw := feed.retrieve()) is not None:
                with self._changed:
                    if self._wanted:
                        self._wanted, self._grabbed = False, (number, raw)
                        self._changed.notify_all()

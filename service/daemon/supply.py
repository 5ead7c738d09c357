"""Keeps a camera open: finds it, notices when it stops, and opens it again."""

import logging
import math
from collections.abc import Callable
from contextlib import suppress

from device.camera.base import Camera, CameraStarting, CameraStuck, Frame
from device.camera.focus import Focus
from device.errors import BadInput, CameraError

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0


class Supply:
    def __init__(self, opener: Callable[[], Camera], name: str) -> None:
        self.name = name
        self.camera: Camera | None = None
        self.fault: str | None = None
        self._open = opener
        self._retry_at = -math.inf
        self._outdated = False

    @property
    def focus(self) -> Focus | None:
        """None unless the camera is open and Upcard drives its lens."""
        return getattr(self.camera, "focus", None)

    def open_first(self) -> None:
        """For a source that is no camera: a bad file or name raises BadInput now, not as a status later."""
        with suppress(CameraError):
            self._adopt(self._open())

    def reopen_soon(self) -> None:
        """Not at once: the frame in hand may still need its camera."""
        self._outdated = True

    def next_frame(self, now: float, on_loss: Callable[[], None]) -> Frame | None:
        if self._outdated:
            self._outdated = False
            on_loss()
            self.close()
        try:
            if self.camera is None:
                if now < self._retry_at:
                    return None
                self._adopt(self._open())
            assert self.camera
            frame = self.camera.read()
        except CameraStarting:
            return None
        except Exception as error:  # whatever a driver raises, the page must stay up
            self.lose(error, now, on_loss)
            return None
        if self.fault:
            log.info("the camera is back")
            self.fault = None
        return frame

    def lose(self, error: Exception, now: float, on_loss: Callable[[], None]) -> None:
        """Raises CameraStuck when only a new process can help."""
        fault = str(error) if isinstance(error, CameraError | BadInput) else f"the camera failed: {error!r}"
        if fault != self.fault:
            log.error("%s", fault)
        self.fault, self._retry_at = fault, now + RETRY_SECONDS
        on_loss()  # before closing, which can take a second: the advice must go first
        self.close()
        if isinstance(error, CameraStuck):
            raise error

    def close(self) -> None:
        camera, self.camera = self.camera, None
        try:
            if camera:
                camera.close()
        except CameraStuck:
            raise
        except Exception as error:
            log.warning("the camera did not close cleanly: %s", error)

    def _adopt(self, camera: Camera) -> None:
        self.camera, self.name = camera, camera.name

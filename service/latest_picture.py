"""The viewers' picture. Each is written over the last, since a new one for every frame fragments the heap."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from device.camera.base import Image
from device.camera.frames import STREAMED_PIXELS, copy_within
from service.latest import Latest


class LatestPicture(Latest[Image | None]):
    """Upright BGR, sized to stream; None without a camera. Read its pixels only inside `lent`."""

    def __init__(self) -> None:
        super().__init__(None)
        self._in_use = threading.Lock()

    def offer(self, image: Image) -> None:
        """Dropped while the last one is lent, so that the frame loop never waits for a viewer."""
        if self._in_use.acquire(blocking=False):
            try:
                self.publish(copy_within(image, STREAMED_PIXELS, over=self.value))
            finally:
                self._in_use.release()

    @contextmanager
    def lent(self) -> Iterator[tuple[int, Image | None]]:
        """The serial and the picture, which must not be drawn on."""
        with self._in_use:
            yield self.wait(-1, 0)

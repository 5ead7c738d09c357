"""A thread that owns an OpenCV capture, since any call on a dying webcam can block for many seconds."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple

import cv2

from device.camera.base import CLOSE_DEADLINE, Image
from device.errors import CameraError

Job = Callable[[Any], object]
MJPG = int.from_bytes(b"MJPG", "little")


class Grabbed(NamedTuple):
    number: int
    data: Image  # one row of JPEG bytes, or rows of YUYV pairs or BGR triples


class Grabber:
    """Grabs without pause, so that frames never queue in the driver, and retrieves only on demand."""

    def __init__(self, open_capture: Callable[[], Any], before_release: Job) -> None:
        self._changed = threading.Condition()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._wanted = self._stopping = False
        self._grabbed: Grabbed | None = None
        self._error: str | None = None
        self._thread = threading.Thread(
            target=self._run, args=(open_capture, before_release), name="webcam", daemon=True
        )
        self._thread.start()

    def next(self, deadline: float) -> Grabbed:
        """The next frame to arrive. Raises CameraError."""
        with self._changed:
            self._wanted = True
            self._changed.wait_for(lambda: self._grabbed or self._error, deadline)
            grabbed, self._grabbed = self._grabbed, None
        if grabbed is None:
            raise CameraError(self._error or "the webcam has frozen; unplug it and plug it in again")
        return grabbed

    def submit(self, job: Job) -> None:
        """Run `job(capture)` between two frames."""
        self._jobs.put(job)

    def close(self) -> None:
        """A blocked thread is left behind; it releases the device when the driver lets it go."""
        self._stopping = True
        self._thread.join(CLOSE_DEADLINE)

    def _run(self, open_capture: Callable[[], Any], before_release: Job) -> None:
        capture, error = None, "the webcam is closed"
        try:
            capture = open_capture()
            self._grab_all(capture)
        except Exception as caught:
            error = str(caught) if isinstance(caught, CameraError) else f"the webcam failed: {caught}"
        with self._changed:
            self._error = " ".join(error.split())
            self._changed.notify_all()
        if capture is not None:
            with suppress(Exception):
                before_release(capture)
            capture.release()

    def _grab_all(self, capture: Any) -> None:
        number = -1
        while not self._stopping:
            while not self._jobs.empty():
                self._jobs.get()(capture)
            if not capture.grab():
                raise CameraError("the webcam sends no frames: it is unplugged, or another program has it")
            number += 1
            if self._wanted and (data := _retrieve(capture)) is not None:
                with self._changed:
                    self._wanted, self._grabbed = False, Grabbed(number, data)
                    self._changed.notify_all()


def _retrieve(capture: Any) -> Image | None:
    """OpenCV 4.11 gives unconverted pixels as one long row, and BGR ones too; 4.6 gives them in rows."""
    data = capture.retrieve()[1]
    if data is None or data.ndim == 3 or capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
        return data
    width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    whole = data.size in (2 * width * height, 3 * width * height)
    return data.reshape(height, width, -1) if whole else None

"""The interface that every frame source has."""

from typing import Any, Protocol

from numpy.typing import NDArray

from device.errors import CameraError

Image = NDArray[Any]  # uint8: BGR with three channels, or grey with none

USUAL_FPS = 15
IDLE_FPS = 5
CONTROL_FRAMES = 14  # until a control shows: 7 in the camera, the buffers queued before it, and a margin
FRAME_DEADLINE = 1.0  # seconds
FIRST_FRAME_DEADLINE = 4.0  # a sensor takes a moment to start
CLOSE_DEADLINE = 1.0


class CameraAbsent(CameraError):
    """There is no such camera, as opposed to one that is busy or broken."""


class CameraStarting(CameraError):
    """There is no frame yet, and nothing is wrong yet. Read again."""


class CameraStuck(CameraError):
    """The camera's driver hung while closing. Only a new process can use that camera again."""


class EndOfVideo(Exception):
    """A file that is not looped has no more frames."""


class Frame(Protocol):
    """One exposure. Pixels cost nothing until asked for, and can be asked for until the next `read`."""

    number: int  # zero-based, skipped frames counted
    time: float  # seconds on the source's own steady clock; never goes back, even when a file loops
    size: tuple[int, int]  # width and height of `image()`

    def small(self) -> Image:
        """A grey picture of the whole view, 128 to 320 pixels wide, made the cheapest way. Cached."""

    def image(self) -> Image:
        """The full BGR picture. Cached. It is only lent until the next `read` or `close`, and read-only."""


class Camera(Protocol):
    name: str  # "picamera", "webcam", "network", "file" or "demo"

    def read(self) -> Frame:
        """Wait for the newest frame. Raises CameraError within a second or two if none comes."""

    def set_idle(self, idle: bool) -> None:
        """Lower the frame rate while nothing happens and nobody watches."""

    def meter(self, paper_level: float | None) -> None:
        """Report the grey level (0-255) of card paper just read, so that exposure can suit it."""

    def close(self) -> None: ...

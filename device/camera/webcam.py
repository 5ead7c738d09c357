"""A USB webcam through OpenCV. Frames stay as the camera sent them until their pixels are asked for."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2

from device.camera.base import FIRST_FRAME_DEADLINE, FRAME_DEADLINE, IDLE_FPS, CameraAbsent, Frame, Image
from device.camera.exposure import Exposure, shutter_for
from device.camera.frames import LazyFrame, shrink
from device.camera.grabber import MJPG, Grabbed, Grabber
from device.errors import CameraError

DEVICES = Path("/dev")
_USUAL_SIZE = (1920, 1080)  # the driver gives the nearest that it has
_YUYV = int.from_bytes(b"YUYV", "little")
_V4L2_MANUAL, _V4L2_AUTOMATIC = 1, 3
_V4L2_SHUTTER_UNIT = 1e-4  # seconds
_EARLY = 0.75  # of a frame period: ask before the frame is due, or every other one would be missed
_JPEG_END = b"\xff\xd9"
_MOST_DAMAGED = 5


def open_webcam(index: int | None, size: tuple[int, int] | None, fps: int, mains_hz: int) -> "Webcam":
    if sys.platform != "linux":  # no device files, so a camera that will not open counts as absent
        try:
            return Webcam(lambda: cv2.VideoCapture(index or 0), size, fps, mains_hz)
        except CameraError as error:
            raise CameraAbsent(str(error)) from None
    device = find_device(index)
    return Webcam(lambda: cv2.VideoCapture(str(device), cv2.CAP_V4L2), size, fps, mains_hz)


def find_device(index: int | None) -> Path:
    """By USB identity unless a number is given: numbers move, and a Pi has many that are no webcam."""
    pattern = "v4l/by-id/*-video-index0" if index is None else f"video{index}"
    device = next(iter(sorted(DEVICES.glob(pattern))), None)
    if device is None or not device.exists():
        raise CameraAbsent("no webcam is connected" if index is None else f"there is no /dev/video{index}")
    if not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(f"cannot open {device}; run `sudo adduser $USER video` and log in again")
    return device


class Webcam:
    name = "webcam"

    def __init__(
        self,
        open_capture: Callable[[], Any],
        size: tuple[int, int] | None,
        fps: int,
        mains_hz: int,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._fps, self._clock, self._sleep = fps, clock, sleep
        self._idle, self._read_at = False, 0.0
        self._grabber = Grabber(lambda: _prepared(open_capture(), size or _USUAL_SIZE, fps), _hand_back)
        try:
            self._size = self._first_size()
        except CameraError:
            self.close()
            raise
        self.about = f"webcam, {self._size[0]}x{self._size[1]}"
        self._exposure = Exposure(_WebcamControls(self._grabber, mains_hz))

    def read(self) -> Frame:
        rate = min(self._fps, IDLE_FPS) if self._idle else self._fps
        self._sleep(max(0.0, self._read_at + _EARLY / rate - self._clock()))
        grabbed = self._next_whole(FRAME_DEADLINE)
        self._read_at = self._clock()
        frame = _WebcamFrame(grabbed, self._read_at, self._size)
        self._exposure.see(frame)
        return frame

    def set_idle(self, idle: bool) -> None:
        """Only fewer frames are taken: changing a webcam's own rate restarts its stream."""
        self._idle = idle

    def meter(self, paper_level: float | None) -> None:
        self._exposure.paper(paper_level)

    def close(self) -> None:
        self._grabber.close()

    def _first_size(self) -> tuple[int, int]:
        height, width = _decoded(self._next_whole(FIRST_FRAME_DEADLINE).data).shape[:2]
        return width, height

    def _next_whole(self, deadline: float) -> Grabbed:
        """USB loses a packet now and then, and half a JPEG decodes as half a table."""
        for _ in range(_MOST_DAMAGED):
            grabbed = self._grabber.next(deadline)
            if not _is_jpeg(grabbed.data) or _JPEG_END in grabbed.data.tobytes().rstrip(b"\0")[-1024:]:
                break
        return grabbed  # some cameras never send the end marker


class _WebcamFrame(LazyFrame):
    def __init__(self, grabbed: Grabbed, time: float, size: tuple[int, int]) -> None:
        super().__init__(grabbed.number, time, size)
        self._data = grabbed.data

    def _make_small(self) -> Image:
        if _is_jpeg(self._data):  # at an eighth of the size, libjpeg skips nearly all of its work
            return shrink(_from_jpeg(self._data, cv2.IMREAD_REDUCED_GRAYSCALE_8))
        return shrink(self._data[:, :, 0] if self._data.shape[2] == 2 else self._data)

    def _make_image(self) -> Image:
        return _decoded(self._data)


class _WebcamControls:
    """Many webcams lack some of these controls; OpenCV then just returns False."""

    def __init__(self, grabber: Grabber, mains_hz: int) -> None:
        self._grabber, self._mains_hz = grabber, mains_hz

    def automatic(self) -> None:
        self._grabber.submit(_automatic)

    def find_focus(self) -> None:
        self._grabber.submit(_autofocus)

    def focusing(self) -> bool:
        return False

    def hold(self) -> bool:
        """A webcam does not say whether it found focus, so it gets a second try once cards are seen."""
        self._grabber.submit(_manual)
        return False

    def scale(self, factor: float) -> None:
        def job(capture: Any) -> None:
            wanted = max(1.0, capture.get(cv2.CAP_PROP_EXPOSURE)) * _V4L2_SHUTTER_UNIT * factor
            shutter = shutter_for(wanted, self._mains_hz)
            capture.set(cv2.CAP_PROP_EXPOSURE, max(1, round(shutter / _V4L2_SHUTTER_UNIT)))

        self._grabber.submit(job)


def _prepared(capture: Any, size: tuple[int, int], fps: int) -> Any:
    if not capture.isOpened():
        raise CameraError("the webcam cannot be opened: it is not a camera, or another program has it")
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)  # USB 2 is too slow for large uncompressed frames
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    capture.set(cv2.CAP_PROP_FPS, fps)
    if capture.get(cv2.CAP_PROP_FOURCC) in (MJPG, _YUYV):
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    return capture


def _automatic(capture: Any) -> None:
    capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L2_AUTOMATIC)
    capture.set(cv2.CAP_PROP_AUTO_WB, 1)


def _autofocus(capture: Any) -> None:
    capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)


def _hand_back(capture: Any) -> None:
    """A webcam keeps its controls, and the next program expects a normal picture."""
    _automatic(capture)
    _autofocus(capture)


def _manual(capture: Any) -> None:
    """Some webcams jump to an old manual value, so the automatic one is read first and written back."""
    for switch, off, control in (
        (cv2.CAP_PROP_AUTO_EXPOSURE, _V4L2_MANUAL, cv2.CAP_PROP_EXPOSURE),
        (cv2.CAP_PROP_AUTO_WB, 0, cv2.CAP_PROP_WB_TEMPERATURE),
        (cv2.CAP_PROP_AUTOFOCUS, 0, cv2.CAP_PROP_FOCUS),
    ):
        found = capture.get(control)
        if capture.set(switch, off) and found >= 0:
            capture.set(control, found)


def _is_jpeg(data: Image) -> bool:
    return data.ndim < 3


def _from_jpeg(data: Image, flags: int) -> Image:
    picture = cv2.imdecode(data.reshape(-1), flags) if data.size else None
    if picture is None:
        raise CameraError("the webcam sent a damaged frame; try another USB socket or cable")
    return picture


def _decoded(data: Image) -> Image:
    if _is_jpeg(data):
        return _from_jpeg(data, cv2.IMREAD_COLOR)
    return cv2.cvtColor(data, cv2.COLOR_YUV2BGR_YUYV) if data.shape[2] == 2 else data

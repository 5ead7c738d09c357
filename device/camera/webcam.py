"""A webcam through OpenCV."""

import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cv2

from device.camera.base import FIRST_FRAME_DEADLINE, FRAME_DEADLINE, Frame, Image
from device.camera.exposure import Exposure
from device.camera.focus import Focus
from device.camera.grabber import Grabber
from device.camera.pace import Pace
from device.camera.raw import Raw, RawFrame
from device.camera.webcam_controls import WebcamControls, WebcamLens, hand_back
from device.errors import CameraError
from device.system.webcams import has_v4l2

REPEATS_FOR = 2.0  # seconds; a real sensor's noise makes every frame differ
_USUAL_SIZE = (1920, 1080)  # the driver gives the nearest that it has
_MJPG, _YUYV = (int.from_bytes(code, "little") for code in (b"MJPG", b"YUYV"))
_JPEG_END = b"\xff\xd9"
_MOST_DAMAGED = 5
_BLANK = 4.0  # grey levels of spread: black and burnt-out pictures have no noise, and show no cards
_REPLUG = "unplug it and plug it in again"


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
        self._pace = Pace(fps, clock, sleep)
        self._has_lens = False
        self._fingerprint, self._changed_at = -1, 0.0
        self._grabber = Grabber(
            lambda: self._open_feed(open_capture(), size or _USUAL_SIZE, fps),
            lambda error: f"the webcam failed: {error}",
        )
        try:
            first = self._first_live_frame()
        except CameraError:
            self.close()
            raise
        self.about = f"webcam, {first.size[0]}x{first.size[1]}"
        self._exposure = Exposure(WebcamControls(self._grabber, mains_hz)) if has_v4l2() else None
        self.focus = Focus(WebcamLens(self._grabber)) if self._has_lens else None

    def read(self) -> Frame:
        frame = self._next(FRAME_DEADLINE)
        if self._exposure:
            self._exposure.see(frame)
        if self.focus:
            self.focus.see(frame)
        return frame

    def set_idle(self, idle: bool) -> None:
        """Only fewer frames are taken: changing a webcam's own rate restarts its stream."""
        self._pace.idle = idle

    def meter(self, paper_level: float | None) -> None:
        if self._exposure:
            self._exposure.paper(paper_level)

    def close(self) -> None:
        self._grabber.close()

    def _open_feed(self, capture: Any, size: tuple[int, int], fps: int) -> "_WebcamFeed":
        feed = _WebcamFeed(capture, size, fps)
        self._has_lens = has_v4l2() and capture.get(cv2.CAP_PROP_AUTOFOCUS) >= 0
        return feed

    def _first_live_frame(self) -> Frame:
        """Waits for the picture to change, so that reopening a stuck webcam does not make it seem live."""
        first = frame = self._next(FIRST_FRAME_DEADLINE)
        fingerprint = self._fingerprint
        while self._fingerprint == fingerprint and not _is_blank(first):
            frame = self._next(FIRST_FRAME_DEADLINE)
        return frame

    def _next(self, deadline: float) -> Frame:
        self._pace.wait()
        grabbed = self._grabber.next(deadline)
        if grabbed is None:
            raise CameraError(f"the webcam has frozen; {_REPLUG}")
        number, raw = grabbed
        frame = RawFrame(number, self._pace.taken(), raw)
        fingerprint = zlib.crc32(raw.data.reshape(-1)[::61].tobytes())
        stuck = frame.time - self._changed_at > REPEATS_FOR
        if fingerprint != self._fingerprint or (stuck and _is_blank(frame)):
            self._fingerprint, self._changed_at = fingerprint, frame.time
        elif stuck:
            raise CameraError(f"the webcam repeats one picture; open its privacy shutter, or {_REPLUG}")
        return frame


class _WebcamFeed:
    def __init__(self, capture: Any, size: tuple[int, int], fps: int) -> None:
        if not capture.isOpened():
            raise CameraError("the webcam cannot be opened: it is not a camera, or another program has it")
        self.capture, self._damaged = capture, 0
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)  # USB 2 is too slow for large uncompressed frames
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        capture.set(cv2.CAP_PROP_FPS, fps)
        self._format = capture.get(cv2.CAP_PROP_FOURCC)
        if has_v4l2() and self._format in (_MJPG, _YUYV):
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        self._size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def grab(self) -> bool:
        if not self.capture.grab():
            raise CameraError("the webcam sends no frames: it is unplugged, or another program has it")
        return True

    def retrieve(self) -> Raw | None:
        """OpenCV 4.11 gives unconverted pixels as one long row, and BGR ones too; 4.6 gives them in rows."""
        data, (width, height) = self.capture.retrieve()[1], self._size
        if data is None or not data.size:
            return None
        if data.ndim == 3:
            return Raw(data, (data.shape[1], data.shape[0]))
        if self._format == _MJPG:
            return None if self._is_torn(data) else Raw(data, self._size)
        whole = data.size in (2 * width * height, 3 * width * height)
        return Raw(data.reshape(height, width, -1), self._size) if whole else None

    def release(self) -> None:
        if has_v4l2():
            with suppress(Exception):
                hand_back(self.capture)
        self.capture.release()

    def _is_torn(self, jpeg: Image) -> bool:
        """USB loses a packet now and then, and half a JPEG decodes as half a table."""
        self._damaged = 0 if _JPEG_END in jpeg.tobytes().rstrip(b"\0")[-1024:] else self._damaged + 1
        return 0 < self._damaged < _MOST_DAMAGED  # some cameras never send the end marker


def _is_blank(frame: Frame) -> bool:
    return float(frame.small().std()) < _BLANK

"""Exposure, white balance and focus in V4L2's terms. For a control that a webcam lacks, nothing happens."""

from typing import Any

import cv2

from device.camera.exposure import shutter_for
from device.camera.grabber import Grabber

_MANUAL, _AUTOMATIC = 1, 3
_SHUTTER_UNIT = 1e-4  # seconds
_SCAN_FRAMES = 45  # a webcam does not say when it has found focus


class WebcamControls:
    def __init__(self, grabber: Grabber, mains_hz: int) -> None:
        self._grabber, self._mains_hz = grabber, mains_hz

    def automatic(self) -> None:
        self._grabber.submit(lambda feed: _automatic(feed.capture))

    def hold(self) -> None:
        def job(feed: Any) -> None:
            _freeze(feed.capture, cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL, cv2.CAP_PROP_EXPOSURE)
            _freeze(feed.capture, cv2.CAP_PROP_AUTO_WB, 0, cv2.CAP_PROP_WB_TEMPERATURE)

        self._grabber.submit(job)

    def scale(self, factor: float) -> None:
        def job(feed: Any) -> None:
            wanted = max(1.0, feed.capture.get(cv2.CAP_PROP_EXPOSURE)) * _SHUTTER_UNIT * factor
            shutter = shutter_for(wanted, self._mains_hz)
            feed.capture.set(cv2.CAP_PROP_EXPOSURE, max(1, round(shutter / _SHUTTER_UNIT)))

        self._grabber.submit(job)


class WebcamLens:
    def __init__(self, grabber: Grabber) -> None:
        self._grabber = grabber

    def scan(self) -> None:
        self._grabber.submit(lambda feed: feed.capture.set(cv2.CAP_PROP_AUTOFOCUS, 1))

    def has_scanned(self, frames: int) -> bool:
        return frames >= _SCAN_FRAMES

    def hold(self) -> bool:
        self._grabber.submit(
            lambda feed: _freeze(feed.capture, cv2.CAP_PROP_AUTOFOCUS, 0, cv2.CAP_PROP_FOCUS)
        )
        return True


def hand_back(capture: Any) -> None:
    """A webcam keeps its controls, and the next program expects a normal picture."""
    _automatic(capture)
    capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)


def _automatic(capture: Any) -> None:
    capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTOMATIC)
    capture.set(cv2.CAP_PROP_AUTO_WB, 1)


def _freeze(capture: Any, switch: int, off: int, control: int) -> None:
    """Some webcams jump to an old manual value, so the automatic one is read first and written back."""
    found = capture.get(control)
    if capture.set(switch, off) and found >= 0:
        capture.set(control, found)

"""How each system finds and opens a webcam, and why it would not."""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2

from device import system
from device.camera.base import CameraAbsent
from device.errors import CameraError

DEVICES = Path("/dev")
_ANSWER_SECONDS = 5
_MACOS_REFUSES = (
    "macOS has not let Upcard use the camera; answer its question with Allow, or switch your terminal on"
    " in System Settings > Privacy & Security > Camera and start Upcard again"
)
_WINDOWS_REFUSES = (
    "no webcam can be opened; plug one in, close any program that is using it, and let desktop apps use it"
    " in Settings > Privacy & security > Camera"
)


def has_v4l2() -> bool:
    """Elsewhere OpenCV's controls and raw formats mean other things, so they are left alone."""
    return system.NAME == "linux"


def capture_opener(index: int | None) -> Callable[[], Any]:
    """What it returns may block, and gives an OpenCV capture. Raises CameraAbsent or CameraError."""
    if has_v4l2():
        device = find_device(index)
        return lambda: cv2.VideoCapture(str(device), cv2.CAP_V4L2)
    # On this thread, since macOS can ask for permission only from the main one.
    # DirectShow opens at once, where Windows' default can take a minute.
    capture = cv2.VideoCapture(index or 0, cv2.CAP_DSHOW if system.NAME == "windows" else cv2.CAP_ANY)
    if capture.isOpened():
        return lambda: capture
    if system.NAME == "macos" and _macos_cameras() > (index or 0):
        raise CameraError(_MACOS_REFUSES)
    raise CameraAbsent(_WINDOWS_REFUSES if system.NAME == "windows" else "no webcam is connected")


def find_device(index: int | None) -> Path:
    """By USB identity unless a number is given: numbers move, and a Pi has many that are no webcam."""
    pattern = "v4l/by-id/*-video-index0" if index is None else f"video{index}"
    device = next(iter(sorted(DEVICES.glob(pattern))), None)
    if device is None or not device.exists():
        raise CameraAbsent("no webcam is connected" if index is None else f"there is no /dev/video{index}")
    if not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(f"cannot open {device}; run `sudo adduser $USER video` and log in again")
    return device


def _macos_cameras() -> int:
    """This list needs no permission. If it cannot be had, a Mac is taken to have its built-in camera."""
    with suppress(OSError, ValueError, KeyError, subprocess.SubprocessError):
        command = ["system_profiler", "-json", "SPCameraDataType"]
        answer = subprocess.run(command, capture_output=True, timeout=_ANSWER_SECONDS)
        return len(json.loads(answer.stdout)["SPCameraDataType"])
    return 1

"""From a source's name to an open camera."""

import re
from pathlib import Path

from device.camera.address import Address
from device.camera.base import USUAL_FPS, Camera, CameraAbsent
from device.camera.file import FileCamera
from device.errors import BadInput


def open_camera(
    source: str,
    *,
    size: tuple[int, int] | None = None,
    fps: int = USUAL_FPS,
    mains_hz: int = 0,
    focus_metres: float = 0.0,
) -> Camera:
    """Open `auto`, `picamera`, `webcam[:N]`, an address or a file. Raises CameraError or BadInput."""
    if isinstance(source, Address):
        from device.camera.network import NetworkCamera

        return NetworkCamera(source, fps)
    name = source.strip().lower()
    if name in ("auto", "picamera"):
        from device.camera.picamera import PiCamera

        try:
            return PiCamera(size, fps, mains_hz, focus_metres)
        except CameraAbsent as absent:  # a camera that is there but broken must be reported, not replaced
            if name == "picamera":
                raise
            try:
                return _open_webcam(None, size, fps, mains_hz)
            except CameraAbsent as also_absent:
                raise CameraAbsent(f"{absent}, and {also_absent}") from None
    if webcam := re.fullmatch(r"(?:webcam|/dev/video(?=\d))(?::?([0-9]{1,3}))?", name):
        return _open_webcam(int(webcam[1]) if webcam[1] else None, size, fps, mains_hz)
    if not name or (re.fullmatch(r"[\w:-]{1,40}", name) and not Path(source).exists()):
        raise BadInput(
            f"source {source!r} is not auto, picamera, webcam, webcam:N, demo, an address or a file"
        )
    return FileCamera(source, live=True)


def _open_webcam(index: int | None, size: tuple[int, int] | None, fps: int, mains_hz: int) -> Camera:
    from device.camera.webcam import Webcam
    from device.system.webcams import capture_opener

    return Webcam(capture_opener(index), size, fps, mains_hz)

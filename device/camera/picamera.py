"""A Raspberry Pi camera module through picamera2: the whole view, with a free small picture beside it."""

import atexit
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from device.camera.base import (
    CLOSE_DEADLINE,
    FIRST_FRAME_DEADLINE,
    FRAME_DEADLINE,
    IDLE_FPS,
    CameraAbsent,
    CameraStuck,
    Frame,
    Image,
)
from device.camera.exposure import Exposure
from device.camera.focus import Focus
from device.camera.frames import LazyFrame
from device.camera.picamera_controls import PiControls, PiLens
from device.errors import CameraError

Size = tuple[int, int]

# The binned mode that sees the whole sensor. Left to guess, picamera2 often picks a centre crop.
FULL_VIEW_MODES: dict[str, tuple[Size, int]] = {
    "ov5647": ((1296, 972), 10),
    "imx219": ((1640, 1232), 10),
    "imx708": ((2304, 1296), 10),
    "imx477": ((2028, 1520), 12),
}
_LONGEST_SIDE = 2400  # an unlisted sensor is halved until it is within this
_WHOLE_VIEW = 0.95  # of the sensor
_LORES_WIDTH = 256  # a multiple of 128, so no model pads its rows
_BUFFERS = 3  # one lent to the pipeline and two being filled; during a long step, one of those waits

_closing: list[threading.Thread] = []  # libcamera has one state for the whole process


class PiCamera:
    name = "picamera"

    def __init__(
        self,
        size: Size | None,
        fps: int,
        mains_hz: int,
        focus_metres: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._fps, self._clock = fps, clock
        self._rate, self._idle = fps, False
        self._frame: _PiFrame | None = None
        self._number, self._stamp = -1, 0
        self._camera = _acquire(import_picamera2().Picamera2)
        try:
            self._configure(size)
            self._controls = PiControls(self._camera, mains_hz)
            self._controls.frame_rate(fps)
            self._controls.automatic()  # now, so that a libcamera that lacks these controls fails here
            if focus_metres:
                self._controls.focus_at(1 / focus_metres)
            self._camera.start()
        except Exception as error:  # libcamera's bindings raise several kinds
            self.close()
            raise CameraError(f"the Pi camera did not start: {error}") from None
        self._exposure = Exposure(self._controls)
        finds_focus = self._controls.has_focus_motor and not focus_metres
        self.focus = Focus(PiLens(self._controls)) if finds_focus else None

    def read(self) -> Frame:
        try:
            self._release()
            deadline = FRAME_DEADLINE if self._number >= 0 else FIRST_FRAME_DEADLINE
            request = self._camera.capture_request(wait=deadline)
            self._controls.metadata = request.get_metadata()
            self._count(self._controls.metadata)
            self._frame = frame = _PiFrame(self._number, self._clock(), self._size, request)
        except TimeoutError:
            raise CameraError("the Pi camera sends no frames; switch off and reseat its ribbon") from None
        except Exception as error:
            raise CameraError(f"the Pi camera failed: {error}") from None
        self._exposure.see(frame)
        if self.focus:
            self.focus.see(frame)
        self._set_rate()
        return frame

    def set_idle(self, idle: bool) -> None:
        self._idle = idle

    def meter(self, paper_level: float | None) -> None:
        self._exposure.paper(paper_level)

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            atexit.unregister(camera.close)  # or a close that hangs would hang the exit too
            closer = threading.Thread(target=self._shut, args=(camera,), name="camera-close", daemon=True)
            _closing[:] = [closer]
            closer.start()
            closer.join(CLOSE_DEADLINE)

    def _set_rate(self) -> None:
        """The rate stays up during a focus scan, which takes the same number of frames at any rate."""
        slow = self._idle and not (self.focus and self.focus.scanning)
        rate = min(self._fps, IDLE_FPS) if slow else self._fps
        if rate != self._rate:
            self._rate = rate
            self._controls.frame_rate(rate)

    def _shut(self, camera: Any) -> None:
        # A capture that timed out stays queued, and closing would wait behind it for ever.
        for step in (camera.cancel_all_and_flush, self._release, camera.close):
            with suppress(Exception):
                step()

    def _release(self) -> None:
        frame, self._frame = self._frame, None
        if frame:
            frame.give_back()

    def _configure(self, size: Size | None) -> None:
        model = str(self._camera.camera_properties.get("Model", ""))
        modes = _sensor_modes(model, self._camera.sensor_resolution, size)
        for mode in modes:
            share = self._use_mode(mode, size or modes[0]["output_size"])
            if share >= _WHOLE_VIEW:
                break
        self._size = tuple(self._camera.camera_configuration()["main"]["size"])
        self.about = f"Pi camera {model}, {self._size[0]}x{self._size[1]}, {share:.0%} of the sensor"

    def _use_mode(self, sensor: dict[str, Any], size: Size) -> float:
        """Gives the share of the sensor that it sees."""
        camera = self._camera
        main = _fitted(sensor["output_size"], size)
        camera.configure(
            camera.create_preview_configuration(  # unlike a video configuration, it has full-range luma
                main={"size": main, "format": "RGB888"},  # which is B, G, R in memory
                lores={"size": _fitted(main, (_LORES_WIDTH, _LORES_WIDTH)), "format": "YUV420"},
                raw=None,
                sensor=sensor,
                buffer_count=_BUFFERS,
                display=None,
            )
        )
        _, _, width, height = camera.camera_controls["ScalerCrop"][1]
        return width * height / (camera.sensor_resolution[0] * camera.sensor_resolution[1])

    def _count(self, metadata: dict[str, Any]) -> None:
        """Frames that were dropped while the pipeline worked still have their numbers."""
        stamp, microseconds = metadata.get("SensorTimestamp", 0), metadata.get("FrameDuration")
        passed = round((stamp - self._stamp) / 1000 / microseconds) if microseconds and self._stamp else 1
        self._number, self._stamp = self._number + max(1, passed), stamp


class _PiFrame(LazyFrame):
    """Borrows the camera's buffers until the next `read`. The full picture is read where it lies."""

    def __init__(self, number: int, time: float, size: Any, request: Any) -> None:
        super().__init__(number, time, size)
        self._request, self._loan = request, ExitStack()
        self._loan.callback(request.release)

    def give_back(self) -> None:
        self._image = None  # picamera2 cannot unmap a buffer while an array refers to it
        self._loan.close()

    def _make_small(self) -> Image:
        width, height = self._request.config["lores"]["size"]
        return self._request.make_array("lores")[:height, :width]  # the luma plane, less its padding

    def _make_image(self) -> Image:
        from picamera2 import MappedArray

        return self._loan.enter_context(MappedArray(self._request, "main", write=False)).array


def import_picamera2() -> Any:
    """Raises CameraAbsent where it is not installed, and CameraError where it is but cannot load."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # it would repeat our error on every retry
    try:
        import picamera2
    except Exception as error:  # a numpy clash is a ValueError
        if isinstance(error, ModuleNotFoundError) and error.name in ("picamera2", "libcamera"):
            raise CameraAbsent(f"{error.name} is not installed") from None
        cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
        raise CameraError(f"picamera2 cannot be loaded ({cause}); run `upcard doctor`") from None
    return picamera2


def _acquire(camera_class: Any) -> Any:
    for closer in _closing:
        closer.join(FIRST_FRAME_DEADLINE)
        if closer.is_alive():
            raise CameraStuck("the Pi camera's driver hangs; Upcard must be restarted")
    try:
        listed = camera_class.global_camera_info()
    except Exception as error:
        raise CameraError(f"libcamera cannot list the cameras: {error}") from None
    position = next((at for at, info in enumerate(listed) if "/usb" not in info["Id"]), None)
    if position is None:
        raise CameraAbsent("no Pi camera is connected")
    camera = camera_class.__new__(camera_class)
    try:
        camera.__init__(position)
    except Exception as error:
        with suppress(AttributeError, OSError):
            os.close(camera.notifyme_w)  # picamera2 leaks this on every failed try, and we try for ever
        cause = str(error.__context__ or error)  # picamera2 wraps the reason in a generic error
        if "busy" in cause.lower():
            raise CameraError("the Pi camera is busy: another program is using it") from None
        raise CameraError(f"the Pi camera cannot be opened: {cause}") from None
    return camera


def _sensor_modes(model: str, resolution: Size, size: Size | None) -> list[dict[str, Any]]:
    """To be tried in turn, since the half-size mode of an unlisted sensor may be a crop."""
    known = next((mode for name, mode in FULL_VIEW_MODES.items() if model.startswith(name)), None)
    sizes = [known[0], resolution] if known else [resolution]
    while max(sizes[0]) > _LONGEST_SIDE:
        sizes.insert(0, (sizes[0][0] // 2, sizes[0][1] // 2))
    while size and len(sizes) > 1 and size[0] > sizes[0][0] and size[1] > sizes[0][1]:
        del sizes[0]
    return [{"output_size": each, **({"bit_depth": known[1]} if known else {})} for each in sizes[:2]]


def _fitted(shape: Size, box: Size) -> Size:
    """The largest even size of this shape within both. Any other shape would be cropped from the view."""
    scale = min(1.0, box[0] / shape[0], box[1] / shape[1])
    return round(shape[0] * scale) // 2 * 2, round(shape[1] * scale) // 2 * 2

"""A camera whose thread completes queued requests, and the manager that hands them to picamera2."""

import os
import queue
import threading
import time
from types import SimpleNamespace

import cv2

from . import sensor
from .values import ControlId, Rectangle, Size

_ROW_ALIGNMENT = 96  # odder than any real one, so that every size has padding
_AUTOMATIC = {"ExposureTime": 23_000, "AnalogueGain": 2.0, "ColourGains": (1.9, 1.6), "LensPosition": 1.75}


class FrameMetadata:
    Status = SimpleNamespace(Success="success")


class Request:
    Status = SimpleNamespace(Complete="complete")

    def __init__(self, cookie):
        self.cookie, self.status = cookie, "complete"
        self.buffers, self.metadata, self.controls = {}, {}, {}
        self.add_buffer, self.set_control = self.buffers.__setitem__, self.controls.__setitem__
        self.reuse = self.controls.clear


class _Stream:
    def __init__(self, modes):
        self.stream = self
        self.formats = SimpleNamespace(
            pixel_formats=sorted({f"SRGGB{depth}_CSI2P" for _, depth, _ in modes}),
            sizes=lambda name: [Size(*size) for size, depth, _ in modes if str(depth) in name],
        )


class CameraConfiguration(list):
    Status = SimpleNamespace(Valid=0, Adjusted=1, Invalid=2)
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            planar = stream.pixel_format == "YUV420"
            stream.stride = (stream.size.width * (1 if planar else 3) // _ROW_ALIGNMENT + 1) * _ROW_ALIGNMENT
            stream.frame_size = stream.stride * stream.size.height * (3 if planar else 2) // 2
        return self.Status.Valid


class Camera:
    """Tests set `busy`, `frozen`, `stop_allowed` and `finds_focus`, and read `applied`."""

    def __init__(self, model, manager):
        self._manager, self._model = manager, model
        self._modes = sensor.MODES.get(model[:6], sensor.MODES["other"])
        self._whole = self._seen = self._modes[-1][2]
        self.id = "/base/scb/pcie/usb@0,0-1:1.0-046d:0825" if model == "usb" else f"/base/i2c@1/{model}@1a"
        self.properties = {ControlId("Model"): model, ControlId("ColorFilterArrangement"): 0}
        self.busy = self.frozen = self.running = False
        self.finds_focus = True
        self.stop_allowed = threading.Event()
        self.stop_allowed.set()
        self.applied = {}
        self.frames_per_request = 1
        picture = os.environ.get("STAND_IN_PICTURE")
        self._picture = cv2.imread(picture) if picture else sensor.table()

    @property
    def controls(self):
        crop = Rectangle(*((w - s) // 2 for w, s in zip(self._whole, self._seen, strict=True)), *self._seen)
        limits = {
            "ExposureTime": (26, 1_000_000),
            "AnalogueGain": (1.0, 16.0),
            "AwbEnable": (False, True),
            "ColourGains": (0.0, 32.0),
            "FrameDurationLimits": (25_000, 1_000_000),
            "NoiseReductionMode": (0, 4),
            "AeFlickerMode": (0, 1),
            "AeFlickerPeriod": (100, 1_000_000),
            "ScalerCrop": (Rectangle(0, 0, 64, 64), crop),
        }
        if self._model.startswith("imx708"):
            limits |= {"AfMode": (0, 2), "AfTrigger": (0, 1), "LensPosition": (0.0, 15.0)}
        return {ControlId(n): SimpleNamespace(min=a, max=b, default=a) for n, (a, b) in limits.items()}

    def acquire(self):
        if self.busy:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.busy = True

    def release(self):
        self.busy = False

    def generate_configuration(self, roles):
        return CameraConfiguration(_Stream(self._modes) for _ in roles)

    def configure(self, configuration):
        chosen = configuration.sensor_config
        self.mode = (chosen.output_size.width, chosen.output_size.height), chosen.bit_depth
        self._seen = next(seen for *mode, seen in self._modes if tuple(mode) == self.mode)
        self._bytes = {}
        for stream in configuration:
            size = stream.size.width, stream.size.height
            self._bytes[stream] = sensor.encoded(
                sensor.view(self._picture, self._whole, self._seen, size), stream
            )

    def create_request(self, cookie):
        return Request(cookie)

    def start(self, controls):
        self._apply(controls)
        self._queued, self.running = queue.SimpleQueue(), True
        self._thread = threading.Thread(target=self._expose, daemon=True)
        self._thread.start()

    def queue_request(self, request):
        self._queued.put(request)

    def stop(self):
        self.stop_allowed.wait()
        self.running = False
        self._queued.put(None)
        self._thread.join()

    def _apply(self, controls):
        self.applied |= {control.name: value for control, value in controls.items()}
        for name in ("ExposureTime", "AnalogueGain"):
            if self.applied.get(name + "Mode") == 0:
                self.applied[name] = 0

    def _expose(self):
        stamp = 0
        while (request := self._queued.get()) and self.running:
            self._apply(request.controls)
            duration = self.applied["FrameDurationLimits"][1]
            time.sleep(duration / 1e6 * self._manager.slowness)
            if self.frozen:  # a loose ribbon: no frame and no error
                continue
            for stream, buffer in request.buffers.items():
                buffer.memory[:] = self._bytes[stream]
            stamp += 1000 * duration * self.frames_per_request
            found = {name: self.applied.get(name) or value for name, value in _AUTOMATIC.items()}
            found |= {"SensorTimestamp": stamp, "FrameDuration": duration}
            if self.applied.get("AfMode") == 1:
                found["AfState"] = 2 if self.finds_focus else 3
            request.metadata = {ControlId(name): value for name, value in found.items()}
            self._manager.complete(request)


class CameraManager:
    _only = None
    slowness = 1.0  # tests shorten the wait for each frame

    def __init__(self):
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
        self._ready, self._lock = [], threading.Lock()
        self.plug_in(*os.environ.get("STAND_IN_CAMERAS", "").split())

    @classmethod
    def singleton(cls):
        cls._only = cls._only or cls()
        return cls._only

    def plug_in(self, *models):
        self.cameras = [Camera(model, self) for model in models]
        return self.cameras

    def complete(self, request):
        with self._lock:
            self._ready.append(request)
            os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        with self._lock:
            ready, self._ready = self._ready, []
            if ready:
                os.eventfd_read(self.event_fd)
        return ready

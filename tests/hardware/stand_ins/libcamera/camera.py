"""A camera whose thread completes queued requests, and the manager that hands them to picamera2."""

import os
import queue
import threading
import time
from collections import deque
from types import SimpleNamespace

from . import sensor
from .lens import Lens
from .values import ControlId, Rectangle, Size

_ROW_ALIGNMENT = 96  # odder than any real one, so that every size has padding
_AUTOMATIC = {"ExposureTime": 23_000, "AnalogueGain": 2.0, "ColourGains": (1.9, 1.6)}
_CONTROL_DELAY = 7  # frames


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
    """Tests set `busy`, `frozen`, `stop_allowed`, `picture` and `light`, and read `applied` and `seconds`.

    Given a semaphore as its `shutter`, it makes one frame for each release.
    """

    def __init__(self, model, manager):
        self._manager, self._model = manager, model
        self._modes = sensor.MODES.get(model[:6], sensor.MODES["other"])
        self._whole = self._seen = self._modes[-1][2]
        self.id = "/base/scb/pcie/usb@0,0-1:1.0-046d:0825" if model == "usb" else f"/base/i2c@1/{model}@1a"
        self.properties = {ControlId("Model"): model, ControlId("ColorFilterArrangement"): 0}
        self.busy = self.frozen = self.running = False
        self.lens = Lens() if model.startswith("imx708") else None
        self.light, self.seconds, self.shutter = 1.0, 0.0, None
        self._streams = []
        self.stop_allowed = threading.Event()
        self.stop_allowed.set()
        self.applied = {}
        self.frames_per_request = 1
        self.picture = sensor.table()

    @property
    def controls(self):
        limits = {
            "ExposureTime": (26, 1_000_000),
            "ExposureTimeMode": (0, 1),
            "AnalogueGain": (1.0, 16.0),
            "AnalogueGainMode": (0, 1),
            "AwbEnable": (False, True),
            "ColourGains": (0.0, 32.0),
            "FrameDurationLimits": (25_000, 1_000_000),
            "NoiseReductionMode": (0, 4),
            "AeFlickerMode": (0, 1),
            "AeFlickerPeriod": (100, 1_000_000),
            "ScalerCrop": (Rectangle(0, 0, 64, 64), self._centred(self._seen)),
        }
        if self._streams:  # as on a Pi 5: each stream's own crop, in place of the least and the most
            crops = [self._centred(self._crop_for(stream)) for stream in self._streams]
            limits["ScalerCrops"] = (crops[0], crops[-1])
        if self.lens:
            limits |= {"AfMode": (0, 2), "AfTrigger": (0, 1), "LensPosition": (0.0, 15.0)}
        return {ControlId(n): SimpleNamespace(min=a, max=b, default=a) for n, (a, b) in limits.items()}

    def _centred(self, size):
        return Rectangle(*((whole - part) // 2 for whole, part in zip(self._whole, size, strict=True)), *size)

    def _crop_for(self, stream):
        return sensor.shaped(self._seen, (stream.size.width, stream.size.height))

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
        self._streams, self._drawn = list(configuration), None
        self._names = {control.name for control in self.controls}

    def create_request(self, cookie):
        return Request(cookie)

    def start(self, controls):
        self._refuse_unknown(controls)
        self._apply(controls)
        self._queued, self.running = queue.SimpleQueue(), True
        self._thread = threading.Thread(target=self._expose, daemon=True)
        self._thread.start()

    def queue_request(self, request):
        self._refuse_unknown(request.controls)
        self._queued.put(request)

    def stop(self):
        self.stop_allowed.wait()
        self.running = False
        self._queued.put(None)
        if self.shutter:
            self.shutter.release()
        self._thread.join()

    def _refuse_unknown(self, controls):
        if unknown := {control.name for control in controls} - self._names:
            raise RuntimeError(f"Control {unknown.pop()} is not valid for this camera")

    def _apply(self, controls):
        named = {control.name: value for control, value in controls.items()}
        self.applied |= named
        if self.lens:
            self.lens.obey(named)
        for name in ("ExposureTime", "AnalogueGain"):
            if self.applied.get(name + "Mode") == 0:
                self.applied[name] = 0

    def _expose(self):
        on_the_way = deque([{}] * _CONTROL_DELAY)
        while (request := self._queued.get()) and self.running:
            if self.shutter:
                self.shutter.acquire()
            on_the_way.append(dict(request.controls))
            self._apply(on_the_way.popleft())
            duration = self.applied["FrameDurationLimits"][1]
            time.sleep(duration / 1e6 * self._manager.slowness)
            if self.frozen or not self.running:  # a loose ribbon gives no frame and no error
                continue
            self.seconds += duration * self.frames_per_request / 1e6
            automatic = _AUTOMATIC | {"AnalogueGain": _AUTOMATIC["AnalogueGain"] / self.light}
            found = {name: self.applied.get(name) or value for name, value in automatic.items()}
            found |= {"SensorTimestamp": round(self.seconds * 1e9), "FrameDuration": duration}
            if self.lens:
                self.lens.pass_frame()
                found |= {"AfState": self.lens.state, "LensPosition": self.lens.position}
            if path := os.environ.get("STAND_IN_PIXELS"):
                sensor.load(path, request.buffers)
            else:
                self._draw(found)
                for stream, buffer in request.buffers.items():
                    buffer.memory[:] = self._bytes[stream]
            request.metadata = {ControlId(name): value for name, value in found.items()}
            self._manager.complete(request)

    def _draw(self, found):
        exposure = found["ExposureTime"] * found["AnalogueGain"]
        brightness = round(self.light * exposure / _AUTOMATIC["ExposureTime"] / _AUTOMATIC["AnalogueGain"], 2)
        off = abs(self.lens.position - self.lens.subject) if self.lens else 0
        if self._drawn and self._drawn[0] is self.picture and self._drawn[1:] == (brightness, off):
            return
        self._drawn, self._bytes = (self.picture, brightness, off), {}
        picture = sensor.exposed(self.picture, brightness, off)
        for stream, crop in zip(self._streams, self.applied["ScalerCrops"], strict=True):
            size = stream.size.width, stream.size.height
            seen = sensor.view(picture, self._whole, (crop.width, crop.height), size)
            self._bytes[stream] = sensor.encoded(seen, stream)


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

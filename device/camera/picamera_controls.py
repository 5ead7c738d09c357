"""Exposure, white balance, focus and frame rate in libcamera's terms."""

from typing import Any

from device.camera.exposure import shutter_for

# libcamera's enum values, which are part of its stable interface.
_AF_MANUAL, _AF_AUTO = 0, 1
_AF_START = 0
_AF_FOCUSED, _AF_FAILED = 2, 3
_FLICKER_MANUAL = 1

_USUAL_METRES = 0.6

# Every control that is set here.
CONTROLS = (
    *("FrameDurationLimits", "ExposureTime", "AnalogueGain", "AeFlickerMode", "AeFlickerPeriod"),
    *("AwbEnable", "ColourGains", "AfMode", "AfTrigger", "LensPosition"),
)


class PiControls:
    def __init__(self, camera: Any, mains_hz: int) -> None:
        self._camera, self._mains_hz = camera, mains_hz
        self._limits = camera.camera_controls
        self._exposure = 0.0  # microseconds at a gain of 1
        self.metadata: dict[str, Any] = {}  # of the newest frame
        if mains_hz:
            self.set(AeFlickerMode=_FLICKER_MANUAL, AeFlickerPeriod=int(1e6 / (2 * mains_hz)))

    def frame_rate(self, fps: float) -> None:
        microseconds = round(self._within("FrameDurationLimits", 1e6 / fps))
        self.set(FrameDurationLimits=(microseconds, microseconds))

    def automatic(self) -> None:
        self.set(ExposureTime=0, AnalogueGain=0.0, AwbEnable=True)  # zero means automatic

    def hold(self) -> None:
        found = self.metadata
        self._exposure = found.get("ExposureTime", 10_000) * found.get("AnalogueGain", 1.0)
        self.scale(found.get("DigitalGain", 1.0))
        self.set(AwbEnable=False)
        if "ColourGains" in found:
            self.set(ColourGains=tuple(found["ColourGains"]))

    def scale(self, factor: float) -> None:
        wanted = self._exposure * factor
        seconds = shutter_for(wanted / self._within("AnalogueGain", 1.0) / 1e6, self._mains_hz)
        shutter = max(1, round(seconds * 1e6), self._limits.get("ExposureTime", (1,))[0])
        gain = self._within("AnalogueGain", wanted / shutter)
        self._exposure = shutter * gain
        self.set(ExposureTime=shutter, AnalogueGain=gain)

    @property
    def has_focus_motor(self) -> bool:
        return "LensPosition" in self._limits

    def focus_at(self, dioptres: float) -> None:
        self.set(AfMode=_AF_MANUAL, LensPosition=self._within("LensPosition", dioptres))

    def _within(self, name: str, value: float) -> float:
        low, high, _ = self._limits.get(name, (value, value, value))
        return float(min(high, max(low, value)))

    def set(self, **controls: object) -> None:
        """A control that this camera lacks would raise: a monochrome sensor has no white balance."""
        self._camera.set_controls({name: value for name, value in controls.items() if name in self._limits})


class PiLens:
    def __init__(self, controls: PiControls) -> None:
        self._controls = controls
        self._dioptres = 1 / _USUAL_METRES  # the last that was found

    def scan(self) -> None:
        self._controls.set(AfMode=_AF_AUTO, AfTrigger=_AF_START)

    def has_scanned(self, frames: int) -> bool:
        """Until the trigger has reached it, a held lens reports that it is idle."""
        return self._controls.metadata.get("AfState") in (_AF_FOCUSED, _AF_FAILED)

    def hold(self) -> bool:
        found = self._controls.metadata.get("AfState") == _AF_FOCUSED
        if found:
            self._dioptres = self._controls.metadata.get("LensPosition", self._dioptres)
        self._controls.focus_at(self._dioptres)
        return found

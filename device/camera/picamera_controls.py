"""Exposure, white balance, focus and frame rate in libcamera's terms."""

from typing import Any

from device.camera.exposure import shutter_for

# libcamera's enum values, which are part of its stable interface.
_AF_MANUAL, _AF_AUTO = 0, 1
_AF_START = 0
_AF_SCANNING, _AF_FOCUSED = 1, 2
_FLICKER_MANUAL = 1

_USUAL_METRES = 0.6


class PiControls:
    def __init__(self, camera: Any, mains_hz: int, focus_metres: float) -> None:
        self._camera, self._mains_hz = camera, mains_hz
        self._limits = camera.camera_controls
        self._dioptres = 1 / focus_metres if focus_metres else None
        self._exposure = 0.0  # microseconds at a gain of 1
        self.metadata: dict[str, Any] = {}  # of the newest frame
        if mains_hz:
            self._set(AeFlickerMode=_FLICKER_MANUAL, AeFlickerPeriod=int(1e6 / (2 * mains_hz)))

    def frame_rate(self, fps: float) -> None:
        microseconds = round(self._within("FrameDurationLimits", 1e6 / fps))
        self._set(FrameDurationLimits=(microseconds, microseconds))

    def automatic(self) -> None:
        self._set(ExposureTime=0, AnalogueGain=0.0, AwbEnable=True)  # zero means automatic

    def find_focus(self) -> None:
        if self._dioptres is None:
            self._set(AfMode=_AF_AUTO, AfTrigger=_AF_START)
        else:
            self._focus_at(self._dioptres)

    def focusing(self) -> bool:
        return self.metadata.get("AfState") == _AF_SCANNING

    def hold(self) -> bool:
        found = self.metadata
        self._exposure = found.get("ExposureTime", 10_000) * found.get("AnalogueGain", 1.0)
        self.scale(found.get("DigitalGain", 1.0))
        self._set(AwbEnable=False)
        if "ColourGains" in found:
            self._set(ColourGains=tuple(found["ColourGains"]))
        if self._dioptres is None and found.get("AfState") == _AF_FOCUSED:
            self._dioptres = found.get("LensPosition")  # kept for good: the table stays where it is
        self._focus_at(1 / _USUAL_METRES if self._dioptres is None else self._dioptres)
        return self._dioptres is not None or "LensPosition" not in self._limits

    def scale(self, factor: float) -> None:
        wanted = self._exposure * factor
        seconds = shutter_for(wanted / self._within("AnalogueGain", 1.0) / 1e6, self._mains_hz)
        shutter = max(1, round(seconds * 1e6), self._limits.get("ExposureTime", (1,))[0])
        gain = self._within("AnalogueGain", wanted / shutter)
        self._exposure = shutter * gain
        self._set(ExposureTime=shutter, AnalogueGain=gain)

    def _focus_at(self, dioptres: float) -> None:
        self._set(AfMode=_AF_MANUAL, LensPosition=self._within("LensPosition", dioptres))

    def _within(self, name: str, value: float) -> float:
        low, high, _ = self._limits.get(name, (value, value, value))
        return float(min(high, max(low, value)))

    def _set(self, **controls: object) -> None:
        """A control that this camera lacks would raise: only the v3 module has a focus motor."""
        self._camera.set_controls({name: value for name, value in controls.items() if name in self._limits})

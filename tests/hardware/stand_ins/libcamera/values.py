"""libcamera's value types."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from types import SimpleNamespace

ControlType = Enum("ControlType", "Rectangle Size Other")
StreamRole = Enum("StreamRole", "StillCapture Raw VideoRecording Viewfinder")
Orientation = Enum(
    "Orientation",
    "Rotate0 Rotate0Mirror Rotate180 Rotate180Mirror Rotate90 Rotate90Mirror Rotate270 Rotate270Mirror",
)


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class SensorConfiguration:
    pass


class Transform:
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        vars(self).update(vars(other) if other else {"hflip": hflip, "vflip": vflip, "transpose": transpose})

    def __str__(self):
        return str(vars(self))


class ColorSpace:
    YcbcrEncoding = SimpleNamespace(Null="none")
    Range = SimpleNamespace(Full="full")

    def __init__(self, other=None, name="", range="full"):
        own = {"primaries": name, "transferFunction": name, "ycbcrEncoding": name, "range": range}
        vars(self).update(vars(other) if other else own)

    def __str__(self):
        return self.primaries

    Raw = classmethod(lambda cls: cls(name="raw"))
    Sycc = classmethod(lambda cls: cls(name="sycc"))
    Smpte170m = classmethod(lambda cls: cls(name="smpte170m", range="limited"))
    Rec709 = classmethod(lambda cls: cls(name="rec709", range="limited"))


@dataclass(frozen=True)
class ControlId:
    name: str

    @property
    def type(self):
        return ControlType.Rectangle if self.name.startswith("ScalerCrop") else ControlType.Other


class _Controls:
    draft = SimpleNamespace(NoiseReductionModeEnum=IntEnum("Modes", "Off Fast HighQuality Minimal", start=0))

    # Tests take names away, to be an older libcamera: the two modes came with 0.5.
    known = frozenset(
        {"AeEnable", "AeFlickerMode", "AeFlickerPeriod", "AwbEnable", "ColourGains", "FrameDurationLimits"}
        | {"AfMode", "AfTrigger", "LensPosition", "ScalerCrop"}
        | {"ExposureTime", "ExposureTimeMode", "AnalogueGain", "AnalogueGainMode"}
    )

    def __getattr__(self, name):
        if name not in self.known:
            raise AttributeError(f"type object 'controls' has no attribute {name!r}")
        return ControlId(name)


controls = _Controls()

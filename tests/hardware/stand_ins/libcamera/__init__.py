"""A stand-in for libcamera's Python bindings, enough to run the real picamera2 on any Linux machine.

Put the folder above this one on the module path. STAND_IN_CAMERAS lists the models that are plugged in.
STAND_IN_PIXELS may name a file of raw BGR pixels of the main stream's size, which is read for each frame.
"""

import sys
from types import ModuleType
from unittest.mock import MagicMock

from .buffers import MemoryAllocator
from .camera import Camera, CameraConfiguration, CameraManager, FrameMetadata, Request
from .values import (
    ColorSpace,
    ControlType,
    Orientation,
    Rectangle,
    SensorConfiguration,
    Size,
    StreamRole,
    Transform,
    controls,
)

__all__ = [
    "Camera",
    "CameraConfiguration",
    "CameraManager",
    "ColorSpace",
    "ControlType",
    "FrameMetadata",
    "Orientation",
    "PixelFormat",
    "Rectangle",
    "Request",
    "SensorConfiguration",
    "Size",
    "StreamRole",
    "Transform",
    "controls",
]

PixelFormat = str
_libcamera = sys.modules[__name__]

# What picamera2 imports for previews, encoders and raw files, none of which Upcard uses.
UNUSED = ("kms", "pykms", "prctl", "pidng", "pidng.camdefs", "pidng.core", "OpenEXR", "Imath")
for _name in (*UNUSED, "libarchive", "v4l2"):
    sys.modules.setdefault(_name, MagicMock())

_allocators = sys.modules["picamera2.allocators.dmaallocator"] = ModuleType("dmaallocator")
_allocators.DmaAllocator = MemoryAllocator

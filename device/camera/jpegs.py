"""Finds the JPEGs in a stream of bytes by their own markers.

Camera apps disagree on boundaries and lengths, and a JPEG's end is known before the next boundary comes.
"""

import re
import struct

import numpy as np

from device.camera.raw import Raw
from device.errors import CameraError

MOST_BYTES = 16 * 2**20
MOST_PIXELS = 4608 * 3456
_START = b"\xff\xd8\xff"
_END, _SCAN, _FILL = 0xD9, 0xDA, 0xFF
_FRAME_HEADERS = (0xC0, 0xC1, 0xC2)
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # anything else after FF is part of the pixels


class JpegSplitter:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._at = 0  # how far the JPEG at the buffer's start has been walked; 0 before one is found
        self._in_scan = False
        self._size: tuple[int, int] | None = None

    def feed(self, data: bytes) -> Raw | None:
        """The newest JPEG that these bytes complete. A torn one is dropped."""
        self._buffer += data
        newest = None
        while (self._at or self._find_start()) and (whole := self._walk()) is not None:
            if whole and self._size:
                newest = Raw(np.frombuffer(self._buffer[: self._at], np.uint8), self._size)
            del self._buffer[: self._at]
            self._at = 0
        if len(self._buffer) > MOST_BYTES:
            raise CameraError(f"a frame is over {MOST_BYTES >> 20} MB; lower the camera's resolution")
        return newest

    def _find_start(self) -> bool:
        start = self._buffer.find(_START)
        del self._buffer[: start if start >= 0 else -len(_START)]
        self._at, self._in_scan, self._size = (2 if start >= 0 else 0), False, None
        return start >= 0

    def _walk(self) -> bool | None:
        """True at the JPEG's end, False where it breaks off, None for more bytes."""
        buffer = self._buffer
        while True:
            if self._in_scan:
                marker = _MARKER.search(buffer, self._at)
                self._at = marker.start() if marker else max(self._at, len(buffer) - 1)
                self._in_scan = not marker
            head = buffer[self._at : self._at + 9]
            if self._in_scan or len(head) < 2:
                return None
            if head[0] != _FILL or head[1] == _START[1]:
                return False
            if head[1] in (_END, _FILL):
                self._at += 2 if head[1] == _END else 1
                if head[1] == _END:
                    return True
            elif len(head) < 9 or len(buffer) < (end := self._at + 2 + int.from_bytes(head[2:4], "big")):
                return None
            else:  # stepping over whole segments also passes the thumbnail in one
                if head[1] in _FRAME_HEADERS:
                    self._size = _checked_size(head)
                self._at, self._in_scan = end, head[1] == _SCAN


def _checked_size(frame_header: bytearray) -> tuple[int, int] | None:
    height, width = struct.unpack_from(">2H", frame_header, 5)
    if width * height > MOST_PIXELS:
        raise CameraError(f"frames of {width}x{height} are too large; lower the camera's resolution")
    return (width, height) if width and height else None

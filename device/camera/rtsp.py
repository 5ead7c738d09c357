"""An RTSP stream through FFmpeg. Every frame is decoded as it comes, since each builds on the last."""

import math
import socket
import string
import time
from urllib.parse import quote, unquote

import cv2

from device.camera.address import Address
from device.camera.raw import Raw
from device.errors import CameraError

MOST_LAG = 1.0  # seconds
_CLOCK_DRIFT = 0.02  # how much slower than ours a camera's clock may run
_MOST_FAILURES = 30  # in a row
_CONNECT_SECONDS, _OPEN_SECONDS, _READ_SECONDS = 5, 10, 5
# Decoder threads cost more CPU than they save, and delay each frame. OpenCV 4.6 has no such setting.
_ONE_THREAD = [cv2.CAP_PROP_N_THREADS, 1] if hasattr(cv2, "CAP_PROP_N_THREADS") else []


class Lag:
    """Tells the frames that have queued, in a slow network or before a slow decoder, by their time stamps."""

    def __init__(self) -> None:
        self._least_delay, self._stamp = math.inf, -math.inf

    def is_fresh(self, stamp: float, now: float) -> bool:
        if stamp <= self._stamp:  # the camera's clock began again, or it has none
            self._least_delay = math.inf
        else:
            self._least_delay += _CLOCK_DRIFT * min(1.0, stamp - self._stamp)
        self._least_delay, self._stamp = min(self._least_delay, now - stamp), stamp
        return now - stamp - self._least_delay <= MOST_LAG


class RtspFeed:
    def __init__(self, address: Address, who: str) -> None:
        self._who, self._lag = who, Lag()
        # OpenCV never says why it failed, so the commonest causes are looked for first.
        socket.create_connection((address.host.strip("[]"), address.port), _CONNECT_SECONDS).close()
        login = ":".join(quote(unquote(part), safe="") for part in address.login or ())
        path = quote(address.path, safe=string.punctuation)
        options = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 1000 * _OPEN_SECONDS]
        options += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, 1000 * _READ_SECONDS, *_ONE_THREAD]
        url = f"rtsp://{login}{'@' if login else ''}{address.place}{path}"
        self._capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, options)
        if not self._capture.isOpened():
            raise CameraError(f"{who} gives no RTSP stream; check the path, the user name and the password")
        self._failures = 0

    def grab(self) -> bool:
        if not self._capture.grab():  # a damaged frame, or the end
            self._failures += 1
            if self._failures > _MOST_FAILURES:
                raise CameraError(f"{self._who} ended its stream; check that its app is still streaming")
            return False
        self._failures = 0
        return self._lag.is_fresh(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic())

    def retrieve(self) -> Raw | None:
        picture = self._capture.retrieve()[1]
        return None if picture is None else Raw(picture, (picture.shape[1], picture.shape[0]))

    def release(self) -> None:
        self._capture.release()

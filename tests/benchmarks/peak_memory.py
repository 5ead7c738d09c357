"""The daemon's peak memory on the demo table at 2304x1296, with three viewers.

The camera is aimed anew twice, since each new tracker begins with a search of the whole picture.
Usage: python -m tests.benchmarks.peak_memory [KIND ...]
The kinds are picamera, still, mjpeg, mpeg4 and h264. The last three need ffmpeg. Each takes a few minutes.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import cv2

from service.bench.programs import address_in, megabytes, running, watch
from service.blackjack.rules import Rules
from service.demo.camera import DemoCamera
from tests.hardware.conftest import STAND_INS

SIZE, FPS = (2304, 1296), 15
FILM_SECONDS, WATCH_SECONDS = 65, 80  # takes in the once-a-minute full reading, and the file's loop
OTHER_VIEW = (22, 44)  # seconds
ENCODERS = {"mjpeg": "mjpeg -q:v 3", "mpeg4": "mpeg4 -q:v 3", "h264": "libx264 -pix_fmt yuv420p"}


def picture_of(frame):
    if not OTHER_VIEW[0] <= frame.time < OTHER_VIEW[1]:
        return frame.image()
    turn = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 15, 1.0)
    return cv2.warpAffine(frame.image(), turn, SIZE)[..., (1, 2, 0)].copy()


def make(kind, folder):
    camera = DemoCamera(Rules(), seed=1, live=False, size=SIZE, fps=FPS)
    frames = (camera.read() for _ in range(FILM_SECONDS * FPS))
    if kind == "still":
        dealt = next(frame for frame in frames if frame.time > 12)
        cv2.imwrite(path := str(folder / "still.jpg"), dealt.image())
        return path
    options = (
        f"-v error -f rawvideo -pix_fmt bgr24 -s {SIZE[0]}x{SIZE[1]} -r {FPS} -i - -c:v {ENCODERS[kind]}"
    )
    path = str(folder / f"{kind}.mp4")
    with subprocess.Popen(
        ["ffmpeg", *options.split(), "-threads", "1", path], stdin=subprocess.PIPE
    ) as ffmpeg:
        for frame in frames:
            ffmpeg.stdin.write(picture_of(frame).tobytes())
    return path


@contextmanager
def watched(source):
    with running("serve", "--source", source, "--host", "127.0.0.1", "--port", "0") as (pid, output):
        watch(address_in(output), 3)
        yield pid


def peak_on_file(kind, folder):
    with watched(make(kind, folder)) as pid:
        time.sleep(WATCH_SECONDS)
        return megabytes(pid, "VmHWM")


def peak_on_picamera(folder):
    """A Module 3: the real picamera2, over the stand-in libcamera."""
    camera = DemoCamera(Rules(), seed=1, live=True, size=SIZE, fps=FPS)
    shown, draft = folder / "shown", folder / "draft"

    def show_next():
        frame = camera.read()
        picture_of(frame).tofile(draft)
        draft.replace(shown)
        return frame.time

    show_next()
    stand_in = {"PYTHONPATH": str(STAND_INS), "STAND_IN_CAMERAS": "imx708", "STAND_IN_PIXELS": str(shown)}
    with patch.dict(os.environ, stand_in), watched("picamera") as pid:
        while show_next() < WATCH_SECONDS:
            pass
        return megabytes(pid, "VmHWM")


if __name__ == "__main__":
    for kind in sys.argv[1:] or ("picamera", "still", *ENCODERS):
        with tempfile.TemporaryDirectory() as name:
            peak = peak_on_picamera(Path(name)) if kind == "picamera" else peak_on_file(kind, Path(name))
            print(f"{kind}: {peak:.0f} MB", flush=True)

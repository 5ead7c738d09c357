"""The daemon's peak memory on 2304x1296 files of the demo table, with three viewers.

Usage: python -m tests.benchmarks.peak_memory [KIND ...]
The kinds are still, mjpeg, mpeg4 and h264. All but the first need ffmpeg, and each takes a few minutes.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

from service.bench.programs import address_in, megabytes, running, watch
from service.blackjack.rules import Rules
from service.demo.camera import DemoCamera

SIZE, FPS = (2304, 1296), 15
FILM_SECONDS, WATCH_SECONDS = 65, 80  # takes in the once-a-minute full reading, and the file's loop
ENCODERS = {"mjpeg": "mjpeg -q:v 3", "mpeg4": "mpeg4 -q:v 3", "h264": "libx264 -pix_fmt yuv420p"}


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
            ffmpeg.stdin.write(frame.image().tobytes())
    return path


def peak(source):
    with running("serve", "--source", source, "--host", "127.0.0.1", "--port", "0") as (pid, output):
        watch(address_in(output), 3)
        time.sleep(WATCH_SECONDS)
        return megabytes(pid, "VmHWM")


if __name__ == "__main__":
    for kind in sys.argv[1:] or ("still", *ENCODERS):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{kind}: {peak(make(kind, Path(folder))):.0f} MB", flush=True)

"""Copies of labelled videos in each kind of poor light. Needs ffmpeg.

Usage: python -m tests.benchmarks.relit FIRST_SEED COPIES FOLDER VIDEO...
Each copy gets its video's truth file, so that `score play FOLDER` can judge them all.
"""

import random
import shutil
import subprocess
import sys
from itertools import count, product
from pathlib import Path

import cv2

from tests.tracking.ailments import AILMENTS


def relight(video, ailment, seed, copy):
    source = cv2.VideoCapture(str(video))
    size = int(source.get(cv2.CAP_PROP_FRAME_WIDTH)), int(source.get(cv2.CAP_PROP_FRAME_HEIGHT))
    retouch = AILMENTS[ailment](random.Random(seed), size)
    options = (
        f"-v error -y -f rawvideo -pix_fmt bgr24 -s {size[0]}x{size[1]} -r {source.get(cv2.CAP_PROP_FPS)} "
        "-i - -preset ultrafast -crf 22 -pix_fmt yuv420p"
    )
    with subprocess.Popen(["ffmpeg", *options.split(), copy], stdin=subprocess.PIPE) as ffmpeg:
        for number in count():
            if (image := source.read()[1]) is None:
                break
            ffmpeg.stdin.write(retouch(image, number).tobytes())
    shutil.copy(video.with_suffix(".json"), copy.with_suffix(".json"))


if __name__ == "__main__":
    first, copies, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    for video, ailment, seed in product(map(Path, sys.argv[4:]), AILMENTS, range(first, first + copies)):
        relight(video, ailment, seed, folder / f"{video.stem}-{ailment}-{seed}.mp4")

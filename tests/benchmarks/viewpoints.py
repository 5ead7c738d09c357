"""Copies of labelled videos, as if the camera had stood elsewhere in other light. Needs ffmpeg.

Usage: python -m tests.benchmarks.viewpoints FIRST_SEED COPIES FOLDER VIDEO...
Each copy gets its video's truth file, so that `score play FOLDER` can judge them all.
"""

import cmath
import random
import shutil
import subprocess
import sys
from pathlib import Path

MOST_ROLL = 0.14  # radians
MOST_SHIFT, MOST_KEYSTONE = 0.08, 0.1  # of the picture


def filters(seed):
    draw = random.Random(seed)

    def within(most):
        return draw.uniform(-most, most)

    turn = cmath.rect(draw.uniform(0.95, 1.15), within(MOST_ROLL))
    shift, keystone = complex(within(MOST_SHIFT), within(MOST_SHIFT)), within(MOST_KEYSTONE)
    corners = []
    for x, y in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        at = turn * complex(16 * x * (1 + keystone * y), 9 * y)
        corners.append(f"W*{0.5 + at.real / 32 + shift.real}:H*{0.5 + at.imag / 18 + shift.imag}")
    gains = ":".join(f"{channel * 2}={0.95 + within(0.15)}" for channel in "rgb")
    return (
        f"scale={draw.choice([1280, 1600])}:-2,perspective={':'.join(corners)},"
        f"eq=gamma={1 + within(0.25)},colorchannelmixer={gains},gblur=sigma={draw.uniform(0.1, 0.8)}"
    )


if __name__ == "__main__":
    first, copies, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    for video in map(Path, sys.argv[4:]):
        for seed in range(first, first + copies):
            copy = folder / f"{video.stem}-{seed}.mp4"
            options = f"-vf {filters(seed)} -fps_mode passthrough -preset ultrafast -crf 22 -pix_fmt yuv420p"
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", video, *options.split(), copy], check=True)
            shutil.copy(video.with_suffix(".json"), copy.with_suffix(".json"))

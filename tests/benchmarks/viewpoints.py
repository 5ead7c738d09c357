"""Copies of labelled videos, as if the camera had stood elsewhere in other light. Needs ffmpeg.

Usage: python -m tests.benchmarks.viewpoints [--wobble] FIRST_SEED COPIES FOLDER VIDEO...
With --wobble the camera stays where it was, on a mount that never stops shaking.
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
WOBBLE = 0.008  # of the picture, each way


def elsewhere(seed):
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


def wobbling(seed):
    draw = random.Random(seed)
    x, y = (f"{side}*{WOBBLE}*(1+sin(2*PI*{draw.uniform(1, 2.5)}*t))" for side in ("iw", "ih"))
    width, height = (f"2*trunc({side}*{0.5 - WOBBLE})" for side in ("iw", "ih"))
    return f"crop={width}:{height}:{x}:{y}:exact=1"


if __name__ == "__main__":
    filters = wobbling if "--wobble" in sys.argv else elsewhere
    arguments = [one for one in sys.argv[1:] if one != "--wobble"]
    first, copies, folder = int(arguments[0]), int(arguments[1]), Path(arguments[2])
    folder.mkdir(parents=True, exist_ok=True)
    for video in map(Path, arguments[3:]):
        for seed in range(first, first + copies):
            copy = folder / f"{video.stem}-{seed}.mp4"
            options = f"-vf {filters(seed)} -fps_mode passthrough -preset ultrafast -crf 22 -pix_fmt yuv420p"
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", video, *options.split(), copy], check=True)
            shutil.copy(video.with_suffix(".json"), copy.with_suffix(".json"))

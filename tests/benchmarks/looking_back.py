"""python tests/benchmarks/looking_back.py VIDEO...: what keeping video costs, and how well a clip replays.

Each video goes through the pipeline on its own clock, with the last minute kept. After a minute, or at its
end, the clip is replayed, and the tables that lasted a second or more are compared.
"""

import os
import sys
import tempfile
import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from statistics import fmean

os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

from device.camera.base import EndOfVideo
from device.camera.file import FileCamera
from device.vision.reader import Reader
from service.look_back.keeper import Keeper
from service.pipeline import Pipeline
from service.settings.schema import Settings
from service.table.notation import one_line
from service.table.published import whole_state

SECONDS = 60
SETTINGS = Settings().changed({"camera": {"keep_seconds": SECONDS}})


def follow(path, keeper=None):
    """Each frame's table, the keeper's CPU milliseconds on still and on busy frames, and the clip."""
    camera, pipeline, tables, costs = FileCamera(path, live=False), Pipeline(SETTINGS, Reader()), [], ([], [])
    with suppress(EndOfVideo):
        while (frame := camera.read()).time < SECONDS:
            state = whole_state(pipeline.step(frame), frame=0, source="file", fps=0, size=frame.size)
            tables.append((frame.time, one_line(state)))
            if keeper:
                began = time.process_time()
                keeper.see(
                    frame,
                    state,
                    SETTINGS,
                    frame.time,
                    busy=pipeline.busy,
                    strained=False,
                    flipped=pipeline.flipped,
                )
                costs[pipeline.busy].append(1000 * (time.process_time() - began))
    return tables, costs, b"".join(keeper.clip(state, SETTINGS, tables[-1][0])) if keeper else b""


def lasting(tables):
    runs = ((line, [at for at, _ in run]) for line, run in groupby(tables, key=lambda table: table[1]))
    return [(line, times[0], times[-1]) for line, times in runs if times[-1] - times[0] >= 1]


def found_in(wanted, tables):
    return sum(any(start <= at <= end and said == line for at, said in tables) for line, start, end in wanted)


if __name__ == "__main__":
    for video in sys.argv[1:]:
        live, (still, busy), clip = follow(video, Keeper())
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "clip").write_bytes(clip)
            replayed, _, _ = follow(Path(folder) / "clip")
        print(
            f"{Path(video).name:26}{live[-1][0]:3.0f} s {len(clip) / 2**20:5.1f} MB"
            f"  ms a frame: busy {fmean(busy or [0]):.2f}, otherwise {fmean(still or [0]):.2f}"
            f"  tables replayed: {found_in(lasting(live), replayed)} of {len(lasting(live))},"
            f" others: {len(lasting(replayed)) - found_in(lasting(replayed), live)}"
        )

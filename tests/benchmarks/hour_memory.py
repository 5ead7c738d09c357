"""The daemon's resident memory over an hour of demo frames, run flat out with three viewers.

Usage: python tests/benchmarks/hour_memory.py [MINUTES]
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

from service.bench.programs import megabytes, watch
from service.daemon.core import Daemon
from service.demo.camera import DemoCamera
from service.settings.schema import Settings
from service.table.commands import Shuffle
from service.web.server import WebServer

FRAMES_A_MINUTE = 15 * 60
FLAGS = {"rules": {"decks": 6, "shuffle": "shoe"}}


def main(minutes):
    now = 0.0

    def sleep(seconds):
        nonlocal now
        now += seconds

    def open_demo():
        rules = Settings().changed(FLAGS).rules
        return DemoCamera(
            rules,
            seed=1,
            live=True,
            on_shuffle=lambda: daemon.loop.post(Shuffle()),
            clock=lambda: now,
            sleep=sleep,
        )

    with tempfile.TemporaryDirectory() as home:
        daemon = Daemon(Path(home), FLAGS, opener=open_demo, clock=lambda: now)
        server = WebServer(daemon, "127.0.0.1", 0)
        daemon.loop.start()
        server.start()
        watch(f"http://127.0.0.1:{server.port}/", 3)
        for minute in range(5, minutes + 1, 5):
            while daemon.states.value["frame"] < minute * FRAMES_A_MINUTE:
                daemon.want_pictures()  # the viewers ask on the real clock, far too seldom for this one
                daemon.loop.turn()
            resident, peak = (megabytes(os.getpid(), field) for field in ("VmRSS", "VmHWM"))
            print(
                f"minute {minute:3}: {resident:.1f} MB, peak {peak:.1f}; round {daemon.states.value['round']}"
            )
        server.stop()
        daemon.loop.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)

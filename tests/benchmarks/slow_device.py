"""How late advice gets, with three viewers, when the whole daemon has a fraction of one core.

This process deals the demo in real time into shared memory, as a camera would, and stops and resumes the
daemon to hold it to its share.
Usage: python tests/benchmarks/slow_device.py [SLOWDOWN]
"""

import json
import mmap
import os
import signal
import statistics
import struct
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import numpy as np

from device.camera.base import EndOfVideo
from device.camera.frames import LazyFrame
from service.blackjack.rules import Rules
from service.daemon.core import Daemon
from service.demo.camera import DemoCamera
from service.demo.plan import LIVE
from service.web.server import WebServer

FPS, SLOTS, ROUNDS, WARM_UP_FRAMES = 15, 32, 8, 90
SHAPE, SMALL = (720, 1280, 3), (90, 160)
PERIOD = 0.1  # as in a cgroup's quota; each stop wakes every thread, so a shorter one costs too much itself
open_url = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def shared(shape):
    return np.frombuffer(mmap.mmap(-1, SLOTS * int(np.prod(shape))), np.uint8).reshape(SLOTS, *shape)


IMAGES, SMALLS = shared(SHAPE), shared(SMALL)


class SharedFrame(LazyFrame):
    def _make_image(self):
        return IMAGES[self.number % SLOTS].copy()

    def _make_small(self):
        return SMALLS[self.number % SLOTS].copy()


class SharedCamera:
    name = "webcam"

    def __init__(self, numbers):
        self.numbers = numbers

    def read(self):
        (newest,) = struct.unpack("i", os.read(self.numbers, 65536)[-4:])
        return SharedFrame(newest, newest / FPS, SHAPE[1::-1])

    def set_idle(self, idle):
        pass

    meter = set_idle


def serve(home, numbers, tell_port):
    daemon = Daemon(Path(home), {"rules": {"decks": 6}}, opener=lambda: SharedCamera(numbers))
    server = WebServer(daemon, "127.0.0.1", 0)
    daemon.loop.start()
    server.start()
    os.write(tell_port, str(server.port).encode())
    daemon.loop.run()


def throttle(pid, slowdown):
    cpu_clock = ~pid << 3 | 2  # Linux's id for another process's CPU clock
    credit, wall, used = 0.0, time.monotonic(), time.clock_gettime(cpu_clock)
    with suppress(OSError):
        while True:
            time.sleep(0.001)
            now, total = time.monotonic(), time.clock_gettime(cpu_clock)
            credit = min(PERIOD / slowdown, credit + (now - wall) / slowdown - (total - used))
            wall, used = now, total
            if not 0 < credit < PERIOD / slowdown:
                os.kill(pid, signal.SIGCONT if credit > 0 else signal.SIGSTOP)


def collect(url, into, wanted):
    with suppress(Exception):
        for line in open_url(url):
            if line.startswith(wanted):
                into.append((time.monotonic(), line))


def deal(camera, numbers):
    """Returns when each frame of the game was shown. The first one is held while the daemon starts."""
    frame, shown, started = camera.read(), [], time.monotonic()
    with suppress(EndOfVideo):
        for number in range(10**9):
            frame = camera.read() if number > WARM_UP_FRAMES else frame
            IMAGES[number % SLOTS], SMALLS[number % SLOTS] = frame.image(), frame.small()
            time.sleep(max(0, started + number / FPS - time.monotonic()))
            os.write(numbers, struct.pack("i", number))
            shown.append(time.monotonic())
    return shown[WARM_UP_FRAMES:]


def advises(state, point):
    hands = {tuple(sorted(card["rank"] or "?" for card in hand["cards"])): hand for hand in state["hands"]}
    wanted = [tuple(sorted(hand.cards)) for hand in point.hands if hand.to_move]
    upcard = tuple(card["rank"] for card in state["dealer"]["cards"])
    return upcard == point.dealer and all(cards in hands and hands[cards]["advice"] for cards in wanted)


def report(truth, shown, events, pictures):
    states = [(at, json.loads(line[5:])) for at, line in events]
    decisions = [point for point in truth.checkpoints if any(hand.to_move for hand in point.hands)]
    delays = []
    for point in decisions:
        still, over = shown[point.still_since], shown[point.frame]
        delays += [at - still for at, state in states if still <= at <= over and advises(state, point)][:1]
    print(f"{len(delays)} of {len(decisions)} decisions advised before the player moved")
    print(f"delay from stillness: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")
    fps = statistics.median(state["fps"] for _, state in states)
    print(f"{fps:.1f} frames taken and {len(pictures) / (shown[-1] - events[0][0]):.1f} streamed a second")


def main(slowdown):
    (numbers_out, numbers_in), (port_out, port_in) = os.pipe(), os.pipe()
    with tempfile.TemporaryDirectory() as home:
        if not (pid := os.fork()):
            serve(home, numbers_out, port_in)
        try:
            address = f"http://127.0.0.1:{os.read(port_out, 9).decode()}/"
            camera = DemoCamera(Rules(decks=6), seed=1, live=False, plan=replace(LIVE, rounds=ROUNDS))
            events, pictures = [[], [], []], [[], [], []]
            jobs = [(collect, address + "api/events", into, b"data:") for into in events]
            jobs += [(collect, address + "stream.mjpg", into, b"Content-Type") for into in pictures]
            for job, *arguments in (*jobs, (throttle, pid, slowdown)):
                threading.Thread(target=job, args=arguments, daemon=True).start()
            report(camera.truth, deal(camera, numbers_in), events[0], pictures[0])
        finally:
            os.kill(pid, signal.SIGKILL)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 15)

"""Fifty viewers on a real server on loopback: lag, state requests, freed threads and the stop.

Run from the checkout: python -m tests.benchmarks.slow_viewers [SECONDS]

Each picture carries its number as a row of squares, so lag is from publishing a picture until a reader
holds the whole JPEG. A small receive buffer stands for a slow link. The system's own stands for a phone
that is slow to decode, which hides a second of video where the server cannot see it.
"""

import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from service.demo import scene
from service.web.server import WebServer
from tests.web.tables import FakeBackend
from tests.web.wire import answer, fetch, jpegs, stalled

VIEWERS, FPS, BITS, SQUARE = 50, 15, 16, 32
READERS = {  # bytes a second, and the receive buffer
    "fast": (None, None),
    "100 kB/s link": (100_000, 8192),
    "100 kB/s reader": (100_000, None),
}
SETTLING_SECONDS = 5


class Filming(FakeBackend):
    def __init__(self, home):
        super().__init__(home)
        self.table = scene.render([*scene.hand("9H back", (600, 150)), *scene.hand("AS 7D 4C", (600, 520))])
        self.times = []
        threading.Thread(target=self.film, daemon=True).start()

    def want_pictures(self):
        pass

    def film(self):
        while True:
            picture = self.table.copy()
            for bit in range(BITS):
                picture[-SQUARE:, bit * SQUARE : (bit + 1) * SQUARE] = 255 * (len(self.times) >> bit & 1)
            self.times.append(time.monotonic())
            self.pictures.publish(picture)
            self.states.publish(self.states.value)
            time.sleep(1 / FPS)


def number_in(jpeg):
    grey = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_4)
    square = SQUARE * grey.shape[1] // 1280
    return sum(int(grey[-square // 2, bit * square + square // 2] > 127) << bit for bit in range(BITS))


def watch(response, rate, times, lags, seconds):
    began, taken = time.monotonic(), 0.0

    def read():
        nonlocal taken
        if rate is None:
            return response.read1(1 << 20)
        chunk = response.read1(4096)
        taken = max(taken, time.monotonic() - 0.05) + len(chunk) / rate
        time.sleep(max(0, taken - time.monotonic()))
        return chunk

    for jpeg in jpegs(response, read):
        now = time.monotonic()
        lags.append((now - began, now - times[number_in(jpeg)]))
        if now - began > seconds:
            return


def main(seconds):
    backend = Filming(Path(tempfile.mkdtemp()))
    server = WebServer(backend, "127.0.0.1", 0)
    server.start()
    lags = {name: [] for name in READERS}
    responses = [fetch(server.port, "/stream.mjpg", buffer=buffer) for _, buffer in READERS.values()]
    readers = [
        threading.Thread(target=watch, args=(response, rate, backend.times, lags[name], seconds))
        for response, (name, (rate, _)) in zip(responses, READERS.items(), strict=True)
    ]
    for reader in readers:
        reader.start()
    others = range(VIEWERS - len(READERS))
    crowd = [stalled(server.port, "/api/events" if place % 2 else "/stream.mjpg") for place in others]
    print("stalled viewers by status:", dict(Counter(status for status, _ in crowd)))
    began, waits, freed = time.monotonic(), [], {}
    while time.monotonic() - began < seconds:
        asked = time.monotonic()
        assert answer(server.port, "/api/state")[0] == 200
        waits.append(time.monotonic() - asked)
        for path in {"/stream.mjpg", "/api/events"} - freed.keys():
            with fetch(server.port, path) as response:
                if response.status == 200:
                    freed[path] = round(time.monotonic() - began, 1)
        time.sleep(0.2)
    for reader in readers:
        reader.join()
    print(f"/api/state: median {1000 * statistics.median(waits):.0f} ms, worst {1000 * max(waits):.0f} ms")
    print("seconds until a stalled viewer's place was free:", freed)
    for name, seen in lags.items():
        settled = [lag for at, lag in seen if at > SETTLING_SECONDS]
        print(
            f"{name}: {len(seen) / seconds:.1f} fps; lag median {statistics.median(settled):.2f} s, "
            f"worst {max(settled):.2f} s, worst in the first {SETTLING_SECONDS} s "
            f"{max(lag for at, lag in seen if at <= SETTLING_SECONDS):.2f} s"
        )
    crowd = [stalled(server.port, "/stream.mjpg") for _ in range(5)]
    time.sleep(1)
    began = time.monotonic()
    server.stop()
    print(f"stop with stalled streams open: {time.monotonic() - began:.2f} s")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 60)

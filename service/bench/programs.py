"""Figures of whole programs, each in a process and a data folder of its own."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import cv2

from device.errors import UpcardError
from service.bench.busy import fine_print
from service.bench.measure import Figure
from service.demo.scene import Stage, hand

_VIEWERS = 3
_WATCH_SECONDS = 15
_LARGEST_FRAME = (2304, 1296)


def stages() -> Iterator[Figure]:
    yield Figure("upcard play to its first prompt", statistics.median(_play_ms() for _ in range(5)), most=300)
    if Path("/proc/self/status").exists():
        yield Figure("The daemon's peak memory, three viewers", _daemon_megabytes(), "MB", most=130)
        yield Figure("upcard read's peak memory, worst case", _read_megabytes(), "MB", most=150)


def megabytes(pid: int, field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0.0


def watch(address: str, viewers: int) -> None:
    """Read the stream and the events as phones do, until the server ends them."""

    def drain(path: str) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(Exception), direct.open(address + path, timeout=30) as stream:
            while stream.read1(65536):
                pass

    for path in ("stream.mjpg", "api/events") * viewers:
        threading.Thread(target=drain, args=(path,), daemon=True).start()


@contextmanager
def running(*arguments: str) -> Iterator[tuple[int, IO[str]]]:
    """An `upcard` command with default settings, kept off the real pins. Yields its pid and output."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"UPCARD_HOME": home, "GPIOZERO_PIN_FACTORY": "mock"}
        command = [sys.executable, "-m", "service", *arguments]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
        ) as program:
            try:
                assert program.stdout
                yield program.pid, program.stdout
            finally:
                program.terminate()


def address_in(output: IO[str]) -> str:
    for line in output:
        if found := re.search(r"http://\S+", line):
            return found[0]
    raise UpcardError("the daemon did not start")


def _play_ms() -> float:
    """Wall time, up to the end of a game that is left at its first prompt."""
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        command = [sys.executable, "-m", "service", "play"]
        subprocess.run(
            command, input=b"q\n", capture_output=True, env=os.environ | {"UPCARD_HOME": home}, check=True
        )
        return 1000 * (time.perf_counter() - started)


def _read_megabytes() -> float:
    """Small cards make the reader enlarge the picture, and fine print then gives it most to do."""
    cards = hand("9H 5S", (900, 600), width=60)
    with tempfile.TemporaryDirectory() as folder:
        picture = str(Path(folder) / "busy.png")
        cv2.imwrite(picture, Stage(fine_print(_LARGEST_FRAME)).show(cards))
        # The program is still there to be measured after the first copy, and is stopped during the others.
        with running("read", "--json", *[picture] * 4) as (pid, output):
            output.readline()
            return megabytes(pid, "VmHWM")


def _daemon_megabytes() -> float:
    flags = ("--source", "demo", "--decks", "6", "--host", "127.0.0.1", "--port", "0")
    with running("serve", *flags) as (pid, output):
        watch(address_in(output), _VIEWERS)
        time.sleep(_WATCH_SECONDS)
        return megabytes(pid, "VmHWM")

"""python -m tests.benchmarks.network_loss [ENCODER]: how soon a lost camera is shown, and is back.

The cameras are the tests' own, on loopback. ENCODER is the end of the RTSP server's GStreamer pipeline.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from service.demo.scene import hand, render
from tests.hardware.phone_app import PhoneApp, jpeg
from tests.hardware.test_network import GSTREAMER

TABLE = render([*hand("9H back", (520, 140), step=(1.15, 0)), *hand("KS 3D", (560, 560))])
RUNS = 3


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def measure(url, stall, folder):
    command = [
        sys.executable,
        "-m",
        "service",
        "serve",
        "--source",
        url,
        "--host",
        "127.0.0.1",
        "--port",
        "0",
    ]
    with running(command, env=os.environ | {"UPCARD_HOME": folder, "PYTHONUNBUFFERED": "1"}) as daemon:
        site = [daemon.stdout.readline() for _ in range(2)][1].strip()

        def seconds_until(led):
            began = time.monotonic()
            while json.load(urllib.request.urlopen(site + "api/state"))["led"] != led:
                time.sleep(0.05)
            return time.monotonic() - began

        print(f"{url[:4]}: first advice after {seconds_until('hit'):.1f} s")
        for _ in range(RUNS):
            time.sleep(3)
            stall(True)
            lost = seconds_until("fault")
            time.sleep(4)
            stall(False)
            print(f"  silence shown after {lost:.1f} s; advice back after {seconds_until('hit'):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with PhoneApp(TABLE) as app:
            measure(f"http://{app.place}/video", lambda on: setattr(app, "stalled", on), folder)
        (Path(folder) / "0.jpg").write_bytes(jpeg(TABLE))
        with running([*GSTREAMER, "0", folder, "me", "p@ss+w/d", *sys.argv[1:]]) as server:
            url = f"rtsp://me:p@ss+w/d@127.0.0.1:{int(server.stdout.readline())}/table"
            measure(url, lambda on: server.send_signal(signal.SIGSTOP if on else signal.SIGCONT), folder)

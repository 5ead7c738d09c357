import json
import re
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import cv2
import pytest

from service.bench.programs import address_in
from tests.daemon.conftest import picture
from tests.waiting import wait_until

open_url = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


@contextmanager
def serving(*flags):
    command = [
        sys.executable,
        "-m",
        "service",
        "serve",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        *map(str, flags),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            yield daemon, address_in(daemon.stdout)
        finally:
            daemon.kill()


def state_when(address, condition):
    def state():
        return json.load(open_url(address + "api/state"))

    return wait_until(lambda: condition(now := state()) and now, state, every=0.1)


@pytest.fixture
def still(tmp_path):
    path = tmp_path / "mesa señor.png"
    path.write_bytes(cv2.imencode(".png", picture("9H back", "AS 7D"))[1].tobytes())
    return path


def test_serve_advises_on_a_picture_and_leaves_cleanly_with_streams_open(still):
    with serving("--source", still, "--decks", 6) as (daemon, address):
        state = state_when(address, lambda state: state["led"] == "hit" and state["dealer"]["face_down"])
        assert (state["hands"][0]["total"], state["hands"][0]["soft"], state["dealer"]["face_down"]) == (
            18,
            True,
            1,
        )
        streams = [open_url(address + path) for path in ("stream.mjpg", "api/events")]
        assert all(stream.read(100) for stream in streams)
        daemon.send_signal(signal.SIGTERM)
        assert (daemon.wait(60), daemon.stderr.read()) == (0, "")


def test_serve_stays_up_without_a_camera():
    with serving("--source", "webcam:99") as (_, address):
        state = state_when(address, lambda state: state["faults"])
        assert (state["status"], state["led"], open_url(address).status) == ("no-camera", "fault", 200)
        with pytest.raises(urllib.error.HTTPError, match="503"):
            open_url(address + "healthz")


def test_a_port_in_use_gets_one_line(upcard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = upcard("serve", "--source", "demo", "--host", "127.0.0.1", "--port", taken.getsockname()[1])
    assert (run.returncode, run.stdout) == (1, "")
    assert re.fullmatch(r"upcard: port \d+ is already in use.*\n", run.stderr)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve --source missing.mp4", "does not exist"),
        ("serve --decks 0", "from 1 to 8"),
        ("serve --port http", "web.port"),
        ("replay missing.mp4", "does not exist"),
        ("replay", "VIDEO"),
        ("shuffle", "No such command"),
    ],
)
def test_bad_input_gets_one_line(upcard, arguments, cause):
    run = upcard(*arguments.split())
    assert run.returncode and cause in run.stderr and run.stderr.count("\n") == 1


def test_replay_prints_each_change_and_stores_nothing(upcard, home, still):
    states = [
        json.loads(line) for line in upcard("replay", still, "--json", "--decks", 6).stdout.splitlines()
    ]
    assert (states[0]["frame"], states[0]["hands"], states[-1]["led"]) == (0, [], "hit")
    assert "9 # | 1: A 7 = hit" in upcard("replay", still, "--decks", 6).stdout
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("modules", "forbidden"),
    [
        ("service.blackjack.chart, service.blackjack.round, service.table.table", "cv2 flask gpiozero"),
        ("service.commands.replay", "flask gpiozero PIL rich tomlkit sqlite3 difflib tempfile"),
        ("device.vision.watcher, device.vision.reader, device.camera.sources, device.leds", "service"),
    ],
)
def test_layers_import_only_what_they_need(modules, forbidden):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) & set(forbidden.split()) == set()

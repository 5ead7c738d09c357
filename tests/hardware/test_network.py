"""Network cameras, against real servers on loopback."""

import json
import os
import socket
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.camera import jpegs, network
from device.camera.address import parse_address, without_secrets
from device.camera.base import CameraStarting
from device.camera.jpegs import JpegSplitter
from device.camera.rtsp import Lag
from device.camera.sources import open_camera
from device.errors import BadInput, CameraError
from service.demo.scene import hand, render
from service.settings.file import load_settings, save_settings
from service.settings.schema import Settings
from service.table.notation import one_line
from tests.hardware.phone_app import PhoneApp, jpeg
from tests.waiting import PATIENCE, kept_port, wait_until

PASSWORD = "hunter2"
GSTREAMER = ["/usr/bin/python3", str(Path(__file__).with_name("rtsp_server.py"))]


def grey(level, size=(320, 240)):
    return np.full((size[1], size[0], 3), level, np.uint8)


@pytest.fixture(autouse=True)
def patient_sockets(monkeypatch):
    monkeypatch.setattr("device.camera.mjpeg._TIMEOUT", PATIENCE)


def read(camera):
    while True:
        with suppress(CameraStarting):
            return camera.read()


@pytest.fixture
def connect(monkeypatch):
    monkeypatch.setattr(network, "SILENCE_DEADLINE", PATIENCE)
    monkeypatch.setattr(network, "CONNECT_DEADLINE", PATIENCE)
    with ExitStack() as stack:

        def connect(url):
            camera = open_camera(parse_address(url))
            stack.callback(camera.close)
            return camera

        yield connect


@pytest.mark.parametrize(
    ("url", "shown", "login", "place"),
    [
        ("http://10.0.0.2:8080/video", "http://10.0.0.2:8080/video", None, "10.0.0.2:8080"),
        ("RTSP://me:pw@cam.local/a", "RTSP://***@cam.local/a", ("me", "pw"), "cam.local:554"),
        ("rtsp://me:p@s/s#w:d@cam/a", "rtsp://***@cam/a", ("me", "p@s/s#w:d"), "cam:554"),
        ("rtsp://me:12/34@cam", "rtsp://***@cam", ("me", "12/34"), "cam:554"),
        ("https://[::1]/v.cgi?user=me&pwd=pw", "https://[::1]/v.cgi?***", None, "[::1]:443"),
        ("http://me:pw@cam/v?key=ab", "http://***@cam/v?***", ("me", "pw"), "cam:80"),
        ("rtsp://cam/user=me_password=pw.sdp", "rtsp://cam/user=***", None, "cam:554"),
    ],
)
def test_an_address_shows_neither_its_login_nor_its_parameters(url, shown, login, place):
    address = parse_address(url)
    assert (address, address.login, address.place) == (shown, login, place)
    assert address.is_whole and parse_address(shown).is_whole == (url == shown)


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=8))
def test_no_password_shows_whatever_it_holds(odd):
    for password in (f"zq{odd}", f"{odd}zq"):
        assert "zq" not in without_secrets(f"rtsp://me:{password}@cam/live")


@pytest.mark.parametrize(
    "line",
    [
        f'source = "rtmp://me:{PASSWORD}@cam/a"',
        f'source = "rtsp:/me:{PASSWORD}@cam/a"',
        f'source = "me:{PASSWORD}@10.0.0.2/a"',
        f'source = "rtsp//me:{PASSWORD}@cam/a"',
        f'source = "//me:{PASSWORD}@cam"',
        f'source = "cam.local/v?pwd={PASSWORD}"',
        f"source = cam.local/v?pwd={PASSWORD}",
        f'source = "cam:554/user=me_password={PASSWORD}.sdp"',
        f'source = "rtsp://me:{PASSWORD}@cam:99999"',
        f"source = rtsp://me:{PASSWORD}@{'long' * 20}/a",
        f'source = "http://cam/v?pwd={PASSWORD}',
        f'source = ["rtsp://me:{PASSWORD}@cam"]',
        f'source = "http://cam/v?pwd=a@{PASSWORD}"',
        f'source = "rtsp://me:a@{PASSWORD}?@cam/v"',
        f'size = "rtsp://me:{PASSWORD}@cam"',
    ],
)
def test_a_mistake_in_the_settings_is_named_without_the_password(home, line):
    (home / "settings.toml").write_text(f"[camera]\n{line}\n")
    with pytest.raises(BadInput, match="line 2") as raised:
        load_settings(home)
    assert PASSWORD not in str(raised.value)


def test_other_logins_get_the_house_rules_but_not_the_password(home, monkeypatch):
    path = home / "settings.toml"
    path.write_text(f'[camera]\nsource = "rtsp://me:{PASSWORD}@127.0.0.1:9/a"\n')
    save_settings(home, {"rules": {"decks": 6}})
    assert PASSWORD in path.read_text() and path.stat().st_mode & 0o077 == 0
    assert load_settings(home).camera.source.login == ("me", PASSWORD)
    with monkeypatch.context() as another_login:
        real_open = Path.open

        def refusing_open(file, *arguments, **options):
            if not file.stat().st_mode & 0o004:
                raise PermissionError(13, "Permission denied")
            return real_open(file, *arguments, **options)

        another_login.setattr(Path, "open", refusing_open)
        seen = load_settings(home)
        assert seen.rules.decks == 6
        with pytest.raises(CameraError, match="hidden from this login"):
            open_camera(seen.camera.source)
    save_settings(home, {"camera": {"source": "auto"}})
    assert [(file.name, file.stat().st_mode & 0o004) for file in home.iterdir()] == [("settings.toml", 4)]


def test_replay_refuses_an_address_without_quoting_it(upcard):
    result = upcard("replay", f"rtsp://me:{PASSWORD}@127.0.0.1:9/a")
    assert result.returncode == 1 and "serve --source" in result.stderr and PASSWORD not in result.stderr


def test_a_file_with_an_odd_name_is_still_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("at 9:30@home.mp4").touch()
    assert Settings().changed({"camera": {"source": "at 9:30@home.mp4"}}).camera.source == "at 9:30@home.mp4"


@given(st.integers(1, 700), st.binary(max_size=20).map(lambda junk: junk.replace(b"\xff", b"")))
def test_jpegs_are_found_however_they_are_cut_up_and_torn_ones_are_dropped(piece, junk):
    noise = np.random.default_rng(0).integers(0, 255, (24, 32, 3), np.uint8)
    plain, thumbnail = jpeg(noise), jpeg(grey(0, (8, 8)))
    with_exif = plain[:2] + b"\xff\xe1" + (len(thumbnail) + 2).to_bytes(2, "big") + thumbnail + plain[2:]
    options = (cv2.IMWRITE_JPEG_PROGRESSIVE, 1, cv2.IMWRITE_JPEG_RST_INTERVAL, 1)
    progressive = cv2.imencode(".jpg", noise, options)[1].tobytes()
    stream, splitter = junk.join([plain[-99:], with_exif, plain[:-50], progressive, plain]), JpegSplitter()
    found = filter(None, (splitter.feed(stream[at : at + piece]) for at in range(0, len(stream), piece)))
    whole = [(content, (32, 24)) for content in (with_exif, progressive, plain)]
    assert [(raw.data.tobytes(), raw.size) for raw in found] == whole


def test_of_several_waiting_jpegs_the_newest_is_taken():
    assert JpegSplitter().feed(jpeg(grey(1)) + jpeg(grey(200))).data.tobytes() == jpeg(grey(200))


def test_an_endless_or_enormous_frame_is_refused():
    picture = jpeg(grey(0))
    with pytest.raises(CameraError, match="over 16 MB"):
        JpegSplitter().feed(picture[:-2] + bytes(jpegs.MOST_BYTES))
    at = picture.index(b"\xff\xc0") + 5
    with pytest.raises(CameraError, match="60000x60000"):
        JpegSplitter().feed(picture[:at] + b"\xea\x60" * 2 + picture[at + 4 :])


@pytest.mark.parametrize("habits", [{}, {"chunked": True}, {"digest": True}])
@pytest.mark.parametrize("typed", ["p@ss/w#rd", "p%40ss%2Fw%23rd"])
def test_mjpeg_with_a_login(connect, habits, typed):
    with PhoneApp(grey(90), ("me", "p@ss/w#rd"), **habits) as app:
        frame = read(connect(f"http://me:{typed}@{app.place}/video?size=big"))
    assert (frame.size, frame.image().mean(), frame.small().shape) == ((320, 240), 90, (120, 160))


def test_a_reader_that_was_busy_gets_the_newest_frame_even_at_a_new_size(connect, monkeypatch):
    arrived, feed = [], JpegSplitter.feed

    def note(splitter, data):
        if raw := feed(splitter, data):
            arrived.append(raw.size)
        return raw

    monkeypatch.setattr(JpegSplitter, "feed", note)
    with PhoneApp(grey(90)) as app:
        camera = connect(f"http://{app.place}/moved")
        first = read(camera)
        wait_until(lambda: len(arrived) > first.number + 10)
        app.frame = jpeg(grey(200, (240, 320)))
        wait_until(lambda: (240, 320) in arrived)
        frame = camera.read()
    assert (frame.size, frame.image().mean()) == ((240, 320), 200) and frame.number > first.number + 1


@pytest.mark.parametrize(
    ("url", "habits", "words"),
    [
        ("http://me:wrong@{}/video", {"login": ("me", "right")}, "refuses the login"),
        ("http://me:wrong@{}/video", {"login": ("me", "right"), "digest": True}, "refuses the login"),
        ("http://{}/video", {"login": ("me", "right"), "digest": True}, "refuses the login"),
        ("http://{}", {}, "a web page"),
        ("http://{}/shot.jpg", {}, "a single picture"),
        ("http://{}/vidoe?pwd=wrong", {}, "error 404"),
        ("http://{}/elsewhere", {}, "error 302"),
        ("https://{}/video", {}, "does not speak https"),
        ("rtsp://me:wrong@{}/video", {}, "gives no RTSP stream"),
    ],
)
def test_each_failure_names_its_cause(connect, url, habits, words):
    with PhoneApp(grey(90), **habits) as app, pytest.raises(CameraError, match=words) as raised:
        read(connect(url.format(app.place)))
    assert "wrong" not in str(raised.value)


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_nothing_listening(connect, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CameraError, match="refuses the connection"):
            read(connect(f"{scheme}://127.0.0.1:{closed.getsockname()[1]}/video"))


def test_a_stream_that_goes_silent_is_lost(connect, monkeypatch):
    with PhoneApp(grey(90)) as app:
        camera = connect(f"http://{app.place}/video")
        read(camera)
        app.stalled = True
        monkeypatch.setattr(network, "SILENCE_DEADLINE", 0.1)
        with pytest.raises(CameraError, match="no fresh pictures"):
            wait_until(lambda: not camera.read())


def test_connecting_holds_nobody_up_and_is_given_up_in_the_end(clock):
    with PhoneApp(grey(90)) as app:
        app.stalled = True
        camera = network.NetworkCamera(parse_address(f"http://{app.place}/video"), 15, clock, clock.sleep)
        with pytest.raises(CameraStarting):
            camera.read()
        clock.sleep(network.CONNECT_DEADLINE)
        with pytest.raises(CameraError, match="no fresh pictures"):
            camera.read()
    camera.close()


@pytest.mark.parametrize(
    ("stamp_at", "fresh"), [(lambda t: 0.99 * t, True), (lambda t: 0.0, True), (lambda t: 0.8 * t, False)]
)
def test_frames_that_fall_behind_are_not_fresh_but_a_slow_or_missing_clock_is_no_lag(stamp_at, fresh):
    lag = Lag()
    assert all(lag.is_fresh(stamp_at(tenth / 10), 500 + tenth / 10) for tenth in range(6000)) == fresh


@contextmanager
def mjpeg_camera(picture, tmp_path, port):
    with PhoneApp(picture, ("me", PASSWORD), port=port) as app:
        yield f"http://me:{PASSWORD}@{app.place}/video"


@contextmanager
def rtsp_camera(picture, tmp_path, port):
    (tmp_path / "0.jpg").write_bytes(jpeg(picture))
    command = [*GSTREAMER, str(port), tmp_path, "me", PASSWORD]
    with ExitStack() as stack:
        try:
            server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(server.kill)
            assert int(server.stdout.readline()) == port
        except (OSError, ValueError):
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Debian's gir1.2-gst-rtsp-server-1.0, gstreamer1.0-plugins-good and python3-gi")
        yield f"rtsp://me:{PASSWORD}@127.0.0.1:{port}/table"


@pytest.mark.parametrize(("camera", "as_flag"), [(mjpeg_camera, False), (rtsp_camera, True)])
def test_the_daemon_follows_a_camera_through_a_loss_and_never_shows_its_password(
    home, tmp_path, upcard, camera, as_flag
):
    table = render([*hand("9H back", (520, 140), step=(1.15, 0)), *hand("KS 3D", (560, 560))])
    answers, log = [], tmp_path / "log"

    def ask(path, body=None):
        request = urllib.request.Request(site + path, body and json.dumps(body).encode())
        request.method = "PATCH" if body else "GET"
        request.add_header("Content-Type", "application/json")
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            answers.append(answer.read().decode())
        return json.loads(answers[-1])

    with ExitStack() as stack:
        port = stack.enter_context(kept_port())
        with camera(table, tmp_path, port) as url:
            if not as_flag:
                (home / "settings.toml").write_text(f'[camera]\nsource = "{url}"\n')
            command = [sys.executable, "-m", "service", "serve", "--host", "127.0.0.1", "--port", "0"]
            output = stack.enter_context(log.open("w"))
            daemon = subprocess.Popen(command + ["--source", url] * as_flag, stdout=output, stderr=output)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)
            site = wait_until(lambda: [word for word in log.read_text().split() if word.endswith("/")])[0]
            wait_until(lambda: one_line(ask("api/state")) == "9 # | 1: K 3 = hit")
            assert ask("api/state")["source"] == "network"
            ask("api/settings", ask("api/settings") | {"rules": {"decks": 2}})
            with pytest.raises(urllib.error.HTTPError, match="403"):
                ask("api/settings", {"camera": {"source": f"http://127.0.0.1:{port}/other"}})
        wait_until(lambda: "refuses the connection" in str(ask("api/state")["faults"]))
        assert ask("api/state")["status"] == "no-camera" and "hit" not in one_line(ask("api/state"))
        answers.append(upcard("doctor").stdout)
        with camera(table, tmp_path, port):
            wait_until(lambda: one_line(ask("api/state")) == "9 # | 1: K 3 = hit")
        answers.append(Path(f"/proc/{daemon.pid}/cmdline").read_text())
    public = [file.read_text("latin-1") for file in home.iterdir() if file.stat().st_mode & 0o044]
    assert not [text for text in (*answers, *public, log.read_text()) if PASSWORD in text]

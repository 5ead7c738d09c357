"""The webcam over a stand-in for cv2.VideoCapture that sends what V4L2 sends."""

import threading
import time

import cv2
import numpy as np
import pytest

from device import system
from device.camera import grabber, webcam
from device.camera.base import CameraAbsent
from device.camera.sources import open_camera
from device.errors import CameraError
from device.system import webcams

RED = np.full((240, 320, 3), (30, 30, 200), np.uint8)
JPEG = cv2.imencode(".jpg", RED)[1].reshape(1, -1)
YUYV = np.tile(np.uint8([[[85, 103], [85, 203]]]), (240, 160, 1))


class Capture:
    def __init__(self, code="MJPG", in_one_row=False):
        self.in_one_row = in_one_row
        self.code, self.properties = code, {cv2.CAP_PROP_EXPOSURE: 270.0, cv2.CAP_PROP_CONVERT_RGB: 1}
        self.properties[cv2.CAP_PROP_AUTOFOCUS] = 1
        self.pictures = None  # sent in turn, in place of the red one
        self.plugged_in, self.grabs, self.retrieves, self.damaged = True, 0, 0, 0
        self.thawed, self.released = threading.Event(), threading.Event()
        self.thawed.set()

    def isOpened(self):
        return self.plugged_in

    def set(self, name, value):
        self.properties[name] = value
        return True

    def get(self, name):
        return (
            cv2.VideoWriter_fourcc(*self.code)
            if name == cv2.CAP_PROP_FOURCC
            else self.properties.get(name, -1)
        )

    def grab(self):
        self.thawed.wait()
        time.sleep(0.001)
        self.grabs += 1
        return self.plugged_in

    def retrieve(self):
        self.retrieves += 1
        if self.pictures:
            return True, self.pictures[self.retrieves % len(self.pictures)]
        if self.damaged:
            self.damaged -= 1
            return True, JPEG[:, : JPEG.size // 2]
        data = RED if self.properties[cv2.CAP_PROP_CONVERT_RGB] else {"MJPG": JPEG, "YUYV": YUYV}[self.code]
        return True, data.reshape(1, -1) if self.in_one_row else data

    def release(self):
        self.released.set()


@pytest.fixture
def start(monkeypatch, clock):
    monkeypatch.setattr(webcam, "FRAME_DEADLINE", 60.0)
    monkeypatch.setattr(webcam, "FIRST_FRAME_DEADLINE", 60.0)
    opened = []

    def start(capture, mains_hz=0):
        opened.append(webcam.Webcam(lambda: capture, (320, 240), 15, mains_hz, clock, clock.sleep))
        return opened[-1]

    yield start
    for camera in opened:
        camera.close()


@pytest.mark.parametrize("in_one_row", [False, True])
@pytest.mark.parametrize("code", ["MJPG", "YUYV", "BGR3"])
def test_each_format_gives_bgr_and_a_small_grey_picture(start, code, in_one_row):
    frame = start(Capture(code, in_one_row)).read()
    assert frame.size == (320, 240)
    assert np.abs(frame.image().astype(int) - RED).max() <= 4
    assert frame.small().shape == (120, 160)
    assert frame.small().mean() == pytest.approx(83, abs=4)


def test_frames_are_drained_but_not_retrieved_or_decoded_until_used(start, monkeypatch):
    capture = Capture()
    camera = start(capture)
    first = camera.read()
    decodes, imdecode = [], cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda data, how: decodes.append(how) or imdecode(data, how))
    retrieves, grabs = capture.retrieves, capture.grabs
    while capture.grabs < grabs + 20:
        time.sleep(0.005)
    frame = camera.read()
    assert frame.number >= first.number + 20
    assert (capture.retrieves, decodes) == (retrieves + 1, [])
    frame.small()
    assert decodes == [cv2.IMREAD_REDUCED_GRAYSCALE_2 | cv2.IMREAD_IGNORE_ORIENTATION]


def test_an_idle_table_takes_fewer_frames(start, clock):
    camera, spans = start(Capture()), []
    for idle in (False, True):
        camera.set_idle(idle)
        spans.append(-camera.read().time + camera.read().time)
    assert spans[1] == pytest.approx(3 * spans[0])


def test_half_a_jpeg_is_passed_over(start):
    capture = Capture()
    camera = start(capture)
    capture.damaged = 2
    assert np.abs(camera.read().image().astype(int) - RED).max() <= 4


def test_exposure_is_held_trimmed_and_handed_back(start):
    capture = Capture()
    camera = start(capture, mains_hz=50)
    for _ in range(80):
        camera.read()
    switches = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)
    assert [capture.get(name) for name in switches] == [1, 0, 0]
    for level in range(300):
        camera.meter(255 - level / 1000)
        camera.read()
    assert capture.get(cv2.CAP_PROP_EXPOSURE) <= 100
    camera.close()
    assert capture.released.wait(60)
    assert [capture.get(name) for name in switches] == [3, 1, 1]


def test_unplugging_is_an_error(start):
    capture = Capture()
    camera = start(capture)
    capture.plugged_in = False
    with pytest.raises(CameraError, match="unplugged"):
        camera.read()
        camera.read()
    assert capture.released.wait(60)
    with pytest.raises(CameraError, match="cannot be opened"):
        start(capture)


def test_a_grab_that_blocks_holds_up_neither_read_nor_close(start, monkeypatch):
    capture = Capture()
    camera = start(capture)
    capture.thawed.clear()
    monkeypatch.setattr(webcam, "FRAME_DEADLINE", 0.05)
    monkeypatch.setattr(grabber, "CLOSE_DEADLINE", 0.05)
    with pytest.raises(CameraError, match="frozen"):
        camera.read()
        camera.read()
    camera.close()
    capture.thawed.set()
    assert capture.released.wait(60)


def noisy(count):
    table = np.full((240, 320, 3), 90, np.uint8)
    table[80:160, 100:160] = 210
    return [
        table + np.random.default_rng(seed).integers(0, 2, table.shape, np.uint8) for seed in range(count)
    ]


def read_for(camera, clock, seconds):
    end = clock.now + seconds
    while clock.now < end:
        camera.read()


def test_a_webcam_that_repeats_one_picture_is_lost_until_it_moves_again(start, clock, monkeypatch):
    capture = Capture()
    capture.pictures = noisy(7)
    camera = start(capture)
    read_for(camera, clock, 5)
    capture.pictures, stuck_at = noisy(1), clock.now
    with pytest.raises(CameraError, match="repeats one picture"):
        read_for(camera, clock, 5)
    assert clock.now - stuck_at < 2.5
    camera.close()
    with pytest.raises(CameraError, match="repeats one picture"):
        start(capture)
    capture.pictures = noisy(7)
    assert start(capture).read().size == (320, 240)


@pytest.mark.parametrize("level", [0, 255])
def test_a_black_or_burnt_out_picture_may_repeat(start, clock, level):
    capture = Capture()
    capture.pictures = [np.full((240, 320, 3), level, np.uint8)]
    camera = start(capture)
    read_for(camera, clock, 5)
    assert camera.read().small().mean() == level


def test_a_fixed_focus_webcam_has_nothing_to_focus(start):
    capture = Capture()
    del capture.properties[cv2.CAP_PROP_AUTOFOCUS]
    assert start(capture).focus is None


@pytest.mark.parametrize("name", ["macos", "windows"])
def test_off_linux_the_webcam_keeps_its_own_controls_and_format(start, clock, monkeypatch, name):
    monkeypatch.setattr(system, "NAME", name)
    capture = Capture()
    camera = start(capture)
    read_for(camera, clock, 5)
    camera.close()
    assert capture.released.wait(60)
    assert capture.get(cv2.CAP_PROP_CONVERT_RGB) == 1 and cv2.CAP_PROP_AUTO_EXPOSURE not in capture.properties


@pytest.mark.parametrize(
    ("name", "listed", "present", "words"),
    [
        ("macos", '[{"_name": "FaceTime HD Camera"}]', True, "macOS has not let Upcard use the camera"),
        ("macos", "[]", False, "no webcam is connected"),
        ("windows", "", False, "Privacy & security"),
    ],
)
def test_a_camera_that_the_system_withholds_is_told_from_none(
    tmp_path, monkeypatch, name, listed, present, words
):
    profiler = tmp_path / "system_profiler"
    profiler.write_text(f"""#!/bin/sh\necho '{{"SPCameraDataType": {listed}}}'\n""")
    profiler.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(system, "NAME", name)
    capture, threads = Capture(), []
    capture.plugged_in = False
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: threads.append(threading.current_thread()) or capture)
    with pytest.raises(CameraError, match=words) as raised:
        open_camera("webcam")
    assert isinstance(raised.value, CameraAbsent) != present
    assert threads == [threading.current_thread()]


def test_devices_are_found_by_identity_or_by_number(tmp_path, monkeypatch):
    monkeypatch.setattr(webcams, "DEVICES", tmp_path)
    (tmp_path / "video0").touch()  # as a Pi's own video nodes are
    for source, cause in (("webcam", "no webcam"), ("WEBCAM:3", "no /dev/video3"), ("/dev/video3", "video3")):
        with pytest.raises(CameraAbsent, match=cause):
            open_camera(source)
    by_id = tmp_path / "v4l/by-id"
    by_id.mkdir(parents=True)
    for index in (1, 0):
        (by_id / f"usb-maker-video-index{index}").touch()
    assert webcams.find_device(None) == by_id / "usb-maker-video-index0"
    assert webcams.find_device(0) == tmp_path / "video0"

"""The real picamera2, over the stand-in libcamera."""

import gc
import importlib.util
import os
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.camera import picamera, webcam
from device.camera.base import CameraAbsent, CameraStuck
from device.camera.picamera import PiCamera
from device.camera.present import camera_present
from device.camera.sources import open_camera
from device.errors import CameraError
from tests.hardware.conftest import STAND_INS, forget

pytestmark = [
    pytest.mark.skipif(
        not importlib.util.find_spec("picamera2") and not os.environ.get("CI"),
        reason="picamera2 is not installed; `make test` installs it",
    ),
    pytest.mark.filterwarnings("ignore:setDaemon"),
]

FULL_VIEWS = {
    "ov5647": ((1296, 972), 10),
    "imx219": ((1640, 1232), 10),
    "imx708_wide_noir": ((2304, 1296), 10),
    "imx477": ((2028, 1520), 12),
    "unheard-of": ((1280, 800), 10),
}


@pytest.fixture(scope="module")
def libcamera():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(STAND_INS)
        forget("libcamera", "picamera2")
        import libcamera

        libcamera.CameraManager.slowness = 0.02
        yield libcamera
        forget("libcamera", "picamera2", *libcamera.UNUSED)


@pytest.fixture
def plug_in(libcamera, monkeypatch, tmp_path):
    """Deadlines are long here, so that a loaded machine is not taken for a dead camera."""
    for deadline in ("FRAME_DEADLINE", "FIRST_FRAME_DEADLINE", "CLOSE_DEADLINE"):
        monkeypatch.setattr(picamera, deadline, 60.0)
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    return libcamera.CameraManager.singleton().plug_in


@pytest.fixture
def start(plug_in, clock):
    opened = []

    def start(size=(320, 240), fps=15, mains_hz=0, focus_metres=0.0):
        opened.append(PiCamera(size, fps, mains_hz, focus_metres, clock))
        return opened[-1]

    yield start
    for camera in opened:
        camera.close()


def run(camera, clock, seconds):
    """Eight frames to each half second, so that a control reaches the sensor before the next look."""
    for _ in range(round(seconds * 16)):
        clock.sleep(1 / 16)
        camera.read()


def assert_whole_view(picture, rim, patch):
    height, width = picture.shape[:2]
    for y, x in ((0, width // 2), (-1, width // 2), (height // 2, 0), (height // 2, -1)):
        assert np.array_equal(picture[y, x], rim)
    assert np.array_equal(picture[height // 2, width // 2], patch)


def grey(colour):
    return cv2.cvtColor(np.uint8([[colour]]), cv2.COLOR_BGR2GRAY)[0, 0]


@pytest.mark.parametrize("size", [None, (1280, 720), (640, 480), (120, 120)])
@pytest.mark.parametrize("model", FULL_VIEWS)
def test_the_whole_view_in_bgr_without_padding(libcamera, plug_in, start, model, size):
    [sensor] = plug_in(model)
    camera = start(size)
    frame = camera.read()
    rim, patch = libcamera.sensor.RIM, libcamera.sensor.PATCH
    assert sensor.mode == FULL_VIEWS[model]
    assert frame.image().shape == (frame.size[1], frame.size[0], 3)
    assert frame.size == sensor.mode[0] if size is None else all(np.less_equal(frame.size, size))
    assert_whole_view(frame.image(), rim, patch)
    assert_whole_view(frame.small(), grey(rim), grey(patch))
    assert frame.small().shape[1] == min(256, frame.size[0])
    assert "100% of the sensor" in camera.about


def test_a_size_beyond_the_binned_mode_uses_every_pixel(plug_in, start):
    [sensor] = plug_in("ov5647")
    assert start((1920, 1440)).read().size == (1920, 1440)
    assert sensor.mode == ((2592, 1944), 10)


def test_the_main_picture_is_copied_only_when_asked_for_and_then_outlives_its_buffer(
    plug_in, start, monkeypatch
):
    plug_in("imx219")
    camera = start()
    request_class, copied = sys.modules["picamera2"].CompletedRequest, []
    make_array = request_class.make_array
    monkeypatch.setattr(
        request_class, "make_array", lambda r, name: copied.append(name) or make_array(r, name)
    )
    for _ in range(20):  # many more than there are buffers, so each must have been given back
        frame = camera.read()
        frame.small()
    assert copied == ["lores"] * 20
    assert frame.image() is frame.image()
    assert copied.count("main") == 1
    assert not any(
        np.shares_memory(frame.image(), b.memory) for b in camera._request.request.buffers.values()
    )


def test_dropped_frames_are_counted(plug_in, start):
    [sensor] = plug_in("imx219")
    sensor.frames_per_request = 3
    camera = start()
    numbers = [camera.read().number for _ in range(4)]
    assert numbers[0] == 0
    assert all(step > 0 and step % 3 == 0 for step in np.diff(numbers))


def test_an_idle_table_slows_the_sensor(plug_in, start, clock):
    [sensor] = plug_in("imx219")
    camera = start(fps=20)
    for idle, microseconds in ((False, 50_000), (True, 200_000), (False, 50_000)):
        camera.set_idle(idle)
        run(camera, clock, 1)
        assert sensor.applied["FrameDurationLimits"] == (microseconds, microseconds)


@pytest.mark.parametrize("model", FULL_VIEWS)
@pytest.mark.parametrize(("mains_hz", "period", "shutter"), [(50, 10_000, 30_000), (60, 8333, 33_333)])
def test_exposure_and_white_balance_are_held_free_of_flicker(
    plug_in, start, clock, model, mains_hz, period, shutter
):
    [sensor] = plug_in(model)
    run(start(mains_hz=mains_hz), clock, 3)
    held = sensor.applied
    assert (held["AeFlickerMode"], held["AeFlickerPeriod"]) == (1, period)
    assert held["ExposureTime"] == shutter
    assert held["ExposureTime"] * held["AnalogueGain"] == pytest.approx(23_000 * 2.0)
    assert (held["AwbEnable"], held["ColourGains"]) == (False, (1.9, 1.6))
    assert ("LensPosition" in held) == model.startswith("imx708")


@pytest.mark.parametrize(
    ("focus_metres", "finds_focus", "dioptres"), [(0, True, 1.75), (0, False, 1 / 0.6), (0.5, True, 2.0)]
)
def test_focus_is_found_or_given_and_then_held(plug_in, start, clock, focus_metres, finds_focus, dioptres):
    [sensor] = plug_in("imx708")
    sensor.finds_focus = finds_focus
    run(start(focus_metres=focus_metres), clock, 3)
    assert (sensor.applied["AfMode"], sensor.applied["LensPosition"]) == (0, pytest.approx(dioptres))
    assert "AeFlickerMode" not in sensor.applied


def test_burnt_out_paper_shortens_the_exposure(plug_in, start, clock):
    [sensor] = plug_in("imx219")
    camera = start()
    run(camera, clock, 4)
    before = sensor.applied["ExposureTime"] * sensor.applied["AnalogueGain"]
    camera.meter(255)
    run(camera, clock, 4.5)
    assert sensor.applied["ExposureTime"] * sensor.applied["AnalogueGain"] < 0.7 * before


def test_a_busy_camera_is_named_and_retrying_leaks_nothing(plug_in, start):
    [sensor] = plug_in("imx708")
    sensor.busy = True
    open_files = []
    for _ in range(12):
        with pytest.raises(CameraError, match="busy"):
            open_camera("auto")
        gc.collect()
        open_files.append(len(list(Path("/proc/self/fd").iterdir())))
    assert open_files[-1] - open_files[0] < 6
    assert camera_present()
    sensor.busy = False
    assert start().read().number == 0


def test_a_capture_that_hangs_is_an_error_and_reopening_recovers(plug_in, start, monkeypatch):
    [sensor] = plug_in("imx219")
    camera = start()
    camera.read()
    sensor.frozen = True
    with monkeypatch.context() as patch, pytest.raises(CameraError, match="ribbon"):
        patch.setattr(picamera, "FRAME_DEADLINE", 0.05)
        for _ in range(10):  # frames already made come first
            camera.read()
    camera.close()
    camera.close()
    assert not sensor.busy
    sensor.frozen = False
    assert start().read().image().any()


def test_a_close_that_hangs_returns_and_is_reported_on_reopening(plug_in, start, monkeypatch):
    [sensor] = plug_in("imx219")
    camera = start()
    sensor.stop_allowed.clear()
    with monkeypatch.context() as patch:
        patch.setattr(picamera, "CLOSE_DEADLINE", 0.05)
        patch.setattr(picamera, "FIRST_FRAME_DEADLINE", 0.05)
        camera.close()
        with pytest.raises(CameraStuck):
            start()
    sensor.stop_allowed.set()
    assert start().read().number == 0


def test_usb_cameras_that_libcamera_lists_are_left_to_opencv(plug_in, start):
    usb, module = plug_in("usb", "imx219")
    start()
    assert (usb.busy, module.busy) == (False, True)


def test_no_camera_at_all(plug_in):
    plug_in("usb")
    with pytest.raises(CameraAbsent, match="no Pi camera is connected, and no webcam"):
        open_camera("auto")
    assert not camera_present()

"""The real picamera2, over the stand-in libcamera."""

import gc
import importlib.util
import os
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.camera import picamera
from device.camera.base import CameraAbsent, CameraStuck
from device.camera.picamera import PiCamera
from device.camera.present import camera_present
from device.camera.sources import open_camera
from device.errors import CameraError
from device.system import webcams
from device.vision.reader import Reader
from service.demo.scene import Stage, hand
from service.doctor.libraries import check_libraries
from service.pipeline import Pipeline
from service.settings.schema import Settings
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
    "imx296": ((1456, 1088), 10),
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
    monkeypatch.setattr(webcams, "DEVICES", tmp_path)
    return libcamera.CameraManager.singleton().plug_in


@pytest.fixture
def start(plug_in, clock):
    opened = []

    def start(size=(320, 240), fps=15, mains_hz=0, focus_metres=0.0, clock=clock):
        opened.append(PiCamera(size, fps, mains_hz, focus_metres, clock))
        return opened[-1]

    yield start
    for camera in opened:
        camera.close()


@pytest.fixture
def film(plug_in, start):
    """A sensor that makes a frame only when one is read, its camera, and a way to pass its seconds."""

    def film(model, picture=None, **options):
        [sensor] = plug_in(model)
        sensor.shutter = threading.Semaphore(0)
        if picture is not None:
            sensor.picture = picture
        camera = start(**options, clock=lambda: sensor.seconds)

        def run(seconds):
            end = sensor.seconds + seconds
            while sensor.seconds < end:
                sensor.shutter.release()
                frame = camera.read()
            return frame

        return sensor, camera, run

    return film


def felt(*cards):
    picture = np.full((180, 320, 3), (60, 110, 50), np.uint8)
    for left in cards:
        picture[60:120, left : left + 40] = 215
    return picture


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


def main_buffers(camera):
    picamera2 = camera._camera
    return [buffer.memory for buffer in picamera2.allocator.buffers(picamera2.stream_map["main"])]


def test_the_full_picture_is_read_in_the_cameras_own_buffer(plug_in, start):
    plug_in("imx219")
    camera = start()
    for _ in range(20):  # many more than there are buffers, so each must have been given back
        frame = camera.read()
        assert frame.image() is frame.image()
        assert sum(np.shares_memory(frame.image(), np.asarray(one)) for one in main_buffers(camera)) == 1


def test_nothing_refers_to_a_buffer_once_the_camera_has_it_back(film):
    """It would show a later frame, and picamera2 could not unmap it on closing."""
    table = Stage.of("felt", (1280, 720), seed=1).show(hand("9H 5S", (600, 500)))
    _, camera, run = film("imx296", table, size=(1280, 720))
    pipeline, buffers = Pipeline(Settings(), Reader()), main_buffers(camera)
    gc.disable()
    try:
        for _ in range(20):
            state = pipeline.step(frame := run(0.1))
        frame.image()
        camera.close()
        for memory in buffers:
            memory.close()  # raises BufferError if an array still refers to it
    finally:
        gc.enable()
    assert len(state["hands"][0]["cards"]) == 2


def test_dropped_frames_are_counted(plug_in, start):
    [sensor] = plug_in("imx219")
    sensor.frames_per_request = 3
    camera = start()
    numbers = [camera.read().number for _ in range(4)]
    assert numbers[0] == 0
    assert all(step > 0 and step % 3 == 0 for step in np.diff(numbers))


def test_an_unlisted_sensor_whose_small_mode_is_a_crop_uses_the_large_one(libcamera, plug_in, start):
    [sensor] = plug_in("croppy")
    frame = start(None).read()
    assert (sensor.mode[0], frame.size) == ((2560, 1600), (1280, 800))
    assert_whole_view(frame.image(), libcamera.sensor.RIM, libcamera.sensor.PATCH)


def test_an_idle_table_slows_the_sensor(film):
    sensor, camera, run = film("imx219", fps=20)
    for idle, microseconds in ((False, 50_000), (True, 200_000), (False, 50_000)):
        camera.set_idle(idle)
        run(3)
        assert sensor.applied["FrameDurationLimits"] == (microseconds, microseconds)


@pytest.mark.parametrize("model", ["ov5647", "imx708"])
@pytest.mark.parametrize(("mains_hz", "period", "shutter"), [(50, 10_000, 30_000), (60, 8333, 33_333)])
def test_exposure_and_white_balance_are_held_free_of_flicker(film, model, mains_hz, period, shutter):
    sensor, _, run = film(model, mains_hz=mains_hz)
    run(3)
    held = sensor.applied
    assert (held["AeFlickerMode"], held["AeFlickerPeriod"]) == (1, period)
    assert held["ExposureTime"] == shutter
    assert held["ExposureTime"] * held["AnalogueGain"] == pytest.approx(23_000 * 2.0)
    assert (held["AwbEnable"], held["ColourGains"]) == (False, (1.9, 1.6))


@pytest.mark.parametrize("fps", [2, 5, 15])
def test_a_step_of_exposure_is_not_repeated_before_it_shows(film, fps):
    sensor, camera, run = film("imx219", felt(100), fps=fps)
    run(60 / fps + 3)
    camera.meter(255)
    exposures = [23_000 * 2.0]
    for _ in range(90):
        run(1 / fps)
        exposures.append(sensor.applied["ExposureTime"] * sensor.applied["AnalogueGain"])
    before, after = sorted({round(exposure, -2) for exposure in exposures}, reverse=True)
    assert after / before == pytest.approx(0.8**2.2, abs=0.02)


def test_a_change_of_light_on_an_idle_table_is_metered_after_the_camera_has_followed_it(film):
    sensor, camera, run = film("imx219", felt(100))
    camera.set_idle(True)
    before = run(10).small().mean()
    sensor.light = 0.3
    assert run(20).small().mean() == pytest.approx(before, rel=0.02)


@pytest.mark.parametrize(("fps", "scan_frames"), [(15, 55), (15, 110), (5, 110)])
def test_the_longest_scan_is_waited_for_and_its_result_held(film, fps, scan_frames):
    sensor, camera, run = film("imx708", felt(100), fps=fps)
    sensor.lens.subject, sensor.lens.scan_frames = 2.5, scan_frames
    camera.set_idle(True)
    run(scan_frames / fps)
    assert camera.focus.state == "scanning"
    run(30 / fps)
    assert (camera.focus.state, sensor.applied["AfMode"], sensor.lens.position) == ("held", 0, 2.5)


def test_a_given_distance_or_a_fixed_lens_is_never_scanned(film):
    sensor, camera, run = film("imx708", focus_metres=0.5)
    run(2)
    assert (camera.focus, sensor.lens.scans, sensor.lens.position) == (None, 0, 2.0)
    assert "AeFlickerMode" not in sensor.applied
    camera.close()
    assert film("imx219")[1].focus is None


def test_a_camera_that_focused_before_it_was_mounted_focuses_again_on_the_table(film):
    sensor, _, run = film("imx708", 255 - felt(30, 200))
    sensor.lens.subject = 8.0
    run(12)
    assert sensor.lens.position == 8.0
    sensor.picture, sensor.lens.subject = felt(), 1.5
    run(5)
    sensor.picture = felt(100)
    run(20)
    assert (sensor.lens.position, sensor.lens.scans) == (1.5, 2)


def test_a_failed_scan_keeps_the_last_focus_that_was_found(film):
    sensor, camera, run = film("imx708", felt(100))
    run(10)
    sensor.lens.finds_focus = False
    camera.focus.find_now()
    run(10)
    assert (camera.focus.state, sensor.lens.scans, sensor.lens.position) == ("failed", 2, 1.75)


def test_a_libcamera_too_old_for_picamera2_is_named_by_the_installers_check(
    libcamera, plug_in, start, monkeypatch
):
    plug_in("imx219")
    assert [finding.level for finding in check_libraries()] == ["ok", "ok"]
    monkeypatch.setattr(libcamera.controls, "known", libcamera.controls.known - {"ExposureTimeMode"})
    found = list(check_libraries())[-1]
    assert found.level == "FAULT" and "ExposureTimeMode" in found.text and "python3-libcamera" in found.fix
    with pytest.raises(CameraError, match=r"did not start.*ExposureTimeMode"):
        start()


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

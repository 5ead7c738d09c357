import itertools
import struct
import sys

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from device.camera.base import EndOfVideo
from device.camera.file import FileCamera, load_decoder_for
from device.camera.frames import ArrayFrame, rotated, shrink
from device.camera.sources import open_camera
from device.camera.video import Video
from device.errors import BadInput, CameraError

FRAMES, FPS = 20, 10
CODECS = {"avi": "MJPG", "mp4": "mp4v", "mkv": "mp4v"}


def film(path):
    """Frame n is red at 10 n."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*CODECS[path.suffix[1:]]), FPS, (320, 180))
    for number in range(FRAMES):
        writer.write(np.full((180, 320, 3), (0, 0, 10 * number), np.uint8))
    writer.release()
    return path


def shown(picture):
    return round(picture[:, :, 2].mean() / 10)


@pytest.fixture
def video(tmp_path):
    return film(tmp_path / "un día.avi")


@pytest.mark.parametrize("ending", CODECS)
def test_every_frame_in_order_on_the_videos_clock(tmp_path, ending):
    camera = FileCamera(film(tmp_path / f"deal.{ending}"), live=False)
    for number in range(FRAMES):
        frame = camera.read()
        assert (frame.number, frame.size, frame.small().shape) == (number, (320, 180), (90, 160))
        assert frame.time == pytest.approx(number / FPS)
        assert shown(frame.image()) == number
    with pytest.raises(EndOfVideo):
        camera.read()


def encoded(path, picture, pixel_format, codec="ffv1", options=None, frames=3, **metadata):
    with av.open(str(path), "w") as file:
        file.metadata.update(metadata)
        stream = file.add_stream(codec, FPS, options=options or {})
        stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
        stream.codec_context.pix_fmt = pixel_format
        for _ in range(frames):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        file.mux(stream.encode())
    return path


def ramp(width=320):
    return np.tile(np.linspace(0, 255, width).astype(np.uint8)[:, None], (180, 1, 3))


@pytest.mark.skipif(not hasattr(VideoReformatter, "reformat_to"), reason="this PyAV cannot reuse a picture")
def test_each_picture_takes_the_memory_of_the_last(video):
    camera = FileCamera(video, live=False)
    first = camera.read().image()
    assert np.shares_memory(camera.read().image(), first) and shown(first) == 1


def test_a_frame_is_converted_once_and_only_if_its_colours_are_used(video, monkeypatch):
    conversions, convert = [], Video.pixels
    monkeypatch.setattr(Video, "pixels", lambda video: conversions.append(1) or convert(video))
    camera = FileCamera(video, live=False)
    frame = [camera.read() for _ in range(10)][-1]
    assert frame.small() is frame.small() and not conversions
    assert frame.image() is frame.image() and shown(frame.image()) == 9
    assert len(conversions) == 1


@pytest.mark.parametrize("width", [320, 214])
@pytest.mark.parametrize(
    ("codec", "pixel_format"),
    [("ffv1", "yuv420p"), ("mjpeg", "yuvj422p"), ("ffv1", "yuv420p10le"), ("ffv1", "bgr0"), ("ffv1", "gray")],
)
def test_both_pictures_span_black_to_white_in_any_format(tmp_path, codec, pixel_format, width):
    frame = FileCamera(encoded(tmp_path / "ramp.avi", ramp(width), pixel_format, codec), live=False).read()
    assert cv2.absdiff(frame.image(), ramp(width)).max() < 6
    assert cv2.absdiff(frame.small(), shrink(ramp(width))).max() < 6


@pytest.mark.parametrize(("name", "loaded"), [("deal.mp4", True), ("table.JPG", False), ("x" * 999, False)])
def test_the_decoder_is_loaded_early_only_for_a_video(tmp_path, monkeypatch, name, loaded):
    imported = []
    monkeypatch.setattr("device.camera.file.import_module", imported.append)
    for file in ("deal.mp4", "table.JPG"):
        (tmp_path / file).touch()
    load_decoder_for(str(tmp_path / name))
    assert bool(imported) == loaded


def test_rows_that_are_stored_from_the_bottom_up(tmp_path):
    picture = np.ascontiguousarray(ramp(180).swapaxes(0, 1))
    path = encoded(tmp_path / "deal.avi", picture, "bgr24", "rawvideo")
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, content.index(b"strf") + 16, 180)  # a positive height
    path.write_bytes(content)
    frame = FileCamera(path, live=False).read()
    assert np.array_equal(frame.image(), picture[::-1])


def test_a_colour_matrix_that_ffmpeg_cannot_convert_is_set_aside(tmp_path):
    path = encoded(tmp_path / "deal.mkv", ramp(), "yuv420p", "libx264", {"colorspace": "ycgco"})
    assert cv2.absdiff(FileCamera(path, live=False).read().image(), ramp()).mean() < 3


def test_hevc_frames_that_follow_a_lost_one_are_not_dropped_in_silence(tmp_path):
    options = {"x265-params": "keyint=20:min-keyint=20:open-gop=1:log-level=none"}
    path = encoded(tmp_path / "deal.mp4", ramp(), "yuv420p", "libx265", options, frames=60)
    with av.open(str(path)) as file:
        at, size = [(packet.pos, packet.size) for packet in file.demux() if packet.is_keyframe][1]
    content = bytearray(path.read_bytes())
    content[at : at + size] = bytes(size)
    path.write_bytes(content)
    camera, frames = FileCamera(path, live=False), 0
    with pytest.raises(EndOfVideo):
        while camera.read():
            frames += 1
    assert frames + FPS * sum(end - start for start, end in camera.reel.damage) == pytest.approx(60, abs=4)


def test_a_missing_decoder_is_named(video, monkeypatch):
    monkeypatch.setitem(sys.modules, "device.camera.video", None)
    with pytest.raises(BadInput, match="needs PyAV"):
        FileCamera(video, live=False)


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = encoded(tmp_path / "deal.avi", ramp(), "yuv420p", title="one_day")
    path.write_bytes(path.read_bytes().replace(b"one_day", "un día.".encode("latin-1")))
    assert FileCamera(path, live=False).read().size == (320, 180)


@pytest.mark.parametrize(("lost", "damage"), [(5, []), (15, [(1.5, 3.0)])])
def test_an_end_that_cannot_be_decoded_is_damage_although_the_file_gives_no_length(tmp_path, lost, damage):
    path = encoded(tmp_path / "deal.mkv", ramp(), "yuvj420p", "mjpeg", frames=30)
    content = path.read_bytes()
    with av.open(str(path)) as file:
        for picture in [bytes(packet) for packet in file.demux() if packet.size][-lost:]:
            content = bytes(len(picture)).join(content.rsplit(picture, 1))
    path.write_bytes(content)
    camera = FileCamera(path, live=False)
    with pytest.raises(EndOfVideo):
        while True:
            camera.read()
    assert (camera.reel.number, camera.reel.damage) == (29 - lost, [pytest.approx(span) for span in damage])


def test_a_live_file_is_paced_and_looped(video, clock):
    camera, began = FileCamera(video, live=True, clock=clock, sleep=clock.sleep), clock.now
    for number in range(3 * FRAMES):
        frame = camera.read()
        assert (frame.number, shown(frame.image())) == (number, number % FRAMES)
        assert (frame.time, clock.now - began) == pytest.approx((number / FPS, number / FPS))


def test_a_slow_reader_skips_frames_but_a_long_stall_is_not_caught_up(video, clock):
    camera = FileCamera(video, live=True, clock=clock, sleep=clock.sleep)
    camera.read()
    clock.sleep(0.55)
    assert camera.read().number == 5
    clock.sleep(3600)
    assert camera.read().number == 6


def test_a_looping_file_that_vanishes_is_a_lost_camera(video, clock):
    camera = FileCamera(video, live=True, clock=clock, sleep=clock.sleep)
    video.unlink()
    with pytest.raises(CameraError):
        for _ in range(FRAMES + 1):
            camera.read()


@pytest.mark.parametrize("name", ["TABLE.PNG", "no ending"])
def test_a_picture_is_a_short_film_or_an_endless_one(tmp_path, clock, name):
    picture = np.random.default_rng(0).integers(0, 255, (200, 300, 3), np.uint8)
    (tmp_path / name).write_bytes(cv2.imencode(".png", picture)[1])
    live = FileCamera(tmp_path / name, live=True, clock=clock, sleep=clock.sleep)
    frames = [live.read() for _ in range(100)]
    assert all(later.time > earlier.time for earlier, later in itertools.pairwise(frames))
    assert np.array_equal(frames[-1].image(), picture)
    once = FileCamera(tmp_path / name, live=False)
    with pytest.raises(EndOfVideo):
        for _ in range(100):
            once.read()


@pytest.mark.parametrize("ending", CODECS)
def test_a_truncated_video_is_refused(tmp_path, ending):
    path = film(tmp_path / f"deal.{ending}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(BadInput, match="truncated"):
        FileCamera(path, live=False)


def test_a_phones_trailer_is_not_taken_for_truncation(tmp_path):
    path = film(tmp_path / "deal.mp4")
    path.write_bytes(path.read_bytes() + b"Trailer of some phone")
    assert FileCamera(path, live=False).read().size == (320, 180)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.mp4", None, "does not exist"),
        ("empty.mp4", b"", "is empty"),
        ("words.mp4", b"these are not frames" * 99, "not a video"),
        ("notes.txt", b"FFmpeg would play this\n" * 999, "not a video"),
        ("notes.bin", b"and this, as text\n".ljust(160) * 25, "not a video"),
        ("words.jpg", b"these are not pixels", "words.jpg"),
        (".", None, "not a video or picture file"),
    ],
)
@pytest.mark.parametrize("command", [["replay"], ["serve", "--host", "127.0.0.1", "--port", "0", "--source"]])
def test_a_bad_file_gets_one_line(tmp_path, upcard, command, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = upcard(*command, tmp_path / name)
    assert result.returncode == 1
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("source", ["", "webcan", "webcam:x", "webcam:-1"])
def test_a_misspelt_source_lists_the_choices(source):
    with pytest.raises(BadInput, match="auto, picamera, webcam"):
        open_camera(source)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_is_clockwise_in_both_pictures(degrees):
    picture = np.zeros((360, 640, 3), np.uint8)
    picture[:180, :320] = 255
    frame = rotated(ArrayFrame(7, 1.5, picture), degrees)
    expected = np.rot90(picture, -degrees // 90)
    assert np.array_equal(frame.image(), expected)
    assert (frame.number, frame.time, frame.size) == (7, 1.5, expected.shape[1::-1])
    assert 128 <= frame.small().shape[1] <= 320
    corners = np.ix_([0, -1], [0, -1])
    assert np.array_equal(frame.small()[corners], expected[:, :, 0][corners])

"""`upcard replay` on videos as phones and bad memory cards leave them."""

import io
import struct

import cv2
import numpy as np
import pytest

from device.camera.base import EndOfVideo
from device.camera.file import FileCamera
from device.camera.frames import ArrayFrame
from service.demo.scene import hand, render
from service.replay.progress import Progress

FPS = 10
TABLE = "9 # | 1: K 3 = hit"


@pytest.fixture(scope="module")
def table():
    return render([*hand("9H back", (520, 140), step=(1.15, 0)), *hand("KS 3D", (560, 560))])


def film(path, picture, frames=20):
    codec = cv2.VideoWriter_fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, FPS, picture.shape[1::-1])
    for _ in range(frames):
        writer.write(np.ascontiguousarray(picture))
    writer.release()
    return path


def mark_as_turned(path, clockwise):
    """Write the track's display matrix, as a phone does."""
    cosine, sine = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}[clockwise]
    content = bytearray(path.read_bytes())
    matrix = (value << 16 for value in (cosine, sine, 0, -sine, cosine))
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, *matrix)
    path.write_bytes(content)


def wipe(path, first, last):
    """Zero the pictures of these frames of an AVI."""
    content = bytearray(path.read_bytes())
    at = content.index(b"movi") + 4
    for number in range(last + 1):
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        if number >= first:
            content[at + 8 : at + 8 + size] = bytes(size)
        at += 8 + size + size % 2
    path.write_bytes(content)


def frames_of(path):
    camera, frames = FileCamera(path, live=False), []
    with pytest.raises(EndOfVideo):
        while True:
            frame = camera.read()
            frames.append(ArrayFrame(frame.number, frame.time, frame.image().copy()))
    return frames, camera.reel.damage


@pytest.mark.parametrize("clockwise", [0, 90, 180, 270])
def test_a_phones_rotation_is_followed(tmp_path, clockwise):
    upright = np.zeros((180, 320, 3), np.uint8)
    upright[:90, :160] = 255
    path = film(tmp_path / "phone.mov", np.rot90(upright, clockwise // 90), frames=2)
    mark_as_turned(path, clockwise)
    frame = FileCamera(path, live=False).read()
    assert frame.size == (320, 180)
    assert cv2.absdiff(frame.image(), upright).mean() < 5
    assert frame.small()[0, 0] > 200 > frame.small()[-1, 0]


def test_the_rotate_flag_adds_to_the_phones_own(tmp_path, table, upcard):
    path = film(tmp_path / "phone.mp4", np.rot90(table, 3))
    mark_as_turned(path, 90)
    result = upcard("replay", path, "--rotate", 180)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.rstrip().endswith(TABLE)


@pytest.mark.parametrize("command", [["replay", "any.mp4"], ["serve"]])
def test_a_bad_rotation_names_the_choices(upcard, command):
    assert "0, 90, 180, 270" in upcard(*command, "--rotate", 45).stderr


@pytest.mark.parametrize(("first", "last"), [(0, 4), (10, 14), (20, 39)], ids=["start", "middle", "end"])
def test_damage_is_passed_over_and_noted(tmp_path, first, last):
    path = film(tmp_path / "deal.avi", np.full((90, 160, 3), 99, np.uint8), frames=40)
    wipe(path, first, last)
    frames, damage = frames_of(path)
    whole = [number for number in range(40) if not first <= number <= last]
    assert [frame.number for frame in frames] == whole
    assert [frame.time for frame in frames] == pytest.approx([number / FPS for number in whole])
    assert damage == [pytest.approx((first / FPS, (last + 1) / FPS))]


def test_a_damaged_video_is_followed_to_its_end_and_then_fails(tmp_path, table, upcard):
    path = film(tmp_path / "deal.avi", table, frames=30)
    wipe(path, 1, 9)
    result = upcard("replay", path)
    assert result.stdout.rstrip().endswith(TABLE)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "damaged: nothing could be decoded from 0:00.1 to 0:01.0" in result.stderr


@pytest.mark.parametrize("name", ["out.mp4", "OUT.AVI"])
def test_the_overlay_is_written_as_a_video_of_the_same_length(tmp_path, table, upcard, name):
    path = film(tmp_path / "deal.avi", table)
    wipe(path, 2, 4)
    upcard("replay", path, "--overlay", tmp_path / name)
    frames, _ = frames_of(tmp_path / name)
    assert len(frames) == 20
    drawn = [np.count_nonzero(cv2.absdiff(frames[at].image(), table) > 80) for at in (0, -1)]
    assert drawn[1] > drawn[0] + 10_000
    assert not list(tmp_path.glob(".*partial*"))


@pytest.mark.parametrize(
    ("name", "cause"), [("deal.mp4", "would replace"), ("out.gif", ".mp4"), ("no/out.mp4", "cannot write")]
)
def test_a_bad_overlay_file_is_refused_before_any_work(tmp_path, table, upcard, name, cause):
    path = film(tmp_path / "deal.mp4", table, frames=2)
    before = path.read_bytes()
    result = upcard("replay", path, "--overlay", tmp_path / name)
    assert (result.returncode, result.stdout, path.read_bytes()) == (1, "", before)
    assert cause in result.stderr


def test_progress_in_a_log_is_a_line_now_and_then(clock):
    log = io.StringIO()
    progress = Progress(100.0, log, clock)
    for second in range(1, 26):
        clock.sleep(1)
        progress.reach(4.0 * second)
        progress.clear()
    assert log.getvalue().splitlines() == [
        "replayed 0:40.0 of 1:40.0 (40%), about 15 s to go",
        "replayed 1:20.0 of 1:40.0 (80%), about 5 s to go",
    ]


def test_progress_on_a_terminal_is_one_line_that_leaves_no_trace(clock):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    progress = Progress(0.0, terminal, clock)
    progress.reach(1.0)
    clock.sleep(2)
    progress.reach(59.99)
    progress.clear()
    assert terminal.getvalue() == "\rreplayed 1:00.0\r" + " " * 15 + "\r"

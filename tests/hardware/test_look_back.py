"""The last minute: what is kept, what that costs, and that a clip replays into the same table."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.camera.base import EndOfVideo
from device.camera.file import FileCamera
from device.camera.frames import ArrayFrame
from device.errors import BadInput, NotFound
from service.look_back import endings, footage
from service.look_back.footage import Footage, weight
from service.table.notation import one_line
from service.web.app import create_app
from service.web.context import Web
from tests.daemon.conftest import picture, rig  # noqa: F401

KEEP = {"camera": {"keep_seconds": 60}}


@pytest.fixture
def table(rig):  # noqa: F811
    return rig


def saved(table, path):
    answer = create_app(Web.over(table.daemon)).test_client().get("/api/clip")
    assert answer.status_code == 200 and answer.content_length == len(answer.data)
    path.write_bytes(answer.data)
    return path


def play(table, number):
    """Each round has other cards."""
    player = f"{number + 2}S 10D"
    table.show("6H back", player)
    table.show("6H 5C KC", player)
    table.show()


def last_frame(path):
    camera = FileCamera(path, live=False)
    with pytest.raises(EndOfVideo):
        while True:
            frame = camera.read()
    return frame


def test_nothing_is_kept_by_default_or_once_it_is_switched_off(table):
    table.start().run(1)
    for number, seconds in enumerate((0, 60, 0)):
        table.ask(table.daemon.change_settings, {"camera": {"keep_seconds": seconds}})
        assert table.state["status"] == "ok", "the camera is not opened again"
        assert table.daemon.endings() == []
        play(table, number)
        assert len(table.daemon.endings()) == bool(seconds)
    with pytest.raises(NotFound, match="keep_seconds"):
        table.daemon.clip()


def test_a_clip_replays_into_the_same_table_anywhere_under_any_name(table, home, tmp_path, upcard):
    table.start({"camera": {"keep_seconds": 60, "rotate": 180}, "rules": {"decks": 2, "shuffle": "shoe"}})
    lines = []
    for dealer, player in (("6H back", "2S 3D"), ("6H 5C KC", "2S 3D"), ("", ""), ("9H back", "KS 3D")):
        table.picture = cv2.rotate(picture(dealer, player), cv2.ROTATE_180)
        table.run(3)
        table.until(lambda: "thinking" not in table.line)
        lines.append(table.line)
    path = saved(table, tmp_path / "what it saw.jpg")
    result = upcard("replay", path, "--json", env={"UPCARD_HOME": str(tmp_path / "elsewhere")})
    states = [json.loads(line) for line in result.stdout.splitlines()]
    assert lines[-1] == "9 # | 1: K 3 = hit" and set(lines) <= {one_line(state) for state in states}
    assert (one_line(states[-1]), states[-1]["shoe"]) == (table.line, table.state["shoe"])
    assert {file.name for file in home.iterdir()} <= {"history.db", "history.db-journal", ".daemon.lock"}


def test_what_is_older_than_the_setting_is_not_in_the_clip(table, tmp_path):
    table.start({"camera": {"keep_seconds": 5}}).show("6H back", "2S 3D")
    table.show()
    table.run(6)
    path = saved(table, tmp_path / "clip")
    assert cv2.absdiff(FileCamera(path, live=False).read().image(), picture()).max() < 100
    assert last_frame(path).time == pytest.approx(5, abs=0.1)
    table.plugged = False
    table.run(8)
    with pytest.raises(NotFound, match="no picture lately"):
        table.daemon.clip()


def test_each_round_is_pictured_as_it_ended_and_not_as_it_was_swept(table):
    table.start(KEEP).show("6H back", "2S 3D")
    assert table.daemon.endings() == []
    table.show("6H 5C KC", "2S 3D")
    assert len(table.daemon.endings()) == 1
    table.show("6H 5C KC")
    table.show()
    client = create_app(Web.over(table.daemon)).test_client()
    [ending] = client.get("/api/endings").json["endings"]
    assert ending["dealer"] == ["6", "5", "K"]
    assert ending["hands"] == [{"seat": 1, "cards": ["2", "3"], "doubled": False, "outcome": "lose"}]
    plain, drawn = (client.get(f"/api/endings/{ending['id']}?overlay={on}").data for on in (0, 1))
    shown = cv2.imdecode(np.frombuffer(plain, np.uint8), cv2.IMREAD_COLOR)
    assert np.mean(cv2.absdiff(shown, picture("6H 5C KC", "2S 3D")) > 60) < 0.002 and drawn != plain
    assert client.get(f"/api/endings/{ending['id'] + 1}").status_code == 404


def test_a_round_seen_by_a_turned_and_mirrored_camera_is_pictured_upright(table):
    table.start({"camera": {"keep_seconds": 60, "rotate": 180}})
    table.picture = cv2.flip(picture("6H 5C KC", "2S 3D"), 0)
    table.run(6)
    [ending] = table.daemon.endings()
    assert np.mean(cv2.absdiff(ending.shot.upright(), picture("6H 5C KC", "2S 3D")) > 60) < 0.002


def test_pictures_of_rounds_are_few_and_do_not_last(table, monkeypatch):
    monkeypatch.setattr(endings, "MOST_ROUNDS", 2)
    table.start(KEEP)
    for number in range(3):
        play(table, number)
    first, second = (ending.state["round"] for ending in table.daemon.endings())
    assert first == second + 1
    table.now += endings.LONGEST_KEPT
    table.run(1)
    assert table.daemon.endings() == []


class Watched(ArrayFrame):
    full_pictures = 0

    def image(self):
        Watched.full_pictures += 1
        return super().image()

    def _make_small(self):
        return ArrayFrame(0, 0, self._image).small()


def test_a_still_table_is_never_encoded_again_and_a_card_costs_only_its_own_tiles():
    noise = np.random.default_rng(0).integers(-8, 9, (3, 720, 1280, 1), np.int16)
    bare = [np.clip(picture() + each, 0, 255).astype(np.uint8) for each in noise]
    kept = Footage(Watched(0, 0.0, bare[0]), 0.0)
    Watched.full_pictures = 0
    for number in range(600):
        kept.see(Watched(number, 0.0, bare[number % 3]), number / 15, 60, busy=False, strained=False)
    assert (Watched.full_pictures, len(kept.steps())) == (0, 1)
    kept.see(Watched(0, 0.0, picture("", "KS")), 50.0, 60, busy=False, strained=False)
    assert 0 < len(kept.steps()[-1].tiles) <= 9 < len(kept.grid.numbers) / 6


def test_a_change_of_tint_that_grey_does_not_show_leaves_no_seams():
    kept = Footage(ArrayFrame(0, 0.0, picture()), 0.0)
    tinted = cv2.add(picture("", "KS"), (12, -4, 3, 0))
    kept.see(ArrayFrame(1, 0.0, tinted), 1.0, 60, busy=True, strained=False)
    shown = kept.grid.blank()
    kept.grid.paint(shown, kept.latest)
    assert cv2.mean(shown)[:3] == pytest.approx(cv2.mean(tinted)[:3], abs=1)


def test_a_picture_that_never_rests_stays_within_its_memory_and_its_length(monkeypatch):
    monkeypatch.setattr(footage, "MOST_BYTES", 2**21)
    coarse = np.random.default_rng(0).integers(0, 255, (7, 9, 16, 3), np.uint8)
    frames = [ArrayFrame(0, 0.0, cv2.resize(each, (160, 90))) for each in coarse]
    kept = Footage(frames[0], 0.0)
    for number in range(15 * 40):
        kept.see(frames[number % 7], number / 15, 10, busy=True, strained=False)
        kept.forget_before(number / 15 - 10)
        assert sum(weight(step.tiles) for step in kept.steps()[1:]) <= footage.MOST_BYTES
    assert kept.steps()[0].time < 33


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda clip: clip[:-99], "truncated"),
        (lambda clip: clip[:40], "damaged clip"),
        (lambda clip: clip.replace(b'"version": 1', b'"version": 2'), "newer Upcard"),
        (lambda clip: clip.replace(b'"size": [1280', b'"size": [99999999'), "damaged clip"),
        (lambda clip: clip.replace(b'"fps": 15', b'"fps": "15"'), "damaged clip"),
    ],
)
def test_a_bad_clip_is_named(table, tmp_path, spoil, cause):
    table.start(KEEP).run(1)
    path = saved(table, tmp_path / "clip")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadInput, match=cause):
        FileCamera(path, live=False)


def test_a_frozen_clip_of_version_1_opens():
    camera = FileCamera(Path(__file__).with_name("version-1.clip"), live=False)
    levels = [(frame := camera.read()).image()[8, 24, 0] for _ in range(41)]
    assert levels == [60] * 20 + [200] * 21
    assert (frame.time, camera.notes["settings"]) == (4.0, {"rules": {"decks": 6}})

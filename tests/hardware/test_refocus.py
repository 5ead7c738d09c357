"""The daemon, with a lens that blurs the table while it scans."""

from contextlib import ExitStack

import cv2
import numpy as np
import pytest

from device.camera.focus import Focus
from device.camera.frames import ArrayFrame
from device.errors import BadInput
from tests.daemon.conftest import Rig, picture


class FocusingRig(Rig):
    def __init__(self, home):
        super().__init__(home)
        self.focus, self.scans, self.blurred, self.shift = Focus(self), 0, False, 0

    def scan(self):
        self.scans, self.blurred = self.scans + 1, True

    def has_scanned(self, frames):
        return frames >= 55

    def hold(self):
        self.blurred = False
        return True

    def read(self):
        frame = super().read()
        view = np.roll(frame.image(), self.shift, axis=1)
        frame = ArrayFrame(frame.number, frame.time, cv2.blur(view, (41, 41)) if self.blurred else view)
        self.focus.see(frame)
        return frame


@pytest.fixture
def table(home):
    table = FocusingRig(home)
    table.picture = picture("9H back", "KS 3D")
    table.start().until(lambda: table.line == "9 # | 1: K 3 = hit")
    yield table
    table.stop()


def test_a_scan_withholds_advice_and_the_round_and_count_go_on(table):
    before = table.state
    table.ask(table.daemon.find_focus)
    table.run(3)
    assert (table.state["status"], table.state["led"]) == ("focusing", "unsure")
    assert table.state["hands"][0]["advice"] is None and table.daemon.healthy()
    table.until(lambda: table.line == "9 # | 1: K 3 = hit")
    assert (table.scans, table.state["round"], table.state["shoe"]["cards_seen"]) == (2, before["round"], 3)


def test_a_bump_is_followed_by_one_scan_when_the_round_is_decided(table):
    table.shift = 24
    table.run(5)
    assert (table.scans, table.line) == (1, "9 # | 1: K 3 = hit")
    table.picture = picture("9H KC", "KS 3D")
    table.run(12)
    assert (table.scans, table.state["status"]) == (2, "ok")


def test_a_camera_with_no_lens_to_drive_says_so(home):
    table = Rig(home).start()
    with ExitStack() as stack:
        stack.callback(table.stop)
        table.run(1)
        assert table.daemon.focus_state() is None
        with pytest.raises(BadInput, match="no focus"):
            table.ask(table.daemon.find_focus)

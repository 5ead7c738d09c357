"""When the lens is asked to find focus again, against a simulated lens and table."""

import cv2
import numpy as np
import pytest

from device.camera.focus import LONGEST_SCAN, Focus
from device.camera.frames import ArrayFrame
from device.camera.sharpness import blur, is_soft

FPS = 10


def table(*cards, sigma=0.0, size=(640, 360)):
    picture = np.full((size[1], size[0], 3), (60, 110, 50), np.uint8)
    for left in cards:
        picture[size[1] // 3 : size[1] // 2, left : left + size[0] // 14] = 215
    return cv2.GaussianBlur(picture, (0, 0), sigma) if sigma else picture


class Room:
    """It is its own lens. A scan leaves the blur at `best`."""

    def __init__(self, *cards):
        self.cards, self.sigma, self.best, self.scan_frames = cards, 0.0, 0.0, 30
        self.number = self.scans = self.full_pictures = 0
        self.focus = Focus(self)
        self.run(10)

    def scan(self):
        self.scans += 1

    def has_scanned(self, frames):
        return frames >= self.scan_frames

    def hold(self):
        self.sigma = self.best
        return True

    def run(self, seconds):
        """Gives the number of scans that began."""
        before, drawn = self.scans, None
        for _ in range(round(seconds * FPS)):
            if drawn != self.sigma:
                drawn, still = self.sigma, ArrayFrame(0, 0, table(*self.cards, sigma=self.sigma))
            self.number += 1
            frame = ArrayFrame(self.number, self.number / FPS, still.image(), still.small())
            frame.image = lambda picture=still.image(): self.count(picture)  # noqa: B008
            self.focus.see(frame)
        return self.scans - before

    def count(self, picture):
        self.full_pictures += 1
        return picture

    def play(self, rounds):
        scans = 0
        for played in range(rounds):
            self.cards = (100 + 200 * (played % 2),)
            scans += self.run(20)
        return scans


@pytest.mark.parametrize("size", [(1280, 720), (2304, 1296)])
@pytest.mark.parametrize("sigma", [1.0, 3.0, 6.0])
def test_blur_is_measured_in_pixels_through_noise(size, sigma):
    noise = np.random.default_rng(0).normal(0, 3, (size[1], size[0], 1))
    frame = ArrayFrame(0, 0, (table(300, 700, sigma=sigma, size=size) + noise).astype(np.uint8))
    assert blur(frame) == pytest.approx(sigma, rel=0.3)
    assert is_soft(frame) == (sigma > 1)


def test_bare_felt_is_neither_soft_nor_sharp():
    assert is_soft(ArrayFrame(0, 0, table())) is None


def test_a_sharp_table_is_left_alone_and_a_still_one_costs_no_full_picture():
    room = Room(100)
    assert room.play(10) == 0
    room.full_pictures = 0
    assert (room.run(60), room.full_pictures) == (0, 0)


def test_focus_on_bare_felt_is_tried_once_more_when_cards_come():
    room = Room()
    assert (room.run(60), room.play(10)) == (0, 1)


def test_a_picture_that_has_gone_soft_is_focused_again():
    room = Room(300)
    room.sigma = 4.0
    assert (room.play(10), room.sigma) == (1, 0.0)


def test_a_lens_that_cannot_be_made_sharp_is_tried_less_and_less_often():
    room = Room(300)
    room.sigma = room.best = 4.0
    assert (room.play(20), room.play(20)) == (3, 0)


def test_a_bump_is_followed_by_a_scan_once_the_picture_is_still():
    room = Room(100)
    room.focus.note_bump()
    for left in range(150, 550, 40):
        room.cards = (left,)
        assert room.run(0.5) == 0
    assert room.run(20) == 1


def test_asking_scans_at_once_and_asking_again_meanwhile_does_not():
    room = Room(100)
    room.focus.find_now()
    assert (room.focus.state, room.run(0.1)) == ("scanning", 1)
    room.focus.find_now()
    assert (room.run(10), room.focus.state) == (0, "held")


def test_a_scan_that_never_ends_is_given_up():
    room = Room(100)
    room.scan_frames = 10**9
    room.focus.find_now()
    room.run(LONGEST_SCAN / FPS + 2)
    assert not room.focus.scanning

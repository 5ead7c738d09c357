"""The exposure controller against a simulated camera, lamp and table."""

import numpy as np
import pytest

from device.camera.exposure import PAPER_RANGE, Exposure, shutter_for
from device.camera.frames import ArrayFrame

PAPER = 0.8  # reflectances
TABLES = {"black felt": 0.03, "green felt": 0.1, "wood": 0.25, "white": 0.75}
FPS = 5


class Room:
    """Automatic exposure makes the picture's mean mid-grey. Controls take seven frames to act."""

    def __init__(self, table, cards=True):
        self.scene = np.full((90, 160), table)
        self.light, self.arm, self.reads_cards = 1.0, False, True
        self.held, self.on_hold, self.longest = None, None, 1e9
        self.calls, self.number, self._in_flight = [], 0, [1.0] * 7
        self.exposure = Exposure(self)
        self.cards = False
        if cards:
            self.deal()

    def deal(self):
        self.scene[60:80, 40:70], self.cards = PAPER, True

    def automatic(self):
        self.calls.append("automatic")
        self.held = None

    def hold(self):
        self.calls.append("hold")
        self.held = self.on_hold or self._in_flight[-1]

    def scale(self, factor):
        self.calls.append("scale")
        self.held = min(self.longest, self.held * factor)

    def run(self, seconds):
        for _ in range(round(seconds * FPS)):
            lit = self.scene * self.light
            if self.arm:
                lit[:55, :] *= 0.3
            self._in_flight.append(self.held or 0.18 / lit.mean())
            self.picture = (255 * np.minimum(1, lit * self._in_flight.pop(0)) ** (1 / 2.2)).astype(np.uint8)
            self.number += 1
            self.exposure.see(ArrayFrame(self.number, self.number / FPS, self.picture))
            if self.cards and self.reads_cards and self.number % FPS == 0:
                self.exposure.paper(self.paper + self.number * 1e-6)
        calls, self.calls = self.calls, []
        return calls

    @property
    def paper(self):
        return float(self.picture[70, 50])


def settled(table="green felt"):
    room = Room(TABLES[table])
    room.run(40)
    return room


def well_exposed(room):
    return PAPER_RANGE[0] <= room.paper <= PAPER_RANGE[1] and room.held is not None


@pytest.mark.parametrize("table", TABLES)
def test_paper_comes_right_on_any_table_and_is_then_left_alone(table):
    room = settled(table)
    assert well_exposed(room)
    assert room.run(120) == []


def test_cards_too_burnt_to_read_are_brought_back():
    room = Room(TABLES["black felt"])
    room.reads_cards = False
    room.run(2)
    assert room.paper == 255
    room.run(30)
    assert well_exposed(room)


def test_glare_darkens_the_picture_only_so_far():
    room = Room(TABLES["green felt"], cards=False)
    room.scene[:10, :12] = 5.0
    room.run(60)
    assert room.run(60) == []
    assert room.picture[70, 50] > 30


def test_neither_a_resting_arm_nor_a_passing_shadow_changes_anything():
    room = settled()
    room.arm = True
    calls = room.run(30)
    room.arm = False
    for _ in range(5):
        room.light = 0.3
        calls += room.run(2)
        room.light = 1.0
        calls += room.run(4)
    assert calls == []


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("light", [0.02, 0.4, 2.5])
def test_a_lasting_change_of_light_is_metered_once_without_reading_a_card(table, light):
    room = settled(table)
    room.light, room.reads_cards = light, False
    assert room.run(15).count("automatic") == 1
    assert well_exposed(room)
    assert room.run(60) == []


def test_dusk_is_followed():
    room = settled()
    for _ in range(200):
        room.light *= 0.99
        room.run(2)
    room.run(15)
    assert well_exposed(room)


def test_an_old_reading_repeated_is_acted_on_once():
    room = settled()
    room.reads_cards, room.light = False, 0.4
    room.run(15)
    calls = []
    for _ in range(90):
        room.exposure.paper(160.0)
        calls.append(room.run(1))
    assert any(calls[:30]) and not any(calls[30:])


@pytest.mark.parametrize("lit_for", [3.5, 4.5, 5.5, 6.5, 7.5])
def test_a_lamp_that_goes_out_during_metering_does_not_end_it_for_good(lit_for):
    room = settled()
    room.longest = 20
    for light, seconds in ((0.001, 20), (1, lit_for), (0.001, 30), (1, 180)):
        room.light = light
        room.run(seconds)
    assert well_exposed(room)


def test_a_webcam_that_jumps_on_going_manual_is_steered_back():
    room = Room(TABLES["green felt"])
    room.on_hold = 0.1
    room.run(40)
    assert well_exposed(room)


def test_a_webcam_too_dark_by_hand_is_left_automatic():
    room = Room(TABLES["green felt"])
    room.on_hold = room.longest = 0.05
    room.run(300)
    assert (room.run(200), room.held) == ([], None)


@pytest.mark.parametrize(
    ("wanted", "mains_hz", "shutter"),
    [(0.027, 50, 0.02), (0.027, 60, 0.025), (0.027, 0, 0.027), (0.004, 50, 0.004), (0.5, 0, 1 / 30)],
)
def test_shutter_times_span_whole_flickers(wanted, mains_hz, shutter):
    assert shutter_for(wanted, mains_hz) == pytest.approx(shutter)

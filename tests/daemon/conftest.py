import math
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from gpiozero.pins.mock import MockFactory

from device.camera.base import FRAME_DEADLINE, CameraAbsent
from device.camera.frames import ArrayFrame
from device.errors import CameraError
from service.daemon.core import Daemon
from service.demo.scene import hand, render
from service.table.counsel.advisor import Advisor
from service.table.notation import one_line
from tests.waiting import wait_until, wait_until_stored

PINS = {"hit": 17, "stand": 27, "double": 22, "split": 23}
SHOE = {"rules": {"decks": 6, "shuffle": "shoe"}}


def picture(dealer="", player=""):
    return render([*hand(dealer, (520, 140), step=(1.15, 0)), *hand(player, (560, 560))])


class Rig:
    """The real daemon on mock pins, turned frame by frame on a clock of its own. It is its own camera.

    The solver answers within the frame, and the clock stands still for the history and for whoever asks,
    so that a slow thread changes nothing on the table.
    """

    name = "webcam"

    def __init__(self, home):
        self.home, self.now, self.number = home, 1000.0, -1
        self.picture, self.plugged, self.frozen, self.idle = picture(), True, False, False
        self.pins, self.daemon = MockFactory(), None

    def start(self, flags=SHOE):
        with patch("service.daemon.loop.Advisor", lambda **_: Advisor()):
            self.daemon = Daemon(self.home, flags, opener=self.open, pins=self.pins, clock=lambda: self.now)
        self.daemon.loop.start()
        wait_until_stored(self.daemon)
        return self

    def stop(self):
        if self.daemon:
            self.daemon.loop.close()

    def open(self):
        if not self.plugged:
            self.now += 0.1
            raise CameraAbsent("no webcam was found")
        return self

    def read(self):
        if self.frozen or not self.plugged:
            self.now += FRAME_DEADLINE
            raise CameraError("the webcam stopped sending frames")
        self.now, self.number = self.now + 1 / 15, self.number + 1
        return ArrayFrame(self.number, self.now, self.picture)

    def set_idle(self, idle):
        self.idle = idle

    def meter(self, paper_level):
        pass

    def close(self):
        pass

    @property
    def state(self):
        return self.daemon.states.value

    @property
    def line(self):
        return one_line(self.state)

    @property
    def faults(self):
        return {fault["part"]: fault["message"] for fault in self.state["faults"]}

    @property
    def lit(self):
        return {name for name, pin in PINS.items() if self.pins.pin(pin).state}

    def run(self, seconds):
        end = self.now + seconds
        while self.now < end:
            before = self.now
            self.daemon.loop.turn()
            self.now = max(self.now, before + 0.5 * (self.now == before))
        wait_until_stored(self.daemon)

    def until(self, condition):
        wait_until(lambda: condition() or self.run(0.01), lambda: self.state, every=0.002)

    def show(self, dealer="", player=""):
        self.picture = picture(dealer, player)
        self.run(2)

    def play_round(self):
        self.show("6H back", "2S 3D")
        self.show("6H 5C KC", "2S 3D")
        self.show()

    def ask(self, call, *args):
        """As the web app does: from another thread. The loop turns whenever a call waits for it."""
        calls = self.daemon.loop.mailbox._calls
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(call, *args)
            while wait_until(lambda: answer.done() or calls.qsize(), every=0.001) and not answer.done():
                self.run(0.01)
            return answer.result()


@pytest.fixture
def rig(home, monkeypatch):
    monkeypatch.setattr("service.daemon.loop._WAIT_WITHOUT_CAMERA", 0.001)
    monkeypatch.setattr("device.leds.STALE_SECONDS", math.inf)  # the lights keep the real time
    rig = Rig(home)
    yield rig
    rig.stop()

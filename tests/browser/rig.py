"""The real daemon and web server, over a camera that shows what the test lays on the table."""

import threading
import time
from functools import lru_cache

from gpiozero.pins.mock import MockFactory

from device.camera.frames import ArrayFrame
from device.errors import CameraError
from service.daemon.core import Daemon
from service.demo.scene import hand, render
from service.table.notation import one_line
from service.web.server import WebServer
from tests.waiting import PATIENCE, wait_until, wait_until_stored

CARD_WIDTH = 110
DEALER = (560, 170)
LEFT, MIDDLE, RIGHT = (180, 560), (580, 560), (980, 560)


def cards(names, at, **options):
    return hand(names, at, **{"width": CARD_WIDTH} | options)


def dealers(names):
    return cards(names, DEALER, step=(1.15, 0))


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


@lru_cache(maxsize=16)
def picture_of(*things):
    return render(things)


class StagedCamera:
    """Its clock counts frames, so a busy machine changes nothing that the pipeline sees."""

    name = "webcam"

    def __init__(self):
        self.picture = picture_of()
        self.plugged_in = True
        self.running = threading.Event()
        self.running.set()
        self.frames = self._ticks = 0
        self.time_stands = lambda: False
        self._stuck = threading.Event()

    def hang(self):
        """Returns once the daemon's loop is stuck in `read`, where it stays until `running` is set."""
        self.running.clear()
        assert self._stuck.wait(PATIENCE)

    def read(self):
        if not self.running.is_set():
            self._stuck.set()
            self.running.wait()
        time.sleep(1 / 40)
        if not self.plugged_in:
            raise CameraError("the camera stopped sending frames")
        self.frames += 1
        self._ticks += not self.time_stands()
        return ArrayFrame(self.frames, self._ticks / 15, self.picture)

    def set_idle(self, idle):
        pass

    def meter(self, paper_level):
        pass

    def close(self):
        pass


class Rig:
    def __init__(self, home, port):
        self.home = home
        self.camera = StagedCamera()
        self.host, self.port = "127.0.0.1", port
        self.daemon = None
        self._held_at = None

    def start(self, demo=False, status="ok"):
        self.pins = MockFactory()
        source = {"flags": {"camera": {"source": "demo"}}} if demo else {"opener": lambda: self.camera}
        self.daemon = Daemon(self.home, **source, pins=self.pins, clock=self._clock)
        self._server = WebServer(self.daemon, "127.0.0.1", self.port)
        self.daemon.loop.start()
        self._server.start()
        self._loop = threading.Thread(target=self.daemon.loop.run, daemon=True)
        self._loop.start()
        self.until(lambda state: state["status"] == status)
        wait_until_stored(self.daemon)  # the first write makes the file, over any that a test made meanwhile

    def stop(self):
        if self.daemon:
            self.daemon.loop.stop()
            self.camera.running.set()
            self._loop.join(PATIENCE)
            self._server.stop()
            self.daemon.loop.close()
            self.daemon = None

    def restart(self, **options):
        self.stop()
        self.start(**options)

    def hold_clock(self):
        """What the daemon does for a few seconds then lasts."""
        self._held_at = time.monotonic()

    def hold_table_when(self, condition):
        """A state that the table would leave after a few seconds then lasts."""
        self.camera.time_stands = lambda: condition(self.state)

    def _clock(self):
        return self._held_at or time.monotonic()

    @property
    def url(self):
        return f"http://{self.host}:{self.port}"

    @property
    def state(self):
        return self.daemon.states.value

    @property
    def settings(self):
        return self.daemon.settings

    def set(self, **sections):
        self.daemon.change_settings(sections)

    def until(self, condition):
        return wait_until(lambda: condition(self.state), lambda: one_line(self.state))

    def pass_frames(self, count):
        """Frames taken from now on. The state can be some frames behind the camera."""
        target = max(self.state["frame"], self.camera.frames) + count
        self.until(lambda state: state["frame"] >= target)

    def lay(self, *things):
        self.camera.picture = picture_of(*things)

    def deal(self, dealer, *hands, places=(MIDDLE,)):
        """Lays these cards in place of all others, and waits until the daemon has read and weighed them."""
        laid = dealers(dealer) + [
            card for names, at in zip(hands, places, strict=True) for card in cards(names, at)
        ]
        self.lay(*laid)
        self.until_read(laid)

    def until_read(self, laid):
        wanted = sorted(card.name[:-1] for card in laid if card.name != "back")

        def is_read(state):
            ranks = [
                card["rank"] or "?"
                for holder in (state["dealer"], *state["hands"])
                for card in holder["cards"]
            ]
            return sorted(ranks) == wanted

        self.until(is_read)
        self.until_weighed()

    def until_weighed(self):
        self.until(lambda state: all(hand["withheld"] != "thinking" for hand in state["hands"]))

    def sweep(self):
        before = self.state["round"]
        self.lay()
        self.until(lambda state: state["round"] > before and not state["hands"])

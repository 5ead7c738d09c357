"""Plays drawn scenes to a watcher, and records what it publishes and what that cost."""

from dataclasses import replace

from device.camera.frames import LazyFrame
from device.geometry import centre
from device.vision.reader import Reader
from device.vision.watcher import Watcher
from service.demo.art.tables import table_top
from service.demo.optics import Look
from service.demo.scene import Stage
from service.demo.things import Arm

SIZE = (960, 540)
WIDTH = 104.0  # of a card


class Lens:
    """The real reader, with a record of its work and a way to spoil its readings."""

    def __init__(self):
        self._reader = Reader()
        self.areas = []
        self.spoil = None

    def read(self, bgr, scale=None):
        self.areas.append(bgr.shape[0] * bgr.shape[1])
        reading = self._reader.read(bgr, scale)
        return replace(reading, cards=tuple(self.spoil(reading.cards))) if self.spoil else reading

    def rank_at(self, bgr, index):
        return None if self.spoil else self._reader.rank_at(bgr, index)


class _Exposure(LazyFrame):
    def __init__(self, number, time, size, develop):
        super().__init__(number, time, size)
        self._make_image = develop


class Film:
    def __init__(self, surface="felt", size=SIZE, fps=15, region=(), ignore=()):
        self.lens = Lens()
        self.watcher = Watcher(self.lens, region, ignore)
        self.look = Look()
        self.retouch = lambda image, number: image
        self.scenes = []
        self.frames = self.frames_used = 0
        self.size, self._fps = size, fps
        self._stage = Stage(table_top(surface, size, 1))

    @property
    def now(self):
        return self.frames / self._fps

    @property
    def scene(self):
        return self.scenes[-1]

    @property
    def names(self):
        return names(self.scene)

    @property
    def ids(self):
        return {name(card): card.id for card in self.scene.cards}

    @property
    def issued(self):
        return len({card.id for scene in self.scenes for card in scene.cards})

    @property
    def hidden(self):
        return sorted(name(card) for card in self.scene.cards if card.hidden_since is not None)

    def place_of(self, wanted):
        return next(centre(card.corners) for card in self.scene.cards if name(card) == wanted)

    def frame(self, things):
        def develop():
            self.frames_used += 1
            picture = self.look.photograph(self._stage.show(things), self.frames)
            return self.retouch(picture, self.frames)

        scene = self.watcher.step(_Exposure(self.frames, self.now, self.size, develop))
        self.frames += 1
        if not self.scenes or scene is not self.scene:
            self.scenes.append(scene)

    def show(self, things, seconds=1.2):
        for _ in range(round(seconds * self._fps)):
            self.frame(things)

    def play(self, things_at, seconds):
        """`things_at` takes the share of the time that has passed."""
        count = round(seconds * self._fps)
        for step in range(count):
            self.frame(things_at((step + 1) / count))

    def reach(self, before, after, point, **style):
        """An arm comes from the top, changes what lies at `point`, and goes."""
        x, y = point
        self.play(lambda t: [*before, arm((x, -150 + t * (y + 150)), **style)], 0.4)
        self.play(lambda t: [*after, arm((x, y - t * (y + 150)), **style)], 0.4)
        self.show(after)


def arm(point, **style):
    return Arm(point, **{"card_width": WIDTH, **style})


def name(card):
    return "back" if card.face_down else f"{card.rank}{card.suit}" if card.rank else "?"


def names(scene):
    return " ".join(sorted(name(card) for card in scene.cards))

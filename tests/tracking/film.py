"""Plays drawn scenes to the pipeline, and records what it publishes and what that cost."""

from dataclasses import replace

import cv2
import numpy as np

from device.camera.frames import LazyFrame
from device.geometry import centre, scaled
from device.vision.reader import Reader
from service.demo.optics import Look
from service.demo.scene import Stage
from service.demo.things import Arm
from service.pipeline import Pipeline
from service.settings.schema import Settings
from service.table.notation import one_line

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


def misread(rank, as_ranks):
    """A spoiler that gives one rank the next of `as_ranks` at each reading."""
    as_ranks = iter(as_ranks)
    return lambda seen: [replace(c, rank=next(as_ranks, rank)) if c.rank == rank else c for c in seen]


class _Exposure(LazyFrame):
    def __init__(self, number, time, size, develop):
        super().__init__(number, time, size)
        self._make_image = develop


class Film:
    def __init__(self, surface="felt", size=SIZE, fps=15, tilt=0, **table):
        self.lens = Lens()
        self.settings = Settings().changed({"rules": {"decks": 6, "shuffle": "shoe"}, "table": table})
        self.pipeline = Pipeline(self.settings, self.lens)
        self.look = Look(tilt=tilt)
        self.retouch = lambda image, number: image
        self.states = []
        self.frames = self.frames_used = 0
        self.size, self._fps = size, fps
        self._stage = Stage.of(surface, size, tilt=tilt)

    @property
    def now(self):
        return self.frames / self._fps

    @property
    def scene(self):
        return self.pipeline.scene

    @property
    def state(self):
        return self.pipeline.table.state

    @property
    def line(self):
        return one_line(self.state)

    @property
    def names(self):
        return names(self.state)

    @property
    def ids(self):
        return {name(card["rank"], card["suit"]): card["id"] for card in listed(self.state)}

    @property
    def counted(self):
        return self.state["shoe"]["cards_seen"]

    @property
    def hidden(self):
        return sorted(
            name(card.rank, card.suit) for card in self.scene.cards if card.hidden_since is not None
        )

    def place_of(self, wanted):
        card = next(card for card in listed(self.state) if card["id"] == self.ids[wanted])
        return centre(scaled(card["corners"], *self.size))

    def configure(self, **sections):
        self.settings = self.settings.changed(sections)
        self.pipeline.configure(self.settings, self.lens)

    def lay(self, table):
        """From now on things lie on this picture."""
        self._stage = Stage(table)

    def frame(self, things):
        def develop():
            self.frames_used += 1
            return self.retouch(self._stage.photograph(things, self.look, self.frames), self.frames)

        state = self.pipeline.step(_Exposure(self.frames, self.now, self.size, develop))
        self.frames += 1
        if not self.states or state is not self.states[-1]:
            self.states.append(state)

    def show(self, things, seconds=1.2):
        for _ in range(round(seconds * self._fps)):
            self.frame(things)

    def play(self, things_at, seconds):
        """`things_at` takes the share of the time that has passed."""
        count = round(seconds * self._fps)
        for step in range(count):
            self.frame(things_at((step + 1) / count))

    def reach(self, before, after, point, rest=0, then=1.2, **style):
        """An arm comes from the top, changes what lies at `point`, rests there and goes."""
        x, y = point
        self.play(lambda t: [*before, arm((x, -150 + t * (y + 150)), **style)], 0.4)
        self.show([*after, arm(point, **style)], rest)
        self.play(lambda t: [*after, arm((x, y - t * (y + 150)), **style)], 0.4)
        self.show(after, then)


def arm(point, **style):
    return Arm(point, **{"card_width": WIDTH, **style})


def shadow(size, point, depth=0.45, softness=25, blueness=0.0):
    """For `Film.retouch`: that of someone who leans in from the bottom, with their head over `point`."""
    light, (x, y) = np.full((size[1], size[0], 3), 255, np.uint8), map(round, point)
    dark, head = [round(255 * (1 - depth) ** (1 + way * blueness)) for way in (-1, 0, 1)], size[1] // 4
    cv2.circle(light, (x, y), head, dark, -1)
    cv2.ellipse(light, (x, size[1] + head), (2 * head, size[1] - y + head // 2), 0, 0, 360, dark, -1)
    light = cv2.blur(cv2.blur(light, (softness, softness)), (softness, softness))
    return lambda image, number: cv2.multiply(image, light, scale=1 / 255)


def listed(state):
    return [card for holder in (state["dealer"], *state["hands"]) for card in holder["cards"]]


def name(rank, suit):
    return f"{rank}{suit}" if rank else "?"


def names(state):
    faces = sorted(name(card["rank"], card["suit"]) for card in listed(state))
    return " ".join(faces + ["back"] * state["dealer"]["face_down"])

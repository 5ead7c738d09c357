"""What watching the table costs. Drawing the demo's pictures is never counted."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from device.camera.base import EndOfVideo, Image
from device.camera.frames import ArrayFrame
from device.cards import RANKS, SUITS
from device.vision.reader import Reader
from device.vision.watcher import Watcher
from service.bench.busy import dotted, fine_print
from service.bench.measure import Figure, cpu_ms, every_frame_pipeline, median_ms
from service.demo.camera import DemoCamera
from service.demo.plan import BRISK
from service.demo.scene import hand, render
from service.demo.things import DrawnCard
from service.pipeline import Pipeline
from service.settings.schema import Settings
from service.table.published import whole_state
from service.web.overlay import render_jpeg

FPS = 15
SETTINGS = Settings().changed({"rules": {"decks": 6, "shuffle": "shoe"}})
_SIZE = (1280, 720)
_SIZES = (_SIZE, (1920, 1080), (2304, 1296))
_ROUNDS = 6
_STILL_FRAMES = 120 * FPS  # long enough to take in the backstop's full reads
_SETTLING_FRAMES = 4 * FPS


def ten_cards() -> Image:
    dealt = (("9H", 560, 140), ("KS 3D 4C", 220, 540), ("AH 7S 2D", 590, 540), ("5C 6H QD", 960, 540))
    return render([card for names, x, y in dealt for card in hand(names, (x, y))])


def baseline_ms() -> float:
    return median_ms(partial(every_frame_pipeline, ten_cards()), 60)


def stages() -> Iterator[Figure]:
    reader, picture = Reader(), ten_cards()
    yield Figure("Busy dealing, per frame", _dealing(reader), most_baselines=0.35)
    pipeline = Pipeline(SETTINGS, reader)
    film = _Film(pipeline)
    film.play(picture, _SETTLING_FRAMES)
    still = film.play(picture, _STILL_FRAMES) / _STILL_FRAMES
    yield Figure("A still table, per frame", still, most_baselines=0.03)
    cold = median_ms(partial(reader.read, picture), 9)
    yield Figure("A whole frame from cold, ten cards", cold, most_baselines=6)
    yield from _worst_cases(reader)
    state = whole_state(pipeline.table.state, frame=0, source="demo", fps=FPS, size=_SIZE)
    streamed = median_ms(partial(render_jpeg, picture, state, SETTINGS.table), 40)
    yield Figure("Overlay and JPEG, per streamed frame", streamed, most_baselines=1)


def _worst_cases(reader: Reader) -> Iterator[Figure]:
    for size in (_SIZES[0], _SIZES[-1]):
        for name, picture in (("dots", dotted(size, 14)), ("fine print", fine_print(size))):
            cost = median_ms(partial(reader.read, picture), 3)
            yield Figure(f"Worst case from cold: {name}, {size[0]}x{size[1]}", cost)


def scaling() -> Iterator[Figure]:
    """The same table through finer cameras, with few cards and many."""
    reader = Reader()
    for size, count in itertools.product(_SIZES, (4, 40)):
        cards = _spread(count, size[0] / _SIZE[0])
        before, after = render(cards[:-1], size), render(cards, size)
        film = _Film(Watcher(reader, size))
        film.play(before, _SETTLING_FRAMES)
        still = film.play(before, _SETTLING_FRAMES) / _SETTLING_FRAMES
        name = f"{size[0]}x{size[1]}, {count:2} cards"
        yield Figure(f"{name}: a still frame", still)
        yield Figure(f"{name}: one more card", film.play(after, _SETTLING_FRAMES) - still * _SETTLING_FRAMES)


class _Film:
    def __init__(self, viewer: Pipeline | Watcher) -> None:
        self._viewer = viewer
        self._numbers = itertools.count()

    def play(self, picture: Image, frames: int) -> float:
        def show() -> None:
            for number in itertools.islice(self._numbers, frames):
                self._viewer.step(ArrayFrame(number, number / FPS, picture))

        return cpu_ms(show)


def _dealing(reader: Reader) -> float:
    camera = DemoCamera(SETTINGS.rules, seed=1, live=False, plan=replace(BRISK, rounds=_ROUNDS))
    pipeline = Pipeline(SETTINGS, reader)
    costs = []
    with suppress(EndOfVideo):
        while True:
            drawn = camera.read()
            costs.append(cpu_ms(partial(pipeline.step, ArrayFrame(drawn.number, drawn.time, drawn.image()))))
    return sum(costs) / len(costs)


def _spread(count: int, zoom: float) -> list[DrawnCard]:
    """Stepped hands of four, in two rows of five."""
    names = [rank + suit for suit in SUITS for rank in RANKS][:count]
    return [
        card
        for place in range(count // 4)
        for card in hand(
            " ".join(names[4 * place : 4 * place + 4]),
            (zoom * (80 + 250 * (place % 5)), zoom * (580 - 350 * (place // 5))),
            width=100 * zoom,
        )
    ]

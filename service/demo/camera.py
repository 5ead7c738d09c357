"""The demo table as a camera. Only its pixels reach the pipeline."""

import time
from collections.abc import Callable

from device.camera.base import IDLE_FPS, USUAL_FPS, EndOfVideo, Frame, Image
from device.camera.frames import LazyFrame, shrink
from service.blackjack.rules import Rules
from service.demo.dealer import Dealer
from service.demo.film import View
from service.demo.layout import layout_for
from service.demo.optics import AutoExposure
from service.demo.plan import LIVE, Plan
from service.demo.scene import Stage
from service.demo.truth import Truth

_MOTTOS = {1.5: "BLACKJACK PAYS 3 TO 2", 1.2: "BLACKJACK PAYS 6 TO 5"}
_MOST_SECONDS_SKIPPED = 0.5  # after a longer stall the game waits, so that no card goes by unseen


class DemoCamera:
    """Live, it keeps to the clock and never ends. Otherwise it runs flat out and keeps `truth`."""

    name = "demo"

    def __init__(
        self,
        rules: Rules,
        *,
        seed: int,
        live: bool,
        size: tuple[int, int] = (1280, 720),
        fps: int = USUAL_FPS,
        seats: int = 3,
        plan: Plan = LIVE,
        on_shuffle: Callable[[], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        """`on_shuffle` is called inside `read` after a shuffle, as a person would press the button."""
        self.truth = Truth()
        self._dealer = Dealer(
            rules, plan, layout_for(size, seats, plan), fps, seed, None if live else self.truth
        )
        self._dealer.on_shuffle = on_shuffle
        self._film = self._dealer.film()
        motto = _MOTTOS.get(rules.blackjack_pays, "BLACKJACK")
        stage = Stage.of(plan.surface, size, seed, plan.look.tilt, motto)
        self._darkroom = _Darkroom(stage, fps, AutoExposure() if plan.auto_exposure else None)
        self._live, self._size, self._fps, self._clock, self._sleep = live, size, fps, clock, sleep
        self._number, self._stride = -1, 1
        self._started: float | None = None

    def set_rules(self, rules: Rules) -> None:
        """From the next round on, with a fresh shoe."""
        self._dealer.rules = rules

    def read(self) -> Frame:
        for _ in range(self._frames_due() if self._live else 1):
            view = next(self._film, None)
            self._number += 1
        if view is None:
            raise EndOfVideo
        return _DemoFrame(self._number, self._number / self._fps, self._size, view, self._darkroom)

    def _frames_due(self) -> int:
        now = self._clock()
        if self._started is None:
            self._started = now
            return 1
        early = self._started + (self._number + self._stride) / self._fps - now
        if early > 0:
            self._sleep(early)
            return self._stride
        self._started += max(0.0, -early - _MOST_SECONDS_SKIPPED)
        return self._stride + int(min(-early, _MOST_SECONDS_SKIPPED) * self._fps)

    def set_idle(self, idle: bool) -> None:
        self._stride = max(1, self._fps // IDLE_FPS) if idle else 1

    def meter(self, paper_level: float | None) -> None:
        """A drawn table has no exposure to set."""

    def close(self) -> None:
        """Nothing is held open."""


class _Darkroom:
    """Turns views into pictures, and gives the last ones again while nothing has moved."""

    def __init__(self, stage: Stage, fps: int, exposure: AutoExposure | None) -> None:
        self._stage, self._fps, self._exposure = stage, fps, exposure
        self._developed: tuple[View, int] | None = None
        self._image: Image | None = None
        self._small: Image | None = None

    def image(self, view: View, number: int) -> Image:
        if self._exposure:
            look = self._exposure.adjust(view.look, self._stage.show(view.things), number / self._fps)
            view = View(view.things, look)
        wanted = view, view.look.moment(number, self._fps)
        if self._image is None or wanted != self._developed:
            self._image = None  # so that the new picture can take its memory
            self._image = self._stage.photograph(view.things, view.look, number, self._fps)
            self._developed, self._small = wanted, None
        return self._image

    def small(self, view: View, number: int) -> Image:
        image = self.image(view, number)
        if self._small is None:
            self._small = shrink(image)
        return self._small


class _DemoFrame(LazyFrame):
    def __init__(
        self, number: int, time: float, size: tuple[int, int], view: View, darkroom: _Darkroom
    ) -> None:
        super().__init__(number, time, size)
        self._view, self._darkroom = view, darkroom

    def _make_image(self) -> Image:
        return self._darkroom.image(self._view, self.number)

    def _make_small(self) -> Image:
        return self._darkroom.small(self._view, self.number)

"""Everything in front of the demo's camera, one View a frame, and what can befall the light and the mount."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from device.geometry import Point
from service.demo.layout import Layout
from service.demo.optics import Look
from service.demo.plan import Plan
from service.demo.things import Arm, Chip, DrawnCard, Mug, Sign, Smeared, Thing

_DIMMED, _BLACKED_OUT = 0.5, 0.04
_LARGEST_BUMP = 0.015  # of the picture's width, either way
_CHIP_RISE = 0.035  # card widths from one chip of a stack to the next


class View(NamedTuple):
    things: tuple[Thing | Smeared, ...]
    look: Look


Film = Iterator[View]


@dataclass(eq=False)
class Piece:
    """One physical card, wherever it is now."""

    drawn: DrawnCard


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


class FilmSet:
    def __init__(self, layout: Layout, plan: Plan, fps: int, random: Random) -> None:
        self._layout, self._plan, self._fps, self._random = layout, plan, fps, random
        self.look = plan.look
        self.frame = 0  # the number of the next View
        self.pieces: list[Piece] = []  # the lowest first
        self.arms: dict[object, Arm] = {}  # those in view, by whose they are
        self.mug = Mug(layout.mug, -30, layout.card_width) if plan.clutter else None
        self._chips = [chip for place in range(layout.places) for chip in self._stack(layout.chip(place))]
        width, height = layout.size
        self._signs = [Sign("DEMO", (width - 0.13 * height, 0.065 * height), 0.07 * height)]
        self._last_at: dict[object, Point] = {}

    def _stack(self, at: Point) -> Iterator[Chip]:
        width, random = self._layout.card_width, self._random
        for level in range(random.randint(2, 5) if self._plan.clutter else 1):
            raised = at[0] + level * _CHIP_RISE * width / 2, at[1] - level * _CHIP_RISE * width
            yield Chip(random.choice((5, 10, 25)), raised, random.uniform(-40, 40), width)

    def view(self) -> View:
        self.frame += 1
        movable: dict[object, Thing] = {piece: piece.drawn for piece in self.pieces}
        movable |= {"mug": self.mug} if self.mug else {}
        movable |= self.arms
        shown = [self._exposed(thing, self._last_at.get(key, thing.centre)) for key, thing in movable.items()]
        self._last_at = {key: thing.centre for key, thing in movable.items()}
        return View((*self._chips, *shown, *self._signs), self.look)

    def _exposed(self, thing: Thing, last_at: Point) -> Thing | Smeared:
        (x, y), shutter = thing.centre, self._plan.shutter
        by = shutter * (x - last_at[0]), shutter * (y - last_at[1])
        return Smeared(thing, by) if any(by) else thing

    def raise_up(self, piece: Piece) -> None:
        """Onto the table, above every other card."""
        self.pieces = [*(other for other in self.pieces if other is not piece), piece]

    def eased(self, seconds: float) -> Iterator[float]:
        """From just over 0 to 1, slow at both ends."""
        frames = max(1, round(seconds * self._fps))
        return ((1 - math.cos(math.pi * step / frames)) / 2 for step in range(1, frames + 1))

    def wait(self, seconds: float) -> Film:
        for _ in self.eased(seconds):
            yield self.view()

    def announce(self, text: str, seconds: float) -> Film:
        width, height = self._layout.size
        self._signs.append(Sign(text, (width / 2, 0.2 * height), 0.09 * height))
        yield from self.wait(seconds)
        self._signs.pop()

    def _fade(self, to: float, seconds: float) -> Film:
        start = self.look.brightness
        for share in self.eased(seconds):
            self.look = replace(self.look, brightness=start * (1 - share) + to * share)
            yield self.view()

    def dim(self) -> Film:
        """Down if the light is up, and up if it is down."""
        usual = self._plan.look.brightness
        yield from self._fade(usual * _DIMMED if self.look.brightness == usual else usual, 0.6)

    def blackout(self) -> Film:
        before = self.look.brightness
        yield from self._fade(_BLACKED_OUT, 0.1)
        yield from self.wait(3.0)
        yield from self._fade(before, 0.1)

    def bump(self) -> Film:
        most, degrees, before = _LARGEST_BUMP * self._layout.size[0], self._plan.bump_degrees, self.look
        shift = self._random.uniform(-most, most), self._random.uniform(-most, most)
        turn = degrees and self._random.uniform(-degrees, degrees) - before.roll
        for share in (1.4, 0.8, 1.0):  # it swings before it settles
            self.look = replace(
                before, shift=between(before.shift, shift, share), roll=before.roll + turn * share
            )
            yield self.view()

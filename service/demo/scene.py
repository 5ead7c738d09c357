"""Pictures of things on a table: one at a time with `render`, or a film of them on a `Stage`."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point
from service.demo.art.cards import Deck
from service.demo.art.tables import table_top
from service.demo.optics import Look
from service.demo.things import DrawnCard, Thing, placement

_Box = tuple[int, int, int, int]  # left, top, right, bottom


def render(
    things: Sequence[Thing],
    size: tuple[int, int] = (1280, 720),
    surface: str = "felt",
    look: Look | None = None,
    seed: int = 0,
) -> Image:
    """A BGR picture of the things, each lying on those before it."""
    return (look or Look()).photograph(Stage(table_top(surface, size, seed)).show(things), seed)


def hand(
    names: str,
    start: Point,
    step: Point = (0.34, -0.26),
    *,
    angle: float = 0.0,
    width: float = 120.0,
    deck: Deck | None = None,
) -> list[DrawnCard]:
    """Cards such as "AS 10H back", each a step (in card widths, turned by `angle`) on from the last."""
    cos, sin = np.cos(np.radians(angle)).item(), np.sin(np.radians(angle)).item()
    dx, dy = width * (step[0] * cos - step[1] * sin), width * (step[0] * sin + step[1] * cos)
    return [
        DrawnCard(name, (start[0] + place * dx, start[1] + place * dy), angle, width, deck or Deck())
        for place, name in enumerate(names.split())
    ]


@dataclass(frozen=True)
class _Patch:
    """A thing as it appears in the picture."""

    box: _Box
    colours: Image
    clear: Image  # how much of what is underneath shows through, 0 to 255


class Stage:
    """Redraws only the part of the table where something changed since the last picture."""

    def __init__(self, table: Image) -> None:
        self._table = self._picture = table
        self._patches: dict[Thing, _Patch | None] = {}

    def show(self, things: Sequence[Thing]) -> Image:
        """Earlier pictures are never drawn on. With nothing changed, the last one is returned."""
        before = self._patches
        self._patches = {thing: before[thing] if thing in before else self._patch(thing) for thing in things}
        changed = before.keys() ^ self._patches.keys()
        if [thing for thing in before if thing not in changed] != [
            thing for thing in things if thing not in changed
        ]:
            changed = before.keys() | self._patches.keys()  # the same things, piled in another order
        boxes = [patch.box for thing in changed if (patch := before.get(thing) or self._patches.get(thing))]
        if boxes:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self._redraw((min(lefts), min(tops), max(rights), max(bottoms)))
        return self._picture

    def _redraw(self, box: _Box) -> None:
        self._picture = self._picture.copy()
        _window(self._picture, box)[:] = _window(self._table, box)
        for patch in self._patches.values():
            if patch and (shared := _overlap(patch.box, box)):
                under = _window(self._picture, shared)
                cv2.multiply(under, _window(patch.clear, shared, patch.box), under, scale=1 / 255)
                cv2.add(under, _window(patch.colours, shared, patch.box), under)

    def _patch(self, thing: Thing) -> _Patch | None:
        """None for a thing that is out of the picture."""
        sprite = thing.sprite()
        turn = placement(thing, sprite)
        height, width = sprite.pixels.shape[:2]
        outline = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ turn.T
        bottom, right = self._table.shape[:2]
        view = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
        area, visible = cv2.intersectConvexConvex(outline.astype(np.float32), view)
        if area < 1:
            return None
        x, y, across, down = cv2.boundingRect(visible)
        box = max(0, x), max(0, y), min(right, x + across), min(bottom, y + down)
        turn[:, 2] -= box[:2]
        method = cv2.INTER_NEAREST if sprite.soft else cv2.INTER_LINEAR
        pixels = cv2.warpAffine(sprite.pixels, turn, (box[2] - box[0], box[3] - box[1]), flags=method)
        clear = cv2.cvtColor(255 - cv2.extractChannel(pixels, 3), cv2.COLOR_GRAY2BGR)
        return _Patch(box, cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), clear)


def _overlap(first: _Box, second: _Box) -> _Box | None:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def _window(image: Image, box: _Box, within: _Box = (0, 0, 0, 0)) -> Image:
    """The part of an image, which itself lies at `within`, that `box` covers."""
    return image[box[1] - within[1] : box[3] - within[1], box[0] - within[0] : box[2] - within[0]]

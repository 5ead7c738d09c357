"""Pictures of things on a table: one at a time with `render`, or a film of them on a `Stage`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point
from service.demo.art.cards import Deck
from service.demo.art.tables import MOTTO, table_top
from service.demo.optics import Look, shifted
from service.demo.perspective import in_view, leaning, mapped, moving
from service.demo.things import DrawnCard, Sign, Smeared, Sprite, Thing, placement

_Box = tuple[int, int, int, int]  # left, top, right, bottom
_FINEST_SMEAR = 3.0  # pixels


def render(
    things: Sequence[Thing],
    size: tuple[int, int] = (1280, 720),
    surface: str = "felt",
    look: Look | None = None,
    seed: int = 0,
) -> Image:
    """A BGR picture of the things, each lying on those before it."""
    look = look or Look()
    return Stage.of(surface, size, seed, look.tilt).photograph(things, look, seed)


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

    def __init__(self, table: Image, tilt: float = 0.0) -> None:
        """`table` is the bare table as it is seen from that tilt."""
        self._table = self._picture = table
        self._tilt, self._size = tilt, (table.shape[1], table.shape[0])
        self._patches: dict[Thing | Smeared, _Patch | None] = {}

    @classmethod
    def of(
        cls, surface: str, size: tuple[int, int], seed: int = 0, tilt: float = 0.0, motto: str = MOTTO
    ) -> "Stage":
        """Sharper and cheaper than tilting a finished picture, and the table fills the view."""
        return cls(table_top(surface, size, seed, motto, tilt), tilt)

    def photograph(
        self, things: Sequence[Thing | Smeared], look: Look, frame: int = 0, fps: float = 15
    ) -> Image:
        """The stage's own tilt stands in for the look's."""
        return replace(look, tilt=0).photograph(self.show(things), frame, fps)

    def show(self, things: Sequence[Thing | Smeared]) -> Image:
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

    def _patch(self, shown: Thing | Smeared) -> _Patch | None:
        """None for a thing that is out of the picture."""
        thing, smear = shown if isinstance(shown, Smeared) else (shown, (0.0, 0.0))
        tilt = 0.0 if isinstance(thing, Sign) else self._tilt  # a sign is a caption, not on the table
        sprite, lean = thing.sprite(), leaning(self._size, tilt)
        turn = placement(thing, sprite)
        height, width = sprite.pixels.shape[:2]
        outline = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ turn.T
        # Cut on the table, since the far end of an arm may lie behind the camera.
        view = np.array(in_view(self._size, tilt), np.float32)
        area, visible = cv2.intersectConvexConvex(outline.astype(np.float32), view)
        if area < 1:
            return None
        start, end = mapped((thing.centre, (thing.centre[0] + smear[0], thing.centre[1] + smear[1])), lean)
        right, down = end[0] - start[0], end[1] - start[1]
        seen = cv2.perspectiveTransform(visible, lean)
        x, y, across, tall = cv2.boundingRect(np.vstack([seen, seen - np.array((right, down), np.float32)]))
        box = _overlap((x, y, x + across, y + tall), (0, 0, *self._size))
        if box is None:
            return None
        onto = moving(-box[0], -box[1]) @ lean @ np.vstack([turn, (0, 0, 1)])
        pixels = _drawn(sprite, onto, (box[2] - box[0], box[3] - box[1]), bool(tilt), (right, down))
        clear = cv2.cvtColor(255 - cv2.extractChannel(pixels, 3), cv2.COLOR_GRAY2BGR)
        return _Patch(box, cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), clear)


def _drawn(sprite: Sprite, onto: Image, size: tuple[int, int], tilted: bool, smear: Point) -> Image:
    by = sprite.coarseness
    smaller = np.diag((1 / by, 1 / by, 1)) @ onto
    pixels = _warped(sprite, smaller, (-(-size[0] // by), -(-size[1] // by)), tilted)
    pixels = _smeared(pixels, smear[0] / by, smear[1] / by)
    return pixels if by == 1 else cv2.resize(pixels, None, fx=by, fy=by)[: size[1], : size[0]]


def _warped(sprite: Sprite, onto: Image, size: tuple[int, int], tilted: bool) -> Image:
    method = cv2.INTER_NEAREST if sprite.soft else cv2.INTER_LINEAR
    if not tilted:
        return cv2.warpAffine(sprite.pixels, onto[:2], size, flags=method)
    if sprite.soft:
        return cv2.warpPerspective(sprite.pixels, onto, size, flags=method)
    # At twice the size first, or foreshortening would skip thin strokes.
    doubled = moving(0.5, 0.5) @ np.diag((2, 2, 1)) @ onto
    large = cv2.warpPerspective(sprite.pixels, doubled, (2 * size[0], 2 * size[1]))
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)


def _smeared(pixels: Image, right: float, down: float) -> Image:
    """Trailing behind a movement. Each pass doubles the number of copies along it."""
    while math.hypot(right, down) > _FINEST_SMEAR:
        right, down = right / 2, down / 2
        if abs(right) + 1 < pixels.shape[1] and abs(down) + 1 < pixels.shape[0]:
            pixels = cv2.addWeighted(pixels, 0.5, shifted(pixels, -round(right), -round(down)), 0.5, 0)
    return pixels


def _overlap(first: _Box, second: _Box) -> _Box | None:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def _window(image: Image, box: _Box, within: _Box = (0, 0, 0, 0)) -> Image:
    """The part of an image, which itself lies at `within`, that `box` covers."""
    return image[box[1] - within[1] : box[3] - within[1], box[0] - within[0] : box[2] - within[0]]

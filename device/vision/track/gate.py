"""The motion gate: which parts of a tiny grey picture have changed and come to rest."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Polygon, scaled
from device.vision.track.bump import find_bump
from device.vision.track.shapes import SQUARE, Box, Mask, Motion, grow, middle, rescaled, warped

CELL = 4  # pixels of the tiny picture
LONG_SIDE = 160
# A pixel has changed when it differs by more than the sum of these three.
LEAST_CHANGE = 5.0  # grey levels; raised to suit the camera's noise
LEVEL_SHARE = 0.05  # of its brightness, for flicker
EDGE_SHARE = 0.45  # of the contrast round it, for a trembling mount
NOISE_MARGIN = 5.0  # times the median difference between two looks
CHANGED_PIXELS = 2  # in a cell
CROWDED_WAIT = 0.35  # seconds that a still place waits for motion beside it to end
FRAGMENT = 3  # cells: a still part of something moving is not worth a look if it is narrower
RESTLESS_WAIT = 1.5  # seconds after which a place is examined although it never settled
SAMPLES = np.s_[3::7, 3::7]  # enough pixels for a median
NEVER = np.inf


class Gate:
    """Compares each look with the last one (motion) and with the last one examined (change)."""

    def __init__(self, size: tuple[int, int]) -> None:
        cell = max(size) * CELL / LONG_SIDE
        columns, rows = (max(1, round(side / cell)) for side in size)
        self._shape = (columns * CELL, rows * CELL)
        self._size = size
        self._per_pixel = (columns / size[0], rows / size[1])
        self._view = np.zeros(self._shape[::-1], np.float32)
        self._rest = self._view.copy()
        self._allowed: NDArray = self._view.copy()
        self._rest_gain = 1.0  # the light now, against that of `_rest`
        self._fresh = True
        self._noise = 0.0
        self._watched = np.ones((rows, columns), bool)
        self._on_cards, self._touched, self._moving, self._changed = np.zeros((4, rows, columns), bool)
        self._moved_at = np.full((rows, columns), -NEVER)
        self._waiting_since = np.full((rows, columns), NEVER)
        self.level = 0.0  # the median grey level
        self.active = False  # something moves, or waits to be examined

    def watch(self, region: Polygon, ignore: Polygon) -> None:
        """Heed only what is inside `region` (everything if empty) and outside `ignore`; 0-to-1 units."""
        mask = np.full(self._view.shape, 0 if region else 255, np.uint8)
        for polygon, value in ((region, 255), (ignore, 0)):
            if polygon:
                cv2.fillPoly(mask, [np.array(scaled(polygon, *self._shape), np.int32)], (value,))
        self._watched = self._per_cell(mask) > 0

    def guard(self, cards: Iterable[Box]) -> None:
        """Any motion over these calls for a closer look: one card is much like another at this size."""
        self._on_cards[:] = False
        for box in cards:
            self._on_cards[self._cells(box)] = True

    def measure(self, small: Image) -> NDArray[np.float32]:
        """Note the light in a picture, and return it in the form that `look` takes."""
        if small.shape[::-1] != self._shape:
            how = cv2.INTER_AREA if small.shape[1] >= 1.5 * self._shape[0] else cv2.INTER_LINEAR
            small = cv2.resize(small, self._shape, interpolation=how)
        self.level = middle(small[SAMPLES])
        return small.astype(np.float32)

    def peak(self, view: NDArray[np.float32]) -> float:
        """The grey level of the brightest cell."""
        return float(self._per_cell(view).max())

    def look(self, view: NDArray[np.float32], now: float) -> None:
        if self._fresh:
            self._view, self._rest, self._fresh = view, view.copy(), False
        before, self._view = self._view, view
        self._rest_gain = self._gain(self._rest)
        change = cv2.absdiff(view, self._rest * self._rest_gain)
        if (
            not self.active
            and cv2.countNonZero(cv2.compare(change, self._allowed, cv2.CMP_GT)) < CHANGED_PIXELS
        ):
            return
        motion = cv2.absdiff(view, before * self._gain(before))
        self._noise += 0.2 * (min(middle(motion[SAMPLES]), self._noise + 2) - self._noise)
        # An edge that trembles is in both pictures. A new one, such as a pip on a white table, is not.
        known_edges = cv2.dilate(cv2.morphologyEx(self._rest, cv2.MORPH_GRADIENT, SQUARE), SQUARE)
        edges = cv2.morphologyEx(view, cv2.MORPH_GRADIENT, SQUARE)
        least = max(LEAST_CHANGE, NOISE_MARGIN * self._noise)
        self._moving = self._over(motion, cv2.addWeighted(view, LEVEL_SHARE, edges, EDGE_SHARE, least))
        edges = cv2.min(edges, known_edges * (2 * self._rest_gain))
        self._allowed = cv2.addWeighted(view, LEVEL_SHARE, edges, EDGE_SHARE, least)
        self._changed = self._over(change, self._allowed)
        self._moved_at[self._moving] = now
        self._touched |= self._moving & self._on_cards
        waiting = self._changed | self._touched
        self._waiting_since = np.where(waiting, np.minimum(self._waiting_since, now), NEVER)
        self.active = bool((waiting | self._moving).any())

    def settled(self, now: float) -> list[Box]:
        """The places that are worth examining now."""
        waiting = self._changed | self._touched
        if not self.active or not waiting.any():
            return []
        if not self._moving.any():
            return [self._box_of(part) for part in _parts(waiting)]
        count, labels = cv2.connectedComponents(grow(waiting | self._moving, 1).view(np.uint8))
        parts = np.asarray(labels, np.int32)
        astir = np.zeros(count, bool)
        astir[parts[self._moving]] = True
        beside_motion = astir[parts]
        due = (waiting & ~beside_motion) | self._still_beside_motion(waiting & beside_motion, now)
        due |= self._waiting_since <= now - RESTLESS_WAIT
        return [self._box_of(part) for part in _parts(due)]

    def still_for(self, box: Box, now: float) -> float:
        return now - float(self._moved_at[self._cells(box)].max(initial=-NEVER))

    def accept(self, box: Box) -> None:
        """A place is being examined as it looks now."""
        cells = self._cells(box)
        pixels = tuple(slice(part.start * CELL, part.stop * CELL) for part in cells)
        self._rest[pixels] = self._view[pixels] / self._rest_gain
        self._changed[cells] = self._touched[cells] = False
        self._waiting_since[cells] = NEVER
        self.active = bool((self._changed | self._touched | self._moving).any())

    def accept_all(self) -> None:
        self._rest, self._rest_gain = self._view.copy(), 1.0
        self._changed[:] = self._touched[:] = False
        self._waiting_since[:] = NEVER

    def disturbed_since(self, box: Box) -> float | None:
        """Since when a place has been waiting to be examined."""
        since = float(self._waiting_since[self._cells(box)].min(initial=NEVER))
        return None if since == NEVER else since

    def bump(self) -> Motion | None:
        """How the whole picture has moved since it was examined, in pixels of the full picture."""
        motion = find_bump(self._rest, self._view, self._rest_gain, self._changed & ~self._moving)
        if motion is None:
            return None
        self._rest = warped(self._rest, motion)
        return rescaled(motion, self._size[0] / self._shape[0])

    def _still_beside_motion(self, waiting: Mask, now: float) -> Mask:
        """The parts that have been still for a while, though something next to them is not."""
        due = np.zeros_like(waiting)
        calm = waiting & ~grow(self._moving, 1)
        if (calm & (self._moved_at <= now - CROWDED_WAIT)).any():
            for part in _parts(calm):
                sizeable = min(cv2.boundingRect(part.view(np.uint8))[2:]) >= FRAGMENT
                if sizeable and self._moved_at[part].max() <= now - CROWDED_WAIT:
                    due |= part
        return due

    def _gain(self, earlier: NDArray[np.float32]) -> float:
        return middle((self._view[SAMPLES] + 1) / (earlier[SAMPLES] + 1))

    def _over(self, difference: NDArray, allowed: NDArray) -> Mask:
        counts = self._per_cell(cv2.compare(difference, allowed, cv2.CMP_GT))
        return (counts > int(255 * (CHANGED_PIXELS - 0.5) / CELL**2)) & self._watched

    def _per_cell(self, picture: NDArray) -> NDArray:
        # Halving twice is several times faster than one step.
        half = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.resize(half, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def _cells(self, box: Box) -> tuple[slice, slice]:
        return box.scaled(*self._per_pixel).slices

    def _box_of(self, cells: Mask) -> Box:
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        return Box(x, y, x + width, y + height).scaled(1 / self._per_pixel[0], 1 / self._per_pixel[1])


def _parts(cells: Mask) -> list[Mask]:
    """Groups of cells that touch, or nearly."""
    if not cells.any():
        return []
    count, labels = cv2.connectedComponents(grow(cells, 1).view(np.uint8))
    return [cells & (labels == label) for label in range(1, count)]

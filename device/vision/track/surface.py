"""What the bare table looks like, and how each place looked when last in view.

Both pictures are reduced, and hold the logarithm of each colour under the light of the first frame,
so that a difference is a ratio and means the same on dark felt as on white paper.
"""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Polygon
from device.vision.track.ghosts import find_ghosts
from device.vision.track.shapes import (
    SQUARE,
    Box,
    Mask,
    Motion,
    grow,
    middle,
    rescaled,
    share,
    smallest_rectangle,
    warped,
)

LONG_SIDE = 430
BLACK = 20.0  # added before the logarithm, so that noise in the dark stays small
CHANGE = 0.2
EDGE_SHARE = 0.4  # of the contrast round a pixel, allowed for a trembling mount
SAME_TINT = 0.085
TABLE_TINT = 0.06  # stricter, since a place is compared with itself
SAME_BRIGHTNESS = 0.17
EXACT_BRIGHTNESS = 0.07
SHARP = 0.16  # from one pixel to the next but one; the edge of a shadow is softer
GRAIN = 0.04  # a table with less contrast than this is plain
NOISE_MARGIN = 5.0  # times the lower quartile of the jitter: about three standard deviations
SHADE = (-0.7, 0.4)  # how much darker or lighter a shadow or a lamp makes the table
LIGHT_SAMPLES = 24  # along the longer side
STEADY_LIGHT = 0.12
LIKENESS = 0.6  # correlation above which a picture shows the same table in another light
_LEVELS = np.arange(256, dtype=np.float32).reshape(256, 1, 1)

Planes = NDArray[np.float32]  # blue, green and red, each a picture


class Surface:
    def __init__(self, image: Image, cards: Iterable[Polygon]) -> None:
        height, width = image.shape[:2]
        self.step = max(1, round(max(width, height) / LONG_SIDE))
        self._whole = Box(0, 0, width // self.step, height // self.step)
        self._set_light(np.ones(3, np.float32))
        self.last = self._reduce(image, self._whole)
        self.table = self.last.copy()
        self.replaced = self.table.copy()  # what `table` held before it last took in something new
        Patch(self, self._whole, self.last).guess_table(cards)

    def patch(self, image: Image, box: Box) -> "Patch":
        reduced = box.scaled(1 / self.step, 1 / self.step).within(self._whole)
        patch = Patch(self, reduced, self._reduce(image, reduced))
        patch.unlearn()
        return patch

    def follow(self, motion: Motion) -> None:
        motion = rescaled(motion, 1 / self.step)
        for plane in (*self.table, *self.last, *self.replaced):
            plane[:] = warped(plane, motion)

    def relight(self, image: Image, *, cards_in_view: bool = False) -> bool:
        """Follow the light. False if the picture may instead be filled by something that is no table."""
        gap = max(1, max(self._whole[2:]) // LIGHT_SAMPLES)
        table, last = (picture[:, gap // 2 :: gap, gap // 2 :: gap] for picture in (self.table, self.last))
        then = np.maximum(np.exp(table) - BLACK, 0) + 1
        start, stride = (gap // 2) * self.step + self.step // 2, gap * self.step
        now = image[start::stride, start::stride][: then.shape[1], : then.shape[2]].transpose(2, 0, 1) + 1.0
        uncovered = np.abs(last[1] - table[1]) < SAME_BRIGHTNESS
        if uncovered.mean() < 0.25:
            uncovered[:] = True
        now, then = now[:, uncovered], then[:, uncovered]
        light = np.array([middle(plane) for plane in now / then], np.float32)
        change = float(np.abs(np.log(light / self._light)).max())
        if change > STEADY_LIGHT and not cards_in_view and _correlation(now[1], then[1]) < LIKENESS:
            return False
        self._set_light(light)
        return True

    def _set_light(self, light: NDArray[np.float32]) -> None:
        self._light = light
        self._logarithms = np.log(_LEVELS / light + BLACK)

    def _reduce(self, image: Image, box: Box) -> Planes:
        crop = image[box.scaled(self.step, self.step).slices]
        small = cv2.resize(crop, (box.width, box.height), interpolation=cv2.INTER_AREA)
        return np.stack(cv2.split(cv2.LUT(small, self._logarithms)))


class Patch:
    """One box of one frame, beside what is remembered of it."""

    def __init__(self, surface: Surface, box: Box, now: Planes) -> None:
        self._surface = surface
        self._step, self._box, self._now = surface.step, box, now
        self.box = box.scaled(surface.step, surface.step)  # in pixels of the full picture
        rows, columns = box.slices
        self._table, self._last = surface.table[:, rows, columns], surface.last[:, rows, columns]
        self._replaced = surface.replaced[:, rows, columns]

    def mask(self, outlines: Iterable[Polygon]) -> Mask:
        mask = np.zeros(self._now.shape[1:], np.uint8)
        for outline in outlines:
            points = (np.array(outline) / self._step - self._box[:2] - 0.5) * 16
            cv2.fillConvexPoly(mask, points.astype(np.int32), (1,), shift=4)
        return mask.view(np.bool_)

    def outline(self, mask: Mask) -> Polygon:
        """The smallest rectangle round a mask, in pixels of the full picture."""
        border = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))).reshape(-1, 2)
        points = (border + self._box[:2] + 0.5) * self._step
        return smallest_rectangle(tuple(map(tuple, points.tolist())))

    def pixels(self, length: float) -> float:
        """A length in the full picture, as pixels of this one."""
        return length / self._step

    @cached_property
    def changed(self) -> Mask:
        """Not as it looked when last in view."""
        allowed = EDGE_SHARE * _contrast(self._now[1]) + CHANGE + self._noise
        return np.abs(self._now - self._last).max(axis=0) > allowed

    @cached_property
    def bare(self) -> Mask:
        """The table, plainly."""
        brightness, tinted = self._against_table
        return ~tinted & (np.abs(brightness) < SAME_BRIGHTNESS + self._table_edges)

    @cached_property
    def exact(self) -> Mask:
        """The table, in the very light that is remembered."""
        return self.bare & (
            np.abs(self._against_table[0]) < EXACT_BRIGHTNESS + self._table_edges + self._noise / 2
        )

    @cached_property
    def sharp(self) -> Mask:
        """Edges that the table does not have. They give away a sleeve of the table's own colour."""
        return _contrast(self._against_table[0]) > SHARP + 3 * self._table_edges + self._noise

    def has_grain(self, place: Mask, around: Mask) -> bool:
        """False if a place lacks the table's grain, as under a hand on wood of its own colour."""
        grain, seen = (_contrast(cv2.blur(picture[1], (2, 2))) for picture in (self._table, self._now))
        guessed = around.any() and not middle(grain[place])
        expected = middle(grain[around if guessed else place])
        return expected < GRAIN or middle(seen[place]) > expected / 2

    @cached_property
    def foreign(self) -> Mask:
        """Not the table, even allowing for a shadow."""
        return self._beyond_shade(*self._against_table)

    @cached_property
    def marked(self) -> Mask:
        """What was foreign in the last view. Of a card on a white table, that is only the ink."""
        return self._beyond_shade(*self._compare(self._last))

    def reaching_in(self, cards: Mask, least_area: float) -> Mask:
        """Things other than `cards` that cross the box's border, as an arm must to cover anything in it."""
        solid = cv2.morphologyEx((self.foreign & ~cards).view(np.uint8), cv2.MORPH_OPEN, SQUARE)
        if cv2.countNonZero(solid) < least_area:
            return np.zeros_like(cards)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
        large = (stats[:, cv2.CC_STAT_AREA] >= least_area)[np.asarray(labels, np.int32)] & (labels > 0)
        # An arm goes on beyond the cards that it lies across.
        count, labels = cv2.connectedComponents((large | (cards & self.foreign)).view(np.uint8))
        ends: Image = labels * large
        crossing = np.zeros(count, bool)
        crossing[np.concatenate((ends[0], ends[-1], ends[:, 0], ends[:, -1]))] = True
        crossing[0] = False
        return crossing[ends]

    def blends(self, inside: Mask, around: Mask) -> bool:
        """Whether a place looks like an evenly lit table round it, whatever is remembered of the place."""
        if not around.any() or not inside.any():
            return False
        lighting = np.sort(self._against_table[0][around])
        if lighting[-1 - len(lighting) // 10] - lighting[len(lighting) // 10] > 2 * SAME_BRIGHTNESS:
            return False
        usual = np.array([middle(plane[around]) for plane in self._now], np.float32)
        brightness, tint = _split(self._now - usual[:, None, None])
        return share((np.abs(brightness) < 2 * SAME_BRIGHTNESS) & (tint < SAME_TINT), inside) > 0.75

    def like(self, sample: Mask) -> Mask:
        """Pixels of the same colour as the brighter part of `sample`: of cards, their paper."""
        colours = self._now[:, sample]
        paper = colours[:, colours[1] >= middle(colours[1])]
        usual = np.array([middle(plane) for plane in paper], np.float32)
        brightness, tint = _split(self._now - usual[:, None, None])
        return (np.abs(brightness) < SAME_BRIGHTNESS) & (tint < SAME_TINT)

    def remember(self, where: Mask) -> None:
        np.copyto(self._last, self._now, where=where)

    def learn_table(self, where: Mask) -> None:
        np.copyto(self._replaced, self._table, where=where & ~self.exact)
        np.copyto(self._replaced, self._now, where=where & self.exact & (self._replaced == self._table))
        np.copyto(self._table, self._now, where=where)

    def unlearn(self) -> None:
        """What lay still long enough to pass for table, such as an arm, may have been taken away again."""
        if (self._table[1] != self._replaced[1]).any():
            to_old, to_new = (np.abs(self._now - p).max(axis=0) for p in (self._replaced, self._table))
            np.copyto(self._table, self._replaced, where=to_old < np.minimum(to_new, SAME_BRIGHTNESS))

    def without_ghosts(self, cards: Iterable[Polygon]) -> "Patch":
        """The same patch, once things that have gone are no longer taken for part of the table."""
        ghosts = find_ghosts(self._now, self._table, ~self.bare, grow(self.mask(cards), 2))
        if not ghosts.any():
            return self
        for picture in (self._table, self._replaced):
            np.copyto(picture, self._now, where=ghosts)
        return Patch(self._surface, self._box, self._now)

    def guess_table(self, cards: Iterable[Polygon]) -> None:
        """Fill in the table under cards that were there from the start, from what lies round them."""
        outlines = list(cards)
        covered = grow(self.mask(outlines), 2)
        for outline in outlines:
            place = grow(self.mask([outline]), 2)
            around = grow(place, 5) & ~covered
            if not around.any():
                around = ~covered
            if around.any():
                for plane in self._table:
                    plane[place] = middle(plane[around])
        self._replaced[:] = self._table

    @cached_property
    def _noise(self) -> NDArray:
        """How far noise can move each pixel. It is measured as the jitter between neighbours."""
        change = self._now[1, ::4] - self._last[1, ::4]
        jitter = np.abs(change[:, 1:] - change[:, :-1]) * np.exp(self._now[1, ::4, 1:])
        quiet = np.partition(jitter.ravel(), jitter.size // 4)[jitter.size // 4] if jitter.size else 0.0
        return np.exp(-self._now.min(axis=0)) * np.float32(NOISE_MARGIN * quiet)

    @cached_property
    def _same_tint(self) -> NDArray:
        """A grain changes the table's brightness but hardly its tint, so only printing earns an allowance."""
        blue, green, red = self._table
        edges = np.maximum(_contrast(blue - green), _contrast(red - green))
        return TABLE_TINT + EDGE_SHARE / 2 * edges + self._noise / 2

    @cached_property
    def _table_edges(self) -> NDArray:
        return EDGE_SHARE * _contrast(self._table[1])

    @cached_property
    def _against_table(self) -> tuple[NDArray, Mask]:
        return self._compare(self._now)

    def _compare(self, picture: Planes) -> tuple[NDArray, Mask]:
        """How much brighter than the table a picture is, and where no brightness explains its colour."""
        seen, table = np.exp(picture), np.exp(self._table) - BLACK
        lighting = (seen.sum(axis=0) - 3 * BLACK + 1) / (table.sum(axis=0) + 1)
        blue, green, red = picture - np.log(table * lighting + BLACK)
        tint = np.maximum(*(np.abs(cv2.blur(plane - green, (3, 3))) for plane in (blue, red)))
        return picture[1] - self._table[1], tint > self._same_tint

    def _beyond_shade(self, brightness: NDArray, tinted: Mask) -> Mask:
        darkest, lightest = SHADE
        return (
            tinted | (brightness < darkest - self._table_edges) | (brightness > lightest + self._table_edges)
        )


def _contrast(plane: NDArray) -> NDArray:
    return cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, SQUARE)


def _split(difference: Planes) -> tuple[NDArray, NDArray]:
    """A difference in colour as a change of brightness and the size of a change of tint."""
    blue, green, red = difference
    return green, np.maximum(np.abs(blue - green), np.abs(red - green))


def _correlation(first: NDArray, second: NDArray) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / (np.sqrt((first**2).sum() * (second**2).sum()) + 1e-6))

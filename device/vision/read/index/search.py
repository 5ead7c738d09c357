"""Finds the indices in a picture, at a size that suits the templates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from statistics import median

import numpy as np

from device.camera.base import Image
from device.vision.read.index.blobs import Blobs, find_blobs, least_crowded
from device.vision.read.index.candidates import joined, near_pairs, pair_up
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.second_look import PROMISING, look_again
from device.vision.read.index.sightings import Sighting, best_of_each_place, match, with_corners
from device.vision.read.ink import Ink
from device.vision.read.patches import resized

# Glyph heights in pixels.
WORKING_HEIGHT = 22
LEFT_ALONE = (16, 30)  # not worth resizing
SURVEYED = (8, 44)  # what one level of the search for an unknown size covers
SPREAD = (0.55, 1.7)  # about the usual height, for perspective and long-tailed letters
CLOSE_SPREAD = (0.62, 1.5)  # the same, for doubtful glyphs
ENOUGH = 3.0  # summed scores of indices that settle the size
PLAIN_PIP = 0.7
SOME_CORNER = 0.3
ANCHOR_CORNER = 0.4
LEVEL_STEP = 3
SMALLEST_LEVEL = 100  # pixels on the short side
GIANT_GLYPH = 0.5  # of that side, where one card fills the picture
LIKELIEST_PIXELS = 5e5
MOST_ZOOM = 2.0

# What bounds the time and memory that any picture can take.
MOST_PIXELS = 2.9e6  # that a picture is enlarged to
MOST_PAIRS = 16_000
BATCH = 800  # pairs matched at once
MOST_SURE = 260  # a deck with four indices to a card has 208


@dataclass(frozen=True)
class View:
    """A resized picture and the indices in it."""

    zoom: float
    ink: Ink
    blobs: Blobs
    sightings: list[Sighting]
    incomplete: bool  # there was too much print to look at all of it

    @cached_property
    def sure(self) -> list[Sighting]:
        return best_of_each_place([sighting for sighting in self.sightings if sighting.sure])

    @cached_property
    def anchors(self) -> list[Sighting]:
        """The sightings that say how large this deck's glyphs are: the strongest set that agree."""
        best = self.sure or [
            one for one in self.sightings if one.corner > ANCHOR_CORNER and one.pip_score > 0.6
        ]
        heights = np.log([one.height for one in best])
        alike = np.abs(heights - heights[:, None]) < 0.35
        return list(compress(best, alike[np.argmax(alike @ [one.strength for one in best])])) if best else []

    @property
    def certainty(self) -> float:
        return sum(one.score for one in self.anchors if one.sure)

    @property
    def glyph_height(self) -> float | None:
        return median(sighting.height for sighting in self.anchors) if self.anchors else None


def search_at(bgr: Image, glyph_height: float, matcher: RankMatcher, maybe_giant: bool = True) -> View:
    zoom = _zoom_for(bgr, glyph_height)
    height = glyph_height * zoom
    view = _look(bgr, zoom, _times(SPREAD, height), matcher, maybe_giant)
    return _again(view, _times(CLOSE_SPREAD, height), matcher)


def search(bgr: Image, matcher: RankMatcher) -> View:
    """With no size known, look at the likeliest sizes until indices show, then again at their size."""
    zooms = [1.0]
    while min(bgr.shape[:2]) * zooms[-1] / LEVEL_STEP >= SMALLEST_LEVEL:
        zooms.append(zooms[-1] / LEVEL_STEP)
    views = []
    for zoom in sorted(zooms, key=lambda zoom: abs(np.log(bgr.size / 3 * zoom**2 / LIKELIEST_PIXELS))):
        views.append(_look(bgr, zoom, SURVEYED, matcher))
        if views[-1].certainty > ENOUGH:
            break
    if not any(view.sure for view in views) and GIANT_GLYPH * min(bgr.shape[:2]) * zooms[-1] > SURVEYED[1]:
        views.append(_look(bgr, zooms[-1] / LEVEL_STEP, SURVEYED, matcher))
    if not any(view.sure for view in views):
        views = [_again(view, SURVEYED, matcher) for view in views]
    best = max(views, key=lambda view: (view.certainty, len(view.anchors)))
    if not best.glyph_height:
        return replace(best, sightings=[], incomplete=any(view.incomplete for view in views))
    height = best.glyph_height / best.zoom
    if _zoom_for(bgr, height) == best.zoom:
        return _again(best, _times(CLOSE_SPREAD, best.glyph_height), matcher)
    in_earnest = bool(best.sure) or best.incomplete  # and not at a size that a scrap suggested
    del views, best  # to make room
    view = search_at(bgr, height, matcher)
    return replace(view, incomplete=view.incomplete and (in_earnest or bool(view.sure)))


def _times(spread: tuple[float, float], height: float) -> tuple[float, float]:
    return spread[0] * height, spread[1] * height


def _again(view: View, heights: tuple[float, float], matcher: RankMatcher) -> View:
    return replace(view, sightings=look_again(view.ink, view.blobs, view.sightings, heights, matcher))


def _zoom_for(bgr: Image, glyph_height: float) -> float:
    if LEFT_ALONE[0] <= glyph_height <= LEFT_ALONE[1]:
        return 1.0
    affordable = max(1.0, (MOST_PIXELS / (bgr.shape[0] * bgr.shape[1])) ** 0.5)
    return min(WORKING_HEIGHT / glyph_height, MOST_ZOOM, affordable)


def _look(
    bgr: Image, zoom: float, heights: tuple[float, float], matcher: RankMatcher, maybe_giant: bool = True
) -> View:
    shortest, tallest = heights
    ink = Ink(resized(bgr, zoom), widest_blot=0.6 * tallest)
    blobs, incomplete = find_blobs(ink, 0.5 * shortest, 1.4 * tallest)
    glyphs = blobs[(blobs.lengths >= shortest) & blobs.stroked]
    glyphs, pips = glyphs + joined(glyphs), blobs[blobs.solid]
    pairs = near_pairs(glyphs, pips)
    if len(pairs) > MOST_PAIRS:
        pairs, incomplete = pairs[least_crowded(glyphs.crowds[pairs[:, 0]], MOST_PAIRS)], True

    def matched(beside: bool) -> Iterator[Sighting]:
        for start in range(0, len(pairs), BATCH):
            yield from match(ink, pair_up(glyphs, pips, pairs[start : start + BATCH], beside), matcher)

    sightings = list(matched(beside=False))
    certainty = sum(one.score for one in sightings if one.sure)
    if not certainty or (maybe_giant and certainty < ENOUGH):
        sightings += _in_corners(ink, matched(beside=True))
    if len(sure := [one for one in sightings if one.sure]) > MOST_SURE:
        sightings, incomplete = sorted(sure, key=lambda one: -one.strength)[:MOST_SURE], True
    return View(zoom, ink, blobs, sightings, incomplete)


def _in_corners(ink: Ink, found: Iterable[Sighting]) -> list[Sighting]:
    """For pips beside glyphs: a book writes cards so too, and the next card's pip makes a 9 of a 6."""
    plain = [one for one in found if one.pip_score > PLAIN_PIP and one.score > PROMISING]
    return [one for one in with_corners(ink, plain) if one.corner > SOME_CORNER]

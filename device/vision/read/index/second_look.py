"""A slower search among the ink that no sure index explains.

The first look needs a glyph and a pip that are each one clean blob. This one starts from either alone,
puts a box where the other should be, and nudges the glyph's box until it matches best.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from device.vision.read.index.blobs import Blobs
from device.vision.read.index.guesses import guess
from device.vision.read.index.nudging import nudge
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.sightings import (
    Sighting,
    best_of_each_place,
    glyph_boxes,
    match,
    pip_proportion,
    unclaimed,
    with_corners,
)
from device.vision.read.ink import Ink
from device.vision.read.paper import is_paper
from device.vision.read.patches import Array, as_complex, grid, sample, squares

MOST_NUDGED = 24
FAINTEST = 0.2  # a glyph's weight
LEAST_ROOM = 0.6
AT_CORNER = 0.22  # edge support
PROMISING = 0.35  # template scores
FAINT_HOPE = 0.2
FAIR_PIP = 0.45

_AROUND = grid([-0.8, 0.8], [-0.8, 0.8])


def look_again(
    ink: Ink, blobs: Blobs, first: list[Sighting], heights: tuple[float, float], matcher: RankMatcher
) -> list[Sighting]:
    """The sure ones among the `first` sightings, and whatever else of about `heights` may be an index."""
    sure = best_of_each_place([one for one in first if one.sure])
    guesses = guess(ink, _unexplained(ink, blobs, sure), heights, pip_proportion(sure))
    doubtful = _worth_a_look(first + (match(ink, guesses, matcher) if guesses else []), sure, heights)
    cornered = with_corners(ink, sure + doubtful[: 4 * MOST_NUDGED])
    sure, placed = cornered[: len(sure)], cornered[len(sure) :]
    placed = best_of_each_place([one for one in placed if one.corner > AT_CORNER or one.score > FAINT_HOPE])
    placed[:MOST_NUDGED] = _nudged(ink, placed[:MOST_NUDGED], matcher)
    return best_of_each_place(sure + [one for one in placed if one.sure or not _cut_off(one, ink)])


def _cut_off(one: Sighting, ink: Ink) -> bool:
    rows, columns = ink.flat.shape
    x, y = one.centre.real, one.centre.imag
    return min(x, y, columns - 1 - x, rows - 1 - y) < 0.6 * one.height


def _worth_a_look(
    found: list[Sighting], sure: list[Sighting], heights: tuple[float, float]
) -> list[Sighting]:
    """Strongest first."""
    found = [
        one
        for one in found
        if heights[0] < one.height < heights[1]
        and one.weight > FAINTEST
        and (one.score > PROMISING or ((one.hollow or one.score > FAINT_HOPE) and one.pip_score > FAIR_PIP))
    ]
    if found and sure:
        free = unclaimed(np.array([one.centre for one in found]), sure)
        theirs, known = (np.array([one.paper for one in some]) for some in (found, sure))
        found = list(compress(found, free & is_paper(theirs, known)))
    return sorted(found, key=lambda one: -one.strength)


def _unexplained(ink: Ink, blobs: Blobs, sure: list[Sighting]) -> Blobs:
    """Blobs on paper like that of the sure indices: first the darkest of those with most room."""
    rows = (unclaimed(as_complex(blobs.centres), sure) & (blobs.room > LEAST_ROOM)).nonzero()[0]
    if sure and len(rows):
        around = sample(ink.bgr, squares(blobs.centres[rows], 1.2 * blobs.lengths[rows]), _AROUND)
        rows = rows[is_paper(around.max(axis=1), np.array([one.paper for one in sure]))]
    return blobs[rows[np.argsort(blobs.cuts[rows] / 400 - blobs.room[rows], kind="stable")]]


def _nudged(ink: Ink, sightings: list[Sighting], matcher: RankMatcher) -> list[Sighting]:
    if not sightings:
        return []
    return list(map(_moved, sightings, *nudge(ink.flat, glyph_boxes(sightings), matcher)))


def _moved(one: Sighting, box: Array, ranks: Array) -> Sighting:
    if ranks.max() < max(one.score, PROMISING):
        return one
    across, down, centre = (box[0] + 1j * box[1]).tolist()
    return replace(
        one, centre=centre, width=2 * abs(across), height=2 * abs(down), ranks=ranks, score=float(ranks.max())
    )

"""A slower search among the ink that no sure index explains.

The first look needs a glyph and a pip that are each one clean blob. This one starts from either alone,
puts a box where the other should be, and nudges the glyph's box until it matches best.
"""

import statistics
from dataclasses import replace
from itertools import compress

import numpy as np

from device.vision.read.candidates import GLYPH_ASPECT, PIP_ASPECT, Candidates, between, solid, upright_bounds
from device.vision.read.ink import Blobs, Ink
from device.vision.read.nudging import nudge
from device.vision.read.paper import is_paper
from device.vision.read.patches import Array, boxes, from_complex, grid, sample, squares
from device.vision.read.ranks import RankMatcher
from device.vision.read.sightings import Sighting, best_of_each_place, match, unclaimed, with_corners

# Of an index, in glyph heights, for when none has been read yet.
USUAL_PIP = 0.66
USUAL_GAP = 0.16
USUAL_WIDTH = 0.66

MOST_BLOBS = 60
MOST_NUDGED = 24
FAINTEST = 0.2
LEAST_ROOM = 0.6
AT_CORNER = 0.22  # edge support
PROMISING = 0.35  # template scores
FAINT_HOPE = 0.2

_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_UPS = np.stack([np.sin(_TURN), -np.cos(_TURN)], axis=1).astype(np.float32)
_PIP_SHAPE = np.float32([0.88, 1])
_AROUND = grid([-0.8, 0.8], [-0.8, 0.8])
_CORE = grid([-0.3, 0.3], [-0.3, 0.3])
_BODY = grid(np.linspace(-0.8, 0.8, 5), np.linspace(-0.85, 0.85, 6))


def look_again(
    ink: Ink, blobs: Blobs, first: list[Sighting], heights: tuple[float, float], matcher: RankMatcher
) -> list[Sighting]:
    """The sure ones among the `first` sightings, and whatever else of about `heights` may be an index."""
    sure = best_of_each_place([one for one in first if one.sure])
    pip = statistics.median(one.pip_height / one.height for one in sure) if sure else USUAL_PIP
    guesses = _guesses(ink, _unexplained(ink, blobs, sure), heights, pip)
    doubtful = _worth_a_look(first + (match(ink, guesses, matcher) if guesses else []), sure, heights)
    cornered = with_corners(ink, sure + doubtful[: 4 * MOST_NUDGED])
    sure, placed = cornered[: len(sure)], cornered[len(sure) :]
    placed = best_of_each_place([one for one in placed if one.corner > AT_CORNER or one.score > FAINT_HOPE])
    return best_of_each_place(sure + _nudged(ink, placed[:MOST_NUDGED], matcher) + placed[MOST_NUDGED:])


def _worth_a_look(
    found: list[Sighting], sure: list[Sighting], heights: tuple[float, float]
) -> list[Sighting]:
    """Strongest first."""
    found = [
        one
        for one in found
        if heights[0] < one.height < heights[1]
        and one.weight > FAINTEST
        and (one.score > PROMISING or (one.hollow and one.pip_score > 0.45))
    ]
    if found and sure:
        free = unclaimed(np.array([one.centre for one in found]), sure)
        papers = [np.array([one.paper for one in some]) for some in (found, sure)]
        found = list(compress(found, free & is_paper(*papers)))
    return sorted(found, key=lambda one: -one.strength)


def _unexplained(ink: Ink, blobs: Blobs, sure: list[Sighting]) -> Blobs:
    """Blobs on paper like that of the sure indices: first the darkest of those with most room."""
    rows = np.flatnonzero(unclaimed(blobs.centres @ (1, 1j), sure) & (blobs.room > LEAST_ROOM))
    if sure and len(rows):
        around = sample(ink.bgr, squares(blobs.centres[rows], 1.2 * blobs.lengths[rows]), _AROUND)
        rows = rows[is_paper(around.max(axis=1), np.array([one.paper for one in sure]))]
    return blobs[rows[np.argsort(blobs.cuts[rows] / 400 - blobs.room[rows], kind="stable")]]


def _guesses(ink: Ink, blobs: Blobs, heights: tuple[float, float], pip: float) -> Candidates | None:
    """`pip` is the height of this deck's pips, in glyph heights."""
    filled = solid(ink, blobs)
    slender = between(blobs.areas / blobs.lengths**2, (0.12, 0.36))
    kinds = (
        (_from_glyphs, ~filled & between(blobs.lengths / 1.08, heights)),
        (_from_pips, filled & between(blobs.lengths / pip / 1.05, heights)),
        (_from_merged, slender & between(blobs.lengths / (1.1 + pip), heights)),
    )
    found = [guess(ink, blobs[np.flatnonzero(fit)[:MOST_BLOBS]], pip) for guess, fit in kinds if fit.any()]
    return sum(found[1:], found[0]) if found else None


def _every_way(blobs: Blobs) -> tuple[Array, Array, Array]:
    ups = np.tile(_UPS, (len(blobs), 1))
    centres, sizes = upright_bounds(np.repeat(blobs.hulls, len(_UPS), axis=0), ups)
    return centres, ups, sizes


def _from_glyphs(ink: Ink, glyphs: Blobs, pip: float) -> Candidates:
    """For a pip that touches a frame line or a larger pip."""
    centres, ups, sizes = _every_way(glyphs)
    heights = sizes[:, 1:]
    pip_centres = centres - ups * heights * (0.5 + USUAL_GAP + pip / 2)
    pip_sizes = heights * pip * _PIP_SHAPE
    dark = sample(ink.flat, boxes(pip_centres, ups, pip_sizes), _CORE).max(axis=1, initial=0) < 170
    keep = dark & between(sizes[:, 0] / sizes[:, 1], (GLYPH_ASPECT[0], 1.2))
    return Candidates(centres, ups, sizes, pip_centres, pip_sizes)[keep]


def _from_pips(ink: Ink, pips: Blobs, pip: float) -> Candidates:
    """For a glyph that is faint, broken, or run into something else."""
    pip_centres, ups, pip_sizes = _every_way(pips)
    heights = pip_sizes[:, 1:] / pip
    centres = pip_centres + ups * heights * (0.5 + USUAL_GAP + pip / 2)
    sizes = heights * np.float32([USUAL_WIDTH, 1])
    shades = 255 - sample(ink.flat, boxes(centres, ups, sizes), _BODY).reshape(-1, 3, 10).astype(np.float32)
    inked = shades.mean(axis=2).min(axis=1) > np.maximum(6, 0.12 * shades.max(axis=(1, 2)))  # top to bottom
    keep = inked & between(pip_sizes[:, 0] / pip_sizes[:, 1], PIP_ASPECT)
    return Candidates(centres, ups, sizes, pip_centres, pip_sizes)[keep]


def _from_merged(ink: Ink, blobs: Blobs, pip: float) -> Candidates:
    """For a glyph that touches its pip."""
    middles, ups, wholes = _every_way(blobs)
    widths = wholes[:, 0].reshape(-1, len(_UPS))
    narrowest = (widths < 1.05 * widths.min(axis=1, keepdims=True)).ravel()
    keep = np.flatnonzero(narrowest & (wholes[:, 0] < 0.6 * wholes[:, 1]))
    # The pip's share is less under a glyph with a long tail.
    shares = np.repeat([[pip / (1.05 + pip)], [0.78 * pip / (1.05 + pip)]], len(keep), axis=0)
    middles, ups, wholes = (column[np.tile(keep, 2)] for column in (middles, ups, wholes))
    widths, lengths = wholes[:, :1], wholes[:, 1:]
    pips, glyphs = lengths * shares, lengths * (0.98 - shares)
    centres, pip_centres = middles + ups * (lengths - glyphs) / 2, middles - ups * (lengths - pips) / 2
    return Candidates(centres, ups, np.hstack([widths, glyphs]), pip_centres, pips * _PIP_SHAPE)


def _nudged(ink: Ink, sightings: list[Sighting], matcher: RankMatcher) -> list[Sighting]:
    if not sightings:
        return []
    columns = [(one.up * 0.5j * one.width, one.up * -0.5 * one.height, one.centre) for one in sightings]
    return list(map(_moved, sightings, *nudge(ink.flat, from_complex(np.array(columns)), matcher)))


def _moved(one: Sighting, box: Array, ranks: Array) -> Sighting:
    if ranks.max() < max(one.score, PROMISING):
        return one
    across, down, centre = (box[0] + 1j * box[1]).tolist()
    return replace(
        one, centre=centre, width=2 * abs(across), height=2 * abs(down), ranks=ranks, score=float(ranks.max())
    )

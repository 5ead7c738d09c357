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
from device.vision.read.patches import GLYPH, Array, boxes, from_complex, grid, sample
from device.vision.read.ranks import RankMatcher
from device.vision.read.sightings import Sighting, best_of_each_place, match, unclaimed, with_corners

# Of an index, in glyph heights, for when none has been read yet.
USUAL_PIP = 0.66
USUAL_GAP = 0.16
USUAL_WIDTH = 0.66

MOST_BLOBS = 60
MOST_NUDGED = 24
FAINTEST = 0.25
PAPER_CAST = 1.22  # how far one channel may differ from the others between cards
ROUNDS = 3
AT_CORNER = 0.22  # edge support
PROMISING = 0.35  # template score

_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_UPS = np.stack([np.sin(_TURN), -np.cos(_TURN)], axis=1).astype(np.float32)
_PIP_SHAPE = np.float32([0.88, 1])
_CORE = grid([-0.3, 0.3], [-0.3, 0.3])
_BODY = grid(np.linspace(-0.8, 0.8, 5), np.linspace(-0.85, 0.85, 6))


def _nudges() -> Array:
    """No change, then small shifts, stretches, skews and turns of a box, each both ways."""
    steps = np.zeros((6, 3, 3), np.float32)
    steps[0, 0, 2], steps[1, 1, 2], steps[2, 0, 0], steps[3, 1, 1], steps[4, 1, 0] = (
        0.2,
        0.12,
        0.17,
        0.1,
        0.14,
    )
    steps[5, 0, 1], steps[5, 1, 0] = 0.2, -0.09
    return np.eye(3, dtype=np.float32) + np.concatenate([0 * steps[:1], steps, -steps])


_NUDGES = _nudges()


def look_again(
    ink: Ink, blobs: Blobs, first: list[Sighting], heights: tuple[float, float], matcher: RankMatcher
) -> list[Sighting]:
    """The sure ones among the `first` sightings, and whatever else proves to be an index of about `heights`."""
    sure = best_of_each_place([one for one in first if one.sure])
    pip = statistics.median(one.pip_height / one.height for one in sure) if sure else USUAL_PIP
    blobs = blobs[unclaimed(blobs.centres @ (1, 1j), sure)]
    filled = solid(ink, blobs)
    glyphs = blobs[~filled & between(blobs.lengths / 1.08, heights)]
    pips = blobs[filled & between(blobs.lengths / pip / 1.05, heights)]
    guesses = _from_glyphs(ink, _clearest(glyphs), pip) + _from_pips(ink, _clearest(pips), pip)
    guesses += _from_merged(_clearest(blobs[between(blobs.lengths / (1.1 + pip), heights)]), pip)
    doubtful = [one for one in first + match(ink, guesses, matcher) if _worth_a_look(one, heights)]
    doubtful = _on_like_paper(doubtful, sure)
    free = unclaimed(np.array([one.centre for one in doubtful]), sure)
    doubtful = sorted(
        (one for one, ok in zip(doubtful, free, strict=True) if ok), key=lambda one: -one.strength
    )
    cornered = with_corners(ink, sure + doubtful[: 4 * MOST_NUDGED])
    sure, placed = cornered[: len(sure)], cornered[len(sure) :]
    placed = best_of_each_place([one for one in placed if one.corner > AT_CORNER or one.score > PROMISING])
    return best_of_each_place(sure + _nudged(ink, placed[:MOST_NUDGED], matcher) + placed[MOST_NUDGED:])


def _worth_a_look(one: Sighting, heights: tuple[float, float]) -> bool:
    likely = one.score > PROMISING or (one.hollow and one.pip_score > 0.45)
    return likely and one.weight > FAINTEST and heights[0] < one.height < heights[1]


def _on_like_paper(doubtful: list[Sighting], sure: list[Sighting]) -> list[Sighting]:
    if not sure or not doubtful:
        return doubtful
    casts = np.array([one.paper for one in doubtful])[:, None] / np.array([one.paper for one in sure])
    like = ((casts.max(axis=2) < PAPER_CAST * casts.min(axis=2)) & (casts[:, :, 1] > 0.55)).any(axis=1)
    return list(compress(doubtful, like))


def _clearest(blobs: Blobs) -> Blobs:
    """Those with most paper round them, as indices have and artwork has not."""
    order = np.argsort(-blobs.room, kind="stable")[:MOST_BLOBS]
    return blobs[order[blobs.room[order] > 0.6]]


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


def _from_merged(blobs: Blobs, pip: float) -> Candidates:
    """For a glyph that touches its pip."""
    middles, ups, wholes = _every_way(blobs)
    widths = wholes[:, 0].reshape(-1, len(_UPS))
    narrowest = (widths < 1.05 * widths.min(axis=1, keepdims=True)).ravel()
    heights = wholes[:, 1:] / (1.05 + pip)
    centres = middles + ups * (wholes[:, 1:] - heights) / 2
    pip_centres = middles - ups * (wholes[:, 1:] - pip * heights) / 2
    found = Candidates(
        centres, ups, np.hstack([wholes[:, :1], heights]), pip_centres, heights * pip * _PIP_SHAPE
    )
    return found[narrowest & (wholes[:, 0] < 0.6 * wholes[:, 1])]


def _nudged(ink: Ink, sightings: list[Sighting], matcher: RankMatcher) -> list[Sighting]:
    """A box that was moved to flatter one rank is judged with its neighbours, which were not."""
    if not sightings:
        return []
    columns = np.array(
        [(one.up * 0.5j * one.width, one.up * -0.5 * one.height, one.centre) for one in sightings]
    )
    where, rows = from_complex(columns), np.arange(len(sightings))
    for _ in range(ROUNDS):
        tried = where[:, None] @ _NUDGES
        features = GLYPH.describe(sample(ink.flat, tried.reshape(-1, 2, 3), GLYPH.points))
        scores = matcher.scores(features).reshape(len(sightings), len(_NUDGES), -1)
        best = scores.max(axis=2).argmax(axis=1)
        where = tried[rows, best]
        if not best.any():
            break
    ranks = (scores[rows, best] + scores.mean(axis=1)) / 2
    return [_moved(*row) for row in zip(sightings, where, ranks, strict=True)]


def _moved(one: Sighting, box: Array, ranks: Array) -> Sighting:
    if ranks.max() < max(one.score, PROMISING):
        return one
    across, down, centre = (box[0] + 1j * box[1]).tolist()
    return replace(
        one, centre=centre, width=2 * abs(across), height=2 * abs(down), ranks=ranks, score=float(ranks.max())
    )

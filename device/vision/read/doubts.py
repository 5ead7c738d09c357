"""The ways in which a spoilt glyph passes for another rank, and the check for each."""

import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.vision.read.index.ranks import RankMatcher, name_rank
from device.vision.read.index.sharpening import sharpened_ranks, smear_of
from device.vision.read.index.sightings import SHARP, SOFTEST, Sighting, glyph_boxes
from device.vision.read.ink import Ink
from device.vision.read.outline.evidence import PLAIN_GLYPH
from device.vision.read.patches import GLYPH, Array, grid, sample

# Template scores.
FAMILIAR = 0.95
GOOD = 0.8
FAIR = 0.72
STRANGE = 0.66
CRISP_PIP = 1.0
TRACE = 0.1
SCORES_NEEDED = (0.35, 1.45)  # by a SHARP glyph, and by the SOFTEST

BLURRED = 0.095  # in glyph heights: from here a glyph is also matched sharpened
A_LITTLE_BLURRED = 0.08  # and a J from here
SHARPENED = 0.93  # the confidence that a sharpened glyph needs
STROKE_BLUR = 1.3  # a thin stroke fades as it blurs, and so seems sharper than a pip

SMEARED = 0.175  # in glyph heights
MADE_BY_SMEARS = ("4", "5")  # of an A and of a 3
MADE_BY_PIPS = ("2", "4")
BLOT, NO_CORNER = 0.9, 0.45  # a glyph's weight, and edge support
STUMP, STUMP_OVER_PIP = 0.8, 1.25  # times the height of the deck's glyphs, and of the pip beneath
FAMILIAR_STUMP = 0.7
RUNS_ON = 0.5  # the darkness of a stroke that leaves a glyph's box, as a share of the darkest inside
PAST_THE_BOX = np.array([0, 0.05, 0.1])  # glyph heights

_UPPER_HALF = np.linspace(-1.1, 0, 12)  # lower down, a large pip may touch the glyph
_INSIDE = grid(np.linspace(-0.9, 0.9, 11), np.linspace(-0.7, 0.7, 15))


def may_mislead(
    ink: Ink, index: Sighting, rank: str, blur: float, glyph_height: float, matcher: RankMatcher
) -> bool:
    """Whether the best index of a card may be another rank, spoilt. `glyph_height` is the deck's."""
    return (
        too_soft(index.score, blur)
        or _is_strange(index)
        or _is_blot(index, rank)
        or _is_stump(index, glyph_height)
        or _is_part_of_a_sign(ink, index, rank)
        or _is_smear(ink, index, rank)
        or _changes_when_sharpened(ink, index, rank, blur, matcher)
    )


def too_soft(score: float, blur: float) -> bool:
    """A soft 3 makes a fair J, in every corner of its card. The softer a glyph, the better it must match."""
    least, most = SCORES_NEEDED
    return score < least + (most - least) * softness(blur)


def softness(blur: float) -> float:
    """From 0 for a SHARP glyph to 1 for the SOFTEST."""
    return min(max((blur - SHARP) / (SOFTEST - SHARP), 0), 1)


def glyph_blur(patches: Image, sizes: Array) -> float:
    """Of the sharpest of these glyphs, in glyph heights. For where there is no pip to measure it by."""
    return STROKE_BLUR * float((GLYPH.blur(patches, sizes) / sizes[:, 1]).min())


def _is_strange(index: Sighting) -> bool:
    """A poor glyph over a crisp pip is not blurred, but of an unknown typeface."""
    return index.score < STRANGE and index.pip_score > CRISP_PIP


def _is_blot(index: Sighting, rank: str) -> bool:
    """Large pips that run together make a poor 2 or 4, or a better one that is dark and in no corner."""
    misplaced = index.weight > BLOT and index.corner < NO_CORNER and index.score < PLAIN_GLYPH
    return misplaced or (rank in MADE_BY_PIPS and index.score < FAIR)


def _is_stump(index: Sighting, glyph_height: float) -> bool:
    """A 9 without its tail makes a fair Q, and half a 3 a good J. Both are short for their deck and pip."""
    least = STUMP if index.score < FAMILIAR else FAMILIAR_STUMP
    return index.height < min(least * glyph_height, STUMP_OVER_PIP * index.pip_height)


def _is_part_of_a_sign(ink: Ink, index: Sighting, rank: str) -> bool:
    """The left of a Q with a curled tail makes a poor 6. Its strokes run on through the side of its box."""
    if not rank.isdigit() or index.score >= GOOD:  # a letter may touch its court card's frame
        return False
    box, past = glyph_boxes([index]), 1 + 2 * PAST_THE_BOX * index.height / index.width
    darkest = 255 - int(sample(ink.flat, box, _INSIDE).min())
    sides = (255 - sample(ink.flat, box, grid(way * past, _UPPER_HALF)) for way in (-1, 1))
    return any(side.reshape(-1, len(past)).min(axis=1).max() > RUNS_ON * darkest for side in sides)


def _is_smear(ink: Ink, index: Sighting, rank: str) -> bool:
    """Movement leaves the edges along it sharp, so the glyph does not seem blurred."""
    suspect = rank in MADE_BY_SMEARS and index.score < FAMILIAR
    return suspect and smear_of(ink.flat, index) > SMEARED * index.height


def _changes_when_sharpened(ink: Ink, index: Sighting, rank: str, blur: float, matcher: RankMatcher) -> bool:
    """A narrow 3 blurs into a good J, and only a trace of it comes back."""
    if blur <= (A_LITTLE_BLURRED if rank == "J" else BLURRED):
        return False
    ranks = sharpened_ranks(ink.flat, index, matcher)
    named, confidence = name_rank(ranks)
    may_be_a_three = rank == "J" and ranks[RANKS.index("3")] > TRACE
    return bool(may_be_a_three or (blur > BLURRED and (named != rank or confidence <= SHARPENED)))

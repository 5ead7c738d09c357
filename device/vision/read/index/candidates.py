"""Places where an index may be: a blob the size of a glyph with a solid blob, the suit pip, next to it."""

from dataclasses import dataclass, replace

import numpy as np

from device.vision.read.index.blobs import Blobs
from device.vision.read.index.nearby import neighbours
from device.vision.read.ink import Ink
from device.vision.read.patches import Array, as_pairs, between, grid, picked, sample, unit_rows

GLYPH_ASPECT = (0.28, 1.6)
PIP_ASPECT = (0.5, 1.6)
PIP_SIZE = (0.36, 1.4)  # in glyph heights
PIP_GAP = (-0.1, 0.7)
CLEAR_ABOVE = 0.75  # of the paper's brightness
CLEAR_ASIDE = 0.8


@dataclass(eq=False)
class Candidates:
    """A row for each. Sizes are width and height."""

    centres: Array
    ups: Array
    sizes: Array
    pip_centres: Array
    pip_sizes: Array

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Array) -> "Candidates":
        return Candidates(*picked(vars(self).values(), rows))

    def __add__(self, other: "Candidates") -> "Candidates":
        return Candidates(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def upright_bounds(hulls: Array, ups: Array) -> tuple[Array, Array]:
    """The centre and size of the smallest box round each hull, with its top towards `ups`.

    All are complex. A hull's points lie along the first axis, and the other axes broadcast with `ups`.
    """
    right = 1j * ups
    turned = np.multiply(hulls, right.conj(), order="C").view(np.float32)
    low, high = turned.min(axis=0), turned.max(axis=0)
    return ((low + high) / 2).view(np.complex64) * right, (high - low + 1).view(np.complex64)


def joined(blobs: Blobs) -> Blobs:
    """Close pairs of blobs as one: the two figures of a 10, or the halves of a broken glyph."""
    first, second = neighbours(blobs.centres, blobs.centres, 0.8 * blobs.lengths)
    longer, shorter = blobs.lengths[first], blobs.lengths[second]
    apart = np.hypot(*(blobs.centres[first] - blobs.centres[second]).T)
    keep = (longer > shorter) | ((longer == shorter) & (first < second))
    keep &= (shorter > 0.6 * longer) & between(apart / longer, (0.22, 0.8))
    keep &= np.minimum(blobs.areas[first], blobs.areas[second]) < 0.33 * longer**2
    a, b = blobs[first[keep]], blobs[second[keep]]
    hulls = np.concatenate([a.hulls[:, ::2], b.hulls[:, ::2]], axis=1)
    centres = (a.centres + b.centres) / 2
    lengths = np.maximum(a.lengths, 1.3 * apart[keep])
    return replace(a, hulls=hulls, centres=centres, lengths=lengths, areas=a.areas + b.areas)


def near_pairs(glyphs: Blobs, pips: Blobs) -> Array:
    """For each glyph and pip that are near enough to be an index, their two row numbers."""
    first, second = neighbours(glyphs.centres, pips.centres, 1.6 * glyphs.lengths)
    offsets, lengths = glyphs.centres[first] - pips.centres[second], glyphs.lengths[first]
    keep = between(np.hypot(*offsets.T) / lengths, (0.55, 1.6))
    keep &= between(pips.lengths[second] / lengths, (0.33, 1.45))
    return np.array([first[keep], second[keep]]).T


def pair_up(glyphs: Blobs, pips: Blobs, pairs: Array, beside: bool) -> Candidates:
    """Those of the pairs whose pip could be under its glyph, or else on its right."""
    first, second = pairs.T
    hulls = np.array([glyphs.hulls[first], pips.hulls[second]]).transpose(2, 0, 1).copy()
    away = (glyphs.centres[first] - pips.centres[second]).view(np.complex64).ravel()
    for _ in range(2):  # the centres depend a little on the direction, and it on them
        ups = unit_rows(as_pairs(away)).view(np.complex64).ravel() * (1j if beside else 1)
        middles, spans = upright_bounds(hulls, ups)
        away = middles[0] - middles[1]
    (centres, pip_centres), (sizes, pip_sizes) = as_pairs(middles), as_pairs(spans)
    heights, axis = sizes[:, 1], 0 if beside else 1
    gaps = np.abs(away) - (sizes[:, axis] + pip_sizes[:, axis]) / 2
    keep = between(sizes[:, 0] / heights, GLYPH_ASPECT) & between(gaps / heights, PIP_GAP)
    keep &= between(pip_sizes[:, 0] / pip_sizes[:, 1], PIP_ASPECT) & between(
        pip_sizes[:, 1] / heights, PIP_SIZE
    )
    return Candidates(centres, as_pairs(ups), sizes, pip_centres, pip_sizes)[keep]


# How far out to look, in half glyph heights and in pixels. A giant glyph nearly meets the card's edge.
_SHARES, _PIXELS = np.array([(0.05, 0.16), (0.5, 0.75)], np.float32)[..., None, None, None]
_ALONG = np.linspace(-0.9, 0.9, 6)
_MARGINS = np.hstack([grid(_ALONG, [-1]), grid([-1], _ALONG), grid([1], _ALONG)])
_SPOT_AND_MARGINS = np.hstack([grid([-0.25, 0.25], [-0.25, 0.25]), _MARGINS])


def stand_clear(ink: Ink, glyphs: Array) -> Array:
    """Which of these boxes have paper just above them, and on their left or right."""
    halves = np.hypot(glyphs[:, :1, :2], glyphs[:, 1:, :2])
    grown = np.array([glyphs, glyphs])
    grown[..., :2] *= 1 + (_SHARES * halves[:, :, 1:] + _PIXELS) / halves
    papers = sample(ink.paper, grown[1], _SPOT_AND_MARGINS).T.astype(float, order="C")
    paper = np.maximum(papers[:4].sum(axis=0) / 4, 1)
    # The edge of a shadow may cross an index, but so deep a step is the table.
    local = np.minimum(np.maximum(papers[4:], 0.8 * paper), paper)
    greys = sample(ink.grey, grown.reshape(-1, 2, 3), _MARGINS)
    lightest = np.maximum(greys[: len(glyphs)], greys[len(glyphs) :]).T
    above, left, right = (lightest / local).reshape(3, len(_ALONG), -1).sum(axis=1) / len(_ALONG)
    return (above > CLEAR_ABOVE) & (np.maximum(left, right) > CLEAR_ASIDE)

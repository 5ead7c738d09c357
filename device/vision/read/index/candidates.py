"""Places where an index may be: a blob the size of a glyph with a solid blob, the suit pip, next to it."""

from dataclasses import dataclass, replace

import numpy as np

from device.vision.read.index.blobs import Blobs
from device.vision.read.index.nearby import neighbours
from device.vision.read.ink import Ink
from device.vision.read.patches import Array, between, grid, picked, sample, unit_rows

GLYPH_ASPECT = (0.28, 1.6)
PIP_ASPECT = (0.5, 1.6)
PIP_SIZE = (0.36, 1.4)  # in glyph heights
PIP_GAP = (-0.1, 0.7)
CLEAR_ABOVE = 0.75  # of the paper's brightness
CLEAR_ASIDE = 0.8

_COMPLEX = np.array([1, 1j], np.complex64)
_SPOT = grid([-0.25, 0.25], [-0.25, 0.25])


@dataclass(frozen=True)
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


def rights(ups: Array) -> Array:
    return ups[..., ::-1] * np.array([-1, 1], np.float32)


def upright_bounds(hulls: Array, ups: Array) -> tuple[Array, Array]:
    """The centre and size of the smallest box round each hull, with its top towards `ups`."""
    right = (rights(ups) @ _COMPLEX).astype(np.complex64)
    turned = np.ascontiguousarray(hulls.T * right.conj()).view(np.float32)
    low, high = turned.min(axis=0), turned.max(axis=0)
    centres = ((low + high) / 2).view(np.complex64) * right
    return centres.view(np.float32).reshape(-1, 2), (high - low + 1).reshape(-1, 2)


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
    return np.column_stack([first[keep], second[keep]])


def pair_up(glyphs: Blobs, pips: Blobs, pairs: Array, beside: bool) -> Candidates:
    """Those of the pairs whose pip could be under its glyph, or else on its right."""
    first, second = pairs.T
    glyph_hulls, pip_hulls = glyphs.hulls[first], pips.hulls[second]
    away = glyphs.centres[first] - pips.centres[second]
    for _ in range(2):  # the centres depend a little on the direction, and it on them
        ups = rights(unit_rows(away)) if beside else unit_rows(away)
        centres, sizes = upright_bounds(glyph_hulls, ups)
        pip_centres, pip_sizes = upright_bounds(pip_hulls, ups)
        away = centres - pip_centres
    heights, axis = sizes[:, 1], 0 if beside else 1
    gaps = np.hypot(*away.T) - (sizes[:, axis] + pip_sizes[:, axis]) / 2
    keep = between(sizes[:, 0] / heights, GLYPH_ASPECT) & between(gaps / heights, PIP_GAP)
    keep &= between(pip_sizes[:, 0] / pip_sizes[:, 1], PIP_ASPECT) & between(
        pip_sizes[:, 1] / heights, PIP_SIZE
    )
    return Candidates(centres, ups, sizes, pip_centres, pip_sizes)[keep]


# How far out to look, in half glyph heights and in pixels. A giant glyph nearly meets the card's edge.
_CLEARANCES = ((0.05, 0.5), (0.16, 0.75))
_ALONG = np.linspace(-0.9, 0.9, 6)
_MARGINS = np.hstack([grid(_ALONG, [-1]), grid([-1], _ALONG), grid([1], _ALONG)])


def stand_clear(ink: Ink, glyphs: Array) -> Array:
    """Which of these boxes have paper just above them, and on their left or right."""
    halves = np.hypot(glyphs[:, :1, :2], glyphs[:, 1:, :2])
    near, around = (
        np.dstack([glyphs[:, :, :2] * (1 + (share * halves[:, :, 1:] + pixels) / halves), glyphs[:, :, 2]])
        for share, pixels in _CLEARANCES
    )
    paper = np.maximum(sample(ink.paper, around, _SPOT).mean(axis=1, keepdims=True), 1)
    # The edge of a shadow may cross an index, but so deep a step is the table.
    local = np.clip(sample(ink.paper, around, _MARGINS), 0.8 * paper, paper)
    lightest = np.maximum(sample(ink.grey, near, _MARGINS), sample(ink.grey, around, _MARGINS))
    above, left, right = (lightest / local).reshape(-1, 3, len(_ALONG)).mean(axis=2).T
    return (above > CLEAR_ABOVE) & (np.maximum(left, right) > CLEAR_ASIDE)

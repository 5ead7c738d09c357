"""Candidates that start from a glyph alone, a pip alone, or the two run together, tried every way round.

`pip` is the height of this deck's pips, in glyph heights.
"""

import numpy as np

from device.vision.read.index.blobs import CUTS, Blobs
from device.vision.read.index.candidates import (
    GLYPH_ASPECT,
    PIP_ASPECT,
    Candidates,
    upright_bounds,
)
from device.vision.read.ink import Ink
from device.vision.read.patches import Array, as_pairs, between, boxes, grid, picked, sample

# In glyph heights.
USUAL_GAP = 0.16
USUAL_WIDTH = 0.66
MOST_BLOBS = 60  # of each kind

_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_UPS = (np.sin(_TURN) - 1j * np.cos(_TURN)).astype(np.complex64)
_PIP_SHAPE = np.array([0.88, 1], np.float32)
_CORE = grid([-0.3, 0.3], [-0.3, 0.3])
_BODY = grid(np.linspace(-0.8, 0.8, 5), np.linspace(-0.85, 0.85, 6))


def guess(ink: Ink, blobs: Blobs, heights: tuple[float, float], pip: float) -> Candidates | None:
    """For glyphs of these heights. The first blobs are preferred."""
    slender = between(blobs.areas / blobs.lengths**2, (0.12, 0.36))
    kinds = (
        (_from_glyphs, blobs.stroked & between(blobs.lengths / 1.08, heights)),
        (_from_pips, blobs.solid & between(blobs.lengths / pip / 1.05, heights)),
        (_from_merged, slender & between(blobs.lengths / (1.1 + pip), heights)),
    )
    found = [make(ink, hulls[:MOST_BLOBS], pip) for make, fit in kinds if len(hulls := blobs.hulls[fit])]
    return sum(found[1:], found[0]) if found else None


def every_way(hulls: Array) -> tuple[Array, Array, Array]:
    """Centres, upward directions and sizes of boxes round each hull, turned in small steps."""
    ups = _UPS[None].repeat(len(hulls), axis=0).ravel()
    centres, sizes = upright_bounds(hulls.T.repeat(len(_UPS), axis=1), ups)
    return as_pairs(centres), as_pairs(ups), as_pairs(sizes)


def _from_glyphs(ink: Ink, glyphs: Array, pip: float) -> Candidates:
    """For a pip that touches a frame line or a larger pip."""
    centres, ups, sizes = every_way(glyphs)
    heights = sizes[:, 1:]
    pip_centres = centres - ups * heights * (0.5 + USUAL_GAP + pip / 2)
    pip_sizes = heights * pip * _PIP_SHAPE
    dark = sample(ink.flat, boxes(pip_centres, ups, pip_sizes), _CORE).max(axis=1, initial=0) <= CUTS[1]
    keep = dark & between(sizes[:, 0] / sizes[:, 1], (GLYPH_ASPECT[0], 1.2))
    return Candidates(centres, ups, sizes, pip_centres, pip_sizes)[keep]


def _from_pips(ink: Ink, pips: Array, pip: float) -> Candidates:
    """For a glyph that is faint, broken, or run into something else."""
    pip_centres, ups, pip_sizes = every_way(pips)
    heights = pip_sizes[:, 1:] / pip
    centres = pip_centres + ups * heights * (0.5 + USUAL_GAP + pip / 2)
    sizes = heights * np.array([USUAL_WIDTH, 1], np.float32)
    shades = 255 - sample(ink.flat, boxes(centres, ups, sizes), _BODY).reshape(-1, 3, 10).astype(np.float32)
    inked = shades.mean(axis=2).min(axis=1) > np.maximum(6, 0.12 * shades.max(axis=(1, 2)))  # top to bottom
    keep = inked & between(pip_sizes[:, 0] / pip_sizes[:, 1], PIP_ASPECT)
    return Candidates(centres, ups, sizes, pip_centres, pip_sizes)[keep]


def _from_merged(ink: Ink, hulls: Array, pip: float) -> Candidates:
    """For a glyph that touches its pip."""
    middles, ups, wholes = every_way(hulls)
    widths = wholes[:, 0].reshape(-1, len(_UPS))
    narrowest = (widths < 1.05 * widths.min(axis=1, keepdims=True)).ravel()
    keep = (narrowest & (wholes[:, 0] < 0.6 * wholes[:, 1])).nonzero()[0]
    # The pip's share is less under a glyph with a long tail.
    shares = np.array([[pip / (1.05 + pip)], [0.78 * pip / (1.05 + pip)]]).repeat(len(keep), axis=0)
    middles, ups, wholes = picked((middles, ups, wholes), np.concatenate([keep, keep]))
    widths, lengths = wholes[:, :1], wholes[:, 1:]
    pips, glyphs = lengths * shares, lengths * (0.98 - shares)
    centres, pip_centres = middles + ups * (lengths - glyphs) / 2, middles - ups * (lengths - pips) / 2
    return Candidates(centres, ups, np.concatenate([widths, glyphs], axis=1), pip_centres, pips * _PIP_SHAPE)

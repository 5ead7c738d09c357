"""Weighs the signs that a sighting is a card's index, and not artwork, a chip or the grain of the table."""

import math
from dataclasses import dataclass

import numpy as np

from device.camera.base import Image
from device.vision.read.outlines import Outline
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import grid, on_quad
from device.vision.read.sightings import Sighting

REAL = 0.5  # the evidence that a card needs
LEGIBLE = 0.42  # a lower template score is no evidence: artwork scores as much
ODD_HEIGHT = 0.45  # logarithm of the ratio to the usual glyph's
LYING_CLEAR = 0.3  # for a card that would explain paper which no other does
OFF_PAPER = 0.14  # against one that would lie on something else

_STOPS = np.linspace(-0.5, 0.5, 6)
_MARGINS = np.hstack([grid([-0.88, 0.88], _STOPS), grid(_STOPS, [-0.92, 0.92])])


@dataclass(frozen=True)
class Scales:
    """Weighs indices against the usual heights of this deck's glyphs and of their pips."""

    glyph: float
    pip: float

    def weigh(self, index: Sighting) -> float:
        """A good glyph, a good pip and a card's corner can make up for each other."""
        glyph = index.score + (0.15 if index.sure else -0.08) if index.score > LEGIBLE else 0.27
        evidence = glyph + 0.6 * min(index.pip_score, 1) + 0.7 * max(index.corner, -0.3) - 0.8
        odd = abs(math.log(index.height / self.glyph)) > ODD_HEIGHT
        return evidence - REAL * odd - self._like_large_pips(index)

    def is_real(self, bgr: Image, index: Sighting, card: Outline, others: list[Outline]) -> bool:
        """For a card with one index. A close call goes by whether there is paper where the rest would be."""
        evidence = self.weigh(index)
        if evidence > REAL + OFF_PAPER:
            return True
        paper = paper_likeness((on_quad(bgr, card.corners, _MARGINS) / index.paper).T).mean()
        alone = not any(other.holds(index.centre) for other in others)
        lying_clear = alone and paper > 0.7 and index.score > 0.33 and index.corner > 0.3
        return bool(paper >= 0.5 and evidence + LYING_CLEAR * lying_clear > REAL)

    def _like_large_pips(self, index: Sighting) -> float:
        """A half-covered large pip looks like a 4, but it is solid, and has another large pip under it."""
        pip = index.pip_height / self.pip
        if pip > 1.3 and pip > 1.15 * index.height / self.glyph and index.weight > 0.8:
            return 0.6
        return 0.35 if not index.hollow and index.weight > 0.85 and index.score < 0.85 else 0.0

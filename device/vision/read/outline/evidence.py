"""Weighs the signs that a sighting is a card's index, and not artwork, text, a chip or the table's grain."""

import math
from typing import NamedTuple

import numpy as np

from device.camera.base import Image
from device.vision.read.index.sightings import SOFT, Sighting
from device.vision.read.outline.fitting import Outline
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import from_complex, grid, on_quad, sample

REAL = 0.5  # the evidence that a card needs
PLAIN_CARD = 1.22
LOST_TO_BLUR = 0.25  # of that, by a soft index
BURNT_OUT = 250  # paper this bright may have no edge, since a pale table is burnt out with it
COLOURED = 3.0  # the strongest channel over the weakest; a warm lamp gives paper up to about 2.5

# What adds to the evidence. The glyph counts for its template score.
BASE = -0.8
LEGIBLE = 0.42  # a lower score says nothing, since artwork scores as much
ILLEGIBLE_GLYPH = 0.27
SURE_GLYPH, UNSURE_GLYPH = 0.15, -0.08
PIP_WEIGHT = 0.6
CORNER_WEIGHT = 0.7
LYING_CLEAR = 0.3  # for a card that would explain paper which no other does
IN_A_FAN = 0.4  # where the next card hides its corner and part of its print

# What takes from it.
ODD_SIZE = 0.5
ODD_PIP = 0.15
OVER_A_LARGE_PIP = 0.6
SOLID_GLYPH = 0.35
OFF_PAPER = 0.14  # for a card that would lie on something else

ODD_RATIO = 0.45  # logarithm: of a glyph's height to the usual one, and likewise for its pip's share
LARGE_PIP = 1.3  # times the usual pip
LARGE_FOR_ITS_GLYPH = 1.15
HEAVY = 0.8  # a glyph's weight
PLAIN_GLYPH = 0.85  # template scores
FAINT_GLYPH = 0.33
FAINT_CORNER = 0.3  # edge support
FANNED = 0.85  # cosine of the angle between neighbours
LARGER_PRINT = 1.25  # than a neighbour in a fan can have
SOME_PAPER, MOSTLY_PAPER = 0.5, 0.7  # shares of a card's margins
BROKEN_RING = 0.05  # the share of a circle that is paper

_STOPS = np.linspace(-0.5, 0.5, 6)
_MARGINS = np.hstack([grid([-0.88, 0.88], _STOPS), grid(_STOPS, [-0.92, 0.92])])
_RADII = (1.0, 1.2, 1.4)  # in glyph heights
_ROUND = np.outer(_RADII, np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
_CIRCLES = np.array([_ROUND.real, _ROUND.imag, np.ones(_ROUND.size)], np.float32)


class Weigher(NamedTuple):
    """Weighs indices against the usual heights of this deck's glyphs and of their pips."""

    glyph: float
    pip: float

    def weigh(self, index: Sighting) -> float:
        """A good glyph, a good pip and a card's corner can make up for each other."""
        legible = index.score + (SURE_GLYPH if index.sure else UNSURE_GLYPH)
        return (
            BASE
            + (legible if index.score > LEGIBLE else ILLEGIBLE_GLYPH)
            + PIP_WEIGHT * min(index.pip_score, 1)
            + CORNER_WEIGHT * index.corner
            - ODD_SIZE * (abs(math.log(index.height / self.glyph)) > ODD_RATIO)
            - ODD_PIP * (abs(math.log(index.pip_height / index.height * self.glyph / self.pip)) > ODD_RATIO)
            - self._like_large_pips(index)
        )

    def is_real(self, bgr: Image, index: Sighting, card: Outline, others: list[Outline]) -> bool:
        """For a card with one index. A close call goes by whether there is paper where the rest would be."""
        evidence = self.weigh(index) + IN_A_FAN * _next_in_a_fan(index, others)
        if evidence > REAL + OFF_PAPER:
            return not _is_ringed(bgr, index)
        paper = paper_share(bgr, index, card)
        alone = not any(other.holds(index.centre) for other in others)
        clear = alone and paper > MOSTLY_PAPER and index.score > FAINT_GLYPH and index.corner > FAINT_CORNER
        is_enough = paper >= SOME_PAPER and evidence + LYING_CLEAR * clear > REAL
        return is_enough and not _is_ringed(bgr, index)

    def _like_large_pips(self, index: Sighting) -> float:
        """What lies above a large pip may pass for a glyph: half of another pip, or print on the felt."""
        is_heavy, is_poor = index.weight > HEAVY, index.score < PLAIN_GLYPH
        if index.pip_height / self.pip > max(LARGE_PIP, LARGE_FOR_ITS_GLYPH * index.height / self.glyph):
            return OVER_A_LARGE_PIP * (is_heavy or is_poor)
        return SOLID_GLYPH * (is_heavy and is_poor and not index.hollow)


def paper_share(bgr: Image, index: Sighting, card: Outline) -> float:
    """How much of the card's margins has the colour of the paper round its index."""
    return float(paper_likeness((on_quad(bgr, card.corners, _MARGINS) / index.paper).T).mean())


def _is_ringed(bgr: Image, index: Sighting) -> bool:
    """As the number on a chip is by its rim. An index has its card's paper on one side at least."""
    frame = from_complex(np.array([[index.height, 1j * index.height, index.centre]]))
    paper = paper_likeness((sample(bgr, frame, _CIRCLES)[0] / index.paper).T)
    return bool(paper.reshape(len(_RADII), -1).mean(axis=1).min() < BROKEN_RING)


def _next_in_a_fan(index: Sighting, cards: list[Outline]) -> bool:
    """Whether it stands beside another card's index, past the side of a card of its own."""
    if not (index.hollow and index.score > FAINT_GLYPH and index.corners[0].aside > FAINT_CORNER):
        return False
    others = (other for card in cards for other in card.members.values())
    places = [
        (index.centre - one.centre) / one.up / one.height
        for one in others
        if (index.up / one.up).real > FANNED and index.height < LARGER_PRINT * one.height
    ]
    return any(abs(place.real) < 1 and 0.6 < abs(place.imag) < 2.5 for place in places)


def is_plain(card: Outline) -> bool:
    """Whether it is a card beyond doubt, by its edges and its best index."""
    return any(_plainness(card, one) > PLAIN_CARD for one in card.members.values())


def may_top_a_pile(card: Outline) -> bool:
    """Whether it is plain, or would be if it were in focus and not burnt out.

    Gold lettering can make one index, not two.
    """
    indices = list(card.members.values())
    if len(indices) == 1 and indices[0].paper.max() > COLOURED * indices[0].paper.min():
        return False
    if card.whole and all(one.sure and one.paper.min() > BURNT_OUT for one in indices):
        return True
    return any(_plainness(card, one) + LOST_TO_BLUR * (one.blur > SOFT) > PLAIN_CARD for one in indices)


def _plainness(card: Outline, index: Sighting) -> float:
    return max(card.support, index.corner) + (min(index.score, 1) + min(index.pip_score, 1)) / 2

"""Finds a card that shows only in the gap between the two on either side of it."""

import cmath
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from device.camera.base import Image
from device.vision.read.outline.fitting import Outline, rectangle
from device.vision.read.patches import Array
from device.vision.read.unindexed.tracing import CLEARANCE, trace

# From the middle of one neighbour to that of the other, in card widths.
ACROSS = (1.15, 1.85)
STEPPED = 0.9
MOST_GAPS = 12


def find_in_gaps(bgr: Image, known: list[Outline], size: complex, paper: Array) -> list[Array]:
    """Corners of such cards. The size and paper are the deck's."""
    quads = list(islice(_gaps(known, size), MOST_GAPS))
    if not quads:
        return []
    traced = trace(bgr, np.array(quads), np.tile(paper, (len(quads), 1)), known)
    found: list[Outline] = []
    for quad in traced.quads[traced.fill_gaps()]:
        if not any(card.holds(quad.mean()) for card in found):
            found.append(Outline({}, quad))
    return [card.corners for card in found]


def _gaps(known: list[Outline], size: complex) -> Iterator[Array]:
    """Corners of a card midway between each two that lie side by side with no known card between them."""
    cards = [(card.middle, complex(card.corners[1] - card.corners[0])) for card in known]
    for (first, first_top), (second, second_top) in combinations(cards, 2):
        turn = cmath.phase((second_top * first_top.conjugate()) ** 2) / 2  # a card is the same both ways up
        right = cmath.rect(1, cmath.phase(first_top) + turn / 2)
        apart, gap = (second - first) / right / size.real, (first + second) / 2
        side_by_side = ACROSS[0] <= abs(apart.real) <= ACROSS[1] and abs(apart.imag) < STEPPED
        if side_by_side and not any(card.holds(gap, margin=-CLEARANCE) for card in known):
            yield rectangle(gap - right * size / 2, right, size)

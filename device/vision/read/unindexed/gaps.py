"""Finds a card that shows only in the gap between the two on either side of it."""

from itertools import combinations

import numpy as np

from device.camera.base import Image
from device.vision.read.outline.fitting import Outline, off_cards, rectangle
from device.vision.read.patches import Array, between
from device.vision.read.unindexed.tracing import CLEARANCE, trace

# From the middle of one neighbour to that of the other, in card widths.
ACROSS = (1.15, 1.85)
STEPPED = 0.9
MOST_GAPS = 12


def find_in_gaps(bgr: Image, known: list[Outline], size: complex, paper: Array) -> list[Array]:
    """Corners of such cards. The size and paper are the deck's."""
    if len(known) < 2:
        return []
    corners = np.array([card.corners for card in known])
    middles, rights = corners.mean(axis=1), corners[:, 1] - corners[:, 0]
    first, second = np.array(list(combinations(range(len(known)), 2))).T
    turn = np.angle((rights[second] / rights[first]) ** 2) / 2  # a card is the same both ways up
    right = np.exp(1j * (np.angle(rights[first]) + turn / 2))
    apart = (middles[second] - middles[first]) / right / size.real
    rows = np.flatnonzero(between(np.abs(apart.real), ACROSS) & (np.abs(apart.imag) < STEPPED))
    gaps = (middles[first] + middles[second]) / 2
    rows = rows[off_cards(known, gaps[rows], CLEARANCE)][:MOST_GAPS] if len(rows) else rows
    if not len(rows):
        return []
    quads = np.array([rectangle(gaps[row] - right[row] * size / 2, right[row], size) for row in rows])
    traced = trace(bgr, quads, np.tile(paper, (len(rows), 1)), known)
    found: list[Outline] = []
    for quad in traced.quads[traced.fill_gaps()]:
        if not any(card.holds(quad.mean()) for card in found):
            found.append(Outline({}, quad))
    return [card.corners for card in found]

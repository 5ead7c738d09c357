"""Finds a face-up card by one tip, a corner that no known card covers, and checks all its sides that show.

The card need not make a patch of its own shape, so this serves in a pile and at the picture's border.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.outline.fitting import Outline
from device.vision.read.paper import DEEP_SHADE, OTHER_LIGHT, is_paper
from device.vision.read.patches import Array, as_complex, from_complex, grid, middle_row, sample
from device.vision.read.unindexed.tracing import REACH, trace

# In card widths.
WOBBLE = 0.04  # of a straight side in a small picture
LEGS = (0.14, 1.8)  # the sides that meet at a tip
ROUNDING = 0.2  # between them
OWN_TIP = 0.25  # nearer to a known card's corner, it is that card's

SQUARE = 0.3  # cosine of the angle at a tip
MOST_TIPS = 24

_INSIDE_TIP = np.hstack([grid([0.03], [0.06, 0.12, 0.18]), grid([0.06, 0.12, 0.18], [0.03])])


def find_by_tips(
    bgr: Image, patches: Iterable[Array], known: list[Outline], size: complex, paper: Array
) -> list[Array]:
    """Corners of such cards. `patches` are outlines of bare paper, and the size and paper are the deck's."""
    rows = [row for patch in patches for row in _tips(patch, size.real)]
    if not rows:
        return []
    tips, rights, downs = np.array(sorted(rows, key=lambda row: -min(abs(row[1]), abs(row[2])))).T
    rights, downs = rights / np.abs(rights), downs / np.abs(downs)
    inside = np.array([rights * size.real, downs * size.real, tips]).T
    papers = middle_row(sample(bgr, from_complex(inside), _INSIDE_TIP).swapaxes(0, 1)) + np.float32(1)
    taken = np.ravel([card.corners for card in known])
    on_paper = np.flatnonzero(is_paper(papers, paper[None], OTHER_LIGHT, DEEP_SHADE))
    # One at a time, since a crowded table has thousands of tips and of corners.
    free = (row for row in on_paper if (np.abs(taken - tips[row]) > OWN_TIP * size.real).all())
    keep = list(islice(free, MOST_TIPS))
    if not keep:
        return []
    tips, rights, downs, papers = (column[keep] for column in (tips, rights, downs, papers))
    upright = _quads(tips, rights * size.real, downs * size.imag)
    crosswise = _quads(tips, rights * size.imag, downs * size.real)[:, [1, 2, 3, 0]]
    traced = trace(bgr, np.concatenate([upright, crosswise]), np.concatenate([papers] * 2), known)
    merits = traced.open * traced.edged
    found: list[Outline] = []
    for row in sorted(np.flatnonzero(traced.are_faces(paper)), key=lambda row: -merits[row]):
        if not any(card.holds(tips[row % len(tips)], margin=-REACH) for card in found):
            found.append(Outline({}, traced.quads[row]))
    return [card.corners for card in found]


def _tips(patch: Array, width: float) -> Iterator[tuple[complex, complex, complex]]:
    """Each square corner of a patch, with its sides to the right and downwards."""
    points = as_complex(cv2.approxPolyDP(patch, WOBBLE * width, True)).tolist()
    sides = [(a, b) for a, b in pairwise(points + points[:1]) if LEGS[0] < abs(b - a) / width < LEGS[1]]
    for (a, b), (c, d) in pairwise(sides + sides[:1]):
        right, down = a - b, d - c
        turn = down / right
        if abs(c - b) < ROUNDING * width and turn.imag > 0 and abs(turn.real) < SQUARE * abs(turn):
            yield b + right * ((c - b) / down).imag / (right / down).imag, right, down


def _quads(tips: Array, across: Array, down: Array) -> Array:
    return np.array([tips, tips + across, tips + across + down, tips + down]).T

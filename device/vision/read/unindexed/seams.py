"""Finds a card in the middle of a hand, of which nothing shows but its side lying across the card before it.

Distances are in card widths across, and in card lengths down.
"""

import numpy as np

from device.camera.base import Image
from device.vision.read.outline.fitting import Outline, off_cards, rectangle
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, from_complex, grid, on_quad, sample

STEP = 0.01  # between samples across
NEAREST, FARTHEST = 0.15, 0.78  # from the side of the card beneath
ROOM = 0.42  # a shorter step from one known card to the next has no room for a third
CLEARANCE = 0.11  # from the side of a card that is known
STATIONS = 20  # along one card's length
SLIDE = 7  # stations by which one card may be stepped up or down from the last
MOST_SLANT = 0.3  # over one card's length
FAINT, PLAIN = 0.02, 0.06  # the contrast of a seam, as a share of the paper's brightness
UNBROKEN = 0.88  # a court card's frame is shorter than this, and has no margin inside
MARGIN = (3, 5)  # steps inside the seam that are bare paper
BRIGHT = 0.8  # of the paper; a pale cloth is not
MOST_GAPS, MOST_SPILL = 0.08, 0.25  # shares of the way round a card

_PAD = 12
_XS = np.arange(-_PAD, round(1 / STEP) + _PAD) * STEP
_YS = (np.arange(-SLIDE, STATIONS + SLIDE) + 0.5) / STATIONS
_POINTS = grid(_XS, _YS)
_STARTS = np.arange(round(NEAREST / STEP), round(FARTHEST / STEP)) + _PAD
_SLANTS = np.linspace(-MOST_SLANT, MOST_SLANT, 31)
_DRIFTS = np.rint(_SLANTS[:, None] * (_YS - 0.5) / STEP).astype(np.intp)
_WINDOWS = (
    np.abs(np.arange(len(_YS))[:, None] - np.arange(2 * SLIDE + 1) - (STATIONS - 1) / 2) < STATIONS / 2
) / np.float32(STATIONS)
_ALONG = np.linspace(-0.75, 0.75, 12)
_JUST_INSIDE, _JUST_OUTSIDE = (
    np.hstack([grid(_ALONG, [-reach, reach]), grid([-reach, reach], _ALONG)]) for reach in (0.88, 1.2)
)
_LINES = _DRIFTS + np.arange(len(_YS)) * len(_XS)  # for each slant, from a start; none leaves its row


def find_seams(bgr: Image, cards: list[Outline], others: list[Array]) -> list[Array]:
    """Corners of the cards that lie on these. `others` are the outlines of known cards with no index."""
    known = cards + [Outline({}, corners) for corners in others]
    found = []
    for card in cards:
        paper = next(iter(card.members.values())).paper
        near = [other for other in known if other is not card and other.overlaps(card)]
        for beneath in _ways_covered(card):
            steps = [beneath.place(other.middle).real - 0.5 for other in near]
            over = [other for other, step in zip(near, steps, strict=True) if step > 0]
            if min((step for step in steps if step > 0), default=0 if card.whole else 1) < ROOM:
                continue
            corners = _lying_on(bgr, beneath, over, paper)
            if corners is not None and _ends_as_a_card(bgr, corners, known, paper):
                found.append(corners)
                known.append(Outline({}, corners))
    return found


def _ways_covered(card: Outline) -> list[Outline]:
    """The card, turned so that its left side shows, for each way in which another may lie on its right."""
    return [card, Outline(card.members, card.corners[[2, 3, 0, 1]])] if card.whole else [card]


def _lying_on(bgr: Image, card: Outline, over: list[Outline], paper: Array) -> Array | None:
    a, b, c, d = card.corners.tolist()
    across, down = (b - a + c - d) / 2, (d - a + c - b) / 2
    places = a + across * _POINTS[0] + down * _POINTS[1]
    free = off_cards(over, places, CLEARANCE)
    starts = _STARTS[free.reshape(len(_YS), -1)[SLIDE + STATIONS // 2, _STARTS]]
    if not len(starts):
        return None
    colours = sample(bgr, from_complex(np.array([[across, down, a]])), _POINTS)[0]
    shades = np.ascontiguousarray(colours.T, np.float32) / paper[:, None]
    bare, green = paper_likeness(shades), shades[1]
    left, here, inside, further = (slice(_PAD + shift, shift - _PAD) for shift in (-1, 0, *MARGIN))
    step = np.maximum(np.abs(green[inside] - green[here]), np.abs(green[inside] - green[left]))
    seam = np.zeros_like(green)
    seam[here] = (
        np.clip((step - FAINT) / (PLAIN - FAINT), 0, 1) * np.minimum(bare[inside], bare[further]) * free[here]
    )
    lines = starts[:, None, None] + _LINES
    support = (seam.take(lines).reshape(-1, len(_YS)) @ _WINDOWS).reshape(len(starts), len(_SLANTS), -1)
    start, slant, slide = np.unravel_index(support.argmax(), support.shape)
    if support.max() < UNBROKEN:
        return None
    top = (slide - SLIDE) / STATIONS
    corner = a + across * (_XS[starts[start]] + _SLANTS[slant] * (top - 0.5)) + down * top
    side = down + across * _SLANTS[slant]
    return rectangle(corner, -1j * side / abs(side), card.size)


def _ends_as_a_card(bgr: Image, corners: Array, known: list[Outline], paper: Array) -> bool:
    """Beyond the known cards, paper must reach its outline and stop there: not so for glare, or a book."""
    a, b, _, d = corners.tolist()
    faults = []
    for ring, wanted in ((_JUST_INSIDE, 1), (_JUST_OUTSIDE, 0)):
        free = off_cards(known, corners.mean() + (b - a) / 2 * ring[0] + (d - a) / 2 * ring[1], 0)
        shades = (on_quad(bgr, corners, ring) / paper).T
        faults.append(np.mean(free * (1 - paper_likeness(shades) if wanted else shades.min(axis=0) > BRIGHT)))
    return bool(faults[0] < MOST_GAPS and faults[1] < MOST_SPILL)

"""Finds a card by a large pip that lies on no known card.

This needs only two of the card's sides, so it serves where the card makes no patch of its own: on a table as
pale as itself, across a shadow, or partly under something.
"""

from typing import NamedTuple

import numpy as np

from device.camera.base import Image
from device.vision.read.index.blobs import CUTS, Blobs
from device.vision.read.index.corners import SMOOTH
from device.vision.read.index.guesses import every_way
from device.vision.read.index.templates import built_in
from device.vision.read.ink import Ink
from device.vision.read.outline.fitting import Outline, in_fours, off_cards, rectangle, settled, sides_near
from device.vision.read.paper import OTHER_LIGHT, is_paper
from device.vision.read.patches import PIP, Array, between, from_complex, grid, middle_row, sample, squares

# In card widths.
PIP_LENGTHS = (0.12, 0.4)
CLEARANCE = 0.04  # from a known card, whose outline may be a little out
FROM_BORDER = 0.25  # nearer to the picture's border, too little of the card can show
REACH = 0.15
MARGIN = 0.05

PLAIN_PIP = 0.77  # template score
PLAIN_SIDE = 0.45  # edge support
WAYS = 4  # tried for each pip, since a diamond or a club looks much the same several ways up
MOST_BLOBS, MOST_PIPS = 24, 6

_AROUND = grid([-1, 0, 1], [-1, 0, 1])
_PLACES = (np.array([0.27, 0.5, 0.73]) + 1j * np.linspace(0.2, 0.8, 5)[:, None]).ravel()  # of pips on a card
_STOPS = np.linspace(0.05, 0.95, 15)
_ALONG = grid(_STOPS, [0])


class Pip(NamedTuple):
    centre: complex
    ups: Array  # the likeliest directions of its card's length
    paper: Array  # its colour


def find_strays(ink: Ink, blobs: Blobs, known: list[Outline], size: complex, paper: Array) -> list[Array]:
    """Corners of such cards. `size` is the deck's, and `paper` its colour."""
    found: list[Outline] = []
    rows = _astray(ink, blobs, known, size.real)
    for pip in _pips(ink, blobs[rows], paper) if len(rows) else ():
        if not any(card.holds(pip.centre, margin=-REACH) for card in found):
            corners = _card_round(ink.bgr, pip, size, known + found)
            found += [] if corners is None else [Outline({}, corners)]
    return [card.corners for card in found]


def _astray(ink: Ink, blobs: Blobs, known: list[Outline], width: float) -> Array:
    """Row numbers of the solid, dark blobs of a large pip's size that no known card explains."""
    inside = np.minimum(blobs.centres, ink.flat.shape[::-1] - blobs.centres).min(axis=1) > FROM_BORDER * width
    rows = (inside & blobs.solid & between(blobs.lengths / width, PIP_LENGTHS)).nonzero()[0]
    columns, lines = blobs.centres[rows].astype(np.intp).T
    return rows[(ink.flat[lines, columns] < CUTS[1]) & off_cards(known, columns + 1j * lines, CLEARANCE)]


def _pips(ink: Ink, blobs: Blobs, paper: Array) -> list[Pip]:
    """Those that are plainly pips on paper, the plainest first."""
    around = sample(ink.bgr, squares(blobs.centres, 1.1 * blobs.lengths), _AROUND)
    papers = np.sort(around, axis=1)[:, -3] + np.float32(1)
    rows = np.flatnonzero(is_paper(papers, paper[None], OTHER_LIGHT))
    rows = rows[np.argsort(-blobs.room[rows], kind="stable")[:MOST_BLOBS]]
    if not len(rows):
        return []
    centres, ups, sizes = every_way(blobs.hulls[rows])
    suits = built_in("pip").scores(PIP.describe(PIP.patches(ink.flat, centres, ups, sizes)))[:, :-1]
    scores = suits.max(axis=1).reshape(len(rows), 2, -1).max(axis=1)  # a card is the same both ways up
    best, ways = scores.max(axis=1), (ups @ (1, 1j))[np.argsort(-scores)[:, :WAYS]]
    return [
        Pip(complex(*blobs.centres[rows[one]]), ways[one], papers[rows[one]])
        for one in np.argsort(-best)[:MOST_PIPS]
        if best[one] > PLAIN_PIP
    ]


def _card_round(bgr: Image, pip: Pip, size: complex, known: list[Outline]) -> Array | None:
    """The best placing that has two sides of its own which meet. A chip has none."""
    offsets = _PLACES.real * size.real + 1j * _PLACES.imag * size.imag
    quads = np.array(
        [rectangle(pip.centre - right * offset, right, size) for right in 1j * pip.ups for offset in offsets]
    )
    edges = sides_near(
        bgr, quads, np.full(len(quads), REACH * size.real), np.tile(pip.paper, (len(quads), 1))
    )
    ways = edges.ends - edges.starts
    points = edges.starts[:, None] + ways[:, None] * _STOPS
    free = off_cards(known, points.ravel(), CLEARANCE).reshape(points.shape).mean(axis=1)
    # Carpet and cloth have edges everywhere, but no smooth margin.
    inside = edges.starts + 1j * ways / np.abs(ways) * MARGIN * size.real
    margins = (
        sample(bgr, from_complex(np.stack([ways, 0 * ways, inside], axis=1)), _ALONG)[..., 1] / pip.paper[1]
    )
    smooth = middle_row(np.abs(np.diff(margins)).T) < SMOOTH
    own = np.minimum(edges.support, free * smooth).reshape(-1, 4)
    corner = np.minimum(own, np.roll(own, 1, axis=1)).max(axis=1)
    best = (corner + edges.support.reshape(-1, 4).mean(axis=1)).argmax()
    return (
        settled(quads[best], *(part[best] for part in in_fours(edges))) if corner[best] > PLAIN_SIDE else None
    )

"""Finds a card in a tight hand, where the next card covers part of its index.

Half a glyph and half a pip match no template, and half an 8 may be a 6, so the card is only listed.
Distances are in glyph heights.
"""

import numpy as np

from device.vision.read.index.blobs import Blobs
from device.vision.read.index.corners import HALF_GLYPH, find_corners
from device.vision.read.index.sightings import Sighting, unclaimed
from device.vision.read.ink import Ink
from device.vision.read.outline.fitting import Outline, off_cards, rectangle
from device.vision.read.outline.grouping import BOTTOM_RIGHT, TOP_LEFT
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, as_complex, between, from_complex, grid, sample

AT_THE_SIDE = (-0.25, 0.2)  # from where the print stops to the side of the card that covers it
WIDTHS = (0.1, 0.8)  # a thinner line is that card's shadow
LEVEL = (-0.8, 3.4)  # down from the top of that card
INDEX_LENGTHS = (0.8, 1.15)  # from the top of a glyph to the foot of its pip, as a share of the neighbour's
PLAIN_CORNER = 0.35  # edge support
FRAME = 0.045  # of a card: a corner further inside it is that of a court card's picture
UNBROKEN = 0.8  # the share of the margin that is paper
NO_INK = 150  # of 255, which is paper

_MARGIN = grid([0.15], np.linspace(0.5, 3, 12))  # from the card's corner
_BELOW = grid(np.linspace(-0.45, -0.25, 3), np.linspace(1.9, 3.4, 12))  # from the glyph's middle


def find_slivers(ink: Ink, blobs: Blobs, cards: list[Outline], others: list[Array]) -> list[Array]:
    """Corners of the cards that lie under these. `others` are the outlines of known cards with no index."""
    if not cards:
        return []
    indices = [index for card in cards for index in card.members.values()]
    hulls, found = blobs.hulls[unclaimed(as_complex(blobs.centres), indices)], []
    for card in cards:
        for corner in card.members.keys() & {TOP_LEFT, BOTTOM_RIGHT}:
            neighbour = card.members[corner]
            centre = _cut_index(hulls, card.corners[corner], card.corners[corner - 1], neighbour)
            if centre is None or not unclaimed(np.array([centre]), indices)[0]:
                continue
            corners = _card_round(ink, centre, neighbour, card.size)
            if corners is not None and _is_new(corners[0], cards, others, neighbour.height):
                found.append(corners)
    return found


def _card_round(ink: Ink, centre: complex, neighbour: Sighting, size: complex) -> Array | None:
    """The print must be in a card's corner, with bare paper beside and below it, unlike a cloth's dots."""
    guess = (centre, neighbour.up, neighbour.height, neighbour.paper, False)
    ((corner, _),) = find_corners(ink.bgr, *(np.array([one]) for one in guess))
    right = -1j * corner.down
    axes = right * neighbour.height, corner.down * neighbour.height
    from_tip, from_glyph = (from_complex(np.array([[*axes, place]])) for place in (corner.tip, centre))
    margin = paper_likeness((sample(ink.bgr, from_tip, _MARGIN)[0] / neighbour.paper).T).mean()
    bare = margin > UNBROKEN and sample(ink.flat, from_glyph, _BELOW).min() > NO_INK
    return rectangle(corner.tip, right, size) if bare and corner.support > PLAIN_CORNER else None


def _is_new(tip: complex, cards: list[Outline], others: list[Array], height: float) -> bool:
    listed = (np.abs(np.ravel(others) - tip) < height).any()
    return bool(not listed and off_cards(cards, np.array([tip]), -FRAME)[0])


def _cut_index(hulls: Array, tip: complex, foot: complex, neighbour: Sighting) -> complex | None:
    """Where the whole glyph's middle would be, if print as long as an index stops at this side of a card."""
    side = foot - tip
    right = -1j * side / abs(side) * neighbour.height
    places = (hulls[np.abs(hulls[:, 0] - tip) < 4 * neighbour.height] - tip) / right
    places = places[between(places.real.max(axis=1), AT_THE_SIDE)]
    if len(places) < 2:
        return None
    places = places[between(np.ptp(places.real, axis=1), WIDTHS) & between(places.imag, LEVEL).all(axis=1)]
    if not len(places) or places.imag.min(axis=1).max() < places.imag.max(axis=1).min():
        return None  # no piece lies wholly below another, so this is one large pip
    usual = (abs(neighbour.pip_centre - neighbour.centre) + neighbour.pip_height / 2) / neighbour.height + 0.5
    if not INDEX_LENGTHS[0] <= np.ptp(places.imag) / usual <= INDEX_LENGTHS[1]:
        return None
    return complex(tip + right * (complex(places.real.min(), places.imag.min()) + HALF_GLYPH))

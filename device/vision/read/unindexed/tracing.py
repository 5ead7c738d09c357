"""Checks a place where a face-up card may lie, by following all of its outline that is open to view."""

from typing import NamedTuple

import numpy as np

from device.camera.base import Image
from device.vision.read.edges import SEEN, STATIONS, crossings, trace_edges
from device.vision.read.outline.fitting import Outline, off_cards
from device.vision.read.patches import Array, between, from_complex, grid, sample
from device.vision.read.unindexed.sides import BLANK

# In card widths.
CLEARANCE = 0.04  # from a known card, whose outline may be a little out
REACH = 0.18

# Shares of the paper's brightness.
SAME_PAPER = 0.1  # the most that a channel differs from the deck's
INK = 0.6
TABLE = 0.75

# Shares of a card's outline.
LEAST_OPEN, COVERED = 0.33, 0.75
# Shares of what is open to view.
UNBROKEN = 0.92
MOSTLY = 0.8
BARE_MARGINS = 0.78
# The share of a card's middle that must be ink: with all of its outline open to view, and with none.
PRINTED = (0.04, 0.2)

_STOPS = np.linspace(0.08, 0.92, STATIONS)
_RIM, _BEYOND = (
    np.hstack([grid([depth, 1 - depth], _STOPS), grid(_STOPS, [depth / 1.4, 1 - depth / 1.4])])
    for depth in (0.04, -0.1)
)
_MARGINS = grid([0.11, 0.89], _STOPS)  # bare on a face, inside the pattern on a back
_MIDDLE = grid(np.linspace(0.2, 0.8, 9), np.linspace(0.15, 0.85, 13))
_PARTS = (_RIM, _BEYOND, _MARGINS, _MIDDLE)
_POINTS, _SPLITS = np.hstack(_PARTS), np.cumsum([part.shape[1] for part in _PARTS[:-1]])


class Tracings(NamedTuple):
    """A row for each place."""

    quads: Array  # moved onto the edges found
    papers: Array
    in_picture: Array  # shares of the outline
    open: Array  # in the picture, and on no known card
    edged: Array  # how much of that an edge runs along, however faint
    lighter: Array  # and how much of it is lighter than what lies outside
    bare: Array  # of the side margins that show
    printed: Array  # the share of the middle that shows ink

    def are_faces(self, paper: Array) -> Array:
        """One in a pile may be blank where it shows, and plain in only one way, but has the deck's paper."""
        same_paper = np.abs(self.papers / paper - 1).max(axis=1) < SAME_PAPER
        in_a_pile = (self.in_picture == 1) & (self.open < COVERED) & same_paper
        unbroken, stands_out = self.edged > UNBROKEN, np.minimum(self.edged, self.lighter) > MOSTLY
        printed = self.printed > np.interp(1 - self.open, (0, 1), PRINTED)
        shows = (self.open > LEAST_OPEN) & (self.bare > BARE_MARGINS)
        return shows & ((in_a_pile & (unbroken | stands_out)) | (printed & unbroken & stands_out))

    def fill_gaps(self) -> Array:
        """Which are cards, where only their two ends show."""
        return (self.edged > UNBROKEN) & (self.lighter > MOSTLY)


def trace(bgr: Image, quads: Array, papers: Array, known: list[Outline]) -> Tracings:
    """`papers` are the colours that the cards would have."""
    ways = quads[:, [1, 2, 3, 0]] - quads
    stations = (quads[..., None] + ways[..., None] * _STOPS).reshape(len(quads), -1)
    in_picture, free = _in_view(bgr, stations, known)
    sides, reach = stations.reshape(-1, STATIONS), REACH * np.abs(ways[:, 0]).repeat(4)
    starts, ends, support = trace_edges(
        bgr, sides[:, 0], sides[:, -1], reach, papers.repeat(4, axis=0), free.reshape(sides.shape)
    )
    quads = np.array(list(map(crossings, starts.reshape(-1, 4).tolist(), ends.reshape(-1, 4).tolist())))
    frames = np.stack([quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0], quads[:, 0]], axis=1)
    shades = sample(bgr, from_complex(frames), _POINTS).transpose(2, 0, 1) / papers.T[..., None]
    rim, beyond, margins, middle = np.split(shades.min(axis=0), _SPLITS, axis=1)
    shown = np.split(_in_view(bgr, frames @ _POINTS, known)[1], _SPLITS, axis=1)
    return Tracings(
        quads,
        papers,
        in_picture=in_picture.mean(axis=1),
        open=free.mean(axis=1),
        edged=_share(support.reshape(free.shape) > SEEN, free),
        lighter=_share(beyond < TABLE * rim, shown[0] & shown[1]),
        bare=_share(margins > BLANK, shown[2]),
        printed=((middle < INK) & shown[3]).mean(axis=1),
    )


def _share(which: Array, among: Array) -> Array:
    """For each row. A point or two alone count for less."""
    return (which & among).sum(axis=1) / np.maximum(among.sum(axis=1), 3)


def _in_view(bgr: Image, points: Array, known: list[Outline]) -> tuple[Array, Array]:
    """Which points are in the picture, and which of those are on no known card."""
    in_picture = between(points.real, (3, bgr.shape[1] - 4)) & between(points.imag, (3, bgr.shape[0] - 4))
    return in_picture, in_picture & off_cards(known, points.ravel(), CLEARANCE).reshape(points.shape)

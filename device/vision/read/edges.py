"""Finds a card's straight edges near where they are expected.

Points are complex numbers here, x + iy, so that turning and scaling are one multiplication.
"""

from functools import reduce
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, from_complex, grid, sample

STATIONS = 10  # places along an edge at which it is looked for
STEPS = 25  # samples across it at each
HALF_CONTRAST = 0.07  # the step, as a share of the paper's brightness, that counts as half an edge
SEEN = 0.3  # support from which an edge is believed
PLAIN_EDGE = 0.55
PULL = 0.16  # what an edge at the limit of the search loses against one just where it was expected

_GAP = 2 * STATIONS  # from a sample to the one two steps further out
_ALONG = np.linspace(-1, 1, STATIONS)
_STRIP = grid(_ALONG, np.linspace(-1, 1, STEPS))
# Every line tried, by its outward offset at the start and at the end of the strip.
_ENDS = np.array(list(product(np.linspace(-0.9, 0.9, 19).tolist(), repeat=2)))


def _line_weights() -> Array:
    crossings = np.outer(1 - _ALONG, _ENDS[:, 0]) / 2 + np.outer(1 + _ALONG, _ENDS[:, 1]) / 2
    weights = np.empty((STEPS - 2, *crossings.shape), np.float32)
    for row, offset in enumerate(np.linspace(-1, 1, STEPS)[1:-1]):  # by rows, to need no large temporaries
        weights[row] = np.maximum(0, 1 - np.abs(offset - crossings) * (STEPS - 1) / 2) / STATIONS
    return weights.reshape(-1, len(_ENDS))


_LINES = _line_weights()
_STRAYING = (PULL * (np.abs(_ENDS.mean(axis=1)) + 0.35 * np.abs(_ENDS[:, 0] - _ENDS[:, 1]))).astype(
    np.float32
)


class Edges(NamedTuple):
    starts: Array
    ends: Array
    support: Array  # 0 for no sign of an edge, near 1 for a sharp one all along


def find_edges(bgr: Image, starts: Array, ends: Array, reach: Array, paper: Array | None) -> Edges:
    """The best edge within `reach` of each line. Lines run clockwise round a card.

    Inside an edge there must be paper of the given colour; or, if none is given, table outside it.
    """
    steps, outward = _steps(bgr, starts, ends, reach, paper)
    support = steps @ _LINES
    best = (support - _STRAYING).argmax(axis=1)
    moved = _ENDS.take(best, axis=0) * outward[:, None]
    return Edges(starts + moved[:, 0], ends + moved[:, 1], support[np.arange(len(best)), best])


def trace_edges(
    bgr: Image, starts: Array, ends: Array, reach: Array, paper: Array, free: Array
) -> tuple[Array, Array, Array]:
    """The same for lines that are `free` of other cards at some stations only.

    Gives each edge's start and end, and the support for it at each station.
    """
    steps, outward = _steps(bgr, starts, ends, reach, paper)
    steps *= np.tile(free, STEPS - 2)
    best = (steps @ _LINES - _STRAYING * np.maximum(free.mean(axis=1, keepdims=True), 0.1)).argmax(axis=1)
    moved = _ENDS[best] * outward[:, None]
    along = (steps * _LINES.T[best]).reshape(len(best), -1, STATIONS).sum(axis=1) * STATIONS
    return starts + moved[:, 0], ends + moved[:, 1], along


def _steps(bgr: Image, starts: Array, ends: Array, reach: Array, paper: Array | None) -> tuple[Array, Array]:
    """How like an edge each sample of a strip along each line is, and the way across that strip."""
    along = (ends - starts) / 2
    outward = -1j * along / np.maximum(np.abs(along), 1e-6) * reach
    strips = sample(bgr, from_complex(np.array([along, outward, starts + along]).T), _STRIP)
    shades = np.array(cv2.split(strips), np.float32)
    if paper is None:
        shades /= shades.max(axis=(0, 2), keepdims=True) + 1
        table = np.tile(shades[:, :, -STATIONS:], STEPS - 2)
        fitting = np.clip(1.5 - 8 * np.abs(shades[:, :, _GAP:] - table).max(axis=0), 0, 1)
    else:
        shades /= paper.T[:, :, None].astype(np.float32)
        fitting = paper_likeness(shades)[:, :-_GAP]
        fitting[:, _GAP:] = np.minimum(fitting[:, _GAP:], fitting[:, :-_GAP])  # a sliver is not enough
    step = reduce(np.maximum, (cv2.absdiff(plane[:, _GAP:], plane[:, :-_GAP]) for plane in shades))
    return step / (step + HALF_CONTRAST) * fitting, outward


def crossings(starts: list[complex], ends: list[complex]) -> list[complex]:
    """The corners of the quadrilateral whose four sides lie on these lines."""
    corners = []
    for k, (start, end) in enumerate(zip(starts, ends, strict=True)):
        way, way_before = end - start, ends[k - 1] - starts[k - 1]
        turn = (way.conjugate() * way_before).imag or 1
        corners.append(start + way * ((starts[k - 1] - start).conjugate() * way_before).imag / turn)
    return corners


def sides_of(corners: list[complex]) -> list[complex]:
    """From each corner to the next."""
    return [end - start for start, end in zip(corners, corners[1:] + corners[:1], strict=True)]

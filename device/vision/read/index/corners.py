"""Looks for the corner of a card next to an index: the best sign that it is one, and of which card."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from device.camera.base import Image
from device.vision.read.edges import SEEN, find_edges
from device.vision.read.paper import paper_likeness
from device.vision.read.patches import Array, from_complex, grid, sample

HALF_GLYPH = 0.35 + 0.5j  # in glyph heights
MARGIN = 0.033 + 0.045j  # between a glyph and its card's edges, in card lengths
USUAL_LENGTH = 8.3  # of a card, in glyph heights
GIANT_LENGTH = 4.3  # a card shorter than this has no room for its pips
LEFT, RIGHT = 1, -1  # the hand of an index: which way is inwards

# In glyph heights.
REACH = 0.5
TOP_STRETCH = (0.3, 1.4)
SIDE_STRETCH = (0.3, 3.2)
_MARGINS = grid([-0.25, 0.1, 0.25, -0.1], np.linspace(1.7, 3.6, 6))  # below the pip, for either hand
USUAL_RUN = 0.7
SIDE_ALONE = 0.7  # a giant glyph may be too near the top edge for that to be found
SMOOTH = 0.07  # of the paper's brightness, between one sample of the margin and the next


def inset(glyph_height: float, card_length: float) -> complex:
    """From a card's corner to the middle of its glyph."""
    return HALF_GLYPH * glyph_height + MARGIN * card_length


INSET = inset(1, USUAL_LENGTH)

# Clockwise, from the glyph's middle: the side and top of a left corner, and then those of a right one.
_TOP, _SIDE = np.array(TOP_STRETCH) - INSET, 1j * np.array(SIDE_STRETCH) - INSET
_STARTS, _ENDS = np.array([_SIDE[::-1], _TOP, -_SIDE.conj(), -_TOP[::-1].conj()]).T


class Corner(NamedTuple):
    hand: int
    tip: complex
    down: complex  # unit vector along the card's side
    inward: complex  # and along its top; not square to it under a tilted camera
    aside: float  # support for the side
    support: float  # for both edges, with paper running on below the index as it does not on a chip


def find_corners(
    bgr: Image, centres: Array, ups: Array, heights: Array, paper: Array, pip_beside: Array
) -> list[tuple[Corner, Corner]]:
    """For each glyph, the likeliest corner on its left and on its right."""
    rights, middles = (1j * ups * heights)[:, None], centres[:, None]
    starts, ends = (middles + rights * _STARTS).ravel(), (middles + rights * _ENDS).ravel()
    edges = find_edges(bgr, starts, ends, REACH * heights.repeat(4), paper.repeat(4, axis=0))
    seen = edges.support > SEEN
    lines = (np.where(seen, edges.starts, starts), np.where(seen, edges.ends, ends), edges.support)
    frames = from_complex(np.concatenate([rights, 1j * rights, middles], axis=1))
    columns = (*(part.reshape(-1, 2) for part in lines), _flaws(bgr, frames, paper), pip_beside.repeat(2))
    corners = list(map(_corner, cycle((LEFT, RIGHT)), *(column.tolist() for column in columns)))
    return list(zip(corners[::2], corners[1::2], strict=True))


def _flaws(bgr: Image, frames: Array, paper: Array) -> Array:
    """What the margin below each glyph takes from the support for its left corner, and for its right."""
    shades = (sample(bgr, frames, _MARGINS) / paper[:, None]).transpose(2, 1, 0).copy()
    shades = shades.reshape(3, -1, 2, 2, len(frames))  # channel, row, hand, column, glyph
    run = paper_likeness(shades).max(axis=2).mean(axis=0)
    # Carpet and cloth have edges everywhere, but no smooth margin.
    step = np.sort(np.abs(shades[1, 1:] - shades[1, :-1]), axis=0)[2].min(axis=1)
    return ((USUAL_RUN - run).clip(0, 0.4) + (9 * (step - SMOOTH)).clip(0, 0.9)).T.ravel()


def _corner(
    hand: int, starts: list[complex], ends: list[complex], seen: list[float], flaw: float, pip_beside: bool
) -> Corner:
    """From the starts, ends and support of its side and its top."""
    (side_start, top_start), (side_end, top_end), (aside, above) = starts, ends, seen
    down = hand * (side_start - side_end) / abs(side_start - side_end)
    inward = hand * (top_end - top_start) / abs(top_end - top_start)
    tip = side_start + down * (((top_start + top_end) / 2 - side_start) / down).real
    both = (above + aside + min(above, aside)) / 3
    # A pip beside the glyph fixes the hand, and may be a giant's, whose margin is short.
    support = max(both, SIDE_ALONE * aside) * (hand == LEFT) if pip_beside else both - flaw
    return Corner(hand, tip, down, inward, aside, support)

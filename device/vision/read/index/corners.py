"""Looks for the corner of a card next to an index: the best sign that it is one, and of which card."""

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
_MARGIN = grid([-0.25, 0.1], np.linspace(1.7, 3.6, 6))  # below the pip, from the glyph
USUAL_RUN = 0.7
SIDE_ALONE = 0.7  # a giant glyph may be too near the top edge for that to be found
SMOOTH = 0.07  # of the paper's brightness, between one sample of the margin and the next


def inset(glyph_height: float, card_length: float) -> complex:
    """From a card's corner to the middle of its glyph."""
    return HALF_GLYPH * glyph_height + MARGIN * card_length


INSET = inset(1, USUAL_LENGTH)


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
    hands = np.repeat([LEFT, RIGHT], len(centres))
    centres, down, heights, paper = (np.concatenate([one, one]) for one in (centres, -ups, heights, paper))
    downward, inward = down * heights, -1j * hands * down * heights
    tips = centres - INSET.real * inward - INSET.imag * downward
    near = np.concatenate([tips + TOP_STRETCH[0] * inward, tips + SIDE_STRETCH[0] * downward])
    far = np.concatenate([tips + TOP_STRETCH[1] * inward, tips + SIDE_STRETCH[1] * downward])
    clockwise = np.concatenate([hands == LEFT, hands == RIGHT])
    starts, ends = np.where(clockwise, near, far), np.where(clockwise, far, near)
    edges = find_edges(bgr, starts, ends, REACH * np.concatenate([heights] * 2), np.concatenate([paper] * 2))
    seen = edges.support > SEEN
    top_start, side_start = np.where(seen, edges.starts, starts).reshape(2, -1)
    top_end, side_end = np.where(seen, edges.ends, ends).reshape(2, -1)
    down = hands * (side_start - side_end) / np.abs(side_start - side_end)
    tips = side_start + down * (((top_start + top_end) / 2 - side_start) / down).real
    above, aside = edges.support.reshape(2, -1)
    margin = (
        sample(bgr, from_complex(np.stack([inward, downward, centres], axis=1)), _MARGIN) / paper[:, None]
    )
    run = paper_likeness(margin.transpose(2, 0, 1)).reshape(len(hands), -1, 2).max(axis=2).mean(axis=1)
    both = (above + aside + np.minimum(above, aside)) / 3
    support = both - np.clip(USUAL_RUN - run, 0, 0.4)
    # Carpet and cloth have edges everywhere, but no smooth margin.
    steps = np.sort(np.abs(np.diff(margin[:, :, 1].reshape(len(hands), -1, 2), axis=1)), axis=1)
    support -= np.clip(9 * (steps[:, 2].min(axis=1) - SMOOTH), 0, 0.9)
    # A pip beside the glyph fixes the hand, and may be a giant's, whose margin is short.
    support = np.where(
        np.tile(pip_beside, 2), np.maximum(both, SIDE_ALONE * aside) * (hands == LEFT), support
    )
    inward = hands * (top_end - top_start) / np.abs(top_end - top_start)
    corners = list(map(Corner, *(column.tolist() for column in (hands, tips, down, inward, aside, support))))
    return list(zip(corners[: len(corners) // 2], corners[len(corners) // 2 :], strict=True))

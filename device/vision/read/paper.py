"""Whether a colour is that of card paper, given what paper has been seen to look like."""

import numpy as np

from device.vision.read.patches import Array

CAST = 1.22  # how far one channel may differ from another, from card to card
OTHER_LIGHT = 1.6  # how far a lamp or a window may shift one channel against another
DIMMEST, DEEP_SHADE = 0.5, 0.2
BURNT_OUT = 240
MOST_PAPERS = 64  # more would only take memory


def is_paper(colours: Array, papers: Array, cast: float = CAST, dimmest: float = DIMMEST) -> Array:
    """For each colour, whether it is like any of the papers."""
    casts = colours[:, None] / papers[:: 1 + len(papers) // MOST_PAPERS]
    like = (casts.max(axis=2) < cast * casts.min(axis=2)) & (casts[:, :, 1] > dimmest)
    return like.any(axis=1) | (colours.min(axis=1) > BURNT_OUT)


def paper_likeness(shades: Array) -> Array:
    """From 0 to 1, for blue, green and red as shares of the paper's. Paper in shade keeps its colour."""
    lightest, darkest = shades.max(axis=0), shades.min(axis=0)
    stray = np.maximum(3.5 * (1 - darkest), darkest - 1)
    return (2.2 - np.maximum(stray, 12 * (lightest - darkest) / np.maximum(lightest, 1))).clip(0, 1)

"""Moves a glyph's box in small steps to where it matches a template best."""

import numpy as np

from device.camera.base import Image
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.patches import GLYPH, Array, sample

ROUNDS = 3


def _nudges() -> Array:
    """No change, then small shifts, stretches, skews and turns of a box, each both ways."""
    steps = np.zeros((6, 3, 3), np.float32)
    steps[0, 0, 2], steps[1, 1, 2] = 0.2, 0.12
    steps[2, 0, 0], steps[3, 1, 1] = 0.17, 0.1
    steps[4, 1, 0] = 0.14
    steps[5, 0, 1], steps[5, 1, 0] = 0.2, -0.09
    return np.eye(3, dtype=np.float32) + np.concatenate([0 * steps[:1], steps, -steps])


_NUDGES = _nudges()


def score_boxes(flat: Image, where: Array, matcher: RankMatcher) -> Array:
    """Rank scores for an array of boxes of any shape."""
    features = GLYPH.describe(sample(flat, where.reshape(-1, 2, 3), GLYPH.points))
    return matcher.scores(features).reshape(*where.shape[:-2], -1)


def nudge(flat: Image, where: Array, matcher: RankMatcher) -> tuple[Array, Array]:
    """The best boxes near these, and their rank scores.

    A box that was moved to flatter one rank is scored together with its neighbours, which were not.
    """
    rows = np.arange(len(where))
    for _ in range(ROUNDS):
        tried = where[:, None] @ _NUDGES
        scores = score_boxes(flat, tried, matcher)
        best = scores.max(axis=2).argmax(axis=1)
        where = tried[rows, best]
        if not best.any():
            break
    return where, (scores[rows, best] + scores.mean(axis=1)) / 2

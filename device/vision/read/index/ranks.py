"""Scores glyphs for each rank, by the built-in templates and by those of a taught deck."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from device.camera.base import Image
from device.cards import RANKS
from device.vision.read.index.templates import FOREIGN, built_in
from device.vision.read.patches import GLYPH, Array, boxes, grid, sample

Taught = Mapping[str, Sequence[Image]]  # by rank, grey pictures as `bitmap` makes them

# Confidence is a logistic curve of the best rank's lead over the next.
EVEN_LEAD = 0.2
STEEPNESS = 9
NAMED = 0.8  # the least confidence at which a rank is given

BITMAP_ROWS = 48
BITMAP_MARGIN = 6  # pixels of paper on each side of the ink
# Most decks have no such signs. A 1 may also be half of a 10, so one alone never names an ace.
FOREIGN_WEIGHTS = np.array([0.3 if sign == "1" else 0.9 for sign in FOREIGN], np.float32)
# Likeness to a taught glyph at which it starts to count, and at which it scores 1.
TAUGHT_LIKENESS = (0.55, 0.85)
OVERRULED = 0.72  # what is left of the built-in score for a rank that was taught, unless it is firm
FIRM = 0.8  # a built-in score
_IS_NUMBER = np.array([rank.isdigit() for rank in RANKS])
_FOREIGN_RANKS = [RANKS.index(rank) for rank in FOREIGN.values()]


def name_rank(scores: Array) -> tuple[str | None, float]:
    second, best = sorted(scores.tolist())[-2:]
    confidence = 1 / (1 + math.exp(STEEPNESS * (EVEN_LEAD - best + max(second, 0))))
    return RANKS[scores.argmax()] if confidence >= NAMED else None, round(min(confidence, 0.999), 3)


def bitmap(flat: Image, centre: Array, up: Array, size: Array) -> Image:
    """A glyph turned upright, dark on white."""
    tall = BITMAP_ROWS - 2 * BITMAP_MARGIN
    wide = max(1, round(tall * float(size[0] / size[1])))
    xs, ys = ((np.arange(n + 2 * BITMAP_MARGIN) - BITMAP_MARGIN + 0.5) * 2 / n - 1 for n in (wide, tall))
    return sample(flat, boxes(centre[None], up[None], size[None]), grid(xs, ys)).reshape(BITMAP_ROWS, -1)


def _variants(picture: Image) -> Array:
    """Features of a taught bitmap, sharp and soft, straight and a little turned."""
    paper = cv2.copyMakeBorder(picture, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(255,))
    angles = np.array([-0.1, 0, 0.1])
    ups = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    centres = np.tile((np.array(paper.shape[::-1]) - 1) / 2, (len(ups), 1))
    sizes = np.tile(np.maximum(np.array(picture.shape[::-1]) - 2 * BITMAP_MARGIN, 1), (len(ups), 1))
    pictures = (paper, cv2.GaussianBlur(paper, (0, 0), 1.8))
    return GLYPH.describe(np.concatenate([GLYPH.patches(one, centres, ups, sizes) for one in pictures]))


class RankMatcher:
    def __init__(self, taught: Taught) -> None:
        self._templates = built_in("glyph")
        self._taught = {
            RANKS.index(rank): self._templates.project(np.concatenate([_variants(one) for one in pictures]))
            for rank, pictures in taught.items()
            if len(pictures)
        }

    def scores(self, features: Array) -> Array:
        """For each glyph and each of RANKS, about 1 if it is that and about 0 if it is not."""
        named = self._templates.scores(features)
        scores = named[:, : len(RANKS)]
        foreign = np.minimum(named[:, len(RANKS) : -1], 1) * FOREIGN_WEIGHTS
        for column, rank in enumerate(_FOREIGN_RANKS):
            scores[:, rank] = np.maximum(scores[:, rank], foreign[:, column])
        return self._with_taught(scores, features) if self._taught else scores

    def _with_taught(self, scores: Array, features: Array) -> Array:
        """The closer a glyph is to a taught one, the less the built-in templates have to say.

        But no lesson turns a plain number into another rank, or a plain letter into a number.
        """
        shapes = self._templates.project(features)
        likeness = np.zeros_like(scores)
        for rank, taught in self._taught.items():
            likeness[:, rank] = (shapes @ taught.T).max(axis=1)
        firm = scores.max(axis=1, keepdims=True) > FIRM
        best = scores.argmax(axis=1)[:, None]
        likeness[firm & (_IS_NUMBER | _IS_NUMBER[best]) & (np.arange(len(RANKS)) != best)] = 0
        closest = likeness.max(axis=1, keepdims=True)
        low, high = TAUGHT_LIKENESS
        trust = np.clip((closest - low) / (high - low), 0, 1)
        scores[:, list(self._taught)] *= np.where(firm, 1, OVERRULED)
        return (1 - trust) * scores + trust * np.exp(20 * (likeness - closest))

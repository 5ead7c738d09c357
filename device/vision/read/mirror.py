"""Pictures that are back to front, as front cameras and some webcams give them."""

from dataclasses import replace

import numpy as np

from device.geometry import Polygon
from device.vision.read.index.nudging import score_boxes
from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.search import ANCHOR_CORNER, View
from device.vision.read.index.sightings import SURE, glyph_boxes
from device.vision.reading import FaceUpCard, Index, Reading

SUSPECT = 0.2  # summed template scores that the glyphs would gain by being turned over
RIGHT_HANDED = -0.15  # most decks have their indices in the left corners

_TURN_OVER = np.array([-1, 1, 1], np.float32)


def seems_mirrored(view: View, matcher: RankMatcher) -> bool:
    """A cheap guess, from the glyphs over good pips. A, 8 and most pips are the same both ways."""
    indices = [one for one in view.sightings if one.pip_score > SURE]
    if not indices:
        return False
    if np.mean([one.leftness for one in indices if one.corner > ANCHOR_CORNER] or 0) < RIGHT_HANDED:
        return True
    turned = score_boxes(view.ink.flat, glyph_boxes(indices) * _TURN_OVER, matcher).max(axis=1)
    plain = np.array([one.score for one in indices])
    return bool((turned - plain)[np.maximum(turned, plain) > SURE].sum() > SUSPECT)


def flipped(reading: Reading, width: int) -> Reading:
    """The same cards in the mirror image of a picture this wide."""

    def outline(corners: Polygon) -> Polygon:
        return tuple((width - 1 - corners[row][0], corners[row][1]) for row in (1, 0, 3, 2))

    def card(one: FaceUpCard) -> FaceUpCard:
        indices = tuple(
            Index((width - 1 - x, y), (-up_x, up_y), height) for (x, y), (up_x, up_y), height in one.indices
        )
        return replace(one, corners=outline(one.corners), indices=indices)

    return replace(reading, cards=tuple(map(card, reading.cards)), backs=tuple(map(outline, reading.backs)))

"""Finds what was taken for table, such as an arm in the first frame, and has since gone."""

import cv2
import numpy as np
from numpy.typing import NDArray

from device.vision.track.shapes import SQUARE, Mask, count, grow, middle

LEAST_AREA = 40  # pixels of the reduced picture
LEAST_OUTLINE = 20
FADED = 0.55  # of the outline's remembered strength
FAINT_GRAIN = 0.02  # contrast


def find_ghosts(now: NDArray, table: NDArray, differs: Mask, cards: Mask) -> Mask:
    """The areas that differ from the remembered table, but whose outline is only in the memory."""
    ghosts = np.zeros_like(differs)
    solid = grow(grow(differs & ~cards, -1), 1)
    if count(solid) < LEAST_AREA:
        return ghosts
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grow(grow(solid, 2), -2).view(np.uint8))
    seen, remembered, clear = _edges(now), _edges(table), ~grow(cards, 2)
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= LEAST_AREA) + 1:
        area = labels == label
        outline = grow(area, 1) & ~grow(area, -1) & clear
        faded = count(outline) >= LEAST_OUTLINE and seen[outline].sum() < FADED * remembered[outline].sum()
        if faded and not _has_lost_grain(now, table, area & ~cards, clear & ~area):
            ghosts |= grow(area, 2)
    return ghosts & ~cards


def _has_lost_grain(now: NDArray, table: NDArray, area: Mask, elsewhere: Mask) -> bool:
    """A smooth sleeve in the table's own colour also wipes out remembered edges, but it is no table."""
    around = grow(area, 5) & elsewhere
    if not around.any() or not area.any():
        return False
    seen, remembered = (
        cv2.morphologyEx(cv2.blur(picture[1], (2, 2)), cv2.MORPH_GRADIENT, SQUARE) for picture in (now, table)
    )
    expected = min(middle(remembered[area]), middle(remembered[around]))
    return bool(expected > FAINT_GRAIN and middle(seen[area]) < expected / 4)


def _edges(picture: NDArray) -> NDArray:
    """Changes of tint count for more than changes of brightness, of which a grain is made."""
    blue, green, red = picture
    planes = (cv2.blur(plane, (3, 3)) for plane in (green / 2, blue - green, red - green))
    first, second, third = (cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, SQUARE) for plane in planes)
    return first + second + third

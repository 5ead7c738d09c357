"""Notices that the picture no longer shows the known table: the camera was aimed anew, or a cloth laid."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from device.vision.track.backdrop import OTHER_TINT, Comparison
from device.vision.track.detections import Detection
from device.vision.track.masks import area
from device.vision.track.portrait import Change
from device.vision.track.tones import brightness, has_tint, medians
from device.vision.track.tracks import Track

# In pixels of the thumbnail.
CELL = 16
FINEST, COARSEST = (3, 3), (9, 9)  # of a mark; a drift may be followed a little amiss

FAINTEST_MARK = 0.02  # in tones
SAME_MARK = 0.5  # the change in a cell, as a share of its marks' power
LEAST_MARKED = 0.5  # of the cells; fewer marks may all be chips
LEAST_LEFT = 0.2  # of the table, by someone who leans over it
LEAST_CARDS = 2  # one may be a hit that shows beside whatever covers the rest


class ViewWatch:
    """Someone who fills the picture looks like another table, so it takes more to give up known cards."""

    def __init__(self) -> None:
        self.witnesses: list[Track] = []  # the faces that showed in the known view
        self._lost_at = math.inf

    @property
    def is_lost(self) -> bool:
        return self._lost_at < math.inf

    def check(
        self,
        compared: Comparison,
        tracks: list[Track],
        changes: dict[Track, Change],
        noise: float,
        now: float,
    ) -> None:
        self.witnesses = [t for t in tracks if t.named and not t.buried and t.first_read < self._lost_at]
        is_vouched_for = any(one not in changes and one.hidden_since is None for one in self.witnesses)
        is_lost = not is_vouched_for and (
            has_lost_its_marks(compared.table, compared.now, noise)
            or not (self.witnesses or compared.is_table or _keeps_its_tint(compared.table, compared.now))
        )
        self._lost_at = min(self._lost_at, now) if is_lost else math.inf

    def is_overruled_by(self, found: list[Detection]) -> bool:
        """Whether a reading of the whole picture shows that the witnesses are not just covered."""
        known = [track.card for track in self.witnesses]
        has_stayed = any(card.is_like(old) and card.shares_index(old) for card in found for old in known)
        return sum(card.sure for card in found) >= LEAST_CARDS and not has_stayed


def has_lost_its_marks(table: NDArray, now: NDArray, noise: float) -> bool:
    """Its print, grain and edges. `noise` is in grey levels, and on a dim table it can outdo them."""
    old, new = (cv2.blur(one, FINEST) - cv2.blur(one, COARSEST) for one in map(brightness, (table, now)))
    cells = [max(1, side // CELL) for side in old.shape[::-1]]
    power, change = (cv2.resize(one**2, cells, interpolation=cv2.INTER_AREA) for one in (old, new - old))
    marked = power > FAINTEST_MARK**2 + (noise / math.exp(medians(table)[1])) ** 2
    return bool(marked.mean() >= LEAST_MARKED and (change < SAME_MARK * power)[marked].mean() < LEAST_LEFT)


def _keeps_its_tint(table: NDArray, now: NDArray) -> bool:
    same = has_tint(now - table, np.zeros(3), OTHER_TINT)
    return area(same) >= LEAST_LEFT * same.size

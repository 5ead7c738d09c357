"""Notices that the picture no longer shows the known table: the camera was aimed anew, or a cloth laid."""

import math

import cv2
from numpy.typing import NDArray

from device.vision.track.backdrop import ARM_AT_REST, Comparison
from device.vision.track.detections import Detection
from device.vision.track.portrait import Change
from device.vision.track.tones import brightness
from device.vision.track.tracks import Track

# In pixels of the thumbnail.
CELL = 16
FINEST, COARSEST = (3, 3), (9, 9)  # of a mark; a drift may be followed a pixel amiss

FAINTEST_MARK = 0.02  # in tones
KEPT = 0.4  # of a mark's strength
LEAST_MARKED = 0.2  # of the cells: more than an arm would cover
LEAST_KEPT = 0.5  # of the marked ones


class ViewWatch:
    """Someone who fills the picture looks the same at first, so it takes cards to show that it is a table."""

    def __init__(self) -> None:
        self._lost_at = math.inf
        self._witnesses: list[Track] = []  # the faces that showed in the known view

    @property
    def is_lost(self) -> bool:
        return self._lost_at < math.inf

    def check(
        self, compared: Comparison, tracks: list[Track], changes: dict[Track, Change], now: float
    ) -> None:
        self._witnesses = [t for t in tracks if t.named and not t.buried and t.first_read < self._lost_at]
        is_vouched_for = any(one not in changes and one.hidden_since is None for one in self._witnesses)
        is_known = is_vouched_for or (compared.is_table and keeps_marks(compared.table, compared.now))
        self._lost_at = math.inf if is_known else min(self._lost_at, now)

    def is_new(self, found: list[Detection], now: float) -> bool:
        """For a view that is lost, and a reading of all of it."""
        if not self._witnesses and now - self._lost_at > ARM_AT_REST:
            return True
        known = [track.card for track in self._witnesses]
        has_stayed = any(card.is_like(old) and card.shares_index(old) for card in found for old in known)
        least = 2 if known else 1  # one may be a hit that shows beside whatever covers the rest
        return sum(card.sure for card in found) >= least and not has_stayed


def keeps_marks(table: NDArray, now: NDArray) -> bool:
    """Whether the table's print, grain and edges are where they were, or too few to tell."""
    old, new = (cv2.blur(one, FINEST) - cv2.blur(one, COARSEST) for one in map(brightness, (table, now)))
    cells = [max(1, side // CELL) for side in old.shape[::-1]]
    power, kept = (cv2.resize(old * one, cells, interpolation=cv2.INTER_AREA) for one in (old, new))
    marked = power > FAINTEST_MARK**2
    return bool(marked.mean() < LEAST_MARKED or (kept > KEPT * power)[marked].mean() >= LEAST_KEPT)

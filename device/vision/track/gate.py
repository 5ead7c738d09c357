"""The motion gate: which parts of the grey thumbnail have changed and come to rest.

It compares pictures that are at most seconds apart, so wandering light and a sagging mount never open it.
"""

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Transform
from device.vision.track.masks import Mask, above, area, contrast, grown, joined_to, middle

# A pixel has changed when it differs by more than the sum of these three.
LEAST_CHANGE = 5.0  # grey levels; raised to suit the camera's noise
LEVEL_SHARE = 0.05  # of its brightness, for flicker
EDGE_SHARE = 0.4  # of the contrast round it, for a trembling mount
NOISE_MARGIN = 5.0  # times the noise
BANDED = 3.0  # the usual change, in grey levels, from which each row is taken to have its own light
ONLY_SPECKS = 30  # changed pixels in all, such as an arm's shadow leaves; they count as beside any motion
# In seconds.
CROWDED_WAIT = 0.55  # that a still place waits for motion beside it to end
RESTLESS_WAIT = 1.5  # after which a place is examined although it never settled
SAMPLES = np.s_[::7, ::7]  # enough pixels for a median


class Gate:
    def __init__(self, grey: Image, watched: Mask) -> None:
        self.watched = watched
        self._grey = self._checked = grey
        self._rest = grey.copy()  # each place as it was before it was disturbed
        self._allowed = np.zeros_like(grey)
        self._edges: Image | None = None  # of the last look, if it needed them
        self.noise = 0.0  # the median difference between two looks, in grey levels
        self._moved_at = np.full(grey.shape, -np.inf)
        self._waiting_since = np.full(grey.shape, np.inf)
        self.waiting = self.moving = np.zeros_like(grey)
        self.active = False  # something moves, or waits to be examined

    def look(self, grey: Image, now: float, shake: Transform | None = None) -> None:
        """`shake` is how the camera has moved since the last look."""
        if shake:
            self._grey, self._rest = (_carried(old, shake, grey) for old in (self._grey, self._rest))
        before, self._grey = self._grey, grey
        edges_before, self._edges = None if shake else self._edges, None
        motion = _change(before, grey)
        if not (self.active or shake) and area(cv2.subtract(motion, self._allowed)) < 2:
            self._rest = grey.copy()
            return
        self.noise += 0.2 * (min(middle(motion[SAMPLES]), self.noise + 2) - self.noise)
        # An edge that trembles is in both pictures. A new one, such as a pip on a white table, is not.
        edges_before = contrast(before) if edges_before is None else edges_before
        self._edges = contrast(grey)
        edges = cv2.min(self._edges, cv2.convertScaleAbs(grown(edges_before), alpha=2))
        least = max(LEAST_CHANGE, NOISE_MARGIN * self.noise)
        self._allowed = cv2.addWeighted(grey, LEVEL_SHARE, edges, EDGE_SHARE, least)
        self.moving = self._beyond_allowed(motion)
        self._moved_at[self.moving > 0] = now
        waiting = self.moving | (self.waiting & self._beyond_allowed(cv2.absdiff(grey, self._rest)))
        self._waiting_since[waiting > self.waiting] = now
        self._set_waiting(waiting)

    def settled(self, now: float) -> Mask:
        """What has changed and is worth examining now."""
        if not area(self.moving):
            return self.waiting
        apart = self.waiting & ~joined_to(self.moving, grown(self.waiting))
        waited = grown(self.still_for(CROWDED_WAIT, now), -2) | above(
            now - RESTLESS_WAIT, self._waiting_since
        )
        return self.waiting & ((waited | apart) if area(apart) > ONLY_SPECKS else waited)

    def still_for(self, seconds: float, now: float) -> Mask:
        return above(now - seconds, self._moved_at)

    def accept(self, examined: Mask) -> None:
        self._set_waiting(self.waiting & ~examined)

    def has_crept(self) -> bool:
        """Whether the picture has changed since this was last true, however slowly."""
        crept = area(self._beyond_allowed(cv2.absdiff(self._grey, self._checked))) > 0
        if crept:
            self._checked = self._grey
        return crept

    def _set_waiting(self, waiting: Mask) -> None:
        self.waiting = waiting
        cv2.copyTo(self._grey, ~waiting, self._rest)
        self.active = area(waiting | self.moving) > 0

    def _beyond_allowed(self, difference: Image) -> Mask:
        """One pixel alone is noise."""
        crowd = cv2.blur(cv2.compare(difference, self._allowed, cv2.CMP_GT), (3, 3))
        return above(crowd, round(255 * 1.5 / 9)) & self.watched


def _change(old: Image, new: Image) -> Image:
    """But for the exposure, and for a lamp's flicker, which a rolling shutter gives each row its share of."""
    gains = (new[:, SAMPLES[1]] + np.float32(1)) / (old[:, SAMPLES[1]] + np.float32(1))
    change = cv2.absdiff(new, cv2.convertScaleAbs(old, alpha=middle(gains[SAMPLES[0]])))
    if middle(change[SAMPLES]) < BANDED:  # an arm may lie along a row, so only when there is a need
        return change
    return cv2.absdiff(new, cv2.convertScaleAbs(old * np.sort(gains)[:, gains.shape[1] // 2, None]))


def _carried(old: Image, motion: Transform, new: Image) -> Image:
    """What has come into view at the border is taken from the new picture."""
    shift, how = np.array(motion.rows[:2]), cv2.INTER_LINEAR
    return cv2.warpAffine(old, shift, new.shape[::-1], new.copy(), how, cv2.BORDER_TRANSPARENT)

"""Tells a camera that drifts or is bumped from things moving on the table."""

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Transform

MOST_LANDMARKS = 40
LEAST_LANDMARKS = 8
LEAST_SPREAD = 0.3  # of the picture's longer side: wider than one hand of cards
LEAST_AGREEMENT = 0.5  # of the landmarks found again
MOST_UNMOVED = 0.15  # of them: with more, it is something large on the table that moved
WORN = 0.7  # with fewer agreeing, landmarks are chosen afresh
# In pixels of the thumbnail.
LEAST_MOVE = 0.2
FIT = 0.5
BUMP = 1.0


class Mount:
    def __init__(self, grey: Image) -> None:
        self.bumps = 0
        self._choose_landmarks(grey)

    def motion(self, grey: Image) -> Transform | None:
        """The one shift, turn and zoom that has carried most landmarks since it was last told, if any."""
        start = self._landmarks
        if len(start) < LEAST_LANDMARKS:
            self._choose_landmarks(grey)
            return None
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            self._picture, _evened(grey), start, start.copy(), winSize=(13, 13), maxLevel=3
        )
        start, end = start[found.ravel() > 0], end[found.ravel() > 0]
        moves = np.hypot(*(end - start).T)
        if np.count_nonzero(moves < LEAST_MOVE) > WORN * len(self._landmarks):
            return None
        self._choose_landmarks(grey)
        if len(start) < LEAST_LANDMARKS:
            return None
        fitted, fits = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=FIT, maxIters=100)
        agreeing = fits.ravel() > 0
        if fitted is None or agreeing.sum() < max(LEAST_LANDMARKS, LEAST_AGREEMENT * len(start)):
            return None
        move = moves[agreeing].mean()
        if move < LEAST_MOVE or (moves < move / 5).mean() > MOST_UNMOVED:
            return None
        if np.ptp(start[agreeing], axis=0).max() < LEAST_SPREAD * max(grey.shape):
            return None
        self.bumps += bool(move > BUMP)
        return Transform.of([*fitted.tolist(), (0, 0, 1)])

    def _choose_landmarks(self, grey: Image) -> None:
        self._picture = _evened(grey)
        # A low quality level keeps faint marks on the table, which stay put when only the cards move.
        found = cv2.goodFeaturesToTrack(self._picture, MOST_LANDMARKS, 0.004, 7)
        self._landmarks = np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2)


def _evened(grey: Image) -> Image:
    """The same whatever the light."""
    return cv2.divide(grey, cv2.blur(grey, (21, 21)), scale=80)

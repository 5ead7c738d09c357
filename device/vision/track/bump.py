"""Tells a bumped camera from things moving on the table."""

import cv2
import numpy as np
from numpy.typing import NDArray

from device.vision.track.shapes import Mask, Motion

LEAST_SPREAD = 0.3  # of the picture's longer side: wider than one hand of cards
LEAST_LANDMARKS = 8
LEAST_AGREEMENT = 0.6  # of all landmarks
MOST_UNMOVED = 0.1  # of all landmarks: with more, it is something large on the table that moved
LEAST_MOVE = 0.45  # pixels of the tiny picture
FIT = 0.6  # pixels of the tiny picture


def find_bump(before: NDArray, after: NDArray, gain: float, changed: Mask) -> Motion | None:
    """The one motion that carries most landmarks of `before` to `after`, if they did move."""
    if not changed.any() or _spread(np.argwhere(changed)) < LEAST_SPREAD * max(changed.shape):
        return None
    brighten = 200 / max(1.0, float(after.max()))
    first = cv2.convertScaleAbs(before, alpha=brighten * gain)
    second = cv2.convertScaleAbs(after, alpha=brighten)
    # A low quality level keeps faint marks on the table, which stay put when only the cards move.
    landmarks = cv2.goodFeaturesToTrack(first, 60, 0.004, 6)
    if landmarks is None or len(landmarks) < LEAST_LANDMARKS:
        return None
    found, followed, _ = cv2.calcOpticalFlowPyrLK(
        first, second, landmarks, landmarks.copy(), winSize=(13, 13), maxLevel=2
    )
    start, end = (points.reshape(-1, 2)[followed.ravel() > 0] for points in (landmarks, found))
    if len(start) < LEAST_LANDMARKS:
        return None
    motion, fits = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=FIT, maxIters=100)
    if motion is None:
        return None
    agreeing = fits.ravel() > 0
    if agreeing.sum() < max(LEAST_LANDMARKS, LEAST_AGREEMENT * len(start)):
        return None
    moves = np.linalg.norm(end - start, axis=1)
    if (moves < LEAST_MOVE / 3).mean() > MOST_UNMOVED or moves[agreeing].mean() < LEAST_MOVE:
        return None
    if _spread(start[agreeing]) < LEAST_SPREAD * max(after.shape):
        return None
    return np.asarray(motion, np.float64)


def _spread(points: NDArray) -> float:
    return float(np.ptp(points, axis=0).max())

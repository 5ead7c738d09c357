"""Tells a camera that drifts, wobbles or is bumped from things moving on the table."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Transform
from device.vision.track.masks import Mask, area, grown

MOST_LANDMARKS = 40
LEAST_LANDMARKS = 8
LEAST_SPREAD = 0.3  # of the picture's longer side: wider than one hand of cards
LEAST_AGREEMENT = 0.5  # of the landmarks found again
MOST_UNMOVED = 0.15  # of them: with more, it is something large on the table that moved
WORN = 0.7  # with fewer agreeing, landmarks are chosen afresh
STIRRED = 0.5  # the share of them at which a change may mean that the camera moved
STEADY_AFTER = 4.0  # seconds
# In pixels of the thumbnail.
LEAST_MOVE = 0.2
FIT = 0.5
BUMP = 1.0
WOBBLE = 4.0  # the farthest that landmarks are followed while they are still moving

_FLOW: dict[str, Any] = {"winSize": (13, 13), "maxLevel": 3, "flags": cv2.OPTFLOW_USE_INITIAL_FLOW}


class _Fit(NamedTuple):
    matrix: NDArray
    move: float  # how far it carries the landmarks that agree
    agreeing: int


class Mount:
    """Landmarks are always matched with the picture that they were chosen in, so errors do not add up."""

    def __init__(self) -> None:
        self.bumps = 0
        self.measured_at = self._moved_at = self._looked_at = -math.inf
        self._since_look: Transform | None = None  # unknown unless the frame of that look was measured
        self._is_worn = True
        self._picture = self._latest = np.empty(0, np.uint8)
        self._chosen: NDArray = np.empty((0, 2), np.float32)  # in that first picture
        self._landmarks = self._chosen  # where the motion told so far puts them

    def may_have_moved(self, changed: Mask, now: float) -> bool:
        """It has done so lately, or the picture has changed at most landmarks."""
        if now - self._moved_at < STEADY_AFTER:
            return True
        return _holds_most(changed, self._chosen)

    def motion(self, grey: Image, moving: Mask, now: float) -> Transform | None:
        """The one shift, turn and zoom that has carried most landmarks since it was last told, if any.

        Beyond a wobble, it waits until they have stopped `moving`, since a sweep also carries them all.
        """
        self._latest = _evened(grey)
        fit, self._is_worn = self._measure()
        motion = None
        if fit:
            landmarks = cv2.transform(self._landmarks[None], fit.matrix)[0]
            is_far = _distances(self._chosen, landmarks).mean() > WOBBLE
            if is_far and _holds_most(moving, landmarks):
                self._is_worn = False  # these landmarks must measure the move once it is over
                return None
            self._landmarks, self._is_worn = landmarks, self._is_worn or is_far
            self._moved_at, self.bumps = now, self.bumps + (fit.move > BUMP)
            motion = Transform.of([*fit.matrix.tolist(), (0, 0, 1)])
        self.measured_at = now
        if now == self._looked_at:
            self._since_look = Transform()
        elif motion and self._since_look:
            self._since_look = motion @ self._since_look
        return motion

    def since_last_look(self, now: float) -> Transform | None:
        """To be asked at each of the gate's looks. None if the camera has not moved, or was not measured."""
        motion, self._looked_at = self._since_look, now
        self._since_look = Transform() if now == self.measured_at else None
        return None if motion == Transform() else motion

    def renew(self) -> None:
        """Choose landmarks in the latest picture, if too few of the old ones served there."""
        if self._is_worn:
            # A low quality level keeps faint marks on the table, which stay put when only the cards move.
            found = cv2.goodFeaturesToTrack(self._latest, MOST_LANDMARKS, 0.004, 7)
            self._landmarks = self._chosen = self._chosen[:0] if found is None else found.reshape(-1, 2)
            self._picture, self._is_worn = self._latest, False

    def _measure(self) -> tuple[_Fit | None, bool]:
        """The camera's move, and whether too few landmarks served."""
        (start, end), enough = self._found_again(), WORN * len(self._landmarks)
        if np.count_nonzero(_distances(start, end) < LEAST_MOVE) > enough:
            return None, False
        fit = _camera_motion(start, end, max(self._latest.shape))
        if fit is None:
            return None, True
        return (fit if fit.move >= LEAST_MOVE else None), fit.agreeing <= enough

    def _found_again(self) -> tuple[NDArray, NDArray]:
        """Where they were expected, and where they are."""
        start, pictures = self._landmarks, (self._picture, self._latest)
        if len(start) < LEAST_LANDMARKS:
            return start[:0], start[:0]
        end, found, _ = cv2.calcOpticalFlowPyrLK(*pictures, self._chosen, start.copy(), **_FLOW)
        return start[found.ravel() > 0], end[found.ravel() > 0]


def _camera_motion(start: NDArray, end: NDArray, longer_side: int) -> _Fit | None:
    """None if the landmarks do not agree, or if it is rather something on the table that carried them."""
    if len(start) < LEAST_LANDMARKS:
        return None
    matrix, fits = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=FIT, maxIters=100)
    agreeing = start[fits.ravel() > 0]
    if matrix is None or len(agreeing) < max(LEAST_LANDMARKS, LEAST_AGREEMENT * len(start)):
        return None
    move = float(_distances(agreeing, cv2.transform(agreeing[None], matrix)[0]).mean())
    some_stayed = (_distances(start, end) < move / 5).mean() > MOST_UNMOVED
    is_narrow = np.ptp(agreeing, axis=0).max() < LEAST_SPREAD * longer_side
    return None if some_stayed or is_narrow else _Fit(matrix, move, len(agreeing))


def _distances(start: NDArray, end: NDArray) -> NDArray:
    return np.hypot(*(end - start).T)


def _holds_most(mask: Mask, landmarks: NDArray) -> bool:
    if not (area(mask) and len(landmarks)):
        return False
    held = cv2.remap(grown(mask), landmarks[None], np.empty(0), cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)
    return area(held) > STIRRED * len(landmarks)


def _evened(grey: Image) -> Image:
    """The same whatever the light."""
    return cv2.divide(grey, cv2.blur(grey, (21, 21)), scale=80)

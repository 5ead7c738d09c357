"""Whether a picture is in focus, from the width of its strongest edges, whatever they are edges of."""

import math

import cv2
import numpy as np

from device.camera.base import Frame, Image

_STRONG_EDGE = 50  # grey levels within five pixels of the small picture
_PLACES = 8
_REACH = 3  # pixels of the small picture, on each side of an edge
_CALMING = 1.0  # so that noise does not pass for a steep edge
_SOFT_PIXELS, _SOFT_SHARE = 1.7, 1 / 1150  # a blur beyond both is soft; the share is of the longer side


def is_soft(frame: Frame) -> bool | None:
    """None where there is nothing to focus on, as on bare felt."""
    found = blur(frame)
    return None if found is None else found > max(_SOFT_PIXELS, _SOFT_SHARE * max(frame.size))


def blur(frame: Frame) -> float | None:
    """The Gaussian sigma, in pixels, of the sharpest strong edge. A shadow's edge is soft at any focus."""
    small = frame.small()
    contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    zoom, blurs = frame.size[0] / small.shape[1], []
    reach = max(12, round(_REACH * zoom))
    for _ in range(_PLACES):
        _, strongest, _, (x, y) = cv2.minMaxLoc(contrast)
        if strongest < _STRONG_EDGE:
            break
        cv2.circle(contrast, (x, y), 3 * _REACH, (0,), cv2.FILLED)
        left, top = (max(0, round((at + 0.5) * zoom) - reach) for at in (x, y))
        blurs.append(_edge_blur(frame.image()[top : top + 2 * reach, left : left + 2 * reach, 1]))
    return min(blurs, default=None)


def _edge_blur(patch: Image) -> float:
    """The steepest slope of a blurred step is its height over sigma times the root of two pi."""
    calm = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), _CALMING)
    slope = float(np.hypot(*np.gradient(calm)).max())
    sigma = float(np.ptp(calm)) / max(slope, 1e-3) / math.sqrt(2 * math.pi)
    return math.sqrt(max(0.0, sigma**2 - _CALMING**2))

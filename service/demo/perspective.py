"""How a leaning camera sees the table. Table points are the pixels of the same view from straight above."""

import math

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Polygon

_DISTANCE = 0.85  # of the picture's longer side: a lens that sees about 60 degrees


def leaning(size: tuple[int, int], degrees: float) -> Image:
    """The map from the table to the picture. The middle stays where it is, and the top is farther away."""
    x, y, tilt = size[0] / 2, size[1] / 2, math.radians(degrees)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / (_DISTANCE * max(size)), 1]])
    return moving(x, y) @ lean @ moving(-x, -y)


def moving(right: float, down: float) -> Image:
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]], float)


def mapped(points: Polygon, by: Image) -> Polygon:
    return tuple((x, y) for x, y in cv2.perspectiveTransform(np.array([points], float), by)[0].tolist())


def in_view(size: tuple[int, int], degrees: float) -> Polygon:
    """The part of the table that the picture shows, clockwise from its far left corner."""
    corners = (0, 0), (size[0], 0), size, (0, size[1])
    return mapped(corners, np.linalg.inv(leaning(size, degrees))) if degrees else corners

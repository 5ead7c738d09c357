"""Which of many points are near which, at a cost in proportion to their number."""

import cv2
import numpy as np

from device.vision.read.patches import Array

FEW_PAIRS = 20_000  # up to this many, it is quickest to try them all


def neighbours(points: Array, others: Array, radii: Array) -> tuple[Array, Array]:
    """Row numbers of every point and other point that is within its radius, in x and in y."""
    if len(points) * len(others) <= FEW_PAIRS:
        across, down = np.abs(points.T[:, :, None] - others.T.copy()[:, None])
        near = np.maximum(across, down) <= radii[:, None]
        first, second = np.divmod(near.ravel().nonzero()[0], len(others))  # far quicker than by rows
        return first, second
    # The picture is cut into strips as high as the largest radius, and these are laid end to end.
    strip = float(radii.max())
    stride = float(max(points[:, 0].max(), others[:, 0].max())) + 2 * strip + 2
    places, others_places = (
        some[:, 1].astype(float) // strip * stride + some[:, 0] for some in (points, others)
    )
    order = np.argsort(others_places)
    pairs = []
    for middle in (places - stride, places, places + stride):
        starts = np.searchsorted(others_places[order], middle - radii)
        counts = np.searchsorted(others_places[order], middle + radii, side="right") - starts
        first = np.repeat(np.arange(len(points)), counts)
        second = order[np.arange(len(first)) + np.repeat(starts - np.cumsum(counts) + counts, counts)]
        pairs.append(
            np.stack([first, second])[:, np.abs(points[first, 1] - others[second, 1]) <= radii[first]]
        )
    first, second = np.hstack(pairs)
    return first, second


def crowding(points: Array, reach: float) -> Array:
    """For each point, about how many lie in a square twice `reach` wide round it."""
    if len(points) ** 2 <= FEW_PAIRS:  # no crowd anywhere
        return np.zeros(len(points), np.float32)
    columns, rows = ((points - points.min(axis=0)) // (reach / 1.5)).astype(np.intp).T
    cells = np.zeros((rows.max() + 1, columns.max() + 1), np.float32)
    np.add.at(cells, (rows, columns), 1)
    return cv2.boxFilter(cells, -1, (3, 3), normalize=False)[rows, columns]

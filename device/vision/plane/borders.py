"""Measures the straight borders of a card that was read, far more exactly than reading needs to.

Points are complex numbers here, x + iy.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.camera.base import Image
from device.geometry import Transform
from device.vision.read.patches import as_pairs
from device.vision.reading import FaceUpCard

STEP = 0.014  # card widths between samples across a border
NEAR_REACH, FAR_REACH = 6, 30  # steps off the outline, beside an index and at the other end
PAPER = 0.7  # of the brightest sample: what must lie inside a border
MOST_WOBBLE = 0.5  # steps; a finger or a chip is not straight

_STATIONS = np.linspace(0.1, 0.9, 14)
_MIDDLE = FAR_REACH + 4
_ACROSS = (np.arange(2 * _MIDDLE + 5) - _MIDDLE - 2) * STEP
_NEAR, _FAR = (
    ends.reshape(-1, 1) for ends in np.mgrid[-NEAR_REACH : NEAR_REACH + 1, -FAR_REACH : FAR_REACH + 1]
)
_LINES = np.rint(_MIDDLE + _NEAR + (_FAR - _NEAR) * _STATIONS).astype(np.intp)
_ROWS = np.arange(len(_STATIONS))
_AROUND = np.arange(-2, 3)


class Plainness(NamedTuple):
    """What it takes for a border to be believed."""

    contrast: float  # of the paper's brightness
    stations: int


PLAIN = Plainness(0.1, 4)
THIN_SHADOW = Plainness(0.02, 9)  # all that shows of a card's edge on a white table


class Borders(NamedTuple):
    """Clockwise from the top, a short one."""

    ends: NDArray[np.complex128]  # two points for each
    shown: NDArray[np.float64]  # the length of each that was found, in card widths; 0 for none

    def through(self, transform: Transform) -> "Borders":
        points = [complex(*transform.point((end.real, end.imag))) for end in self.ends.ravel().tolist()]
        return Borders(np.reshape(points, (4, 2)), self.shown)


def measure(bgr: Image, card: FaceUpCard, least: Plainness = PLAIN) -> Borders | None:
    """A border is known to be the card's own if an index is at one end. None without two of them.

    A card that was named with no index is in full view.
    """
    corners = np.array([complex(*corner) for corner in card.corners])
    indexed = {int(np.abs(corners - complex(*index.centre)).argmin()) for index in card.indices} or {0, 2}
    width = max(1.0, abs(corners[1] - corners[0]))
    ends, shown = np.stack([corners, np.roll(corners, -1)], axis=1), np.zeros(4)
    for side, (start, end) in enumerate(ends.tolist()):
        if indexed & {side, (side + 1) % 4} and start != end:
            outward = -1j * (end - start) / abs(end - start) * width
            way = 1 if side in indexed else -1
            near, far = (start, end)[::way]
            if found := _follow(bgr, near, far, outward, least):
                ends[side], shown[side] = found[::way], abs(found[1] - found[0]) / width
    return Borders(ends, shown) if np.count_nonzero(shown) > 1 else None


def _follow(
    bgr: Image, start: complex, end: complex, outward: complex, least: Plainness
) -> tuple[complex, complex] | None:
    """The straight end of the paper that runs from near `start` roughly towards `end`."""
    points = (start + (end - start) * _STATIONS[:, None] + outward * _ACROSS).astype(np.complex64)
    strip = cv2.remap(bgr, as_pairs(points), np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    white = np.minimum(np.minimum(strip[..., 0], strip[..., 1]), strip[..., 2]).astype(np.float32)
    white /= white.max() + 1
    inside, outside = white[:, :-4] + white[:, 1:-3], white[:, 3:-1] + white[:, 4:]
    drop = np.maximum(inside - outside, 0) / 2
    support = drop / (drop + least.contrast) * (white[:, :-4] > PAPER)
    line = _LINES[support[_ROWS, _LINES].sum(axis=1).argmax()]
    on_line = drop[_ROWS, line] > least.contrast
    if np.count_nonzero(on_line) < least.stations:
        return None
    peaks = drop[_ROWS[:, None], line[:, None] + _AROUND][on_line] ** 2
    along, off = _STATIONS[on_line], line[on_line] - _MIDDLE + peaks @ _AROUND / peaks.sum(axis=1)
    centred = along - along.mean()
    fitted = off.mean() + centred * (centred @ off) / (centred @ centred)
    if (off - fitted).std() > MOST_WOBBLE:
        return None
    first, last = (start + (end - start) * along + outward * STEP * fitted)[[0, -1]].tolist()
    return first, last

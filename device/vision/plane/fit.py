"""Finds the view of the table in which all cards are rectangles of one size.

A view has six numbers: how the scale changes across the picture (two), how it is squeezed (two), and the
logarithms of the cards' width and shape. What the cards leave open is settled by what cameras and decks are
usually like.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from device.geometry import Transform
from device.vision.plane.borders import Borders

USUAL_LENGTH = 1.45  # card widths: between poker and bridge cards
USUAL_FOCUS = 0.9  # focal length, in long sides of the picture
# How far each is expected to be off.
ANGLE_ERROR = 0.012  # radians, for a border seen along one card width
SIZE_ERROR = 0.015
SLOPE_ERROR = 0.35
SQUEEZE_ERROR = 0.04
LENGTH_ERROR = 0.04
# Errors beyond so many times the expected count for little: a bent card, or one held in the air.
# One search believes every border at first, and one doubts them from the start.
TOLERANCES = ((30, 30, 10, 4, 2, 2), (2, 2, 2))
MOST_SQUEEZE = 0.4
NEAREST_HORIZON = 0.15  # the least depth in the picture, with 1 at its centre

_NUDGE = 1e-5
_TRIALS = np.vstack([np.zeros(6), _NUDGE * np.eye(6)])
_PRIORS = 5


def fit(cards: Sequence[Borders], size: tuple[int, int], card_width: float) -> Transform:
    """From pixels to card widths. `card_width`, in pixels, serves where no card shows opposite borders."""
    side = max(size)
    centred = Transform.scaling(1 / side, 1 / side, (-size[0] / 2 / side, -size[1] / 2 / side))
    ends = (np.array([card.ends for card in cards]).reshape(-1, 4, 2) - complex(*size) / 2) / side
    shown = np.array([card.shown for card in cards]).reshape(-1, 4)
    usual = np.array([0, 0, 0, 0, np.log(card_width / side), np.log(USUAL_LENGTH)])
    corner = np.array(size) / 2 / side
    _, view = min(
        (_descend(usual, steps, ends, shown, corner) for steps in TOLERANCES), key=lambda found: found[0]
    )
    a, b, stretch, shear, width, _ = view
    to_table = np.array([[1 + stretch, shear, 0], [shear, 1 - stretch, 0], [a, b, 1]])
    to_table[:2] /= np.exp(np.clip(width, usual[4] - 1, usual[4] + 1))
    return Transform.of(to_table) @ centred


def _descend(
    usual: NDArray, tolerances: Sequence[float], ends: NDArray, shown: NDArray, corner: NDArray
) -> tuple[float, NDArray]:
    """The best view that can be reached from the usual one, after its cost."""
    view = usual
    for tolerance in tolerances:
        errors = _errors(view + _TRIALS, ends, shown, usual[4])
        weights = 1 / (1 + (errors[0] / tolerance) ** 2)
        weights[-_PRIORS:] = 1
        slopes = (errors[1:] - errors[0]) / _NUDGE
        view = view - np.linalg.solve(slopes * weights @ slopes.T, slopes * weights @ errors[0])
        view[:2] /= max(1.0, np.abs(view[:2]) @ corner / (1 - NEAREST_HORIZON))
        view[2:4] = np.clip(view[2:4], -MOST_SQUEEZE, MOST_SQUEEZE)
    squares = _errors(view[None], ends, shown, usual[4])[0] ** 2
    return (tolerance**2 * np.log1p(squares[:-_PRIORS] / tolerance**2)).sum() + squares[-_PRIORS:].sum(), view


def _errors(views: NDArray, ends: NDArray, shown: NDArray, usual_width: float) -> NDArray:
    """For each view, every error in units of what is expected."""
    slope, squeeze = views[:, 0] + 1j * views[:, 1], views[:, 2] + 1j * views[:, 3]
    depth = 1 + (slope.conj()[:, None, None, None] * ends).real
    flat = (ends + squeeze[:, None, None, None] * ends.conj()) / depth
    ways = (flat[..., 1] - flat[..., 0]) * np.array([1, -1j, -1, 1j])
    ways /= np.abs(ways) + 1e-12
    right = (ways * shown**2).sum(axis=2, keepdims=True)
    right /= np.abs(right) + 1e-12
    askew = np.angle(ways * right.conj()) * shown / ANGLE_ERROR
    top, right_side, bottom, left_side = np.moveaxis(flat.mean(axis=3) * right.conj(), 2, 0)
    width = np.log(np.abs((right_side - left_side).real) + 1e-9) - views[:, 4:5]
    length = np.log(np.abs((bottom - top).imag) + 1e-9) - views[:, 4:5] - views[:, 5:]
    # A tilted camera squeezes the table along the slope, by as much as its focal length implies.
    steepness = np.sqrt(1 + np.abs(USUAL_FOCUS * slope) ** 2)
    implied = (USUAL_FOCUS * slope / (steepness + 1)) ** 2
    odd_squeeze = (squeeze - implied) / (SQUEEZE_ERROR + np.abs(implied[0]) / 2)
    return np.column_stack(
        [
            askew.reshape(len(views), -1),
            width * (shown[:, 1] * shown[:, 3] > 0) / SIZE_ERROR,
            length * (shown[:, 0] * shown[:, 2] > 0) / SIZE_ERROR,
            odd_squeeze.real,
            odd_squeeze.imag,
            views[:, :2] / SLOPE_ERROR,
            np.abs(squeeze) / SLOPE_ERROR,
            views[:, 4] - usual_width,
            (views[:, 5] - np.log(USUAL_LENGTH)) / LENGTH_ERROR,
        ]
    )

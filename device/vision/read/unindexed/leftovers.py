"""Finds the cards that no index accounts for: face-down ones, and face-up ones that were not read."""

import math
import statistics
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.edges import PLAIN_EDGE, SEEN, crossings, find_edges
from device.vision.read.patches import Array, resized
from device.vision.read.unindexed.masks import masks
from device.vision.read.unindexed.shapes import card_shapes, look_up
from device.vision.read.unindexed.sides import Side, inspect

CARD_PIXELS = 50  # a card's width in the small picture searched: a back's border must still show
UNSCALED_PIXELS = 480  # that picture's long side when no card's size is known
SMALLEST = 12
MOST_PIXELS = 1.3e6
MOST_GUESSES = 200
_STOPS = np.linspace(0.1, 0.9, 5)


@dataclass(frozen=True)
class Leftover:
    corners: Array
    side: Side
    in_full_view: bool


def find_leftovers(
    bgr: Image, cards: list[Array], size: complex | None, paper: Array | None
) -> tuple[list[Leftover], bool]:
    """And whether there were too many patches to try them all.

    `cards` are the outlines already explained, `size` the deck's and `paper` its colour, if known.
    """
    wanted = CARD_PIXELS / size.real if size else UNSCALED_PIXELS / max(bgr.shape[:2])
    affordable = math.floor(math.log2(3 * MOST_PIXELS / bgr.size) / 2)
    zoom = 2.0 ** min(0, round(math.log2(wanted)), affordable)  # halving makes no false pattern of a fine one
    small = resized(bgr, zoom)
    if min(small.shape[:2]) < SMALLEST:
        return [], False
    known, small_size = np.zeros(small.shape[:2], np.uint8), (small.shape[1], small.shape[0])
    for corners in cards:
        _paint(known, corners * zoom)
    found: list[Leftover] = []
    tried: set[object] = set()
    guesses = (
        (guess, mask)
        for mask in masks(small, known, size.real * zoom if size else CARD_PIXELS, paper)
        for guess in card_shapes(mask, known, size * zoom if size else None, tried)
    )
    for guess, mask in islice(guesses, MOST_GUESSES):
        if not nearly_inside(guess, small_size):
            continue
        corners = guess / zoom if mask.border else _snapped(bgr, guess / zoom, known, zoom, paper)
        inspected = inspect(bgr, corners, known, zoom, paper)
        if inspected and inspected.side and mask.believes(inspected):
            found.append(Leftover(corners, inspected.side, inspected.in_full_view))
            _paint(known, corners * zoom)
    return found, next(guesses, None) is not None


def nearly_inside(corners: Array, picture_size: tuple[int, int]) -> bool:
    """What the picture's border cuts may go on for ever."""
    inner = corners + 0.15 * (corners.mean() - corners)
    width, height = picture_size
    return bool(((inner.real > 0) & (inner.real < width) & (inner.imag > 0) & (inner.imag < height)).all())


def _snapped(bgr: Image, corners: Array, known: Image, zoom: float, paper: Array | None) -> Array:
    """With each side that shows moved to where paper ends, or else to the outermost strong edge near it."""
    ways = corners[[1, 2, 3, 0]] - corners
    reach = np.full(4, 0.14 * abs(ways[0]))
    lines = corners + 0.1 * ways, corners + 0.9 * ways
    edges = find_edges(bgr, *lines, reach, None if paper is None else np.tile(paper, (4, 1)))
    if paper is not None and statistics.median(edges.support.tolist()) < PLAIN_EDGE:
        edges = find_edges(bgr, *lines, reach, None)
    hidden = look_up(known, (corners[:, None] + ways[:, None] * _STOPS) * zoom).mean(axis=1) > 0.5
    seen = (edges.support > SEEN) & ~hidden
    starts, ends = np.where(seen, edges.starts, corners), np.where(seen, edges.ends, corners + ways)
    return crossings(starts[None], ends[None])[0]


def _paint(mask: Image, corners: Array) -> None:
    points = np.rint(np.stack([corners.real, corners.imag], axis=1) - 0.4).astype(np.int32)
    cv2.fillConvexPoly(mask, points, (255,))
    cv2.polylines(mask, [points], True, (255,), 2)

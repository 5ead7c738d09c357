"""Finds the cards that no index accounts for: face-down ones, and face-up ones that were not read."""

import math
from itertools import islice
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.vision.read.edges import PLAIN_EDGE, SEEN, crossings, find_edges
from device.vision.read.outline.fitting import Outline
from device.vision.read.patches import Array, resized
from device.vision.read.unindexed.gaps import find_in_gaps
from device.vision.read.unindexed.masks import Overview, bare_paper, cues
from device.vision.read.unindexed.shapes import card_shapes, look_up, patches, whole_panels
from device.vision.read.unindexed.sides import Side, inspect
from device.vision.read.unindexed.tips import find_by_tips
from device.vision.read.unindexed.tracing import trace

CARD_PIXELS = 50  # a card's width in the small picture searched: a back's border must still show
UNSCALED_PIXELS = 480  # that picture's long side when no card's size is known
SMALLEST = 12
MOST_PIXELS = 1.3e6
MOST_GUESSES = 200
TIP_PATCHES = (0.04, 3)  # areas, in cards
SAME_PLACE = 0.35  # card widths
_STOPS = np.linspace(0.1, 0.9, 5)


class Leftover(NamedTuple):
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
    shrunk = resized(bgr, zoom)
    if min(shrunk.shape[:2]) < SMALLEST:
        return [], False
    small = Overview(shrunk, size.real * zoom if size else CARD_PIXELS, paper)
    faces, small_size = np.zeros(shrunk.shape[:2], np.uint8), (shrunk.shape[1], shrunk.shape[0])
    for corners in cards:
        _paint(faces, corners * zoom)
    known = faces.copy()  # with the backs too
    found: list[Leftover] = []
    tried: set[object] = set()
    guesses = (
        (guess, cue)
        for cue in cues(small, known)
        for guess in card_shapes(cue, known, size * zoom if size else None, tried)
    )
    for guess, cue in islice(guesses, MOST_GUESSES):
        if not nearly_inside(guess, small_size):
            continue
        corners = guess / zoom if cue.border else _snapped(bgr, guess / zoom, known, zoom, paper)
        inspected = inspect(bgr, corners, known, zoom, paper)
        if inspected and inspected.side and cue.believes(inspected):
            one = Leftover(corners, inspected.side, inspected.in_full_view)
            if inspected.may_be_a_court and paper is not None:
                one = _as_court(bgr, one, cards, paper)
            found.append(one)
            for mask in (known, faces) if one.side == "face" else (known,):
                _paint(mask, one.corners * zoom)
    if size and paper is not None:
        found = _with_traced(bgr, small, faces, zoom, cards, found, size, paper)
        found += _backs_on_top(bgr, small, zoom, found, size, paper)
    return found, next(guesses, None) is not None


def _backs_on_top(
    bgr: Image, small: Overview, zoom: float, found: list[Leftover], size: complex, paper: Array
) -> list[Leftover]:
    """A back that lies on other cards shows whole, however little of it reaches beyond them."""
    backs, dark = [], small.panels[0]
    for corners in (guess / zoom for guess in whole_panels(dark, size * zoom)):
        if all(abs(one.corners.mean() - corners.mean()) > SAME_PLACE * size.real for one in found):
            inspected = inspect(bgr, corners, np.zeros_like(dark), zoom, paper)
            if inspected and inspected.is_solid_back():
                backs.append(Leftover(corners, "back", in_full_view=True))
    return backs


def _as_court(bgr: Image, back: Leftover, cards: list[Array], paper: Array) -> Leftover:
    """A court card's picture is a framed panel too, but its card reaches well beyond it."""
    traced = trace(bgr, back.corners[None], paper[None], [Outline({}, one) for one in cards])
    return Leftover(traced.quads[0], "face", in_full_view=False) if traced.are_faces(paper)[0] else back


def _with_traced(
    bgr: Image,
    small: Overview,
    known: Image,
    zoom: float,
    cards: list[Array],
    found: list[Leftover],
    size: complex,
    paper: Array,
) -> list[Leftover]:
    """With the cards that show only a tip, or show only in a gap. `known` marks the faces found so far."""
    faces = cards + [one.corners for one in found if one.side == "face"]
    least, most = (share * size.real * size.imag * zoom**2 for share in TIP_PATCHES)
    outlines = (
        np.asarray((outline + 0.5) / zoom, np.float32)
        for mask in bare_paper(small)
        for outline in patches(cv2.subtract(mask, known), least, most)
    )
    traced = find_by_tips(bgr, outlines, [Outline({}, corners) for corners in faces], size, paper)
    everything = cards + traced + [one.corners for one in found]
    for corners in traced + find_in_gaps(bgr, [Outline({}, one) for one in everything], size, paper):
        inspected = inspect(bgr, corners, known, zoom, paper)
        if inspected and inspected.is_one_pattern():  # a back with a border as wide as a face's margin
            continue
        # A back in its place was part of a court card's picture.
        middle, near = corners.mean(), SAME_PLACE * size.real
        found = [one for one in found if one.side == "face" or abs(one.corners.mean() - middle) > near]
        found.append(Leftover(corners, "face", in_full_view=False))
    return found


def nearly_inside(corners: Array, picture_size: tuple[int, int]) -> bool:
    """What the picture's border cuts may go on for ever."""
    points, (width, height) = corners.tolist(), picture_size
    inner = (point + 0.15 * (sum(points) / len(points) - point) for point in points)
    return all(0 < point.real < width and 0 < point.imag < height for point in inner)


def _snapped(bgr: Image, corners: Array, known: Image, zoom: float, paper: Array | None) -> Array:
    """With each side that shows moved to where paper ends, or else to the outermost strong edge near it."""
    ways = corners[[1, 2, 3, 0]] - corners
    reach = np.full(4, 0.14 * abs(ways[0]))
    lines = corners + 0.1 * ways, corners + 0.9 * ways
    edges = find_edges(bgr, *lines, reach, None if paper is None else np.tile(paper, (4, 1)))
    if paper is not None and median(edges.support.tolist()) < PLAIN_EDGE:
        edges = find_edges(bgr, *lines, reach, None)
    hidden = look_up(known, (corners[:, None] + ways[:, None] * _STOPS) * zoom).mean(axis=1) > 0.5
    seen = (edges.support > SEEN) & ~hidden
    starts, ends = np.where(seen, edges.starts, corners), np.where(seen, edges.ends, corners + ways)
    return np.array(crossings(starts.tolist(), ends.tolist()))


def _paint(mask: Image, corners: Array) -> None:
    points = np.array([(round(one.real - 0.4), round(one.imag - 0.4)) for one in corners.tolist()], np.int32)
    cv2.fillConvexPoly(mask, points, (255,))
    cv2.polylines(mask, [points], True, (255,), 2)

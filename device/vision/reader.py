"""Reads the cards in one picture. docs/internals/reading.md describes the method."""

from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from device.camera.base import Image
from device.cards import RANKS, SUITS
from device.geometry import Point, Polygon
from device.vision.read.doubts import glyph_blur, too_soft
from device.vision.read.index.corners import GIANT_LENGTH
from device.vision.read.index.ranks import RankMatcher, Taught, bitmap, name_rank
from device.vision.read.index.search import View, search, search_at
from device.vision.read.index.sightings import Sighting
from device.vision.read.ink import lightness
from device.vision.read.mirror import flipped, seems_mirrored
from device.vision.read.outline.assembly import assemble, continues, usual_size
from device.vision.read.outline.evidence import is_plain
from device.vision.read.outline.fitting import Outline
from device.vision.read.patches import GLYPH, Array, middle_row
from device.vision.read.unindexed.leftovers import Leftover, find_leftovers
from device.vision.read.unindexed.seams import find_seams
from device.vision.read.unindexed.slivers import find_slivers
from device.vision.read.unindexed.strays import find_strays
from device.vision.read.verdicts import Verdict, by_indices, by_outline, suit_scores
from device.vision.reading import CardScale, FaceUpCard, Index, Reading

__all__ = ["Glyph", "Reader", "Taught"]

SMALLEST_PICTURE = 16
NEARLY_SQUARE = 0.78  # under a tilted camera, such a card may lie either way
MIRROR_HANDICAP = 1.1  # aces and eights match as well either way
LEGIBLE = 0.75  # template score: with no glyph as good, the print does not say which way round it is
PLAINLY_MIRRORED = 0.6  # summed template scores
GLYPH_WIDTHS = (0.45, 0.55, 0.66, 0.8, 0.95, 1.15)  # in glyph heights


@dataclass(frozen=True, eq=False)
class Glyph:
    """An index as it was printed, for teaching a deck."""

    index: Index
    bitmap: Image
    suit: str | None
    rank: str | None  # what the templates make of it
    card: Polygon  # the same for all indices of one card


class Reader:
    """Keeps nothing between reads, so threads may share one."""

    def __init__(self, taught: Taught | None = None) -> None:
        self._matcher = RankMatcher(taught or {})

    def read(self, bgr: Image, scale: CardScale | None = None) -> Reading:
        """The cards in a whole picture or a crop of one. A known `scale` saves searching for it."""
        if min(bgr.shape[:2]) < SMALLEST_PICTURE:
            return Reading(scale=scale)
        if scale:
            giant = scale.card_height < GIANT_LENGTH * scale.glyph_height
            return self._cards_in(search_at(bgr, scale.glyph_height, self._matcher, giant), scale)[0]
        reading, legibility, suspect = self._read_cold(bgr)
        if suspect:
            other, other_legibility, _ = self._read_cold(cv2.flip(bgr, 1))
            gain = other_legibility - MIRROR_HANDICAP * legibility
            if gain > 0:
                return replace(flipped(other, bgr.shape[1]), mirrored=gain > PLAINLY_MIRRORED)
        return reading

    def _read_cold(self, bgr: Image) -> tuple[Reading, float, bool]:
        """With how well its indices match, and whether the picture's mirror image is worth a try."""
        view = search(bgr, self._matcher)
        reading, legibility = self._cards_in(view, None)
        named = sum(bool(card.rank) for card in reading.cards)
        puzzled = 2 * named < len(reading.cards) or bool(reading.backs and not named)
        return reading, legibility, puzzled or seems_mirrored(view, self._matcher)

    def _cards_in(self, view: View, scale: CardScale | None) -> tuple[Reading, float]:
        size = complex(scale.card_width, scale.card_height) * view.zoom if scale else None
        height = scale.glyph_height * view.zoom if scale else view.glyph_height or 0.0
        outlines = assemble(view.ink.bgr, view.sightings, height, size) if height else []
        indices = [index for outline in outlines for index in outline.members.values()]
        paper = middle_row(np.array([index.paper for index in indices])) if indices else None
        explained = [outline.corners for outline in outlines]
        size = size or usual_size(outlines)
        leftovers, gave_up = find_leftovers(view.ink.bgr, explained, size, paper)
        # Among so much print, a scrap beside a real card can pass for an index.
        verdicts = [
            Verdict()
            if view.incomplete and not (is_plain(one) and any(index.sure for index in one.members.values()))
            else by_indices(view.ink, one, height, self._matcher)
            for one in outlines
        ]
        cards = [_card(one, verdict, view) for one, verdict in zip(outlines, verdicts, strict=True)]
        others = [one.corners for one in leftovers]
        seams = find_seams(view.ink.bgr, outlines, others)
        seams += find_slivers(view.ink, view.blobs, outlines, others + seams)
        faces = [one for one in leftovers if one.side == "face"]
        if size and paper is not None:
            known = outlines + [Outline({}, corners) for corners in others + seams]
            strays = find_strays(view.ink, view.blobs, known, size, paper)
            faces += [Leftover(corners, "face", in_full_view=False) for corners in strays]
        for face in faces:
            if not any(continues(face.corners, one) for one in outlines):
                cards.append(self._without_index(face, height, view))
        cards += [_card(Outline({}, corners), Verdict(), view) for corners in seams]
        reading = Reading(
            cards=tuple(cards),
            backs=tuple(_polygon(one.corners, view) for one in leftovers if one.side == "back"),
            scale=_scale(outlines, view) or scale,
            paper_level=None if paper is None else float(paper @ (0.114, 0.587, 0.299)),
            incomplete=view.incomplete or gave_up,
        )
        scores = [index.score for index in indices if index.sure]
        return reading, sum(scores) if max(scores, default=0) > LEGIBLE else 0.0

    def _without_index(self, face: Leftover, glyph_height: float, view: View) -> FaceUpCard:
        ways = [Outline({}, face.corners)] if face.in_full_view else []
        if ways and ways[0].size.real > NEARLY_SQUARE * ways[0].size.imag:
            ways.append(Outline({}, np.roll(face.corners, 1)))
        for outline in ways:
            verdict = by_outline(view.ink, outline.corners, glyph_height, self._matcher)
            if verdict.rank:
                return _card(outline, verdict, view)
        return _card(Outline({}, face.corners), Verdict(), view)

    def rank_at(self, bgr: Image, index: Index) -> str | None:
        """The rank now at the place of an index read earlier, or None if unsure. Very cheap."""
        glyph = np.array(
            [(*index.centre, *index.up, width * index.height, index.height) for width in GLYPH_WIDTHS]
        )
        patches = lightness(GLYPH.patches(bgr, glyph[:, :2], glyph[:, 2:4], glyph[:, 4:]))
        scores = self._matcher.scores(GLYPH.describe(patches))
        best = scores.max(axis=1).argmax()
        blur = glyph_blur(patches[best], glyph[best, None, 4:])
        return None if too_soft(float(scores[best].max()), blur) else name_rank(scores[best])[0]

    def glyphs(self, bgr: Image) -> list[Glyph]:
        """Every sign that stands over a suit pip in a card's corner, whether or not it is a known rank."""
        view = search(bgr, self._matcher)
        if not view.glyph_height:
            return []
        outlines = assemble(view.ink.bgr, view.sightings, view.glyph_height, None)
        return [_glyph(index, outline, view) for outline in outlines for index in outline.members.values()]


def _point(point: complex, view: View) -> Point:
    return float(point.real + 0.5) / view.zoom - 0.5, float(point.imag + 0.5) / view.zoom - 0.5


def _polygon(corners: Array, view: View) -> Polygon:
    return tuple(_point(corner, view) for corner in corners.tolist())


def _index(index: Sighting, view: View) -> Index:
    return Index(_point(index.centre, view), (index.up.real, index.up.imag), index.height / view.zoom)


def _card(outline: Outline, verdict: Verdict, view: View) -> FaceUpCard:
    indices = tuple(_index(index, view) for index in outline.members.values())
    return FaceUpCard(
        verdict.rank, verdict.suit, verdict.confidence, _polygon(outline.corners, view), indices
    )


def _scale(outlines: list[Outline], view: View) -> CardScale | None:
    size = usual_size(outlines)
    if size is None:
        return None
    height = median(index.height for outline in outlines for index in outline.members.values())
    return CardScale(height / view.zoom, size.real / view.zoom, size.imag / view.zoom)


def _glyph(index: Sighting, outline: Outline, view: View) -> Glyph:
    centre, up = (np.array([point.real, point.imag]) for point in (index.centre, index.up))
    picture = bitmap(view.ink.flat, centre, up, np.array([index.width, index.height]))
    rank = RANKS[index.ranks.argmax()] if index.sure else None
    suit = SUITS[suit_scores([index]).argmax()]
    return Glyph(_index(index, view), picture, suit, rank, _polygon(outline.corners, view))

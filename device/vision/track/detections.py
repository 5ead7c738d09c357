"""Cards as a single reading shows them, in pixels of the picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from device.cards import are_alike
from device.geometry import Polygon, centre
from device.vision.reading import FaceUpCard, Index, Reading

CLEAR_CONFIDENCE = 0.95
# In glyph heights. Indices are placed exactly; corners are partly guessed.
SAME_INDEX = 0.5
INSIDE = 0.3  # the depth of a glyph in an outline
ASKEW = 0.35  # the sine of an angle, beyond what perspective and a soft pip give
# Shares of the smaller outline.
SAME_CARD = 0.8  # for two with one face
SAME_OUTLINE = 0.65  # for a card with no index to go by
BARELY_MEET = 0.3  # with less, a shared index is the poorest sign: a neighbour may have been given it

POORER_SIGN = 2.0  # more than the offset of any shared index


@dataclass(frozen=True)
class Detection(FaceUpCard):
    face_down: bool = False
    is_cut: bool = False  # by the edge of what was read, so its outline is a guess
    presumed: bool = False  # the reader did not report it, but it lies on or beside a card and may be one

    @property
    def unread(self) -> bool:
        return self.rank is None and not self.face_down

    @property
    def may_be_back(self) -> bool:
        return self.face_down or self.presumed

    def unnamed(self) -> "Detection":
        return replace(self, rank=None, suit=None, confidence=0.0)

    @property
    def is_clear(self) -> bool:
        """Enough to tell the suits of one colour apart."""
        return self.confidence >= CLEAR_CONFIDENCE

    @property
    def sure(self) -> bool:
        """Of its rank. No scrap or chip gives a named card a second index, however soft the print."""
        return self.is_clear or (self.rank is not None and len(self.indices) > 1 and not self.is_cut)

    @property
    def quality(self) -> tuple[bool, float]:
        """To compare readings by. A cut card may be given more confidence than a whole, soft one."""
        return self.sure, self.confidence

    @property
    def is_askew(self) -> bool:
        """Its indices do not stand along one line."""
        ups = [complex(*index.up) for index in self.indices]
        return any(abs((up / ups[0]).imag) > ASKEW for up in ups)

    def is_like(self, other: "Detection") -> bool:
        return are_alike((self.rank, self.suit), (other.rank, other.suit))

    def lies_over(self, other: "Detection") -> bool:
        """The upper of two cards shows more indices."""
        return overlap(self.corners, other.corners) > 0 and len(self.indices) > len(other.indices)

    def depth_of(self, index: Index) -> float:
        """How far inside its outline that glyph lies, in glyph heights."""
        return cv2.pointPolygonTest(np.array(self.corners, np.float32), index.centre, True) / index.height

    def encloses(self, index: Index) -> bool:
        return self.depth_of(index) > INSIDE

    def shares_index(self, other: "Detection", within: float = SAME_INDEX, turned: float = math.inf) -> bool:
        return self.has_index_at(other.indices, within, turned)

    def has_index_at(
        self, places: Sequence[Index], within: float = SAME_INDEX, turned: float = math.inf
    ) -> bool:
        return any(
            math.dist(a.centre, b.centre) < within * a.height and math.dist(a.up, b.up) < turned
            for a in self.indices
            for b in places
        )

    def is_an_index_of(self, other: "Detection", has_four: bool) -> bool:
        """Its one index lies where the other card has one, or would have in another corner."""
        if len(self.indices) != 1:
            return False
        near = [*other.indices, *(map(other.across_from, other.indices) if has_four else ())]
        return self.has_index_at([*near, *map(other.far_end, near)])

    def across_from(self, index: Index) -> Index:
        """Where a deck with four indices has the other one of that end."""
        a, b, c, d = (complex(*corner) for corner in self.corners)
        across, down, at = b - a + c - d, d - a + c - b, complex(*index.centre)
        at -= 2 * across * ((at - (a + b + c + d) / 4) / down).imag / (across / down).imag
        return index._replace(centre=(at.real, at.imag))

    def far_end(self, index: Index) -> Index:
        """Where the index in the opposite corner would be."""
        (x, y), (own_x, own_y) = centre(self.corners), index.centre
        return index._replace(centre=(2 * x - own_x, 2 * y - own_y))

    def offset(self, other: "Detection") -> float | None:
        """None unless both are in the same place; the less, the surer."""
        apart = [math.dist(a.centre, b.centre) / a.height for a in self.indices for b in other.indices]
        shared = overlap(self.corners, other.corners)
        if apart and min(apart) < SAME_INDEX:
            return min(apart) + SAME_INDEX * (1 - shared) + POORER_SIGN * (shared < BARELY_MEET)
        named = self.rank and other.rank
        if (named and not self.is_like(other)) or (
            (self.rank or other.rank) and self.face_down != other.face_down
        ):
            return None
        return POORER_SIGN - shared if shared > (SAME_CARD if named else SAME_OUTLINE) else None


def detections_in(reading: Reading) -> list[Detection]:
    """Two indices of one face that lie on one outline are one card, however they were read."""
    found: list[Detection] = []
    for card in sorted(reading.cards, key=lambda card: (-len(card.indices), -card.confidence)):
        one = Detection(card.rank, card.suit, card.confidence, card.corners, card.indices)
        if not any(_is_part_of(one, known) for known in found):
            found.append(one)
    found += [Detection(None, None, 0.0, _short_side_first(back), face_down=True) for back in reading.backs]
    return [one for one in found if cv2.isContourConvex(np.array(one.corners, np.float32))]


def same_places(
    found: Sequence[Detection], known: Sequence[Detection], allowed: Callable[[int, int], bool] | None = None
) -> dict[int, int]:
    """Which of `known` lies where each of `found` does, one to one: read cards first, and like faces."""
    options = [
        (new.unread, (new.rank, new.face_down) != (old.rank, old.face_down), offset, i, j)
        for i, new in enumerate(found)
        for j, old in enumerate(known)
        if (offset := new.offset(old)) is not None and (allowed is None or allowed(i, j))
    ]
    pairs: dict[int, int] = {}
    for *_, i, j in sorted(options):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def merged(first: Sequence[Detection], second: Sequence[Detection]) -> list[Detection]:
    """Two readings of overlapping parts of one picture as one, with the better account of each card."""
    cards, pairs = list(first), same_places(second, first)
    for i, card in enumerate(second):
        if i in pairs:
            cards[pairs[i]] = max(first[pairs[i]], card, key=lambda one: (one.quality, len(one.indices)))
        else:
            cards.append(card)
    for card in list(cards):  # a part that cuts a card may give the index in it an outline on the wrong side
        if any(one is not card and card.is_like(one) and card.is_an_index_of(one, False) for one in cards):
            cards.remove(card)
    return cards


def overlap(first: Polygon, second: Polygon) -> float:
    """As a share of the smaller."""
    a, b = np.array(first, np.float32), np.array(second, np.float32)
    return cv2.intersectConvexConvex(a, b)[0] / max(1e-6, min(cv2.contourArea(a), cv2.contourArea(b)))


def _is_part_of(one: Detection, known: Detection) -> bool:
    """Whether a reading is a scrap of a better one: a spoilt index, or the number on a chip upon it."""
    if not one.indices:
        return bool(known.rank and one.rank) and overlap(one.corners, known.corners) > SAME_CARD
    if len(known.indices) > 1:  # of two cards, only the upper has its index inside the other
        crossed = any(map(one.encloses, known.indices)) and any(map(known.encloses, one.indices))
        if len(one.indices) > 1:  # the two halves of a card with four
            return crossed and one.is_like(known) and overlap(one.corners, known.corners) > SAME_CARD
        return crossed and not (one.sure and one.is_like(known))  # `known` may have taken one of its indices
    if one.sure and one.rank != known.rank:
        return False
    opposed = np.dot(one.indices[0].up, known.indices[0].up) < 0
    return bool(opposed) and overlap(one.corners, known.corners) > SAME_CARD


def _short_side_first(outline: Polygon) -> Polygon:
    turned = math.dist(*outline[:2]) > math.dist(*outline[1:3])
    return outline[1:] + outline[:1] if turned else outline

"""Cards as single readings show them, and what several readings of one place agree on."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from device.geometry import Polygon, centre
from device.vision.reading import Card, Index, Reading
from device.vision.track.shapes import (
    Box,
    Motion,
    as_card,
    carried,
    distance,
    overlap,
    short_side,
    translation,
)

AGREEING = 2  # readings, of different frames
MOST_READINGS = 4
SURE = 0.9  # the confidence from which a look at the index alone will do as the second reading
# In card widths. Indices are placed exactly; corners are partly guessed.
SAME_INDEX = 0.06
SAME_CENTRE = 0.1
ONE_CARD = 0.88  # overlap at which the lower of two cards could not show an index
NUDGE = 0.25
CUT_INDEX = 0.2  # card widths from a card's covered index, within which a scrap of it may be read
NEARLY_UPON = 0.7  # overlap at which the upper card may cut the lower one's index
SAME_OUTLINE = 0.6  # overlap, for a card with no index to go by


@dataclass(frozen=True)
class Sighting:
    rank: str | None
    suit: str | None
    corners: Polygon
    indices: Polygon = ()  # the centres of the corner indices seen
    face_down: bool = False
    sure_indices: tuple[Index, ...] = field(default=(), compare=False)  # as first read; they are not moved

    @cached_property
    def box(self) -> Box:
        return Box.around(self.corners)

    @cached_property
    def width(self) -> float:
        return max(1.0, short_side(self.corners))

    @property
    def unread(self) -> bool:
        return self.rank is None and not self.face_down

    @property
    def doubtful(self) -> bool:
        """Named by one index, which was not read with confidence."""
        return bool(self.rank) and len(self.indices) == 1 and not self.sure_indices

    def moved(self, motion: Motion) -> "Sighting":
        return replace(self, corners=carried(self.corners, motion), indices=carried(self.indices, motion))

    def motion_to(self, later: "Sighting") -> Motion | None:
        """How a card in full view was nudged, going by its indices. None if they show no such move."""
        # A card with four indices may show other ones than before, so only near ones are paired.
        moves = [
            (complex(*start), complex(*end))
            for start in self.indices
            for end in later.indices
            if SAME_INDEX < math.dist(start, end) / self.width < NUDGE
        ]
        if len(moves) < 2 or moves[0][0] == moves[1][0]:
            return None
        before, after = zip(*moves, strict=True)
        turn = (after[1] - after[0]) / (before[1] - before[0])
        shift = after[0] - turn * before[0]
        return np.array(((turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag)))

    def same_face(self, other: "Sighting") -> bool:
        suits_agree = self.suit == other.suit or None in (self.suit, other.suit)
        return (self.rank, self.face_down) == (other.rank, other.face_down) and (suits_agree or self.unread)

    def overlap(self, other: "Sighting") -> float:
        return overlap(self.corners, other.corners) if self.box.meets(other.box) else 0.0

    def offset(self, other: "Sighting") -> float | None:
        """Under 1 when both are in the same place, and the less the surer; None when they are not."""
        if not self.box.meets(other.box):
            return None
        if not (self.indices and other.indices):
            shared = self.overlap(other)
            return 1.5 - shared if shared > SAME_OUTLINE else None
        nearest = min(math.dist(a, b) for a in self.indices for b in other.indices) / self.width
        if nearest < SAME_INDEX:
            return nearest
        apart = distance(self.corners, other.corners) / self.width
        return SAME_INDEX + apart if apart < SAME_CENTRE and self.overlap(other) > 0.8 else None


def sightings_in(reading: Reading, box: Box) -> list[Sighting]:
    """The cards of a reading of `box`, in pixels of the whole picture."""
    to_picture = translation(box.left, box.top)
    backs = [Sighting(None, None, as_card(outline), face_down=True) for outline in reading.backs]
    faces: list[Sighting] = []
    for card in sorted(reading.cards, key=lambda card: -len(card.indices)):
        face = _face(card, to_picture)
        if not any(face.rank == other.rank and face.overlap(other) > ONE_CARD for other in faces):
            faces.append(face)
    faces = [replace(face, rank=None, suit=None) if _is_scrap(face, faces) else face for face in faces]
    return faces + [back.moved(to_picture) for back in backs]


def _is_scrap(face: Sighting, faces: Sequence[Sighting]) -> bool:
    """Whether a face may be no more than the half-covered second index of another card."""
    if not face.doubtful:
        return False
    for other in faces:
        if len(other.sure_indices) == 1 and other.rank != face.rank and other.overlap(face) > NEARLY_UPON:
            (x, y), (middle_x, middle_y) = other.indices[0], centre(other.corners)
            if math.dist(face.indices[0], (2 * middle_x - x, 2 * middle_y - y)) < CUT_INDEX * other.width:
                return True
    return False


def _face(card: Card, motion: Motion) -> Sighting:
    centres = carried(tuple(index.centre for index in card.indices), motion)
    indices = tuple(
        replace(index, centre=centre) for index, centre in zip(card.indices, centres, strict=True)
    )
    sure = indices if card.rank and card.confidence >= SURE else ()
    return Sighting(card.rank, card.suit, carried(card.corners, motion), centres, sure_indices=sure)


def pair_up(seen: Sequence[Sighting], known: Sequence[Sighting]) -> dict[int, int]:
    """Which of `known` lies where each of `seen` does, one to one, like faces first."""
    options = [
        (not new.same_face(old), offset, i, j)
        for i, new in enumerate(seen)
        for j, old in enumerate(known)
        if (offset := new.offset(old)) is not None
    ]
    pairs: dict[int, int] = {}
    for _, _, i, j in sorted(options):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


class Poll:
    """Readings of one place in successive frames."""

    def __init__(self) -> None:
        self.readings = 0
        self.latest: Sequence[Sighting] = ()
        self._cards: list[list[Sighting]] = []

    def add(self, seen: Sequence[Sighting]) -> None:
        self.readings, self.latest = self.readings + 1, seen
        pairs = pair_up(seen, [votes[-1] for votes in self._cards])
        for i, sighting in enumerate(seen):
            if i in pairs:
                self._cards[pairs[i]].append(sighting)
            else:
                self._cards.append([sighting])

    def result(self, is_known: Callable[[Sighting], bool]) -> list[Sighting] | None:
        """The cards agreed on, or None while another reading is needed. A known card needs no second vote."""
        agreed = []
        for votes in self._cards:
            known = [vote for vote in votes if is_known(vote)]
            verdict = _majority(votes) or (known[-1] if known else None)
            if verdict:
                agreed.append(verdict)
            elif self.readings < (
                MOST_READINGS if len(votes) > 1 or votes[-1] in self.latest else AGREEING + 1
            ):
                return None
            elif len(votes) >= AGREEING:
                agreed.append(replace(votes[-1], rank=None, suit=None, face_down=False))
        return agreed


def _majority(votes: Sequence[Sighting]) -> Sighting | None:
    """The face that most readings named, if it leads all the others together by AGREEING."""
    named = [vote for vote in votes if not vote.unread]
    for rank, count in Counter(vote.rank for vote in named).most_common(1):
        if count >= AGREEING + len(named) - count:
            winners = [vote for vote in named if vote.rank == rank]
            suits = Counter(vote.suit for vote in winners if vote.suit).most_common(2)
            tied = len(suits) == 2 and suits[0][1] == suits[1][1]
            return replace(winners[-1], suit=suits[0][0] if suits and not tied else None)
    return None

"""What lies on the table. Positions are on the table's own plane, in card widths."""

from dataclasses import dataclass
from functools import cached_property

from device.geometry import Polygon, Transform
from device.vision.reading import CardScale


@dataclass(frozen=True)
class Plane:
    """Where the table is in the picture, whose coordinates run from 0 to 1."""

    fitted: Transform = Transform()  # table to picture, as the camera first stood; refined as cards are seen
    motion: Transform = Transform()  # that picture to the picture now: every bump and drift so far

    @cached_property
    def to_picture(self) -> Transform:
        return self.motion @ self.fitted


@dataclass(frozen=True)
class TrackedCard:
    id: int  # lasts while the card stays in its place
    rank: str | None  # None: unread. A better later reading may change it
    suit: str | None
    corners: Polygon  # as in reading.FaceUpCard
    face_down: bool = False
    hidden_since: float | None = None  # since when something that is no card, such as an arm, is over it
    buried: bool = False  # its index is under later cards, so it is remembered rather than seen


@dataclass(frozen=True)
class Scene:
    plane: Plane = Plane()
    cards: tuple[TrackedCard, ...] = ()
    retracted: frozenset[int] = frozenset()  # ids in the last scene that were never cards in play
    dark: bool = False
    blurred: bool = False  # the lens has lost its focus for now, so the cards are as they were last seen
    cluttered: bool = False  # the reader had to give up on part of the table
    mirrored: bool = False
    bumps: int = 0
    scale: CardScale | None = None  # in pixels
    paper_level: float | None = None

    @cached_property
    def face_up(self) -> dict[int, TrackedCard]:
        """By their ids."""
        return {card.id: card for card in self.cards if not card.face_down}

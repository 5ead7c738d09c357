"""What the reader finds in one picture. Positions are pixels of that picture."""

from dataclasses import dataclass
from typing import NamedTuple

from device.geometry import Point, Polygon


class Index(NamedTuple):
    """A corner index that was seen."""

    centre: Point  # of the rank glyph
    up: Point  # unit vector from the suit pip towards the glyph
    height: float  # of the rank glyph


@dataclass(frozen=True)
class FaceUpCard:
    """One physical face-up card."""

    rank: str | None  # None: a card lies here but was not read with confidence
    suit: str | None
    confidence: float
    corners: Polygon  # the whole card, covered parts included, clockwise; the first edge is a short one
    indices: tuple[Index, ...] = ()


class CardScale(NamedTuple):
    """How large this deck is in this view. Knowing it makes a read faster and surer."""

    glyph_height: float
    card_width: float
    card_height: float


@dataclass(frozen=True)
class Reading:
    cards: tuple[FaceUpCard, ...] = ()
    backs: tuple[Polygon, ...] = ()  # outlines of face-down cards
    scale: CardScale | None = None
    paper_level: float | None = None  # grey level of the cards' paper, 0-255
    incomplete: bool = False  # the picture was too busy to search all of it, so cards may be missing
    mirrored: bool = False  # the print is back to front; it was read rightly all the same

"""What is believed to lie on the table. Positions are pixels of the uncropped picture."""

from dataclasses import dataclass

from device.geometry import Point, Polygon
from device.vision.reading import CardScale


@dataclass(frozen=True)
class TrackedCard:
    id: int  # positive and rising in order of arrival; kept while the card is covered or moved
    rank: str | None  # None: unread. A better later reading may change it
    suit: str | None
    corners: Polygon  # as in reading.Card
    face_down: bool = False
    # Since when something that is no card (an arm) has kept its place from view. A card buried under
    # later cards is not hidden.
    hidden_since: float | None = None
    buried: bool = False  # its index is under later cards, so it is remembered rather than seen


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int] = (0, 0)
    cards: tuple[TrackedCard, ...] = ()
    dark: bool = False
    scale: CardScale | None = None
    shift: Point = (0.0, 0.0)  # the sum of all camera bumps so far; `corners` already follow them
    paper_level: float | None = None

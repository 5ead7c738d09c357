"""What a person can tell the table. Values are already checked; an unknown id raises NotFound."""

from dataclasses import dataclass
from typing import Literal

Place = int | Literal["dealer", "new"]  # a hand's id, the dealer, or a new hand


@dataclass(frozen=True)
class SetCard:
    card: int
    rank: str
    suit: str | None = None  # None keeps the suit


@dataclass(frozen=True)
class AddCard:
    rank: str
    to: Place
    suit: str | None = None
    seat: int | None = None  # of a new hand
    known: tuple[int, ...] | None = None  # the ids of the cards that its sender could see


@dataclass(frozen=True)
class RemoveCard:
    card: int


@dataclass(frozen=True)
class MoveCard:
    card: int
    to: Place
    seat: int | None = None  # of a new hand; None is the card's own seat, which makes it a split


@dataclass(frozen=True)
class SetDoubled:
    hand: int
    doubled: bool


@dataclass(frozen=True)
class SetSurrendered:
    hand: int
    surrendered: bool


@dataclass(frozen=True)
class NextHand:
    """The seat's active hand stands."""

    seat: int | None = None  # None is the LEDs' seat
    stands: bool = True  # False takes the seat's last "next" back


@dataclass(frozen=True)
class VoidRound:
    void: bool = True


@dataclass(frozen=True)
class Shuffle:
    pass


@dataclass(frozen=True)
class UndoShuffle:
    pass


@dataclass(frozen=True)
class ConfirmShoe:
    pass


@dataclass(frozen=True)
class Recount:
    """A closed round had other cards than were counted."""

    mark: str | None  # which round
    was: tuple[str | None, ...]
    now: tuple[str | None, ...]


@dataclass(frozen=True)
class ForgetSeats:
    """Find the seats afresh from where the next cards lie."""


@dataclass(frozen=True)
class AnswerCount:
    count: int
    phone: str | None = None  # each answers for itself


Correction = SetCard | AddCard | RemoveCard | MoveCard | SetDoubled | SetSurrendered | NextHand | VoidRound
Command = Correction | Shuffle | UndoShuffle | ConfirmShoe | Recount | ForgetSeats | AnswerCount

"""What really happened in a demo game. Tests compare the pipeline with it; the pipeline never sees it."""

from dataclasses import dataclass, field

from device.geometry import Point


@dataclass(frozen=True)
class TrueHand:
    seat: int  # from 0: left to right, or a person's place at a round table
    cards: tuple[str, ...]  # the ranks that lie face up, in the order they came
    doubled: bool | None  # None for a double among thrown cards, which no watcher could be sure of
    to_move: bool  # its decision is the next thing to happen
    seat_hands: int
    outcome: str | None  # None until the round is over
    at: Point  # its middle, in 0-to-1 coordinates of the picture


@dataclass(frozen=True)
class Checkpoint:
    """The last frame of a pause with no arm over any card."""

    what: str
    round: int  # its place in `Truth.rounds`; -1 before the first
    still_since: int
    frame: int
    dealer: tuple[str, ...]  # face up, the upcard first
    face_down: int  # of the dealer's
    tucked: bool  # that card lies under the upcard, and may not show
    hands: tuple[TrueHand, ...]  # left to right
    cleared: tuple[TrueHand, ...]  # of this round, and already taken away
    seen: tuple[str, ...]  # every rank shown since the shuffle
    running_count: int


@dataclass
class TrueRound:
    first_frame: int
    upcard: str
    dealer_place: int | None = None  # at a round table
    hands_ever: set[tuple[str, ...]] = field(default_factory=set)  # sorted ranks
    moves: list[str] = field(default_factory=list)
    happenings: list[str] = field(default_factory=list)  # such as "bump" and "bury"


@dataclass
class Truth:
    checkpoints: list[Checkpoint] = field(default_factory=list)
    rounds: list[TrueRound] = field(default_factory=list)
    shuffles: list[int] = field(default_factory=list)  # frames at which a shoe was shuffled

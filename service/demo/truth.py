"""What really happened in a demo game. Tests compare the pipeline with it; the pipeline never sees it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TrueHand:
    seat: int  # from 0, left to right
    cards: tuple[str, ...]  # ranks, in the order they came
    doubled: bool
    to_move: bool  # its decision is the next thing to happen
    seat_hands: int
    outcome: str | None  # None until the round is over


@dataclass(frozen=True)
class Checkpoint:
    """The last frame of a pause with no arm in view."""

    what: str
    round: int  # its place in `Truth.rounds`; -1 before the first
    still_since: int
    frame: int
    dealer: tuple[str, ...]  # face up, the upcard first
    face_down: int
    hands: tuple[TrueHand, ...]  # left to right
    seen: tuple[str, ...]  # every rank shown since the shuffle
    running_count: int


@dataclass
class TrueRound:
    first_frame: int
    upcard: str
    hands_ever: set[tuple[str, ...]] = field(default_factory=set)  # sorted ranks
    moves: list[str] = field(default_factory=list)
    happenings: list[str] = field(default_factory=list)  # such as "bump" and "bury"


@dataclass
class Truth:
    checkpoints: list[Checkpoint] = field(default_factory=list)
    rounds: list[TrueRound] = field(default_factory=list)
    shuffles: list[int] = field(default_factory=list)  # frames at which a shoe was shuffled

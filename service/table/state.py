"""The published state, exactly as `/api/state` sends it. Never changed once published.

Positions are in 0-to-1 coordinates of the rotated, uncropped picture.
"""

from typing import TypedDict

from device.geometry import Polygon


class CardState(TypedDict):
    id: int
    rank: str | None
    suit: str | None
    corners: Polygon | None  # None for a card added by hand
    corrected: bool


class AdviceState(TypedDict):
    action: str
    ev: dict[str, float]
    basic: str  # what basic strategy does
    deviates: bool


class InsuranceState(TypedDict):
    take: bool
    ev: float


class HandState(TypedDict):
    id: int
    seat: int
    active: bool
    cards: list[CardState]
    total: int | None  # None while a card is unread
    soft: bool
    natural: bool
    bust: bool
    charlie: bool  # it has won by its number of cards
    stood: bool  # someone said "next", which can be taken back
    doubled: bool
    split: bool
    ahead: str | None  # "player", "dealer" or "level", by the totals showing
    outcome: str | None
    advice: AdviceState | None
    # Why a hand has no advice although it may have a decision: "unread", "no-upcard", "thinking",
    # "practice", any status but "ok", or "unclear" while one of its cards is missing or a stray card lies
    # beside it. A stray also withholds the outcome.
    withheld: str | None


class DealerState(TypedDict):
    seat: int | None  # only where the dealer is found from the cards
    cards: list[CardState]  # the upcard first
    face_down: int
    backs: list[Polygon]
    total: int | None
    soft: bool
    natural: bool
    bust: bool


class ShoeState(TypedDict):
    cards_seen: int
    running_count: int | None  # None in practice mode
    true_count: float | None
    cards_left: int
    unread: int  # cards seen but never read, which the count lacks
    confirmed: bool  # False once cards may have been missed, until someone confirms it or shuffles
    impossible: str | None  # a rank seen more often than the shoe holds it
    can_undo_shuffle: bool
    edge: float | None  # the gain on a bet of 1 in the next round; None during a round and while unknown
    bet: int | None  # what that edge calls for, in units


class VerdictState(TypedDict):
    id: int  # rises with each decision
    seat: int
    cards: list[str]
    upcard: str
    move: str
    best: str
    basic: str | None  # what the chart says
    right: bool
    cost: float  # in first bets


class CountAnswerState(TypedDict):
    said: int
    count: int
    right: bool


class PracticeState(TypedDict):
    verdicts: list[VerdictState]  # each seat's latest decision, oldest first
    ask_count: bool
    count_answer: CountAnswerState | None
    count_answers: dict[str, CountAnswerState] | None  # by phone; None unless the question is open


class UndoState(TypedDict):
    id: int
    action: str


class SeatState(TypedDict):
    seat: int
    zone: Polygon


class TableState(TypedDict):
    # "ok", "no-camera", "focusing", "dark", "blocked", "cluttered", "impossible-shoe", "impossible-table"
    # or "error"
    status: str
    hint: str | None  # for an impossible table: "find-dealer" or "check-cards"
    led: str
    round: int  # rises with each round
    insurance: InsuranceState | None
    dealer: DealerState
    hands: list[HandState]
    seats: list[SeatState]  # every known seat, set or found, with cards or not
    shoe: ShoeState
    practice: PracticeState | None  # None unless practice mode is on
    undo: UndoState | None  # what an undo would take back


class LightStep(TypedDict):
    on: list[str]
    seconds: float


class LightsState(TypedDict):
    backend: str  # "none" where there are no pins
    pattern: list[LightStep]  # repeats


class Fault(TypedDict):
    part: str  # "camera", "pipeline", "storage", "settings", "password", "deck" or "gpio"
    message: str


class State(TableState):
    frame: int
    source: str
    fps: float
    size: tuple[int, int]
    lights: LightsState
    faults: list[Fault]
    history: int  # changes whenever this daemon changes the stored rounds

"""What a demo game is like: its table, its cards, and how often things go awry."""

from dataclasses import dataclass

from service.demo.art.cards import Deck
from service.demo.optics import Look


@dataclass(frozen=True)
class Plan:
    """The defaults are a calm game, seen from straight above. Each chance is from 0 to 1."""

    deck: Deck | None = None  # None: standard indices, or jumbo where many seats make the cards small
    surface: str = "felt"
    look: Look = Look()  # its tilt, drift and wandering light among the rest
    auto_exposure: bool = False  # and white balance
    shutter: float = 0.0  # the share of a frame's time that it is open, which blurs what moves
    textured_arms: bool = False
    clutter: bool = False  # stacks of chips, and a mug
    hands_room: int | None = None  # the most hands at one seat; fewer make the cards larger
    round_table: bool = False  # one person more than the seats sits round it, and the deal passes on
    rounds: int | None = None  # None deals for ever
    thinking_seconds: float = 2.5  # before each move; other pauses are shorter

    hurried: bool = False  # the dealer is quick, and stops only for a decision and for the outcomes
    lingering: bool = False  # the dealer's hand waits beside the upcard
    stepping_up: bool = False  # a hand's fourth card nearly meets the dealer's row
    throwing: bool = False  # players' cards are thrown, and lie as they land

    # Chances.
    tuck: float = 0.0  # for each round: the hole card lies under the upcard, and is turned with it
    leftward: float = 0.0  # for each round: the dealer's row grows to the left
    face_down_double: float = 0.0  # for each double: its card is turned up after the dealer has played
    clear_bust: float = 0.0  # for each bust: it is taken away with no pause
    crosswise: float = 0.0  # for each thrown card: it lands across its hand
    tidy: float = 0.0  # for each hit: the player then lays the hand out afresh, in any order
    pick_up: float = 0.0  # for each hit or stand: the player holds the hand out of view for it
    sip: float = 0.0  # for each round with a mug: it is taken away, and put back a little off
    sit_out: float = 0.2  # for each seat in each round but the first
    mistake: float = 0.08  # for each decision
    bury: float = 0.0  # for each hit: it is laid right on top of the card before
    staged_sweep: float = 0.3  # for each round: busts go at once, and the rest one hand at a time
    hidden_sweep: float = 0.0  # the sweep and the next deal happen behind one arm
    rest: float = 0.15  # a player's hand rests on the cards
    rest_seconds: float = 2.0
    dim: float = 0.0  # the light is turned down, or up again
    blackout: float = 0.0
    bump: float = 0.0
    bump_degrees: float = 0.0  # the most that a bump also turns the picture

    # A script, used up before chance takes over.
    cards: str = ""  # in dealing order, such as "8S 6D 8H KC"
    moves: str = ""  # such as "split hit stand"


LIVE = Plan(  # what `--source demo` shows
    look=Look(tilt=18, wander=0.05),
    shutter=0.3,
    textured_arms=True,
    clutter=True,
    hands_room=2,
    tuck=0.5,
    leftward=0.3,
    face_down_double=0.3,
    clear_bust=0.4,
    tidy=0.1,
    sip=0.1,
)
BRISK = Plan(thinking_seconds=1.2, sit_out=0, mistake=0, staged_sweep=0, rest=0)
ROUGH = Plan(thinking_seconds=1.2, bury=0.15, hidden_sweep=0.1, rest=0.3, dim=0.1, blackout=0.04, bump=0.08)

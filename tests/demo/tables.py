"""The tables that the demo dealer is followed at, by name."""

from dataclasses import dataclass, replace

from service.blackjack.rules import Rules
from service.demo.art.cards import BLUE_BACK, Deck
from service.demo.optics import WARM, Look
from service.demo.plan import BRISK, ROUGH, Plan
from tests.demo.referee import follow

SHOE = Rules(decks=6, shuffle="shoe")


@dataclass(frozen=True)
class Table:
    rules: Rules
    seats: int
    plan: Plan
    size: tuple[int, int] = (1280, 720)

    def changed(self, **plan):
        return replace(self, plan=replace(self.plan, **plan))

    def follow(self, seed, **options):
        return follow(self.rules, self.plan, seats=self.seats, seed=seed, size=self.size, **options)


FILMED = replace(
    BRISK, shutter=0.4, textured_arms=True, clutter=True, hands_room=2, mistake=0.08, bump_degrees=1.5
)
PROFESSIONAL = replace(
    FILMED,
    surface="casino-felt",
    look=Look(tilt=35, brightness=0.9, wander=0.08, noise=2),
    hurried=True,
    lingering=True,
    stepping_up=True,
    tuck=1,
    leftward=0.5,
    face_down_double=0.5,
    clear_bust=1,
    sit_out=0.1,
    bump=0.05,
)
KITCHEN = replace(
    FILMED,
    surface="wood",
    look=Look(tilt=12, brightness=0.95, tint=(0.82, 0.93, 1.0), wander=0.1, drift=2, noise=2),
    auto_exposure=True,
    throwing=True,
    crosswise=0.2,
    tidy=0.3,
    pick_up=0.2,
    leftward=0.3,
    staged_sweep=0.3,
    rest=0.2,
    sip=0.3,
    dim=0.05,
    bump=0.1,
)
SHELF = replace(
    KITCHEN,
    surface="checked",
    deck=Deck("jumbo", "sans", back=BLUE_BACK),
    look=Look(tilt=50, brightness=0.9, wander=0.1, noise=2),
)
ROUND = replace(
    FILMED,
    round_table=True,
    look=Look(tilt=8, brightness=0.95, wander=0.06, noise=2),
    leftward=0.3,
    tidy=0.15,
    sit_out=0.1,
    staged_sweep=0.3,
    rest=0.15,
)

TABLES = {
    "one-seat": Table(replace(SHOE, decks=2), 1, ROUGH),
    "three-seats": Table(SHOE, 3, ROUGH),
    "no-hole-card": Table(
        replace(SHOE, peek=False),
        2,
        replace(ROUGH, surface="wood", deck=Deck("four-index", "sans", back=BLUE_BACK)),
    ),
    "four-seats": Table(
        replace(SHOE, hit_soft_17=True, surrender=True, resplit_aces=True),
        4,
        replace(ROUGH, surface="blue-felt", deck=Deck("jumbo", "serif"), look=Look(tint=WARM, noise=2)),
    ),
    "seven-seats": Table(
        replace(SHOE, decks=8),
        7,
        replace(ROUGH, surface="red-felt", deck=Deck("jumbo", "slab")),
        (1920, 1080),
    ),
    "professional": Table(SHOE, 3, PROFESSIONAL, (1600, 900)),
    "kitchen": Table(replace(SHOE, decks=2), 2, KITCHEN),
    "shelf": Table(SHOE, 2, SHELF),
    "round": Table(SHOE, 3, ROUND),
    "round-no-hole-card": Table(replace(SHOE, peek=False), 3, replace(ROUND, surface="cloth")),
}

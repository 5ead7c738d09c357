"""A round in which nobody is tidy: cards land in any pose, hands are slid, and chips are dropped on them.

The demo dealer has habits, so some poses never come up in its games. A seed always plays the same round.
"""

import cmath
import math
import random
from dataclasses import replace

from device.cards import RANKS
from service.blackjack.hands import total
from service.demo.art.arms import SKINS, SLEEVES
from service.demo.art.cards import Deck
from service.demo.things import Chip, DrawnCard
from tests.tracking.ailments import AILMENTS
from tests.tracking.film import Film, shadow
from tests.verdicts import verdict_on

CALM = ("hit", "hit", "hit", "slide", "chip", "tidy")
RESTLESS = ("hit", "hit", "slide", "slide", "tidy", "tidy", "chip")
SURFACES = ("felt", "casino-felt", "wood", "checked", "white", "cloth", "red-felt")


class FreePlay:
    def __init__(self, seed, events=CALM, shadows=False):
        self._events, self._random = events, random.Random(seed)
        self._leaning = random.Random(-seed) if shadows else None  # apart, so that the deal stays the same
        choice = self._random.choice
        surface, tilt = choice(SURFACES), choice([0, 0, 25, 42])
        style = choice(["standard", "standard", "four-index", "jumbo"])
        self._deck, self._width = (
            Deck(style, choice(["slab", "sans", "serif"])),
            self._random.uniform(88, 110),
        )
        self.setting = f"{surface}, {tilt} degrees, {style}"
        self.film = Film(surface=surface, tilt=tilt, size=(1280, 720))
        self.film.look = replace(self.film.look, noise=choice([0, 3]), blur=choice([0, 0.7]))
        self._pack = [rank + suit for rank in RANKS for suit in "SHDC"] * 2
        self._random.shuffle(self._pack)
        self.dealer, self.hands, self.things = [], [[], []], []
        self._homes = [370 + 510j, 910 + 510j]

    def steps(self):
        """Plays the round, and names each step once the table has been still for a second after it."""
        uniform = self._random.uniform
        self.film.show([], 0.3)
        for hand, home in zip(self.hands, self._homes, strict=True):
            yield self._lay(hand, self._low_card(), home, self._angle())
        yield self._lay(self.dealer, self._low_card(), 640 + 150j, uniform(-8, 8))
        yield from map(self._hit, range(2))
        for seat, hand in enumerate(self.hands):
            for _ in range(3):
                event = self._random.choice(self._events)
                if event != "hit" or points(hand) < 19:
                    yield getattr(self, f"_{event}")(seat)
        step = self._random.choice([-1, 1]) * uniform(0.3, 1.2) * self._width
        while points(self.dealer) < 17 and len(self.dealer) < 5:
            at = complex(*self.dealer[-1].centre) + complex(step, uniform(-8, 8))
            yield self._lay(self.dealer, self._pack.pop(), at, uniform(-8, 8))

    def verdict(self):
        """A wrong count alone gives no wrong hand any advice, so it is "withheld"."""
        dealt = [ranks_dealt(hand) for hand in self.hands if hand]
        verdict = verdict_on(self.film.state, ranks_dealt(self.dealer), dealt)
        all_counted = self.film.counted == len(self.dealer) + sum(map(len, dealt))
        return "withheld" if verdict == "right" and not all_counted else verdict

    def _hit(self, seat):
        hand, home = self.hands[seat], self._homes[seat]
        name = self._low_card() if self._random.random() < 0.6 else self._pack.pop()
        while True:
            at = self._near(hand[-1], 0.27)
            apart = all(abs(at - complex(*card.centre)) > 0.26 * self._width for card in hand)
            if apart and abs(at.real - home.real) < 170 and abs(at.imag - home.imag) < 100:
                return self._lay(hand, name, at, self._angle())

    def _slide(self, seat):
        hand, uniform = self.hands[seat], self._random.uniform
        shift, turn = cmath.rect(self._width * uniform(0.05, 0.5), uniform(0, 7)), uniform(-20, 20)
        pivot, turned = complex(*hand[0].centre), cmath.rect(1, math.radians(turn))
        self._homes[seat] += 0.3 * shift
        poses = [(pivot + shift + (complex(*c.centre) - pivot) * turned, c.angle + turn) for c in hand]
        return self._move(hand, poses, "slide")

    def _tidy(self, seat):
        hand, start = self.hands[seat], self._homes[seat] - 50
        poses = [(start + place * self._width * (0.34 - 0.15j), 0) for place in range(len(hand))]
        return self._move(hand, poses, "tidy")

    def _chip(self, seat):
        at = self._near(self._random.choice(self.hands[seat]), 0.2)
        chip = Chip(self._random.choice([5, 10, 25]), (at.real, at.imag), card_width=self._width)
        self._reach([*self.things, chip], chip.centre)
        return "chip"

    def _lay(self, hand, name, at, angle):
        hand.append(card := DrawnCard(name, (at.real, at.imag), angle, self._width, self._deck))
        self._reach([*self.things, card], card.centre)
        return name

    def _move(self, hand, poses, step):
        moved = {
            card: replace(card, centre=(at.real, at.imag), angle=angle)
            for card, (at, angle) in zip(hand, poses, strict=True)
        }
        hand[:] = moved.values()
        self._reach([moved.get(thing, thing) for thing in self.things], hand[-1].centre)
        return step

    def _reach(self, after, point):
        before, self.things, choice = self.things, after, self._random.choice
        style = {"skin": choice(SKINS), "sleeve": choice(SLEEVES), "card_width": self._width}
        if self._leaning and self._leaning.random() < 0.5:
            self._lean(point)
        self.film.reach(before, after, point, rest=choice([0.07, 0.07, 0.5]), then=0, **style)
        self._keep_still(1.1)

    def _keep_still(self, seconds):
        self.film.show(self.things, seconds)

    def _lean(self, point):
        """A player's shadow comes to lie over the place, or near it."""
        uniform, (x, y) = self._leaning.uniform, self.film.look.seen_at((point,), self.film.size)[0]
        head, softness = (x + uniform(-250, 250), y + uniform(-120, 120)), self._leaning.choice([5, 25, 60])
        self.film.retouch = shadow(self.film.size, head, uniform(0.2, 0.55), softness, uniform(-0.2, 0.2))

    def _low_card(self):
        return self._pack.pop(next(at for at, name in enumerate(self._pack) if name[0] in "A23456"))

    def _near(self, card, least):
        uniform = self._random.uniform
        return complex(*card.centre) + cmath.rect(self._width * uniform(least, 1.1), uniform(0, 7))

    def _angle(self):
        uniform = self._random.uniform
        return self._random.choice([uniform(-10, 10), uniform(-30, 30), uniform(0, 180)])


class AilingPlay(FreePlay):
    """In poor light of one kind."""

    def __init__(self, seed, ailment):
        super().__init__(seed, RESTLESS if seed % 2 else CALM)
        self.film.retouch = AILMENTS[ailment](random.Random(seed), self.film.size)


class BriskPlay(FreePlay):
    """Most steps have no pause after them. Cards may be small or soft, and the mount may drift."""

    def __init__(self, seed, drifts=False):
        super().__init__(seed, ("hit", "hit", "hit", "chip", "chip", "slide"), shadows=seed % 4 == 0)
        self._pace, self._has_paused = random.Random(seed + 7), False
        choice, film = self._pace.choice, self.film
        self._width *= choice([1, 0.8, 0.62])
        film.look = replace(film.look, blur=choice([0, 0.7, 1.1, 1.4]), drift=choice([0, 0, 0, 1.5]))
        if drifts:
            film.look = replace(film.look, blur=min(0.7, film.look.blur), drift=1.5, noise=0)

    def steps(self):
        yield from (step for step in super().steps() if self._has_paused)
        self.film.show(self.things, 2)
        yield "the end"

    def _keep_still(self, seconds):
        self._has_paused = self._pace.random() < 0.4
        super()._keep_still(1.8 if self._has_paused else 0.45)


def points(hand):
    return total(ranks_dealt(hand))[0]


def ranks_dealt(hand):
    return sorted(card.name[:-1] for card in hand)

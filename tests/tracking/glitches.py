"""An untidy round in which the reader errs, in every look, while one card is dealt and comes to rest."""

import cmath
import math
import random
from dataclasses import replace

from device.geometry import Transform
from device.vision.plane.overhead import carried_card
from tests.tracking.free_play import FreePlay

KINDS = ("blind", "missed", "unread", "misread", "phantom")
LASTS = 0.3  # seconds after the arm has left


class Glitch(FreePlay):
    def __init__(self, seed, kind=None):
        """With no `kind` it is the same round, with no glitch."""
        super().__init__(seed)
        self._kind, self._chance = kind, random.Random(seed)
        self._cards_to_go = self._chance.randint(1, 7)

    def play(self):
        """Gives the verdict on the table once it has been still for a second after the spoilt card."""
        for _ in self.steps():
            if not self._cards_to_go:
                break
        return self.verdict()

    def _lay(self, hand, name, at, angle):
        self._cards_to_go -= 1
        if self._kind and not self._cards_to_go:
            self._spoil(name[:-1])
        return super()._lay(hand, name, at, angle)

    def _spoil(self, rank):
        lens = self.film.lens
        wrong = self._chance.choice([other for other in "23456789" if other != rank])
        shift = cmath.rect(self._chance.uniform(0.2, 1.3), self._chance.uniform(0, 7))

        def errors(card):
            by = shift * math.dist(*card.corners[:2])
            beside = carried_card(card, Transform.scaling(1, 1, (by.real, by.imag)))
            return {
                "unread": [replace(card, rank=None, suit=None, confidence=0.0)],
                "misread": [replace(card, rank=wrong)],
                "phantom": [card, replace(beside, rank=wrong)],
            }.get(self._kind, [])

        def spoil(seen):
            spoilt = [one for card in seen for one in (errors(card) if card.rank == rank else [card])]
            return [] if self._kind == "blind" else spoilt

        lens.spoil = spoil
        lens.rank_at = lambda bgr, index: wrong if self._kind in ("misread", "phantom") else None

    def _keep_still(self, seconds):
        super()._keep_still(LASTS)
        if self.film.lens.spoil:
            self.film.lens.spoil = None
            del self.film.lens.rank_at
        super()._keep_still(seconds - LASTS)

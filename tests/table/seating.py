"""Where people sit at an evening's table, and so where their cards fall."""

import cmath
import math
from dataclasses import dataclass, field

from service.blackjack.hands import total
from tests.table.felt import DEALER_Y, PLAYER_Y

ROWS = {"1 seat": [6], "2 seats": [3, 8.5], "3 seats": [1.5, 6, 10.5], "a crowd": [1, 3.3, 5.6, 7.9, 10.2]}
RINGS = {"3 in a ring": 3, "4 in a ring": 4}


@dataclass(eq=False)
class Pile:
    at: complex
    step: complex  # from each card to the next, as its owner sees it
    right: complex = 1  # its owner's right, on the table
    names: list = field(default_factory=list)

    @property
    def ranks(self):
        return [name.rstrip("'")[:-1] for name in self.names]

    @property
    def points(self):
        return total(self.ranks)[0]

    def pose(self, place):
        at = self.at + place * self.step * self.right
        return at.real, at.imag, math.degrees(cmath.phase(self.right))


class Seating:
    def __init__(self, random):
        self._random, self.name = random, random.choice([*ROWS, *RINGS])
        self.deal_passes, self.has_room_to_split = self.name in RINGS, self.name.endswith(("seat", "seats"))
        self._bearing = random.uniform(0, math.tau)

    def next_round(self):
        """The dealer's pile, and the players' in the order of the deal."""
        row = self._random.choice([0.4, 1.1, -1.1])
        step = 0.25 - 0.35j if self.name == "a crowd" else self._random.choice([0.3 - 0.25j, 0.35])
        if self.deal_passes:
            apart = math.tau / RINGS[self.name]
            self._bearing += apart
            ways = [cmath.rect(1, self._bearing + seat * apart) for seat in range(RINGS[self.name])]
            places = [(complex(6.4 + 5 * way.real, 3.6 + 3.4 * way.imag), way / 1j) for way in ways]
        else:
            places = [(complex(5.5, DEALER_Y), 1), *((complex(x, PLAYER_Y), 1) for x in ROWS[self.name])]
        dealer, *hands = (Pile(at + self._off(), step, right) for at, right in places)
        dealer.step = row
        return dealer, hands

    def _off(self):
        return complex(self._random.uniform(-0.2, 0.2), self._random.uniform(-0.2, 0.2))

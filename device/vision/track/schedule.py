"""The looks that are due although nothing was seen to move, so that no mistake lasts."""

import math
from dataclasses import dataclass

from device.vision.track.gate import Gate
from device.vision.track.masks import Mask, area, grown

# In seconds.
LOOK_AGAIN = (0.15, 0.6)  # from a look that left something unexplained to each further one
ROUTINE_EVERY = 3.0  # while the picture changes at all
BACKSTOP_EVERY = 60.0
LULL = 10.0  # of stillness, which the backstop waits for


@dataclass(frozen=True)
class Due:
    again: Mask  # what an earlier look left unexplained
    last_try: bool = False  # at that
    routine: bool = False  # the camera's place, the light, every card, and whatever else looks like one
    backstop: bool = False  # a reading of the whole table

    def __bool__(self) -> bool:
        return self.routine or area(self.again) > 0


class Schedule:
    def __init__(self, nowhere: Mask) -> None:
        self.unexplained = self._nowhere = nowhere
        self._again_at: list[float] = []
        self._routine_at = self._backstop_at = -math.inf

    def read_everything(self) -> None:
        self._backstop_at = -math.inf

    def due(self, gate: Gate, now: float) -> Due:
        if gate.active and self._backstop_at > -math.inf:
            self._backstop_at = max(self._backstop_at, now + LULL)
        backstop = now >= self._backstop_at
        routine = backstop or (now - self._routine_at >= ROUTINE_EVERY and gate.has_crept())
        if self._again_at and now >= self._again_at[0]:
            return Due(self.unexplained & ~grown(gate.moving), len(self._again_at) == 1, routine, backstop)
        return Due(self._nowhere, False, routine, backstop)

    def note(self, done: Due, unexplained: Mask, now: float) -> None:
        """Take in what a look has left unexplained."""
        self._routine_at = now if done.routine else self._routine_at
        self._backstop_at = now + BACKSTOP_EVERY if done.backstop else self._backstop_at
        if area(unexplained & ~grown(done.again, 2)):
            self._again_at = [now + wait for wait in LOOK_AGAIN]
        elif area(done.again):
            del self._again_at[0]
        self.unexplained = unexplained | (self.unexplained & ~done.again) if self._again_at else self._nowhere

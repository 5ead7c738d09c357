"""The looks that are due although nothing was seen to move, so that no mistake lasts."""

import math
from typing import NamedTuple

from device.vision.track.gate import ONLY_SPECKS, Gate
from device.vision.track.masks import Mask, area, grown, joined_to

# In seconds.
LOOK_AGAIN = (0.15, 0.6)  # from a look that left something unexplained to each further one
PAUSE = 0.5  # in which no more than specks have moved
ROUTINE_EVERY = 3.0  # while the picture changes at all
BACKSTOP_EVERY = 60.0
LULL = 10.0  # of stillness, which the backstop waits for


class Due(NamedTuple):
    again: Mask  # what an earlier look left unexplained
    last_try: bool = False  # at that
    routine: bool = False  # the camera's place, the light, every card, and whatever else looks like one
    pause: bool = False  # the same, and each card that needs a review
    backstop: bool = False  # a reading of the whole table

    def __bool__(self) -> bool:
        return self.routine or area(self.again) > 0


class Schedule:
    def __init__(self, nowhere: Mask) -> None:
        self.unexplained = self._nowhere = nowhere
        self._for_the_pause = nowhere  # all that was unexplained since the last one, and gave no new card
        self._again_at: list[float] = []
        self._routine_at = self._backstop_at = -math.inf
        self._pause_at = math.inf

    def read_everything(self) -> None:
        self._backstop_at = -math.inf

    def due(self, gate: Gate, now: float) -> Due:
        if area(gate.moving) > ONLY_SPECKS:
            self._pause_at = now + PAUSE
        if gate.active and self._backstop_at > -math.inf:
            self._backstop_at = max(self._backstop_at, now + LULL)
        pause, backstop = now >= self._pause_at, now >= self._backstop_at
        # The gate is asked at a pause too, or it would report that pause's change 3 s later.
        has_crept = (pause or now - self._routine_at >= ROUTINE_EVERY) and gate.has_crept()
        routine = backstop or pause or has_crept
        again = self._for_the_pause if pause else self._nowhere
        if retry := self._is_time_to_retry(now):
            again = (again | self.unexplained) & ~grown(gate.moving)
        return Due(again, retry and len(self._again_at) == 1, routine, pause, backstop)

    def note(self, done: Due, unexplained: Mask, new_cards: Mask, now: float) -> None:
        """Take in what a look has found, and what it has left unexplained."""
        self._routine_at = now if done.routine else self._routine_at
        self._backstop_at = now + BACKSTOP_EVERY if done.backstop else self._backstop_at
        if done.pause:
            self._pause_at, self._for_the_pause = math.inf, self._nowhere
        else:
            solved = joined_to(new_cards, self._for_the_pause)
            self._for_the_pause = unexplained | (self._for_the_pause & ~solved)
        if area(unexplained & ~grown(done.again, 2)):
            self._again_at = [now + wait for wait in LOOK_AGAIN]
        elif area(done.again) and self._is_time_to_retry(now):
            del self._again_at[0]
        self.unexplained = unexplained | (self.unexplained & ~done.again) if self._again_at else self._nowhere

    def _is_time_to_retry(self, now: float) -> bool:
        return bool(self._again_at) and now >= self._again_at[0]

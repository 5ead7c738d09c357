"""The limit on wrong pairing codes."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

from service.web.errors import Refused

WINDOW_SECONDS = 60
MOST_PER_ADDRESS = 5
MOST_IN_ALL = 20  # on a home network a guesser can take many addresses


class Guesses:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._wrong: deque[tuple[float, str]] = deque()

    def count(self, address: str) -> None:
        """Count a guess as wrong before it is checked, so that parallel ones cannot outrun the limit."""
        with self._lock:
            now = self._clock()
            while self._wrong and now - self._wrong[0][0] >= WINDOW_SECONDS:
                self._wrong.popleft()
            own = [guess for guess in self._wrong if guess[1] == address]
            for guesses, most in ((own, MOST_PER_ADDRESS), (self._wrong, MOST_IN_ALL)):
                if len(guesses) >= most:
                    wait = math.ceil(guesses[0][0] + WINDOW_SECONDS - now)
                    raise Refused("rate-limited", f"too many wrong codes; try again in {wait} s", wait)
            self._wrong.append((now, address))

    def was_right(self, address: str) -> None:
        with self._lock:
            if own := [guess for guess in self._wrong if guess[1] == address]:
                self._wrong.remove(own[-1])

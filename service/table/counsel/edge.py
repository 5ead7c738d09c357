"""The next round's edge. It costs as much as a whole chart, so it is worked out only between rounds."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from device.errors import BadInput
from service.blackjack.chart import edge_in_steps
from service.blackjack.rules import Rules
from service.blackjack.shoe import unseen

log = logging.getLogger(__name__)


class NextRound(NamedTuple):
    rules: Rules
    seen: tuple[str, ...]  # sorted


class Edges:
    """Answers before it returns."""

    def __init__(self) -> None:
        self._wanted: NextRound | None = None
        self._latest: tuple[NextRound | None, float | None] = (None, None)

    def ask(self, wanted: NextRound | None) -> float | None:
        """None while it is not known. Asking for anything else, or nothing, ends the work on the last."""
        changed, self._wanted = wanted != self._wanted, wanted
        if wanted and changed and wanted != self._latest[0]:
            self._start(wanted)
        answered, edge = self._latest
        return edge if answered == wanted else None

    def close(self) -> None:
        self._wanted = None

    def _start(self, wanted: NextRound) -> None:
        self._work_out(wanted)

    def _work_out(self, wanted: NextRound) -> bool:
        """Whether it was still wanted at the end."""
        edge = 0.0
        try:
            shares = edge_in_steps(wanted.rules, unseen(wanted.rules.decks, wanted.seen))
            while wanted == self._wanted and wanted != self._latest[0]:
                if (share := next(shares, None)) is None:
                    self._latest = wanted, edge
                    return True
                edge += share
        except BadInput:
            self._latest = wanted, None  # the shoe is impossible, or could run out
        except Exception:
            log.exception("the solver failed on the edge after %d cards", len(wanted.seen))
        return False


class BackgroundEdges(Edges):
    """On a thread of its own, so that advice never queues behind it."""

    def __init__(self, on_answer: Callable[[], None]) -> None:
        super().__init__()
        self._on_answer = on_answer
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="edge")

    def close(self) -> None:
        super().close()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _start(self, wanted: NextRound) -> None:
        self._worker.submit(self._work_and_tell, wanted)

    def _work_and_tell(self, wanted: NextRound) -> None:
        if self._work_out(wanted):
            self._on_answer()

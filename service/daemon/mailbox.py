"""Calls that other threads want made on the pipeline's thread."""

import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from device.errors import Unavailable

T = TypeVar("T")

_MOST_WAITING = 32
_ANSWER_SECONDS = 8.0


class Mailbox:
    def __init__(self) -> None:
        self._calls: queue.Queue[tuple[Callable[[], Any], Future[Any]]] = queue.Queue(_MOST_WAITING)

    def post(self, call: Callable[[], T]) -> Future[T]:
        answer: Future[T] = Future()
        try:
            self._calls.put_nowait((call, answer))
        except queue.Full:
            raise Unavailable("too many changes are waiting; try again") from None
        return answer

    def call(self, call: Callable[[], T]) -> T:
        """A call that is given up on is never made."""
        answer = self.post(call)
        try:
            return answer.result(_ANSWER_SECONDS)
        except TimeoutError:
            if answer.cancel():
                raise Unavailable("the table is not answering; try again") from None
            return answer.result()

    def deliver(self, wait: float = 0.0) -> None:
        """Make the calls that are waiting, first waiting this long for one."""
        for _ in range(_MOST_WAITING):
            try:
                call, answer = self._calls.get(timeout=wait) if wait else self._calls.get_nowait()
            except queue.Empty:
                return
            wait = 0.0
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(call())
                except Exception as error:
                    answer.set_exception(error)

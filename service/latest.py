"""One slot for the newest value: slow readers skip values and nothing queues."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self, value: T) -> None:
        self._changed = threading.Condition()
        self._serial = 0
        self._value = value

    @property
    def value(self) -> T:
        return self._value

    def publish(self, value: T) -> None:
        with self._changed:
            self._serial += 1
            self._value = value
            self._changed.notify_all()

    def wait(self, after: int, timeout: float) -> tuple[int, T]:
        """The newest serial and value, once the serial passes `after` or the time is up. -1 never waits."""
        with self._changed:
            self._changed.wait_for(lambda: self._serial > after, timeout)
            return self._serial, self._value

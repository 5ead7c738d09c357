"""Waiting for other threads and processes, however slow the machine."""

import socket
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds; only a failing test waits this long


def wait_until(condition, describe=lambda: "", every=0.02):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain {describe()}"
        time.sleep(every)
    return found


def wait_until_stored(daemon):
    """Or until the history has failed to store it."""
    recorder = daemon.loop.recorder
    wait_until(lambda: recorder._failure or not recorder._is_behind(), every=0.001)


@contextmanager
def kept_port():
    """For a server that stops and comes back. Meanwhile the port refuses, and no other test is given it."""
    with socket.socket() as keeper:
        keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        keeper.bind(("127.0.0.1", 0))
        yield keeper.getsockname()[1]

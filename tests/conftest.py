import os
import subprocess
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.power_sockets import PowerSockets
from tests.waiting import PATIENCE

for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(name, "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    max_examples=60,
    database=None,
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are loaded, which depends on earlier tests.
providers.is_local_module_file = lambda _: False


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty data folder of its own."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("UPCARD_HOME", str(folder))
    monkeypatch.delenv("UPCARD_POWER_SOCKETS", raising=False)  # no test may switch this computer off
    return folder


@pytest.fixture(autouse=True)
def patient_daemon(monkeypatch):
    """A busy machine must not pass for a stuck frame loop or a stalling card."""
    monkeypatch.setattr("service.daemon.mailbox._ANSWER_SECONDS", PATIENCE)
    monkeypatch.setattr("service.store.recorder._LAST_WRITE_SECONDS", PATIENCE)


@pytest.fixture
def power_sockets(home, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        monkeypatch.setenv("UPCARD_POWER_SOCKETS", folder)
        sockets = PowerSockets(folder)
        yield sockets
        sockets.close()


@pytest.fixture
def upcard():
    """Runs the real command in a new process."""

    def run(*args, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-m", "service", *map(str, args)],
            input=stdin,
            capture_output=True,
            text=True,
            env={**os.environ, **(env or {})},
            timeout=300,
        )

    return run

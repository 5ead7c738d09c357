import pytest

from tests.daemon.conftest import rig  # noqa: F401
from tests.formats.test_v1 import unpack


@pytest.fixture
def used(tmp_path):
    """A data folder with something of every kind, as the first release left it."""
    unpack("between-rounds", tmp_path / "used")
    return tmp_path / "used"

import pytest

from tests.daemon.conftest import rig  # noqa: F401
from tests.formats.test_samples import unpacked


@pytest.fixture
def used(tmp_path):
    """A data folder with something of every kind, as the first release left it."""
    unpacked("v1/between-rounds", tmp_path / "used")
    return tmp_path / "used"

import pytest

from tests.table.felt import Felt


@pytest.fixture
def felt():
    """Two hands against a 9, which have lain still for a while."""
    felt = Felt()
    felt.deal("9H", "KS 3D", "5S 4D")
    felt.wait(2)
    return felt

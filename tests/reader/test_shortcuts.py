"""The reader's quick stand-ins for library functions give what those would."""

import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.vision.read.index.templates import FILE, built_in
from device.vision.read.patches import GLYPH, PIP, median


@pytest.mark.parametrize("kind", ["glyph", "pip"])
def test_the_templates_are_those_that_numpy_loads(kind):
    with np.load(FILE) as stored:
        for part, array in vars(built_in(kind)).items():
            assert np.array_equal(array, stored[f"{kind}_{part}"])


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_the_median_is_the_usual_one(values):
    assert median(values) == statistics.median(values)


@pytest.mark.parametrize("descriptor", [GLYPH, PIP], ids=["glyph", "pip"])
def test_a_patch_is_described_alike_alone_and_among_others(descriptor):
    patches = np.random.default_rng(0).integers(0, 256, (40, descriptor.points.shape[1]), np.uint8)
    alone = np.concatenate([descriptor.describe(patch[None]) for patch in patches])
    assert np.allclose(descriptor.describe(patches), alone, atol=1e-6)

"""Patches are described many at a time, as one picture."""

import numpy as np
import pytest

from device.vision.read.patches import GLYPH, PIP


@pytest.mark.parametrize("descriptor", [GLYPH, PIP], ids=["glyph", "pip"])
def test_a_patch_is_described_alike_alone_and_among_others(descriptor):
    patches = np.random.default_rng(0).integers(0, 256, (40, descriptor.points.shape[1]), np.uint8)
    alone = np.concatenate([descriptor.describe(patch[None]) for patch in patches])
    assert np.allclose(descriptor.describe(patches), alone, atol=1e-6)
    assert descriptor.describe(patches[:0]).shape == alone[:0].shape

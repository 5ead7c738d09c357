"""A camera that moves, against things that move on the table."""

import cv2
import numpy as np
import pytest

from device.vision.track.mount import Mount


def speckled():
    noise = np.random.default_rng(1).integers(40, 220, (90, 160), np.uint8)
    return cv2.GaussianBlur(noise, (0, 0), 1.2)


def slid(picture, by):
    return cv2.warpAffine(
        picture, np.float32([[1, 0, by], [0, 1, 0]]), (160, 90), borderMode=cv2.BORDER_REFLECT
    )


@pytest.mark.parametrize(("by", "bumps"), [(0.5, 0), (3, 1)])
def test_a_drift_is_followed_and_only_a_jolt_is_a_bump(by, bumps):
    mount = Mount(speckled())
    assert mount.motion(slid(speckled(), by)).point((80, 45)) == pytest.approx((80 + by, 45), abs=0.15)
    assert mount.bumps == bumps


def test_a_large_thing_that_slides_over_a_marked_table_is_no_bump():
    moved = np.hstack([slid(speckled(), 3)[:, :115], speckled()[:, 115:]])
    assert Mount(speckled()).motion(moved) is None


def test_one_hand_that_slides_over_a_plain_table_is_no_bump():
    table = np.full((90, 160), 130, np.uint8)
    table[20:65, 50:90] = speckled()[:45, :40]
    assert Mount(table).motion(slid(table, 3)) is None

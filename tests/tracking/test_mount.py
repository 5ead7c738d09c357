"""A camera that moves, against things that move on the table."""

import math

import cv2
import numpy as np
import pytest

from device.geometry import Transform
from device.vision.track.gate import Gate
from device.vision.track.masks import area
from device.vision.track.mount import Mount
from tests.tracking.free_play import BriskPlay
from tests.tracking.table import SEAT, TABLE, UPCARD, cards, dealt, shifted

MIDDLE = (80, 45)
NOWHERE = np.zeros((90, 160), np.uint8)


def speckled(seed=1):
    noise = np.random.default_rng(seed).integers(40, 220, (90, 160), np.uint8)
    return cv2.GaussianBlur(noise, (0, 0), 1.2)


def slid(picture, by, down=0):
    shift = np.float32([[1, 0, by], [0, 1, down]])
    return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def mounted(picture):
    mount = Mount()
    mount.motion(picture, NOWHERE, 0)
    mount.renew()
    return mount


@pytest.mark.parametrize(("by", "bumps"), [(0.5, 0), (3, 1)])
def test_a_drift_is_followed_and_only_a_jolt_is_a_bump(by, bumps):
    mount = mounted(speckled())
    assert mount.motion(slid(speckled(), by), NOWHERE, 1).point(MIDDLE) == pytest.approx(
        (80 + by, 45), abs=0.15
    )
    assert mount.bumps == bumps


def test_a_large_thing_that_slides_over_a_marked_table_is_no_bump():
    moved = np.hstack([slid(speckled(), 3)[:, :115], speckled()[:, 115:]])
    assert mounted(speckled()).motion(moved, NOWHERE, 1) is None


def test_one_hand_that_slides_over_a_plain_table_is_no_bump():
    table = np.full((90, 160), 130, np.uint8)
    table[20:65, 50:90] = speckled()[:45, :40]
    assert mounted(table).motion(slid(table, 3), NOWHERE, 1) is None


def test_a_long_wobble_leaves_no_error_behind():
    mount, middle, random = mounted(speckled()), MIDDLE, np.random.default_rng(2)
    for step, shift in enumerate([*random.uniform(-1.5, 1.5, (150, 2)), (0, 0)]):
        grain = random.normal(0, 2, (90, 160))
        if motion := mount.motion(np.uint8(slid(speckled(), *shift) + grain), NOWHERE, step / 5):
            middle = motion.point(middle)
        mount.renew()
    assert middle == pytest.approx(MIDDLE, abs=0.1)


def test_landmarks_that_are_gone_are_chosen_afresh():
    mount = mounted(speckled())
    assert mount.motion(speckled(2), NOWHERE, 1) is None
    mount.renew()
    assert mount.motion(slid(speckled(2), 2), NOWHERE, 2).point(MIDDLE) == pytest.approx((82, 45), abs=0.15)


def test_the_camera_is_suspected_after_a_move_or_a_change_at_most_landmarks():
    mount = mounted(speckled())
    an_arm, nearly_all = NOWHERE.copy(), NOWHERE.copy()
    an_arm[:, :30], nearly_all[:, :130] = 255, 255
    assert [mount.may_have_moved(changed, 1) for changed in (an_arm, nearly_all)] == [False, True]
    mount.motion(slid(speckled(), 2), NOWHERE, 1)
    assert [mount.may_have_moved(NOWHERE, now) for now in (4.5, 5.5)] == [True, False]


def test_the_gate_is_told_only_of_motion_since_its_last_look():
    mount, looks = mounted(speckled()), []
    mount.since_last_look(1)  # a frame that was not measured
    for now, by in ((2, 1), (3, 3), (4, 3)):
        mount.motion(slid(speckled(), by - 0.5), NOWHERE, now - 0.5)
        mount.motion(slid(speckled(), by), NOWHERE, now)
        looks.append(mount.since_last_look(now))
    assert looks[0] is None
    assert [look.point(MIDDLE)[0] - 80 for look in looks[1:]] == pytest.approx([2, 0], abs=0.1)


def test_the_gate_sees_a_card_come_to_a_shaking_cloth_and_nothing_else():
    cloth = cv2.blur(np.uint8((np.indices((90, 160)) // 4).sum(axis=0) % 2 * 150 + 70), (2, 2))
    gate, dealt_on = Gate(cloth, np.full_like(cloth, 255)), slid(cloth, 1.4)
    dealt_on[30:50, 70:84] = 220
    gate.look(dealt_on, 1, Transform.scaling(1, 1, (1.4, 0)))
    assert area(gate.moving[30:50, 70:84]) > 100
    assert area(gate.moving) == area(gate.moving[28:52, 68:86])


def test_play_is_followed_on_a_mount_that_wobbles():
    other = cards("7H QD", (780, 400))
    film = dealt(table := TABLE + other, surface="casino-felt")
    film.retouch = lambda image, frame: slid(image, 12 * math.sin(0.9 * frame), 8.4 * math.sin(0.6 * frame))
    film.show(table, 3)
    film.reach(table, UPCARD + cards("KS 3D 7C", SEAT) + other, SEAT, then=1)
    assert (film.line, film.counted) == ("9 | 1: K 3 7 = stand | 2: 7 Q = stand", 6)


def test_a_far_move_is_followed_only_once_it_is_over():
    mount, far = mounted(speckled()), slid(speckled(), 6)
    assert mount.motion(far, ~NOWHERE, 1) is None
    mount.renew()
    assert mount.motion(far, NOWHERE, 1).point(MIDDLE) == pytest.approx((86, 45), abs=0.15)


@pytest.mark.parametrize(("surface", "way"), [("wood", (-900, 0)), ("white", (-630, -270))])
def test_cards_that_are_slid_off_a_plain_table_together_are_no_camera_move(surface, way):
    film = dealt(table := UPCARD + cards("KS 3D", (620, 410)), surface=surface)
    film.show(table, 1)
    film.play(lambda t: shifted(table, t * way[0], t * way[1]), 2.5)
    film.show([], 1)
    assert (film.line, film.scene.bumps) == ("-", 0)


def test_play_is_followed_on_printed_felt_after_a_drift_that_no_routine_check_has_seen():
    play = BriskPlay(500144)
    assert {play.verdict() for _ in play.steps()} == {"right"}

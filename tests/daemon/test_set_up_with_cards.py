"""A change of set-up with cards on the table gives what a fresh start would, and can be undone."""

import numpy as np
import pytest

from service.demo.scene import hand, render
from tests.daemon.conftest import picture


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def settle(rig):
    rig.run(2)
    return rig.line, rig.state["shoe"]["cards_seen"]


def change(rig, **sections):
    rig.ask(rig.daemon.change_settings, sections)
    return settle(rig)


@pytest.mark.parametrize("restart", [False, True])
def test_turning_an_upside_down_picture_swaps_the_dealer_and_the_player(rig, restart):
    rig.picture = np.ascontiguousarray(np.rot90(picture("6H back", "KS 9D"), 2))
    settle(rig.start())
    if restart:
        rig.stop()
        (rig.home / "settings.toml").write_text("[camera]\nrotate = 180\n")
        rig.start()
    else:
        change(rig, camera={"rotate": 180})
    assert settle(rig) == ("6 # | 1: K 9 = stand", 3)


def test_a_discard_area_takes_its_card_out_of_the_round_until_it_is_undone(rig):
    rig.picture = render([*hand("4C", (200, 140)), *hand("10H", (620, 140)), *hand("9S 6D", (560, 560))])
    before = settle(rig.start())
    assert change(rig, table={"discard": box(0.05, 0.02, 0.3, 0.38)}) == ("10 | 1: 9 6 = hit", 3)
    assert rig.state["undo"]["action"] == "zones"
    rig.ask(rig.daemon.undo, None)
    assert (settle(rig)[1], rig.daemon.settings.table.discard, rig.state["undo"]) == (before[1], (), None)


def test_shrinking_the_table_off_the_cards_and_back_counts_them_once(rig):
    rig.picture = picture("6H back", "KS 9D")
    before = settle(rig.start())
    change(rig, table={"region": box(0, 0, 0.2, 1)})
    rig.run(6)
    assert change(rig, table={"region": []}) == before == ("6 # | 1: K 9 = stand", 3)

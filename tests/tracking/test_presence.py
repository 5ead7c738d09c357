"""What became of a card that a reading did not find, from the shares of its place."""

import pytest

from device.vision.track.presence import Presence, Signs, presence


def place(cards=0.0, bare=0.0, paper=0.0, cover=False):
    return Signs(under_cards=cards, open=1 - cards, bare=bare, paper=paper, under_cover=cover)


@pytest.mark.parametrize(
    ("signs", "index_shows", "anchored", "fate"),
    [
        pytest.param(place(bare=0.6, cover=True), False, True, Presence.GONE, id="table shows by an arm"),
        pytest.param(place(cards=0.95, bare=1), False, True, Presence.BURIED, id="a sliver proves nothing"),
        pytest.param(place(cover=True), True, False, Presence.SEEN, id="its index shows by an arm"),
        pytest.param(place(bare=0.9), True, False, Presence.SEEN, id="and outranks the backdrop"),
        pytest.param(place(bare=0.3, cover=True), False, False, Presence.HIDDEN, id="under an arm"),
        pytest.param(place(cards=0.8, cover=True), False, True, Presence.HIDDEN, id="and under a hit"),
        pytest.param(place(cards=0.8, cover=True), False, False, Presence.GONE, id="and under a new deal"),
        pytest.param(place(cards=0.7, paper=0.8), False, False, Presence.BURIED, id="its paper shows"),
        pytest.param(place(cards=0.7), False, False, Presence.GONE, id="no paper shows"),
        pytest.param(place(cards=0.7), False, True, Presence.GONE, id="although its hand is there"),
        pytest.param(place(cards=0.95, paper=1), False, False, Presence.GONE, id="replaced"),
        pytest.param(place(paper=0.9), False, True, Presence.UNREADABLE, id="paper with no index"),
        pytest.param(place(paper=0.4), False, True, Presence.GONE, id="a shadow and a chip"),
    ],
)
def test_a_card_is_kept_only_for_a_reason(signs, index_shows, anchored, fate):
    assert presence(signs, index_shows, anchored) is fate


@pytest.mark.parametrize(("paper", "fate"), [(0.35, Presence.GONE), (0.8, Presence.BURIED)])
def test_the_white_of_a_checked_cloth_does_not_keep_a_slid_card_buried_under_itself(paper, fate):
    assert presence(place(cards=0.5, bare=0.2, paper=paper), False, True, turned_up=True) is fate


@pytest.mark.parametrize(("index_shows", "fate"), [(False, Presence.VANISHED), (True, Presence.SEEN)])
def test_later_cards_do_not_explain_an_index_that_they_leave_open(index_shows, fate):
    signs = place(cards=0.7, paper=0.8)._replace(lost_indices=True)
    assert presence(signs, index_shows, anchored=True) is fate

import cmath
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.errors import BadInput
from device.vision.suit_order import place_cards

SUIT = list(range(13))


def outlines(count, per_row=13, degrees=0):
    turn = cmath.exp(1j * math.radians(degrees))
    cards = [
        [
            (corner + complex(110 * (at % per_row), 160 * (at // per_row))) * turn
            for corner in (0, 100, 100 + 140j, 140j)
        ]
        for at in range(count)
    ]
    return [tuple((point.real, point.imag) for point in card) for card in cards]


def placed(laid, witness=None, firm=None, **layout):
    """The place that each card really has, by the place that it was given."""
    found = place_cards(outlines(len(laid), **layout), [witness or laid], firm or [None] * len(laid))
    return {place: laid[card] for place, card in found.items()}


@pytest.mark.parametrize("degrees", [0, 20, 90, 180, 250])
@pytest.mark.parametrize("per_row", [13, 7, 5, 1])
def test_rows_are_followed_however_the_picture_is_turned(per_row, degrees):
    assert placed(SUIT, per_row=per_row, degrees=degrees) == {place: place for place in SUIT}


def test_with_no_witness_thirteen_cards_go_by_position_and_twelve_are_refused():
    assert placed(SUIT, [None] * 13, per_row=7) == {place: place for place in SUIT}
    with pytest.raises(BadInput, match="found 12 cards"):
        placed(SUIT[1:], [None] * 12)


def test_a_misread_card_between_known_ones_is_learnt():
    assert placed(SUIT, [0, 1, 2, 3, 5, None, 6, 7, 8, 9, 7, 12, None]) == {place: place for place in SUIT}


def test_swapped_court_cards_are_refused():
    laid = [*range(11), 12, 11]
    with pytest.raises(BadInput, match="the K lies before the Q"):
        placed(laid, firm=laid)


def test_one_plain_card_out_of_place_forbids_going_by_position():
    witness = [None, None, 6, *[None] * 10]
    with pytest.raises(BadInput, match="not in order"):
        placed(SUIT, witness, witness)


def test_a_shuffled_suit_is_refused():
    with pytest.raises(BadInput, match="not in order"):
        placed([5, 0, 9, 3, 12, 7, 1, 10, 4, 8, 2, 11, 6])


@given(st.sets(st.sampled_from(SUIT), max_size=4), st.sets(st.sampled_from(SUIT)), st.sampled_from([13, 7]))
def test_missing_and_unknown_cards_never_shift_the_rest(missing, unknown, per_row):
    laid = [place for place in SUIT if place not in missing]
    try:
        found = placed(laid, [None if place in unknown else place for place in laid], per_row=per_row)
    except BadInput:
        assert missing and (unknown or len(missing) > 2)
    else:
        assert all(given == true for given, true in found.items())

"""A glyph too soft to tell from another is unread, and a softer look is a less confident one."""

from functools import cache, partial

import cv2
import pytest

from device.cards import RANKS, SUITS
from device.geometry import centre
from device.vision.reader import Reader
from service.demo.art.cards import Deck
from service.demo.scene import hand, render
from tests.reader import faces
from tests.reader.scenes import names, read, scale_of

each_typeface = pytest.mark.parametrize("typeface", ["slab", "serif", "sans"])


@cache
def every_rank(typeface):
    """Each is covered by the next, so that no pips can be counted."""
    names = " ".join(rank + SUITS[k % 4] for k, rank in enumerate([*RANKS, "K"]))
    cards = hand(names, (100, 130), (0.4, 0), deck=Deck(typeface=typeface))
    return cards, render(cards, (840, 260))


def blurred(picture, sigma):
    return cv2.GaussianBlur(picture, (0, 0), sigma)


@each_typeface
@pytest.mark.parametrize("sigma", [1.5, 2.0, 2.4, 2.8, 3.5])
def test_no_card_is_named_wrongly(typeface, sigma):
    cards, picture = every_rank(typeface)
    reading = read(blurred(picture, sigma), scale_of())
    assert reading.cards or sigma > 3
    for found in reading.cards:
        true = min(cards, key=lambda card: abs(card.centre[0] - centre(found.corners)[0]))
        assert found.rank in (None, true.name[:-1])
    named = [found.rank for found in reading.cards if found.rank not in (None, "K")]
    assert len(named) == len(set(named))  # a half-covered large pip makes a fair 4


@pytest.mark.parametrize(("sigma", "listed"), [(0.7, "3D"), (2.2, "?"), (2.4, "?"), (2.6, "?")])
def test_two_soft_indices_that_agree_are_no_better_than_one(sigma, listed):
    picture = render(faces.printed(hand("3D", (110, 130), angle=3), faces.narrow_three), (220, 260))
    assert names(read(blurred(picture, sigma), scale_of())) == [listed]


@pytest.mark.parametrize("stretch", [0.7, 0.85])
@pytest.mark.parametrize("pen", [0.7, 0.9, 1.2])
def test_a_very_narrow_three_is_no_jack(stretch, pen):
    face = partial(faces.narrow_three, stretch=stretch, pen=pen)
    picture = render(faces.printed(hand("3D", (110, 130), angle=3), face), (220, 260))
    listed = [names(read(blurred(picture, sigma), scale_of())) for sigma in (1.2, 1.8, 2, 2.2, 2.4, 2.8)]
    assert listed[0] == ["3D"] and all(one in (["3D"], ["?"]) for one in listed)


@pytest.mark.parametrize("stretch", [0.85, 1.05])
def test_a_soft_three_whose_pip_is_lost_is_no_jack_either(stretch):
    cards = faces.printed(
        hand("3D", (150, 170), angle=173, width=170), partial(faces.narrow_three, stretch=stretch)
    )
    assert names(read(blurred(render(cards, (300, 340)), 2.8 * 170 / 120), scale_of(width=170))) == ["?"]


@each_typeface
def test_a_soft_jack_is_still_read(typeface):
    _, picture = every_rank(typeface)
    assert "JD" in names(read(blurred(picture, 1.4 if typeface == "sans" else 1.9), scale_of()))


@pytest.mark.parametrize("surface", ["felt", "wood"])
def test_a_long_hand_with_no_plain_index_is_still_listed(surface):
    cards = faces.printed(hand("3D 3D 3D 3D 3D", (100, 230), (0.3, -0.1)), faces.narrow_three)
    assert set(names(read(blurred(render(cards, (380, 360), surface), 3), scale_of()))) == {"?"}


@each_typeface
def test_a_check_gives_the_rank_or_nothing(typeface):
    _, picture = every_rank(typeface)
    for card in read(picture).cards:
        checks = [Reader().rank_at(blurred(picture, sigma), card.indices[0]) for sigma in (1, 2, 2.4, 3, 4)]
        assert (checks[0], checks[-2]) == (card.rank, None) and set(checks) == {card.rank, None}


def test_confidence_falls_with_sharpness():
    picture = render(hand("KS", (150, 150)), (300, 300))
    sharp, soft, softer = (read(blurred(picture, sigma), scale_of()).cards[0] for sigma in (0.5, 1.4, 1.9))
    assert softer.rank == "K" and sharp.confidence - 0.05 > soft.confidence - 0.03 > softer.confidence


@pytest.mark.parametrize("stretch", [0.6, 0.7])
@pytest.mark.parametrize("pen", [1.1, 1.3])
def test_a_heavy_narrow_three_that_sharpens_into_a_jack_is_unread(stretch, pen):
    face = partial(faces.narrow_three, stretch=stretch, pen=pen)
    picture = render(faces.printed(hand("3D", (150, 170), angle=123), face), (300, 340))
    for sigma in (1.6, 1.8, 2, 2.2, 2.4, 2.6):
        assert names(read(blurred(picture, sigma), scale_of())) in (["3D"], ["?"])

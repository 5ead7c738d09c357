"""A glyph too soft to tell from another is unread, and a softer look is a less confident one."""

from functools import cache

import cv2
import pytest

from device.cards import RANKS, SUITS
from device.geometry import centre
from device.vision.reader import Reader
from service.demo.art.cards import Deck
from service.demo.scene import hand, render
from tests.reader.scenes import read, scale_of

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

"""Hands of like cards with four indices each, which offer many wrong ways to join their indices.

Each was found among random hands as one that is misread without the rule that names it.
"""

from collections import Counter
from dataclasses import replace

import pytest

from service.demo.art.cards import Deck
from service.demo.optics import Look
from service.demo.scene import hand, render
from tests.reader.scenes import read, scale_of

# Typeface, cards, step, angle, degrees from card to card, table, tilt, blur, and whether the size is known.
HANDS = {
    "a card has one colour": ("sans", "4D 4S 4S", (0.51, -0.28), -7, 0, "felt", 0, 0.8, False),
    "a card has one suit": ("serif", "QC QS QS", (0.23, 0.05), -20, 0, "white", 30, 0.8, False),
    "a left index is in no right corner": (
        "serif",
        "2S 2C 6C 6H",
        (0.62, -0.21),
        -12,
        0,
        "felt",
        0,
        0.8,
        False,
    ),
    "every index faces outwards": ("slab", "3H 3H 3H", (0.62, -0.02), 0, 0, "white", 0, 0, True),
    "even if a card shows only two": ("slab", "6D 6H 6D", (0.49, -0.26), 0, 0, "felt", 0, 0, True),
    "an odd size needs plainer sides": ("sans", "QD QD QD", (0.68, -0.14), 0, 0, "felt", 0, 0, True),
    "a court card's frame does not split it": ("sans", "KD", (0, 0), -19, 0, "white", 25, 1.1, True),
    "sides that show are preferred": ("sans", "QS QS QS QS", (0.26, 0), 18, 0, "cloth", 0, 0, False),
    "sure indices are preferred": ("sans", "7S 7S", (0.51, 0.25), 3, 0, "wood", 42, 0, False),
}

SCRAPS = {
    "a poor glyph over a crisp pip": ("slab", "3H 3S 3D", (0.28, 0.33), -14, 0, "cloth", 0, 0.8, False),
    "a glyph over a poor pip": ("sans", "4D 8H 4H 8C", (0.48, -0.33), -9, -5, "cloth", 42, 0.8, False),
}


def ranks_dealt_and_read(typeface, cards, step, angle, fan, surface, tilt, blur, known):
    deck = Deck("four-index", typeface)
    laid = hand(cards, (140, 230), step, angle=angle, deck=deck)
    laid = [replace(card, angle=angle + fan * place) for place, card in enumerate(laid)]
    picture = render(laid, (480, 460), surface, Look(tilt=tilt, blur=blur))
    found = read(picture, scale_of(deck) if known else None).cards
    return Counter(card.name[:-1] for card in laid), Counter(card.rank for card in found)


@pytest.mark.parametrize("rule", HANDS)
def test_each_card_is_named_once(rule):
    dealt, found = ranks_dealt_and_read(*HANDS[rule])
    assert found == dealt


@pytest.mark.parametrize("scrap", SCRAPS)
def test_a_scrap_is_not_named(scrap):
    dealt, found = ranks_dealt_and_read(*SCRAPS[scrap])
    assert dealt <= found and set(found - dealt) <= {None}

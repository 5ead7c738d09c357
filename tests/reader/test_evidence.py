"""What lies above one of a card's large pips, at its edge, can pass for the glyph of another card."""

from dataclasses import replace

import pytest

from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.search import search
from device.vision.read.outline.assembly import assemble
from device.vision.read.outline.evidence import Weigher
from device.vision.read.outline.fitting import round_singles
from service.demo.scene import hand, render


@pytest.fixture(scope="module")
def view():
    return search(render(hand("8H 7S", (130, 170), (0.25, 0)), (320, 320)), RankMatcher({}))


def is_real(view, glyph=1.0, pip=1.0, score=0.55, corner=0.2):
    """The lower card's index, made poor, with its glyph and its pip so many times their size."""
    *_, upper = sorted(
        assemble(view.ink.bgr, view.sightings, view.glyph_height, None), key=lambda one: len(one.members)
    )
    index = min((one for one in view.sightings if one.sure), key=lambda one: one.centre.real)
    (card,) = round_singles(view.ink.bgr, [index], upper.size)
    corners = tuple(one._replace(support=corner) for one in index.corners)
    poor = replace(index, score=score, pip_score=0.9, weight=0.7, corners=corners)
    poor = replace(poor, height=glyph * index.height, pip_height=pip * index.pip_height)
    return Weigher(index.height, index.pip_height).is_real(view.ink.bgr, poor, card, [upper])


def test_a_poor_index_of_the_decks_size_is_the_next_card_of_a_fan(view):
    assert is_real(view)


def test_not_if_it_is_much_larger_than_its_neighbour(view):
    assert not is_real(view, glyph=1.4, pip=1.4)


@pytest.mark.parametrize(("score", "real"), [(0.6, False), (1.1, True)])
def test_over_a_large_pip_only_a_plain_glyph_is_an_index(view, score, real):
    assert is_real(view, pip=1.8, score=score) is real

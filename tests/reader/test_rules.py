"""For each rule that no plainer test needs, a hand that is misread without it.

Most were found among random hands, so their numbers mean nothing in themselves.
"""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.vision.read.index.ranks import RankMatcher
from device.vision.read.index.search import search
from device.vision.read.ink import Ink
from device.vision.read.outline.grouping import group
from device.vision.read.verdicts import by_outline
from device.vision.reader import Reader
from service.demo.scene import Stage, hand, render
from service.demo.things import DrawnCard
from tests.reader import faces
from tests.reader.layouts import Layout
from tests.reader.scenes import names, read

FOUR = "four-index"

READ_RIGHTLY = {
    # Finding indices.
    "noise is smoothed in dim light": Layout("4H 7D 7H", (0.99, 0), noise=14, brightness=0.4),
    "the edge of a shadow may cross an index": Layout("10S QC", angle=90, shade=(217, 0.7)),
    "a pip may touch other print": Layout("4S:crowded 6H:crowded"),
    "a giant index needs only its card's side": Layout("4D:casino KH:casino", (0.8, -0.01), (140, 75)),
    "a counter has no margin below its index": Layout("8D", token=((252, 289),)),
    # Joining them into cards.
    "sure twins may make a card of an odd size": Layout(
        "2C 2C 10D", step=(0.15, 0), angle=-20, fan=-2, style=FOUR, tilt=30, shade=(114, 0.45)
    ),
    "edges vouch for a skewed card": Layout(
        "AS AC AC 2D", step=(0.32, -0.17), angle=-3, style=FOUR, surface="white", tilt=42, blur=1.3, noise=6
    ),
    "indices that are askew are two cards": Layout(
        "8D 7C 3H 8H",
        step=(0.55, 0),
        angle=11,
        width=70,
        style="jumbo",
        typeface="serif",
        tilt=30,
        arm=(333, 184),
    ),
    "a 6 whose pip is covered is no 9 of another card": Layout(
        "6S QH", (0.41, -0.37), (220, 260), -24, -16, 90, "jumbo", "sans", "checked", noise=2, size_known=True
    ),
    "a deeply inked back may vary in colour under a warm lamp": Layout(
        "8C back",
        (0.41, 0),
        width=90,
        style="jumbo",
        surface="blue-felt",
        noise=2,
        lamp=(0, (0.6, 0.85, 1.0)),
        size_known=True,
    ),
    "two scraps are no card": Layout("KC 9S 9S KC", step=(0.87, 0.19), angle=-18),
    "a like index on a whole card is its own": Layout(
        "6D 6S", step=(0.22, 0.24), fan=-3, style=FOUR, surface="white", tilt=42, shade=(129, 0.3)
    ),
    "an index in a card's empty corner is its own": Layout(
        "6D 6S 6D",
        step=(0.19, 0),
        angle=17,
        fan=7,
        style=FOUR,
        surface="cloth",
        noise=6,
        brightness=0.5,
        size_known=True,
    ),
    "the far end of a card may seem of another suit": Layout(
        "6H:casino KS:casino", step=(0.94, -0.01), fan=-15
    ),
    "an outline from one index may fall short": Layout(
        "3S KD KD",
        step=(0.63, 0.27),
        angle=14,
        style=FOUR,
        typeface="sans",
        surface="white",
        tilt=42,
        blur=1.3,
    ),
    "a glyph of an odd size is doubted": Layout("2D 9C", angle=2, tilt=30, blur=1.9, brightness=1.25),
    "a tilt skews the outline": Layout(
        "9D 9D:without_feet 9D JH", step=(0.69, 0.28), surface="cloth", tilt=30
    ),
    "a side with no index may be covered": Layout(
        "QD QS JD JS", step=(0.87, -0.27), angle=2, fan=6, style=FOUR, surface="cloth", glare=(262, 256, 56)
    ),
    "one large pip does not make an ace": Layout("KS:home_made", typeface="sans", blur=1.6),
    # Cards with no index.
    "a card may share a corner with one that is read": Layout(
        "4C JD 4C:pale 4S", step=(0.87, 0), typeface="sans", tilt=42, brightness=1.25
    ),
    "smooth paper is tried before whiteness": Layout("KD 2D 2C:without_indices", step=(0.72, 0), fan=-7),
    "a back may be only a little darker": Layout("9D back 10H", step=(0.73, 0.08), angle=8, chip=(343, 183)),
    "a boldly patterned back needs less border": Layout(
        "6H back", step=(1.04, -0.3), angle=-20, fan=-4, typeface="serif", noise=10, brightness=0.25
    ),
    "a covered side is not moved onto an edge": Layout(
        "9S 9D:without_indices", step=(0.12, 0.3), angle=-1, noise=10
    ),
    "plain print needs less edge": Layout("QS 4C:joker", step=(0.5, -0.12), start=(140, 90), fan=7, blur=1.3),
    "part of a court card is no back": Layout(
        "7D 7S 9H KS:full_court", angle=9, fan=-2, width=70, surface="white"
    ),
    "a court card with narrow margins is no back": Layout("9D JS:wide_court", step=(1.02, -0.06)),
    "nor is one that is partly covered": Layout("QS:wide_court 5S", step=(0.35, 0.11), width=85),
    "a faint edge makes a tip": Layout(
        "2D AC 3D 3D:without_indices", step=(0.87, -0.34), angle=19, typeface="sans"
    ),
    "noise hides no tip": Layout(
        "9C JS:full_court", step=(0.28, 0.04), fan=-11, noise=10, glare=(226, 191, 58)
    ),
    "a tip may lie in deep shade": Layout("3C 9C 9C:without_indices", shade=(227, 0.45)),
    "a known card's corner is no tip": Layout(
        "5C 9H:joker 5C",
        step=(0.17, 0.23),
        angle=19,
        fan=-16,
        typeface="serif",
        surface="white",
        blur=1.9,
        noise=10,
        shade=(178, 0.3),
    ),
    "the placing with most edge wins": Layout("5S 2C 5H:blank", step=(0.69, -0.03), angle=-16, noise=10),
    "the picture's border makes no pile": Layout("5C 5H", angle=-9, surface="cloth", tilt=42, brightness=1.5),
    "a page that lies apart is in no pile": Layout(
        "AS KC", step=(0.18, 0.11), style=FOUR, blur=1.9, sheet=(302, 103, 582, 323)
    ),
    "a page has no edge where a card would end": Layout("6S 6S", angle=-12, sheet=(130, 276, 410, 496)),
    "a sliver is no card": Layout(
        "2H 10S:without_indices 10S 2C", step=(0.56, 0.19), angle=-10, fan=-6, size_known=True
    ),
    "in a pile an unbroken edge is enough": Layout(
        "10D 2S:without_feet 10C", step=(0.52, 0.15), angle=-12, surface="cloth", brightness=1.5
    ),
    "in a pile standing out is enough": Layout(
        "4C JS:wide_court", step=(0.86, 0.12), angle=-3, typeface="serif", noise=10, brightness=1.25
    ),
    "a white table beside a pile is no card": Layout(
        "2S:without_indices 8C 8S", step=(0.65, 0), surface="white", noise=6
    ),
    "a card shows only in a gap": Layout("4H 4S:joker 8H", step=(0.61, 0), shade=(167, 0.3)),
    "a gap with no edges is empty": Layout("4H 7D 7H", step=(0.99, 0), angle=-13, noise=14, brightness=0.4),
}

# Too spoilt to be read in full, so only one fault is ruled out.
WITHOUT_FAULT = {
    "a corner has only one index": ("not listed", Layout("KS KS 9H", step=(0.12, 0.01), fan=-2)),
    "an index is on the left in a deck with two": (
        "named wrongly",
        Layout(
            "5C:giant_and_small 2S:giant_and_small 5D:giant_and_small",
            step=(0.96, 0),
            angle=14,
            typeface="serif",
            surface="white",
            glare=(132, 198, 52),
        ),
    ),
    "a doubtful index next in a fan is a card": (
        "not listed",
        Layout("KS:casino AH:casino", step=(0.79, -0.17), angle=6, tilt=42, noise=10),
    ),
    "a solid glyph is a large pip": (
        "listed too many",
        Layout("4S AC 4C:without_indices", step=(0.4, 0.24), angle=-18, tilt=42, blur=1.9),
    ),
    "large pips that run together are no rank": (
        "named wrongly",
        Layout("3S 3D 3D JC", start=(140, 61), angle=-5),
    ),
    "nor are they when smeared into a column": (
        "named wrongly",
        Layout("9C 6H 8S 3H", angle=7, typeface="serif", smear=(-5, 6)),
    ),
    "the left of a Q with a curled tail is no 6": ("named wrongly", Layout("QS:curled_queen")),
    "a smeared 3 is no 5": ("named wrongly", Layout("5C AD AS 3S", angle=2, style="jumbo", smear=(1, 6))),
    "a 10 with a pip in glare is no 9": (
        "named wrongly",
        Layout(
            "10H:without_indices", start=(260, 230), angle=90, surface="wood", blur=2, glare=(228, 225, 15)
        ),
    ),
    "an 8 with a pip in glare is no 7": (
        "named wrongly",
        Layout("8H:without_indices", start=(260, 230), angle=90, width=160, glare=(218, 236, 20)),
    ),
    "the pips of half a card are not counted": (
        "named wrongly",
        Layout("6S back", step=(0, 0.61), start=(260, 230), angle=90, blur=3.5),
    ),
    "a card with half its index covered is listed": (
        "not listed",
        Layout("3S 9H AS", step=(0.11, 0.05), angle=1, typeface="serif", surface="cloth"),
    ),
    "a blurred face under another lamp is no back": (
        "backs miscounted",
        Layout("7H 8D:pale", step=(1.5, 0), width=70, surface="wood", blur=4, lamp=(201, (0.3, 0.6, 0.9))),
    ),
    "a card that would lie off the paper is not named": ("named wrongly", Layout("QD", token=((156, 322),))),
    "a scrap at the picture's border hides no card": (
        "not listed",
        Layout("2S 2C", start=(140, 65), angle=-7, size_known=True),
    ),
    "a back of one colour is no court card": ("listed too many", Layout("JC back:pale_back")),
    "a back with a wide border is no face": (
        "listed too many",
        Layout("KS back:pale_back", step=(0.48, 0), surface="wood"),
    ),
    "white table in a gap is no card": (
        "listed too many",
        Layout(
            "2C:home_made JH:home_made",
            step=(1.16, -0.13),
            typeface="serif",
            surface="white",
            blur=1.9,
            noise=10,
            size_known=True,
        ),
    ),
}


def faults(layout):
    return layout.faults(read(layout.picture(), layout.scale))


@pytest.mark.parametrize("rule", READ_RIGHTLY)
def test_the_hand_is_read_rightly(rule):
    assert not faults(READ_RIGHTLY[rule])


@pytest.mark.parametrize("rule", WITHOUT_FAULT)
def test_the_fault_is_avoided(rule):
    fault, layout = WITHOUT_FAULT[rule]
    assert fault not in faults(layout)


@pytest.mark.parametrize("other", ["8C:blank", "KS:ticket", "AC:ticket", "KS:coupon", "8C:coupon"])
def test_blank_or_coloured_paper_of_a_cards_size_is_no_card(other):
    assert names(read(Layout(f"7H {other}", (1.5, 0)).picture())) == ["7H"]


def test_a_card_in_two_gaps_at_once_is_listed_once():
    (middle,) = faces.printed([DrawnCard("QS", (200, 154))], faces.without_indices)
    cards = [DrawnCard("4H", (100, 140)), DrawnCard("9S", (128, 160)), middle, DrawnCard("8C", (285, 150))]
    assert names(read(render(cards, (400, 300)))) == ["4H", "8C", "9S", "?"]


def test_of_two_doubtful_indices_the_better_match_is_the_partner():
    top, bottom = search(Layout("9H").picture(), RankMatcher({})).sure
    soft, scrap = (replace(bottom, ranks=bottom.ranks * score, score=score) for score in (0.55, 0.3))
    (card,), _ = group([top, scrap, soft], None)
    assert set(card.members.values()) == {top, soft}


def test_barely_legible_print_does_not_make_a_picture_mirrored():
    layout = Layout("5H QC", angle=13, width=85, typeface="carved")
    assert not read(layout.picture()).mirrored and "named wrongly" not in faults(layout)


@pytest.mark.parametrize("seed", [2, 7, 15])
def test_the_tufts_of_a_brown_carpet_are_no_index(seed):
    tufts = np.random.default_rng(seed).uniform(0.35, 1, (76, 86, 1)) * (110, 150, 190)
    carpet = cv2.resize(np.uint8(tufts), (520, 460), interpolation=cv2.INTER_CUBIC)
    assert names(read(Stage(carpet).show(hand("7H KS", (200, 230))))) == ["7H", "KS"]


def test_the_corner_of_a_card_inside_a_loose_outline_is_no_seven():
    (card,) = faces.printed([DrawnCard("4S", (150, 150))], faces.without_indices)
    corners = np.array(card.corners) @ (1, 1j)
    loose = corners.mean() + 1.05 * (corners - corners.mean())
    assert by_outline(Ink(render([card], (300, 300)), 20), loose, 19, RankMatcher({})).rank == "4"


@pytest.mark.parametrize("card", ["3D", "5S"])
def test_a_glyph_whose_top_is_hidden_by_something_white_is_no_jack(card):
    layout = Layout(card, typeface="serif", size_known=True)
    picture = layout.picture()
    picture[150:162, 84:103] = picture[151, 109]
    assert {one.rank for one in Reader().read(picture, layout.scale).cards} - {None} == {card[0]}

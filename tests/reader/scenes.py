"""Generated pictures, and what the reader makes of them. Their card art shares nothing with the templates."""

import math

from device.geometry import centre
from device.vision.reader import Reader
from device.vision.reading import CardScale
from service.demo.art.cards import Deck
from service.demo.scene import hand
from service.demo.things import DrawnCard

WIDTH = 120
SIZE = (900, 560)
STANDARD, JUMBO, FOUR_INDEX = Deck(), Deck("jumbo"), Deck("four-index")
read = Reader().read


def scale_of(deck=STANDARD, width=WIDTH):
    return CardScale(deck.glyph_height(width), width, 1.4 * width)


def a_deal(deck=STANDARD):
    """An upcard and two overlapped hands."""
    return [
        DrawnCard("QD", (450, 130), 4, deck=deck),
        *hand("AS 10H 6C", (170, 430), (0.4, -0.26), angle=-6, deck=deck),
        *hand("9D 3S KC", (600, 400), (0.42, 0), angle=8, deck=deck),
    ]


def names(reading):
    return sorted((card.rank or "?") + (card.suit or "") for card in reading.cards)


def dealt(things):
    return sorted(thing.name for thing in things if isinstance(thing, DrawnCard) and thing.name != "back")


def misplacement(outline, corners):
    """How far the worst corner is from a true one, in pixels."""
    return max(min(math.dist(point, corner) for corner in corners) for point in outline)


def nearest(reading, point):
    return min(reading.cards, key=lambda card: math.dist(centre(card.corners), point))

"""The largest table that each resolution can read: `python -m tests.benchmarks.table_size`.

A bisection finds the smallest glyph at which 98% of the cards are read right and at most one in a hundred is
named wrongly. The pictures are generated, with a lens's blur and a sensor's noise.
"""

from bisect import bisect_left
from collections import Counter
from random import Random

import cv2

from device.cards import RANKS, SUITS
from device.vision.reader import Reader
from service.demo.art.cards import WIDTH_MM, Deck
from service.demo.art.lettering import ORDINARY_TYPEFACES
from service.demo.optics import Look
from service.demo.scene import hand, render

SIZES = [(640, 480), (1280, 720), (1296, 972), (1640, 1232), (1920, 1080), (2028, 1520), (2304, 1296)]
CAMERA = Look(brightness=0.85, blur=0.7, noise=3)
CARDS = 150
GLYPHS = range(7, 14)


def scenes(size, style, width):
    """Overlapped hands of three at any angle, spread over the picture."""
    random, pitch = Random(1), 3.1 * width
    places = [
        (pitch * (column + 0.5), pitch * (row + 0.5))
        for column in range(int(size[0] / pitch))
        for row in range(int(size[1] / pitch))
    ]
    dealt = number = 0
    while dealt < CARDS:
        deck, cards = Deck(style, ORDINARY_TYPEFACES[number % 3]), []
        for x, y in random.sample(places, min(8, len(places))):
            names = " ".join(random.choice(RANKS) + random.choice(SUITS) for _ in range(3))
            angle = random.uniform(0, 360)
            middle = hand("back back", (x, y), (-0.36, 0.26), angle=angle, width=width)[1].centre
            cards += hand(names, middle, (0.36, -0.26), angle=angle, width=width, deck=deck)
        yield cards, render(cards, size, ("felt", "wood")[number % 2], CAMERA, number)
        dealt, number = dealt + len(cards), number + 1


def readable(reader, size, style, width):
    dealt = right = wrong = 0
    for cards, picture in scenes(size, style, width):
        true = Counter(card.name[:-1] for card in cards)
        named = Counter(card.rank for card in reader.read(picture).cards if card.rank)
        dealt, right, wrong = (
            dealt + len(cards),
            right + (true & named).total(),
            wrong + (named - true).total(),
        )
    return right >= 0.98 * dealt and wrong <= 0.01 * dealt


def largest_table(reader, size, style):
    widths = [glyph / Deck(style).glyph_height(1) for glyph in GLYPHS]
    first = bisect_left(widths, True, key=lambda width: readable(reader, size, style, width))
    if first == len(widths):
        return "none"
    across, down = (side * WIDTH_MM / widths[first] / 10 for side in size)
    return f"{across:.0f} x {down:.0f} cm ({GLYPHS[first]} px)"


def main():
    cv2.setNumThreads(1)
    reader = Reader()
    print("| Resolution | Standard index | Jumbo index |\n|---|---|---|")
    for size in SIZES:
        tables = " | ".join(largest_table(reader, size, style) for style in ("standard", "jumbo"))
        print(f"| {size[0]}x{size[1]} | {tables} |", flush=True)


if __name__ == "__main__":
    main()

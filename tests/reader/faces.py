"""Card faces that the demo does not draw: giant indices, inks of other colours, jokers and spoilt print."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from service.demo.art.cards import CORNER_MM, HEIGHT_MM, WIDTH_MM, Deck, card_picture
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, rounded_box
from service.demo.things import DrawnCard, Sprite

PER_MM = 6
PAPER, BLACK, RED = (238, 241, 242), (34, 30, 30), (44, 34, 204)
GREEN_PAPER = (0.45, 0.9, 0.4)
LEFT, TOP = -WIDTH_MM / 2, -HEIGHT_MM / 2


@dataclass(frozen=True)
class PrintedCard(DrawnCard):
    """A card whose face is `face(name, deck)`."""

    face: Callable = None

    def sprite(self):
        art = self.face(self.name, self.deck)
        shape = Canvas.blank(WIDTH_MM, HEIGHT_MM, PER_MM, (0, 0, 0))
        shape.fill(rounded_box(WIDTH_MM, HEIGHT_MM, CORNER_MM), (255, 255, 255))
        size = round(1.4 * self.width), round(1.4 * self.width * HEIGHT_MM / WIDTH_MM)
        colours, cover = (
            np.pad(cv2.resize(part, size, interpolation=cv2.INTER_AREA), ((5, 5), (5, 5), (0, 0))) / 255
            for part in (art, shape.image)
        )
        shadow = 0.6 * cv2.GaussianBlur(cover[..., 0], (0, 0), 1.5) * (1 - cover[..., 0])
        pixels = np.uint8(255 * np.dstack([colours * cover, cover[..., 0] + shadow]))
        return Sprite(pixels, ((pixels.shape[1] - 1) / 2, (pixels.shape[0] - 1) / 2), self.width / size[0])


def printed(cards, face):
    return [PrintedCard(one.name, one.centre, one.angle, one.width, one.deck, face) for one in cards]


def _blank():
    return Canvas.blank(WIDTH_MM, HEIGHT_MM, PER_MM, PAPER)


def _index(canvas, name, deck, glyph, pip):
    """The glyph and the pip are each an x, a y and a height, in millimetres from the top left corner."""
    ink = RED if name[-1] in "HD" else BLACK
    letters = lettering(name[:-1], deck.typeface)
    if letters.shape[1] > (widest := round(0.78 * len(letters))):
        letters = cv2.resize(letters, (widest, len(letters)), interpolation=cv2.INTER_AREA)
    canvas.stamp(letters, (LEFT + glyph[0], TOP + glyph[1]), glyph[2], ink)
    canvas.pip(name[-1], (LEFT + pip[0], TOP + pip[1]), pip[2], ink)


def _both_ends(name, deck, glyph, pip):
    canvas = _blank()
    for _ in range(2):
        _index(canvas, name, deck, glyph, pip)
        canvas.turn_over()
    return canvas


def casino(name, deck):
    """A giant glyph with a pip as large beside it, and a bar code where the other pips would be."""
    canvas = _both_ends(name, deck, (13.5, 17, 27), (48, 17, 25))
    for x in np.arange(-9, 9, 1.6):
        canvas.line(f"M{x} -8 L{x} 8", BLACK, 0.5)
    return canvas.image


def low_vision(name, deck):
    """A giant glyph over its pip at each end, and nothing else."""
    return _both_ends(name, deck, (14, 17.5, 27), (14, 44, 20)).image


def narrow_three(_name, _deck, stretch=1.05, pen=0.9):
    """A thin 3 with a flat top, as on many decks, and no large pips to count."""
    canvas, x, y = _blank(), LEFT + 6.9, TOP + 9.2
    stroke = [(-2, -4.5), (2, -4.5), (0, -1), (2, 0), (2, 3.3), (1, 4.5), (-1, 4.5), (-2, 3.3), (-2, 2.2)]
    for _ in range(2):
        canvas.line(
            "M" + " L".join(f"{x + stretch * across} {y + down}" for across, down in stroke), RED, pen
        )
        canvas.pip("D", (x, TOP + 19), 6.6, RED)
        canvas.turn_over()
    return canvas.image


def curled_queen(_name, _deck):
    """A Q whose tail curls up inside it, and whose right side is faint, as in a dark or smeared picture."""
    canvas, x, y = _blank(), LEFT + 6.9, TOP + 9.2
    right = [(0.5, -4.5), (2.8, -3.5), (3.3, 0), (2.8, 3.5), (0.5, 4.5)]
    left = [(0.5, -4.5), (-1.5, -4), (-2.5, -2), (-2.5, 2.5), (-1.5, 4.3), (0, 4.5)]
    tail = [(1, 3.5), (1, 0.8), (0, -0.2), (-2.5, 0.8)]
    for _ in range(2):
        for stroke, ink, pen in ((right, (90, 90, 90), 1.0), (left + tail, BLACK, 1.2)):
            canvas.line("M" + " L".join(f"{x + across} {y + down}" for across, down in stroke), ink, pen)
        canvas.pip("S", (x, TOP + 19), 6.6, BLACK)
        canvas.turn_over()
    return canvas.image


def one_way(name, deck):
    """One glyph and one pip that fill the card."""
    canvas = _blank()
    _index(canvas, name, deck, (WIDTH_MM / 2, 26, 38), (WIDTH_MM / 2, 66, 30))
    return canvas.image


def giant_and_small(name, deck):
    """The same, with ordinary indices in two corners."""
    canvas = _both_ends(name, deck, (6.9, 9.2, 10), (6.9, 19, 6.6))
    _index(canvas, name, deck, (WIDTH_MM / 2, 28, 34), (WIDTH_MM / 2, 64, 26))
    return canvas.image


def home_made(name, deck):
    """Cut out close to a small glyph, whose pip is the larger of the two."""
    canvas = _both_ends(name, deck, (5, 6.5, 9), (5, 18, 11))
    canvas.pip(name[-1], (0, 0), 24, RED if name[-1] in "HD" else BLACK)
    return canvas.image


def marker(_name, _deck):
    """A square code for a camera to find, whose white cells make something like a 2."""
    canvas = _blank()
    canvas.fill(rounded_box(38, 44, 0.1), BLACK)
    canvas.line("M-8 -13 L8 -13 L8 -4 L-6 -4 L-6 5 L8 5", PAPER, 5)
    return canvas.image


def ordinary(name, deck):
    return card_picture(name, deck, PER_MM)


def _index_areas(art):
    wide, tall = round(12.5 * PER_MM), round(24 * PER_MM)
    return art[:tall, :wide], art[-tall:, -wide:]


def without_indices(name, deck):
    art = ordinary(name, deck)
    for area in _index_areas(art):
        area[:] = PAPER
    return art


def pale(name, deck):
    """Its indices have faded to a sixth of their ink."""
    art = ordinary(name, deck)
    for area in _index_areas(art):
        area[:] = PAPER + (area - np.array(PAPER)) / 6
    return art


def without_feet(name, deck):
    """Glare or wear has taken the lowest third of each glyph."""
    art = ordinary(name, deck)
    for end in (art, art[::-1, ::-1]):
        end[round(10.6 * PER_MM) : round(14.6 * PER_MM), : round(12.5 * PER_MM)] = PAPER
    return art


def in_ink(colour):
    """The red suits in another colour, as in a four-colour deck."""

    def face(name, deck):
        art = ordinary(name, deck).astype(np.float32)
        red = np.clip((art[..., 2:] - art[..., 1:2]) / (RED[2] - RED[1]), 0, 1)
        return np.uint8(np.clip(art + red * np.subtract(colour, RED), 0, 255))

    return face


def joker(_name, deck):
    """A court figure, with the word written down each corner."""
    art = without_indices("JH", deck)
    canvas = Canvas(art, PER_MM)
    for _ in range(2):
        for row, letter in enumerate("JOKER"):
            canvas.stamp(lettering(letter, deck.typeface), (LEFT + 6.5, TOP + 8 + 7.5 * row), 6.5, BLACK)
        canvas.turn_over()
    return canvas.image


def _back(border_mm, colour, lines):
    art, border = _blank().image, round(border_mm * PER_MM)
    rows, columns = np.indices(art.shape[:2])[:, border:-border, border:-border]
    art[border:-border, border:-border] = np.where(
        ((rows // 12 + columns // 12) % 2)[..., None], colour, lines
    )
    return art


def pale_back(_name, _deck):
    """A fine lilac lattice inside a wide border."""
    return _back(6.7, (175, 140, 150), PAPER)


def dark_back(_name, _deck):
    return _back(5.5, (90, 30, 20), (150, 90, 70))


def full_court(name, _deck, margin_mm=8.6):
    """No indices, and a picture that is coloured all over, as on most real decks."""
    art = _blank().image
    panel = art[7 * PER_MM : -7 * PER_MM, round(margin_mm * PER_MM) : -round(margin_mm * PER_MM)]
    inks = np.uint8([RED, RED, BLACK, PAPER, (60, 190, 230), (150, 80, 40)])
    blocks = inks[np.random.default_rng(sum(name.encode())).integers(0, len(inks), (20, 12))]
    panel[:] = cv2.resize(blocks, panel.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return art


def wide_court(name, deck):
    return full_court(name, deck, margin_mm=7.5)


def bold_back(_name, _deck):
    """A coarse pattern whose thin border is lost along one side."""
    art = _back(2.5, (60, 50, 190), (200, 200, 240))
    art[100:-100, :20] = art[100:-100, 24:44]
    return art


def ticket(name, deck):
    """Printed, and of a card's size, but green."""
    return np.uint8(without_indices(name, deck) * GREEN_PAPER)


def coupon(name, deck):
    """The same, with something like an index."""
    return np.uint8(crowded(name, deck) * GREEN_PAPER)


def crowded(name, deck):
    """A rule runs under each index, and touches its pip."""
    canvas = _both_ends(name, deck, (6.9, 9.2, 10), (6.9, 19, 6.6))
    for _ in range(2):
        canvas.line(f"M{LEFT + 3} {TOP + 22.3} L{LEFT + 40} {TOP + 22.3}", BLACK, 0.9)
        canvas.turn_over()
    return canvas.image


def blank(_name, _deck):
    return _blank().image


@dataclass(frozen=True)
class Sheet:
    """A page of writing."""

    centre: tuple[float, float]
    size: tuple[int, int]
    angle: float = 0.0

    def sprite(self):
        width, height = self.size
        pixels = np.full((height, width, 4), (*PAPER, 255), np.uint8)
        for y in range(40, height - 20, 22):
            cv2.putText(pixels[:, :-22], "lorem ipsum " * 4, (22, y), 0, 0.6, (*BLACK, 255), 2)
        return Sprite(np.pad(pixels, ((2, 2), (2, 2), (0, 0))), (width / 2 + 2, height / 2 + 2))


@dataclass(frozen=True)
class Token:
    """A round counter with an index on it."""

    centre: tuple[float, float]
    colour: tuple[int, int, int] = PAPER
    angle: float = 0.0

    def sprite(self):
        canvas = Canvas.blank(30, 30, PER_MM, self.colour)
        _index(canvas, "7S", Deck(), (-LEFT, -TOP - 4.5, 10), (-LEFT, -TOP + 5.3, 6.6))
        disc = cv2.circle(np.zeros_like(canvas.image), (90, 90), 88, (1, 1, 1), cv2.FILLED)
        pixels = np.dstack([canvas.image * disc, 255 * disc[..., 0]])
        return Sprite(cv2.resize(pixels, (57, 57), interpolation=cv2.INTER_AREA), (28, 28))


def sheet(left, top, right, bottom):
    return Sheet(((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top))

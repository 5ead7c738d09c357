"""The king, queen and jack. Each is one half figure, drawn twice, in a frame 40 by 68 millimetres."""

from device.camera.base import Image
from service.demo.art.pen import Canvas, Colour

WIDTH, HEIGHT = 40, 68

_RED: Colour = (48, 36, 200)
_BLUE: Colour = (140, 72, 32)
_GOLD: Colour = (56, 188, 240)
_LINE: Colour = (70, 40, 34)
_SKIN: Colour = (204, 226, 248)
_WHITE: Colour = (240, 242, 242)

_ROBE = "M-20 3 L-20 -5 C-16 -10 -9 -12 -4 -13 L8 -13 C13 -12 17 -10 20 -7 L20 -3"
_TUNIC = "M-5 -12 L9 -12 L6 -1 L-4 1"
_LAPELS = "M-9 -12 L-5 -13 L-3 1 L-7 1 M9 -13 L13 -11 L9 -1 L5 -1"
_COLLAR = "M-6 -14 C-2 -11 6 -11 10 -14 L11 -11 C6 -7 -2 -7 -7 -11"
_FACE = "M-3 -26 L7 -26 C8 -19 7 -13 2 -12 C-3 -13 -4 -19 -3 -26"
_FEATURES = "M-2 -23 L0.6 -23.3 M3.2 -23.3 L6 -23 M1.8 -22.5 L0.8 -18.6 L2.4 -18.4"
_SHORT_HAIR = (
    "M-4 -27 L8 -27 C10 -22 9 -19 12 -16 C11 -12 7 -13 6 -15 "
    "L-2 -15 C-3 -13 -7 -12 -8 -16 C-5 -19 -6 -22 -4 -27"
)
_LONG_HAIR = "M-4 -28 L8 -28 C12 -22 10 -16 14 -10 L-10 -10 C-6 -16 -8 -22 -4 -28"
_BEARD = "M-3 -19 C-1 -16 0 -18 2 -17.5 C4 -18 5 -16 7 -19 C8 -13 5 -9 2 -8 C-1 -9 -4 -13 -3 -19"
_HEADWEAR = {
    "K": "M-4 -25.5 L-7 -33 L-2.5 -30 L-1 -33 L2 -30 L5 -33 L6.5 -30 L11 -33 L8 -25.5",
    "Q": "M-4 -25 L-5 -31 L-1 -29 L2 -33 L5 -29 L9 -31 L8 -25 C4 -27 0 -27 -4 -25",
    "J": "M-4 -25.5 C-10 -28 -6 -32 2 -32 C12 -33 14 -28 8 -25.5",
}
_HELD = {  # a sword, a stem and a halberd
    "K": "M15 -11 L15 -29 L16.2 -32 L17.4 -29 L17.4 -11 L19.4 -11 L19.4 -9.5 L13 -9.5 L13 -11",
    "Q": "M15.6 -7 L15.6 -14 C13 -15 12 -17 12.5 -18 L15.6 -16 L15.6 -22 L16.6 -22 L16.6 -7",
    "J": "M15.6 -7 L15.6 -25 L13 -23 C12 -25 12 -28 13 -30 L15.6 -28 L16.2 -33 "
    "L16.8 -28 L19 -26 L16.8 -25 L16.8 -7",
}


def court(rank: str, suit: str, ink: Colour, paper: Colour, per_mm: float) -> Image:
    canvas = Canvas.blank(WIDTH, HEIGHT, per_mm, paper)
    robe, tunic = (_RED, _BLUE) if (suit in "HD") == (rank != "Q") else (_BLUE, _RED)
    for _ in range(2):
        _draw_clothes(canvas, rank, suit, robe, tunic)
        _draw_head(canvas, rank, robe)
        _shape(canvas, _HELD[rank], _WHITE if rank == "K" else _GOLD)
        if rank == "Q":
            for petal in ((14.3, -23), (17.9, -23), (16.1, -24.8), (16.1, -21.2)):
                canvas.disc(petal, 1.4, _RED)
            canvas.disc((16.1, -23), 0.9, _GOLD)
        canvas.disc((16.2, -7.4), 1.9, _SKIN)
        canvas.pip(suit, (-13.4, -26), 10.5, ink)
        canvas.line("M-19.8 34 L-19.8 -33.8 L20 -33.8", _BLUE, 0.3)
        canvas.turn_over()
    return canvas.image


def _shape(canvas: Canvas, path: str, colour: Colour) -> None:
    canvas.fill(path, colour)
    canvas.line(path, _LINE, 0.25, closed=True)


def _draw_clothes(canvas: Canvas, rank: str, suit: str, robe: Colour, tunic: Colour) -> None:
    if rank == "Q":
        _shape(canvas, _LONG_HAIR, _GOLD)
    _shape(canvas, _ROBE, robe)
    _shape(canvas, _TUNIC, tunic)
    for step in range(3):
        canvas.line("M-18 -4 L-16 -6 L-14 -5 L-12 -8 L-10 -7", _GOLD, 0.5, (0, 2.8 * step))
        canvas.disc((12 + 0.4 * step, -8.5 + 2.6 * step), 0.7, _WHITE)
    _shape(canvas, _LAPELS, _GOLD)
    _shape(canvas, _COLLAR, _WHITE)
    canvas.pip(suit, (1.2, -4.2), 4, _GOLD)
    canvas.line("M-20 3 L20 -3", _LINE, 2.2)
    canvas.line("M-20 3 L20 -3", _GOLD, 1.2)


def _draw_head(canvas: Canvas, rank: str, robe: Colour) -> None:
    if rank != "Q":
        _shape(canvas, _SHORT_HAIR, _WHITE if rank == "K" else _GOLD)
    _shape(canvas, _FACE, _SKIN)
    if rank == "K":
        _shape(canvas, _BEARD, _WHITE)
    canvas.line(_FEATURES, _LINE, 0.25)
    canvas.line("M0.6 -16 L3.4 -16", _RED, 0.5)
    for eye in (-0.6, 4.5):
        canvas.disc((eye, -21.9), 0.45, _LINE)
    _shape(canvas, _HEADWEAR[rank], robe if rank == "J" else _GOLD)
    for jewel in (-1.5, 2, 5.5):
        canvas.disc((jewel, -27.6), 0.7, _GOLD if rank == "J" else _RED)

"""Rank glyphs and suit pips in the styles of playing cards, which ordinary fonts lack.

Every call draws a different one. Results are white on black and cropped to the ink.
"""

import cv2
import numpy as np
from numpy.random import Generator

from device.vision.read.patches import Array

SIDE = 64  # pixels for the 100 units in which shapes are given

# A glyph is pen strokes parted by "|". A point is "x,y"; "~" rounds the corner there; a stroke that
# starts with "s" is a serif, and one that starts with "o" is a closed loop.
_RING = "o 0,0~ 100,0~ 100,100~ 0,100~"
_SIX_LOOP = "o 0,40~ 100,40~ 100,100~ 0,100~"
_SIXES = (
    f"95,18 90,0~ 0,0~ 0,72 | {_SIX_LOOP}",
    f"75,0 0,5~ 0,72 | {_SIX_LOOP}",
    f"68,0 5,50~ 0,72 | {_SIX_LOOP}",
    f"88,4 55,-3~ 0,8~ 0,72 | {_SIX_LOOP}",
)
_BOWL = "100,38~ 100,100~ 5,100~ 0,78"
STROKES = {
    "A": (
        "5,100 50,0 95,100 | 20,70 80,70 | s -12,100 26,100 | s 74,100 112,100",
        "5,100 44,0 56,0 95,100 | 20,66 80,66 | s -12,100 26,100 | s 74,100 112,100",
        "5,100 50,0 95,100 | 20,72 80,72 | s -12,100 26,100 | s 74,100 112,100 | s 25,0 55,0",
    ),
    "2": (
        "2,26 2,0~ 98,0~ 98,42~ 0,72~ 0,100 100,100 | s 100,100 100,80",
        "2,26 5,0~ 98,0~ 95,40~ 0,100 100,100 | s 100,100 100,82",
        "18,32 -5,20~ 10,0~ 100,0~ 100,48~ 5,62~ 0,100 100,100 | s 100,100 100,76",
    ),
    "3": (
        f"5,0 95,0 40,40 {_BOWL} | s 5,0 5,18",
        "5,0 95,0 35,42 100,36~ 100,100~ 30,102~ 0,88 | s 5,0 5,18",
        f"3,0 92,0 22,48 45,34~ {_BOWL} | s 3,0 3,22",
        f"3,0 92,0 30,42 55,34~ {_BOWL} | s 3,0 3,18",
        "3,18 8,0~ 92,0~ 92,44~ 25,46 | 25,46 100,46~ 100,100~ 8,100~ 0,82",
        "3,22 5,0~ 95,0~ 95,46~ 38,46 | 38,46 100,46~ 100,100~ 3,100~ 0,76",
    ),
    "4": (
        "74,100 74,0 0,70 100,70 | s 50,100 98,100",
        "72,100 72,0 62,0 0,66 0,74 100,74 | s 48,100 96,100",
        "45,0 0,72 100,72 | 74,35 74,100 | s 52,100 96,100",
    ),
    "5": (
        f"92,0 10,0 5,48 25,36~ {_BOWL} | s 92,0 92,12",
        "90,0 18,0 8,42 100,32~ 100,100~ 30,102~ 0,88",
        f"95,0 4,0 4,40 {_BOWL}",
    ),
    "6": _SIXES,
    "7": (
        "0,0 100,0 35,100 | s 0,0 0,20",
        "0,0 100,0 45,50~ 38,100 | s 0,0 0,22",
        "0,0 100,0 40,100 | s 0,0 0,20 | s 18,100 64,100",
    ),
    "8": (
        "o 7,0~ 93,0~ 93,45~ 7,45~ | o 0,45~ 100,45~ 100,100~ 0,100~",
        "o 8,0~ 92,0~ 92,36~ 0,56~ 0,100~ 100,100~ 100,56~ 8,36~",
    ),
    "0": (_RING,),
    "1": ("50,0 50,100", "50,0 50,100", "25,16 50,0 50,100", "30,6 50,0 50,100 | s 25,100 75,100"),
    "J": (
        "78,0 78,100~ 0,100~ 0,68 | s 48,0 108,0",
        "72,0 72,100~ 0,100~ 0,72 | 35,0 108,0",
        "72,0 72,100~ 20,102~ 0,88 | s 40,0 104,0",
        "70,0 70,100~ 25,102~ 0,94 | s 30,0 110,0",
        "85,0 85,100~ 0,100~ 0,70 | 10,0 85,0",
        "75,0 75,100~ 0,100~ 0,72 16,74 | s 45,0 105,0",
    ),
    "Q": (
        "o 0,0~ 90,0~ 90,92~ 0,92~ | 48,66 105,102",
        "o 0,0~ 90,0~ 90,100~ 0,100~ | -10,70 45,58~ 75,100~ 112,98",
        "o 0,0~ 92,0~ 92,88~ 0,88~ | 45,68 58,106~ 100,104",
        "o 0,0~ 92,0~ 92,94~ 0,94~ | 5,74 55,58~ 68,106~ 108,98",
        "o 0,0~ 100,0~ 100,76~ 0,76~ | 42,76 65,100~ 108,100",
        "o 0,0~ 100,0~ 100,80~ 0,80~ | 50,80 90,100",
        "o 0,0~ 90,0~ 90,100~ 0,100~ | -14,72 40,62~ 70,88~ 112,92",
        "o 0,0~ 90,0~ 90,100~ 0,100~ | 0,78 40,56~ 62,80~ 85,102 108,96",
        "o 0,0~ 88,0~ 88,100~ 0,100~ | 55,76 108,100",
        "o 0,0~ 100,0~ 100,86~ 0,86~ | 50,86 62,104~ 98,104",
    ),
    "K": (
        "14,0 14,100 | 86,0 14,62 | 40,42 88,100 | s -6,0 36,0 | s -6,100 36,100"
        " | s 62,0 104,0 | s 64,100 108,100",
        "14,0 14,100 | 86,0 22,50 88,100 | s -6,0 36,0 | s -6,100 36,100 | s 62,0 104,0 | s 64,100 108,100",
    ),
}


def cropped(ink: Array) -> Array:
    x, y, width, height = cv2.boundingRect((ink > 60).astype(np.uint8))
    return ink[y : y + max(height, 1), x : x + max(width, 1)]


def bezier(*controls: Array) -> Array:
    t = np.linspace(0, 1, 10)[:, None]
    points = [np.asarray(control, float) for control in controls]
    while len(points) > 1:
        points = [(1 - t) * points[k] + t * points[k + 1] for k in range(len(points) - 1)]
    return points[0]


def _path(words: list[str], closed: bool, roundness: float, random: Generator) -> Array:
    points = np.array([word.rstrip("~").split(",") for word in words], float)
    points += random.normal(0, (2.0, 1.2), points.shape)
    pieces = []
    for k, (word, corner) in enumerate(zip(words, points, strict=True)):
        if not word.endswith("~"):
            pieces.append(corner[None])
            continue
        ends = []
        for other in (k - 1, (k + 1) % len(words)):
            step = points[other] - corner
            share = 0.5 if words[other].endswith("~") else 1.0
            ends.append(corner + step * min(share, roundness / (np.hypot(*(step * (0.6, 1))) + 1e-6)))
        pulled = [end + 0.58 * (corner - end) for end in ends]
        pieces.append(bezier(ends[0], *pulled, ends[1]))
    return np.concatenate(pieces + pieces[:1] * closed)


def glyph(name: str, pen: float, random: Generator, width: float | None = None) -> Array:
    """One character, with the pen's thickness and the glyph's width as shares of its height."""
    if name == "9":
        return glyph("6", pen, random)[::-1, ::-1]
    width = width or random.uniform(0.42, 0.75) * (1.15 if name in "AKQ" else 1)
    roundness, serifs = random.uniform(18, 55), random.random() < 0.75
    canvas = np.zeros((2 * SIDE, 2 * SIDE), np.uint8)
    for stroke in str(random.choice(STROKES[name])).split("|"):
        words = stroke.split()
        kind = words.pop(0) if words[0] in "so" else ""
        if kind == "s" and not serifs:
            continue
        points = _path(words, kind == "o", roundness, random) * (width, 1) * SIDE / 100 + SIDE / 2
        thickness = max(2, round(pen * SIDE * (random.uniform(0.65, 1) if kind == "s" else 1)))
        cv2.polylines(canvas, [np.array(points * 16, np.int32)], False, (255,), thickness, cv2.LINE_AA, 4)
    return cropped(canvas)


def bent(sign: Array, random: Generator) -> Array:
    """With its proportions gently changed, as from one type designer to the next."""
    padded = np.pad(sign, 8)
    height, width = padded.shape
    drift = random.normal(0, (0.03 * width, 0.022 * height), (3, 3, 2)).astype(np.float32)
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    places += cv2.resize(drift, (width, height), interpolation=cv2.INTER_CUBIC)
    return cropped(cv2.remap(padded, places[..., 0], places[..., 1], cv2.INTER_LINEAR))


def ten(one: Array, zero: Array, random: Generator) -> Array:
    """A 1 and a 0 of any origin, set close together."""
    one = cv2.resize(one, (max(2, one.shape[1] * len(zero) // len(one)), len(zero)))
    gap = np.zeros((len(zero), round(len(zero) * random.uniform(0.03, 0.2))), np.uint8)
    return np.hstack([one, gap, zero])


def _lobe(random: Generator) -> Array:
    """The right half of a heart, from the cleft to the tip."""
    cleft, shoulder, hollow = random.uniform(12, 32), random.uniform(22, 34), random.uniform(-8, 14)
    top = bezier(*np.array([(0, cleft), (6, -8), (50, -8), (50, shoulder)]))
    side = np.array([(50, shoulder), (50, shoulder + 24), (16 - hollow, random.uniform(66, 80)), (0, 100)])
    return np.concatenate([top, bezier(*side)])


def _stem(random: Generator) -> Array:
    foot, neck = random.uniform(7, 25), random.uniform(1.5, 5)
    return np.vstack([(0, 45), bezier(*np.array([(neck, 55), (neck, 92), (foot, 100)])), (0, 100)])


def _disc(x: float, y: float, radius: float) -> Array:
    turn = np.linspace(0, 2 * np.pi, 24)
    return np.stack([x + radius * np.cos(turn), y + radius * np.sin(turn)], axis=1)


def _half_pip(suit: str, random: Generator) -> list[Array]:
    if suit == "H":
        return [_lobe(random)]
    if suit == "S":
        return [(_lobe(random) - (0, 100)) * (1, -random.uniform(0.74, 0.9)), _stem(random)]
    if suit == "D":
        waist = (1 - random.uniform(-0.04, 0.28)) * np.array([25, -25]) + (0, 50)
        upper = bezier(np.array([0, 0]), waist, np.array([50, 50]))
        return [np.concatenate([upper, (upper * (1, -1) + (0, 100))[::-1]])]
    radius, low = random.uniform(20, 26), random.uniform(54, 64)
    leaves = [_disc(0, radius, radius), _disc(50 - radius, low, radius)]
    return [*leaves, _disc(0, low - 9, random.uniform(7, 16)), _stem(random)]


def pip(suit: str, random: Generator) -> Array:
    canvas = np.zeros((2 * SIDE, 2 * SIDE), np.uint8)
    for part in _half_pip(suit, random):
        for side in (-1, 1):
            points = part * (side, 1) * SIDE / 100 + (SIDE, SIDE / 2)
            cv2.fillPoly(canvas, [np.array(points * 16, np.int32)], (255,), cv2.LINE_AA, 4)
    return cropped(canvas)


def scribble(random: Generator) -> Array:
    """Lines and patches such as court artwork, wood grain and cloth break into."""
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    if random.random() < 0.35:
        noise = random.random(random.integers(3, 9, 2)).astype(np.float32)
        canvas[cv2.resize(noise, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) > random.uniform(0.3, 0.6)] = (
            255
        )
    for _ in range(random.integers(0 if canvas.any() else 1, 5)):
        points = random.uniform(2, SIDE - 2, (random.integers(2, 6), 2))
        path = np.array(bezier(*points) if random.random() < 0.5 else points, np.int32)
        shade = (int(random.uniform(130, 256)),)
        if random.random() < 0.3:
            cv2.fillPoly(canvas, [path], shade)
        cv2.polylines(canvas, [path], False, shade, int(random.integers(2, 12)), cv2.LINE_AA)
    return cropped(canvas)


def plain_shape(random: Generator) -> Array:
    """A disc, bar, wedge or ring."""
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    outline = (
        _disc(32, 32, 24),
        np.array([(8, 8), (56, 8), (56, 56), (8, 56)]),
        random.uniform(4, 60, (3, 2)),
    )[random.integers(3)]
    cv2.polylines(canvas, [np.array(outline, np.int32)], True, (255,), int(random.integers(3, 10)))
    if random.random() < 0.75:
        cv2.fillPoly(canvas, [np.array(outline, np.int32)], (255,))
    return cropped(canvas)

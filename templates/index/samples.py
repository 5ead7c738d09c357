"""Signs as a camera would see them: small, soft, skewed, noisy and crowded by other print."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from device.cards import RANKS, SUITS
from device.vision.read.index.templates import NOTHING
from device.vision.read.patches import GLYPH, PIP, Array, Descriptor
from templates.index import drawn, fonts

CANVAS = 96
SIGN_HEIGHT = 48  # on the canvas
OTHER_CHARACTERS = "CEFHILMNPSTUWXYZacefhikmnrstuvwxy$%&?#@*+=()0"
UP = np.array([[0, -1]], np.float32)


class Samples:
    def __init__(self, font_files: dict[str, Path], random: Generator) -> None:
        self._fonts = list(font_files.values())
        self._pip_font = font_files[fonts.PIP_FONT]
        self._random = random

    def glyph_patch(self, name: str) -> Array:
        random = self._random
        if name == NOTHING and random.random() < 0.12:
            return self._off_target()
        if name == NOTHING and random.random() < 0.03:
            return self._half_of_ten()
        if name == NOTHING and random.random() < 0.06:
            return self._ruled()
        if name == NOTHING:
            sign, aspect = self._not_a_glyph(), random.uniform(0.35, 1.3)
        else:
            sign = _tucked_in(drawn.bent(self._glyph(name), random), 0.22, random)
            widest = 1.25 if name in ("10", "A", "K", "Q") else 1.0
            aspect = np.clip(
                sign.shape[1] / len(sign) * random.uniform(0.65, 1.2), 0.25 if name == "1" else 0.38, widest
            )
        return self._photograph(sign, aspect, _log_uniform(9, 30, random), GLYPH, name == NOTHING)

    def pip_patch(self, name: str) -> Array:
        random = self._random
        sign = self._not_a_pip() if name == NOTHING else _tucked_in(self._pip(name), 0.45, random)
        aspect, height = random.uniform(0.62, 1.2), _log_uniform(6.5, 22, random)
        return self._photograph(sign, aspect, height, PIP, name == NOTHING)

    def _off_target(self) -> Array:
        """A true glyph, in a box that misses much of it."""
        random = self._random
        sign = self._glyph(str(random.choice(RANKS)))
        size = np.array([SIGN_HEIGHT * random.uniform(0.5, 0.9), SIGN_HEIGHT])
        picture = _exposed(_placed(sign, size, random), random.uniform(1, 3), random)
        centre = CANVAS / 2 + size * _direction(random) * random.uniform(0.33, 0.6)
        return GLYPH.patches(picture, centre[None], UP, (size * random.uniform(0.6, 1.2, 2))[None])[0]

    def _ruled(self) -> Array:
        """A plain stroke, or the corner of a frame, somewhere in a box of a glyph's shape."""
        random = self._random
        ink, x = np.zeros((CANVAS, CANVAS), np.uint8), CANVAS / 2 + random.normal(0, 6)
        top, bottom = CANVAS / 2 + np.array([-1, 1]) * random.choice([22, 24, 60], 2)
        path = [(x + random.normal(0, 3), top), (x + random.normal(0, 3), bottom)]
        if random.random() < 0.3:
            path.insert(0, (random.choice([0, CANVAS]), top))
        cv2.polylines(ink, [np.array(path, np.int32)], False, (255,), int(random.integers(2, 11)))
        size = SIGN_HEIGHT * np.array([[random.uniform(0.4, 0.8), 1]])
        return GLYPH.patches(
            _exposed(ink, random.uniform(1, 3), random), np.full((1, 2), CANVAS / 2), UP, size
        )[0]

    def _half_of_ten(self) -> Array:
        random = self._random
        size = np.array([SIGN_HEIGHT * random.uniform(0.65, 1.1), SIGN_HEIGHT])
        picture = _exposed(_placed(self._glyph("10"), size, random), random.uniform(1, 3), random)
        share = random.uniform(0.15, 0.35)
        centre = CANVAS / 2 - size * ((1 - share) / 2, 0)
        return GLYPH.patches(picture, centre[None], UP, (size * (share, 1))[None])[0]

    def _glyph(self, name: str) -> Array:
        random = self._random
        if (name in RANKS or name == "0") and random.random() < 0.5:
            pen = _log_uniform(0.05, 0.21, random)
            if name != "10":
                return drawn.glyph(name, pen, random)
            zero = drawn.glyph("0", pen, random, random.uniform(0.28, 0.55))
            return drawn.ten(drawn.glyph("1", pen, random), zero, random)
        font = self._fonts[random.integers(len(self._fonts))]
        if name == "10":
            one = fonts.character(font, str(random.choice(list("11I"))))
            sign = drawn.ten(one, fonts.character(font, "0"), random)
        else:
            sign = fonts.character(font, name)
        bolder = np.ones(random.integers(1, 5, 2), np.uint8)
        return drawn.cropped(cv2.dilate(np.pad(sign, 4), bolder))

    def _pip(self, suit: str) -> Array:
        if self._random.random() < 0.1:
            return fonts.character(self._pip_font, fonts.PIP_CHARACTERS[suit])
        return drawn.pip(suit, self._random)

    def _not_a_glyph(self) -> Array:
        random = self._random
        kind, rank = random.random(), str(random.choice(RANKS))
        if kind < 0.3:
            return drawn.scribble(random)
        if kind < 0.35:
            return drawn.plain_shape(random)
        if kind < 0.4:
            return self._merged_pips()
        if kind < 0.55:
            pip = _turned(
                self._pip(str(random.choice(SUITS))), random.choice([0, 180, random.uniform(0, 360)])
            )
            return pip if random.random() < 0.6 else _part_of(pip, random)
        if kind < 0.6:
            return self._glyph("0")
        if kind < 0.72:
            return self._glyph(str(random.choice(list(OTHER_CHARACTERS))))
        if kind < 0.78:
            return _part_of(self._glyph(rank), random)
        # Upside down, these are ranks too, or too like one.
        most = 135 if rank in ("6", "8", "9", "2", "5", "Q") else 180
        return _turned(self._glyph(rank), random.uniform(40, most) * random.choice([-1, 1]))

    def _merged_pips(self) -> Array:
        random = self._random
        large = np.pad(self._pip(str(random.choice(SUITS))), drawn.SIDE)
        shrink = random.uniform(0.4, 1)
        shift = len(large) * (1 - shrink) / 2 + drawn.SIDE * (1 + shrink) * 0.4 * _direction(random)
        small = cv2.warpAffine(large, np.column_stack([shrink * np.eye(2), shift]), large.shape[::-1])
        return _turned(drawn.cropped(np.maximum(large, small)), random.choice([0, random.uniform(0, 360)]))

    def _not_a_pip(self) -> Array:
        random = self._random
        kind = random.random()
        if kind < 0.45:
            return drawn.scribble(random)
        if kind < 0.6:
            return drawn.plain_shape(random)
        if kind < 0.8:
            return _turned(self._glyph(str(random.choice(RANKS))), random.uniform(0, 360))
        return _turned(self._pip(str(random.choice(list("SHC")))), random.uniform(50, 310))

    def _photograph(self, sign: Array, aspect: float, height: float, by: Descriptor, junk: bool) -> Array:
        random = self._random
        size = np.array([SIGN_HEIGHT * aspect, SIGN_HEIGHT])
        ink = _placed(sign, size, random)
        x, y, width, tall = cv2.boundingRect((ink > 0.3 * ink.max()).astype(np.uint8))
        for _ in range(random.choice([0, 0, 1, 2, 3 if junk else 1])):
            _add_neighbour(ink, (x, y, x + width, y + tall), random)
        side = round(CANVAS * height / SIGN_HEIGHT)
        shrink = side / CANVAS
        blur = random.uniform(0.3, 0.55 + height / 20)
        if random.random() < 0.2:
            ink = _shaken(ink, random)
        picture = _exposed(cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA), blur, random)
        # The reader's boxes come from thresholded pixels, so they are a little off.
        slack = 0.3 + 0.015 * height
        centre = np.array([x + width / 2, y + tall / 2]) * shrink - 0.5 + random.normal(0, slack, 2) * 0.8
        size = np.array([width, tall]) * shrink + random.normal(0.3, 1.5 * slack, 2)
        return by.patches(picture, centre[None], UP, np.maximum(size, 2)[None])[0]


def _log_uniform(low: float, high: float, random: Generator) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def _direction(random: Generator) -> Array:
    angle = random.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _tucked_in(sign: Array, most: float, random: Generator) -> Array:
    """Now and then with its right side under the next card of a fan."""
    if random.random() > 0.15:
        return sign
    return drawn.cropped(sign[:, : round(sign.shape[1] * (1 - random.uniform(0.05, most)))])


def _turned(sign: Array, degrees: float) -> Array:
    padded = np.pad(sign, drawn.SIDE // 2)
    height, width = padded.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), float(degrees), 1)
    return drawn.cropped(cv2.warpAffine(padded, turn, (width, height)))


def _part_of(sign: Array, random: Generator) -> Array:
    """What a covering card or a threshold leaves: too little to name."""
    keep = random.uniform(0.25, 0.5)
    rows, columns = (max(2, round(keep * n)) for n in sign.shape)
    return drawn.cropped((sign[:rows], sign[-rows:], sign[:, :columns])[random.integers(3)])


def _placed(sign: Array, size: Array, random: Generator) -> Array:
    """The sign in the middle of the canvas, a little turned, and skewed as by a tilted camera."""
    angle, skew = random.normal(0, 0.085), random.normal(0, 0.13)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    shape = np.array(sign.shape[::-1])
    linear = turn @ np.array([[1, 0], [skew, 1]]) @ np.diag(size / shape)
    shift = CANVAS / 2 - linear @ (shape / 2)
    return cv2.warpAffine(np.ascontiguousarray(sign), np.column_stack([linear, shift]), (CANVAS, CANVAS))


def _add_neighbour(ink: Array, box: tuple[int, int, int, int], random: Generator) -> None:
    """A frame line, card edge or other pip close by."""
    left, top, right, bottom = box
    gap, shade = int(random.integers(1, 10)), (int(random.uniform(60, 256)),)
    outward = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)][random.choice(4, p=[0.4, 0.25, 0.25, 0.1])])
    half = np.array([right - left, bottom - top]) / 2
    edge = np.array([left, top]) + half + outward * (half + gap)
    along = outward[::-1] + random.normal(0, 0.06, 2)
    if random.random() < 0.5:
        radius = int(random.integers(10, 26))
        centre = edge + outward * radius + along * random.normal(0, 12)
        cv2.circle(ink, np.array(centre, np.int32).tolist(), radius, shade, -1)
    else:
        thickness = int(random.integers(1, 7))
        ends = [edge + outward * thickness / 2 + along * reach for reach in (random.uniform(-70, 10), 70)]
        cv2.polylines(ink, [np.array(ends, np.int32)], False, shade, thickness)


def _shaken(ink: Array, random: Generator) -> Array:
    streak, reach = np.zeros((13, 13), np.float32), _direction(random) * random.uniform(2, 5.5)
    cv2.polylines(streak, [np.rint([6 - reach, 6 + reach]).astype(np.int32)], False, (1,))
    return cv2.filter2D(ink, -1, streak / streak.sum())


def _exposed(ink: Array, blur: float, random: Generator) -> Array:
    """Dark on light, through a lens, a camera's sharpening and tone curve, and noise."""
    soft = cv2.GaussianBlur(ink.astype(np.float32) / 255, (0, 0), blur)
    soft += random.choice([0, random.uniform(0, 1.2)]) * (soft - cv2.GaussianBlur(soft, (0, 0), 1.3))
    soft = np.clip(soft, 0, 1) ** _log_uniform(0.7, 1.5, random)
    noise = cv2.GaussianBlur(random.standard_normal(ink.shape, np.float32), (0, 0), 0.7)
    soft += noise * _log_uniform(0.008, 0.1, random) * soft.max()
    return np.clip(245 - 200 * soft, 0, 255).astype(np.uint8)

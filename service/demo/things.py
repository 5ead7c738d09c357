"""What can lie on or hover over the demo table. Positions are pixels; angles are degrees clockwise."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon
from service.demo.art import arms
from service.demo.art.cards import CORNER_MM, HEIGHT_MM, WIDTH_MM, Deck, card_picture
from service.demo.art.lettering import lettering
from service.demo.art.pen import Canvas, Colour, rounded_box
from service.demo.art.props import CHIP_MM, chip_picture, mug_picture

CARD_SHAPE = HEIGHT_MM / WIDTH_MM
_DRAWN_PER_MM = 7.0  # artwork is drawn at least this finely, then reduced
_SPARE_DETAIL = 1.4  # a sprite is this much finer than the picture, so that turning it costs no sharpness
_WHITE: Colour = (255, 255, 255)


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: Image  # BGRA, the colours already multiplied by the alpha
    anchor: Point  # the pixel that goes at its thing's centre
    zoom: float = 1.0
    soft: bool = False  # so blurred that it needs no interpolation
    coarseness: int = 1  # it is drawn into the picture this much smaller, and then enlarged


@dataclass(frozen=True)
class DrawnCard:
    name: str  # such as "10H", or "back"
    centre: Point
    angle: float = 0.0
    width: float = 120.0
    deck: Deck = Deck()

    @property
    def corners(self) -> Polygon:
        """Clockwise from the card's own top left."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = self.width / 2, self.width * CARD_SHAPE / 2
        return tuple(
            (self.centre[0] + dx * cos - dy * sin, self.centre[1] + dx * sin + dy * cos)
            for dx, dy in ((-x, -y), (x, -y), (x, y), (-x, y))
        )

    def sprite(self) -> Sprite:
        return _card_sprite(self.name, self.deck, self.width / WIDTH_MM)


@dataclass(frozen=True)
class Chip:
    value: int  # 5, 10 or 25
    centre: Point
    angle: float = 0.0
    card_width: float = 120.0  # of the cards beside it, which sets its size

    def sprite(self) -> Sprite:
        return _chip_sprite(self.value, self.card_width / WIDTH_MM)


@dataclass(frozen=True)
class Mug:
    centre: Point
    angle: float = 0.0  # at 0 the handle points right
    card_width: float = 120.0

    def sprite(self) -> Sprite:
        return _mug_sprite(self.card_width / WIDTH_MM)


@dataclass(frozen=True)
class Arm:
    centre: Point  # of the hand
    angle: float = 180.0  # at 0 the fingers point up, so this one comes from the top
    card_width: float = 120.0
    skin: Colour = arms.SKINS[1]
    sleeve: Colour | None = None
    nearness: float = 1.0  # how much larger it looks for being raised towards the lens
    textured: bool = False  # mottled skin, a watch, a checked sleeve, and a shadow cast to one side

    def sprite(self) -> Sprite:
        sprite = _arm_sprite(self.skin, self.sleeve, self.card_width / WIDTH_MM, self.textured)
        return sprite if self.nearness == 1 else replace(sprite, zoom=sprite.zoom * self.nearness, soft=False)


@dataclass(frozen=True)
class Sign:
    """Light lettering on a dark tag."""

    text: str
    centre: Point
    height: float
    angle: float = 0.0

    def sprite(self) -> Sprite:
        letters = lettering(self.text)
        width = 0.56 * letters.shape[1] / letters.shape[0] + 0.6
        face, mask = (Canvas.blank(width, 1, self.height, colour) for colour in ((26, 24, 24), (0, 0, 0)))
        face.stamp(letters, (0, 0), 0.56, (60, 200, 250))
        mask.fill(rounded_box(width - 0.04, 0.96, 0.2), _WHITE)
        return _cut_out(face.image, mask.image[..., 0], 1.0, shadow=1.0)


Thing = DrawnCard | Chip | Mug | Arm | Sign


class Smeared(NamedTuple):
    """A thing that moved this far while the shutter was open."""

    thing: Thing
    by: Point


def _cut_out(colours: Image, mask: Image, zoom: float, shadow: float, cast: int = 0) -> Sprite:
    """The masked part, with a shadow round it that is about `shadow` pixels wide and `cast` to its right."""
    pad = math.ceil(3 * shadow) + cast
    colours, mask = (
        cv2.copyMakeBorder(part, pad, pad, pad, pad, cv2.BORDER_CONSTANT) for part in (colours, mask)
    )
    shade = cv2.multiply(
        np.roll(cv2.GaussianBlur(mask, (0, 0), shadow), cast, axis=1), 255 - mask, scale=0.62 / 255
    )
    planes = [cv2.multiply(plane, mask, scale=1 / 255) for plane in cv2.split(colours)]
    return Sprite(
        cv2.merge([*planes, cv2.add(mask, shade)]), ((mask.shape[1] - 1) / 2, (mask.shape[0] - 1) / 2), zoom
    )


def _flat_sprite(artwork: Image, width: float, height: float, corner: float, per_mm: float) -> Sprite:
    mask = Canvas.blank(width, height, artwork.shape[1] / width, (0, 0, 0))
    mask.fill(rounded_box(width, height, corner), _WHITE)
    size = round(width * per_mm * _SPARE_DETAIL), round(height * per_mm * _SPARE_DETAIL)
    colours, alpha = (
        cv2.resize(part, size, interpolation=cv2.INTER_AREA) for part in (artwork, mask.image[..., 0])
    )
    return _cut_out(colours, alpha, width * per_mm / size[0], shadow=max(1.0, 0.6 * per_mm))


@lru_cache(maxsize=24)
def _card_sprite(name: str, deck: Deck, per_mm: float) -> Sprite:
    artwork = card_picture(name, deck, max(_DRAWN_PER_MM, per_mm * _SPARE_DETAIL))
    return _flat_sprite(artwork, WIDTH_MM, HEIGHT_MM, CORNER_MM, per_mm)


@lru_cache(maxsize=4)
def _chip_sprite(value: int, per_mm: float) -> Sprite:
    return _flat_sprite(chip_picture(value, _DRAWN_PER_MM), CHIP_MM, CHIP_MM, CHIP_MM / 2, per_mm)


@lru_cache(maxsize=1)
def _mug_sprite(per_mm: float) -> Sprite:
    return _cut_out(*mug_picture(per_mm), 1.0, shadow=3 * per_mm, cast=round(6 * per_mm))


@lru_cache(maxsize=2)
def _arm_sprite(skin: Colour, sleeve: Colour | None, per_mm: float, textured: bool) -> Sprite:
    # An arm is nearer the lens than the table is, so it is a little out of focus.
    coarseness = 2 if textured else 1  # its wide shadow would make it dear
    per_mm /= coarseness
    artwork = arms.arm_picture(skin, sleeve, per_mm, textured)
    colours, mask = (cv2.GaussianBlur(part, (0, 0), 1.0) for part in artwork)
    sprite = _cut_out(colours, mask, 1.0, shadow=5 * per_mm, cast=round(22 * per_mm) if textured else 0)
    x, y = sprite.anchor
    palm = x, y + (arms.PALM_MM - arms.LENGTH_MM / 2) * per_mm
    return Sprite(sprite.pixels, palm, coarseness, soft=True, coarseness=coarseness)


def placement(thing: Thing, sprite: Sprite) -> Image:
    """The affine map from the sprite's pixels to the table's."""
    turn = cv2.getRotationMatrix2D(sprite.anchor, -thing.angle, sprite.zoom)
    turn[:, 2] += np.subtract(thing.centre, sprite.anchor)
    return turn

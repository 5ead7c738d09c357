"""The camera's picture with the state drawn on it, as a JPEG. Plain functions: no threads, no Flask.

Sizes are given for a picture whose long side is 1280, which a phone shows at about a third of that.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.geometry import Point, Polygon, bounds, centre, scaled
from device.vision.draw import FACE_DOWN, READ, UNREAD, Colour, draw_outline
from service.settings.schema import TableSettings
from service.table.state import CardState, State
from service.web import captions
from service.web.captions import Line
from service.web.tags import Box, box_for, paste, tag


@dataclass(frozen=True)
class Quality:
    most_pixels: int
    jpeg: int


FULL = Quality(1280 * 720, 70)
LIGHT = Quality(640 * 360, 55)

_LARGE, _SMALL, _CARD, _GAP = 58, 34, 34, 6  # heights of tags, and the space between them
_ROOMY_HANDS = 4  # with more hands than this, their tags shrink to fit
_DASH = 18
_DRAWN_KEYS = ("status", "source", "dealer", "hands", "seats", "insurance")


def render_jpeg(
    picture: Image | None, state: State, table: TableSettings, quality: Quality = FULL, overlay: bool = True
) -> bytes:
    """The whole cost of one streamed frame. `picture` is None without a camera, and is never changed."""
    if picture is None:
        canvas = _no_camera(quality)
    else:
        canvas = _reduced(picture, quality.most_pixels)
        if overlay:
            canvas = canvas.copy() if canvas is picture else canvas
            draw_state(canvas, state, table)
    return cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, quality.jpeg))[1].tobytes()


def drawn_from(state: State, table: TableSettings) -> object:
    """While this stays equal, so does the overlay."""
    shown = [value for key, value in state.items() if key in _DRAWN_KEYS]
    return shown, round(state["fps"]), state["practice"] is None, table


def draw_state(canvas: Image, state: State, table: TableSettings) -> None:
    sheet = _Sheet(canvas)
    practice = table.practice or state["practice"] is not None
    _draw_zones(sheet, table)
    _draw_cards(sheet, state)
    _draw_notices(sheet, state, practice)
    dealer, hands = state["dealer"], state["hands"]
    if dealer["cards"] or dealer["backs"]:
        dealt = _points(dealer["cards"]) + tuple(point for back in dealer["backs"] for point in back)
        middle = centre(table.dealer_zone) if table.dealer_zone else (0.5, table.dealer_line / 2)
        sheet.caption(dealt or (middle,), *captions.dealer_lines(state, practice), size=0.8, beside=True)
    zones = {seat["seat"]: seat["zone"] for seat in state["seats"] if seat["zone"]}
    size = min(1.0, math.sqrt(_ROOMY_HANDS / max(1, len(hands))))
    for hand in hands:
        # Cards that were all added by hand lie nowhere.
        where = _points(hand["cards"]) or (centre(zones.get(hand["seat"], ((0.5, 0.8),))),)
        sheet.caption(where, *captions.hand_lines(hand, practice), size=size)


class _Sheet:
    """A canvas in 0-to-1 coordinates, which remembers what is on it so that captions can keep clear."""

    def __init__(self, canvas: Image) -> None:
        self.canvas = canvas
        self.height, self.width = canvas.shape[:2]
        self.zoom = max(self.width, self.height) / 1280
        self._cards: list[Box] = []
        self._tags: list[Box] = []

    def pixels(self, polygon: Polygon) -> Polygon:
        return scaled(polygon, self.width, self.height)

    def outline_card(self, corners: Polygon, colour: Colour) -> None:
        draw_outline(self.canvas, self.pixels(corners), colour)
        left, top, right, bottom = map(round, bounds(self.pixels(corners)))
        self._cards.append((left, top, right, bottom))

    def outline_zone(self, zone: Polygon, colour: Colour) -> None:
        if zone:
            cv2.polylines(self.canvas, [np.rint(self.pixels(zone)).astype(np.int32)], True, colour)

    def write(self, line: Line, height: float, at: Point, align: Point = (0, 0)) -> None:
        """`at` is in pixels. An `align` of (1, -1) puts the tag to its right and above it."""
        if line:
            label = tag(line, round(height * self.zoom))
            middle = at[0] + align[0] * label.size[0] / 2, at[1] + align[1] * label.size[1] / 2
            self._tags.append(box_for(label, middle, self.canvas))
            paste(self.canvas, label, self._tags[-1])

    def caption(self, around: Polygon, large: Line, small: Line, size: float, beside: bool = False) -> None:
        """Two lines next to some cards, on whichever side they cover least."""
        gap = _GAP * self.zoom
        lines = [(line, tall * size) for line, tall in ((large, _LARGE), (small, _SMALL)) if line]
        sizes = [tag(line, round(tall * self.zoom)).size for line, tall in lines]
        width, height = max(wide for wide, _ in sizes), sum(tall + gap / 2 for _, tall in sizes)
        left, top, right, bottom = bounds(self.pixels(around))
        x, y = (left + right - width) / 2, (top + bottom - height) / 2
        above = top - _CARD * self.zoom - gap - height
        ends = [(x, bottom + gap), (x, above), (x, bottom + gap + height), (x, above - height)]
        sides = [(right + 2 * gap, y), (left - 2 * gap - width, y)]
        boxes = [self._inside(spot, width, height) for spot in (sides + ends if beside else ends + sides)]
        left, top, right, _ = min(boxes, key=self._covered)
        for (line, tall), (_, pixels) in zip(lines, sizes, strict=True):
            self.write(line, tall, ((left + right) / 2, top), align=(0, 1))
            top += pixels + gap / 2

    def _inside(self, corner: Point, width: float, height: float) -> Box:
        left = round(max(0, min(corner[0], self.width - width)))
        top = round(max(0, min(corner[1], self.height - height)))
        return left, top, left + round(width), top + round(height)

    def _covered(self, box: Box) -> int:
        """Hiding another tag is far worse than hiding part of a card."""
        return 10 * sum(_shared(box, other) for other in self._tags) + sum(
            _shared(box, card) for card in self._cards
        )


def _shared(first: Box, second: Box) -> int:
    across = min(first[2], second[2]) - max(first[0], second[0])
    return 0 if across <= 0 else across * max(0, min(first[3], second[3]) - max(first[1], second[1]))


def _points(cards: list[CardState]) -> Polygon:
    return tuple(point for card in cards for point in card["corners"] or ())


def _draw_zones(sheet: _Sheet, table: TableSettings) -> None:
    for zone in (table.region, table.dealer_zone, table.discard, *table.seats):
        sheet.outline_zone(zone, captions.MUTED)
    if table.discard:
        sheet.write((captions.plain("DISCARD", captions.MUTED),), 26, centre(sheet.pixels(table.discard)))
    if not table.dealer_zone:
        y, dash = round(table.dealer_line * sheet.height), max(2, round(_DASH * sheet.zoom))
        dashes = np.arange(sheet.width) // dash % 2 == 0
        sheet.canvas[y : y + max(1, round(2 * sheet.zoom)), dashes] = captions.MUTED


def _draw_cards(sheet: _Sheet, state: State) -> None:
    holders = [state["dealer"]["cards"], *(hand["cards"] for hand in state["hands"])]
    cards = [(card, card["corners"]) for held in holders for card in held if card["corners"]]
    for back in state["dealer"]["backs"]:
        sheet.outline_card(back, FACE_DOWN)
    for card, corners in cards:
        sheet.outline_card(corners, READ if card["rank"] else UNREAD)
    # Above a corner: overlapped cards share their middles, and the printed index stays in view.
    for card, corners in sorted(cards, key=lambda pair: pair[0]["rank"] is None):
        corner = min(sheet.pixels(corners), key=sum)
        height = _CARD if card["rank"] else _LARGE
        sheet.write(captions.card_line(card), height, (corner[0] + 12 * sheet.zoom, corner[1]), (0, -1))


def _draw_notices(sheet: _Sheet, state: State, practice: bool) -> None:
    edge = 2 * _GAP * sheet.zoom
    if state["source"] == "demo":
        sheet.write(captions.DEMO, _SMALL + _GAP, (edge, edge), (1, 1))
    corner = (captions.plain("PRACTICE"),) if practice else ()
    corner += (captions.plain(f"{round(state['fps'])} fps", captions.MUTED),)
    sheet.write(corner, _SMALL, (sheet.width - edge, edge), (-1, 1))
    sheet.write(captions.warning_line(state["status"]), _LARGE, (sheet.width / 2, sheet.height * 0.42))


def _no_camera(quality: Quality) -> Image:
    height = round(math.sqrt(quality.most_pixels * 9 / 16))
    sheet = _Sheet(np.full((height, height * 16 // 9, 3), captions.GROUND, np.uint8))
    middle = sheet.width / 2, sheet.height / 2
    sheet.write(captions.NO_CAMERA, 2.5 * _LARGE, middle, (0, -1))
    sheet.write(captions.NO_CAMERA_HINT, _LARGE, middle, (0, 1))
    return sheet.canvas


def _reduced(picture: Image, most_pixels: int) -> Image:
    """Linear, because area averaging would cost more than all the rest."""
    height, width = picture.shape[:2]
    shrink = math.sqrt(most_pixels / (width * height))
    if shrink >= 1:
        return picture
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)

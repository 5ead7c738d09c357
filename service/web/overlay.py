"""The camera's picture with the state drawn on it, as a JPEG. Plain functions: no threads, no Flask."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from device.camera.base import Image
from device.camera.frames import STREAMED_PIXELS, copy_within, within_pixels
from device.geometry import Point, Polygon, centre
from device.vision.draw import FACE_DOWN, READ, UNREAD
from service.settings.schema import TableSettings
from service.table.state import CardState, State
from service.web import captions
from service.web.sheet import Sheet
from service.web.tags import filled


@dataclass(frozen=True)
class Quality:
    most_pixels: int
    jpeg: int


FULL = Quality(STREAMED_PIXELS, 65)
LIGHT = Quality(640 * 360, 55)

_LARGE, _DEALER, _SMALL, _TINY = 60, 46, 34, 26  # heights of tags
_WIDE_CARD = 95  # narrower cards get tiny labels, as full ones would cover each other
_EDGE = 12
_DASH = 18
_APART = 0.14  # of the picture: the least room that a hand's caption needs
_SPARE_SPOTS = tuple(((column + 0.5) / 7, y) for y in (0.8, 0.62, 0.44, 0.26) for column in range(7))
_DRAWN_KEYS = ("status", "hint", "dealer", "hands", "seats", "insurance")


def render_jpeg(
    picture: Image | None, state: State, table: TableSettings, quality: Quality = FULL, overlay: bool = True
) -> bytes:
    """The whole cost of one streamed frame."""
    return encode(render(picture, state, table, quality.most_pixels, overlay), quality)


def encode(canvas: Image, quality: Quality) -> bytes:
    return cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, quality.jpeg))[1].tobytes()


def render(
    picture: Image | None, state: State, table: TableSettings, most_pixels: int, overlay: bool = True
) -> Image:
    """Always a new picture. `picture` is None without a camera."""
    if picture is None:
        return _no_camera(state, table, most_pixels)
    if not overlay:
        return copy_within(picture, most_pixels)
    sheet = Sheet(within_pixels(picture, most_pixels))
    _draw_state(sheet, state, table)
    return sheet.canvas


def drawn_from(state: State, table: TableSettings) -> object:
    """While this stays equal, so does the overlay."""
    shown = [value for key, value in state.items() if key in _DRAWN_KEYS]
    return shown, round(state["fps"]), state["practice"] is None, captions.is_starting(state), table


def _draw_state(sheet: Sheet, state: State, table: TableSettings) -> None:
    practice = table.practice or state["practice"] is not None
    _draw_cards(sheet, state)
    _draw_zones(sheet, table)
    _label_cards(sheet, state)
    _draw_notices(sheet, state, practice, table.language)
    _caption_dealer(sheet, state, table, practice)
    _caption_hands(sheet, state, practice, table.language)


def _caption_dealer(sheet: Sheet, state: State, table: TableSettings, practice: bool) -> None:
    dealer = state["dealer"]
    if dealer["cards"] or dealer["backs"]:
        dealt = _points(dealer["cards"]) + tuple(point for back in dealer["backs"] for point in back)
        middle = centre(table.dealer_zone) if table.dealer_zone else (0.5, table.dealer_line / 2)
        large, small = captions.dealer_lines(state, practice, table.language)
        sheet.caption(dealt or (middle,), [(large, _DEALER), (small, _SMALL)], beside=True)


def _caption_hands(sheet: Sheet, state: State, practice: bool, language: str) -> None:
    places = hand_places(state)
    middles = [centre(sheet.pixels(place)) for place in places]
    for hand, place, middle in zip(state["hands"], places, middles, strict=True):
        # No wider than the way to the next hand, so that a move is never taken for a neighbour's.
        room = min((math.dist(middle, other) for other in middles if other is not middle), default=math.inf)
        large, small = captions.hand_lines(hand, practice, language)
        sheet.caption(place, [(large, _LARGE), (small, _SMALL)], widest=room)


def hand_places(state: State) -> list[Polygon]:
    """Cards that were all added by hand lie nowhere, so a free spot by the seat, or in order, must do."""
    zones = {seat["seat"]: seat["zone"] for seat in state["seats"] if seat["zone"]}
    places = [_points(hand["cards"]) for hand in state["hands"]]
    for order, hand in enumerate(state["hands"]):
        if not places[order]:
            in_order = (((order + 0.5) / len(places), 0.8),)
            taken = [centre(place) for place in places if place]
            places[order] = (_free_spot(centre(zones.get(hand["seat"], in_order)), taken),)
    return places


def _free_spot(wanted: Point, taken: list[Point]) -> Point:
    """In the same row if it can be, since a caption above other cards would pass for theirs."""
    spots = [wanted, *sorted(_SPARE_SPOTS, key=lambda spot: (-spot[1], abs(spot[0] - wanted[0])))]
    return next((spot for spot in spots if all(math.dist(spot, other) >= _APART for other in taken)), wanted)


def _points(cards: list[CardState]) -> Polygon:
    return tuple(point for card in cards for point in card["corners"] or ())


def _draw_zones(sheet: Sheet, table: TableSettings) -> None:
    zones = [("region", table.region), ("discard", table.discard)]
    zones += [] if table.find_dealer else [("dealer", table.dealer_zone)]
    for kind, zone in zones + [("seat", seat) for seat in table.seats]:
        sheet.outline_zone(zone, captions.ZONES[kind])
    if table.discard:
        label = captions.plain(captions.word(table.language, "discard"), captions.MUTED)
        sheet.write((label,), _TINY, centre(sheet.pixels(table.discard)))
    if not (table.dealer_zone or table.find_dealer):
        y, dash = round(table.dealer_line * sheet.height), max(2, round(_DASH * sheet.zoom))
        dashes = np.arange(sheet.width) // dash % 2 == 0
        sheet.canvas[y : y + max(1, round(2 * sheet.zoom)), dashes] = captions.MUTED


def _placed_cards(state: State) -> list[tuple[CardState, Polygon]]:
    """In the order dealt, with the unread ones last so that nothing covers their marks."""
    cards = [*state["dealer"]["cards"], *(card for hand in state["hands"] for card in hand["cards"])]
    cards.sort(key=lambda card: (card["rank"] is None, card["id"]))
    return [(card, card["corners"]) for card in cards if card["corners"]]


def _draw_cards(sheet: Sheet, state: State) -> None:
    for back in state["dealer"]["backs"]:
        sheet.outline_card(back, FACE_DOWN)
    for card, corners in _placed_cards(state):
        sheet.outline_card(corners, READ if card["rank"] else UNREAD)


def _label_cards(sheet: Sheet, state: State) -> None:
    """Above a corner: overlapped cards share their middles, and the printed index stays in view."""
    for card, corners in _placed_cards(state):
        outline = sheet.pixels(corners)
        wide = math.dist(outline[0], outline[1]) / sheet.zoom
        height = _LARGE if card["rank"] is None else _SMALL if wide >= _WIDE_CARD else _TINY
        sheet.label(captions.card_line(card), height, min(outline, key=sum))


def _draw_notices(sheet: Sheet, state: State, practice: bool, language: str) -> None:
    edge = _EDGE * sheet.zoom
    sheet.write(captions.corner_line(state, practice, language), _SMALL, (edge, edge), (1, 1))
    sheet.write(captions.warning_line(state, language), _LARGE, (sheet.width / 2, sheet.height * 0.42))


def _no_camera(state: State, table: TableSettings, most_pixels: int) -> Image:
    height = round(math.sqrt(most_pixels * 9 / 16))
    sheet = Sheet(filled(height * 16 // 9, height, captions.GROUND))
    middle = sheet.width / 2, sheet.height / 2
    title, hint = captions.no_picture_lines(state, table.language)
    sheet.write(title, 1.6 * _LARGE, middle, (0, -1))
    sheet.write(hint, _LARGE, middle, (0, 1))
    return sheet.canvas

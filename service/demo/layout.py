"""Where people sit and cards are laid. Distances are in card widths unless they say pixels."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from device.geometry import Point, contains
from service.demo.art.cards import Deck
from service.demo.perspective import in_view
from service.demo.plan import Plan

_TABLE_SHARE = 0.94  # of the table's width
_LARGEST_CARD = 0.155  # of the table's depth
_SMALLEST_STANDARD_CARD = 80  # pixels; below it the table uses jumbo indices
_HANDS_ROOM = {1: 4, 2: 4, 3: 3}  # hands that fit at one seat, by the number of seats; else two
_TIGHTEST_HANDS, _LOOSEST_HANDS = 1.6, 2.5
_STEP = (0.36, -0.26)  # shows the top left index of the card below
_STEEP_STEP = (0.28, -0.45)
_FAN_DEGREES = 7.0
_DEALER_ROW, _PLAYERS_EDGE = 0.19, 0.4  # of the table's depth
_NEAREST_TO_ROW = 1.6  # between the middles of a player's card and the dealer's
_ROUND_RIM = 1.35  # from the table's edge to a first card
_ROUND_PLACE = 5.0  # along the rim, for each person


class Spot(NamedTuple):
    """A point of the table, and the way that the cards there face."""

    origin: Point
    angle: float
    card_width: float

    def at(self, right: float, down: float = 0.0) -> Point:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return (
            self.origin[0] + self.card_width * (right * cos - down * sin),
            self.origin[1] + self.card_width * (right * sin + down * cos),
        )


class Chair(NamedTuple):
    shoulder: Point
    away: Point  # where the fingers are when out of view


class Layout(ABC):
    """The table is a rectangle that the camera sees whole. A place is where one person sits."""

    card_width: float
    places: int
    hands_room: int
    row_room: float  # the farthest that the dealer's row may reach from the upcard
    _hand_pitch: float

    def __init__(self, size: tuple[int, int], seats: int, plan: Plan) -> None:
        self.size, self.seats, self._plan = size, seats, plan
        self.view = in_view(size, plan.look.tilt)
        _, _, (right, self._near), (self._left, _) = self.view
        self._far = size[1] / 2 * (1 - math.cos(math.radians(plan.look.tilt)) ** -0.5)
        self._width, self._depth = right - self._left, self._near - self._far

    @property
    def deck(self) -> Deck:
        return self._plan.deck or Deck("standard" if self.card_width >= _SMALLEST_STANDARD_CARD else "jumbo")

    @property
    def mug(self) -> Point:
        """In the far left corner, where a tilted camera sees more of the table."""
        (far_left, top), y = self.view[0], self._far + 0.6 * self.card_width
        return float(np.interp(y, (top, self._near), (far_left, self._left))) + self.card_width, y

    @abstractmethod
    def dealer_place(self, number: int) -> int | None:
        """In that round. None is a dealer who never plays."""

    @abstractmethod
    def players(self, number: int) -> list[int]:
        """The places that are dealt to in that round, in order."""

    @abstractmethod
    def angle(self, place: int) -> float: ...

    @abstractmethod
    def chip(self, place: int) -> Point: ...

    @abstractmethod
    def dealer_row(self, place: int | None) -> Spot:
        """Its middle."""

    @abstractmethod
    def chair(self, place: int | None) -> Chair: ...

    @abstractmethod
    def _in_front(self, place: int, right: float) -> Point:
        """Where first cards lie, this far to the right of the place's middle."""

    @abstractmethod
    def _too_far(self, place: int, last: Point, down: float) -> bool:
        """A step from the last card would leave the hand's own ground."""

    def first_card(self, place: int, order: int = 0, hands: int = 1) -> Point:
        """For the hand that is `order` from the left among the place's `hands`."""
        return self._in_front(place, (order - (hands - 1) / 2) * self._hand_pitch - self._step(hands)[0])

    def _step(self, hands: int) -> Point:
        if hands == 1 or self._hand_pitch >= _LOOSEST_HANDS:
            return _STEEP_STEP if self._plan.stepping_up else _STEP
        # With no room sideways a hand grows as a column, which shows the bottom right indices.
        return 0.04, -0.6 if self.deck.style == "jumbo" else -0.46

    def next_card(self, place: int, last: Point, hands: int, across: bool = False) -> Point:
        right, down = self._step(hands)
        if across:  # a card laid sideways is wider and less tall
            right, down = (right + 0.2, down - 0.3) if right > 0.1 else (right, down - 0.25)
        if self._too_far(place, last, down):
            right, down = _STEP[0] + 0.2 * across, 0.0
        return Spot(last, self.angle(place), self.card_width).at(right, down)

    def is_own_ground(self, place: int, at: Point) -> bool:
        """A card lying there can be taken for that place's, and for nobody else's."""
        places = {other: math.dist(at, self._in_front(other, 0)) for other in range(self.places)}
        own = places.pop(place) + self.card_width
        return own < min(places.values(), default=math.inf) and not self._too_far(place, at, 0)

    def _chair_behind(self, spot: Spot) -> Chair:
        out = 0.0
        while contains(self.view, spot.at(0, out)):
            out += 0.25
        return Chair(spot.at(0.6, out + 5), spot.at(0.9, out + 1.7))


class Row(Layout):
    """The dealer stands at the far side, and the players sit along the near one."""

    def __init__(self, size: tuple[int, int], seats: int, plan: Plan) -> None:
        super().__init__(size, seats, plan)
        self.places, self.hands_room = seats, plan.hands_room or _HANDS_ROOM.get(seats, 2)
        self._seat_pixels = _TABLE_SHARE * self._width / seats
        hand_pixels = self._seat_pixels / self.hands_room
        self.card_width = min(_LARGEST_CARD * self._depth, hand_pixels / _TIGHTEST_HANDS)
        self._hand_pitch = min(_LOOSEST_HANDS, hand_pixels / self.card_width)
        row_end = self.mug[0] + 1.2 * self.card_width if plan.clutter else self._left
        self.row_room = (size[0] / 2 - row_end) / self.card_width - 0.1
        self._row = self._far + _DEALER_ROW * self._depth
        # The farthest that the middle of a player's card may lie, and the middle seat's first card.
        self._edge = self._far + _PLAYERS_EDGE * self._depth + 0.4 * self.card_width
        self._first = self._near - 1.6 * self.card_width
        if plan.stepping_up:
            self._edge = self._row + _NEAREST_TO_ROW * self.card_width
            self._first = self._edge + (0.1 - 3 * _STEEP_STEP[1]) * self.card_width

    def _side(self, place: int) -> float:
        """From -1 at the table's left edge to 1 at its right."""
        return (place - (self.seats - 1) / 2) * self._seat_pixels / (self._width / 2)

    def dealer_place(self, number: int) -> None:
        return None

    def players(self, number: int) -> list[int]:
        return list(range(self.seats))

    def angle(self, place: int) -> float:
        return -_FAN_DEGREES * self._side(place)

    def _in_front(self, place: int, right: float) -> Point:
        side = self._side(place)
        x = self._left + self._width / 2 * (1 + side) + right * self.card_width
        return x, self._first - 0.3 * side**2 * self.card_width

    def _too_far(self, place: int, last: Point, down: float) -> bool:
        return last[1] + down * self.card_width < self._edge

    def chip(self, place: int) -> Point:
        x, y = self._in_front(place, 0)
        return x, y + 1.2 * self.card_width

    def dealer_row(self, place: int | None) -> Spot:
        return Spot((self.size[0] / 2, self._row), 0, self.card_width)

    def chair(self, place: int | None) -> Chair:
        if place is not None:
            return self._chair_behind(Spot(self._in_front(place, 0), 0, self.card_width))
        top = self.view[0][1]
        shoulder = self._left + 0.62 * self._width, top - 0.75 * self.size[1]
        return Chair(shoulder, (self._left + 0.68 * self._width, top - 1.2 * self.card_width))


class Circle(Layout):
    """People sit all round, clockwise from the far side. Each round the next of them deals."""

    def __init__(self, size: tuple[int, int], seats: int, plan: Plan) -> None:
        super().__init__(size, seats, plan)
        self.places, self.hands_room, self._hand_pitch = seats + 1, min(2, plan.hands_room or 2), 1.8
        rim = 1.25 * (self._width + self._depth)  # roughly
        self.card_width = min(0.13 * self._depth, rim / self.places / _ROUND_PLACE)
        self.row_room = 2.4
        half_width, half_depth = (
            side / 2 - _ROUND_RIM * self.card_width for side in (self._width, self._depth)
        )
        turns = np.linspace(0, 2 * math.pi, 361)
        along = np.cumsum(np.hypot(half_width * np.cos(turns), half_depth * np.sin(turns)))
        self._spots = [
            Spot(
                (
                    self.size[0] / 2 + half_width * math.sin(turn),
                    self._far + self._depth / 2 - half_depth * math.cos(turn),
                ),
                180 + math.degrees(math.atan2(half_depth * math.sin(turn), half_width * math.cos(turn))),
                self.card_width,
            )
            for turn in np.interp(np.arange(self.places) / self.places * along[-1], along, turns)
        ]
        self._inward = half_depth / self.card_width - 1.2  # so that facing hands stay a card apart

    def dealer_place(self, number: int) -> int:
        return number % self.places

    def players(self, number: int) -> list[int]:
        return [(number + step) % self.places for step in range(1, self.places)]

    def angle(self, place: int) -> float:
        return self._spots[place].angle

    def _in_front(self, place: int, right: float) -> Point:
        return self._spots[place].at(right)

    def _too_far(self, place: int, last: Point, down: float) -> bool:
        spot = self._spots[place]
        inward = np.dot(np.subtract(last, spot.origin), np.subtract(spot.at(0, -1), spot.origin))
        return bool(inward / self.card_width**2 - down > self._inward)

    def chip(self, place: int) -> Point:
        return self._spots[place].at(0, 1.15)

    def dealer_row(self, place: int | None) -> Spot:
        return self._spots[place or 0]

    def chair(self, place: int | None) -> Chair:
        return self._chair_behind(self.dealer_row(place))


def layout_for(size: tuple[int, int], seats: int, plan: Plan) -> Layout:
    return (Circle if plan.round_table else Row)(size, seats, plan)

"""Where the demo dealer lays each card. Distances are in card widths unless they say pixels."""

import math

from device.geometry import Point
from service.demo.art.cards import Deck

_TABLE_SHARE = 0.94  # of the picture's width
_LARGEST_CARD = 0.155  # of the picture's height
_SMALLEST_STANDARD_CARD = 80  # pixels; below it the table uses jumbo indices
_HANDS_ROOM = {1: 4, 2: 4, 3: 3}  # hands that fit at one seat, by the number of seats; else two
_TIGHTEST_HANDS, _LOOSEST_HANDS = 1.6, 2.5
_STEP = (0.36, -0.26)  # shows the top left index of the card below
_FAN_DEGREES = 7.0
_DEALER_ROW, _PLAYERS_EDGE = 0.19, 0.4  # of the picture's height


class Layout:
    def __init__(self, size: tuple[int, int], seats: int, deck: Deck | None) -> None:
        self.size, self.seats = size, seats
        self.hands_room = _HANDS_ROOM.get(seats, 2)
        self._seat_pixels = _TABLE_SHARE * size[0] / seats
        hand_pixels = self._seat_pixels / self.hands_room
        self.card_width = min(_LARGEST_CARD * size[1], hand_pixels / _TIGHTEST_HANDS)
        self.deck = deck or Deck("standard" if self.card_width >= _SMALLEST_STANDARD_CARD else "jumbo")
        self._hand_pitch = min(_LOOSEST_HANDS, hand_pixels / self.card_width)

    def _side(self, seat: int) -> float:
        """From -1 at the picture's left edge to 1 at its right."""
        return (seat - (self.seats - 1) / 2) * self._seat_pixels / (self.size[0] / 2)

    def angle(self, seat: int) -> float:
        return -_FAN_DEGREES * self._side(seat)

    def _at_seat(self, seat: int, right: float, up: float) -> Point:
        side = self._side(seat)
        x = self.size[0] / 2 * (1 + side) + right * self.card_width
        return x, self.size[1] - (up + 0.3 * side**2) * self.card_width

    def chip(self, seat: int) -> Point:
        return self._at_seat(seat, 0, 0.4)

    def first_card(self, seat: int, place: int = 0, hands: int = 1) -> Point:
        """For the hand that is `place` from the left among the seat's `hands`."""
        lean = self._step(hands)[0]
        return self._at_seat(seat, (place - (hands - 1) / 2) * self._hand_pitch - lean, 1.6)

    def _step(self, hands: int) -> Point:
        if hands == 1 or self._hand_pitch >= _LOOSEST_HANDS:
            return _STEP
        # With no room sideways a hand grows as a column, which shows the bottom right indices.
        return 0.04, -0.6 if self.deck.style == "jumbo" else -0.46

    def next_card(self, seat: int, last: Point, hands: int, across: bool = False) -> Point:
        right, down = self._step(hands)
        if across:  # a card laid sideways is wider and less tall
            right, down = (right + 0.2, down - 0.3) if right == _STEP[0] else (right, down - 0.25)
        if last[1] + (down - 0.4) * self.card_width < _PLAYERS_EDGE * self.size[1]:
            right, down = _STEP[0], 0.0
        turn = math.radians(self.angle(seat))
        return (
            last[0] + self.card_width * (right * math.cos(turn) - down * math.sin(turn)),
            last[1] + self.card_width * (right * math.sin(turn) + down * math.cos(turn)),
        )

    def dealer_card(self, right: float) -> Point:
        """This far from the upcard."""
        return self.size[0] / 2 + (right - 0.7) * self.card_width, _DEALER_ROW * self.size[1]

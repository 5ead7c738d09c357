"""How cards and arms move. Each gesture is a generator of one View a frame. It knows no blackjack."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from device.geometry import Point, bounds, centre
from service.demo.art.arms import SKINS, SLEEVES
from service.demo.layout import Layout
from service.demo.optics import Look
from service.demo.things import Arm, Chip, DrawnCard, Sign, Thing

_REACH_SECONDS = 0.45
_FINGERS = 1.5  # card widths from the middle of the hand to the card that it holds
_SLEEVE_WIDTH, _SLEEVE_START = 1.55, 3.8  # in card widths; the sleeve is that wide from there on
_DIMMED, _BLACKED_OUT = 0.5, 0.04
_LARGEST_BUMP = 0.015  # of the picture's width, either way


class View(NamedTuple):
    things: tuple[Thing, ...]
    look: Look


Film = Iterator[View]


@dataclass(eq=False)
class Piece:
    """One physical card, wherever it is now."""

    drawn: DrawnCard


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


class Gestures:
    def __init__(self, layout: Layout, look: Look, fps: int, random: Random) -> None:
        self._layout, self._fps, self._random = layout, fps, random
        self._look = self._usual_look = look
        self._width = layout.card_width
        self.pieces: list[Piece] = []  # the lowest first
        self.frame = 0  # the number of the next View
        width, height = layout.size
        self._chips = [
            Chip(random.choice((5, 10, 25)), layout.chip(seat), random.uniform(-40, 40), self._width)
            for seat in range(layout.seats)
        ]
        self._signs = [Sign("DEMO", (width - 0.13 * height, 0.065 * height), 0.07 * height)]
        self._dealer = self._someone()
        self._shoulder = (0.62 * width, -0.75 * height)
        self._away = (0.68 * width, -1.2 * self._width)  # where the fingers are when out of view
        self._fingers = self._away
        self._arm: Arm | None = None

    def _someone(self) -> Arm:
        return Arm((0, 0), 0, self._width, self._random.choice(SKINS), self._random.choice(SLEEVES))

    def change_dealer(self) -> None:
        self._dealer = self._someone()

    def _view(self) -> View:
        self.frame += 1
        arms = [self._arm] if self._arm else []
        return View((*self._chips, *(piece.drawn for piece in self.pieces), *arms, *self._signs), self._look)

    def _eased(self, seconds: float) -> Iterator[float]:
        """From just over 0 to 1, slow at both ends."""
        frames = max(1, round(seconds * self._fps))
        return ((1 - math.cos(math.pi * step / frames)) / 2 for step in range(1, frames + 1))

    def wait(self, seconds: float) -> Film:
        for _ in self._eased(seconds):
            yield self._view()

    def _point_at(self, at: Point) -> None:
        dx, dy = at[0] - self._shoulder[0], at[1] - self._shoulder[1]
        palm = _between(at, self._shoulder, _FINGERS * self._width / math.hypot(dx, dy))
        self._fingers = at
        self._arm = replace(self._dealer, centre=palm, angle=math.degrees(math.atan2(dx, -dy)))

    def reach(self, to: Point, moving: Sequence[tuple[Piece, DrawnCard]] = ()) -> Film:
        """The dealer's fingers go to a point, while some cards slide to their new places."""
        start, paths = self._fingers, [(piece, piece.drawn, end) for piece, end in moving]
        far = math.dist(start, to) / self._layout.size[1]
        for share in self._eased(_REACH_SECONDS * (0.6 + 0.6 * far) * self._random.uniform(0.9, 1.2)):
            self._point_at(_between(start, to, share))
            for piece, begin, end in paths:
                angle = begin.angle + (end.angle - begin.angle) * share
                piece.drawn = replace(begin, centre=_between(begin.centre, end.centre, share), angle=angle)
            yield self._view()

    def withdraw(self) -> Film:
        yield from self.reach(self._away)
        self._arm = None

    def deal(self, piece: Piece) -> Film:
        """Bring a card from the shoe to the place that it already names."""
        place = piece.drawn
        piece.drawn = replace(place, centre=self._away, angle=place.angle + self._random.uniform(-25, 25))
        self.pieces.append(piece)
        yield from self.reach(place.centre, [(piece, place)])
        yield from self.wait(0.1)
        yield from self.withdraw()

    def slide(self, moving: Sequence[tuple[Piece, DrawnCard]]) -> Film:
        """The fingers go with the first of the cards."""
        yield from self.reach(moving[0][0].drawn.centre)
        yield from self.reach(moving[0][1].centre, moving)
        yield from self.withdraw()

    def turn_over(self, piece: Piece, face_up: DrawnCard) -> Film:
        x, y = piece.drawn.centre
        yield from self.reach((x, y + 1.3 * self._width))  # the palm covers it
        self.pieces.remove(piece)
        self.pieces.append(piece)
        piece.drawn = replace(piece.drawn, name=face_up.name)
        yield from self.reach(face_up.centre, [(piece, face_up)])
        yield from self.withdraw()

    def collect(self, piles: Sequence[Sequence[Piece]]) -> Film:
        """Scoop up the piles in one movement, and take them away."""
        held: list[Piece] = []
        for pile in piles:
            yield from self._carry(held, centre(tuple(piece.drawn.centre for piece in pile)))
            held += pile
        yield from self._carry(held, self._away)
        self._arm = None
        self.pieces = [piece for piece in self.pieces if piece not in held]

    def _carry(self, held: Sequence[Piece], to: Point) -> Film:
        yield from self.reach(to, [(piece, replace(piece.drawn, centre=to)) for piece in held])

    def swap_unseen(self, new: Sequence[Piece]) -> Film:
        """An arm near the lens hides every card, and other cards lie there when it has gone."""
        corners = tuple(point for piece in (*self.pieces, *new) for point in piece.drawn.corners)
        left, _, right, bottom = bounds(corners)
        nearness = (right - left) / (_SLEEVE_WIDTH * self._width)
        arm = replace(self._dealer, angle=180, nearness=nearness, sleeve=self._random.choice(SLEEVES[1:]))
        over = (left + right) / 2, bottom + _SLEEVE_START * self._width * nearness
        beside = -1.4 * self._width * nearness, over[1]
        yield from self._glide(arm, beside, over, 0.6)
        self.pieces = list(new)
        yield from self.wait(2.0)
        yield from self._glide(arm, over, beside, 0.6)
        self._arm = None

    def _glide(self, arm: Arm, start: Point, end: Point, seconds: float) -> Film:
        for share in self._eased(seconds):
            self._arm = replace(arm, centre=_between(start, end, share))
            yield self._view()

    def rest_on(self, pile: Sequence[Piece], seconds: float) -> Film:
        """A player's hand comes from the near edge and lies on some cards, never quite still."""
        arm = replace(self._someone(), angle=self._random.uniform(-20, 20))
        over = centre(tuple(piece.drawn.centre for piece in pile))
        below = over[0], self._layout.size[1] + 2.2 * self._width
        yield from self._glide(arm, below, over, 0.6)
        drifted = over[0] + self._random.uniform(-3, 3), over[1] + self._random.uniform(-3, 3)
        yield from self._glide(arm, over, drifted, seconds)
        yield from self._glide(arm, drifted, below, 0.6)
        self._arm = None

    def announce(self, text: str, seconds: float) -> Film:
        width, height = self._layout.size
        self._signs.append(Sign(text, (width / 2, 0.2 * height), 0.09 * height))
        yield from self.wait(seconds)
        self._signs.pop()

    def _fade(self, to: float, seconds: float) -> Film:
        start = self._look.brightness
        for share in self._eased(seconds):
            self._look = replace(self._look, brightness=start * (1 - share) + to * share)
            yield self._view()

    def dim(self) -> Film:
        """Down if the light is up, and up if it is down."""
        usual = self._usual_look.brightness
        yield from self._fade(usual * _DIMMED if self._look.brightness == usual else usual, 0.6)

    def blackout(self) -> Film:
        before = self._look.brightness
        yield from self._fade(_BLACKED_OUT, 0.1)
        yield from self.wait(3.0)
        yield from self._fade(before, 0.1)

    def bump(self) -> Film:
        most = _LARGEST_BUMP * self._layout.size[0]
        start, end = self._look.shift, (self._random.uniform(-most, most), self._random.uniform(-most, most))
        for share in (1.4, 0.8, 1.0):  # it swings before it settles
            self._look = replace(self._look, shift=_between(start, end, share))
            yield self._view()

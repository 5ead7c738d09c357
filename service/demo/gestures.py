"""How a person moves cards. Each gesture is a generator of one View a frame. It knows no blackjack."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from device.geometry import Point, bounds, centre
from service.demo.art.arms import SKINS, SLEEVES
from service.demo.film import Film, FilmSet, Piece, between
from service.demo.layout import Layout, Spot
from service.demo.plan import Plan
from service.demo.things import Arm, DrawnCard

_REACH_SECONDS, _HURRIED_REACH_SECONDS, _FLIGHT_SECONDS = 0.45, 0.3, 0.4
_FINGERS = 1.5  # card widths from the middle of the hand to the card that it holds
_SLEEVE_WIDTH, _SLEEVE_START = 1.55, 3.8  # in card widths; the sleeve is that wide from there on

Moves = Sequence[tuple[Piece, DrawnCard]]  # each card, and how it lies afterwards


def _middle(pile: Sequence[Piece]) -> Point:
    return centre(tuple(piece.drawn.centre for piece in pile))


def _part_way(begin: DrawnCard, end: DrawnCard, share: float) -> DrawnCard:
    angle = begin.angle + (end.angle - begin.angle) * share
    return replace(begin, centre=between(begin.centre, end.centre, share), angle=angle)


class Person:
    """One arm, which comes from a place's chair, or from the dealer's if the place is None."""

    def __init__(
        self, film_set: FilmSet, layout: Layout, plan: Plan, place: int | None, random: Random
    ) -> None:
        self._set, self._layout, self._hurried, self._random = film_set, layout, plan.hurried, random
        self._width = layout.card_width
        skin, sleeve = random.choice(SKINS), random.choice(SLEEVES)
        self._arm = Arm((0, 0), 0, self._width, skin, sleeve, textured=plan.textured_arms)
        self._shoulder, self._away = layout.chair(place)
        self._fingers = self._away

    def _point_at(self, at: Point) -> None:
        dx, dy = at[0] - self._shoulder[0], at[1] - self._shoulder[1]
        palm = between(at, self._shoulder, _FINGERS * self._width / math.hypot(dx, dy))
        self._fingers = at
        self._set.arms[self] = replace(self._arm, centre=palm, angle=math.degrees(math.atan2(dx, -dy)))

    def _past(self, at: Point) -> Point:
        """Where the fingers are when the palm covers that point."""
        return between(at, self._shoulder, -1.3 * self._width / math.dist(at, self._shoulder))

    def reach(self, to: Point, moving: Moves = ()) -> Film:
        """The fingers go to a point, while some cards slide to their new places."""
        start, paths = self._fingers, [(piece, piece.drawn, end) for piece, end in moving]
        if start == to and not moving:
            return
        seconds = _HURRIED_REACH_SECONDS if self._hurried else _REACH_SECONDS
        far = math.dist(start, to) / self._layout.size[1]
        for share in self._set.eased(seconds * (0.6 + 0.6 * far) * self._random.uniform(0.9, 1.2)):
            self._point_at(between(start, to, share))
            for piece, begin, end in paths:
                piece.drawn = _part_way(begin, end, share)
            yield self._set.view()
        self._fingers = to

    def withdraw(self) -> Film:
        yield from self.reach(self._away)
        self._set.arms.pop(self, None)

    def _fetch(self, piece: Piece, most_turned: float) -> DrawnCard:
        """Take a card in hand, out of view. Gives the place that it named."""
        place, turned = piece.drawn, self._random.uniform(-most_turned, most_turned)
        piece.drawn = replace(place, centre=self._away, angle=place.angle + turned)
        self._set.raise_up(piece)
        return place

    def deal(self, piece: Piece, under: Piece | None = None) -> Film:
        """Bring a card from the shoe to the place that it already names."""
        yield from self.withdraw()
        place = self._fetch(piece, 25)
        if under:
            self._set.raise_up(under)
        yield from self.reach(place.centre, [(piece, place)])
        if not self._hurried:
            yield from self._set.wait(0.1)
        yield from self.withdraw()

    def throw(self, piece: Piece) -> Film:
        """The card spins to its place, with no arm near it."""
        yield from self.withdraw()
        place = self._fetch(piece, 150)
        start = piece.drawn
        for share in self._set.eased(_FLIGHT_SECONDS):
            piece.drawn = _part_way(start, place, share)
            yield self._set.view()
        yield from self._set.wait(0.2)

    def slide(self, moving: Moves) -> Film:
        """The fingers go with the first of the cards."""
        yield from self.reach(moving[0][0].drawn.centre)
        yield from self.reach(moving[0][1].centre, moving)
        yield from self.withdraw()

    def turn_over(self, piece: Piece, face_up: DrawnCard, along: Moves = ()) -> Film:
        """Under the palm. Other cards may move along with it."""
        yield from self.reach(self._past(piece.drawn.centre))
        self._set.raise_up(piece)
        piece.drawn = replace(piece.drawn, name=face_up.name)
        yield from self.reach(face_up.centre, [(piece, face_up), *along])
        yield from self.withdraw()

    def peek(self, pile: Sequence[Piece]) -> Film:
        """Draw the cards back under the palm, swing them round for a look, and return them nearly."""
        before, at = [piece.drawn for piece in pile], _middle(pile)
        back = between(at, self._shoulder, 0.35 * self._width / math.dist(at, self._shoulder))
        yield from self.reach(self._past(at))
        swung = [(piece, replace(piece.drawn, centre=back, angle=piece.drawn.angle + 70)) for piece in pile]
        yield from self.reach(self._past(back), swung)
        yield from self._set.wait(0.7)
        off, turned = self._random.uniform(-0.1, 0.1), self._random.uniform(-4, 4)
        after = [
            replace(
                card, centre=Spot(card.centre, card.angle, self._width).at(off), angle=card.angle + turned
            )
            for card in before
        ]
        yield from self.reach(at, list(zip(pile, after, strict=True)))
        yield from self.withdraw()

    def collect(self, piles: Sequence[Sequence[Piece]]) -> Film:
        """Scoop up the piles in one movement, and take them away."""
        held: list[Piece] = []
        for pile in piles:
            yield from self._carry(held, _middle(pile))
            held += pile
        yield from self._carry(held, self._away)
        self._set.arms.pop(self, None)
        self._set.pieces = [piece for piece in self._set.pieces if piece not in held]

    def _carry(self, held: Sequence[Piece], to: Point) -> Film:
        yield from self.reach(to, [(piece, replace(piece.drawn, centre=to)) for piece in held])

    def spread(self, moving: Moves) -> Film:
        """Square cards up under the palm, from the table or from out of view, and lay them out in order."""
        pile, at = [piece for piece, _ in moving], moving[0][1].centre
        if pile[0] in self._set.pieces:
            yield from self.reach(self._past(_middle(pile)))
        else:
            for piece in pile:
                self._fetch(piece, 10)
        yield from self.reach(self._past(at), [(piece, replace(end, centre=at)) for piece, end in moving])
        for piece in pile:
            self._set.raise_up(piece)
        yield from self.reach(moving[-1][1].centre, moving)
        yield from self.withdraw()

    def rest_on(self, pile: Sequence[Piece], seconds: float) -> Film:
        """The hand lies on some cards, never quite still."""
        x, y = over = self._past(_middle(pile))
        yield from self.reach(over)
        drifted = x + self._random.uniform(-3, 3), y + self._random.uniform(-3, 3)
        for share in self._set.eased(seconds):
            self._point_at(between(over, drifted, share))
            yield self._set.view()
        yield from self.withdraw()

    def sip(self) -> Film:
        """Take the mug out of view, and put it back a little off."""
        assert self._set.mug
        x, y = (part + self._width * self._random.uniform(-0.2, 0.2) for part in self._layout.mug)
        yield from self.reach(self._set.mug.centre)
        yield from self._carry_mug(self._away)
        yield from self._set.wait(1.5)
        self._set.mug = replace(self._set.mug, angle=self._random.uniform(-90, 0))
        yield from self._carry_mug((x, y))
        yield from self.withdraw()

    def _carry_mug(self, to: Point) -> Film:
        start = self._fingers
        for share in self._set.eased(0.8):
            self._point_at(between(start, to, share))
            self._set.mug = self._set.mug and replace(self._set.mug, centre=self._fingers)
            yield self._set.view()

    def swap_unseen(self, new: Sequence[Piece]) -> Film:
        """An arm near the lens hides every card, and other cards lie there when it has gone."""
        corners = tuple(point for piece in (*self._set.pieces, *new) for point in piece.drawn.corners)
        left, _, right, bottom = bounds(corners)
        nearness = (right - left) / (_SLEEVE_WIDTH * self._width)
        arm = replace(self._arm, angle=180, nearness=nearness, sleeve=self._random.choice(SLEEVES[1:]))
        over = (left + right) / 2, bottom + _SLEEVE_START * self._width * nearness
        beside = self._layout.view[0][0] - 1.4 * self._width * nearness, over[1]
        yield from self._glide(arm, beside, over)
        self._set.pieces = list(new)
        yield from self._set.wait(2.0)
        yield from self._glide(arm, over, beside)
        del self._set.arms[self]

    def _glide(self, arm: Arm, start: Point, end: Point) -> Film:
        for share in self._set.eased(0.6):
            self._set.arms[self] = replace(arm, centre=between(start, end, share))
            yield self._set.view()

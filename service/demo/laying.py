"""How the cards of one round lie: the players' piles and the dealer's row. Distances are in card widths."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Literal

from device.geometry import Point, Polygon, contains, separation
from service.blackjack.round import Hand
from service.demo.art.cards import BACK
from service.demo.film import Piece
from service.demo.gestures import Moves
from service.demo.layout import Layout, Spot
from service.demo.plan import Plan
from service.demo.things import DrawnCard

_UNTIDY_WIDTHS, _UNTIDY_DEGREES = 0.02, 2.5
_OVERLAPPED, _APART = 0.5, 1.15  # the two ways that a dealer steps a row
_UPCARD = -0.7  # from the middle of the row
_TUCKED = 0.07  # how much of the hole card peeps out
_ASKEW_DEGREES, _CROSSWISE_DEGREES = (12, 40), (72, 108)
_THROWS = 60  # tried, for one that leaves the table readable
_BETWEEN_HANDS, _WITHIN_HAND = 0.5, 0.15  # gaps that a thrown card keeps to

How = Literal["laid", "across", "burying", "thrown", "crosswise"]  # only a double is laid across


def ranks(pile: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(piece.drawn.name[:-1] for piece in pile if piece.drawn.name != BACK)


def shows_an_index(card: DrawnCard, above: Sequence[DrawnCard]) -> bool:
    return any(all(separation(index, other.corners) > 0 for other in above) for index in _indices(card))


def _indices(card: DrawnCard) -> list[Polygon]:
    inner, lower = (0.24, 0.22) if card.deck.style == "jumbo" else (0.32, 0.36)
    box = (-0.46, -0.64), (-inner, -0.64), (-inner, -lower), (-0.46, -lower)
    ends = (Spot(card.centre, card.angle + turn, card.width) for turn in (0, 180))
    return [tuple(end.at(*corner) for corner in box) for end in ends]


class Laying:
    """Settles where cards belong. Moving them there is a person's gesture."""

    def __init__(self, layout: Layout, plan: Plan, dealer_place: int | None, random: Random) -> None:
        self._layout, self._plan, self._random = layout, plan, random
        self.piles: dict[Hand, list[Piece]] = {}  # each in the order that its cards came
        self.row: list[Piece] = []  # the dealer's cards, the upcard first
        self._tops: dict[Hand, Piece] = {}
        self._row_spot, self._row_step = layout.dealer_row(dealer_place), random.choice((_OVERLAPPED, _APART))
        self._row_steps = 0  # that have been taken from the upcard
        self.tucked = random.random() < plan.tuck
        self.leftward = random.random() < plan.leftward

    def _drawn(self, name: str, at: Point, angle: float) -> DrawnCard:
        width, untidy = self._layout.card_width, self._random.uniform
        x, y = (part + width * untidy(-_UNTIDY_WIDTHS, _UNTIDY_WIDTHS) for part in at)
        return DrawnCard(
            name, (x, y), angle + untidy(-_UNTIDY_DEGREES, _UNTIDY_DEGREES), width, self._layout.deck
        )

    def along_row(self, reach: float) -> Point:
        """This far from where the upcard was laid, the way that the row grows."""
        return self._row_spot.at((_UPCARD + reach) * (-1 if self.leftward else 1))

    def _in_row(self, name: str, reach: float) -> DrawnCard:
        return self._drawn(name, self.along_row(reach), self._row_spot.angle)

    def _next_in_row(self, name: str, cards: int) -> DrawnCard:
        """A row that will be `cards` long is laid tightly enough to fit."""
        step = min(self._row_step, self._layout.row_room / max(1, cards - 1))
        self._row_steps += 1
        return self._in_row(name, step * (self._row_steps - 1))

    def add_to_row(self, name: str, cards: int) -> Piece:
        if name == BACK:
            self.row.append(Piece(self._in_row(BACK, _TUCKED if self.tucked else self._row_step)))
        else:
            self.row.append(Piece(self._next_in_row(name, cards)))
        return self.row[-1]

    def turned_hole_card(self, name: str, cards: int) -> tuple[DrawnCard, Moves]:
        """It ends on either side of the upcard. A tucked one may take the upcard's place instead."""
        upcard = self.row[0]
        if self._random.random() < 0.5:
            return self._next_in_row(name, cards), ()
        if self.tucked:
            return self._in_row(name, 0), [(upcard, self._in_row(upcard.drawn.name, -_APART))]
        return self._in_row(name, -_APART), ()

    def add_to_hand(self, hand: Hand, place: int, hands: int, name: str, how: How) -> Piece:
        """The place holds that many `hands`."""
        pile, angle = self.piles.setdefault(hand, []), self._layout.angle(place)
        if not pile:
            at = self._layout.first_card(place)
        elif how == "burying":
            at = Spot(self._tops[hand].drawn.centre, angle, self._layout.card_width).at(0.07, -0.1)
        else:
            at = self._layout.next_card(place, self._tops[hand].drawn.centre, hands, how == "across")
        card = self._drawn(name, at, angle + 90 * (how == "across"))
        if self._plan.throwing and how != "burying":
            card = self._landing(card, hand, place, how)
        pile.append(Piece(card))
        self._tops[hand] = pile[-1]
        return pile[-1]

    def _landing(self, aimed: DrawnCard, hand: Hand, place: int, how: How) -> DrawnCard:
        """The first of some throws that leaves every card readable and plainly in its hand, else the best."""
        random, pile = self._random, self.piles[hand]
        turns = {"thrown": _ASKEW_DEGREES, "crosswise": _CROSSWISE_DEGREES}.get(how, (0, 0))
        angle = pile[0].drawn.angle if pile and how in ("thrown", "crosswise") else aimed.angle
        best, fewest = aimed, None
        for tried in range(_THROWS):
            scatter = (0.4 + 1.2 * tried / _THROWS) if pile else 0.3
            at = Spot(aimed.centre, random.uniform(0, 360), aimed.width).at(scatter * random.random() ** 0.5)
            card = replace(aimed, centre=at, angle=angle + random.choice((-1, 1)) * random.uniform(*turns))
            faults = self._faults(card, hand, place)
            if not faults:
                return card
            if fewest is None or faults < fewest:
                best, fewest = card, faults
        return best

    def _faults(self, card: DrawnCard, hand: Hand, place: int) -> int:
        own, width = [piece.drawn for piece in self.piles[hand]], card.width
        others = [piece.drawn for other, pile in self.piles.items() if other is not hand for piece in pile]
        margin = replace(card, width=1.4 * width).corners  # for drift and bumps
        hidden = sum(not shows_an_index(below, [*own[at + 1 :], card]) for at, below in enumerate(own))
        return (
            hidden
            + sum(separation(card.corners, other.corners) < _BETWEEN_HANDS * width for other in others)
            + (min((separation(card.corners, c.corners) for c in own), default=0) > _WITHIN_HAND * width)
            + (not self._layout.is_own_ground(place, card.centre))
            + 2 * (not all(contains(self._layout.view, corner) for corner in margin))
        )

    def split(self, new: Hand, place: int, hands: Sequence[Hand]) -> Moves:
        """The place's `hands` move apart, and the new one takes a card from the one before it."""
        old = hands[hands.index(new) - 1]
        self.piles[new] = [self.piles[old].pop()]
        self._tops |= {old: self.piles[old][0], new: self.piles[new][0]}
        moving: list[tuple[Piece, DrawnCard]] = []
        for order, hand in enumerate(hands):
            if pile := self.piles.get(hand):
                x, y = self._layout.first_card(place, order, len(hands))
                from_x, from_y = pile[0].drawn.centre
                for piece in pile:
                    to = piece.drawn.centre[0] + x - from_x, piece.drawn.centre[1] + y - from_y
                    angle = piece.drawn.angle if len(pile) > 1 else self._layout.angle(place)
                    end = replace(piece.drawn, centre=to, angle=angle)
                    moving.insert(0 if hand is new else len(moving), (piece, end))
        return moving

    def tidied(self, hand: Hand, place: int) -> Moves:
        """A place's only hand, fanned out neatly in any order, and not quite where it was."""
        pile, random = self.piles[hand], self._random
        spot = Spot(self._layout.first_card(place), self._layout.angle(place), self._layout.card_width)
        step, start = 0.38 if self._layout.deck.style == "jumbo" else 0.3, random.uniform(-0.3, 0.3)
        start -= step * (len(pile) - 2) / 2
        moving = [
            (piece, self._drawn(piece.drawn.name, spot.at(start + step * order, -0.05 * order), spot.angle))
            for order, piece in enumerate(random.sample(pile, len(pile)))
        ]
        self._tops[hand] = moving[-1][0]
        return moving

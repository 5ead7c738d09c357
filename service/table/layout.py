"""The round on the table: its cards, and the hands that they form. Positions are pixels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from device.geometry import Point, Polygon, centre, separation
from service.blackjack.hands import dealer_draws, is_natural, outcome
from service.blackjack.rules import Rules

Face = tuple[str | None, str | None]  # rank and suit

# Gaps between two cards, in card widths.
ON_TOP = -0.3
TOUCHING = 0.05
NEAR = 0.5
WITHIN_REACH = 1.5

SAME_SPOT = 0.25  # card widths that a card's centre may be off without its having moved
_ACROSS = math.cos(math.radians(55))


@dataclass(eq=False)
class Card:
    id: int
    turn: int  # rises with each arrival; cards first seen together share one
    arrived: float
    read: Face = (None, None)  # what the camera says
    told: Face | None = None  # what a person says, which wins
    corners: Polygon = ()  # empty for a card added by hand
    track: int | None = None  # the tracker's id; None when the camera does not follow this card
    placed_at: Point = (0.0, 0.0)  # where it lay when it was given to its hand
    gone_since: float | None = None
    hidden_since: float | None = None
    doubted: bool = False  # it may not be a card of this hand at all, so it counts as unread
    pinned: bool = False  # a person chose its hand
    stirred: bool = False  # it moved after the round was over

    @property
    def rank(self) -> str | None:
        return self.told[0] if self.told else None if self.doubted else self.read[0]

    @property
    def suit(self) -> str | None:
        return (self.told and self.told[1]) or self.read[1]

    @property
    def present(self) -> bool:
        return self.gone_since is None

    @property
    def width(self) -> float:
        return math.dist(*self.corners[:2]) or 1.0

    def gap_to(self, outline: Polygon) -> float:
        """In card widths; negative when they overlap."""
        return separation(self.corners, outline) / self.width

    def distance_to(self, point: Point) -> float:
        """From this card's centre, in card widths."""
        return math.dist(centre(self.corners), point) / self.width

    def lies_across(self, other: "Card") -> bool:
        (ax, ay), (bx, by) = self.corners[:2]
        (cx, cy), (dx, dy) = other.corners[:2]
        return abs((bx - ax) * (dx - cx) + (by - ay) * (dy - cy)) < _ACROSS * self.width * other.width


@dataclass(eq=False)
class Hand:
    id: int
    family: int  # shared by hands that were split from one another
    cards: list[Card] = field(default_factory=list)  # in the order dealt
    seat: int = 0
    seat_chosen: bool = False  # by a person
    told_doubled: bool | None = None
    surrendered: bool = False
    stood_with: int = 0  # how many cards it held when someone said "next"

    @property
    def present(self) -> list[Card]:
        return [card for card in self.cards if card.present]

    @property
    def located(self) -> list[Card]:
        return [card for card in self.cards if card.present and card.corners]

    @property
    def ranks(self) -> list[str] | None:
        """None while a card is unread."""
        ranks = [card.rank for card in self.cards if card.rank]
        return ranks if len(ranks) == len(self.cards) else None

    @property
    def said_stand(self) -> bool:
        return self.stood_with == len(self.cards)

    @property
    def last_turn(self) -> int:
        return max(card.turn for card in self.cards)

    @property
    def left_to_right(self) -> float:
        return next((card.placed_at[0] for card in self.cards if card.corners), math.inf)

    def gap_to(self, card: Card) -> float:
        """From the card to the nearest other card of this hand."""
        return min((card.gap_to(own.corners) for own in self.located if own is not card), default=math.inf)

    def is_doubled(self, sideways_double: bool) -> bool:
        if self.told_doubled is not None:
            return self.told_doubled
        if not sideways_double or len(self.cards) != 3:
            return False
        located = [card for card in self.cards if card.corners]
        return len(located) > 1 and any(
            card.turn == self.last_turn and all(card.lies_across(own) for own in located if own is not card)
            for card in located
        )


def nearest(holders: list[Hand], card: Card) -> tuple[float, Hand | None]:
    gaps = [(holder.gap_to(card), holder) for holder in holders if holder.located]
    return min(gaps, key=lambda pair: pair[0], default=(math.inf, None))


@dataclass(eq=False)
class Round:
    """Cards that have left the table stay in their round until it closes."""

    number: int = 1
    last_id: int = 0
    last_turn: int = 0
    dealer: Hand = field(default_factory=lambda: Hand(id=0, family=0))
    hands: list[Hand] = field(default_factory=list)
    taken_back: list[Card] = field(default_factory=list)  # seen, so counted, but in no hand
    splits: list[tuple[int, int]] = field(default_factory=list)  # the ids of each pair that was split
    void: bool = False

    def following(self) -> "Round":
        return Round(self.number + 1, self.last_id, self.last_turn)

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def new_hand(self, card: Card, split_from: Hand | None = None) -> Hand:
        hand_id = self.new_id()
        hand = Hand(hand_id, family=hand_id, cards=[card])
        if split_from:
            hand.family, hand.seat, hand.seat_chosen = (
                split_from.family,
                split_from.seat,
                split_from.seat_chosen,
            )
        self.hands.append(hand)
        return hand

    @property
    def holders(self) -> list[Hand]:
        return [self.dealer, *self.hands]

    def cards(self) -> Iterator[Card]:
        return (card for holder in self.holders for card in holder.cards)

    def seen(self) -> list[str | None]:
        return [card.rank for card in (*self.cards(), *self.taken_back)]

    def holder_of(self, card: Card) -> Hand:
        return next(holder for holder in self.holders if card in holder.cards)

    def take_out(self, card: Card) -> None:
        holder = self.holder_of(card)
        holder.cards.remove(card)
        if not holder.cards and holder is not self.dealer:
            self.hands.remove(holder)

    def give(self, holder: Hand, card: Card) -> None:
        holder.cards.append(card)
        # A split hand's first card stays first: it decides whether these are split aces.
        keep = 1 if self.is_split(holder) else 0
        holder.cards[keep:] = sorted(holder.cards[keep:], key=lambda own: own.turn)

    def split(self, hand: Hand, card: Card) -> Hand:
        hand.cards.remove(card)
        self.splits.append((hand.cards[0].id, card.id))
        return self.new_hand(card, split_from=hand)

    def family_of(self, hand: Hand) -> list[Hand]:
        return [other for other in self.hands if other.family == hand.family]

    def is_split(self, hand: Hand) -> bool:
        return len(self.family_of(hand)) > 1

    @property
    def upcard(self) -> Card | None:
        return self.dealer.cards[0] if self.dealer.cards else None

    @property
    def dealer_has_played(self) -> bool:
        return sum(card.rank is not None for card in self.dealer.cards) > 1

    def dealer_has_finished(self, rules: Rules) -> bool:
        ranks = self.dealer.ranks
        return bool(ranks and not dealer_draws(rules, ranks))

    def outcome_of(self, hand: Hand, rules: Rules) -> str | None:
        if self.void:
            return "void"
        if hand.surrendered:
            return "lose" if is_natural(self.dealer.ranks or []) else "surrender"
        if hand.ranks is None:
            return None
        return outcome(rules, hand.ranks, self.dealer.ranks or [], len(self.family_of(hand)))

    def is_settled(self, rules: Rules) -> bool:
        return bool(self.hands) and all(self.outcome_of(hand, rules) for hand in self.hands)

    def is_over(self, rules: Rules) -> bool:
        """No player can have another decision to make."""
        return self.void or self.dealer_has_played or self.is_settled(rules)

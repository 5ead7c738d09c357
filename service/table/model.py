"""The round on the table: its cards, and the hands that they form. Positions are in card widths."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from device.cards import Face
from device.geometry import Point, Polygon, Transform, centre, separation
from device.vision.scene import TrackedCard
from service.blackjack.hands import dealer_draws, is_natural, is_pair, outcome, total
from service.blackjack.rules import Rules
from service.settings.schema import MAX_SEATS

MOST_IN_HAND = 21
MOST_HANDS = 4 * MAX_SEATS
_HITS_SOFT_17 = Rules(hit_soft_17=True)

# Gaps between two cards; a negative one is an overlap.
ON_TOP = -0.3
TOUCHING = 0.05
CLOSE = 0.2
NEAR = 0.5
WITHIN_REACH = 1.5

CARD_LENGTH = 1.4
SAME_SPOT = 0.25  # how far a card's centre may be off without its having moved

_gap = lru_cache(256)(separation)  # cards lie still, and every look at the table measures them again


@dataclass(eq=False)
class Card:
    id: int
    order: int  # of dealing; cards first seen together share one
    arrived: float
    read: Face = (None, None)  # what the camera said when it last could
    illegible: bool = False  # it cannot say now, so this may have become another card
    told: Face | None = None  # what a person says, which wins
    corners: Polygon = ()  # empty for a card added by hand
    placed_at: Point = (0.0, 0.0)  # where it lay when it was given to its hand
    track: int | None = None  # the tracker's id; None when the camera does not follow this card
    found_again_at: float = -math.inf  # when a new track last proved to be this card
    left_at: float | None = None
    hidden_since: float | None = None
    buried: bool = False
    doubted: bool = False  # it may not be a card of this hand at all, so it counts as unread
    pinned: bool = False  # a person chose its hand
    removed: bool = False  # it is no card of the game, even if the tracker still lists it
    removed_from: int | None = None  # the seat that it was then at; 0 is the dealer

    @property
    def rank(self) -> str | None:
        if self.told:
            return self.told[0]
        return None if self.doubted or (self.illegible and self.present) else self.read[0]

    @property
    def last_rank(self) -> str | None:
        """Even if it can be read no longer."""
        return self.rank or (None if self.doubted else self.read[0])

    @property
    def suit(self) -> str | None:
        return (self.told and self.told[1]) or (None if self.illegible else self.read[1])

    @property
    def present(self) -> bool:
        return self.left_at is None

    @property
    def in_place(self) -> bool:
        """The tracker has it where it lay, though perhaps under an arm."""
        return self.track is not None and self.present

    @property
    def watched(self) -> bool:
        """The camera sees its place, where it or the cards that bury it lie."""
        return self.track is not None and self.hidden_since is None

    @property
    def lies_buried(self) -> bool:
        """Under cards that are in view. It has no track if its hand has moved since."""
        return self.buried and self.present and self.hidden_since is None and not self.doubted

    @property
    def tracked_since(self) -> float:
        return max(self.arrived, self.found_again_at)

    @property
    def was_found_again(self) -> bool:
        return self.found_again_at > self.arrived

    @property
    def was_never_dealt(self) -> bool:
        return self.order == 0

    @property
    def depth(self) -> float:
        """How far it lies towards the players' side."""
        return centre(self.corners)[1]

    @property
    def has_moved(self) -> bool:
        return self.distance_to(self.placed_at) > SAME_SPOT

    @property
    def is_put_aside(self) -> bool:
        return self.distance_to(self.placed_at) > WITHIN_REACH

    def follow(self, tracked: TrackedCard) -> None:
        self.track, self.corners, self.hidden_since = tracked.id, tracked.corners, tracked.hidden_since
        if tracked.rank:
            self.read = (tracked.rank, tracked.suit)
        if tracked.rank or not self.buried:  # what shows of a buried card may be no more than its edge
            self.illegible, self.buried = not tracked.rank, tracked.buried

    def gap_to(self, outline: Polygon) -> float:
        return _gap(self.corners, outline)

    def distance_to(self, point: Point) -> float:
        return math.dist(centre(self.corners), point)


@dataclass(eq=False)
class Hand:
    id: int
    family: int  # shared by hands that were split from one another
    cards: list[Card] = field(default_factory=list)  # in the order dealt
    backs: list[Polygon] = field(default_factory=list)  # face-down cards that lie on it or beside it
    start: Point | None = None  # where its first card lay once there were two
    seat: int = 0
    seat_chosen: bool = False  # by a person
    told_doubled: bool | None = None
    doubled_face_down: bool = False
    under_back: bool | None = False  # at the latest look; None while the camera does not see it
    had_hole_card: bool = False  # so it is surely the dealer's
    is_contested: bool = False  # a stray may be its hit, or it may be that stray
    surrendered: bool = False
    cleared_early: bool = False  # it had left the table when the dealer showed a second card
    stood_on: tuple[int, ...] = ()  # the ids of its cards when someone said "next"

    @property
    def lying(self) -> list[Card]:
        """Its cards that are on the table."""
        return [card for card in self.cards if card.present]

    @property
    def located(self) -> list[Card]:
        return [card for card in self.cards if card.present and card.corners]

    @property
    def is_whole(self) -> bool:
        return all(card.present for card in self.cards)

    @property
    def is_held(self) -> bool:
        """Or cleared away, which looks the same."""
        return not self.lying and any(card.rank for card in self.cards)

    @property
    def never_began(self) -> bool:
        """Its one card has left: a stray, unless its player is only looking at it."""
        return len(self.cards) == 1 and not self.lying

    @property
    def awaits_turning(self) -> bool:
        return self.doubled_face_down and len(self.cards) == 2 and self.told_doubled is not False

    @property
    def is_being_turned(self) -> bool:
        """The back that it had has gone, so a face that comes near is that card."""
        return self.awaits_turning and not self.backs

    @property
    def ranks(self) -> list[str] | None:
        """None while a card is unread."""
        ranks = [card.rank for card in self.cards if card.rank]
        return ranks if len(ranks) == len(self.cards) else None

    @property
    def is_bust(self) -> bool:
        return total(self.ranks or [])[0] > 21

    @property
    def opening_pair(self) -> list[Card]:
        """Its first two cards, if they may be split."""
        ranks = [card.rank for card in self.cards[:2] if card.rank]
        return self.cards[:2] if is_pair(ranks) else []

    @property
    def card_ids(self) -> tuple[int, ...]:
        return tuple(card.id for card in self.cards)

    @property
    def said_stand(self) -> bool:
        return self.stood_on == self.card_ids

    @property
    def last_order(self) -> int:
        return max(card.order for card in self.cards)

    @property
    def first_place(self) -> Point:
        return next((card.placed_at for card in self.cards if card.corners), (math.inf, 0.0))

    def before(self, card: Card) -> list[Card]:
        return [own for own in self.cards if own.order < card.order]

    def gap_to(self, outline: Polygon, without: Card | None = None) -> float:
        """From the nearest of its cards on the table."""
        return min((own.gap_to(outline) for own in self.located if own is not without), default=math.inf)

    def gap_to_place(self, outline: Polygon) -> float:
        """The same, but counting where its missing cards last lay."""
        return min((own.gap_to(outline) for own in self.cards if own.corners), default=math.inf)


def dealer_may_draw(ranks: list[str]) -> bool:
    """On soft 17 too, whatever the setting: the outcome is right either way."""
    return dealer_draws(_HITS_SOFT_17, ranks)


def nearest(holders: list[Hand], outline: Polygon) -> tuple[float, Hand | None]:
    gaps = [(holder.gap_to(outline), holder) for holder in holders if holder.located]
    return min(gaps, key=lambda pair: pair[0], default=(math.inf, None))


@dataclass(eq=False)
class Round:
    """Cards that have left the table stay in their round until it closes."""

    number: int = 1
    last_id: int = 0
    last_order: int = 0
    dealer: Hand = field(default_factory=lambda: Hand(id=0, family=0))
    hands: list[Hand] = field(default_factory=list)
    taken_back: list[Card] = field(default_factory=list)  # seen, so counted, but in no hand
    spent: list[Card] = field(default_factory=list)  # not counted: old cards, discards and removed cards
    last_starts: list[Point] = field(default_factory=list)  # where the last round's hands began
    last_faces: list[Face] = field(default_factory=list)  # of the last round's cards
    opened_at: float = -math.inf
    splits: list[tuple[int, int]] = field(default_factory=list)  # the ids of each pair that was split
    void: bool = False

    def following(self) -> "Round":
        return Round(self.number + 1, self.last_id, self.last_order)

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def new_hand(self, card: Card, split_from: Hand | None = None) -> Hand:
        hand_id = self.new_id()
        hand = Hand(hand_id, family=hand_id, cards=[card])
        if split_from:
            hand.family, hand.start = split_from.family, split_from.start
            hand.seat, hand.seat_chosen = split_from.seat, split_from.seat_chosen
        self.hands.append(hand)
        return hand

    @property
    def holders(self) -> list[Hand]:
        return [self.dealer, *self.hands]

    def cards(self) -> Iterator[Card]:
        return (card for holder in self.holders for card in holder.cards)

    def known_cards(self) -> list[Card]:
        """Those in play and those that are not."""
        return [*self.cards(), *self.taken_back, *self.spent]

    def seen(self) -> list[str | None]:
        return [card.rank for card in (*self.cards(), *self.taken_back)]

    def discards_under(self, outline: Polygon) -> list[Card]:
        """The old cards there that were put aside, not just left lying."""
        return [
            card for card in self.spent if card.corners and card.is_put_aside and card.gap_to(outline) < 0
        ]

    def is_past_the_row(self, outline: Polygon) -> bool:
        """Wholly on the players' side of the dealer's farthest card."""
        return any(
            card.rank and centre(outline)[1] - card.depth > CARD_LENGTH for card in self.dealer.located
        )

    def holder_of(self, card: Card) -> Hand:
        return next(holder for holder in self.holders if card in holder.cards)

    def take_out(self, card: Card) -> None:
        """From wherever it is, and so from the count."""
        for cards in (self.taken_back, self.spent, *(holder.cards for holder in self.holders)):
            if card in cards:
                cards.remove(card)
        self.hands = [hand for hand in self.hands if hand.cards]

    def take_back(self, card: Card) -> None:
        self.take_out(card)
        self.taken_back.append(card)

    def forget_swept(self) -> None:
        """A new deal has begun, so the faces that left with the last one may be dealt again."""
        self.spent = [card for card in self.spent if card.track or card.removed]

    def give(self, holder: Hand, card: Card) -> None:
        holder.cards.append(card)
        # A split hand's first card stays first: it decides whether these are split aces.
        keep = 1 if self.is_split(holder) else 0
        holder.cards[keep:] = sorted(holder.cards[keep:], key=lambda own: (own.order, own.id))

    def split(self, hand: Hand, card: Card) -> Hand:
        hand.cards.remove(card)
        self.splits.append((hand.cards[0].id, card.id))
        return self.new_hand(card, split_from=hand)

    def unseat(self, hand: Hand) -> None:
        """Its seat is found afresh, unless a person chose it or a split shares it."""
        if not (hand.seat_chosen or self.is_split(hand)):
            hand.seat = 0

    def family_of(self, hand: Hand) -> list[Hand]:
        return [other for other in self.hands if other.family == hand.family]

    def is_split(self, hand: Hand) -> bool:
        return len(self.family_of(hand)) > 1

    def reframe(self, change: Transform) -> None:
        """The table's coordinates have changed under everything."""
        for card in self.known_cards():
            card.corners, card.placed_at = change.polygon(card.corners), change.point(card.placed_at)
        for holder in self.holders:
            holder.start = holder.start and change.point(holder.start)
        self.last_starts = list(map(change.point, self.last_starts))

    @property
    def upcard(self) -> Card | None:
        return self.dealer.cards[0] if self.dealer.cards else None

    @property
    def hole_card_is_down(self) -> bool:
        return bool(self.dealer.backs) and len(self.dealer.cards) == 1

    @property
    def dealer_has_played(self) -> bool:
        return sum(bool(card.last_rank) for card in self.dealer.cards) > 1

    @property
    def dealer_is_drawing(self) -> bool:
        return self.dealer_has_played and dealer_may_draw(self.dealer.ranks or [])

    def outcome_of(self, hand: Hand, rules: Rules) -> str | None:
        if self.void:
            return "void"
        if hand.surrendered:
            return "lose" if is_natural(self.dealer.ranks or []) else "surrender"
        if hand.ranks is None or hand.awaits_turning:
            return None
        return outcome(rules, hand.ranks, self.dealer.ranks or [], len(self.family_of(hand)))

"""Seats: places on the table that keep their numbers from round to round."""

import math

from device.geometry import Point, Polygon, Transform, centre, contains, rectangle
from device.vision.scene import Plane
from service.settings.schema import MAX_SEATS, TableSettings
from service.table.model import ON_TOP, WITHIN_REACH, Card, Hand, Round, nearest

# In card widths.
_REACH = 1.4  # from a found seat's centre to a first card that is still dealt to it
_SQUARELY = 0.5
_ZONE_HALF_SIDE = 0.9
_LEEWAY = 1.5  # from the dealer's line, within which the players' first cards may lie on either side

_DRIFT = 0.3  # how far a found seat follows each round's first card


class Seats:
    """Zones that the user drew on the picture, or else seats found from where first cards lie."""

    def __init__(self, settings: TableSettings) -> None:
        self.settings = settings
        self.found: dict[int, Polygon] = {}
        self.plane = Plane()

    @property
    def are_set(self) -> bool:
        return any(self.settings.seats)

    @property
    def zones(self) -> dict[int, Polygon]:
        """In the picture."""
        if self.are_set:
            return {seat: zone for seat, zone in enumerate(self.settings.seats, start=1) if zone}
        return self.found_zones

    @property
    def found_zones(self) -> dict[int, Polygon]:
        return {seat: self.plane.to_picture.polygon(zone) for seat, zone in self.found.items()}

    def left_to_right(self, hand: Hand) -> float:
        """In the picture. A hand with no place comes last."""
        return (
            self.plane.to_picture.point(hand.first_place)[0] if hand.first_place[0] < math.inf else math.inf
        )

    def is_dealers(self, round_: Round, outline: Polygon) -> bool:
        """Whether a card that lay alone there would be the dealer's."""
        if self.settings.find_dealer:
            return round_.dealer.gap_to_place(outline) < min(WITHIN_REACH, _players_claim(round_, outline))
        if not self._in_dealers_area(centre(outline)):
            return False
        hands = self.hands_over_the_line(round_) if round_.is_past_the_row(outline) else []
        return not any(hand.gap_to_place(outline) < WITHIN_REACH for hand in hands)

    def is_near_the_line(self, place: Point) -> bool:
        """On either side of it. A drawn zone has no such leeway."""
        above, below = (self._in_dealers_area((place[0], place[1] + by)) for by in (-_LEEWAY, _LEEWAY))
        return above and not below and not self.settings.dealer_zone

    def hands_over_the_line(self, round_: Round) -> list[Hand]:
        """Those that began in the dealer's area."""
        return [hand for hand in round_.hands if hand.located and self._in_dealers_area(hand.first_place)]

    def _in_dealers_area(self, place: Point) -> bool:
        point = self.plane.to_picture.point(place)
        if self.settings.find_dealer or any(contains(zone, point) for zone in self.settings.seats if zone):
            return False
        if self.settings.dealer_zone:
            return contains(self.settings.dealer_zone, point)
        return point[1] < self.settings.dealer_line

    def surely_at(self, card: Card) -> int | None:
        """The seat that this card lies at beyond doubt."""
        if self.are_set:
            point = self.plane.to_picture.point(centre(card.corners))
            return next((seat for seat, zone in self.zones.items() if contains(zone, point)), None)
        return next((seat for seat, at in self.centres.items() if card.distance_to(at) < _SQUARELY), None)

    def are_apart(self, card: Card, other: Card) -> bool:
        here, there = self.surely_at(card), self.surely_at(other)
        return bool(here and there and here != there)

    def assign(self, round_: Round, strays: list[Hand]) -> None:
        """Seat everyone who has no seat yet. Where the deal passes on, the dealer sits at one too."""
        people = self._people(round_)
        waiting = [hand for hand in people if not hand.seat]
        if set(waiting) - set(strays) and not self.centres:
            # Nothing is known yet, so the first round's numbers can still run left to right.
            waiting = [hand for hand in people if not hand.seat_chosen]
        for hand in waiting:
            hand.seat = 0
        for hand in sorted(waiting, key=lambda hand: (hand in strays, self._surest_first(hand))):
            if not hand.seat:
                seat = self._seat_for(hand, {other.seat for other in people})
                for sibling in round_.family_of(hand) or [hand]:
                    sibling.seat = seat

    def learn(self, round_: Round) -> None:
        """Remember where each seat's first card lay. A lone stray card makes no seat."""
        starts = {hand.seat: hand.start for hand in reversed(round_.hands) if hand.start}
        if starts and round_.dealer.seat and round_.dealer.first_place[0] < math.inf:
            starts[round_.dealer.seat] = round_.dealer.first_place
        for seat, (x, y) in starts.items() if not self.are_set else ():
            if seat in self.found and math.dist((x, y), old := centre(self.found[seat])) < _REACH:
                x, y = old[0] + _DRIFT * (x - old[0]), old[1] + _DRIFT * (y - old[1])
            half = _ZONE_HALF_SIDE
            self.found[seat] = rectangle(x - half, y - half, x + half, y + half)

    def reframe(self, change: Transform) -> None:
        self.found = {seat: change.polygon(zone) for seat, zone in self.found.items()}

    @property
    def centres(self) -> dict[int, Point]:
        if self.are_set:
            return {
                seat: self.plane.to_picture.inverse.point(centre(zone)) for seat, zone in self.zones.items()
            }
        return {seat: centre(zone) for seat, zone in self.found.items()}

    def _people(self, round_: Round) -> list[Hand]:
        return round_.holders if self.settings.find_dealer and round_.dealer.cards else round_.hands

    def _surest_first(self, hand: Hand) -> tuple[float, float]:
        return min(self._distances(hand).values(), default=0.0), self.left_to_right(hand)

    def _distances(self, hand: Hand) -> dict[int, float]:
        return {
            seat: min((card.distance_to(at) for card in hand.located), default=math.inf)
            for seat, at in self.centres.items()
        }

    def _seat_for(self, hand: Hand, taken: set[int]) -> int:
        if self.are_set and hand.located and (inside := self.surely_at(hand.located[0])):
            return inside
        distances = self._distances(hand)
        free = sorted(set(distances) - taken, key=distances.__getitem__)
        if free and (distances[free[0]] < _REACH or not hand.located):
            return free[0]
        unused = [seat for seat in range(1, MAX_SEATS + 1) if seat not in taken and seat not in distances]
        return (*unused, *free, MAX_SEATS)[0]


def _players_claim(round_: Round, outline: Polygon) -> float:
    """The gap from the nearest hand's place. Once the dealer draws, only a hand that it lies on has one."""
    if round_.dealer_is_drawing:
        return gap if (gap := nearest(round_.hands, outline)[0]) < ON_TOP else math.inf
    return min((hand.gap_to_place(outline) for hand in round_.hands), default=math.inf)

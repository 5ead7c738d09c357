"""Seats: places on the table that keep their numbers from round to round."""

import math

from device.geometry import Point, Polygon, centre, contains, scaled
from service.settings.schema import MAX_SEATS, TableSettings
from service.table.layout import Card, Hand, Round

_REACH = 1.4  # card widths from a found seat's centre to a first card that is still dealt to it
_SQUARELY = 0.5
_ZONE_HALF_SIDE = 0.9
_DRIFT = 0.3  # how far a found seat follows each round's first card


class Seats:
    """Zones that the user set, or else seats found from where first cards lie. Zones are 0-to-1."""

    def __init__(self, settings: TableSettings) -> None:
        self.settings = settings
        self.found: dict[int, Polygon] = {}
        self.size = (1, 1)

    @property
    def are_set(self) -> bool:
        return any(self.settings.seats)

    @property
    def zones(self) -> dict[int, Polygon]:
        if self.are_set:
            return {seat: zone for seat, zone in enumerate(self.settings.seats, start=1) if zone}
        return self.found

    def is_dealers(self, outline: Polygon) -> bool:
        point = self._relative(centre(outline))
        if any(contains(zone, point) for zone in self.settings.seats if zone):
            return False
        if self.settings.dealer_zone:
            return contains(self.settings.dealer_zone, point)
        return point[1] < self.settings.dealer_line

    def surely_at(self, card: Card) -> int | None:
        """The seat that this card lies at beyond doubt."""
        for seat, zone in self.zones.items():
            if self.are_set and contains(zone, self._relative(centre(card.corners))):
                return seat
            if not self.are_set and card.distance_to(self._centre_of(seat)) < _SQUARELY:
                return seat
        return None

    def assign(self, round_: Round) -> None:
        """Seat every hand that has no seat yet."""
        waiting = [hand for hand in round_.hands if not hand.seat]
        if waiting and not self.zones:
            # Nothing is known yet, so the first round's numbers can still run left to right.
            waiting = [hand for hand in round_.hands if not hand.seat_chosen]
        for hand in waiting:
            hand.seat = 0
        for hand in sorted(waiting, key=self._surest_first):
            if not hand.seat:
                seat = self._seat_for(hand, {other.seat for other in round_.hands if other.present})
                for sibling in round_.family_of(hand):
                    sibling.seat = seat

    def learn(self, round_: Round, starts: dict[int, Card]) -> None:
        """Remember where each seat's first card lay. A lone stray card makes no seat."""
        for hand in round_.hands:
            card = starts.get(hand.family)
            if card and len(hand.cards) > 1 and hand.seat <= MAX_SEATS and not self.are_set:
                del starts[hand.family]
                self._settle(hand.seat, card)

    def follow_bump(self, by: Point) -> None:
        dx, dy = self._relative(by)
        self.found = {seat: tuple((x + dx, y + dy) for x, y in zone) for seat, zone in self.found.items()}

    def _settle(self, seat: int, card: Card) -> None:
        x, y = centre(card.corners)
        if seat in self.found and card.distance_to(self._centre_of(seat)) < _REACH:
            old_x, old_y = self._centre_of(seat)
            x, y = old_x + _DRIFT * (x - old_x), old_y + _DRIFT * (y - old_y)
        half = _ZONE_HALF_SIDE * card.width
        square = ((x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half))
        self.found[seat] = tuple(self._relative(point) for point in square)

    def _surest_first(self, hand: Hand) -> tuple[float, float]:
        return min(self._distances(hand).values(), default=0.0), hand.left_to_right

    def _distances(self, hand: Hand) -> dict[int, float]:
        return {
            seat: min((card.distance_to(self._centre_of(seat)) for card in hand.located), default=math.inf)
            for seat in self.zones
        }

    def _seat_for(self, hand: Hand, taken: set[int]) -> int:
        if self.are_set and hand.located and (inside := self.surely_at(hand.located[0])):
            return inside
        free = {seat: far for seat, far in self._distances(hand).items() if seat not in taken}
        nearest = min(free, key=free.__getitem__, default=None)
        if nearest and (free[nearest] < _REACH or not hand.located):
            return nearest
        unused = next(seat for seat in range(1, 999) if seat not in taken and seat not in self.zones)
        return nearest if nearest and unused > MAX_SEATS else unused

    def _centre_of(self, seat: int) -> Point:
        return centre(scaled(self.zones[seat], *self.size))

    def _relative(self, point: Point) -> Point:
        return point[0] / self.size[0], point[1] / self.size[1]

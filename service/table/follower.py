"""Follows scenes through a round: cards arriving, moving and leaving, and the sweep that ends it."""

import copy
import math
from collections.abc import Callable

from device.geometry import Point, Polygon
from device.vision.scene import Scene, TrackedCard
from service.blackjack.rules import Rules
from service.table import identity, neighbours, placing, sweeps
from service.table.layout import SAME_SPOT, WITHIN_REACH, Card, Round
from service.table.leftovers import Leftovers
from service.table.seats import Seats

_MOST_CARDS = 104


class Follower:
    def __init__(self, rules: Rules, seats: Seats, on_close: Callable[[Round], None]) -> None:
        self.rules = rules
        self.seats = seats
        self.round = Round()
        self.leftovers = Leftovers()
        self.backs: list[Polygon] = []
        self._on_close = on_close
        self._shift: Point = (0.0, 0.0)
        self._starts: dict[int, Card] = {}  # each family's first card as it first lay
        self._reconnecting = False

    @property
    def hole_cards(self) -> list[Polygon]:
        """Backs beside the dealer's cards; a face-down stack further off is the pack."""
        dealt = self.round.dealer.located
        return [
            back
            for back in self.backs
            if self.seats.is_dealers(back)
            and (not dealt or any(card.gap_to(back) < WITHIN_REACH for card in dealt))
        ]

    def reconnect(self) -> None:
        """The next scene comes from a new tracker, whose ids mean nothing: know the cards by their faces."""
        self._reconnecting = True
        self._shift = (0.0, 0.0)

    def see(self, scene: Scene, now: float) -> None:
        self.seats.size = scene.size
        self._follow_bump(scene.shift)
        self.backs = [card.corners for card in scene.cards if card.face_down]
        face_up = {card.id: card for card in scene.cards if not card.face_down}
        was_lying = self._forget_tracks(face_up, now) if self._reconnecting else []
        self.leftovers.expire(face_up, now)
        self._note_departures(face_up, now)
        identity.release_late_readings(self.round, face_up)
        followed = {card.track for card in self.round.cards() if card.present and card.track}
        arrivals = self.leftovers.without([card for card in face_up.values() if card.id not in followed])
        returns = identity.Recogniser(self.round, self.rules, self.seats).match(arrivals)
        fresh = [tracked for tracked in arrivals if tracked not in returns]
        if sweeps.is_new_deal(self.round, self.rules, self.seats, fresh, returns):
            self._close(now)
            arrivals, returns = arrivals + self.leftovers.without([face_up[track] for track in followed]), {}
        for tracked, card in returns.items():
            card.track, card.gone_since, card.stirred = tracked.id, None, self.round.is_over(self.rules)
        self._refresh(face_up)
        self._keep_buried(was_lying)
        self._admit([tracked for tracked in arrivals if tracked not in returns], now)
        self._admit(self.leftovers.dealt_upon(self.round, face_up), now, doubted=True)
        self.tick(now)

    def tick(self, now: float) -> None:
        """What changes with time alone, or after a correction."""
        self._carry_unfollowed(now)
        sweeps.take_back_missing(self.round, self.rules, bool(self.hole_cards), now)
        if not self.round.dealer_has_played:
            neighbours.join_lone_cards(self.round, self.seats, bool(self.hole_cards), now)
        identity.merge_with_added(self.round)
        self.seats.assign(self.round)
        for hand in self.round.hands:
            if len(hand.cards) > 1 and hand.located and hand.family not in self._starts:
                self._starts[hand.family] = copy.copy(hand.located[0])
        if sweeps.has_ended(self.round, self.rules, now):
            self._close(now)

    def _follow_bump(self, shift: Point) -> None:
        dx, dy = shift[0] - self._shift[0], shift[1] - self._shift[1]
        self._shift = shift
        if dx or dy:
            self.seats.follow_bump((dx, dy))
            for card in (*self.round.cards(), *self._starts.values()):
                card.placed_at = card.placed_at[0] + dx, card.placed_at[1] + dy
                card.corners = tuple((x + dx, y + dy) for x, y in card.corners)

    def _forget_tracks(self, face_up: dict[int, TrackedCard], now: float) -> list[Card]:
        self.leftovers.find_again(face_up)
        self._reconnecting = False
        lying = [card for card in self.round.cards() if card.present and card.corners]
        for card in self.round.cards():
            card.track, card.hidden_since, card.arrived = None, None, -math.inf
            if card.corners:
                card.gone_since = now
        return lying

    def _keep_buried(self, was_lying: list[Card]) -> None:
        """A new tracker cannot find a card whose index is under later cards."""
        for card in self.round.cards():
            if card in was_lying and not card.present:
                later = [own for own in self.round.holder_of(card).located if own.turn > card.turn]
                if any(own.gap_to(card.corners) < 0 for own in later):
                    card.gone_since = None

    def _note_departures(self, face_up: dict[int, TrackedCard], now: float) -> None:
        for card in list(self.round.cards()):
            if card.track is None or card.track in face_up or not card.present:
                continue
            card.gone_since, card.hidden_since = now, None
            rest_stays = any(own.track in face_up and own.rank for own in self.round.cards())
            in_play = rest_stays and not self.round.is_over(self.rules)
            if card.rank is None and (in_play or now - card.arrived < sweeps.GLIMPSE):
                self.round.take_out(card)
            else:
                identity.merge_with_early_twin(self.round, card)

    def _close(self, now: float) -> None:
        closed, self.round = self.round, self.round.following()
        starts = [*self._starts.values(), *(card for card in closed.dealer.cards[:1] if card.corners)]
        self.leftovers.take_over(closed, starts, now)
        self.seats.learn(closed, self._starts)
        self._starts = {}
        self._on_close(closed)

    def _refresh(self, face_up: dict[int, TrackedCard]) -> None:
        moved = []
        for card in self.round.cards():
            if card.present and (tracked := face_up.get(card.track or 0)):
                card.corners, card.hidden_since = tracked.corners, tracked.hidden_since
                card.read = (tracked.rank, tracked.suit)
                if card.distance_to(card.placed_at) > SAME_SPOT:
                    moved.append(card)
        if self.round.void or self.round.dealer_has_finished(self.rules):
            for card in moved:
                card.stirred = True
        elif moved:
            placing.follow_moves(self.round, self.seats, moved, self.rules.split_hands)

    def _admit(self, arrivals: list[TrackedCard], now: float, doubted: bool = False) -> None:
        if self.round.dealer_has_finished(self.rules) and not all(
            card.present for card in self.round.cards()
        ):
            # Cards being gathered up are often unreadable; they must not reopen the hands.
            arrivals = [tracked for tracked in arrivals if tracked.rank]
        arrivals = arrivals[: max(0, _MOST_CARDS - len(self.round.seen()))]
        if not arrivals:
            return
        self.round.last_turn += 1
        cards = [
            Card(
                self.round.new_id(),
                self.round.last_turn,
                now,
                read=(tracked.rank, tracked.suit),
                corners=tracked.corners,
                track=tracked.id,
                hidden_since=tracked.hidden_since,
                doubted=doubted,
            )
            for tracked in arrivals
        ]
        placing.place(self.round, self.seats, cards)
        for card in cards:
            identity.forget_taken_back(self.round, card)

    def _carry_unfollowed(self, now: float) -> None:
        """A card that the camera does not follow comes and goes with the rest of its hand."""
        for holder in self.round.holders:
            followed = [card for card in holder.cards if card.track]
            if followed:
                stays = any(card.present for card in followed)
                for card in holder.cards:
                    if not card.corners or (card.track is None and not stays):
                        card.gone_since = None if stays else card.gone_since or now

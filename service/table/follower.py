"""Follows scenes through a round: cards arriving, moving and leaving, and the sweep that ends it."""

import copy
import math
from collections.abc import Callable

from device.geometry import Point, Polygon, centre
from device.vision.scene import Scene, TrackedCard
from service.blackjack.hands import is_pair
from service.blackjack.rules import Rules
from service.table import placing
from service.table.layout import Card, Round
from service.table.leftovers import Leftovers
from service.table.seats import Seats

_MOVED = 0.25  # card widths
_HOLE_CARD_REACH = 1.5
_LINGER = 3.0  # seconds that an unfinished round waits for its cards to be put down again
_TAKEN_BACK_AFTER = 5.0  # seconds that a hand waits for one missing card
_GLIMPSE = 1.0  # a card that was there for less was a misreading
_CATCH_UP = 10.0  # seconds in which the camera may still find a card that was added by hand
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
            and (not dealt or any(card.gap_to(back) < _HOLE_CARD_REACH for card in dealt))
        ]

    def reconnect(self) -> None:
        """The next scene comes from a new tracker, whose ids mean nothing: know the cards by their faces."""
        self._reconnecting = True
        self._shift = (0.0, 0.0)
        self.leftovers = Leftovers()

    def see(self, scene: Scene, now: float) -> None:
        self.seats.size = scene.size
        self._follow_bump(scene.shift)
        self.backs = [card.corners for card in scene.cards if card.face_down]
        face_up = {card.id: card for card in scene.cards if not card.face_down}
        was_lying = self._forget_tracks(now) if self._reconnecting else []
        self.leftovers.expire(face_up, now)
        self._note_departures(face_up, now)
        followed = {card.track for card in self.round.cards() if card.present and card.track}
        arrivals = self.leftovers.without([card for card in face_up.values() if card.id not in followed])
        returns = self._match_returns(arrivals)
        if self._is_new_round(arrivals, returns):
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
        self._take_back_missing(now)
        if not self.round.dealer_has_played:
            placing.join_lone_cards(self.round, self.seats, bool(self.hole_cards), now)
        self.seats.assign(self.round)
        for hand in self.round.hands:
            if len(hand.cards) > 1 and hand.located and hand.family not in self._starts:
                self._starts[hand.family] = copy.copy(hand.located[0])
        if self._is_swept():
            left = max(card.gone_since or 0.0 for card in self.round.cards())
            if self.round.is_over(self.rules) or now - left > _LINGER:
                self._close(now)
        elif self.round.void and not any(card.track for card in self.round.cards()):
            self._close(now)

    def _follow_bump(self, shift: Point) -> None:
        dx, dy = shift[0] - self._shift[0], shift[1] - self._shift[1]
        self._shift = shift
        if dx or dy:
            self.seats.follow_bump((dx, dy))
            for card in (*self.round.cards(), *self._starts.values()):
                card.placed_at = card.placed_at[0] + dx, card.placed_at[1] + dy
                card.corners = tuple((x + dx, y + dy) for x, y in card.corners)

    def _forget_tracks(self, now: float) -> list[Card]:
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
            if card.rank is None and (in_play or now - card.arrived < _GLIMPSE):
                self.round.take_out(card)
            elif twin := self._seen_again_already(card):
                self.round.take_out(twin)
                card.track, card.gone_since = twin.track, None

    def _seen_again_already(self, card: Card) -> Card | None:
        """Half of a pair may be seen in its new place while an arm still covers the old one."""
        if not is_pair(self.round.holder_of(card).ranks or []):
            return None
        lone = (hand.cards[0] for hand in placing.lone_hands(self.round))
        return next(
            (twin for twin in lone if twin.read == card.read and twin.turn == self.round.last_turn), None
        )

    def _match_returns(self, arrivals: list[TrackedCard]) -> dict[TrackedCard, Card]:
        """The arrivals that are cards of this round, put down again."""
        away = [card for card in self.round.cards() if not card.present and card.corners]
        away += [card for card in self.round.cards() if card.track is None and card.present and card.corners]
        pairs = [
            (card.track != tracked.id, card.distance_to(centre(tracked.corners)), tracked, card)
            for tracked in arrivals
            for card in away
            if self._may_be(card, tracked)
        ]
        returns: dict[TrackedCard, Card] = {}
        for _, _, tracked, card in sorted(pairs, key=lambda pair: pair[:2]):
            if tracked not in returns and card not in returns.values():
                returns[tracked] = card
        return returns

    def _may_be(self, card: Card, tracked: TrackedCard) -> bool:
        same_place = card.distance_to(centre(tracked.corners)) < _MOVED
        if card.track != tracked.id:
            if None in (card.read[0], tracked.rank):
                return same_place and card.track is None
            suit_unsure = same_place and None in (card.read[1], tracked.suit, card.track)
            if card.read[0] != tracked.rank or not (suit_unsure or card.read[1] == tracked.suit):
                return False
        if same_place or card.present:
            return same_place
        holder = self.round.holder_of(card)
        if holder is self.round.dealer or holder.located or self.round.dealer_has_finished(self.rules):
            return True
        # A bust hand is cleared at once, and a shoe may then deal one of its faces to someone else.
        joins_play = self.seats.is_dealers(tracked.corners) or any(
            own.gap_to(tracked.corners) < placing.TOUCHING
            for hand in self.round.hands
            for own in hand.located
        )
        playing_on = bool(self.round.dealer.located and self.round.outcome_of(holder, self.rules))
        return not (playing_on and joins_play)

    def _is_swept(self) -> bool:
        """Something unread that stays behind, such as a scrap of paper, does not hold a round open."""
        located = [card for card in self.round.cards() if card.corners]
        telling = [card for card in located if card.rank] or located
        return bool(telling) and not any(card.present and card.track for card in telling)

    def _is_new_round(self, arrivals: list[TrackedCard], returns: dict[TrackedCard, Card]) -> bool:
        fresh = [tracked for tracked in arrivals if tracked not in returns]
        if self._is_swept():
            # A few faces recur by chance, and a finished round needs more proof that it has come back.
            weight = 3 if self.round.dealer_has_finished(self.rules) else 1
            return bool(fresh) and weight * len(fresh) >= len(returns)
        named = [tracked for tracked in fresh if tracked.rank]
        back = set(returns.values())
        dealer = [card for card in self.round.dealer.cards if card.track]
        players = [card for hand in self.round.hands for card in hand.cards if card.track]
        if not named or not dealer:
            return False
        players_gone = sum(not card.present and card not in back for card in players)
        if not any(card.present for card in dealer) and not back.issuperset(dealer):
            return self.round.is_over(self.rules) or 0 < len(players) <= 2 * players_gone
        if not self.round.dealer_has_played:
            return False
        if any(not self.seats.is_dealers(tracked.corners) for tracked in named):
            return 0 < len(players) <= 2 * players_gone
        return 2 * sum(not card.present and card not in back for card in dealer) >= len(dealer)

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
                if card.distance_to(card.placed_at) > _MOVED:
                    moved.append(card)
        if self.round.void or self.round.dealer_has_finished(self.rules):
            for card in moved:
                card.stirred = True
        elif moved:
            placing.follow_moves(self.round, self.seats, moved)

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
            self._reconcile_with_added(card, now)

    def _reconcile_with_added(self, card: Card, now: float) -> None:
        """The camera may find a card after a person has added it."""
        holder = self.round.holder_of(card)
        added = next((own for own in holder.cards if not own.corners and own.rank == card.rank), None)
        if added is None or added.suit not in (None, card.suit):
            return
        if added.suit or now - added.arrived < _CATCH_UP:
            holder.cards.remove(card)
            added.read, added.corners, added.track, added.placed_at = (
                card.read,
                card.corners,
                card.track,
                card.placed_at,
            )
        else:
            card.doubted = True

    def _carry_unfollowed(self, now: float) -> None:
        """A card that the camera does not follow comes and goes with the rest of its hand."""
        for holder in self.round.holders:
            followed = [card for card in holder.cards if card.track]
            if followed:
                stays = any(card.present for card in followed)
                for card in holder.cards:
                    if not card.corners or (card.track is None and not stays):
                        card.gone_since = None if stays else card.gone_since or now

    def _take_back_missing(self, now: float) -> None:
        if self.round.void or self.round.dealer_has_finished(self.rules):
            return
        for holder in self.round.holders:
            plays_on = holder.present or (
                holder is self.round.dealer and any(hand.present for hand in self.round.hands)
            )
            for card in list(holder.cards):
                if plays_on and card.gone_since is not None and now - card.gone_since > _TAKEN_BACK_AFTER:
                    self.round.take_out(card)
                    if card.rank and card.gone_since - card.arrived > _GLIMPSE:
                        self.round.taken_back.append(card)

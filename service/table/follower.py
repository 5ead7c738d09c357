"""Follows scenes through a round: cards arriving, moving and leaving, and the sweep that ends it."""

from collections.abc import Callable

from device.geometry import Transform, centre
from device.vision.scene import Plane, Scene, TrackedCard
from service.settings.schema import Settings
from service.table import hands, lifecycle, neighbours
from service.table.dealer import find_dealer
from service.table.doubles import note_face_down_doubles
from service.table.matching import Matcher, Matches
from service.table.missing import account_for_missing, drop_unread_that_left
from service.table.model import TOUCHING, WITHIN_REACH, Card, Round
from service.table.seats import Seats

_MOST_CARDS = 104
# In seconds.
_SPENT_REMEMBERED = 5.0
_BRIEF_WAIT = 0.6  # that a card waits beside a hidden one with its face, before it is taken for that card
_LONGEST_WAIT = 3.0  # that any card waits for an arm to uncover what would explain it


class Follower:
    def __init__(self, settings: Settings, on_close: Callable[[Round], None]) -> None:
        self.settings = settings
        self.seats = Seats(settings.table)
        self.round = Round()
        self.scene: Scene | None = None  # None until the tracker has had a full look
        self.waiting: list[TrackedCard] = []  # cards in view whose meaning depends on places that are not
        self._first_seen: dict[int, float] = {}
        self._vacated: set[int] = set()  # tracks of covered cards that have since shown elsewhere
        self._on_close = on_close

    def reconnect(self, turned: Transform | None = None) -> None:
        """The next scene comes from a new tracker, to which the picture as it is now is the first."""
        self.seats.plane = Plane((turned or Transform()) @ self.seats.plane.to_picture)
        self.scene, self.waiting, self._vacated = None, [], set()

    def see(self, scene: Scene, now: float) -> None:
        if scene.plane.fitted != self.seats.plane.fitted:
            change = scene.plane.fitted.inverse @ self.seats.plane.fitted
            self.round.reframe(change)
            self.seats.reframe(change)
        self.scene, self.seats.plane = scene, scene.plane
        for card in self.round.known_cards():
            if card.track in scene.retracted:
                self.round.take_out(card)
        self.follow(now)

    def follow(self, now: float) -> None:
        """Bring the round up to date. Time and corrections call for it too, not only new scenes."""
        if self.scene:
            face_up = {card.id: card for card in self.scene.cards if not card.face_down}
            self._first_seen = {track: self._first_seen.get(track, now) for track in face_up}
            self._vacated &= set(face_up)
            backs = [card.corners for card in self.scene.cards if card.face_down]
            self._refresh(face_up, now)
            hands.give_backs(self.round, self.seats, backs)
            self._take_arrivals(face_up, now)
            account_for_missing(self.round, self.settings.rules, now)
            hands.give_backs(self.round, self.seats, backs)
        self._arrange(now)
        if (self.scene or self.round.void) and lifecycle.has_ended(self.round, self.settings.rules, now):
            self._close(now)

    def _refresh(self, face_up: dict[int, TrackedCard], now: float) -> None:
        """Cards whose tracks go on, and cards whose tracks have ended."""
        round_ = self.round
        shown = {one.id for one in face_up.values() if one.hidden_since is None and not one.buried}
        unseen_ranks = {card.rank for card in round_.cards() if card.track not in shown}
        for card in round_.known_cards():
            tracked = face_up.get(card.track or 0)
            newly_read = tracked and tracked.rank and not (card.read[0] or card.told or card.removed)
            if tracked and newly_read and (tracked.rank in unseen_ranks or card in round_.spent):
                round_.take_out(card)  # it arrives afresh, now that it can be known by its face
            elif tracked:
                _update(card, tracked)
            elif card.track:
                card.track, card.hidden_since, card.left_at = None, None, card.left_at or now
        swept = lifecycle.is_swept(round_)
        for card in round_.cards():
            if swept and not (card.track or card.read[0]):
                card.read = card.last_named  # a card blurs as it is swept
            if card.track:  # a sweep takes every card, so then one under an arm is presumed gone
                card.left_at = (card.left_at or now) if swept and card.hidden_since is not None else None
        round_.spent = [
            card for card in round_.spent if card.left_at is None or now - card.left_at < _SPENT_REMEMBERED
        ]

    def _take_arrivals(self, face_up: dict[int, TrackedCard], now: float) -> None:
        rules = self.settings.rules
        followed = {card.track for card in self.round.known_cards()}
        followed |= {track for track in self._vacated if face_up[track].buried}
        arrivals = [one for one in face_up.values() if one.id not in followed and one.hidden_since is None]
        matches = Matcher(self.round, rules, self.seats, now).match(arrivals)
        self.waiting = [one for one in arrivals if self._must_wait(one, matches.get(one), now)]
        matches = {one: card for one, card in matches.items() if one not in self.waiting}
        fresh = [one for one in arrivals if one not in matches and one not in self.waiting]
        if lifecycle.is_new_deal(self.round, rules, self.seats, fresh, matches):
            self._close(now)
            self.round.forget_swept()
            self._take_arrivals(face_up, now)
            return
        clearing = lifecycle.is_being_gathered(self.round, rules)
        self._return(matches, now)
        drop_unread_that_left(self.round, now)
        # Cards being gathered up are often unreadable; they must not reopen the hands.
        self._admit([one for one in fresh if one.rank or not clearing], now)

    def _must_wait(self, tracked: TrackedCard, match: Card | None, now: float) -> bool:
        waited, round_ = now - self._first_seen[tracked.id], self.round
        if match:
            is_covered = match.track is not None and match.present  # so its place may still hold it
            is_near = is_covered and match.gap_to(tracked.corners) < WITHIN_REACH
            return is_covered and waited < (_BRIEF_WAIT if is_near else _LONGEST_WAIT)
        lying = [card for card in round_.cards() if card.present and card.track]
        hidden = [card for card in lying if not card.watched]
        joins_play = any(card.watched and card.gap_to(tracked.corners) < TOUCHING for card in lying)
        may_be_a_new_deal = len(hidden) > max(2, len(lying) / 2) and not joins_play
        may_have_moved = any(card.read == (tracked.rank, tracked.suit) for card in hidden)
        in_doubt = (
            may_be_a_new_deal or may_have_moved or lifecycle.may_go_on_unseen(round_, self.settings.rules)
        )
        return in_doubt and waited < _LONGEST_WAIT

    def _return(self, matches: Matches, now: float) -> None:
        round_, rules = self.round, self.settings.rules
        for tracked, card in matches.items():
            if card.track:
                self._vacated.add(card.track)
            card.track, card.tracked_since, card.left_at = tracked.id, now, None
            if card.buried and tracked.rank:
                card.doubted = False
            if not card.corners:
                card.placed_at = centre(tracked.corners)
            _update(card, tracked)
            if card in round_.taken_back:
                hands.place(round_, self.seats, [card])
        if matches and not round_.is_dealt_out(rules):
            moved = [card for holder in round_.holders for card in holder.located if card.has_moved]
            hands.follow_moves(round_, self.seats, moved, rules.split_hands)

    def _admit(self, arrivals: list[TrackedCard], now: float) -> None:
        round_ = self.round
        arrivals = arrivals[: max(0, _MOST_CARDS - len(round_.seen()))]
        if not arrivals:
            return
        if not any(card.rank for card in round_.cards()) and any(one.rank for one in arrivals):
            round_.forget_swept()
        round_.last_turn += 1
        cards = [
            Card(round_.new_id(), round_.last_turn, now, track=one.id, tracked_since=now) for one in arrivals
        ]
        for card, tracked in zip(cards, arrivals, strict=True):
            _update(card, tracked)
        dealer_had_played = round_.dealer_has_played
        hands.place(round_, self.seats, cards + self._dealt_upon(cards))
        if round_.dealer_has_played and not dealer_had_played:
            for hand in round_.hands:
                hand.cleared_early = not hand.lying
        for card in cards:  # a person may have added this very card long ago
            added = [own.rank for own in round_.holder_of(card).cards if not own.corners]
            card.doubted = card.rank in added

    def _dealt_upon(self, cards: list[Card]) -> list[Card]:
        """Spent cards under new ones may be part of the new hand, so they can no longer be ignored."""
        under = [
            old
            for old in self.round.spent
            if old.track
            and old.hidden_since is None
            and not old.removed
            and any(old.gap_to(new.corners) < 0 for new in cards)
        ]
        for old in under:
            old.turn, old.told, old.pinned = self.round.last_turn, None, False
            came_with_them = old.has_moved and old.tracked_since == cards[0].arrived
            old.doubted = not came_with_them and old.distance_to(old.placed_at) < WITHIN_REACH
        return under

    def _arrange(self, now: float) -> None:
        round_ = self.round
        if not round_.dealer_has_played:
            neighbours.join_lone_cards(round_, self.seats, now)
        if self.settings.table.find_dealer:
            find_dealer(round_, bool(self.scene and any(card.face_down for card in self.scene.cards)), now)
        note_face_down_doubles(round_)
        self.seats.assign(round_)
        for hand in round_.hands:
            hand.cleared_early = hand.cleared_early and not hand.lying
            if hand.start is None and len(hand.cards) > 1 and hand.located:
                hand.start = hand.first_place

    def _close(self, now: float) -> None:
        closed, self.round = self.round, lifecycle.next_round(self.round, now)
        self.seats.learn(closed)
        self._on_close(closed)


def _update(card: Card, tracked: TrackedCard) -> None:
    card.corners, card.hidden_since = tracked.corners, tracked.hidden_since
    card.last_named = (tracked.rank, tracked.suit) if tracked.rank else card.last_named
    # What shows of a buried card may be no more than its edge.
    if tracked.rank or not card.buried:
        card.read, card.buried = (tracked.rank, tracked.suit), tracked.buried

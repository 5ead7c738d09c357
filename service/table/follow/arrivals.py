"""A new track is a known card that is back, a new card, or waits until an arm shows which."""

import math
from dataclasses import replace

from device.geometry import centre
from device.vision.scene import Scene, TrackedCard
from service.blackjack.rules import Rules
from service.table.follow import clearing, hands, missing
from service.table.follow.matching import Matcher, Matches
from service.table.follow.seats import Seats
from service.table.lifecycle import Phase, may_go_on_unseen, phase_of
from service.table.model import CLOSE, NEAR, TOUCHING, WITHIN_REACH, Card, Round

_MOST_CARDS = 104
_NEXT_IN_A_ROW = 0.75  # card widths that a dealer may leave between two cards
# In seconds.
_BRIEF_WAIT = 0.6  # that a card waits beside a hidden one with its face, before it is taken for that card
_TWINS_WAIT = 1.0  # that a card waits on top of a buried one with its face, before it is a second card
_LONGEST_WAIT = 3.0  # that any card waits for an arm to uncover what would explain it


class Arrivals:
    """The tracks of one tracker that no known card stands for."""

    def __init__(self) -> None:
        self.waiting: list[TrackedCard] = []  # cards in view whose meaning depends on places that are not
        self._first_seen: dict[int, float] = {}
        self._vacated: set[int] = set()  # tracks of covered cards that have since shown elsewhere

    def sort(self, scene: Scene, matcher: Matcher) -> tuple[Matches, list[TrackedCard]]:
        """Of those that need not wait, the known cards and the new ones."""
        self._first_seen = {track: self._first_seen.get(track, matcher.now) for track in scene.face_up}
        self._vacated &= set(scene.face_up)
        followed = {card.track for card in matcher.round.known_cards()}
        followed |= {track for track in self._vacated if scene.face_up[track].buried}
        unknown = [one for one in scene.face_up.values() if one.id not in followed]
        new = [one for one in unknown if one.hidden_since is None]
        matches = matcher.match(new)
        waited = {one: matcher.now - self._first_seen[one.id] for one in new}
        ready = [one for one in new if waited[one] >= _patience(matcher, one, matches.get(one))]
        patience = _patience_for_a_deal(matcher, [one for one in new if one not in matches])
        if patience is not None:
            ready = new if max(waited.values()) >= patience else []
        self.waiting = [
            one for one in unknown if one not in ready and (one in new or one.id not in self._vacated)
        ]
        known = {one: card for one, card in matches.items() if one in ready}
        return known, [one for one in ready if one not in known]

    def note_moves(self, matches: Matches) -> None:
        self._vacated |= {card.track for card in matches.values() if card.track}


def take_up_again(round_: Round, rules: Rules, seats: Seats, matches: Matches, now: float) -> None:
    """Follow known cards in their new places, which may part them from their hands."""
    for tracked, card in matches.items():
        if clearing.is_discarded(round_, rules, card, tracked.corners):
            card = replace(card, id=round_.new_id())  # its hand keeps it as a card that has left
            round_.spent.append(card)
        card.found_again_at, card.left_at = now, None
        if card.buried and tracked.rank:
            card.doubted = False
        if not card.corners:
            card.placed_at = centre(tracked.corners)
        card.follow(tracked)
        if card in round_.taken_back:
            hands.place(round_, seats, [card])
    missing.drop_unread_that_left(round_, now)  # first, since one may have hidden a split
    moved = [card for holder in round_.holders for card in holder.located if card.has_moved]
    if (matches or moved) and phase_of(round_, rules) < Phase.SETTLED:
        hands.follow_moves(round_, seats, moved, rules.split_hands)


def admit(round_: Round, rules: Rules, seats: Seats, fresh: list[TrackedCard], now: float) -> None:
    """Deal new cards into the round, all with one order."""
    discards = [one for one in fresh if clearing.is_an_unknown_discard(round_, rules, seats, one.corners)]
    for tracked in discards:
        round_.spent.append(Card(round_.new_id(), 0, now, placed_at=round_.dealer.first_place))
        round_.spent[-1].follow(tracked)
    fresh = [one for one in fresh if not (one in discards or clearing.is_being_gathered(round_, rules, one))]
    fresh = fresh[: max(0, _MOST_CARDS - len(round_.seen()))]
    if not fresh:
        return
    if not any(card.rank for card in round_.cards()) and any(one.rank for one in fresh):
        round_.forget_swept()
    round_.last_order += 1
    cards = [Card(round_.new_id(), round_.last_order, now) for _ in fresh]
    for card, tracked in zip(cards, fresh, strict=True):
        card.follow(tracked)
    dealer_had_played = round_.dealer_has_played
    hands.place(round_, seats, cards + _dealt_upon(round_, cards))
    hands.mend_dealers_row(round_, seats)
    if round_.dealer_has_played and not dealer_had_played:
        for hand in round_.hands:
            hand.cleared_early = not hand.lying
            if hand.never_began:
                round_.take_back(hand.cards[0])
    for card in cards:
        card.doubted = any(_may_be_the_same(own, card) for own in round_.holder_of(card).cards)


def _may_be_the_same(known: Card, new: Card) -> bool:
    """As one that a person added long ago, or one that was out of sight under its hand and is pulled out."""
    if not known.corners:
        return known.rank == new.rank
    return known.lies_buried and known.track is None and known.read == new.read


def _patience_for_a_deal(matcher: Matcher, fresh: list[TrackedCard]) -> float | None:
    """For all that has come, if a round seems swept and both sides have new faces.

    One that lies beside a covered upcard may be its hole card, and the others hits to a held hand.
    """
    round_, named = matcher.round, [one.corners for one in fresh if one.rank]
    dealers = [outline for outline in named if matcher.seats.is_dealers(round_, outline)]
    if not (0 < len(dealers) < len(named) and may_go_on_unseen(round_, matcher.rules)):
        return None
    covered = [card for card in round_.dealer.cards if card.track]
    has_an_upcard = any(all(card.gap_to(one) < -CLOSE for card in covered) for one in dealers)
    return 0.0 if has_an_upcard else _LONGEST_WAIT


def _patience(matcher: Matcher, tracked: TrackedCard, match: Card | None) -> float:
    """The seconds for which a card waits, since covered places may yet show what it is."""
    round_ = matcher.round
    if match:
        if not match.in_place:
            return 0.0
        if tracked.rank and not match.watched and match.read[1] not in (None, tracked.suit):
            return math.inf  # a suit may be misread, but only the covered place can show that
        return _BRIEF_WAIT if match.gap_to(tracked.corners) < WITHIN_REACH else _LONGEST_WAIT
    lying = [card for card in round_.cards() if card.in_place]
    hidden = [card for card in lying if not card.watched]
    joins_play = any(card.watched and card.gap_to(tracked.corners) < TOUCHING for card in lying)
    may_be_a_new_deal = len(hidden) > max(2, len(lying) / 2) and not joins_play
    twins = [card for card in round_.cards() if card.present and card.read == (tracked.rank, tracked.suit)]
    # A card that was slid seems buried under itself, until the rest of its hand proves to have moved too.
    beneath = [card for card in twins if tracked.rank and card.buried and card.gap_to(tracked.corners) < 0]
    may_have_moved = any(card in hidden for card in twins) or any(
        own in hidden for card in beneath for own in round_.holder_of(card).cards
    )
    if may_be_a_new_deal or may_have_moved or may_go_on_unseen(round_, matcher.rules):
        return _LONGEST_WAIT
    return _TWINS_WAIT if beneath else 0.0


def _dealt_upon(round_: Round, cards: list[Card]) -> list[Card]:
    """Spent cards under new ones may be part of the new hand.

    So is a spent face laid beside them: it passed for a discard, but was the first card of the deal.
    One that came with them, a little farther off, may be either.
    """
    under, someone_has_two = [], any(len(hand.cards) > 1 for hand in round_.holders)
    for old in [old for old in round_.spent if old.watched and not old.removed]:
        was_left_lying = not old.is_put_aside
        reach = 0 if was_left_lying else -math.inf if someone_has_two else NEAR
        gap = min(old.gap_to(new.corners) for new in cards)
        came_with_them = old.found_again_at == cards[0].arrived
        if gap < reach or (came_with_them and gap < _NEXT_IN_A_ROW):
            old.order, old.told, old.pinned = round_.last_order, None, False
            old.doubted = was_left_lying or gap >= reach
            under.append(old)
    return under

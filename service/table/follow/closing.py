"""What ends a round: a sweep, or the first cards of the next."""

from device.geometry import separation
from device.vision.scene import TrackedCard
from service.blackjack.rules import Rules
from service.table.follow.matching import Matches
from service.table.follow.seats import Seats
from service.table.lifecycle import Phase, is_decided, is_swept, may_be_hidden, phase_of
from service.table.model import TOUCHING, WITHIN_REACH, Card, Round

# Seconds that a swept round waits for its cards to be put down again.
_UNFINISHED_WAIT = 3.0
_HOLE_CARD_WAIT = 1.5  # the upcard may be in the air, being turned with the hole card

_SWEPT_UNSEEN_WITHIN = 1.5  # seconds before a new deal showed
_MOST = 2 / 3


def has_ended(round_: Round, rules: Rules, now: float) -> bool:
    if not is_swept(round_):
        return round_.void and not any(card.track for card in round_.cards())
    if may_be_hidden(round_):
        return False
    waited = now - max(card.left_at or 0.0 for card in round_.cards())
    patience = _HOLE_CARD_WAIT if is_decided(round_, rules) else _UNFINISHED_WAIT
    return round_.void or round_.dealer_has_played or waited > patience


def is_new_deal(
    round_: Round, rules: Rules, seats: Seats, fresh: list[TrackedCard], matches: Matches
) -> bool:
    """Whether these cards, which the round does not know, begin the next one."""
    returned = set(matches.values()) & set(round_.cards())

    def gone(cards: list[Card]) -> float:
        return sum(not card.present and card not in returned for card in cards) / max(1, len(cards))

    named = [tracked for tracked in fresh if tracked.rank]
    for_players = [one for one in named if not seats.is_dealers(round_, one.corners)]
    may_be_hole_card = len(round_.dealer.cards) == len(named) == 1 and not (for_players or round_.void)
    if not named or may_be_hole_card:
        return False
    phase = phase_of(round_, rules)
    if is_swept(round_):
        # A few faces recur by chance; most of them coming back is the same round going on.
        most_are_back = len(returned) >= _MOST * sum(bool(card.corners) for card in round_.cards())
        return not most_are_back and (3 if phase >= Phase.SETTLED else 1) * len(named) >= len(returned)
    is_no_heap = any(separation(one.corners, named[0].corners) > WITHIN_REACH for one in named)
    if is_no_heap and phase is Phase.CLEARING:
        return True
    # It takes two of three signs: the players have finished, the dealer's cards have gone, theirs have.
    dealer, players = gone(round_.dealer.cards), gone([card for hand in round_.hands for card in hand.cards])
    if dealer == 1:
        in_play = [card for hand in round_.hands if not round_.outcome_of(hand, rules) for card in hand.cards]
        return phase > Phase.PLAYING or gone(in_play) >= 0.5
    if for_players:  # one that lands on a whole hand is its own, such as a double that is turned
        reach = {h: WITHIN_REACH if h.is_being_turned else TOUCHING for h in round_.hands if h.is_whole}
        opens_a_hand = any(all(h.gap_to(one.corners) > reach[h] for h in reach) for one in for_players)
        return opens_a_hand and phase > Phase.PLAYING and players >= 0.5
    draws_on = round_.dealer_is_drawing and any(hand.lying for hand in round_.hands)
    return round_.dealer_has_played and not draws_on and dealer >= 0.5 and players > 0


def next_round(closed: Round, now: float) -> Round:
    """Old cards that still lie there are spent. Any that prove to be of the new deal arrive again in it."""
    following = closed.following()
    left = [card.left_at for card in closed.cards() if card.left_at is not None]
    showing = {holder: [c for c in holder.cards if c.watched and not c.buried] for holder in closed.holders}
    swept_unseen = sum(now - time < _SWEPT_UNSEEN_WITHIN for time in left) >= 2 * sum(
        map(len, showing.values())
    )
    for holder, cards in showing.items():
        if len(cards) != 1:
            continue
        (card,) = cards
        if card.tracked_since > max(left, default=now):  # it came after the sweep
            card.track = None
            if not card.was_found_again:
                closed.take_out(card)
        elif swept_unseen:  # its face was dealt again in its very place, and nothing lies under it
            for other in holder.cards:
                other.removed = True
            card.track = None
    following.spent = [
        card for card in closed.known_cards() if card.track or not (card.present or card.removed)
    ]
    following.last_starts = [holder.start or holder.first_place for holder in closed.holders if holder.cards]
    following.last_faces, following.opened_at = [card.read for card in closed.cards()], now
    return following

"""Cards whose tracks end, and what that means for a hand that is still there."""

from device.vision.scene import Scene
from service.blackjack.rules import Rules
from service.table.follow.lifecycle import is_swept
from service.table.model import SAME_SPOT, Card, Hand, Round

GLIMPSE = 1.0  # seconds; a card that was there for less was a misreading
_PUT_DOWN_WITHIN = 1.0  # seconds for all cards of a moved hand to be found again
_TAKEN_BACK_AFTER = 5.0  # seconds that a hand waits for a card that was lifted off it
_SPENT_REMEMBERED = 5.0  # seconds


def retract(round_: Round, scene: Scene) -> None:
    """A track that never was a card takes its card with it, unless something else vouches for that."""
    for card in [card for card in round_.known_cards() if card.track in scene.retracted]:
        if card.told:  # it stays, as if a person had added it
            card.track, card.hidden_since, card.corners = None, None, ()
        elif _was_known_by_its_edge(card):
            card.track, card.hidden_since = None, None
        else:
            round_.take_out(card)


def follow_tracks(round_: Round, scene: Scene, now: float) -> None:
    """Update each card from its track, or note when it left."""
    shown = {one.id for one in scene.cards if one.hidden_since is None and not one.buried}
    unseen_ranks = {card.rank for card in round_.cards() if card.track not in shown}
    for card in round_.known_cards():
        if tracked := scene.face_up.get(card.track or 0):
            newly_read = tracked.rank and not (card.read[0] or card.told or card.pinned or card.removed)
            if newly_read and (tracked.rank in unseen_ranks or card in round_.spent):
                round_.take_out(card)  # it arrives afresh, now that it can be known by its face
            elif tracked.rank not in (None, card.read[0]) and _was_known_by_its_edge(card):
                card.track = None
            else:
                card.follow(tracked)
        elif card.track:
            card.track, card.hidden_since, card.left_at = None, None, card.left_at or now
    swept = is_swept(round_)
    for card in round_.cards():
        if card.track:  # a sweep takes every card, so then one under an arm is presumed gone
            card.left_at = (card.left_at or now) if swept and not card.watched else None
    round_.spent = [
        card for card in round_.spent if card.left_at is None or now - card.left_at < _SPENT_REMEMBERED
    ]


def _was_known_by_its_edge(card: Card) -> bool:
    """An unread track in a buried card's place is taken for that card, until it proves otherwise."""
    return card.buried and card.tracked_since > card.arrived


def drop_unread_that_left(round_: Round, now: float) -> None:
    """It was no card if it left by itself. One that goes with the sweep was, and counts as seen."""
    for card in list(round_.cards()):
        if card.left_at is None or card.read[0] or card.told:
            continue
        others = [own for own in round_.holder_of(card).cards if own is not card]
        telling = [own for own in others if own.rank] or others  # a resting hand may make two unread ones
        by_itself = all(own.present for own in telling) and not is_swept(round_)
        if card.left_at - card.arrived < GLIMPSE or (by_itself and now - card.left_at > GLIMPSE):
            round_.take_out(card)


def account_for_missing(round_: Round, rules: Rules, now: float) -> None:
    for holder in round_.holders:
        followed = [card for card in holder.cards if card.in_place]
        for card in [card for card in holder.cards if card.track is None]:
            if card.present and not followed and any(own.corners for own in holder.cards if own is not card):
                card.left_at = now  # it goes with the rest of its hand
            elif card.left_at is not None and followed:
                _account_for(round_, rules, holder, card, followed, now - card.left_at)


def _account_for(
    round_: Round, rules: Rules, holder: Hand, card: Card, followed: list[Card], away: float
) -> None:
    assert card.left_at is not None
    mates = [own for own in followed if own.arrived < card.left_at]
    hand_moved = any(own.tracked_since > card.left_at - _PUT_DOWN_WITHIN for own in mates)
    waited = away - (max(own.tracked_since for own in followed) - card.left_at)
    replaced = any(
        own not in mates and card.corners and own.distance_to(card.placed_at) < SAME_SPOT for own in followed
    )
    glimpsed = card.left_at - card.arrived < GLIMPSE
    if mates and (not card.corners or (hand_moved and card.buried)):
        card.left_at = None
        _put_under(card, mates[-1])
    elif not mates and holder is not round_.dealer:
        return  # the hand is held, and what lies there was dealt to it meanwhile
    elif (glimpsed or replaced) and not hand_moved and away > GLIMPSE and not round_.is_dealt_out(rules):
        round_.take_out(card)
    elif not _plays_on(round_, rules, holder, mates, followed):
        return
    elif (not mates and not holder.backs) if holder is round_.dealer else hand_moved:
        if waited > _PUT_DOWN_WITHIN:
            card.left_at, card.buried, card.doubted = None, True, True  # under the others, or out of play
            _put_under(card, (mates or followed)[-1])
    elif away > _TAKEN_BACK_AFTER:
        round_.take_out(card)
        round_.taken_back.append(card)


def _put_under(card: Card, top: Card) -> None:
    if card.corners and card.gap_to(top.corners) > -SAME_SPOT:
        card.corners, card.placed_at = top.corners, top.placed_at


def _plays_on(round_: Round, rules: Rules, holder: Hand, mates: list[Card], followed: list[Card]) -> bool:
    """False where a missing card is rather the start of a slow sweep."""
    if holder is not round_.dealer:
        return not round_.dealer_has_played and (mates != followed or not round_.outcome_of(holder, rules))
    hands_untouched = all(hand.is_whole for hand in round_.hands)
    hole_card_is_down = bool(holder.backs) and len(holder.lying) == 1
    is_open = hole_card_is_down or not mates or not round_.dealer_has_played
    return hands_untouched and not round_.void and is_open

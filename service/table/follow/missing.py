"""Cards whose tracks end, and what that means for a hand that is still there."""

from device.vision.scene import Scene
from service.blackjack.rules import Rules
from service.table.follow import clearing
from service.table.lifecycle import Phase, is_swept, phase_of
from service.table.model import ON_TOP, SAME_SPOT, Card, Hand, Round

GLIMPSE = 1.0  # seconds; a card that was there for less was a misreading
_PUT_DOWN_WITHIN = 1.0  # seconds for all cards of a moved hand to be found again
_TAKEN_BACK_AFTER = 5.0  # seconds that a hand waits for a card that was lifted off it


def retract(round_: Round, scene: Scene) -> None:
    """A track that never was a card takes its card with it, unless something else vouches for that."""
    for card in [card for card in round_.known_cards() if card.track in scene.retracted]:
        if card.told:  # it stays, as if a person had added it
            card.track, card.hidden_since, card.corners, card.buried = None, None, (), False
        elif _was_known_by_its_edge(card):
            card.track, card.hidden_since = None, None
        else:
            round_.take_out(card)


def follow_tracks(round_: Round, rules: Rules, scene: Scene, now: float) -> None:
    """Update each card from its track, or note when it left."""
    shown = {one.id for one in scene.cards if one.hidden_since is None and not one.buried}
    unseen_ranks = {card.rank for card in round_.cards() if card.track not in shown}
    is_clearing = phase_of(round_, rules) is Phase.CLEARING
    for card in round_.known_cards():
        if tracked := scene.face_up.get(card.track or 0):
            newly_read = tracked.rank and not (card.read[0] or card.told or card.pinned or card.removed)
            may_be_under_another = _was_known_by_its_edge(card) or (is_clearing and card.illegible)
            if newly_read and (tracked.rank in unseen_ranks or card in round_.spent):
                round_.take_out(card)  # it arrives afresh, now that it can be known by its face
            elif tracked.rank not in (None, card.read[0]) and may_be_under_another:
                card.track = None
            else:
                card.follow(tracked)
        elif card.track:
            card.track, card.hidden_since, card.left_at = None, None, card.left_at or now
    swept = is_swept(round_)
    for card in round_.cards():
        if card.track:  # a sweep takes every card, so then one under an arm is presumed gone
            card.left_at = (card.left_at or now) if swept and not card.watched else None
    if all(card.left_at is None or now - card.left_at > clearing.GATHERED_WITHIN for card in round_.spent):
        round_.spent = [card for card in round_.spent if card.present or card.track]


def _was_known_by_its_edge(card: Card) -> bool:
    """An unread track in a buried card's place is taken for that card, until it proves otherwise."""
    return card.buried and card.was_found_again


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
        followed = any(card.in_place for card in holder.cards)
        for card in [card for card in holder.cards if card.track is None]:
            if card.present and not followed and any(own.corners for own in holder.cards if own is not card):
                card.left_at = now  # it goes with the rest of its hand
            elif card.left_at is not None and followed:
                _account_for(round_, rules, holder, card, now)


def _account_for(round_: Round, rules: Rules, holder: Hand, card: Card, now: float) -> None:
    """For a card that has left, while others of its hand lie there."""
    assert card.left_at is not None
    away, is_dealer = now - card.left_at, holder is round_.dealer
    followed = [own for own in holder.cards if own.in_place]
    mates = [own for own in followed if own.arrived < card.left_at]
    later = [own for own in followed if own not in mates]
    is_all_new = not (mates or is_dealer)  # its player holds the rest, and was dealt these meanwhile
    if is_all_new and len(holder.cards) > len(later) + 1:
        return  # a lone first card, unlike a hand, may have been exchanged
    hand_moved = _were_moved(mates, card.left_at)
    replaced = (
        card.corners and not is_all_new and any(c.distance_to(card.placed_at) < SAME_SPOT for c in later)
    )
    was_misread = not hand_moved and (replaced or card.left_at - card.arrived < GLIMPSE)
    if mates and (not card.corners or (hand_moved and card.buried)):
        _put_under(card, mates[-1])
    elif was_misread and away > GLIMPSE and phase_of(round_, rules) < Phase.SETTLED:
        round_.take_out(card)
    elif not (is_all_new or _plays_on(round_, rules, holder, mates, later)):
        return
    elif _may_be_under_hole_card(round_, card, mates) if is_dealer else (hand_moved or is_all_new):
        if now - max(own.tracked_since for own in followed) > _PUT_DOWN_WITHIN:
            _doubt_under(card, (mates or later)[-1])
    elif away > _TAKEN_BACK_AFTER:
        if not is_dealer and (top := _lay_on(card, followed)):
            _doubt_under(card, top)
        else:
            round_.take_back(card)


def may_be_under_its_hand(round_: Round, holder: Hand, card: Card) -> bool:
    """For a card that has left. Once the dealer has played, cards that move are rather being gathered."""
    followed = [own for own in holder.cards if own.in_place]
    was_squared_up = not round_.dealer_has_played and _were_moved(followed, card.left_at or 0.0)
    return was_squared_up or _lay_on(card, followed) is not None


def _were_moved(cards: list[Card], since: float) -> bool:
    return any(card.found_again_at > since - _PUT_DOWN_WITHIN for card in cards)


def _lay_on(card: Card, others: list[Card]) -> Card | None:
    """The later card that lay on it when it was lost. A misdeal is lifted off the top, so this was none."""
    by_then = [own for own in others if own.arrived < (card.left_at or 0.0) + _PUT_DOWN_WITHIN]
    later = [own for own in by_then if card.corners and (own.order, own.id) > (card.order, card.id)]
    return next((own for own in later if own.gap_to(card.corners) < ON_TOP), None)


def _doubt_under(card: Card, top: Card) -> None:
    card.buried = card.doubted = True
    _put_under(card, top)


def _put_under(card: Card, top: Card) -> None:
    card.left_at = None
    if card.corners and card.gap_to(top.corners) > -SAME_SPOT:
        card.corners, card.placed_at = top.corners, top.placed_at


def _plays_on(round_: Round, rules: Rules, holder: Hand, mates: list[Card], later: list[Card]) -> bool:
    """False where a missing card is rather the start of a slow sweep."""
    if holder is not round_.dealer:
        return not round_.dealer_has_played and bool(later or not round_.outcome_of(holder, rules))
    one_card_and_a_back = bool(holder.backs) and len(holder.lying) == 1
    is_open = one_card_and_a_back or not mates or not round_.dealer_has_played
    return is_open and not round_.void and all(hand.is_whole for hand in round_.hands)


def _may_be_under_hole_card(round_: Round, card: Card, mates: list[Card]) -> bool:
    """An upcard that gave way to another card was turned with the hole card, or else exchanged."""
    was_upcard = any(own.arrived < (card.left_at or 0.0) for hand in round_.hands for own in hand.cards[1:])
    return was_upcard and not (mates or round_.dealer.backs)

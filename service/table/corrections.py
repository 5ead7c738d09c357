"""A person's corrections to the round. They stick: the camera never overrules them."""

from device.errors import BadInput, NotFound
from service.blackjack.hands import is_pair
from service.settings.schema import MAX_SEATS, Settings
from service.table import commands
from service.table.model import Card, Hand, Round
from service.table.turns import active_hand, in_playing_order, led_seat

_MOST_IN_HAND = 21
_MOST_HANDS = 4 * MAX_SEATS


def correct(round_: Round, command: commands.Command, settings: Settings, now: float) -> None:
    match command:
        case commands.SetCard(card_id, rank, suit):
            card = _card(round_, card_id)
            card.told = (rank, suit or card.suit)
            round_.holder_of(card).stood_on = ()  # the stand was on another total
        case commands.AddCard(rank, to, suit, seat):
            holder = _destination(round_, to)
            round_.last_turn += 1
            card = Card(round_.new_id(), round_.last_turn, now, told=(rank, suit), pinned=True)
            _put(round_, card, holder, seat)
        case commands.RemoveCard(card_id):
            card = _card(round_, card_id)
            round_.take_out(card)
            card.removed = True
            round_.spent += [card] if card.track else []
        case commands.MoveCard(card_id, to, seat):
            _move(round_, _card(round_, card_id), _destination(round_, to), seat)
        case commands.SetDoubled(hand_id, doubled):
            _hand(round_, hand_id).told_doubled = doubled
        case commands.SetSurrendered(hand_id, surrendered):
            hand = _hand(round_, hand_id)
            if surrendered and not settings.rules.surrender:
                raise BadInput("the house rules have no surrender")
            if surrendered and (len(hand.cards) != 2 or round_.is_split(hand)):
                raise BadInput("only a hand's first two cards can be surrendered")
            hand.surrendered = surrendered
        case commands.NextHand(seat, False):
            seat = seat or led_seat(round_, settings)
            stood = [hand for hand in in_playing_order(round_.hands) if hand.seat == seat and hand.said_stand]
            if not stood:
                raise BadInput("that seat has no stand to take back")
            stood[-1].stood_on = ()
        case commands.NextHand(seat):
            active = active_hand(round_, seat or led_seat(round_, settings), settings)
            if active is None or len(active.cards) < 2:
                raise BadInput("that seat has no hand that can stand")
            active.stood_on = active.card_ids
        case commands.VoidRound(void):
            if not any(card.present for card in round_.cards()):
                raise BadInput("there is no round on the table")
            round_.void = void


def _card(round_: Round, card_id: int) -> Card:
    for card in round_.cards():
        if card.id == card_id:
            return card
    raise NotFound(f"there is no card {card_id} on the table")


def _hand(round_: Round, hand_id: int) -> Hand:
    for hand in round_.hands:
        if hand.id == hand_id and hand.present:
            return hand
    raise NotFound(f"there is no hand {hand_id} on the table")


def _destination(round_: Round, to: commands.Place) -> Hand | None:
    if to == "new":
        if len(round_.hands) >= _MOST_HANDS:
            raise BadInput(f"a round holds at most {_MOST_HANDS} hands")
        return None
    holder = round_.dealer if to == "dealer" else _hand(round_, to)
    if len(holder.cards) >= _MOST_IN_HAND:
        raise BadInput(f"a hand holds at most {_MOST_IN_HAND} cards")
    return holder


def _move(round_: Round, card: Card, holder: Hand | None, seat: int | None) -> None:
    source = round_.holder_of(card)
    card.pinned = True
    if holder is source:
        return
    if holder is None and seat is None and source is not round_.dealer:
        seat = source.seat
    if holder is None and seat == source.seat and is_pair(source.ranks or []):
        round_.split(source, source.cards[1])
        return
    round_.take_out(card)
    _put(round_, card, holder, seat)


def _put(round_: Round, card: Card, holder: Hand | None, seat: int | None) -> None:
    if holder:
        round_.give(holder, card)
        return
    sibling = next((hand for hand in round_.hands if hand.seat == seat and hand.present), None)
    hand = round_.new_hand(card, split_from=sibling)
    if seat and not sibling:
        hand.seat, hand.seat_chosen = seat, True

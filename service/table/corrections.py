"""A person's corrections to the round. They stick: the camera never overrules them."""

from device.errors import BadInput, NotFound
from service.blackjack.hands import is_pair
from service.settings.schema import Settings
from service.table import commands
from service.table.model import MOST_HANDS, MOST_IN_HAND, Card, Hand, Round
from service.table.turns import active_hand, in_playing_order, led_seat

_DEALER = 0  # in place of a seat


def correct(round_: Round, command: commands.Correction, settings: Settings, now: float) -> None:
    match command:
        case commands.SetCard(card_id, rank, suit):
            card = _card(round_, card_id)
            if rank != card.rank:
                round_.holder_of(card).stood_on = ()  # the stand was on another total
            card.told = (rank, suit or card.suit)
        case commands.AddCard():
            _add(round_, command, now)
        case commands.RemoveCard(card_id):
            card = _card(round_, card_id)
            card.removed, card.removed_from = True, _seat_of(round_, round_.holder_of(card))
            _take_only(round_, card)
            round_.spent += [card] if card.track else []
        case commands.MoveCard(card_id, to, seat):
            _move(round_, _card(round_, card_id), _destination(round_, to), seat)
        case commands.SetDoubled(hand_id, doubled):
            _hand(round_, hand_id).told_doubled = doubled
        case commands.SetSurrendered(hand_id, surrendered):
            hand = _hand(round_, hand_id)
            if surrendered and not settings.rules.surrender:
                raise BadInput("the house rules have no surrender").because("no-surrender")
            if surrendered and (len(hand.cards) != 2 or round_.is_split(hand)):
                raise BadInput("only a hand's first two cards can be surrendered").because("late-surrender")
            hand.surrendered = surrendered
        case commands.NextHand(seat, False):
            seat = seat or led_seat(round_, settings)
            stood = [hand for hand in in_playing_order(round_.hands) if hand.seat == seat and hand.said_stand]
            if not stood:
                raise BadInput("that seat has no stand to take back").because("nothing-to-undo")
            stood[-1].stood_on = ()
        case commands.NextHand(seat):
            active = active_hand(round_, seat or led_seat(round_, settings), settings)
            if active is None or len(active.cards) < 2:
                raise BadInput("that seat has no hand that can stand").because("cannot-stand")
            active.stood_on = active.card_ids
        case commands.VoidRound(void):
            if not any(card.present for card in round_.cards()):
                raise BadInput("there is no round on the table").because("no-round")
            round_.void = void


def _card(round_: Round, card_id: int) -> Card:
    for card in round_.cards():
        if card.id == card_id:
            return card
    raise NotFound(f"there is no card {card_id} on the table").because("no-card")


def _hand(round_: Round, hand_id: int) -> Hand:
    for hand in round_.hands:
        if hand.id == hand_id and hand.lying:
            return hand
    raise NotFound(f"there is no hand {hand_id} on the table").because("no-hand")


def _seat_of(round_: Round, holder: Hand) -> int:
    return _DEALER if holder is round_.dealer else holder.seat


def _destination(round_: Round, to: commands.Place) -> Hand | None:
    if to == "new":
        if len(round_.hands) >= MOST_HANDS:
            raise BadInput(f"a round holds at most {MOST_HANDS} hands").because("round-full", most=MOST_HANDS)
        return None
    holder = round_.dealer if to == "dealer" else _hand(round_, to)
    if len(holder.cards) >= MOST_IN_HAND:
        raise BadInput(f"a hand holds at most {MOST_IN_HAND} cards").because("hand-full", most=MOST_IN_HAND)
    return holder


def _add(round_: Round, added: commands.AddCard, now: float) -> None:
    holder = _destination(round_, added.to)
    seat = _seat_of(round_, holder) if holder else added.seat
    there = holder.cards if holder else [c for hand in round_.hands if hand.seat == seat for c in hand.cards]
    if added.known is not None and any(
        card.present and card.rank == added.rank and card.id not in added.known for card in there
    ):
        raise BadInput("a card of that rank has just joined that hand").because("already-added")
    if card := _removed_card_meant(round_, added, holder, seat):
        round_.take_out(card)
        suit = added.suit or (card.suit if card.rank == added.rank else None)
        card.told, card.pinned, card.removed, card.removed_from = (added.rank, suit), True, False, None
    else:
        round_.last_order += 1
        card = Card(round_.new_id(), round_.last_order, now, told=(added.rank, added.suit), pinned=True)
    _put(round_, card, holder, added.seat)


def _removed_card_meant(
    round_: Round, added: commands.AddCard, holder: Hand | None, seat: int | None
) -> Card | None:
    """A card that was removed and still lies there gives its place to the card that is entered for it."""
    lying = [card for card in round_.spent if card.removed and card.track]
    lying = [card for card in lying if seat is None or card.removed_from == seat]
    same = [card for card in lying if card.rank == added.rank and added.suit in (None, card.suit)]
    whole_hand_again = seat is not None and len(lying) > 1 and not (holder and holder.located)
    return min(same or (lying if whole_hand_again else []), key=lambda card: card.order, default=None)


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
    _take_only(round_, card)
    _put(round_, card, holder, seat)


def _take_only(round_: Round, card: Card) -> None:
    """The card that is left alone must not be taken for a stray, and follow it or join a neighbour."""
    source = round_.holder_of(card)
    round_.take_out(card)
    if source is not round_.dealer and len(source.cards) == 1:
        source.cards[0].pinned = True


def _put(round_: Round, card: Card, holder: Hand | None, seat: int | None) -> None:
    if holder:
        round_.give(holder, card)
        return
    sibling = next((hand for hand in round_.hands if hand.seat == seat and hand.lying), None)
    hand = round_.new_hand(card, split_from=sibling)
    if seat and not sibling:
        hand.seat, hand.seat_chosen = seat, True

"""One round that can be played, from the deal to the payout, for one seat or several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from device.errors import BadInput
from service.blackjack.deck import Card
from service.blackjack.hands import dealer_draws, is_charlie, is_natural, legal_moves, outcome, payout, total
from service.blackjack.rules import Rules


@dataclass(eq=False)
class Hand:
    seat: int  # its place in the round's bets, from 0
    bet: int  # twice the first bet once doubled
    cards: list[Card] = field(default_factory=list)
    doubled: bool = False
    surrendered: bool = False
    finished: bool = False
    outcome: str | None = None  # set when the round is over
    gain: int = 0

    @property
    def ranks(self) -> list[str]:
        return [card.rank for card in self.cards]


class Event(NamedTuple):
    """Something that moved on the table. `hand` is None for the dealer."""

    kind: str  # "card", "double" (a card laid across), "hole", "reveal" or "split" (`card` leaves for `hand`)
    hand: Hand | None
    card: Card


class Round:
    """Deals at once. `phase` then says what it waits for: "insurance", "play", or nothing ("over").

    Money is in whole numbers of the smallest coin; a fraction of one is rounded to the nearest.
    """

    def __init__(self, rules: Rules, draw: Callable[[], Card], bets: Sequence[int] = (100,)) -> None:
        self.rules, self._draw = rules, draw
        self.hands = [Hand(seat, bet) for seat, bet in enumerate(bets)]
        self.dealer: list[Card] = []  # face up, the upcard first
        self.hole: Card | None = None
        self.insured: dict[int, int] = {}  # the side bet of each seat that took it
        self.events: list[Event] = []
        self.phase = "insurance"
        for hand in self.hands:
            self._deal(hand)
        self._deal(None)
        for hand in self.hands:
            self._deal(hand)
        if rules.peek:
            self.hole = draw()
            self.events.append(Event("hole", None, self.hole))
        if self.upcard != "A":
            self._start_play()

    @property
    def upcard(self) -> str:
        return self.dealer[0].rank

    @property
    def dealer_ranks(self) -> list[str]:
        return [card.rank for card in self.dealer]

    @property
    def active(self) -> Hand | None:
        """The hand that must move now."""
        return (
            next((hand for hand in self.hands if not hand.finished), None) if self.phase == "play" else None
        )

    @property
    def moves(self) -> tuple[str, ...]:
        hand = self.active
        return legal_moves(self.rules, hand.ranks, self.hands_at(hand.seat)) if hand else ()

    def hands_at(self, seat: int) -> int:
        return sum(hand.seat == seat for hand in self.hands)

    def insurance_gain(self, seat: int = 0) -> int:
        return self.insured.get(seat, 0) * (2 if is_natural(self.dealer_ranks) else -1)

    def staked(self, seat: int = 0) -> int:
        return self.insured.get(seat, 0) + sum(hand.bet for hand in self.hands if hand.seat == seat)

    def gain(self, seat: int = 0) -> int:
        """What the seat won, or lost, once the round is over."""
        return self.insurance_gain(seat) + sum(hand.gain for hand in self.hands if hand.seat == seat)

    def insure(self, seats: Sequence[int] = ()) -> None:
        """Answer for the whole table: these seats take insurance, and the others do not."""
        if self.phase != "insurance":
            raise BadInput("insurance is not on offer now")
        self.insured = {hand.seat: round(hand.bet / 2) for hand in self.hands if hand.seat in seats}
        self._start_play()

    def play(self, move: str) -> None:
        hand = self.active
        if hand is None or move not in self.moves:
            raise BadInput(f"{move} is not a legal move now")
        if move == "hit":
            self._deal(hand)
        elif move == "split":
            self._split(hand)
        elif move == "double":
            hand.bet *= 2
            hand.doubled = True
            self._deal(hand, "double")
        hand.surrendered = move == "surrender"
        hand.finished = move not in ("hit", "split")
        self._advance()

    def _deal(self, hand: Hand | None, kind: str = "card") -> None:
        card = self._draw()
        (hand.cards if hand else self.dealer).append(card)
        self.events.append(Event(kind, hand, card))

    def _split(self, hand: Hand) -> None:
        other = Hand(hand.seat, hand.bet, [hand.cards.pop()])
        self.hands.insert(self.hands.index(hand) + 1, other)
        self.events.append(Event("split", other, other.cards[0]))

    def _start_play(self) -> None:
        self.phase = "play"
        if self.hole and is_natural([self.upcard, self.hole.rank]):
            self._finish()
        else:
            self._advance()

    def _advance(self) -> None:
        """Go on to the next decision. A split hand gets its second card when its turn comes."""
        while hand := self.active:
            if len(hand.cards) == 1:
                self._deal(hand)
            if self.moves:
                return
            hand.finished = True
        self._finish()

    def _finish(self) -> None:
        self.phase = "over"
        if self.hole:
            self.dealer.append(self.hole)
            self.events.append(Event("reveal", None, self.hole))
            self.hole = None
        else:
            self._deal(None)
        if any(self._needs_dealer(hand) for hand in self.hands):
            while dealer_draws(self.rules, self.dealer_ranks):
                self._deal(None)
        for hand in self.hands:
            self._settle(hand)

    def _needs_dealer(self, hand: Hand) -> bool:
        decided = hand.surrendered or is_natural(hand.ranks, self.hands_at(hand.seat))
        return not decided and not is_charlie(self.rules, hand.ranks) and total(hand.ranks)[0] <= 21

    def _settle(self, hand: Hand) -> None:
        hand.finished = True
        if hand.surrendered and not is_natural(self.dealer_ranks):
            hand.outcome = "surrender"
        else:
            hand.outcome = outcome(self.rules, hand.ranks, self.dealer_ranks, self.hands_at(hand.seat))
        hand.gain = round(hand.bet * payout(self.rules, hand.outcome))

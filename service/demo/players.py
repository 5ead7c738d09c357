"""The demo's choices: who plays, which card comes and which move is made. A script goes before chance."""

from random import Random

from service.blackjack.chart import basic_action
from service.blackjack.deck import Card, Shoe
from service.blackjack.hands import total
from service.blackjack.round import Round
from service.demo.layout import Layout
from service.demo.plan import Plan

_CARDS_PER_HAND = 5  # far above the average, so that a shoe does not run out in mid-round
_SPARE_CARDS = 15  # the solver needs some cards left to draw


class StackedShoe:
    def __init__(self, decks: int, random: Random, script: str) -> None:
        self._random = random
        self._script = [Card(name[:-1], name[-1]) for name in script.split()]
        self.refill(decks)

    def refill(self, decks: int) -> None:
        self._shoe = Shoe(decks, self._random)

    def deal(self) -> Card:
        if not self._script:
            return self._shoe.draw()
        card = self._script.pop(0)
        if card in self._shoe.cards:  # a script may hold more of a card than the shoe does
            self._shoe.cards.remove(card)
        return card

    def too_low_for(self, seats: int) -> bool:
        needed = _CARDS_PER_HAND * (seats + 1) + _SPARE_CARDS
        return self._shoe.past_cut_card or len(self._shoe.cards) < needed


class Players:
    def __init__(self, plan: Plan, layout: Layout, random: Random) -> None:
        self._plan, self._layout, self._random = plan, layout, random
        self._script = plan.moves.split()

    def seats_playing(self, number: int) -> list[int]:
        """In dealing order. All play the first round, since seats are numbered as they are first seen."""
        seats = self._layout.players(number)
        sit_out = self._plan.sit_out if number else 0
        playing = [seat for seat in seats if self._random.random() >= sit_out]
        return playing or [self._random.choice(seats)]

    def move(self, game: Round) -> str:
        """Basic strategy, with a slip now and then, and no more splits than the seat has room for."""
        if self._script:
            return self._script.pop(0)
        assert game.active is not None
        cards, hands = game.active.ranks, game.hands_at(game.active.seat)
        if hands >= self._layout.hands_room:
            hands = game.rules.split_hands
            if cards[0] == "A":
                return "stand"
        best = basic_action(game.rules, cards, game.upcard, hands)
        if self._random.random() < self._plan.mistake and "hit" in game.moves and total(cards)[0] <= 17:
            return "stand" if best == "hit" and total(cards)[0] >= 12 else "hit"
        return best

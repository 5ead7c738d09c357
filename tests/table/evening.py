"""Whole evenings as scenes, with no pixels, so that thousands of rounds can be checked against the truth.

Play is legal, but people fidget: they cover, slide and lift their cards, and the camera comes and goes.
A seed always plays the same evening.
"""

import random
from dataclasses import dataclass, field

from device.cards import RANKS
from service.blackjack.hands import is_pair, total
from tests.table.felt import DEALER_Y, PLAYER_Y, Felt
from tests.verdicts import verdict_on

SEATS = {1: [6], 2: [3, 8.5], 3: [1.5, 6, 10.5]}
DECKS = 8
FIDGETING = 0.25  # the chance of a fidget at each turn
FIDGETS = ("cover", "restart", "lose_camera", "slide", "lift", "lift_one")
OTHER_SUIT = dict(zip("SCHD", "CSDH", strict=True))


@dataclass(eq=False)
class Pile:
    x: float
    y: float
    step: complex
    names: list = field(default_factory=list)

    @property
    def ranks(self):
        return [name.rstrip("'")[:-1] for name in self.names]

    @property
    def points(self):
        return total(self.ranks)[0]

    def place(self, name):
        at = complex(self.x, self.y) + self.step * self.names.index(name)
        return at.real, at.imag


class Evening:
    def __init__(self, seed):
        self._random = random.Random(seed)
        choice = self._random.choice
        self._places = SEATS[choice([1, 2, 3])]
        self._hole, find_dealer = choice(["beside", "beside", "under", "none"]), choice([False, False, True])
        self.setting = f"{len(self._places)} seats, hole card {self._hole}, find_dealer {find_dealer}"
        self.felt = Felt(
            rules={"decks": DECKS, "peek": self._hole != "none"}, table={"find_dealer": find_dealer}
        )
        self._shoe = [rank + suit + "'" * deck for rank in RANKS for suit in "SHDC" for deck in range(DECKS)]
        self._random.shuffle(self._shoe)
        self._buried = set()
        self.dealer, self.hands, self._dealt, self.log = Pile(0, 0, 0), [], 0, []

    def play(self, rounds):
        """Judges each second of stillness once a deal is over, and stops at the first fault."""
        for _ in range(rounds):
            for _ in self._round():
                self.felt.wait(1.2)
                self.log.append(f"= {self.felt.line}")
                if (verdict := self._verdict()) != "right":
                    return verdict
        return "right"

    def _verdict(self):
        dealt = [sorted(hand.ranks) for hand in self.hands]
        verdict = verdict_on(self.felt.state, sorted(self.dealer.ranks), dealt)
        return "miscounted" if verdict == "right" and self.felt.seen != self._dealt else verdict

    def _round(self):
        uniform, choice = self._random.uniform, self._random.choice
        self.dealer = Pile(5.5 + uniform(-0.3, 0.3), DEALER_Y, choice([0.4, 1.1, -1.1]))
        step = choice([0.3 - 0.25j, 0.35])
        self.hands = [Pile(x + uniform(-0.3, 0.3), PLAYER_Y + uniform(-0.2, 0.2), step) for x in self._places]
        for pile in (*self.hands, self.dealer, *self.hands):
            self._deal(pile)
        if self._hole == "beside":
            self.felt.lay("#", self.dealer.x + self.dealer.step.real, DEALER_Y)
        yield
        for hand in list(self.hands):
            yield from self._play(hand)
        yield from self._finish()
        self._sweep()

    def _play(self, hand, may_split=True):
        if may_split and is_pair(hand.ranks) and self._random.random() < 0.6:
            self.hands.append(other := Pile(hand.x + 1.3, hand.y, -0.3j, [hand.names.pop()]))
            hand.x, hand.step = hand.x - 0.3, -0.3j
            self._buried -= {*hand.names, *other.names}
            self._move([hand, other], "split")
            for half in (hand, other):
                self._deal(half)
                yield
                yield from self._play(half, may_split=False)
            return
        while True:
            if self._chance():
                self._fidget(hand)
                yield
            if hand.points >= self._random.choice([13, 17]) or len(hand.names) == 6:
                break
            self._deal(hand)
            yield
        if hand.points > 21 and self._random.random() < 0.5:
            self.log.append("clear bust")
            self.hands.remove(hand)
            self._take(hand)

    def _finish(self):
        self.felt.cards.pop("#", None)
        live = any(hand.points <= 21 for hand in self.hands)
        if self._hole == "under" and self._random.random() < 0.5:
            self.log.append("turn both")
            self.felt.take(*self.dealer.names)
            self.dealer.x += 0.3
            self._put(self.dealer, self.dealer.names[0])
        if live or self._hole != "none":
            self._deal(self.dealer)
            yield
        while live and self.dealer.points < 17:
            self._deal(self.dealer)
        yield

    def _sweep(self):
        felt, how = self.felt, self._random.choice(["at once", "pile by pile", "under an arm"])
        self.log.append(f"sweep {how}")
        if how == "pile by pile":
            for pile in self._random.sample([self.dealer, *self.hands], len(self.hands) + 1):
                self._take(pile)
        elif how == "under an arm":
            felt.hide(*felt.cards)
            felt.show()
        felt.take()
        felt.wait(self._random.choice([0, 1, 6]))

    def _deal(self, pile):
        """The dealer's arm may be over some of the pile as the card lands."""
        pile.names.append(name := self._shoe.pop())
        self._dealt += 1
        covered = [old for old in pile.names[:-1] if self._chance()]
        self.log.append(f"deal {name}" + f" over {covered}" * bool(covered))
        self.felt.hide(*(old for old in covered if old in self.felt.cards))
        self._put(pile, name)
        if len(pile.names) > 1 and abs(pile.step) < 0.5 and self._chance(0.3):
            self.log.append(f"bury {pile.names[-2]}")
            self._buried.add(pile.names[-2])
            if pile.names[-2] in self.felt.cards:
                self.felt.change(pile.names[-2], buried=True, hidden_since=None)
        self.felt.show()
        self._uncover()
        if self._chance(0.1):
            self._fidget(pile, FIDGETS[:3])

    def _chance(self, weight=1):
        return self._random.random() < weight * FIDGETING

    def _put(self, pile, name):
        """It may be unread at first, or have its suit misread."""
        self.felt.put(name, *pile.place(name))
        card = self.felt.cards[name]
        if self._chance(0.2):
            self.log.append(f"unread {name}")
            self.felt.change(name, rank=None, suit=None)
        elif self._chance(0.1):
            self.log.append(f"other suit {name}")
            self.felt.change(name, suit=OTHER_SUIT[card.suit])

    def _uncover(self):
        before = dict(self.felt.cards)
        for name, card in before.items():
            self.felt.change(name, hidden_since=None)
            if not (card.rank or card.face_down):
                self.felt.change(name, rank=name.rstrip("'")[:-1], suit=name.rstrip("'")[-1])
        if self.felt.cards != before:
            self.felt.show(0.4)

    def _fidget(self, hand, fidgets=FIDGETS):
        felt, what, uniform = self.felt, self._random.choice(fidgets), self._random.uniform
        self.log.append(what)
        if what == "cover":
            felt.hide(*(name for name in felt.cards if self._random.random() < 0.6))
            felt.show()
            felt.wait(uniform(0, 4))
            self._uncover()
        elif what == "lift_one":
            felt.take(name := hand.names[-1])
            felt.wait(uniform(0, 7))
            felt.lay(name, *hand.place(name))
        elif what in ("slide", "lift"):
            if what == "lift":
                self._take(hand)
                self._buried -= set(hand.names)
                self._random.shuffle(hand.names)
                felt.wait(uniform(0, 7))
            hand.x, hand.y = hand.x + uniform(-0.15, 0.15), hand.y + uniform(-0.4, 0.4)
            self._move([hand], "put down")
        else:
            getattr(felt, what)()
            felt.show()

    def _move(self, piles, what):
        """The cards are found again all at once, or one after another as the arm uncovers them."""
        felt, one_by_one = self.felt, self._random.random() < 0.5
        self.log.append(what + " one by one" * one_by_one)
        felt.hide(*(name for pile in piles for name in pile.names if name in felt.cards))
        for pile, name in [(one, name) for one in piles for name in one.names]:
            felt.cards.pop(name, None)
            if name not in self._buried:
                self._put(pile, name)
            if one_by_one:
                felt.show(0.2)
        felt.show(0.2)
        self._uncover()

    def _take(self, pile):
        for name in pile.names:
            self.felt.cards.pop(name, None)
        self.felt.show()

"""Whole evenings as scenes, with no pixels, so that thousands of rounds can be checked against the truth.

Play is legal, but people fidget: they cover, slide and lift their cards, and the camera comes and goes.
A seed always plays the same evening.
"""

import random

from device.cards import RANKS
from service.blackjack.hands import is_pair
from tests.table.felt import Felt
from tests.table.seating import Pile, Seating
from tests.verdicts import verdict_on

DECKS = 8
FIDGETING = 0.25  # the chance of a fidget at each turn
FIDGETS = ("cover", "restart", "lose_camera", "slide", "lift", "lift_one")
SWEEPS = ("at once", "pile by pile", "under an arm", "into a heap")
OTHER_SUIT = dict(zip("SCHD", "CSDH", strict=True))
DISCARDS = 15 + 1j  # out of everyone's way


class Evening:
    def __init__(self, seed):
        self._random = random.Random(seed)
        choice, self._seating = self._random.choice, Seating(self._random)
        self._hole = choice(["beside", "beside", "under", "none"])
        find_dealer = self._seating.deal_passes or self._chance()
        self._throws, self._discards_show = self._chance(), self._chance()
        self.setting = (
            f"{self._seating.name}, hole card {self._hole}, find_dealer {find_dealer}, "
            f"thrown {self._throws}, discards {self._discards_show}"
        )
        self.felt = Felt(
            rules={"decks": DECKS, "peek": self._hole != "none"}, table={"find_dealer": find_dealer}
        )
        self._shoe = [rank + suit + "'" * deck for rank in RANKS for suit in "SHDC" for deck in range(DECKS)]
        self._random.shuffle(self._shoe)
        self._buried, self._top_discard = set(), None
        self.dealer, self.hands, self._dealt, self.log = Pile(0, 0), [], 0, []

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
        (self.dealer, self.hands), self._doubles = self._seating.next_round(), {}
        for pile in (*self.hands, self.dealer, *self.hands):
            self._deal(pile)
        if self._hole == "beside":
            self.felt.lay("#", *self.dealer.pose(1))
        yield
        for hand in list(self.hands):
            yield from self._play(hand, self._seating.has_room_to_split)
        yield from self._finish()
        self._sweep()

    def _play(self, hand, may_split):
        if may_split and is_pair(hand.ranks) and self._random.random() < 0.6:
            self.hands.append(other := Pile(hand.at + 1.3, -0.3j, names=[hand.names.pop()]))
            hand.at, hand.step = hand.at - 0.3, -0.3j
            self._buried -= {*hand.names, *other.names}
            self._move([hand, other], "split")
            for half in (hand, other):
                self._deal(half)
                yield
                yield from self._play(half, may_split=False)
            return
        if 9 <= hand.points <= 11 and self._chance():
            self.log.append("double face down")
            self._doubles[hand] = "#" + "'" * (1 + len(self._doubles))
            self.felt.lay(self._doubles[hand], *hand.pose(2))
            yield
            return
        while True:
            if self._chance():
                self._fidget(hand)
                yield
            if hand.points >= self._random.choice([13, 17]) or len(hand.names) == 6:
                break
            if self._chance(0.4):
                self._hit_while_held(hand)
            else:
                self._deal(hand)
            yield
        if hand.points > 21 and self._random.random() < 0.5:
            self.log.append("clear bust")
            self.hands.remove(hand)
            self._take(hand)
            self._discard(hand.names)

    def _hit_while_held(self, hand):
        self._lift(hand)
        self._deal(hand, fidgets=())
        self._buried -= set(hand.names)
        self._move([hand], "put down")

    def _finish(self):
        self.felt.cards.pop("#", None)
        live = any(hand.points <= 21 for hand in self.hands)
        if self._hole == "under" and self._random.random() < 0.5:
            self.log.append("turn both")
            self._take(self.dealer)
            self.dealer.at += 0.3
            self._put(self.dealer, self.dealer.names[0])
        if live or self._hole != "none":
            self._deal(self.dealer)
            yield
        while live and self.dealer.points < 17:
            self._deal(self.dealer)
        yield
        for hand, back in self._doubles.items():
            del self.felt.cards[back]
            self._deal(hand)
            yield

    def _sweep(self):
        felt, how = self.felt, self._random.choice(SWEEPS)
        self.log.append(f"sweep {how}")
        piles = self._random.sample([self.dealer, *self.hands], len(self.hands) + 1)
        heap = Pile(self._random.choice([self.dealer.at, 6.4 + 3.6j]), 0.1 + 0.05j)
        if how == "under an arm":
            felt.hide(*felt.cards)
            felt.show()
        for pile in piles if how in ("pile by pile", "into a heap") else []:
            self._take(pile)
            if how == "into a heap":
                heap.names.append(self._random.choice(pile.names))
                self._put(heap, heap.names[-1])
                felt.show()
        names = [name for pile in piles for name in pile.names]
        self._take(Pile(0, 0, names=names))
        self._discard(names)
        felt.wait(self._random.choice([0, 1, 6]))

    def _discard(self, names):
        if self._discards_show:
            self.felt.cards.pop(self._top_discard, None)
            self._top_discard = self._random.choice(names)
            self.log.append(f"discard {self._top_discard}")
            self.felt.lay(self._top_discard, DISCARDS.real, DISCARDS.imag)

    def _deal(self, pile, fidgets=FIDGETS[:3]):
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
        if fidgets and self._chance(0.1):
            self._fidget(pile, fidgets)

    def _chance(self, weight=1):
        return self._random.random() < weight * FIDGETING

    def _put(self, pile, name, thrown=True):
        """It may be unread at first, or have its suit misread."""
        spreads = (0.2, 0.2, 20) if thrown and self._throws and pile in self.hands else (0, 0, 0)
        self.felt.put(name, *map(self._random.gauss, pile.pose(pile.names.index(name)), spreads))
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
            felt.lay(name, *hand.pose(len(hand.names) - 1))
        elif what in ("slide", "lift"):
            if what == "lift":
                self._lift(hand)
            hand.at += complex(uniform(-0.15, 0.15), uniform(-0.4, 0.4))
            self._move([hand], "put down")
        else:
            getattr(felt, what)()
            felt.show()

    def _lift(self, hand):
        self.log.append("held")
        self._take(hand)
        self._buried -= set(hand.names)
        self._random.shuffle(hand.names)
        self.felt.wait(self._random.uniform(0, 7))

    def _move(self, piles, what):
        """The cards are found again all at once, or one after another as the arm uncovers them."""
        felt, one_by_one = self.felt, self._random.random() < 0.5
        self.log.append(what + " one by one" * one_by_one)
        felt.hide(*(name for pile in piles for name in pile.names if name in felt.cards))
        for pile, name in [(one, name) for one in piles for name in one.names]:
            felt.cards.pop(name, None)
            if name not in self._buried:
                self._put(pile, name, thrown=False)
            if one_by_one:
                felt.show(0.2)
        felt.show(0.2)
        self._uncover()

    def _take(self, pile):
        for name in pile.names:
            self.felt.cards.pop(name, None)
        self.felt.show()

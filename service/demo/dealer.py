"""The simulated dealer: plays rounds on the shared rules engine, and acts out each of their events."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from device.geometry import Point
from service.blackjack.deck import Card
from service.blackjack.hands import HI_LO, total
from service.blackjack.round import Event, Hand, Round
from service.blackjack.rules import Rules
from service.demo.art.cards import BACK
from service.demo.gestures import Film, Gestures, Piece
from service.demo.layout import Layout
from service.demo.plan import Plan
from service.demo.players import Players, StackedShoe
from service.demo.things import DrawnCard
from service.demo.truth import Checkpoint, TrueHand, TrueRound, Truth

_PAUSE_SECONDS = 1.2
_ROUNDS_PER_DEALER = 6
_UNTIDY_WIDTHS, _UNTIDY_DEGREES = 0.02, 2.5
_DEALER_STEPS = (0.5, 1.15)  # in card widths: a dealer either overlaps cards or lays them apart


def _ranks(pile: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(piece.drawn.name[:-1] for piece in pile if piece.drawn.name != BACK)


class Dealer:
    def __init__(
        self, rules: Rules, plan: Plan, layout: Layout, fps: int, seed: int, truth: Truth | None
    ) -> None:
        self.rules = rules  # a change takes effect after the round in play, with a fresh shoe
        self.on_shuffle: Callable[[], None] | None = None
        self._plan, self._layout, self._truth = plan, layout, truth
        self._random = Random(seed)
        self._gestures = Gestures(layout, plan.look, fps, self._random)
        # Cards have their own chance, so that a seed deals the same game however it is acted.
        self._shoe = StackedShoe(rules.decks, Random(f"cards {seed}"), plan.cards)
        self._players = Players(plan, layout, Random(f"players {seed}"))
        self._seen: list[str] = []
        self._piles: dict[Hand, list[Piece]] = {}
        self._own: list[Piece] = []  # the dealer's cards
        self._number = -1

    def film(self) -> Film:
        yield from self._pause("empty table")
        while self._number + 1 != self._plan.rounds:
            yield from self._open_round()
            yield from self._play()
            yield from self._close_round()

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

    def _open_round(self) -> Film:
        unswept = bool(self._gestures.pieces)
        self._number += 1
        if self._number % _ROUNDS_PER_DEALER == _ROUNDS_PER_DEALER - 1:
            self._gestures.change_dealer()
        self._seats = self._players.seats_playing(first_round=self._number == 0)
        self._round = Round(self.rules, self._shoe.deal, [100] * len(self._seats))
        self._record = TrueRound(self._gestures.frame, self._round.upcard)
        if self._truth is not None:
            self._truth.rounds.append(self._record)
        self._piles, self._own, self._doubled = {}, [], set[Hand]()
        self._dealer_step, self._dealer_reach = self._random.choice(_DEALER_STEPS), 0.0
        self._in_stages = self._chance(self._plan.staged_sweep)
        self._acted = 2 * len(self._seats) + 1 + self.rules.peek
        opening = [self._lay(event) for event in self._round.events[: self._acted]]
        if unswept:
            self._record.happenings.append("hidden sweep")
            yield from self._gestures.swap_unseen(opening)
        else:
            for piece in opening:
                yield from self._gestures.deal(piece)

    def _play(self) -> Film:
        game = self._round
        mishaps = [
            name for name in ("rest", "dim", "blackout", "bump") if self._chance(getattr(self._plan, name))
        ]
        yield from self._pause("first cards")
        for name in mishaps:
            yield from self._mishap(name)
        if game.phase == "insurance":
            game.insure()
        yield from self._act_out()
        while hand := game.active:
            yield from self._pause("decision", self._plan.thinking_seconds, to_move=hand)
            move = self._players.move(game)
            self._record.moves.append(move)
            game.play(move)
            if move == "surrender":
                yield from self._collect_hand(hand)
            yield from self._act_out()
        yield from self._pause("outcomes", 1.3 * self._plan.thinking_seconds, over=True)

    def _mishap(self, name: str) -> Film:
        self._record.happenings.append(name)
        if name == "rest":
            pile = self._random.choice(list(self._piles.values()))
            yield from self._gestures.rest_on(pile, self._plan.rest_seconds)
        else:
            yield from getattr(self._gestures, name)()
        yield from self._pause(name)

    def _act_out(self) -> Film:
        """Everything that the rules engine has done since last time."""
        while self._acted < len(self._round.events):
            event = self._round.events[self._acted]
            self._acted += 1
            if event.kind == "reveal":
                yield from self._reveal(event.card)
            elif event.kind == "split" and event.hand:
                yield from self._split(event.hand)
            else:
                yield from self._gestures.deal(self._lay(event))
            if self._acted < len(self._round.events):  # else a longer pause follows
                yield from self._pause(event.kind if event.hand else "dealer draws")
            if self._in_stages and event.hand and total(_ranks(self._piles[event.hand]))[0] > 21:
                if self._acted == len(self._round.events):
                    yield from self._pause("bust")
                yield from self._collect_hand(event.hand)

    def _drawn(self, name: str, at: Point, angle: float) -> DrawnCard:
        width, untidy = self._layout.card_width, self._random.uniform
        x, y = (part + width * untidy(-_UNTIDY_WIDTHS, _UNTIDY_WIDTHS) for part in at)
        return DrawnCard(
            name, (x, y), angle + untidy(-_UNTIDY_DEGREES, _UNTIDY_DEGREES), width, self._layout.deck
        )

    def _lay(self, event: Event) -> Piece:
        """Settle where a new card belongs, and count it."""
        name = BACK if event.kind == "hole" else "".join(event.card)
        if name != BACK:
            self._seen.append(event.card.rank)
        if event.hand is None:
            self._own.append(Piece(self._drawn(name, self._layout.dealer_card(self._dealer_reach), 0)))
            self._dealer_reach += self._dealer_step
            return self._own[-1]
        pile = self._piles.setdefault(event.hand, [])
        pile.append(Piece(self._drawn(name, *self._place(event.hand, across=event.kind == "double"))))
        self._record.hands_ever.add(tuple(sorted(_ranks(pile))))
        return pile[-1]

    def _place(self, hand: Hand, across: bool) -> tuple[Point, float]:
        seat, pile = self._seats[hand.seat], self._piles[hand]
        angle = self._layout.angle(seat)
        if not pile:
            return self._layout.first_card(seat), angle
        x, y = pile[-1].drawn.centre
        if across:
            self._doubled.add(hand)
        elif len(pile) >= 2 and self._chance(self._plan.bury):
            self._record.happenings.append("bury")
            return (x + 0.07 * self._layout.card_width, y - 0.1 * self._layout.card_width), angle
        return self._layout.next_card(seat, (x, y), len(self._row(hand)), across), angle + 90 * across

    def _row(self, hand: Hand) -> list[Hand]:
        """The hands that its seat has been shown to hold, left to right."""
        later = [event.hand for event in self._round.events[self._acted :] if event.kind == "split"]
        return [other for other in self._round.hands if other.seat == hand.seat and other not in later]

    def _split(self, new: Hand) -> Film:
        row, seat = self._row(new), self._seats[new.seat]
        self._piles[new] = [self._piles[row[row.index(new) - 1]].pop()]
        moving: list[tuple[Piece, DrawnCard]] = []
        for place, hand in enumerate(row):
            if pile := self._piles.get(hand):
                (x, y), (from_x, from_y) = (
                    self._layout.first_card(seat, place, len(row)),
                    pile[0].drawn.centre,
                )
                for piece in pile:
                    to = piece.drawn.centre[0] + x - from_x, piece.drawn.centre[1] + y - from_y
                    moving.insert(0 if hand is new else len(moving), (piece, replace(piece.drawn, centre=to)))
        yield from self._gestures.slide(moving)

    def _reveal(self, card: Card) -> Film:
        # Turned over to the left, the hole card leaves the upcard in the middle of the row.
        right = self._dealer_step
        if self._chance(0.5):
            right, self._dealer_reach = -1.15, self._dealer_step
        self._seen.append(card.rank)
        face_up = self._drawn("".join(card), self._layout.dealer_card(right), 0)
        yield from self._gestures.turn_over(self._own[1], face_up)

    def _collect_hand(self, hand: Hand) -> Film:
        self._record.happenings.append("hand collected")
        yield from self._gestures.collect([self._piles.pop(hand)])
        yield from self._pause("hand collected")

    def _close_round(self) -> Film:
        changed, every_round = self.rules != self._round.rules, self.rules.shuffle == "every-round"
        shuffle_shown = changed or (not every_round and self._shoe.too_low_for(self._layout.seats))
        last = self._number + 1 == self._plan.rounds
        hidden = not (shuffle_shown or last) and self._chance(self._plan.hidden_sweep)
        if every_round:
            self._shoe.refill(self.rules.decks)
            self._seen = []
        if not hidden:
            yield from self._sweep()
        if shuffle_shown:
            yield from self._shuffle()

    def _sweep(self) -> Film:
        piles = [self._piles[hand] for hand in reversed(self._round.hands) if hand in self._piles]
        while self._in_stages and piles:
            yield from self._gestures.collect([piles.pop(0)])
            yield from self._gestures.wait(self._random.uniform(0.3, 1.5))
        yield from self._gestures.collect([*piles, self._own])
        self._piles, self._own = {}, []
        yield from self._pause("swept", 1.5 * _PAUSE_SECONDS)

    def _shuffle(self) -> Film:
        yield from self._gestures.announce("SHUFFLE", 2 * _PAUSE_SECONDS)
        self._shoe.refill(self.rules.decks)
        self._seen = []
        if self._truth is not None:
            self._truth.shuffles.append(self._gestures.frame)
        if self.on_shuffle:
            self.on_shuffle()
        yield from self._pause("shuffled")

    def _pause(
        self, what: str, seconds: float = _PAUSE_SECONDS, to_move: Hand | None = None, over: bool = False
    ) -> Film:
        """Keep still, and note what a watcher should know by the end of it."""
        since = self._gestures.frame
        yield from self._gestures.wait(seconds)
        if self._truth is None:
            return
        hands = tuple(
            TrueHand(
                self._seats[hand.seat],
                _ranks(self._piles[hand]),
                hand in self._doubled,
                hand is to_move,
                len(self._row(hand)),
                hand.outcome if over else None,
            )
            for hand in sorted(self._piles, key=lambda hand: self._piles[hand][0].drawn.centre[0])
        )
        shown, count = _ranks(self._own), sum(HI_LO[rank] for rank in self._seen)
        frames = since, self._gestures.frame - 1
        self._truth.checkpoints.append(
            Checkpoint(
                what,
                self._number,
                *frames,
                shown,
                len(self._own) - len(shown),
                hands,
                tuple(self._seen),
                count,
            )
        )

"""The simulated dealer: plays rounds on the shared rules engine, and acts out each of their events."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from device.geometry import centre, scaled
from service.blackjack.counting import running_count
from service.blackjack.hands import total
from service.blackjack.round import Event, Hand, Round
from service.blackjack.rules import Rules
from service.demo.art.cards import BACK
from service.demo.film import Film, FilmSet, Piece
from service.demo.gestures import Person
from service.demo.laying import How, Laying, ranks
from service.demo.layout import Layout
from service.demo.plan import Plan
from service.demo.players import Players, StackedShoe
from service.demo.truth import Checkpoint, TrueHand, TrueRound, Truth

_PAUSE_SECONDS = 1.2
_GLANCE_SECONDS = 0.5  # for which a card lies free before it is covered or taken away
_HELD_SECONDS = (1.0, 4.0)
_ROUNDS_PER_DEALER = 6
_BESIDE_UPCARD = -2.0  # card widths along the row
_PEEKED_UNDER = ("A", "10", "J", "Q", "K")


class Dealer:
    def __init__(
        self, rules: Rules, plan: Plan, layout: Layout, fps: int, seed: int, truth: Truth | None
    ) -> None:
        self.rules = rules  # a change takes effect after the round in play, with a fresh shoe
        self.on_shuffle: Callable[[], None] | None = None
        self._plan, self._layout, self._truth = plan, layout, truth
        self._random = Random(seed)
        self._set = FilmSet(layout, plan, fps, self._random)
        self._people = [self._someone(place) for place in range(layout.places)]
        # Cards have their own chance, so that a seed deals the same game however it is acted.
        self._shoe = StackedShoe(rules.decks, Random(f"cards {seed}"), plan.cards)
        self._players = Players(plan, layout, Random(f"players {seed}"))
        self._seen: list[str] = []
        self._number = -1
        self._clear_table()

    def film(self) -> Film:
        yield from self._pause("empty table")
        while self._number + 1 != self._plan.rounds:
            yield from self._open_round()
            yield from self._play()
            yield from self._close_round()

    def _someone(self, place: int | None) -> Person:
        return Person(self._set, self._layout, self._plan, place, self._random)

    def _happens(self, name: str) -> bool:
        """By the plan's chance of that name. The truth notes it."""
        happens = self._random.random() < getattr(self._plan, name)
        self._record.happenings += [name.replace("_", " ")] * happens
        return happens

    def _clear_table(self) -> None:
        self._cards = Laying(self._layout, self._plan, self._layout.dealer_place(self._number), self._random)
        self._cleared: dict[Hand, TrueHand] = {}
        self._doubles: dict[Hand, Event] = {}

    def _open_round(self) -> Film:
        unswept = bool(self._set.pieces)
        self._number += 1
        place = self._layout.dealer_place(self._number)
        if place is not None:
            self._dealer = self._people[place]
        elif self._number % _ROUNDS_PER_DEALER == 0:
            self._dealer = self._someone(None)
        self._places = self._players.seats_playing(self._number)
        self._round = Round(self.rules, self._shoe.deal, [100] * len(self._places))
        self._record = TrueRound(self._set.frame, self._round.upcard, place)
        if self._truth is not None:
            self._truth.rounds.append(self._record)
        self._clear_table()
        self._in_stages = self._random.random() < self._plan.staged_sweep
        self._acted = 2 * len(self._places) + 1 + self.rules.peek
        opening = self._round.events[: self._acted]
        if unswept:
            self._record.happenings.append("hidden sweep")
            pieces = [self._lay(event) for event in opening]
            if self._tucked:
                pieces.insert(0, pieces.pop())
            yield from self._dealer.swap_unseen(pieces)
        else:
            for event in opening:
                yield from self._deal(event)
        self._record.happenings += ["tuck"] * self._tucked + ["leftward"] * self._cards.leftward
        if self._tucked and self._round.upcard in _PEEKED_UNDER:
            self._record.happenings.append("peek")
            yield from self._dealer.peek(self._cards.row)

    @property
    def _hole_card_down(self) -> bool:
        return len(ranks(self._cards.row)) < len(self._cards.row)

    @property
    def _tucked(self) -> bool:
        return self._cards.tucked and self._hole_card_down

    def _play(self) -> Film:
        game = self._round
        yield from self._pause("first cards")
        yield from self._mishaps()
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
            elif move in ("hit", "stand") and len(self._hands_beside(hand)) == 1:
                yield from self._handle(hand, hit=move == "hit")
            yield from self._act_out()
        yield from self._turn_doubles_up()
        yield from self._pause("outcomes", 1.3 * self._plan.thinking_seconds, over=True)

    def _mishaps(self) -> Film:
        if self._happens("rest"):
            hand, pile = self._random.choice(list(self._cards.piles.items()))
            yield from self._people[self._places[hand.seat]].rest_on(pile, self._plan.rest_seconds)
            yield from self._pause("rest")
        if self._set.mug and self._happens("sip"):
            yield from self._people[0].sip()
            yield from self._pause("sip")
        for name in ("dim", "blackout", "bump"):
            if self._happens(name):
                yield from getattr(self._set, name)()
                yield from self._pause(name)

    def _handle(self, hand: Hand, hit: bool) -> Film:
        """The player may hold the hand out of view for the move, or tidy it after a hit."""
        place = self._places[hand.seat]
        player = self._people[place]
        if self._happens("pick_up"):
            yield from player.collect([self._cards.piles[hand]])
            yield from self._set.wait(self._random.uniform(*_HELD_SECONDS))
            if hit:
                self._lay(self._next_event())
        elif hit and self._happens("tidy"):
            yield from self._deal(self._next_event())
            yield from self._pause("card")
        else:
            return
        yield from player.spread(self._cards.tidied(hand, place))
        yield from self._pause("put down")
        yield from self._clear_if_bust(hand, lain=True)

    def _next_event(self) -> Event:
        self._acted += 1
        return self._round.events[self._acted - 1]

    def _act_out(self) -> Film:
        """Everything that the rules engine has done since last time."""
        while self._acted < len(self._round.events):
            event = self._next_event()
            if event.kind == "reveal":
                self._seen.append(event.card.rank)
                face_up, along = self._cards.turned_hole_card("".join(event.card), len(self._round.dealer))
                yield from self._dealer.turn_over(self._cards.row[1], face_up, along)
            elif event.kind == "split" and event.hand:
                place, hands = self._places[event.hand.seat], self._hands_beside(event.hand)
                yield from self._dealer.slide(self._cards.split(event.hand, place, hands))
            else:
                yield from self._deal(event)
            if event.hand:
                yield from self._clear_if_bust(event.hand, lain=False)
            more_to_come = self._acted < len(self._round.events)  # else a longer pause follows
            if more_to_come and not self._plan.hurried:
                yield from self._pause(event.kind if event.hand else "dealer draws")

    def _deal(self, event: Event) -> Film:
        piece = self._lay(event)
        if self._plan.throwing and event.hand and event.kind != "double":
            yield from self._dealer.throw(piece)
        else:
            yield from self._dealer.deal(
                piece, self._cards.row[0] if event.kind == "hole" and self._tucked else None
            )

    def _lay(self, event: Event) -> Piece:
        """Settle where a new card belongs, and count it if it is face up."""
        hand = event.hand
        face_down = event.kind == "hole" or (event.kind == "double" and self._happens("face_down_double"))
        name = BACK if face_down else "".join(event.card)
        self._seen += [event.card.rank] * (not face_down)
        if hand is None:
            return self._cards.add_to_row(name, len(self._round.dealer))
        how: How
        if event.kind == "double":
            self._doubles[hand], how = event, "across"
        elif len(self._cards.piles.get(hand, ())) >= 2 and self._happens("bury"):
            how = "burying"
        elif self._plan.throwing:
            how = "crosswise" if self._happens("crosswise") else "thrown"
        else:
            how = "laid"
        piece = self._cards.add_to_hand(
            hand, self._places[hand.seat], len(self._hands_beside(hand)), name, how
        )
        self._record.hands_ever.add(tuple(sorted(ranks(self._cards.piles[hand]))))
        return piece

    def _hands_beside(self, hand: Hand) -> list[Hand]:
        """The hands that its seat has been shown to hold, itself among them, from the player's left."""
        later = [event.hand for event in self._round.events[self._acted :] if event.kind == "split"]
        return [other for other in self._round.hands if other.seat == hand.seat and other not in later]

    def _turn_doubles_up(self) -> Film:
        for hand, event in self._doubles.items():
            pile = self._cards.piles.get(hand)
            if pile and pile[-1].drawn.name == BACK:
                self._seen.append(event.card.rank)
                self._record.hands_ever.add(tuple(sorted(hand.ranks)))
                yield from self._dealer.turn_over(pile[-1], replace(pile[-1].drawn, name="".join(event.card)))

    def _clear_if_bust(self, hand: Hand, lain: bool) -> Film:
        """`lain` says that the hand has already been through a pause as it is."""
        if total(ranks(self._cards.piles[hand]))[0] <= 21:
            return
        if self._happens("clear_bust"):
            yield from self._set.wait(_GLANCE_SECONDS)
        elif not self._in_stages:
            return
        elif not lain:
            yield from self._pause("bust")
        yield from self._collect_hand(hand)

    def _collect_hand(self, hand: Hand) -> Film:
        self._record.happenings.append("hand collected")
        self._cleared[hand] = self._true_hand(hand)
        yield from self._dealer.collect([self._cards.piles.pop(hand)])
        if not self._plan.hurried:
            yield from self._pause("hand collected")

    def _close_round(self) -> Film:
        changed, every_round = self.rules != self._round.rules, self.rules.shuffle == "every-round"
        shuffle_shown = changed or (not every_round and self._shoe.too_low_for(self._layout.seats))
        last = self._number + 1 == self._plan.rounds
        hidden = not (shuffle_shown or last) and self._random.random() < self._plan.hidden_sweep
        if every_round:
            self._shoe.refill(self.rules.decks)
            self._seen = []
        if not hidden:
            yield from self._sweep()
            if last or shuffle_shown or not self._plan.hurried:
                yield from self._pause("swept", 1.5 * _PAUSE_SECONDS)
        if shuffle_shown:
            yield from self._shuffle()

    def _sweep(self) -> Film:
        piles = [self._cards.piles[hand] for hand in reversed(self._round.hands) if hand in self._cards.piles]
        while self._in_stages and piles:
            yield from self._dealer.collect([piles.pop(0)])
            yield from self._set.wait(self._random.uniform(0.3, 1.5))
        yield from self._dealer.collect([*piles, self._cards.row])
        self._clear_table()

    def _shuffle(self) -> Film:
        yield from self._set.announce("SHUFFLE", 2 * _PAUSE_SECONDS)
        self._shoe.refill(self.rules.decks)
        self._seen = []
        if self._truth is not None:
            self._truth.shuffles.append(self._set.frame)
        if self.on_shuffle:
            self.on_shuffle()
        yield from self._pause("shuffled")

    def _pause(
        self, what: str, seconds: float = _PAUSE_SECONDS, to_move: Hand | None = None, over: bool = False
    ) -> Film:
        """Keep still, and note what a watcher should know by the end of it."""
        if self._plan.lingering and what in ("first cards", "decision"):
            yield from self._dealer.reach(self._cards.along_row(_BESIDE_UPCARD))
        since = self._set.frame
        yield from self._set.wait(seconds)
        if self._truth is None:
            return

        def judged(hand: Hand, true: TrueHand) -> TrueHand:
            return replace(true, to_move=hand is to_move, outcome=hand.outcome if over else None)

        lying = [judged(hand, self._true_hand(hand)) for hand in self._cards.piles]
        self._truth.checkpoints.append(
            Checkpoint(
                what,
                self._number,
                since,
                self._set.frame - 1,
                dealer=ranks(self._cards.row),
                face_down=int(self._hole_card_down),
                tucked=self._tucked,
                hands=tuple(sorted(lying, key=lambda hand: hand.at)),
                cleared=tuple(judged(*pair) for pair in self._cleared.items()),
                seen=tuple(self._seen),
                running_count=running_count(self._seen),
            )
        )

    def _true_hand(self, hand: Hand) -> TrueHand:
        pile, size = self._cards.piles[hand], self._layout.size
        seen_at = self._set.look.seen_at(tuple(piece.drawn.centre for piece in pile), size)
        in_doubt = hand in self._doubles and self._plan.throwing and len(ranks(pile)) == len(pile)
        return TrueHand(
            self._places[hand.seat],
            ranks(pile),
            doubled=None if in_doubt else hand in self._doubles,
            to_move=False,
            seat_hands=len(self._hands_beside(hand)),
            outcome=None,
            at=centre(scaled(seen_at, 1 / size[0], 1 / size[1])),
        )

"""The table: scenes and commands in, one state out. Time is passed in."""

import math
from collections.abc import Callable
from typing import Any

from device.geometry import Transform
from device.vision.scene import Plane, Scene
from service.settings.schema import Settings
from service.store.records import mark_of
from service.table import commands, stored, view
from service.table.corrections import correct
from service.table.counsel.advice import consult
from service.table.counsel.advisor import Advisor
from service.table.follow import neighbours
from service.table.follow.arrangement import Arrangement
from service.table.follow.follower import Follower
from service.table.model import Round
from service.table.review.decisions import Offer, decisions_of, note_advice, record_of, situation_of
from service.table.review.hindsight import unjudged
from service.table.review.practice import Practice
from service.table.shoe import UNDO_ROUNDS, Shoe, Shuffled
from service.table.state import TableState
from service.table.undo import Snapshot, Undoable, UndoStack, reversal

_TICK = 0.25  # seconds between looks at the clock while something waits on it
_ACTIONS: dict[type, str] = {
    commands.SetCard: "card",
    commands.AddCard: "add",
    commands.RemoveCard: "remove",
    commands.MoveCard: "move",
    commands.SetDoubled: "double",
    commands.SetSurrendered: "surrender",
    commands.NextHand: "stand",
    commands.VoidRound: "void",
}


class Table:
    def __init__(self, settings: Settings, advisor: Advisor) -> None:
        self._advisor = advisor
        self._follower = Follower(settings, self._close)
        self._seats = self._follower.seats
        self._shoe = Shoe()
        self._practice = Practice()
        self._offers: list[Offer] = []
        self._steps = UndoStack()
        self._corrected: Round | None = None
        self._closed: list[dict[str, Any]] = []
        self.trouble: str | None = None
        self._now = 0.0
        self.state = self._advise()

    @property
    def _round(self) -> Round:
        return self._follower.round

    @property
    def _settings(self) -> Settings:
        return self._follower.settings

    def see(self, scene: Scene, now: float) -> TableState:
        """Returns the very same state while nothing has changed."""
        self._now = now
        if scene is not self._follower.scene or self.trouble:
            self.trouble = None
            self._follower.see(scene, now)
            if scene.retracted:
                self._shoe.follow_correction(self._round, self._settings.rules)
        elif now >= self._due or self._advisor.serial != self._answers_seen:
            self._follower.follow(now)
        else:
            return self.state
        return self._publish()

    def lose_sight(self, status: str | None) -> TableState:
        """Keep the cards, and withdraw the advice until the next scene."""
        self.trouble = status
        return self._publish()

    def reconnect(self, turned: Transform | None = None) -> None:
        """Scenes will come from a new tracker, whose picture may be `turned` from the last."""
        self._follower.reconnect(turned)
        self._bring_up_to_date()

    def abandon_round(self) -> None:
        """The last resort when the round cannot even be described."""
        self._follower.abandon_round()
        self._offers = []
        self.doubt_count()

    def doubt_count(self) -> None:
        self._shoe.confirmed = False

    def configure(self, settings: Settings) -> TableState:
        old = self._settings
        self._follower.configure(settings)
        self._shoe.follow_rules(settings.rules)
        if settings.rules.decks != old.rules.decks and self._shoe.past:
            self._shoe.confirmed = False
        if settings.table.practice != old.table.practice:
            self._practice = Practice()
        return self._bring_up_to_date()

    def command(self, command: commands.Command) -> TableState:
        match command:
            case commands.Shuffle():
                self._note_shuffle(self._shoe.shuffle(self._round, self._settings.rules))
            case commands.UndoShuffle():
                self._shoe.undo_shuffle()
            case commands.ConfirmShoe():
                if not self._shoe.confirmed:
                    self._steps.note(Undoable("confirm", self._while_recent(), self.doubt_count))
                self._shoe.confirmed = True
            case commands.Recount(mark, was, now):
                self._shoe.recount(mark, was, now)
            case commands.ForgetSeats():
                self._forget_seats()
            case commands.AnswerCount(said, phone):
                self._practice.answer(said, phone)
            case _:
                self._correct(command)
        return self._bring_up_to_date()

    def offer_undo(self, action: str, put_back: Callable[[], None]) -> None:
        """For a change that is kept elsewhere, such as a zone or a stored round."""
        self._steps.note(Undoable(action, self._while_recent(), put_back=put_back))
        self._publish()

    def undo(self, step_id: int | None = None) -> Callable[[], None]:
        """Gives what is left to put back, for a thread that may wait for the disk."""
        step = self._steps.undo(step_id)
        self._shoe.follow_correction(self._round, self._settings.rules)
        self._bring_up_to_date()
        return step.put_back

    def counted_cards(self) -> list[str]:
        return [rank for rank in self._shoe.seen(self._round) if rank]

    def take_closed_rounds(self) -> list[dict[str, Any]]:
        closed, self._closed = self._closed, []
        return closed

    def save(self) -> dict[str, Any]:
        seats = self._seats
        return stored.dump(
            stored.Stored(
                self._round,
                self._shoe,
                seats.found,
                self._offers,
                seats.plane.to_picture,
                Arrangement.of(self._settings),
            )
        )

    def restore(self, data: dict[str, Any]) -> None:
        """Nobody knows what was dealt or shuffled meanwhile, so the count comes back unconfirmed."""
        kept = stored.load(data)
        self._shoe, self._offers = kept.shoe, kept.offers
        self._follower.resume(kept.round, kept.seats, Plane(kept.to_picture), kept.arrangement)
        if self._shoe.seen(self._round) and self._settings.rules.shuffle == "shoe":
            self.doubt_count()
        self._shoe.follow_rules(self._settings.rules)
        for shuffle in self._shoe.shuffles:
            self._note_shuffle(shuffle)
        self._bring_up_to_date()

    def _correct(self, command: commands.Correction) -> None:
        round_, before = self._round, Snapshot(self._round)
        correct(round_, command, self._settings, self._now)
        if undo := reversal(round_, before):
            self._steps.note(Undoable(_ACTIONS[type(command)], lambda: self._round is round_, undo))
            self._corrected = round_
        self._shoe.follow_correction(round_, self._settings.rules)

    def _note_shuffle(self, shuffle: Shuffled) -> None:
        self._steps.note(Undoable("shuffle", lambda: shuffle in self._shoe.shuffles, self._shoe.undo_press))

    def _forget_seats(self) -> None:
        zones = self._seats.found_zones
        self._follower.use_seats({})
        if zones:
            self._steps.note(Undoable("seats", self._while_recent(), lambda: self._follower.use_seats(zones)))

    def _while_recent(self) -> Callable[[], bool]:
        last_round = self._round.number + UNDO_ROUNDS
        return lambda: self._round.number <= last_round

    def _bring_up_to_date(self) -> TableState:
        self._follower.follow(self._now)
        return self._publish()

    def _close(self, round_: Round) -> None:
        rules, count = self._settings.rules, self._shoe.running_count(round_)
        marks = []
        if round_.hands and round_.dealer.cards:
            round_.hands.sort(key=self._seats.left_to_right)
            self._closed.append(record_of(round_, self._offers, self._settings, count, not self._shoe.past))
            marks.append(mark_of(self._closed[-1]))
        self._shoe.close(round_, rules, marks)
        if self._settings.table.practice:
            self._practice.close_round(round_, rules, count)
        self._offers = []

    def _publish(self) -> TableState:
        state = self._advise()
        if state != self.state:
            self.state = state
        return self.state

    def _advise(self) -> TableState:
        round_, settings, now = self._round, self._settings, self._now
        self._answers_seen = self._advisor.serial
        past = unjudged(round_, self._shoe, self._offers, settings) if round_ is self._corrected else {}
        counsel = consult(self._follower, self._shoe, self._advisor, self.trouble, now, past.values())
        advised = {situation: counsel.answers.get(question) for situation, question in past.items()}
        current = {situation_of(hand.cards, round_.upcard): advice for hand, advice in counsel.advice.items()}
        for situation, advice in (advised | current).items():
            if situation and isinstance(advice, dict):
                note_advice(self._offers, situation, advice)
        shoe = self._shoe.state(round_, settings.rules, counsel.edge, settings.counting.spread)
        state = view.describe(round_, self._seats, shoe, counsel, settings, now)
        state["undo"] = self._steps.latest
        if settings.table.practice:
            decisions = decisions_of(self._offers, round_, settings)
            self._practice.follow(decisions, round_, settings.rules, self._shoe.running_count(round_))
            self._practice.hide(state)
        unseen = any(not card.present or card.hidden_since is not None for card in round_.cards())
        pending = self._follower.arrivals.waiting or neighbours.lone_hands(round_)
        insuring = counsel.insurance and counsel.insurance["take"]
        self._due = now + _TICK if unseen or pending or insuring else math.inf
        return state

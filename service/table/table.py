"""The table: scenes and commands in, one state out. Time is passed in."""

import math
from typing import Any

from device.geometry import Transform
from device.vision.scene import Plane, Scene
from service.settings.schema import Settings
from service.table import commands, hands, neighbours, stored, view
from service.table.advice import consult
from service.table.advisor import Advisor
from service.table.corrections import correct
from service.table.decisions import Offer, decisions_of, note_advice, record_of
from service.table.follower import Follower
from service.table.model import Round
from service.table.practice import Practice
from service.table.shoe import Shoe
from service.table.state import TableState

_TICK = 0.25  # seconds between looks at the clock while something waits on it


class Table:
    def __init__(self, settings: Settings, advisor: Advisor) -> None:
        self._advisor = advisor
        self._follower = Follower(settings, self._close)
        self._seats = self._follower.seats
        self._shoe = Shoe()
        self._practice = Practice()
        self._offers: list[Offer] = []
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
        if turned:
            hands.place_again(self._round, self._seats)
            self._seats.found = {}
        self._settle()

    def abandon_round(self) -> None:
        """The last resort when the round cannot even be described."""
        self._follower.round, self._offers = self._round.following(), []
        self.doubt_count()

    def doubt_count(self) -> None:
        self._shoe.confirmed = False

    def configure(self, settings: Settings) -> TableState:
        old, self._follower.settings, self._seats.settings = self._settings, settings, settings.table
        self._shoe.follow_rules(settings.rules)
        if settings.rules.decks != old.rules.decks and self._shoe.past:
            self._shoe.confirmed = False
        if settings.table.find_dealer and not old.table.find_dealer:
            hands.part_dealers_cards(self._round, self._seats)
        elif settings.table != old.table:
            hands.place_again(self._round, self._seats)
        return self._settle()

    def command(self, command: commands.Command) -> TableState:
        rules = self._settings.rules
        match command:
            case commands.Shuffle():
                self._shoe.shuffle(self._round, rules)
            case commands.UndoShuffle():
                self._shoe.undo_shuffle()
            case commands.ConfirmShoe():
                self._shoe.confirmed = True
            case commands.ForgetSeats():
                self._seats.found = {}
                hands.place_again(self._round, self._seats)
            case commands.AnswerCount(said):
                count = self._shoe.state(self._round, rules)["running_count"] or 0
                self._practice.answer(said, count)
            case _:
                correct(self._round, command, self._settings, self._now)
        return self._settle()

    def take_closed_rounds(self) -> list[dict[str, Any]]:
        closed, self._closed = self._closed, []
        return closed

    def save(self) -> dict[str, Any]:
        seats = self._seats
        return stored.dump(
            stored.Stored(self._round, self._shoe, seats.found, self._offers, seats.plane.to_picture)
        )

    def restore(self, data: dict[str, Any]) -> None:
        """Nobody knows what was dealt or shuffled meanwhile, so the count comes back unconfirmed."""
        kept = stored.load(data)
        self._follower.round, self._shoe, self._offers = kept.round, kept.shoe, kept.offers
        self._seats.found, self._seats.plane = kept.seats, Plane(kept.to_picture)
        if self._shoe.seen(self._round) and self._settings.rules.shuffle == "shoe":
            self.doubt_count()
        self._shoe.follow_rules(self._settings.rules)
        self.reconnect()

    def _settle(self) -> TableState:
        self._follower.follow(self._now)
        return self._publish()

    def _close(self, round_: Round) -> None:
        rules = self._settings.rules
        if round_.hands and round_.dealer.cards:
            count = self._shoe.state(round_, rules)["running_count"]
            round_.hands.sort(key=self._seats.left_to_right)
            self._closed.append(record_of(round_, self._offers, self._settings, count))
        self._shoe.close(round_, rules)
        self._practice.close_round(count_carries_on=rules.shuffle == "shoe")
        self._offers = []

    def _publish(self) -> TableState:
        state = self._advise()
        if state != self.state:
            self.state = state
        return self.state

    def _advise(self) -> TableState:
        round_, settings, now = self._round, self._settings, self._now
        self._answers_seen = self._advisor.serial
        counsel = consult(self._follower, self._shoe, self._advisor, self.trouble, now)
        for hand, advice in counsel.advice.items():
            note_advice(self._offers, round_, hand, advice["ev"])
        shoe = self._shoe.state(round_, settings.rules, counsel.edge, settings.counting.spread)
        state = view.describe(round_, self._seats, shoe, counsel, settings, now)
        if settings.table.practice:
            decisions = decisions_of(self._offers, round_, settings)
            self._practice.follow(decisions, round_.number, round_.is_decided(settings.rules))
            self._practice.hide(state)
        unseen = any(not card.present or card.hidden_since is not None for card in round_.cards())
        pending = self._follower.waiting or neighbours.lone_hands(round_)
        insuring = counsel.insurance and counsel.insurance["take"]
        self._due = now + _TICK if unseen or pending or insuring else math.inf
        return state

"""The table: scenes and commands in, one state out. Time is passed in."""

from collections import Counter
from typing import Any

from device.errors import BadInput
from device.vision.scene import Scene
from service.blackjack.solver import insurance
from service.settings.schema import Settings
from service.table import commands, neighbours, placing, saved, view
from service.table.advisor import Advisor, Question
from service.table.corrections import correct
from service.table.decisions import Offer, decisions_of, note_advice, record_of
from service.table.follower import Follower
from service.table.layout import NEAR, Hand, Round
from service.table.leftovers import Leftovers
from service.table.practice import Practice
from service.table.seats import Seats
from service.table.shoe import Shoe
from service.table.state import HandState, InsuranceState, TableState
from service.table.turns import led_seat, may_have_decision

BLOCKED_AFTER = 10.0  # seconds
_TICK = 0.5  # seconds between looks at the clock while something waits on it
_INSURANCE_TURN = 2.0  # seconds that the LEDs give to insurance, then to the move
_FAULTS = ("no-camera", "error")


class Table:
    def __init__(self, settings: Settings, advisor: Advisor) -> None:
        self._settings = settings
        self._advisor = advisor
        self._seats = Seats(settings.table)
        self._follower = Follower(settings.rules, self._seats, self._close)
        self._shoe = Shoe()
        self._practice = Practice()
        self._offers: list[Offer] = []
        self._closed: list[dict[str, Any]] = []
        self._scene: Scene | None = None
        self.trouble: str | None = None
        self._now = 0.0
        self._due = 0.0
        self._answers_seen = advisor.serial
        self.state = self._describe()

    @property
    def _round(self) -> Round:
        return self._follower.round

    def see(self, scene: Scene, now: float) -> TableState:
        """Returns the very same state while nothing has changed."""
        self._now = now
        if scene is not self._scene or self.trouble:
            self._scene, self.trouble = scene, None
            self._follower.see(scene, now)
        elif now >= self._due or self._advisor.serial != self._answers_seen:
            self._follower.tick(now)
        else:
            return self.state
        return self._publish()

    def lose_sight(self, status: str | None) -> TableState:
        """Keep the cards, and withdraw the advice until the next scene."""
        self.trouble = status
        return self._publish()

    def reconnect(self) -> None:
        """Scenes will come from a new tracker."""
        self._follower.reconnect()
        self._scene = None
        self._publish()

    def abandon_round(self) -> None:
        """The last resort when the round cannot even be described."""
        self._follower.round, self._offers = self._round.following(), []
        self.doubt_count()

    def doubt_count(self) -> None:
        self._shoe.confirmed = False

    def configure(self, settings: Settings) -> TableState:
        old, self._settings = self._settings, settings
        self._follower.rules, self._seats.settings = settings.rules, settings.table
        self._shoe.follow_rules(settings.rules)
        if settings.rules.decks != old.rules.decks and self._shoe.past:
            self._shoe.confirmed = False
        if settings.camera.rotate != old.camera.rotate:
            self._seats.found = {}
        if settings.table != old.table and self._scene:
            placing.follow_zones(self._round, self._seats)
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
                placing.follow_zones(self._round, self._seats)
            case commands.AnswerCount(said):
                count = self._shoe.state(self._round, rules)["running_count"] or 0
                self._practice.answer(said, count)
            case _:
                correct(self._follower, command, self._settings, self._now)
        return self._settle()

    def take_closed_rounds(self) -> list[dict[str, Any]]:
        closed, self._closed = self._closed, []
        return closed

    def save(self) -> dict[str, Any]:
        seats, leftovers = self._seats, self._follower.leftovers.lying
        return saved.dump(
            saved.Saved(self._round, self._shoe, seats.found, self._offers, leftovers, seats.size)
        )

    def restore(self, data: dict[str, Any]) -> None:
        """Nobody knows what was dealt or shuffled meanwhile, so the count comes back unconfirmed."""
        kept = saved.load(data)
        self._follower.round, self._shoe, self._offers = kept.round, kept.shoe, kept.offers
        self._follower.leftovers = Leftovers(kept.leftovers)
        self._seats.found, self._seats.size = kept.seats, kept.size
        if self._shoe.seen(self._round) and self._settings.rules.shuffle == "shoe":
            self.doubt_count()
        self._shoe.follow_rules(self._settings.rules)
        self.reconnect()

    def _settle(self) -> TableState:
        self._follower.tick(self._now)
        return self._publish()

    def _close(self, round_: Round) -> None:
        rules = self._settings.rules
        if round_.hands and round_.dealer.cards:
            count = self._shoe.state(round_, rules)["running_count"]
            self._closed.append(record_of(round_, self._offers, self._settings, count))
        self._shoe.close(round_, rules)
        self._practice.close_round(count_carries_on=rules.shuffle == "shoe")
        self._offers = []

    def _publish(self) -> TableState:
        state = self._describe()
        if state != self.state:
            self.state = state
        return self.state

    def _describe(self) -> TableState:
        round_, settings, size = self._round, self._settings, self._seats.size
        shoe = self._shoe.state(round_, settings.rules)
        trouble = self.trouble or ("dark" if self._scene and self._scene.dark else None)
        trouble = trouble or ("impossible-shoe" if shoe["impossible"] else None)
        lying = sorted((hand for hand in round_.hands if hand.present), key=lambda hand: hand.left_to_right)
        hands = {hand: view.hand_state(round_, hand, settings, size) for hand in lying}
        self._advise(hands, trouble)
        if any(hand["withheld"] == "impossible-shoe" for hand in hands.values()):
            trouble = "impossible-shoe"
        status = trouble or ("blocked" if any(map(self._is_blocked, round_.holders)) else "ok")
        side_bet = None if trouble else self._insurance(lying)
        state: TableState = {
            "status": status,
            "led": self._led(hands, status, side_bet),
            "round": round_.number,
            "insurance": side_bet,
            "dealer": view.dealer_state(round_, self._follower.hole_cards, size),
            "hands": list(hands.values()),
            "seats": [
                {"seat": seat, "zone": view.rounded(zone)} for seat, zone in sorted(self._seats.zones.items())
            ],
            "shoe": shoe,
            "practice": None,
        }
        if settings.table.practice:
            decisions = decisions_of(self._offers, round_, settings)
            self._practice.follow(decisions, round_.number, round_.is_settled(settings.rules))
            self._practice.hide(state)
        self._due = self._now + _TICK if self._waits_on_clock(side_bet) else float("inf")
        return state

    def _waits_on_clock(self, side_bet: InsuranceState | None) -> bool:
        away = any(not card.present or card.hidden_since is not None for card in self._round.cards())
        return away or bool(neighbours.lone_hands(self._round)) or bool(side_bet and side_bet["take"])

    def _advise(self, hands: dict[Hand, HandState], trouble: str | None) -> None:
        first_seat = led_seat(self._round, self._settings)
        questions: dict[Hand, Question] = {}
        for hand in sorted(hands, key=lambda hand: (hand.seat != first_seat, not hands[hand]["active"])):
            if may_have_decision(self._round, hand, self._settings):
                hands[hand]["withheld"] = trouble or self._doubt_about(hand)
                if not hands[hand]["withheld"]:
                    questions[hand] = self._question(hand)
        self._answers_seen = self._advisor.serial
        answers = self._advisor.ask(list(questions.values()))
        for hand, question in questions.items():
            if advice := answers.get(question):
                hands[hand]["advice"] = advice
                note_advice(self._offers, self._round, hand, advice["ev"])
            else:
                hands[hand]["withheld"] = "impossible-shoe" if question in answers else "thinking"

    def _doubt_about(self, hand: Hand) -> str | None:
        dealer = self._round.dealer
        backs = set(self._follower.backs) - set(self._follower.hole_cards)
        has_back = any(card.gap_to(back) < NEAR for back in backs for card in hand.located)
        if hand.ranks is None or dealer.ranks is None or has_back:
            return "unread"
        if not dealer.present:
            return "no-upcard"
        if self._scene is None:
            return "thinking"
        if self._is_blocked(hand) or self._is_blocked(dealer):
            return "blocked"
        if len(hand.present) < len(hand.cards) or neighbours.may_own_a_stray(self._round, self._seats, hand):
            return "unclear"
        return None

    def _is_blocked(self, holder: Hand) -> bool:
        return any(
            card.hidden_since is not None and self._now - card.hidden_since > BLOCKED_AFTER
            for card in holder.present
        )

    def _named_cards_seen(self) -> list[str]:
        return [rank for rank in self._shoe.seen(self._round) if rank]

    def _question(self, hand: Hand) -> Question:
        assert hand.ranks and self._round.dealer.ranks
        upcard = self._round.dealer.ranks[0]
        others = Counter(self._named_cards_seen()) - Counter([*hand.ranks, upcard])
        hands = len(self._round.family_of(hand))
        return Question(
            self._settings.rules, tuple(hand.ranks), upcard, tuple(sorted(others.elements())), hands
        )

    def _insurance(self, lying: list[Hand]) -> InsuranceState | None:
        """On offer from a hand's second card until anyone plays."""
        round_ = self._round
        played = any(len(hand.cards) > 2 or round_.is_split(hand) for hand in round_.hands)
        if round_.dealer.ranks != ["A"] or round_.void or played:
            return None
        if not any(len(hand.cards) == 2 and not self._doubt_about(hand) for hand in lying):
            return None
        try:
            bet = insurance(self._settings.rules, self._named_cards_seen())
        except BadInput:
            return None
        return {"take": bet.take, "ev": bet.ev}

    def _led(self, hands: dict[Hand, HandState], status: str, side_bet: InsuranceState | None) -> str:
        if status in _FAULTS:
            return "fault"
        seat = led_seat(self._round, self._settings)
        own = [hand for hand in hands.values() if hand["seat"] == seat]
        active = next((hand for hand in own if hand["active"]), None)
        if active and (active["withheld"] not in (None, "thinking", "no-upcard") or active["total"] is None):
            return "unsure"
        if status == "impossible-shoe":
            return "unsure"
        move = active["advice"]["action"] if active and active["advice"] else "idle"
        insurance_turn = move == "idle" or self._now // _INSURANCE_TURN % 2 == 0
        return "insurance" if own and side_bet and side_bet["take"] and insurance_turn else move

"""The game: bet, play the hands, settle, and again.

Money moves only when a round is over, so a round that is cut short costs nothing. The solver needs numpy,
and whatever uses it is imported on first use so that the first prompt does not wait for it.
"""

import re
from dataclasses import replace
from random import Random

from rich.text import Text

from service.blackjack.counting import running_count
from service.blackjack.deck import Card, Shoe
from service.blackjack.hands import MOVES
from service.blackjack.round import Hand, Round
from service.blackjack.rules import Rules
from service.game.counter import BetCoach, the_count
from service.game.guide import ask_number, ask_with_help, choose
from service.game.look import CHIP, COACH, signed
from service.game.record import STARTING_BANKROLL, Record
from service.game.tally import Tally
from service.game.terminal import SPELLINGS, Picture, Terminal
from service.game.view import TableView, results, welcome
from service.settings.schema import CountingSettings

SMALLEST_BET, FIRST_BET, LARGEST_BET = 1 * CHIP, 10 * CHIP, 10_000 * CHIP
_DEALER_PACE = 0.45  # seconds a card
_STREAK_PRAISED = 10
_ROOM_FOR_RESULTS = 5  # lines, kept free while the dealer draws so that the cards do not jump
_ROUNDS_TO_A_QUIZ = (2, 6)  # the fewest and the most


class Game:
    def __init__(
        self, terminal: Terminal, rules: Rules, counting: CountingSettings, record: Record, seed: int | None
    ) -> None:
        self.terminal, self.words, self.rules, self.record = terminal, terminal.words, rules, record
        self.counting = counting
        self.seat = counting.players  # the last, so that the others' cards can be counted before the move
        self.shoe = Shoe(rules.decks, Random(seed), counting.penetration, seats=self.seat + 1)
        self.tally = Tally()
        self.round: Round | None = None
        self._practice_random = Random(seed)  # its own, so that practice changes no seeded game's cards
        self._carries_on = rules.shuffle == "shoe"
        self._count_key = ["show_count"] * self._carries_on
        self._bet = FIRST_BET
        self._notes: list[Text] = []
        self._fault_shown = False
        self._next_quiz = 0

    def run(self) -> None:
        """Plays until Leave is raised."""
        while True:
            self._take_bet()
            self._play_round()
            self._clear_table()

    def drill(self, kind: str | None) -> None:
        from service.game.drills.menu import run_drill
        from service.game.drills.sitting import Sitting

        run_drill(Sitting(self.terminal, self.rules, self.record, self.tally, self._practice_random), kind)

    def farewell(self) -> list[Text]:
        unfinished = self.round and self.round.phase != "over"
        notes = [Text(self.words("round_abandoned"))] if unfinished else []
        return [*notes, *self._fault_notice(), *self.tally.summary(self.words, self.record.saved.bankroll)]

    def _take_bet(self) -> None:
        notes = self._notes
        # A transcript still shows the last round's result, but a redrawn screen would lose it.
        kept = self._notes if self.terminal.redraws else []
        choices = ["deal", *["hint"] * self._carries_on, *self._count_key, "train", "reset"]
        while True:
            self.record.refresh()
            if self.record.saved.bankroll < SMALLEST_BET:
                self.record.reset_bankroll()
                notes = [*notes, self._notice("broke", amount=self.words.money(STARTING_BANKROLL))]
            most = min(LARGEST_BET, self.record.saved.bankroll // CHIP * CHIP)
            self._bet = min(self._bet, most)
            notes = [*notes, *self._fault_notice()]
            prompt = self.words("bet_prompt", amount=self.words.money(self._bet))
            choice, typed = ask_with_help(self.terminal, self.rules, self._picture(), notes, choices, prompt)
            if choice == "deal" or (bet := _parse_bet(typed, most)):
                self._bet = self._bet if choice == "deal" else bet
                counting = self._carries_on and self.counting.quiz
                self._notes = self._bet_coach(most).review(self._bet) if counting else []
                return
            reply = self._other_than_a_bet(choice, typed, most)
            notes = reply if choice in ("hint", "show_count") else [*kept, *reply]

    def _other_than_a_bet(self, choice: str | None, typed: str, most: int) -> list[Text]:
        money = self.words.money
        if any(typed in SPELLINGS[move] for move in MOVES):
            return [self._notice("no_hand")]
        if choice is None:
            return [self._notice("bad_bet", least=money(SMALLEST_BET), most=money(most))]
        if choice == "hint":
            return [self._bet_coach(most).hint()]
        if choice == "show_count":
            return [the_count(self.words, self.rules, self._seen())]
        if choice == "train":
            self.drill(None)
            return []
        question = self._notice("reset_question", amount=money(STARTING_BANKROLL))
        if self.terminal.ask(self._picture(), [question], ["confirm", "decline"]).choice == "confirm":
            self.record.reset_bankroll()
        return []

    def _bet_coach(self, most: int) -> BetCoach:
        return BetCoach(self.words, self.rules, self._seen(), FIRST_BET, self.counting.spread, most)

    def _play_round(self) -> None:
        round_ = self.round = Round(self.rules, self._draw, [FIRST_BET] * self.seat + [self._bet])
        if round_.phase == "insurance":
            self._offer_insurance(round_)
        while hand := round_.active:
            if hand.seat == self.seat:
                self._decide(round_, hand)
            else:
                from service.blackjack.chart import basic_action

                round_.play(basic_action(self.rules, hand.ranks, round_.upcard, round_.hands_at(hand.seat)))
        self.tally.count_round(round_, self.seat)
        self.record.add(round_.gain(self.seat))
        self._show_dealer_playing(round_)
        self._notes = [*results(self.words, round_, self.seat), *self._notes]

    def _draw(self) -> Card:
        if not self.shoe.cards:
            self._notes.append(self._notice("ran_out"))
        return self.shoe.draw()

    def _clear_table(self) -> None:
        """A counter must know of a shuffle before the bet. The cards stay in the picture until the deal."""
        self.shoe.sweep()
        if self._carries_on and self.counting.quiz:
            self._quiz()
        if not self._carries_on or self.shoe.past_cut_card:
            self.shoe.shuffle()
            self._notes += [self._notice("shuffled")] * self._carries_on

    def _quiz(self) -> None:
        self._next_quiz = self._next_quiz or self._practice_random.randint(*_ROUNDS_TO_A_QUIZ)
        self._next_quiz -= 1
        if self._next_quiz:
            return
        notes = [*self._notes, self._notice("quiz.question")]
        prompt = self.words("drill.count_prompt")
        said = ask_number(self.terminal, self.rules, self._picture(), notes, prompt, "skip")
        count = running_count(self._seen())
        self._notes = []
        if said is not None:
            self.tally.counts_asked += 1
            self.tally.counts_right += said == count
            key, style = ("quiz.right", "bold green") if said == count else ("quiz.wrong", "bold red")
            self._notes = [Text(self.words(key, count=signed(count)), style)]

    def _offer_insurance(self, round_: Round) -> None:
        if not self._covers(round_, self._bet // 2):
            round_.insure([])
            return
        from service.game import coach

        visible = self._seen()
        offer = [self._notice("insurance.offer", amount=self.words.money(self._bet // 2))]
        notes = self._notes + offer
        while (choice := self._choose(notes, ["insure", "decline", "hint"], offer)) == "hint":
            notes = offer + coach.insurance_hint(self.words, self.rules, visible)
        taken = choice == "insure"
        self._judge(*coach.insurance_review(self.words, self.rules, visible, taken, self._bet))
        round_.insure([self.seat] if taken else [])
        if round_.phase == "play" and self.rules.peek:
            self._notes.insert(0, Text(self.words("insurance.no_blackjack")))

    def _decide(self, round_: Round, hand: Hand) -> None:
        can_raise = self._covers(round_, self._bet)
        legal = [move for move in MOVES if move in round_.moves]
        moves = [move for move in legal if can_raise or move not in ("double", "split")]
        notes = self._notes + [Text(self.words("cannot_raise"), "dim")] * (moves != legal)
        choice = self._choose(notes, [*moves, "hint"], [])
        from service.game import coach

        seen = self._seen()
        for rank in (*hand.ranks, round_.upcard):
            seen.remove(rank)
        spot = coach.Spot(self.rules, hand.ranks, round_.upcard, moves, seen, round_.hands_at(self.seat))
        while choice == "hint":
            choice = self._choose(coach.hint(self.words, spot), [*moves, "hint"], [])
        self._judge(*coach.review(self.words, spot, choice, self._bet))
        round_.play(choice)

    def _judge(self, cost: float, remarks: list[Text]) -> None:
        self.tally.count_decision(cost, remarks)
        self._notes = [Text(self.words("coach.name") + " ", COACH) + remark for remark in remarks[:1]]
        self._notes += remarks[1:]
        if self.tally.streak and self.tally.streak % _STREAK_PRAISED == 0:
            self._notes.append(Text(self.words("coach.streak", moves=self.tally.streak), COACH))

    def _seen(self) -> list[str]:
        """Every card shown since the shuffle."""
        cards, round_ = list(self.shoe.discards), self.round
        if round_ and round_.phase != "over":
            cards += [*round_.dealer, *(card for hand in round_.hands for card in hand.cards)]
        return [card.rank for card in cards]

    def _covers(self, round_: Round, more: int) -> bool:
        return round_.staked(self.seat) + more <= self.record.saved.bankroll

    def _choose(self, notes: list[Text], choices: list[str], question: list[Text]) -> str:
        """The count key is answered here, under the `question` that still stands."""
        choices = [*choices, *self._count_key]
        while (choice := choose(self.terminal, self.rules, self._picture(), notes, choices)) == "show_count":
            notes = [*question, the_count(self.words, self.rules, self._seen())]
        return choice

    def _picture(self) -> Picture:
        bankroll = self.record.saved.bankroll
        if self.round is None:
            return welcome(self.words, self.words.house_rules(self.rules)[:3], bankroll)
        return self._table(self.round, bankroll)

    def _table(self, round_: Round, bankroll: int) -> TableView:
        money = self.words.money
        return TableView(
            self.words,
            title=self.words("stake", amount=money(round_.staked(self.seat))),
            status=self.words("bankroll", amount=money(bankroll)),
            dealer=[*round_.dealer, None] if round_.hole else [*round_.dealer],
            hands=[hand for hand in round_.hands if hand.seat == self.seat],
            active=round_.active,
            dealer_done=round_.phase == "over",
            others=[hand for hand in round_.hands if hand.seat != self.seat],
            shoe=self.shoe if self._carries_on else None,
        )

    def _show_dealer_playing(self, round_: Round) -> None:
        final = self._table(round_, self.record.saved.bankroll - round_.gain(self.seat))
        hole: list[Card | None] = [None] * self.rules.peek
        frames = [replace(final, dealer=[round_.dealer[0], *hole], dealer_done=False)]
        frames += [replace(final, dealer=round_.dealer[:shown]) for shown in range(2, len(round_.dealer))]
        for frame in frames:
            self.terminal.flash(frame, _DEALER_PACE, spare=_ROOM_FOR_RESULTS + len(final.hands))

    def _fault_notice(self) -> list[Text]:
        if not self.record.fault or self._fault_shown:
            return []
        self._fault_shown = True
        return [self._notice("not_saved", cause=self.record.fault)]

    def _notice(self, key: str, **values: object) -> Text:
        return Text(self.words(key, **values), "yellow")


def _parse_bet(typed: str, most: int) -> int:
    """The bet in a typed answer, or 0 if there is none within the limits."""
    found = re.fullmatch(r"\$? ?(\d{1,9})(?:[.,]00?)?", typed, re.ASCII)
    bet = int(found[1]) * CHIP if found else 0
    return bet if SMALLEST_BET <= bet <= most else 0

"""The game: bet, play the hands, settle, and again.

Money moves only when a round is over, so a round that is cut short costs nothing. The coach and the drills
need numpy, and are imported on first use so that the first prompt does not wait for it.
"""

import re
from dataclasses import replace
from random import Random

from rich.text import Text

from service.blackjack.deck import Card, Shoe
from service.blackjack.round import Hand, Round
from service.blackjack.rules import Rules
from service.game.guide import ask_with_help, choose
from service.game.look import CHIP
from service.game.record import STARTING_BANKROLL, Record
from service.game.tally import Tally
from service.game.terminal import MOVE_ORDER, SPELLINGS, Picture, Terminal
from service.game.view import TableView, results, welcome

SMALLEST_BET, FIRST_BET, LARGEST_BET = 1 * CHIP, 10 * CHIP, 10_000 * CHIP
_DEALER_PACE = 0.45  # seconds a card
_STREAK_PRAISED = 10
_ROOM_FOR_RESULTS = 5  # lines, kept free while the dealer draws so that the cards do not jump


class Game:
    def __init__(self, terminal: Terminal, rules: Rules, record: Record, seed: int | None) -> None:
        self.terminal, self.words, self.rules, self.record = terminal, terminal.words, rules, record
        self.shoe = Shoe(rules.decks, Random(seed))
        self.tally = Tally()
        self.round: Round | None = None
        self._drill_random = Random(seed)  # its own, so that a drill does not change a seeded game's cards
        self._bet = FIRST_BET
        self._notes: list[Text] = []
        self._fault_shown = False

    def run(self) -> None:
        """Plays until Leave is raised."""
        while True:
            self._take_bet()
            self._play_round()

    def drill(self, kind: str | None) -> None:
        from service.game.drills import Drills

        Drills(self.terminal, self.rules, self.record, self.tally, self._drill_random).run(kind)

    def farewell(self) -> list[Text]:
        unfinished = self.round and self.round.phase != "over"
        notes = [Text(self.words("round_abandoned"))] if unfinished else []
        return [*notes, *self._fault_notice(), *self.tally.summary(self.words, self.record.saved.bankroll)]

    def _take_bet(self) -> None:
        notes = self._notes
        # A transcript still shows the last round's result, but a redrawn screen would lose it.
        kept = self._notes if self.terminal.redraws else []
        while True:
            self.record.refresh()
            if self.record.saved.bankroll < SMALLEST_BET:
                self.record.reset_bankroll()
                notes = [*notes, self._notice("broke", amount=self.words.money(STARTING_BANKROLL))]
            most = min(LARGEST_BET, self.record.saved.bankroll // CHIP * CHIP)
            self._bet = min(self._bet, most)
            notes = [*notes, *self._fault_notice()]
            prompt = self.words("bet_prompt", amount=self.words.money(self._bet))
            choice, typed = ask_with_help(
                self.terminal, self.rules, self._picture(), notes, ["deal", "train", "reset"], prompt
            )
            if choice == "deal" or (bet := _parse_bet(typed, most)):
                self._bet = self._bet if choice == "deal" else bet
                return
            notes = [*kept, *self._other_than_a_bet(choice, typed, most)]

    def _other_than_a_bet(self, choice: str | None, typed: str, most: int) -> list[Text]:
        money = self.words.money
        if any(typed in SPELLINGS[move] for move in MOVE_ORDER):
            return [self._notice("no_hand")]
        if choice is None:
            return [self._notice("bad_bet", least=money(SMALLEST_BET), most=money(most))]
        if choice == "train":
            self.drill(None)
            return []
        question = self._notice("reset_question", amount=money(STARTING_BANKROLL))
        if self.terminal.ask(self._picture(), [question], ["confirm", "decline"]).choice == "confirm":
            self.record.reset_bankroll()
        return []

    def _play_round(self) -> None:
        self._notes = []
        self.shoe.sweep()
        if self.rules.shuffle == "every-round":
            self.shoe.shuffle()
        elif self.shoe.past_cut_card:
            self.shoe.shuffle()
            self._notes.append(self._notice("shuffled"))
        round_ = self.round = Round(self.rules, self.shoe.draw, [self._bet])
        if round_.phase == "insurance":
            self._offer_insurance(round_)
        while hand := round_.active:
            self._decide(round_, hand)
        self.tally.count_round(round_)
        self.record.add(round_.gain())
        self._show_dealer_playing(round_)
        self._notes = [*results(self.words, round_), *self._notes]

    def _offer_insurance(self, round_: Round) -> None:
        if not self._covers(round_, self._bet // 2):
            round_.insure([])
            return
        from service.game import coach

        visible = [*round_.hands[0].ranks, round_.upcard, *self._seen(round_, round_.hands[0])]
        offer = [*self._notes, self._notice("insurance.offer", amount=self.words.money(self._bet // 2))]
        notes = offer
        while (choice := self._choose(notes, ["insure", "decline", "hint"])) == "hint":
            notes = offer + coach.insurance_hint(self.words, self.rules, visible)
        taken = choice == "insure"
        self._judge(*coach.insurance_review(self.words, self.rules, visible, taken, self._bet))
        round_.insure([0] if taken else [])
        if round_.phase == "play" and self.rules.peek:
            self._notes.insert(0, Text(self.words("insurance.no_blackjack")))

    def _decide(self, round_: Round, hand: Hand) -> None:
        can_raise = self._covers(round_, self._bet)
        legal = [move for move in MOVE_ORDER if move in round_.moves]
        moves = [move for move in legal if can_raise or move not in ("double", "split")]
        notes = self._notes + [Text(self.words("cannot_raise"), "dim")] * (moves != legal)
        choice = self._choose(notes, [*moves, "hint"])
        from service.game import coach

        seen = self._seen(round_, hand)
        spot = coach.Spot(self.rules, hand.ranks, round_.upcard, moves, seen, len(round_.hands))
        while choice == "hint":
            choice = self._choose(coach.hint(self.words, spot), [*moves, "hint"])
        self._judge(*coach.review(self.words, spot, choice, self._bet))
        round_.play(choice)

    def _judge(self, cost: float, remarks: list[Text]) -> None:
        self.tally.count_decision(cost, remarks)
        self._notes = [Text(self.words("coach.name") + " ", "cyan") + remark for remark in remarks]
        if self.tally.streak and self.tally.streak % _STREAK_PRAISED == 0:
            self._notes.append(Text(self.words("coach.streak", moves=self.tally.streak), "cyan"))

    def _seen(self, round_: Round, hand: Hand) -> list[str]:
        """What a player who watched every card knows, beyond this hand and the upcard."""
        others = [card for other in round_.hands if other is not hand for card in other.cards]
        return [card.rank for card in others + self.shoe.discards]

    def _covers(self, round_: Round, more: int) -> bool:
        return round_.staked() + more <= self.record.saved.bankroll

    def _choose(self, notes: list[Text], choices: list[str]) -> str:
        return choose(self.terminal, self.rules, self._picture(), notes, choices)

    def _picture(self) -> Picture:
        bankroll = self.record.saved.bankroll
        if self.round is None:
            return welcome(self.words, self.words.house_rules(self.rules)[:3], bankroll)
        return self._table(self.round, bankroll)

    def _table(self, round_: Round, bankroll: int) -> TableView:
        money = self.words.money
        dealer: list[Card | None] = [*round_.dealer, None] if round_.hole else [*round_.dealer]
        stake = self.words("stake", amount=money(round_.staked()))
        purse = self.words("bankroll", amount=money(bankroll))
        return TableView(
            self.words, stake, purse, dealer, round_.hands, round_.active, round_.phase == "over"
        )

    def _show_dealer_playing(self, round_: Round) -> None:
        final = self._table(round_, self.record.saved.bankroll - round_.gain())
        hole: list[Card | None] = [None] * self.rules.peek
        frames = [replace(final, dealer=[round_.dealer[0], *hole], dealer_done=False)]
        frames += [replace(final, dealer=round_.dealer[:shown]) for shown in range(2, len(round_.dealer))]
        for frame in frames:
            self.terminal.flash(frame, _DEALER_PACE, spare=_ROOM_FOR_RESULTS + len(round_.hands))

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

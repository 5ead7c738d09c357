"""The table as it is shown, in the largest cards that fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from service.blackjack.deck import Card, Shoe
from service.blackjack.hands import is_charlie, is_natural, total
from service.blackjack.round import Hand, Round
from service.game.art import INLINE, LARGE, LOGO, SMALL, draw_cards, side_by_side
from service.game.counter import tray
from service.game.look import Words
from service.game.terminal import Picture

_GOOD, _BAD, _LEVEL = "bold green", "bold red", "bold yellow"
_RESULTS = {
    "blackjack": ("🎉", _GOOD),
    "win": ("🏆", _GOOD),
    "dealer_bust": ("😎", _GOOD),
    "charlie": ("🙌", _GOOD),
    "tie_lost": ("😞", _BAD),
    "push": ("🤝", _LEVEL),
    "both_blackjack": ("🤝", _LEVEL),
    "lose": ("😞", _BAD),
    "bust": ("💥", _BAD),
    "dealer_blackjack": ("😱", _BAD),
    "surrender": ("🙈", _LEVEL),
}
_NARROWEST_COLUMN = 19
_SIZES = ((LARGE, LARGE), (SMALL, LARGE), (SMALL, SMALL), (SMALL, INLINE), (INLINE, INLINE))  # dealer, player


def gain_style(gain: float) -> str:
    return _GOOD if gain > 0 else _BAD if gain < 0 else _LEVEL


def banner(words: Words, title: str, status: str, width: int) -> list[Text]:
    gap = " " * max(1, width - len(title) - len(status))
    return [Text.assemble((title, "bold green"), gap, (status, "bold")), Text(words.fit("─" * width), "dim")]


def welcome(words: Words, rules: Sequence[str], bankroll: int) -> Picture:
    def draw(_width: int, height: int) -> list[Text]:
        logo = [Text(line, "bold green") for line in LOGO.splitlines()]
        about = [Text(rule[0].upper() + rule[1:], "dim") for rule in rules]
        purse = Text(words("bankroll", amount=words.money(bankroll)), "bold")
        full = [*logo, Text(), *about, Text(), purse, Text()]
        return full if len(full) <= height else [*logo, purse]

    return draw


@dataclass
class TableView:
    """A Picture of the dealer's hand and the player's seat, with any other players and the tray in brief."""

    words: Words
    title: str
    status: str
    dealer: Sequence[Card | None]
    hands: Sequence[Hand]
    active: Hand | None = None
    dealer_done: bool = False
    others: Sequence[Hand] = ()
    shoe: Shoe | None = None

    def __call__(self, width: int, height: int) -> list[Text]:
        top = banner(self.words, self.title, self.status, width)
        top += [tray(self.words, self.shoe, width)] if self.shoe else []
        others = self._others(width)
        for dealer_size, player_size in _SIZES:
            dealer, player = self._dealer(dealer_size, width) + others, self._player(player_size, width)
            for gap in ([Text()], []):
                lines = [*top, *dealer, *gap, *player, *gap]
                if len(lines) <= height:
                    return lines
        return [*dealer, *player]

    def _dealer(self, size: int, width: int) -> list[Text]:
        ranks = [card.rank for card in self.dealer if card]
        score = self._score(ranks, 1, final=True) if self.dealer_done else "?"
        heading = self._heading(self.words("dealer_hand"), self.words("score", score=score))
        return [heading, *draw_cards(self.dealer, size, width, self.words.look)]

    def _others(self, width: int) -> list[Text]:
        if not self.others:
            return []
        lines = [Text.assemble((self.words("others"), "bold"))]
        for hand in self.others:
            for cards in draw_cards(hand.cards, INLINE, width - 2, self.words.look):
                if len(lines[-1]) + 3 + len(cards) > width:
                    lines.append(cards)
                else:
                    lines[-1] += Text(self.words.fit(" · ")) + cards
        return lines

    def _player(self, size: int, width: int) -> list[Text]:
        look = self.words.look
        if len(self.hands) == 1:
            hand = self.hands[0]
            score = self.words("score", score=self._score(hand.ranks, 1, hand.finished))
            heading = self._heading(self.words("your_hand"), score)
            return [heading, *draw_cards(hand.cards, size, width, look)]
        lines = [Text(self.words("your_hands"), "bold")]
        if size == INLINE:
            for hand in self.hands:
                label = self._split_label(hand)
                cards = draw_cards(hand.cards, size, width - _NARROWEST_COLUMN, look)
                lines += side_by_side([[label], cards], _NARROWEST_COLUMN)
            return lines
        across = max(1, min(len(self.hands), width // _NARROWEST_COLUMN))
        column = (width + 1) // across
        blocks = [[self._split_label(h), *draw_cards(h.cards, size, column - 1, look)] for h in self.hands]
        for start in range(0, len(blocks), across):
            lines += side_by_side(blocks[start : start + across], column)
        return lines

    def _heading(self, name: str, score: str) -> Text:
        return Text.assemble((name, "bold"), self.words.fit(" · "), score)

    def _split_label(self, hand: Hand) -> Text:
        marker = self.words.fit("▶") if hand is self.active else " "
        score = self._score(hand.ranks, len(self.hands), hand.finished)
        label = f"{marker}#{list(self.hands).index(hand) + 1}: {score}{' x2' * hand.doubled}"
        return Text.assemble((label, _LEVEL if hand is self.active else ""))

    def _score(self, ranks: Sequence[str], hands: int, final: bool) -> str:
        points, soft = total(ranks)
        if is_natural(ranks, hands):
            return "21!"
        if points > 21:
            return self.words("bust", points=points)
        return self.words("soft", points=points) if soft and not final and len(ranks) > 1 else str(points)


def results(words: Words, round_: Round, seat: int) -> list[Text]:
    """How each of the seat's hands ended, the side bet, and the sum where there was more than one of them."""
    hands = [hand for hand in round_.hands if hand.seat == seat]
    split = len(hands) > 1
    lines = []
    for number, hand in enumerate(hands, start=1):
        kind = _result_kind(round_, hand)
        emoji, style = _RESULTS[kind]
        player, dealer = total(hand.ranks)[0], total(round_.dealer_ranks)[0]
        text = words(f"result.{kind}", player=player, dealer=dealer, cards=len(hand.cards))
        amount = f" {words.money(hand.gain, sign=True)}" if hand.gain else ""
        lines.append(Text(f"#{number} " * split + f"{emoji} " * words.look.emoji + text + amount, style))
    if seat in round_.insured:
        gain = round_.insurance_gain(seat)
        key = "insurance.won" if gain > 0 else "insurance.lost"
        lines.append(Text(words(key, amount=words.money(gain, sign=True)), gain_style(gain)))
    if len(lines) > 1:
        gain = round_.gain(seat)
        lines.append(Text(words("round_total", amount=words.money(gain, sign=True)), gain_style(gain)))
    return lines


def _result_kind(round_: Round, hand: Hand) -> str:
    dealer = round_.dealer_ranks
    if is_charlie(round_.rules, hand.ranks):
        return "charlie"
    if total(hand.ranks)[0] > 21:
        return "bust"
    if is_natural(dealer):
        return "both_blackjack" if hand.outcome == "push" else "dealer_blackjack"
    if hand.outcome == "lose" and total(hand.ranks)[0] == total(dealer)[0]:
        return "tie_lost"
    return "dealer_bust" if hand.outcome == "win" and total(dealer)[0] > 21 else str(hand.outcome)

"""The drills on Hi-Lo: the running count, the true count, and counting down a deck against the clock."""

from collections.abc import Sequence

from rich.text import Text

from service.blackjack.counting import running_count
from service.blackjack.deck import Card, Shoe
from service.game.art import LARGE, SMALL, card_name, draw_cards
from service.game.counter import decks_left, tray
from service.game.drills.sitting import Sitting
from service.game.guide import ask_number, choose
from service.game.look import signed
from service.game.record import Saved
from service.game.terminal import Picture
from service.game.view import banner

_FEWEST_CARDS, _MOST_CARDS = 3, 8
_TRUE_COUNT_EVERY = 4
_CASINO_DECKS = 6
_AT_A_TIME = 4  # in a countdown; as many are held back, since a whole deck always comes to 0


def running_count_drill(sitting: Sitting) -> None:
    words, shoe, count = sitting.words, _shoe(sitting), 0
    notes = [Text(words("drill.tags"))]
    while True:
        shoe.sweep()
        if shoe.past_cut_card:
            shoe.shuffle()
            count = 0
            notes.append(Text(words("drill.shuffled"), "yellow"))
        cards = [shoe.draw() for _ in range(min(_FEWEST_CARDS + sitting.streak // 2, _MOST_CARDS))]
        before, count = count, count + _count(cards)
        said = _ask(sitting, _picture(sitting, "count", cards), notes, "drill.count_prompt")
        if said is None:
            return
        sitting.mark("count", said == count)
        notes = [sitting.verdict("drill.count_right", count=signed(count))]
        carry_on = Text(words("drill.carry_on", count=signed(count)))
        if said != count:
            verdict = sitting.verdict("drill.count_wrong", before=signed(before), count=signed(count))
            if not sitting.go_on(_picture(sitting, "count", cards), [verdict, _tags(sitting, cards)]):
                return
            notes = [carry_on]
        elif sitting.streak % _TRUE_COUNT_EVERY == 0:
            shoe.sweep()
            if not (true_verdict := _ask_true_count(sitting, "count", shoe, notes)):
                return
            notes = [true_verdict, carry_on]


def true_count_drill(sitting: Sitting) -> None:
    notes = [Text(sitting.words("drill.divide"))]
    while True:
        shoe = _dealt_shoe(sitting)
        given = Text(sitting.words("drill.given_count", count=signed(_count(shoe.discards))))
        if not (verdict := _ask_true_count(sitting, "true-count", shoe, [*notes, given])):
            return
        notes = [verdict, Text()]


def countdown(sitting: Sitting) -> None:
    words = sitting.words
    notes = [Text(words("drill.countdown", cards=_AT_A_TIME)), Text(words("drill.tags"))]
    while _turn_over(sitting, [], notes):
        deck, started = Shoe(1, sitting.random), sitting.clock()
        while len(deck.cards) > 2 * _AT_A_TIME:
            if not _turn_over(sitting, [deck.draw() for _ in range(_AT_A_TIME)], []):
                return
        last = _picture(sitting, "countdown", [deck.draw() for _ in range(_AT_A_TIME)])
        said = _ask(sitting, last, [], "drill.count_prompt")
        if said is None:
            return
        seconds, count = sitting.clock() - started, _count(deck.on_table)
        sitting.mark("countdown", said == count)
        key = "drill.countdown_right" if said == count else "drill.countdown_wrong"
        notes = [sitting.verdict(key, count=signed(count), seconds=seconds)]
        if said != count:
            notes.append(Text(words("drill.held_back") + " ") + _tags(sitting, deck.cards))
        elif sitting.terminal.at_keyboard:  # a script's time would be a best that nobody could beat
            notes.append(_keep_best(sitting, round(seconds * 1000)))
        notes.append(Text(words("drill.again")))


def _keep_best(sitting: Sitting, milliseconds: int) -> Text:
    def edit(saved: Saved) -> None:
        saved.best_ms["countdown"] = min(milliseconds, saved.best_ms.get("countdown", milliseconds))

    sitting.record.change(edit)
    best = sitting.record.saved.best_ms["countdown"]
    return Text(
        sitting.words("drill.new_best" if best == milliseconds else "drill.old_best", seconds=best / 1000)
    )


def _shoe(sitting: Sitting) -> Shoe:
    """One deck leaves nothing to divide by, so it gives way to a casino's shoe."""
    return Shoe(sitting.rules.decks if sitting.rules.decks > 1 else _CASINO_DECKS, sitting.random)


def _dealt_shoe(sitting: Sitting) -> Shoe:
    """Dealt to any depth, until the count is one that would matter."""
    while True:
        shoe = _shoe(sitting)
        for _ in range(sitting.random.randint(shoe.size // 8, shoe.size * 5 // 6)):
            shoe.draw()
        shoe.sweep()
        if abs(_count(shoe.discards)) >= decks_left(shoe):
            return shoe


def _ask_true_count(sitting: Sitting, kind: str, shoe: Shoe, notes: Sequence[Text]) -> Text | None:
    """The verdict, or None if the player goes back instead."""
    words, decks, count = sitting.words, decks_left(shoe), _count(shoe.discards)

    def picture(width: int, _height: int) -> list[Text]:
        top = banner(words, words(f"choice.{kind}"), sitting.status, width)
        return [*top, tray(words, shoe, width), Text()]

    question = Text(words("drill.decks_left", decks=f"{decks:g}"))
    said = _ask(sitting, picture, [*notes, question], "drill.true_prompt")
    if said is None:
        return None
    right = abs(said - count / decks) < 1  # rounded either way
    sitting.mark(kind, right)
    sum_ = f"{signed(count)} / {decks:g} = {signed(count / decks, 1)}"
    return sitting.verdict("drill.true_right" if right else "drill.true_wrong", sum=sum_)


def _turn_over(sitting: Sitting, cards: Sequence[Card], notes: Sequence[Text]) -> bool:
    picture = _picture(sitting, "countdown", cards)
    return choose(sitting.terminal, sitting.rules, picture, notes, ["next", "back"]) == "next"


def _ask(sitting: Sitting, picture: Picture, notes: Sequence[Text], prompt: str) -> float | None:
    return ask_number(sitting.terminal, sitting.rules, picture, notes, sitting.words(prompt), "back")


def _count(cards: Sequence[Card]) -> int:
    return running_count(card.rank for card in cards)


def _tags(sitting: Sitting, cards: Sequence[Card]) -> Text:
    return Text(
        " ".join(f"{card_name(card, sitting.words.look)}({signed(_count([card]))})" for card in cards)
    )


def _picture(sitting: Sitting, kind: str, cards: Sequence[Card]) -> Picture:
    def draw(width: int, _height: int) -> list[Text]:
        size = LARGE if len(cards) * 4 + 3 <= width else SMALL
        top = banner(sitting.words, sitting.words(f"choice.{kind}"), sitting.status, width)
        return [*top, *draw_cards(cards, size, width, sitting.words.look), Text()]

    return draw

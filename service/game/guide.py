"""The help text, and the questions that offer it."""

import re
from collections.abc import Sequence

from rich.text import Text

from service.blackjack.rules import Rules
from service.game.look import Words
from service.game.terminal import Answer, Picture, Terminal

_TOPICS = ("aim", "values", "moves", "insurance", "coach", "count", "counting")


def help_text(words: Words, rules: Rules) -> list[Text]:
    def topic(name: str, text: str) -> Text:
        return Text.assemble((words(f"help.{name}.title") + " ", "bold green"), text)

    house = [*words.house_rules(rules), words(f"rule.shuffle.{rules.shuffle}")]
    return [*(topic(name, words(f"help.{name}")) for name in _TOPICS), topic("house", "; ".join(house) + ".")]


def ask_with_help(
    terminal: Terminal,
    rules: Rules,
    picture: Picture,
    notes: Sequence[Text],
    choices: Sequence[str],
    prompt: str = "",
) -> Answer:
    while (answer := terminal.ask(picture, notes, [*choices, "help"], prompt)).choice == "help":
        terminal.page(help_text(terminal.words, rules))
    return answer


def choose(
    terminal: Terminal, rules: Rules, picture: Picture, notes: Sequence[Text], choices: Sequence[str]
) -> str:
    """Asks until the answer is one of the choices."""
    answer = ask_with_help(terminal, rules, picture, notes, choices)
    while answer.choice is None:
        complaint = Text(terminal.words("not_a_choice"), "yellow")
        answer = ask_with_help(terminal, rules, picture, [*notes, complaint], choices)
    return answer.choice


def ask_number(
    terminal: Terminal, rules: Rules, picture: Picture, notes: Sequence[Text], prompt: str, way_out: str
) -> float | None:
    """Asks until the answer is a number, or the choice `way_out`, which gives None."""
    shown = notes
    while True:
        choice, typed = ask_with_help(terminal, rules, picture, shown, [way_out], prompt)
        if choice == way_out:
            return None
        if re.fullmatch(r"[+-]? ?\d{1,3}([.,]\d+)?", typed, re.ASCII):
            return float(typed.replace(" ", "").replace(",", "."))
        shown = [*notes, Text(terminal.words("not_a_number"), "yellow")]

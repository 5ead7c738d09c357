"""`upcard advise`: the best move for one hand, or for a file of them."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any, TextIO, cast

import click

from device.errors import BadInput
from service.blackjack.hands import MOVES, is_natural, total
from service.blackjack.notation import cards_in, parse_cards
from service.blackjack.question import Answer, Question, Total, answer, parse_question
from service.blackjack.rules import Rules
from service.blackjack.solver import SideBet, advise
from service.checks import checked, known_key, shown
from service.commands.options import house_rules, language_option, rule_options
from service.commands.shoe_options import shoe_options, wanted_count
from service.game.look import Words, terminal_words
from service.typed_text import straightened, text_stream

LONGEST_LINE = 16 * 1024  # several times a question that lists eight whole decks
_FIELDS = ("rules", "player", "dealer", "seen")


@click.command()
@click.argument("cards", nargs=-1, metavar="HAND UPCARD")
@shoe_options("The Hi-Lo true count, with the hand and the upcard counted.")
@click.option("--after-split", is_flag=True, help="The hand is from a split; list the other hand in --seen.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--batch", is_flag=True, help="Answer one JSON question on each line of standard input.")
@language_option
@rule_options
def command(
    cards: Sequence[str],
    seen: Sequence[str],
    count: str | None,
    after_split: bool,
    as_json: bool,
    batch: bool,
    lang: str | None,
    **flags: object,
) -> None:
    """Give the best move and each move's expected value.

    The hand is cards or a total, and the last card is the dealer's: `A,7 9`, `A7v9`, `16 10`, `soft 18 vs 9`.
    """
    rules = house_rules(flags)
    if batch:
        if cards or seen or after_split or count is not None:
            raise BadInput("--batch reads its cards from standard input; give none on the command line")
        _answer_all(rules, text_stream(cast(io.BufferedReader, sys.stdin.buffer)))
        return
    question = parse_question(cards)
    if after_split and rules.split_hands == 1:
        raise BadInput("the hand cannot come from a split: these rules forbid splitting")
    found = answer(rules, question, parse_cards(" ".join(seen)), 1 + after_split, wanted_count(count, seen))
    if as_json:
        click.echo(json.dumps(_as_json(found)))
    else:
        click.echo("\n".join(_in_words(terminal_words(lang), question, found)))


def _as_json(found: Answer) -> dict[str, object]:
    basic = {"basic": found.basic} if found.basic != found.action else {}
    even_money = {"even_money": found.even_money._asdict()} if found.even_money else {}
    return {"action": found.action, "ev": found.ev, **basic, **even_money}


def _in_words(words: Words, question: Question, found: Answer) -> Iterator[str]:
    def side_bet(name: str, bet: SideBet) -> str:
        return words(f"advise.{name}", verdict=words(f"advise.{'take' if bet.take else 'leave'}"), ev=bet.ev)

    hand, upcard = question
    points, soft = hand if isinstance(hand, Total) else total(hand)
    score = words("soft" if soft else "hard", points=points)
    if found.even_money:
        yield side_bet("even_money", found.even_money)
        yield words("advise.without_even_money", ev=found.ev["stand"])
    else:
        named = score if isinstance(hand, Total) else f"{' '.join(hand)} ({score if soft else points})"
        yield words("advise.verdict", move=words.move(found.action).upper(), hand=named, upcard=upcard)
        width = 1 + max(len(words.move(move)) for move in MOVES)
        for move in sorted(found.ev, key=found.ev.__getitem__, reverse=True):
            yield f"  {words.move(move).lower():<{width}}{found.ev[move]:+.4f}"
    if found.basic != found.action:
        gain = found.ev[found.action] - found.ev[found.basic]
        yield words("advise.basic", move=words.move(found.basic).lower(), gain=gain)
    if isinstance(hand, Total):
        yield words("advise.total")
    if found.insurance:
        yield side_bet("insurance", found.insurance)


def _answer_all(rules: Rules, questions: TextIO) -> None:
    failed, first_failure = 0, ""
    for number, line in enumerate(_lines(questions), start=1):
        if line.isspace() and len(line) <= LONGEST_LINE:
            continue
        try:
            reply = _answer(rules, _question(line))
        except BadInput as error:
            reply = {"error": str(error)}
            failed += 1
            first_failure = first_failure or f"line {number}: {error}"
        click.echo(json.dumps(reply))
    if failed:
        raise BadInput(first_failure + (f" (and {failed - 1} more not answered)" if failed > 1 else ""))


def _lines(stream: TextIO) -> Iterator[str]:
    """A line that is too long is cut just past the limit, so that it is never held whole."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line


def _question(line: str) -> dict[str, Any]:
    if line.lstrip().startswith("["):
        raise BadInput("this is a JSON array; give an object on each line, as `jq -c '.[]' FILE` prints them")
    if line.strip() == "{":
        raise BadInput("the line is not JSON; put each question on one line, as `jq -c . FILE` does")
    if len(line) > LONGEST_LINE:
        raise BadInput(f"the line is longer than {LONGEST_LINE // 1024} kB")
    try:
        question = json.loads(straightened(line))
    except json.JSONDecodeError as error:
        raise BadInput(f"the line is not JSON at column {error.pos + 1}: {error.msg.lower()}") from None
    except (ValueError, RecursionError):
        raise BadInput("the line is not JSON") from None
    if not isinstance(question, dict):
        raise BadInput('a question is an object such as {"player": ["A", "7"], "dealer": "9"}')
    return {known_key(key, _FIELDS, "field"): value for key, value in question.items() if value is not None}


def _answer(rules: Rules, question: dict[str, Any]) -> dict[str, object]:
    changes = question.get("rules", {})
    if not isinstance(changes, dict):
        raise BadInput(f"rules must be an object, not {shown(changes)}")
    player, dealer, seen = (
        checked(name, cards_in, question.get(name, [])) for name in ("player", "dealer", "seen")
    )
    if len(dealer) != 1:
        raise BadInput("dealer must be one card, the upcard")
    if dealer == ["A"] and is_natural(player):
        return _as_json(answer(rules.changed(changes), Question(player, "A"), seen))
    return advise(rules.changed(changes), player, dealer[0], seen)._asdict()

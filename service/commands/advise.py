"""`upcard advise`: the best move for one hand, or for a file of them."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import click

from device.errors import BadInput
from service.blackjack.hands import total
from service.blackjack.notation import parse_cards
from service.blackjack.rules import Rules
from service.blackjack.solver import Advice, advise, insurance
from service.checks import known_key, shown
from service.commands.options import house_rules, rule_options

LONGEST_LINE = 16 * 1024  # several times a question that lists eight whole decks
_FIELDS = ("rules", "player", "dealer", "seen")


@click.command()
@click.argument("cards", nargs=-1, metavar="HAND UPCARD")
@click.option("--seen", multiple=True, metavar="CARDS", help="Other cards that are out of the shoe.")
@click.option("--after-split", is_flag=True, help="The hand is from a split; list the other hand in --seen.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--batch", is_flag=True, help="Answer one JSON question on each line of standard input.")
@rule_options
def command(
    cards: Sequence[str], seen: Sequence[str], after_split: bool, as_json: bool, batch: bool, **flags: object
) -> None:
    """Give the best move and each move's expected value.

    The last card is the dealer's: `upcard advise A,7 9` or `upcard advise a 7 9`.
    """
    rules = house_rules(flags)
    if batch:
        if cards or seen or after_split:
            raise BadInput("--batch reads its cards from standard input; give none on the command line")
        _answer_all(rules, sys.stdin.buffer)
        return
    ranks, others = parse_cards(" ".join(cards)), parse_cards(" ".join(seen))
    if len(ranks) < 3 or (len(cards) > 1 and len(parse_cards(cards[-1])) != 1):
        raise BadInput("give a hand of two or more cards, then the dealer's one upcard: upcard advise A,7 9")
    *player, upcard = ranks
    if after_split and rules.split_hands == 1:
        raise BadInput("the hand cannot come from a split: these rules forbid splitting")
    advice = advise(rules, player, upcard, others, hands=2 if after_split else 1)
    if as_json:
        click.echo(json.dumps(advice._asdict()))
        return
    click.echo(_in_words(advice, player, upcard))
    if upcard == "A" and len(player) == 2 and not after_split:
        side_bet = insurance(rules, ranks + others)
        click.echo(f"Insurance: {'take it' if side_bet.take else 'no'} ({side_bet.ev:+.4f})")


def _in_words(advice: Advice, player: Sequence[str], upcard: str) -> str:
    points, soft = total(player)
    lines = [f"{advice.action.upper()}: {' '.join(player)} ({'soft ' * soft}{points}) against {upcard}"]
    for move in sorted(advice.ev, key=advice.ev.__getitem__, reverse=True):
        lines.append(f"  {move:<10}{advice.ev[move]:+.4f}")
    return "\n".join(lines)


def _answer_all(rules: Rules, questions: BinaryIO) -> None:
    failed, first_failure = 0, ""
    for number, line in enumerate(_lines(questions), start=1):
        if line.isspace() and len(line) <= LONGEST_LINE:
            continue
        try:
            answer = _answer(rules, _question(line))._asdict()
        except BadInput as error:
            answer = {"error": str(error)}
            failed += 1
            first_failure = first_failure or f"line {number}: {error}"
        click.echo(json.dumps(answer))
    if failed:
        raise BadInput(first_failure + (f" (and {failed - 1} more not answered)" if failed > 1 else ""))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """A line that is too long is cut just past the limit, so that it is never held whole."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line


def _question(line: bytes) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise BadInput(f"the line is longer than {LONGEST_LINE // 1024} kB")
    try:
        question = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise BadInput("the line is not JSON") from None
    if not isinstance(question, dict):
        raise BadInput('a question is an object such as {"player": ["A", "7"], "dealer": "9"}')
    return {known_key(key, _FIELDS, "field"): value for key, value in question.items() if value is not None}


def _answer(rules: Rules, question: dict[str, Any]) -> Advice:
    changes = question.get("rules", {})
    if not isinstance(changes, dict):
        raise BadInput(f"rules must be an object, not {shown(changes)}")
    player, dealer, seen = (_cards(name, question.get(name, [])) for name in ("player", "dealer", "seen"))
    if len(dealer) != 1:
        raise BadInput("dealer must be one card, the upcard")
    return advise(rules.changed(changes), player, dealer[0], seen)


def _cards(name: str, value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if not all(type(item) in (str, int) for item in items):
        raise BadInput(f"{name} must be cards, not {shown(value)}")
    return parse_cards(" ".join(map(str, items)))

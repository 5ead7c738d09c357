"""`upcard chart`: the strategy chart and the edge for a full or a counted shoe, and the indices."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from device.errors import BadInput
from service.blackjack.chart import ROWS, chart_json
from service.blackjack.counting import at_true_count, true_count
from service.blackjack.indices import IndexPlay, indices_json
from service.blackjack.notation import parse_cards
from service.blackjack.rules import Rules
from service.blackjack.shoe import Counts, unseen
from service.commands.options import house_rules, language_option, rule_options
from service.commands.shoe_options import shoe_options, wanted_count
from service.game.look import Words, terminal_words


@click.command()
@shoe_options("The chart for a shoe at this Hi-Lo true count before the deal.")
@click.option("--indices", is_flag=True, help="List the true counts at which the best move changes.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print it as CSV.")
@language_option
@rule_options
def command(
    seen: Sequence[str],
    count: str | None,
    indices: bool,
    as_json: bool,
    as_csv: bool,
    lang: str | None,
    **flags: object,
) -> None:
    """Work out the basic strategy chart and the house edge for the house rules."""
    if as_json and as_csv:
        raise BadInput("choose --json or --csv, not both")
    rules = house_rules(flags)
    shoe = _shoe(rules, seen, wanted_count(count, seen))
    if indices and shoe:
        raise BadInput("--indices covers every count; leave out --seen and --true-count")
    chart = indices_json(rules) if indices else chart_json(rules, shoe)
    if shoe:
        chart["shoe"] = {"cards_left": round(sum(shoe)), "true_count": round(true_count(shoe), 2) + 0.0}
    if as_json:
        click.echo(json.dumps(chart))
    elif as_csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(_index_rows(chart) if indices else _rows(chart))
    else:
        _print_text(terminal_words(lang), rules, chart)


def _shoe(rules: Rules, seen: Sequence[str], count: float | None) -> Counts | None:
    if count is not None:
        return at_true_count(unseen(rules.decks, ()), count)
    return unseen(rules.decks, parse_cards(" ".join(seen))) if seen else None


def _rows(chart: Mapping[str, Any]) -> Iterable[Iterable[object]]:
    yield ["table", "hand", *chart["dealer"], "house_edge_percent"]
    edge = f"{chart['house_edge_percent']:.6f}"
    yield from ([table, hand, *codes, edge] for table in ROWS for hand, codes in chart[table].items())


def _index_rows(chart: Mapping[str, Any]) -> Iterable[Iterable[object]]:
    yield IndexPlay.__annotations__
    for index in chart["indices"]:
        yield {**index, "hand": index["hand"].replace("-", ",")}.values()  # a spreadsheet makes 10-10 a date


def _print_text(words: Words, rules: Rules, chart: Mapping[str, Any]) -> None:
    from rich.text import Text

    from service.game.chart_view import draw_chart, draw_indices, remarks
    from service.game.terminal import make_console

    console = make_console(words.look, sys.stdout)
    console.print(Text("; ".join(words.house_rules(rules))))
    if "indices" in chart:
        console.print(Text(words("chart.indices"), "bold"))
        lines, below = draw_indices(words, chart["indices"], console.width), []
    else:
        basic = chart_json(rules) if "shoe" in chart else chart
        lines, below = draw_chart(words, chart, basic, console.width), remarks(words, rules, chart)
    for line in lines:
        console.print(line, soft_wrap=True)
    for remark in below:
        console.print(remark)

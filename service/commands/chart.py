"""`upcard chart`: basic strategy and the house edge."""

import csv
import json
import sys
from collections.abc import Mapping
from typing import Any

import click

from device.errors import BadInput
from service.blackjack.chart import chart_json
from service.blackjack.rules import Rules
from service.commands.options import house_rules, rule_options
from service.game.look import Words, detect_look, locale_language
from service.messages import LANGUAGES


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print it as CSV.")
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="Default: the locale's.")
@rule_options
def command(as_json: bool, as_csv: bool, lang: str | None, **flags: object) -> None:
    """Work out the basic strategy chart and the house edge for the house rules."""
    if as_json and as_csv:
        raise BadInput("choose --json or --csv, not both")
    rules = house_rules(flags)
    chart = chart_json(rules)
    if as_json:
        click.echo(json.dumps(chart))
    elif as_csv:
        _print_csv(chart)
    else:
        _print_text(Words(lang or locale_language(), detect_look()), rules, chart)


def _print_csv(chart: Mapping[str, Any]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["table", "hand", *chart["dealer"], "house_edge_percent"])
    edge = f"{chart['house_edge_percent']:.6f}"
    for table in ("hard", "soft", "pairs"):
        writer.writerows([table, hand, *codes, edge] for hand, codes in chart[table].items())


def _print_text(words: Words, rules: Rules, chart: Mapping[str, Any]) -> None:
    from rich.text import Text

    from service.game.chart_view import draw_chart
    from service.game.terminal import make_console

    console = make_console(words.look, sys.stdout)
    console.print(Text("; ".join(words.house_rules(rules))))
    for line in draw_chart(words, chart, console.width):
        console.print(line, soft_wrap=True)
    edge = chart["house_edge_percent"]
    verdict = words("chart.edge" if edge >= 0 else "chart.player_edge", percent=f"{edge:.3f}")
    console.print(Text(verdict, "bold"))

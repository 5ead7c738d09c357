"""The two ways to tell `advise` and `chart` what has left the shoe."""

from collections.abc import Callable, Sequence

import click

from device.errors import BadInput
from service.blackjack.counting import check_true_count
from service.checks import checked
from service.commands.options import F

_PLAIN_NUMBER = str.maketrans("−,", "-.")


def shoe_options(about_count: str) -> Callable[[F], F]:
    """They reach the command as `seen` and `count`."""
    seen = click.option("--seen", multiple=True, metavar="CARDS", help="Cards that are out of the shoe.")
    count = click.option("--true-count", "count", metavar="N", help=about_count)
    return lambda command: seen(count(command))


def wanted_count(count: str | None, seen: Sequence[str]) -> float | None:
    if count is not None and seen:
        raise BadInput("choose --seen or --true-count, not both: the cards seen have a count of their own")
    return (
        None if count is None else checked("--true-count", check_true_count, count.translate(_PLAIN_NUMBER))
    )

"""Flags that several commands take: the house rules, and the picture's rotation."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

import click

from device.errors import StorageError
from service.blackjack.rules import Rules
from service.files import data_home
from service.messages import LANGUAGES
from service.settings.file import load_settings
from service.settings.schema import Settings

F = TypeVar("F", bound=Callable[..., Any])

_METAVARS = {int: "N", float: "X", str: "WORD"}

rotate_option = click.option("--rotate", metavar="DEGREES", help="Turn the picture 90, 180 or 270 clockwise.")


def rule_options(command: F) -> F:
    """Each rule reaches the command as a keyword argument, None unless its flag was given."""
    for rule in reversed(fields(Rules)):
        flag, about = rule.name.replace("_", "-"), rule.metadata["about"]
        if isinstance(rule.default, bool):
            option = click.option(f"--{flag}/--no-{flag}", default=None, help=about)
        else:
            option = click.option(f"--{flag}", metavar=_METAVARS[type(rule.default)], help=about)
        command = option(command)
    return command


def language_option(command: F) -> F:
    languages = click.Choice(LANGUAGES, case_sensitive=False)
    return click.option("--lang", type=languages, help="Default: the locale's.")(command)


def find_dealer_option(command: F) -> F:
    about = "Find the dealer from the cards each round, wherever they sit."
    return click.option("--find-dealer/--no-find-dealer", default=None, help=about)(command)


def given(flags: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in flags.items() if value is not None}


def house_rules(flags: Mapping[str, object]) -> Rules:
    """The saved rules, with the flags on top."""
    return saved_settings().rules.changed(given(flags))


def saved_settings() -> Settings:
    """The defaults if this login cannot read them."""
    try:
        return load_settings(data_home())
    except StorageError as error:
        click.echo(f"upcard: using the default rules: {error}", err=True)
        return Settings()

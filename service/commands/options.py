"""Flags that several commands take: the house rules, and the picture's rotation."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

import click

from device.errors import StorageError
from service.blackjack.rules import Rules
from service.files import data_home
from service.settings.file import load_settings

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


def given(flags: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in flags.items() if value is not None}


def house_rules(flags: Mapping[str, object]) -> Rules:
    """The saved rules if this login can read them, with the flags on top."""
    try:
        saved = load_settings(data_home()).rules
    except StorageError as error:
        click.echo(f"upcard: using the default rules: {error}", err=True)
        saved = Rules()
    return saved.changed(given(flags))

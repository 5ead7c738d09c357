"""The question before a command that replaces or deletes data."""

import sys

import click

from device.errors import UpcardError

_YES = ("y", "yes", "s", "si", "sí")


def confirm(question: str) -> None:
    """Anything but a yes ends the command, and so does the end of the input."""
    click.echo(f"{question} [y/N] ", nl=False, err=True)
    answer = sys.stdin.buffer.readline(100).decode(errors="replace") if sys.stdin else ""
    if not (answer and sys.stdin.isatty()):
        click.echo(err=True)
    if answer.strip().lower() not in _YES:
        raise UpcardError("nothing was changed" + ("" if answer else "; to go ahead unasked, add --yes"))

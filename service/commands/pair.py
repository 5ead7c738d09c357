"""`upcard pair`: pair a phone, make a token, or list and revoke devices."""

import sys
from pathlib import Path

import click
import segno

from device.errors import BadInput
from service.checks import checked
from service.files import data_home
from service.settings.file import load_settings
from service.web.addresses import addresses, listening
from service.web.pairings import CODE_SECONDS, Pairings, device_name

_QR_BORDER = 2


@click.command()
@click.option("--token", metavar="NAME", help="Print a new token for a script or a video player.")
@click.option("--list", "show", is_flag=True, help="List the paired phones and the tokens.")
@click.option("--revoke", metavar="ID", help="Shut out a phone or a token, at once.")
@click.option("--numeric", is_flag=True, help="Pair by the numeric address, not by the .local name.")
def command(token: str | None, show: bool, revoke: str | None, numeric: bool) -> None:
    """Print the address, a QR code and a short-lived code that pairs one phone."""
    if (token is not None) + show + (revoke is not None) + numeric > 1:
        raise click.UsageError("give only one of --token, --list, --revoke and --numeric")
    home = data_home()
    if token is not None:
        _make_token(home, token)
    elif show:
        _list_devices(home)
    elif revoke is not None:
        device = Pairings(home).revoke(revoke.strip())
        click.echo(f"Revoked {device.id} ({device.name}).")
    else:
        _invite(home, by_name=not numeric)


def _urls(home: Path, by_name: bool = False) -> list[str]:
    if running := listening(home):
        return addresses(*running, by_name)
    web = load_settings(home).web
    return addresses(web.host, web.port, by_name)


def _invite(home: Path, by_name: bool) -> None:
    """A browser keeps its pairing with the address, and a name outlasts a number."""
    code = Pairings(home).new_code()
    first, *others = _urls(home, by_name)
    _print_qr(f"{first}pair#code={code}")
    click.echo(f"Scan this with the phone's camera, or open {first}")
    for url in others:
        if "//localhost:" not in url:
            click.echo(f"  or {url}")
    click.echo(f"Code: {code}  (pairs one phone, within {CODE_SECONDS // 60} minutes)")
    if first != _urls(home)[0]:
        click.echo("If the phone cannot open the name, run this again with --numeric.")
    if listening(home) is None:
        click.echo("Upcard does not seem to be running; start it before you pair.", err=True)


def _print_qr(url: str) -> None:
    rows = [list(row) for row in segno.make(url, micro=False).matrix_iter(border=_QR_BORDER)]
    if "utf" in (sys.stdout.encoding or "").lower():
        # Two rows to a line, so that it fits an 80x24 terminal.
        pairs = zip(rows[::2], [*rows[1::2], [1] * len(rows)], strict=False)
        lines = ["".join("█▀▄ "[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in pairs]
    else:
        lines = ["".join("  " if dark else "##" for dark in row) for row in rows]
    for line in lines:
        # The blocks are the light parts, so a light terminal theme must not invert them.
        click.secho(line, fg="bright_white", bg="black")


def _make_token(home: Path, name: str) -> None:
    if not (name := checked("the token's name", device_name, name)):
        raise BadInput("the token needs a name, such as --token vlc")
    url = _urls(home)[0]
    device, secret = Pairings(home).new_token(name)
    click.echo(secret)
    click.echo(
        f"Keep this token now: it cannot be shown again. `upcard pair --revoke {device.id}` ends it.\n"
        f'  curl -H "Authorization: Bearer TOKEN" {url}api/state\n'
        f"  {url}stream.mjpg?token=TOKEN",
        err=True,
    )


def _list_devices(home: Path) -> None:
    devices = Pairings(home).devices()
    if not devices:
        click.echo("Nothing is paired yet; run `upcard pair`.")
        return
    click.echo(f"{'ID':10}{'KIND':7}{'PAIRED':12}NAME")
    for device in devices:
        click.echo(f"{device.id:10}{device.kind:7}{device.created[:10]:12}{device.name}")

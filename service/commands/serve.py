"""`upcard serve`: the daemon."""

import logging
import signal
from contextlib import ExitStack, suppress

import click

from device.camera.address import without_secrets
from device.camera.file import load_decoder_for
from device.errors import UpcardError
from device.system.libraries import note_libraries, unmap_libraries
from device.system.processes import move_flag_to_environment
from service.commands.options import find_dealer_option, given, rotate_option, rule_options
from service.daemon.core import Daemon
from service.files import data_home
from service.settings.file import load_settings
from service.web.addresses import addresses
from service.web.server import WebServer

_SOURCE_VARIABLE = "UPCARD_SOURCE"
_SHOWN = {"demo": "the DEMO table (simulated cards)", "file": "the file, looped,"}


@click.command()
@click.option(
    "--source",
    metavar="S",
    envvar=_SOURCE_VARIABLE,
    help="auto, picamera, webcam[:N], demo, an http:// or rtsp:// address, or a video or picture file.",
)
@click.option("--host", metavar="H", help="The address to listen on [default: all interfaces].")
@click.option("--port", metavar="P", help="The port to listen on [default: 8021].")
@rotate_option
@find_dealer_option
@rule_options
def command(
    source: str | None,
    host: str | None,
    port: str | None,
    rotate: str | None,
    find_dealer: bool | None,
    **rules: object,
) -> None:
    """Watch the table, and give the best move on the phone page and the LEDs."""
    if source and without_secrets(source) != source:
        move_flag_to_environment("--source", source, _SOURCE_VARIABLE)
    logging.basicConfig(level=logging.WARNING, format="upcard: %(message)s")
    for package in ("device", "service"):
        logging.getLogger(package).setLevel(logging.INFO)
    flags = {
        "rules": given(rules),
        "camera": given({"source": source, "rotate": rotate}),
        "table": given({"find_dealer": find_dealer}),
        "web": given({"host": host, "port": port}),
    }
    with suppress(UpcardError):  # the daemon reports bad settings
        load_decoder_for(source or load_settings(data_home()).camera.source)  # to note its libraries too
    note_libraries()
    with ExitStack() as closing:
        daemon = Daemon(data_home(), flags)
        closing.callback(daemon.loop.close)
        web = daemon.settings.web
        server = WebServer(daemon, web.host, web.port)
        closing.callback(server.stop)
        closing.callback(daemon.loop.lights_off)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: daemon.loop.stop())
        daemon.loop.start()
        server.start()
        what = _SHOWN.get(daemon.states.value["source"], "your table")
        click.echo(f"Upcard shows {what} at:")
        for address in addresses(web.host, server.port):
            click.echo(f"  {address}")
        click.echo("To let a phone in, run: upcard pair")
        unmap_libraries()
        daemon.loop.run()

"""`upcard replay`: the daemon's pipeline over a file, as fast as it can, storing nothing."""

import json
from contextlib import closing, suppress
from pathlib import Path

import click

from device.camera.base import EndOfVideo, Frame
from device.camera.file import FileCamera
from service.commands.options import given, rule_options
from service.decks import reader_for
from service.files import data_home
from service.pipeline import Pipeline
from service.settings.file import load_settings
from service.table.notation import one_line
from service.table.published import whole_state
from service.table.state import TableState


@click.command()
@click.argument("video", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One state per line, whenever it changes.")
@rule_options
def command(video: Path, as_json: bool, **rules: object) -> None:
    """Follow the rounds in VIDEO, on the video's own clock. Nothing is stored."""
    home = data_home()
    settings = load_settings(home).changed({"rules": given(rules), "table": {"practice": False}})
    with closing(FileCamera(video, live=False)) as camera, suppress(EndOfVideo):
        pipeline = Pipeline(settings, reader_for(home, settings.table.deck))
        state, said = None, ""
        while True:
            frame = camera.read()
            earlier, state = state, pipeline.step(frame)
            if state is earlier:
                continue
            if as_json:
                click.echo(_as_json(state, pipeline.upright(frame), camera.name))
            elif (words := _in_words(state)) != said:
                click.echo(f"{int(frame.time // 60):3}:{frame.time % 60:04.1f}  {words}")
                said = words


def _as_json(state: TableState, frame: Frame, source: str) -> str:
    fps = frame.number / frame.time if frame.time else 0.0
    return json.dumps(whole_state(state, frame=frame.number, source=source, fps=fps, size=frame.size))


def _in_words(state: TableState) -> str:
    status = "" if state["status"] == "ok" else f"  [{state['status']}]"
    shoe = state["shoe"]
    return f"seen {shoe['cards_seen']:3}  count {shoe['running_count']:+3}  {one_line(state)}{status}"

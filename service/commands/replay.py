"""`upcard replay`: the daemon's pipeline over a file, as fast as it can, storing nothing."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from device.camera.address import looks_like_address
from device.camera.base import EndOfVideo, Frame
from device.camera.file import FileCamera
from device.errors import BadInput, UpcardError
from service.commands.options import find_dealer_option, given, rotate_option, rule_options
from service.decks import reader_for
from service.files import data_home
from service.pipeline import Pipeline
from service.replay.progress import Progress, minutes
from service.settings.file import load_settings
from service.settings.schema import Settings
from service.table.counsel.advisor import Advisor
from service.table.notation import one_line
from service.table.published import whole_state
from service.table.state import State, TableState

_GAPS_NAMED = 3


@click.command()
@click.argument("video", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One state per line, whenever it changes.")
@click.option(
    "--overlay",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Also write the video with the cards and advice drawn on it (.mp4, .mov, .mkv or .avi).",
)
@click.option("--edge", is_flag=True, help="Also work out shoe.edge between rounds, which is slower.")
@rotate_option
@find_dealer_option
@rule_options
def command(
    video: Path,
    as_json: bool,
    edge: bool,
    overlay: Path | None,
    rotate: str | None,
    find_dealer: bool | None,
    **rules: object,
) -> None:
    """Follow the rounds in VIDEO or a saved clip, on the video's own clock. Nothing is stored."""
    if looks_like_address(str(video)) and not video.exists():
        raise BadInput("replay takes a file; to watch a network camera, use `upcard serve --source ADDRESS`")
    home = data_home()
    table = given({"practice": False, "find_dealer": find_dealer})
    flags = {"rules": given(rules), "camera": given({"rotate": rotate}), "table": table}
    settings = load_settings(home)
    settings.changed(flags)  # a bad flag is named before any file is opened
    with ExitStack() as stack:
        camera = stack.enter_context(closing(FileCamera(video, live=False)))
        settings = _as_recorded(settings, camera, home).changed(flags)
        film = None
        if overlay:
            from service.replay.film import Film

            film = stack.enter_context(closing(Film(overlay, video, camera.reel.period, settings.table)))
        progress = Progress(camera.reel.seconds, sys.stderr)
        stack.callback(progress.clear)
        pipeline = Pipeline(settings, reader_for(home, settings.table.deck), Advisor(with_edge=edge))
        earlier, said = None, ""
        for frame, state in _follow(camera, pipeline):
            if state is not earlier and as_json:
                progress.clear()
                click.echo(json.dumps(_whole(state, frame)))
            elif state is not earlier and (words := _in_words(state)) != said:
                progress.clear()
                click.echo(f"{minutes(frame.time):>8}  {words}")
                said = words
            earlier = state
            if film:
                film.add(frame, _whole(state, frame))
            progress.reach(frame.time)
        if film:
            film.finish()
    if camera.reel.damage:
        raise BadInput(f"{video} is damaged: {_gaps(camera.reel.damage)}, so cards may have been missed")


def _as_recorded(settings: Settings, camera: FileCamera, home: Path) -> Settings:
    """A clip brings the rules and zones of its own table."""
    recorded = camera.notes.get("settings")
    if not isinstance(recorded, dict):
        return settings
    try:
        settings = Settings().changed(recorded)
    except BadInput as error:
        raise BadInput(f"the clip has settings that this Upcard cannot use: {error}") from None
    try:
        reader_for(home, settings.table.deck)
    except UpcardError as error:
        click.echo(f"upcard: {error}; using the built-in templates", err=True)
        return settings.changed({"table": {"deck": ""}})
    return settings


def _follow(camera: FileCamera, pipeline: Pipeline) -> Iterator[tuple[Frame, TableState]]:
    """Each upright frame, with the table after it."""
    gaps = 0
    with suppress(EndOfVideo):
        while True:
            frame = pipeline.upright(camera.read())
            if len(camera.reel.damage) > gaps:
                gaps = len(camera.reel.damage)
                pipeline.interrupt(None)
            yield frame, pipeline.step_upright(frame)


def _gaps(damage: list[tuple[float, float]]) -> str:
    spans = [f"from {minutes(start)} to {minutes(end)}" for start, end in damage[:_GAPS_NAMED]]
    more = f" and in {len(damage) - _GAPS_NAMED} more places" if len(damage) > _GAPS_NAMED else ""
    return f"nothing could be decoded {', '.join(spans)}{more}"


def _whole(state: TableState, frame: Frame) -> State:
    fps = frame.number / frame.time if frame.time else 0.0
    return whole_state(state, frame=frame.number, source=FileCamera.name, fps=fps, size=frame.size)


def _in_words(state: TableState) -> str:
    status = "" if state["status"] == "ok" else f"  [{state['status']}]"
    shoe = state["shoe"]
    return f"seen {shoe['cards_seen']:3}  count {shoe['running_count']:+3}  {one_line(state)}{status}"

"""Upcard's own clip: the tiles that changed, each with its time, and notes such as the settings.

After `CLIP_MARK` comes one line of JSON, then records: milliseconds, tile number, length, and that JPEG.
"""

import json
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from device.camera.base import Frame, Image
from device.camera.containers import CLIP_MARK
from device.camera.frames import ArrayFrame, shrink
from device.camera.tiles import Grid, Tiles
from device.errors import BadInput

VERSION = 1
_RECORD = struct.Struct(">IHI")
_LARGEST = 64 * 2**20
_SHORTEST, _LONGEST = 3.0, 3600.0  # seconds; a first look at a table takes a moment
_LONGEST_SIDE, _MOST_FPS = 8192, 60


class Step(NamedTuple):
    time: float
    tiles: Tiles


def clip_parts(grid: Grid, steps: Sequence[Step], end: float, fps: int, notes: dict[str, Any]) -> list[bytes]:
    """The file in pieces, which share the tiles' memory. The first step holds every tile."""
    start, records = steps[0].time, []
    for step in steps:
        for number, jpeg in step.tiles.items():
            records += [_RECORD.pack(round(1000 * (step.time - start)), number, len(jpeg)), jpeg]
    header = {"version": VERSION, "size": [grid.width, grid.height], "tile": grid.side, "fps": fps}
    header |= {"seconds": round(end - start, 3), "bytes": sum(map(len, records)), "notes": notes}
    return [CLIP_MARK, json.dumps(header).encode() + b"\n", *records]


class Clip:
    """Plays a clip at the rate of the camera that made it. Each tile stays until a record replaces it."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            line, _, records = file.read(_LARGEST)[len(CLIP_MARK) :].partition(b"\n")
        try:
            header = json.loads(line)
            if header["version"] > VERSION:
                raise BadInput(f"{path} was saved by a newer Upcard; upgrade")
            if len(records) < header["bytes"]:
                raise BadInput(f"{path} is truncated: its end is missing; copy it again")
            width, height = header["size"]
            self._grid = grid = Grid(width, height, header["tile"])
            if not (
                all(type(side) is int and 16 <= side <= _LONGEST_SIDE for side in grid)
                and 1 <= header["fps"] <= _MOST_FPS
                and 0 <= header["seconds"] <= _LONGEST
            ):
                raise ValueError
            self.period, self.seconds = 1 / header["fps"], max(_SHORTEST, header["seconds"])
            self.notes: dict[str, Any] = dict(header["notes"])
            self._records = list(_records(records[: header["bytes"]], grid))
        except BadInput:
            raise
        except (ValueError, TypeError, KeyError, RecursionError, struct.error):
            raise BadInput(f"{path} is a damaged clip; save or copy it again") from None
        self.rewind()

    def rewind(self) -> None:
        self.number, self._next = -1, 0
        self.damage: list[tuple[float, float]] = []
        self._picture: Image = self._grid.blank()
        self._small = shrink(self._picture)

    def advance(self) -> float | None:
        self.number += 1
        now, tiles = self.number * self.period, {}
        while self._next < len(self._records) and self._records[self._next][0] <= now + self.period / 2:
            _, number, tiles[number] = self._records[self._next]
            self._next += 1
        if tiles:
            if not self._grid.paint(self._picture, tiles):
                self.damage.append((now, now + self.period))
            self._small = shrink(self._picture)
        return now if now <= self.seconds + self.period / 2 else None

    def frame(self, number: int, time: float) -> Frame:
        return ArrayFrame(number, time, self._picture, self._small)

    def close(self) -> None:
        pass


def _records(content: bytes, grid: Grid) -> Iterator[tuple[float, int, bytes]]:
    at = 0
    while at < len(content):
        milliseconds, number, length = _RECORD.unpack_from(content, at)
        at += _RECORD.size + length
        if number not in grid.numbers or not length or at > len(content):
            raise ValueError
        yield milliseconds / 1000, number, content[at - length : at]

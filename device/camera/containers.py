"""What a video file says about itself, where OpenCV tells it wrongly or not at all."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

CLIP_MARK = b"UPCARD CLIP\n"
_MATROSKA = b"\x1a\x45\xdf\xa3"
_MP4_STARTS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MP4_CONTENT = (b"mdat", b"moov", b"moof")
_MOST_BOXES = 100_000


class Container(NamedTuple):
    cut_short: bool = False  # FFmpeg would play such a file to the break without a word
    turn: int = 0  # degrees clockwise; OpenCV 4.11 ignores this, and 4.6 turns the wrong way
    seconds: float | None = None  # of the video alone, where the file says
    is_clip: bool = False


class _Box(NamedTuple):
    kind: bytes
    start: int  # of its contents
    end: int


def describe(file: BinaryIO, length: int) -> Container:
    """Knows MP4, MOV, AVI, MKV, WebM and our own clips. `length` is the file's, in bytes."""
    head = file.read(256)
    if head.startswith(CLIP_MARK):
        return Container(is_clip=True)
    if head[4:8] in _MP4_STARTS:
        return _describe_mp4(file, length)
    if head[:4] == b"RIFF":
        declared = int.from_bytes(head[4:8], "little")
        return Container(declared != 0xFFFFFFFF and 8 + declared > length, seconds=_avi_seconds(head))
    if head[:4] == _MATROSKA:
        segment = _matroska_element_end(head, 0)
        return Container(segment is not None and (_matroska_element_end(head, segment) or 0) > length)
    return Container()


def _describe_mp4(file: BinaryIO, length: int) -> Container:
    boxes = list(_boxes(file, 0, length))
    # Phones append trailers that are not boxes.
    if any(box.end > length and box.kind in _MP4_CONTENT for box in boxes):
        return Container(cut_short=True)
    with suppress(struct.error, ZeroDivisionError):
        for movie in (box for box in boxes if box.kind == b"moov"):
            for track in (box for box in _boxes(file, movie.start, movie.end) if box.kind == b"trak"):
                if _contents(file, track, b"mdia", b"hdlr")[8:12] == b"vide":
                    return _video_track(_contents(file, movie, b"mvhd"), _contents(file, track, b"tkhd"))
    return Container()


def _video_track(movie_header: bytes, track_header: bytes) -> Container:
    """Version 1 of each header has 64-bit times."""
    [ticks_a_second] = struct.unpack_from(">20xI" if movie_header[:1] == b"\1" else ">12xI", movie_header)
    layout = ">28xQ16x2i" if track_header[:1] == b"\1" else ">20xI16x2i"
    ticks, cosine, sine = struct.unpack_from(layout, track_header)
    turn = (90 if sine > 0 else 270) if abs(sine) > abs(cosine) else 180 if cosine < 0 else 0
    return Container(turn=turn, seconds=ticks / ticks_a_second if 0 < ticks < 0xFFFFFFFF else None)


def _boxes(file: BinaryIO, at: int, end: int) -> Iterator[_Box]:
    for _ in range(_MOST_BOXES):
        if at >= end:
            return
        file.seek(at)
        header = file.read(16)
        size, start = int.from_bytes(header[:4], "big"), at + 8
        if size == 1:  # the size follows in 64 bits
            size, start = int.from_bytes(header[8:], "big"), at + 16
        if size < 8:
            return
        at += size
        yield _Box(header[4:8], start, at)


def _contents(file: BinaryIO, box: _Box, *path: bytes) -> bytes:
    """The start of the box at this path inside `box`; empty if there is none."""
    for kind in path:
        inner = next((found for found in _boxes(file, box.start, box.end) if found.kind == kind), None)
        if inner is None:
            return b""
        box = inner
    file.seek(box.start)
    return file.read(128)


def _avi_seconds(head: bytes) -> float | None:
    if head[24:28] != b"avih" or len(head) < 52:
        return None
    microseconds, frames = struct.unpack_from("<I12xI", head, 32)
    return microseconds * frames / 1e6 or None


def _matroska_element_end(head: bytes, start: int) -> int | None:
    """None where the size is left open, as in a live recording."""
    at = start + 4
    if at >= len(head) or not head[at]:
        return None
    width = 9 - head[at].bit_length()
    open_ended = (1 << 7 * width) - 1
    size = int.from_bytes(head[at : at + width], "big") & open_ended
    return None if size == open_ended else at + width + size

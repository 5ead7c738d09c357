"""Tells a video file that was cut short, which FFmpeg would play to the break without a word."""

from typing import BinaryIO

_MATROSKA = b"\x1a\x45\xdf\xa3"
_MP4_CONTENT = (b"mdat", b"moov", b"moof")
_MOST_BOXES = 100_000


def cut_short(file: BinaryIO, length: int) -> bool:
    """Whether an MP4, MOV, AVI, MKV or WebM file says that it is longer than `length` bytes."""
    head = file.read(256)
    if head[4:8] == b"ftyp":
        return _mp4_cut_short(file, length)
    if head[:4] == b"RIFF":
        declared = int.from_bytes(head[4:8], "little")
        return declared != 0xFFFFFFFF and 8 + declared > length
    if head[:4] == _MATROSKA:
        segment = _matroska_element_end(head, 0)
        return segment is not None and (_matroska_element_end(head, segment) or 0) > length
    return False


def _mp4_cut_short(file: BinaryIO, length: int) -> bool:
    at = 0
    for _ in range(_MOST_BOXES):
        file.seek(at)
        header = file.read(16)
        size = int.from_bytes(header[:4], "big")
        if size == 1:  # the size follows in 64 bits
            size = int.from_bytes(header[8:], "big")
        if size < 8:
            break
        at += size
        if at > length:
            return header[4:8] in _MP4_CONTENT  # phones append trailers that are not boxes
    return False


def _matroska_element_end(head: bytes, start: int) -> int | None:
    """None where the size is left open, as in a live recording."""
    at = start + 4
    if at >= len(head) or not head[at]:
        return None
    width = 9 - head[at].bit_length()
    open_ended = (1 << 7 * width) - 1
    size = int.from_bytes(head[at : at + width], "big") & open_ended
    return None if size == open_ended else at + width + size
